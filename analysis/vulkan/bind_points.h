/* The pipeline bind points that a project can use. Nothing else in analysis/ depends on how many there are. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct BindPoint {
    const char *word; /* as the rules' `bind_point` and a report spell it */
    uint32_t value;   /* VkPipelineBindPoint */
    uint32_t stages;  /* VkShaderStageFlags */
} BindPoint;

/* Ends with a null word. */
extern const BindPoint bind_points[];

/* Each gives null for one that is not listed. */
const BindPoint *bind_points_find(uint64_t value);
const BindPoint *bind_points_find_word(const char *word);
