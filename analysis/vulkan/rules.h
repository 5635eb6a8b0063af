/* What common/model/vulkan/analysis.rules says of a command, with its words turned into numbers. */
#pragma once

#include "common/model/vulkan/bind_points.h"
#include "common/model/vulkan_model.h"

#define VULKAN_CLASS(name) (&vulkan_api.classes[CLASS_##name])

/* The `step` attribute: the case of the tracker and of its users that handles the command. */
typedef enum VulkanStep {
    VULKAN_STEP_NONE,
    VULKAN_STEP_ALLOCATE_SET,
    VULKAN_STEP_BEGIN_PASS,
    VULKAN_STEP_BEGIN_RECORDING,
    VULKAN_STEP_BIND_INDICES,
    VULKAN_STEP_BIND_MEMORY,
    VULKAN_STEP_BIND_PIPELINE,
    VULKAN_STEP_BIND_SETS,
    VULKAN_STEP_BIND_SHADERS,
    VULKAN_STEP_BIND_VERTICES,
    VULKAN_STEP_COPY_TEXELS,
    VULKAN_STEP_CREATE_DEVICE,
    VULKAN_STEP_CREATE_IMAGE,
    VULKAN_STEP_CREATE_PIPELINE,
    VULKAN_STEP_DRAW_INDEXED,
    VULKAN_STEP_END_PASS,
    VULKAN_STEP_END_RECORDING,
    VULKAN_STEP_EXECUTE_GENERATED,
    VULKAN_STEP_FILL_EXECUTION_SET,
    VULKAN_STEP_NEXT_SUBPASS,
    VULKAN_STEP_PUSH_CONSTANTS,
    VULKAN_STEP_PUSH_SET,
    VULKAN_STEP_SET_RECORD,
    VULKAN_STEP_SET_VERTEX_INPUT,
    VULKAN_STEP_SUBMIT,
    VULKAN_STEP_TAKE_SHADER,
    VULKAN_STEP_TRANSFER,
    VULKAN_STEP_UPDATE_SETS,
    VULKAN_STEP_WRITE_BUFFER,
    VULKAN_STEP_WRITE_IMAGE,
    VULKAN_STEP_COUNT,
} VulkanStep;

enum { VULKAN_MOST_AFFECTED = 2 };

typedef struct VulkanRules {
    VulkanStep step;
    const BindPoint *runs;  /* the bind point whose pipeline it runs, or null */
    const Command *classic; /* the older command that it is another form of, or null */
    /* It has no effect but on the objects of these classes that it names. All null if it may have others. */
    const ObjectClass *only_affects[VULKAN_MOST_AFFECTED];
} VulkanRules;

/* Any thread. The result lasts for the life of the process. */
const VulkanRules *vulkan_rules_of(const Command *command);
