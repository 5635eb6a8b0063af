#include "capture/vulkan/reach/interface.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/base/formats.h"
#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/resource.h"
#include "common/model/vulkan/bind_points.h"

enum { LARGEST_ATTRIBUTE = 32 };

static const Interface OPAQUE = {.is_opaque = true};

static Arena arena;
static Map known; /* from the id of a pipeline to its Interface, and of a module to its Reflection */

static const Reflection *reflect(const VkShaderModuleCreateInfo *info)
{
    return info ? spirv_reflect(&arena, info->pCode, info->codeSize / sizeof *info->pCode) : NULL;
}

static const Reflection *code_of(const LayerObject *pipeline, const VkPipelineShaderStageCreateInfo *stage)
{
    const LayerObject *module = lifetime_part(pipeline, HANDLE(stage->module));
    if (!module || !module->payload)
        return reflect(chain_find(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO));
    const Reflection *code = map_get(&known, module->id);
    if (!code && (code = reflect(((const vkCreateShaderModule_args *)module->payload)->pCreateInfo)))
        map_put(&known, module->id, (void *)code);
    return code;
}

static bool make_room_for_stage(Interface *interface)
{
    if (interface->stage_count < interface->stage_capacity)
        return true;
    uint32_t capacity = 2 * interface->stage_count + 2;
    InterfaceStage *stages = arena_try_alloc(&arena, capacity * sizeof *stages);
    if (!stages)
        return false;
    for (uint32_t i = 0; i < interface->stage_count; i++)
        stages[i] = interface->stages[i];
    interface->stages = stages;
    interface->stage_capacity = capacity;
    return true;
}

static void add_stage(Interface *interface, InterfaceStage stage)
{
    if (!stage.code || !make_room_for_stage(interface)) {
        interface->is_opaque = true;
        return;
    }
    interface->stages[interface->stage_count++] = stage;
    interface->pointers.traits |= stage.code->pointers;
    for (const TypeList *cast = stage.code->casts; cast; cast = cast->next)
        interface->pointers.casts = spirv_list_type(&arena, interface->pointers.casts, cast->type);
    for (const ShaderVariable *variable = stage.code->variables; variable; variable = variable->next)
        interface->writes |= variable->written && !variable->is_image;
}

static size_t constants_size(const VkPipelineShaderStageCreateInfo *stage)
{
    return stage->pSpecializationInfo && stage->pSpecializationInfo->pData ? stage->pSpecializationInfo->dataSize : 0;
}

static void add_stages(Interface *interface, const LayerObject *pipeline, uint32_t count,
                       const VkPipelineShaderStageCreateInfo *stages)
{
    size_t total = 0;
    for (uint32_t i = 0; stages && i < count; i++)
        total += constants_size(&stages[i]);
    uint64_t position = total && resource_any_address(pipeline->device) ? frame_number_data(pipeline, total) : 0;
    for (uint32_t i = 0; stages && i < count; i++) {
        size_t size = constants_size(&stages[i]);
        add_stage(interface, (InterfaceStage){code_of(pipeline, &stages[i]),
                                              size ? stages[i].pSpecializationInfo : NULL, position});
        position += position ? size : 0;
    }
}

void interface_add_attribute(VertexInput *input, uint32_t number, VkFormat format, uint32_t offset)
{
    if (number >= MOST_VERTEX_BINDINGS)
        return;
    VertexBinding *binding = &input->bindings[number];
    uint32_t size = formats_block(format, VK_IMAGE_ASPECT_COLOR_BIT).size;
    size = size ? size : LARGEST_ATTRIBUTE;
    binding->extent = offset + size > binding->extent ? offset + size : binding->extent;
    binding->occupied += size;
    /* From here on the formats come in threes: unsigned, signed and float. */
    binding->has_wide_integers |= format >= VK_FORMAT_R32G32_UINT && format <= VK_FORMAT_R64G64B64A64_SINT &&
                                  (format - VK_FORMAT_R32G32_UINT) % 3 != 2;
    input->count = number >= input->count ? number + 1 : input->count;
}

static void add_input(Interface *interface, const VkPipelineVertexInputStateCreateInfo *info)
{
    VertexInput *input = arena_try_alloc(&arena, sizeof *input);
    interface->input = input;
    interface->is_opaque |= !input;
    if (!input)
        return;
    for (uint32_t i = 0; i < info->vertexBindingDescriptionCount; i++) {
        const VkVertexInputBindingDescription *given = &info->pVertexBindingDescriptions[i];
        if (given->binding < MOST_VERTEX_BINDINGS)
            input->bindings[given->binding] =
                (VertexBinding){.stride = given->stride,
                                .divisor = 1,
                                .per_instance = given->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE};
    }
    const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
    for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++)
        if (divisors->pVertexBindingDivisors[i].binding < MOST_VERTEX_BINDINGS)
            input->bindings[divisors->pVertexBindingDivisors[i].binding].divisor =
                divisors->pVertexBindingDivisors[i].divisor;
    for (uint32_t i = 0; i < info->vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *given = &info->pVertexAttributeDescriptions[i];
        interface_add_attribute(input, given->binding, given->format, given->offset);
    }
}

static void add_library(Interface *interface, const Interface *library)
{
    interface->is_opaque |= library->is_opaque;
    for (uint32_t i = 0; i < library->stage_count; i++)
        add_stage(interface, library->stages[i]);
    if (library->input) {
        interface->input = library->input;
        interface->has_dynamic_strides = library->has_dynamic_strides;
    }
    interface->has_dynamic_input |= library->has_dynamic_input;
}

