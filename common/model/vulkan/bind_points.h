/* The pipeline bind points that a project can use. Nothing else depends on how many there are. Needs libc alone. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct BindPoint {
    const char *word; /* as the rules' `runs_pipeline` and a report spell it */
    uint32_t value;   /* VkPipelineBindPoint */
    uint32_t stages;  /* VkShaderStageFlags */
} BindPoint;

enum { BIND_POINT_COUNT = 3 };

/* A shader object is of a stage whose bit is among the lowest so many. */
enum { SHADER_STAGE_COUNT = 8 };

/* Ends with a null word. */
extern const BindPoint bind_points[BIND_POINT_COUNT + 1];

/* Each gives null for one that is not listed. The word may be null. */
const BindPoint *bind_points_find(uint64_t value);
const BindPoint *bind_points_find_word(const char *word);
/* The first that has any of these stages. */
const BindPoint *bind_points_find_stages(uint64_t stages);
/* The number of a stage's bit, or SHADER_STAGE_COUNT if no shader object is of that stage. */
unsigned bind_points_stage_index(uint64_t stage);
