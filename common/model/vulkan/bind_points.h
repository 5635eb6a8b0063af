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

/* Ends with a null word. */
extern const BindPoint bind_points[BIND_POINT_COUNT + 1];

/* Each gives null for one that is not listed. The word may be null. */
const BindPoint *bind_points_find(uint64_t value);
const BindPoint *bind_points_find_word(const char *word);