static void add_graphics(Interface *interface, const LayerObject *pipeline, const VkGraphicsPipelineCreateInfo *info)
{
    add_stages(interface, pipeline, info->stageCount, info->pStages);
    if (info->pVertexInputState)
        add_input(interface, info->pVertexInputState);
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++) {
        VkDynamicState state = info->pDynamicState->pDynamicStates[i];
        interface->has_dynamic_input |= state == VK_DYNAMIC_STATE_VERTEX_INPUT_EXT;
        interface->has_dynamic_strides |= state == VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE;
    }
    const VkPipelineLibraryCreateInfoKHR *linked =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    for (uint32_t i = 0; linked && i < linked->libraryCount; i++)
        add_library(interface, interface_of(lifetime_part(pipeline, HANDLE(linked->pLibraries[i]))));
}

static void add_ray_tracing(Interface *interface, const LayerObject *pipeline,
                            const VkRayTracingPipelineCreateInfoKHR *info)
{
    add_stages(interface, pipeline, info->stageCount, info->pStages);
    for (uint32_t i = 0; info->pLibraryInfo && i < info->pLibraryInfo->libraryCount; i++)
        add_library(interface, interface_of(lifetime_part(pipeline, HANDLE(info->pLibraryInfo->pLibraries[i]))));
}

#ifdef VK_EXT_shader_object
/* The constants of all that one call makes are numbered together, as a pipeline's are. */
static void add_shaders(Interface *interface, const LayerObject *owner, uint32_t count,
                        const VkShaderCreateInfoEXT *infos)
{
    VkShaderModuleCreateInfo modules[SHADER_STAGE_COUNT];
    VkPipelineShaderStageCreateInfo stages[SHADER_STAGE_COUNT];
    for (uint32_t i = 0; i < count; i++) {
        modules[i] = (VkShaderModuleCreateInfo){VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                .codeSize = infos[i].codeSize, .pCode = infos[i].pCode};
        stages[i] = (VkPipelineShaderStageCreateInfo){.pNext = &modules[i],
                                                      .pSpecializationInfo = infos[i].pSpecializationInfo};
    }
    add_stages(interface, owner, count, stages);
    interface->has_dynamic_input = true;
}

/* Shaders that are linked are only ever bound together, so each stands for all. */
static void add_shader(Interface *interface, const LayerObject *object)
{
    const link_shaders_args *linked = object->payload;
    if (object->command == CMD_link_shaders)
        add_shaders(interface, object, linked->count, linked->pCreateInfos);
    else if (object->command == CMD_linked_shader)
        add_library(interface,
                    interface_of(lifetime_part(object, HANDLE(((const linked_shader_args *)object->payload)->linked))));
    else
        add_shaders(interface, object, 1, ((const vkCreateShadersEXT_args *)object->payload)->pCreateInfos);
}
#endif

void interface_hash_rules(PointerRules *rules)
{
    rules->hash = HASH(rules->traits, rules->kinds);
    for (const TypeList *cast = rules->casts; cast; cast = cast->next)
        rules->hash = HASH(rules->hash, cast->type->hash);
}

static unsigned kinds_of_addresses(unsigned traits)
{
    if (!(traits & (POINTERS_FROM_INTEGERS | POINTERS_TO_STRUCTURES)))
        return DATA_POINTER;
    if (!(traits & POINTERS_JOINS_WORDS))
        return DATA_POINTER | DATA_INT64;
    return DATA_POINTER | DATA_INT64 | DATA_INT32 | (traits & POINTERS_FLOAT_BITS ? DATA_OTHER : 0);
}

static const Interface *complete(Interface *interface)
{
    interface->writes |= (interface->pointers.traits & POINTERS_WRITTEN) != 0;
    interface->pointers.kinds = kinds_of_addresses(interface->pointers.traits);
    interface_hash_rules(&interface->pointers);
    return interface;
}

const Interface *interface_of(const LayerObject *pipeline)
{
    if (!pipeline || !pipeline->payload)
        return &OPAQUE;
    Interface *interface = map_get(&known, pipeline->id);
    if (interface)
        return interface;
    interface = arena_try_alloc(&arena, sizeof *interface);
    if (!interface || !map_put(&known, pipeline->id, interface))
        return &OPAQUE;
    if (pipeline->command == CMD_vkCreateComputePipelines)
        add_stages(interface, pipeline, 1,
                   &((const vkCreateComputePipelines_args *)pipeline->payload)->pCreateInfos->stage);
    else if (pipeline->command == CMD_vkCreateGraphicsPipelines)
        add_graphics(interface, pipeline, ((const vkCreateGraphicsPipelines_args *)pipeline->payload)->pCreateInfos);
    else if (pipeline->command == CMD_vkCreateRayTracingPipelinesKHR)
        add_ray_tracing(interface, pipeline,
                        ((const vkCreateRayTracingPipelinesKHR_args *)pipeline->payload)->pCreateInfos);
#ifdef VK_EXT_shader_object
    else if (pipeline->class_index == CLASS_VkShaderEXT || pipeline->class_index == CLASS_LinkedShaders)
        add_shader(interface, pipeline);
#endif
    else
        interface->is_opaque = true;
    return complete(interface);
}

const Interface *interface_of_all(const LayerObject *const *objects, size_t count)
{
    uint64_t key = 0;
    for (size_t i = 0; i < count; i++)
        key = objects[i] ? HASH(key, objects[i]->id) : key;
    Interface *interface = map_get(&known, key);
    if (interface)
        return interface;
    interface = arena_try_alloc(&arena, sizeof *interface);
    if (!interface || !map_put(&known, key, interface))
        return &OPAQUE;
    for (size_t i = 0; i < count; i++)
        if (objects[i])
            add_library(interface, interface_of(objects[i]));
    return complete(interface);
}

void interface_end_frame(void)
{
    map_finish(&known);
    arena_finish(&arena);
}
