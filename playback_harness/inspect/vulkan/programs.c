#include "inspect/vulkan/programs.h"

#include "inspect/vulkan/features.h"
#include "inspect/vulkan/states.h"
#include "inspect/vulkan/watcher.h"

#include <stdlib.h>
#include <string.h>

#define FRAGMENT VK_SHADER_STAGE_FRAGMENT_BIT
/* The stages that can feed back, in the order of their bits. */
#define FEEDING                                                                                                        \
    (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT | VK_SHADER_STAGE_GEOMETRY_BIT)

/* Older headers lack the name of the type of shader objects. */
#define SHADER_OBJECT WATCHED(1000482000)
#define PIPELINE WATCHED(VK_OBJECT_TYPE_PIPELINE)
#define MODULE WATCHED(VK_OBJECT_TYPE_SHADER_MODULE)

#define UNWANTED_FLAGS (VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)
/* What generated commands can bind may not feed back. Older headers lack the names of these flags. */
#define BINDABLE_PIPELINE UINT64_C(0x4000000000)
#define BINDABLE_SHADER UINT32_C(0x80)

enum { COMPUTE_STAGE = 5, ALL_PARTS = 0xf };

typedef struct {
    HarnessRecord record;
    size_t size;
    uint32_t code[];
} ModuleCode;

/* A pipeline with its libraries, or a shader object. */
typedef struct {
    HarnessRecord record;
    VkShaderStageFlags stages;
    HarnessStores stores;
    uint32_t fixed_states;
    HarnessDrawState state;
    uint64_t variants[VARIANTS]; /* null for none; a shader object may be its own */
} Program;

static bool is_wanted(const HarnessDevice *device, HarnessVariant variant)
{
    const HarnessFeatures *has = features_of(device);
    return has->dynamic_state &&
           (variant == VARIANT_CAUGHT ? features_for_meshes() && has->most_caught : features_for_probes());
}

/* Whether it would repeat no store. */
static bool is_harmless(const HarnessStores *stores, HarnessVariant variant)
{
    return !(stores->stages & (variant == VARIANT_MASKED ? VK_SHADER_STAGE_ALL : ~(VkShaderStageFlags)FRAGMENT));
}

static VkShaderStageFlags last_feeding(VkShaderStageFlags stages)
{
    return stages & FEEDING ? UINT32_C(1) << (31 - __builtin_clz(stages & FEEDING)) : 0;
}

static void add_stores(HarnessStores *to, const HarnessStores *from)
{
    to->stages |= from->stages;
    for (size_t i = 0; i < MOST_SETS; i++)
        to->images[i] |= from->images[i];
}

WATCHER(VkResult, vkCreateShaderModule, VkDevice device, const VkShaderModuleCreateInfo *info,
        const VkAllocationCallbacks *allocator, VkShaderModule *made)
{
    MUST(next_vkCreateShaderModule(device, info, allocator, made));
    ModuleCode *module = records_add(MODULE, (uint64_t)*made, device, sizeof *module + info->codeSize);
    module->size = info->codeSize;
    memcpy(module->code, info->pCode, info->codeSize);
    return VK_SUCCESS;
}

WATCHER(void, vkDestroyShaderModule, VkDevice device, VkShaderModule module, const VkAllocationCallbacks *allocator)
{
    if (module)
        records_remove(records_find(MODULE, (uint64_t)module));
    next_vkDestroyShaderModule(device, module, allocator);
}

static const uint32_t *code_of(const VkPipelineShaderStageCreateInfo *stage, size_t *size)
{
    const ModuleCode *module = records_lookup(MODULE, (uint64_t)stage->module);
    const VkShaderModuleCreateInfo *chained =
        commands_find_in_chain(stage->pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
    *size = module ? module->size : chained ? chained->codeSize : 0;
    return module ? module->code : chained ? chained->pCode : NULL;
}

static Program *add_pipeline(VkDevice device, VkPipeline handle, uint32_t count,
                             const VkPipelineShaderStageCreateInfo *stages, const VkPipelineLibraryCreateInfoKHR *links)
{
    Program *program = records_add(PIPELINE, (uint64_t)handle, device, sizeof *program);
    for (uint32_t i = 0; stages && i < count; i++) {
        size_t size;
        const uint32_t *code = code_of(&stages[i], &size);
        spirv_find_stores(code, size, stages[i].stage, &program->stores);
        program->stages |= stages[i].stage;
    }
    for (uint32_t i = 0; links && i < links->libraryCount; i++) {
        const Program *library = records_find(PIPELINE, (uint64_t)links->pLibraries[i]);
        program->stages |= library->stages;
        program->fixed_states |= library->fixed_states;
        add_stores(&program->stores, &library->stores);
        states_copy(&program->state, &library->state, library->fixed_states);
    }
    return program;
}

static const VkPipelineLibraryCreateInfoKHR *links_of(const VkGraphicsPipelineCreateInfo *info)
{
    return commands_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
}

static VkFlags parts_of(const VkGraphicsPipelineCreateInfo *info)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT *library =
        commands_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    bool has_none =
        info->flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR || (links_of(info) && links_of(info)->libraryCount);
    return library ? library->flags : has_none ? 0 : ALL_PARTS;
}

/* These two edit a variant's description, and return false if it cannot be made. */

static bool link_variants(VkGraphicsPipelineCreateInfo *info, HarnessVariant variant)
{
    VkPipelineLibraryCreateInfoKHR *links =
        commands_edit_chain(&info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    if (!links)
        return true;
    VkPipeline *libraries = commands_copy(NULL, links->libraryCount * sizeof(VkPipeline));
    for (uint32_t i = 0; i < links->libraryCount; i++) {
        const Program *library = records_find(PIPELINE, (uint64_t)links->pLibraries[i]);
        if (!library->variants[variant])
            return false;
        libraries[i] = (VkPipeline)library->variants[variant];
    }
    links->pLibraries = libraries;
    return true;
}

/* The caller destroys the module. */
static bool feed_back(VkDevice device, VkPipelineShaderStageCreateInfo *stage, VkShaderModule *module)
{
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO};
    const uint32_t *code = code_of(stage, &info.codeSize);
    info.pCode = spirv_feed_back_position(code, &info.codeSize, stage->pName);
    if (!info.pCode)
        return false;
    MUST(next_vkCreateShaderModule(device, &info, NULL, module));
    free((void *)info.pCode);
    stage->module = *module;
    stage->pNext = NULL;
    return true;
}

static PFN_vkCreateGraphicsPipelines next_vkCreateGraphicsPipelines;

static VkPipeline make_variant(const Program *program, VkGraphicsPipelineCreateInfo info, HarnessVariant variant)
{
    VkDevice device = program->record.device->handle;
    VkShaderModule module = VK_NULL_HANDLE;
    VkPipeline made = VK_NULL_HANDLE;
    commands_keep_copies(true);
    bool possible = link_variants(&info, variant);
    info.flags &= ~(VkPipelineCreateFlags)UNWANTED_FLAGS;
#ifdef VK_KHR_maintenance5
    VkPipelineCreateFlags2CreateInfoKHR *flags =
        commands_edit_chain(&info.pNext, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR);
    if (flags) /* they may not be zero */
        flags->flags =
            (flags->flags & ~(UNWANTED_FLAGS | BINDABLE_PIPELINE)) | VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT;
#endif
    states_loosen(&info, parts_of(&info));
    /* With no fragment shader there is no alpha. */
    if (variant != VARIANT_MASKED && info.pMultisampleState) {
        VkPipelineMultisampleStateCreateInfo *samples = COMMANDS_COPY(info.pMultisampleState, 1);
        samples->alphaToCoverageEnable = VK_FALSE;
        info.pMultisampleState = samples;
    }
    VkPipelineShaderStageCreateInfo *stages = COMMANDS_COPY(info.pStages, info.stageCount);
    uint32_t given = info.pStages ? info.stageCount : 0;
    info.stageCount = 0;
    for (uint32_t i = 0; i < given; i++) {
        if (variant == VARIANT_CAUGHT && (VkShaderStageFlags)stages[i].stage == last_feeding(program->stages))
            possible &= feed_back(device, &stages[i], &module);
        if (variant == VARIANT_MASKED || stages[i].stage != FRAGMENT)
            stages[info.stageCount++] = stages[i];
    }
    info.pStages = info.stageCount ? stages : NULL;
    if (possible)
        MUST(next_vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &made));
    commands_keep_copies(false);
    next_vkDestroyShaderModule(device, module, NULL);
    return made;
}

static VkResult own_vkCreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                              const VkGraphicsPipelineCreateInfo *infos,
                                              const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    MUST(next_vkCreateGraphicsPipelines(device, cache, count, infos, allocator, made));
    for (uint32_t i = 0; i < count; i++) {
        Program *program = add_pipeline(device, made[i], infos[i].stageCount, infos[i].pStages, links_of(&infos[i]));
        program->fixed_states |= states_of_pipeline(&infos[i], parts_of(&infos[i]), &program->state);
        bool has_meshes = program->stages & ~(VkShaderStageFlags)VK_SHADER_STAGE_ALL_GRAPHICS;
        for (HarnessVariant variant = 0; variant < VARIANTS; variant++)
            if (is_wanted(program->record.device, variant) && is_harmless(&program->stores, variant) &&
                (variant != VARIANT_CAUGHT || !has_meshes))
                program->variants[variant] = (uint64_t)make_variant(program, infos[i], variant);
    }
    return VK_SUCCESS;
}

WATCHER(VkResult, vkCreateComputePipelines, VkDevice device, VkPipelineCache cache, uint32_t count,
        const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    MUST(next_vkCreateComputePipelines(device, cache, count, infos, allocator, made));
    for (uint32_t i = 0; i < count; i++)
        add_pipeline(device, made[i], 1, &infos[i].stage, NULL);
    return VK_SUCCESS;
}

WATCHER(VkResult, vkCreateRayTracingPipelinesKHR, VkDevice device, VkDeferredOperationKHR operation,
        VkPipelineCache cache, uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
        const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    MUST(next_vkCreateRayTracingPipelinesKHR(device, operation, cache, count, infos, allocator, made));
    for (uint32_t i = 0; i < count; i++)
        add_pipeline(device, made[i], infos[i].stageCount, infos[i].pStages, infos[i].pLibraryInfo);
    return VK_SUCCESS;
}

WATCHER(void, vkDestroyPipeline, VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks *allocator)
{
    Program *program = records_lookup(PIPELINE, (uint64_t)pipeline);
    for (size_t i = 0; program && i < VARIANTS; i++)
        next_vkDestroyPipeline(device, (VkPipeline)program->variants[i], NULL);
    if (program)
        records_remove(program);
    next_vkDestroyPipeline(device, pipeline, allocator);
}

static HarnessBindPoint point_of_stage(size_t stage)
{
    return stage == COMPUTE_STAGE ? POINT_COMPUTE : POINT_GRAPHICS;
}

WATCHER(void, vkCmdBindPipeline, VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    next_vkCmdBindPipeline(commands, point, pipeline);
    HarnessRecording *recording = recordings_find(commands);
    recording->pipelines[recordings_point(point)] = pipeline;
    for (size_t i = 0; i < SHADER_STAGES; i++)
        recording->shaders[i] = point_of_stage(i) == recordings_point(point) ? 0 : recording->shaders[i];
    const Program *program = records_lookup(PIPELINE, (uint64_t)pipeline);
    if (!program || point != VK_PIPELINE_BIND_POINT_GRAPHICS)
        return;
    states_copy(&recording->state, &program->state, program->fixed_states);
    recording->fixed_states = program->fixed_states;
    recording->late_states = 0;
}

WATCHER(void, vkCmdPushConstants, VkCommandBuffer commands, VkPipelineLayout layout, VkShaderStageFlags stages,
        uint32_t offset, uint32_t size, const void *values)
{
    next_vkCmdPushConstants(commands, layout, stages, offset, size, values);
    HarnessPushedWord *word = &recordings_find(commands)->pushed;
    if (stages & FRAGMENT) {
        *word = (HarnessPushedWord){layout, stages, offset, 0};
        memcpy(&word->value, values, sizeof word->value);
    } else if (layout != word->layout) {
        word->layout = VK_NULL_HANDLE;
    }
}

#ifdef HAS_vkCreateShadersEXT
static PFN_vkCreateShadersEXT next_vkCreateShadersEXT;

/* Linked shaders can only be bound together, so their variants are not linked. */
static uint64_t make_shader(VkDevice device, VkShaderCreateInfoEXT info, bool feeding_back)
{
    VkShaderEXT made = VK_NULL_HANDLE;
    uint32_t *changed = feeding_back ? spirv_feed_back_position(info.pCode, &info.codeSize, info.pName) : NULL;
    info.flags &= ~(VK_SHADER_CREATE_LINK_STAGE_BIT_EXT | BINDABLE_SHADER);
    info.pCode = feeding_back ? changed : info.pCode;
    if (info.pCode)
        MUST(next_vkCreateShadersEXT(device, 1, &info, NULL, &made));
    free(changed);
    return (uint64_t)made;
}

static VkResult own_vkCreateShadersEXT(VkDevice device, uint32_t count, const VkShaderCreateInfoEXT *infos,
                                       const VkAllocationCallbacks *allocator, VkShaderEXT *made)
{
    MUST(next_vkCreateShadersEXT(device, count, infos, allocator, made));
    for (const VkShaderCreateInfoEXT *info = infos; info < infos + count; info++, made++) {
        Program *program = records_add(SHADER_OBJECT, (uint64_t)*made, device, sizeof *program);
        program->stages = info->stage;
        if (info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT)
            continue;
        spirv_find_stores(info->pCode, info->codeSize, info->stage, &program->stores);
        bool catches = is_wanted(program->record.device, VARIANT_CAUGHT);
        bool unlinks = info->flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT && info->stage != FRAGMENT &&
                       (catches || is_wanted(program->record.device, VARIANT_BARE));
        program->variants[VARIANT_MASKED] = (uint64_t)*made;
        program->variants[VARIANT_BARE] = unlinks ? make_shader(device, *info, false) : (uint64_t)*made;
        if (catches && info->stage & FEEDING)
            program->variants[VARIANT_CAUGHT] = make_shader(device, *info, true);
    }
    return VK_SUCCESS;
}

WATCHER(void, vkDestroyShaderEXT, VkDevice device, VkShaderEXT shader, const VkAllocationCallbacks *allocator)
{
    Program *program = records_lookup(SHADER_OBJECT, (uint64_t)shader);
    for (size_t i = 0; program && i < VARIANTS; i++)
        if (program->variants[i] && program->variants[i] != (uint64_t)shader)
            next_vkDestroyShaderEXT(device, (VkShaderEXT)program->variants[i], NULL);
    if (program)
        records_remove(program);
    next_vkDestroyShaderEXT(device, shader, allocator);
}

WATCHER(void, vkCmdBindShadersEXT, VkCommandBuffer commands, uint32_t count, const VkShaderStageFlagBits *stages,
        const VkShaderEXT *shaders)
{
    next_vkCmdBindShadersEXT(commands, count, stages, shaders);
    HarnessRecording *recording = recordings_find(commands);
    for (uint32_t i = 0; i < count; i++) {
        size_t stage = (size_t)__builtin_ctz(stages[i]) % SHADER_STAGES;
        recording->shaders[stage] = shaders ? (uint64_t)shaders[i] : 0;
        recording->pipelines[point_of_stage(stage)] = VK_NULL_HANDLE;
        recording->fixed_states = point_of_stage(stage) == POINT_GRAPHICS ? 0 : recording->fixed_states;
    }
}
#endif

static const Program *shader_at(const HarnessRecording *recording, HarnessBindPoint point, size_t stage)
{
    return point_of_stage(stage) == point ? records_lookup(SHADER_OBJECT, recording->shaders[stage]) : NULL;
}

/* Only the last of the stages feeds back. */
static uint64_t shader_variant(const Program *shader, VkShaderStageFlags stages, HarnessVariant variant)
{
    return shader
        ->variants[variant == VARIANT_CAUGHT && shader->stages != last_feeding(stages) ? VARIANT_BARE : variant];
}

HarnessBound programs_bound(const HarnessRecording *recording, HarnessBindPoint point)
{
    const Program *program = records_lookup(PIPELINE, (uint64_t)recording->pipelines[point]);
    HarnessBound bound = program ? (HarnessBound){program->stages, program->stores, {0}} : (HarnessBound){0};
    for (size_t i = 0; !program && i < SHADER_STAGES; i++) {
        const Program *shader = shader_at(recording, point, i);
        if (shader) {
            bound.stages |= shader->stages;
            add_stores(&bound.stores, &shader->stores);
        }
    }
    for (HarnessVariant variant = 0; variant < VARIANTS; variant++) {
        bool has = program ? program->variants[variant] != 0
                           : bound.stages & (variant == VARIANT_CAUGHT ? FEEDING : VK_SHADER_STAGE_ALL) &&
                                 is_wanted(recording->record.device, variant) && is_harmless(&bound.stores, variant);
        for (size_t i = 0; has && !program && i < SHADER_STAGES; i++)
            has = !shader_at(recording, point, i) ||
                  shader_variant(shader_at(recording, point, i), bound.stages, variant);
        bound.has_variant[variant] = has;
    }
    return bound;
}

void programs_bind(const HarnessRecording *recording, HarnessVariant variant)
{
    VkCommandBuffer commands = recordings_commands(recording);
    /* After a draw with no fragment shader, lavapipe 26 gives the next one stale constants unless some are pushed. */
    const HarnessPushedWord *word = &recording->pushed;
    if (word->layout)
        next_vkCmdPushConstants(commands, word->layout, word->stages, word->offset, sizeof word->value, &word->value);
    const Program *program = records_lookup(PIPELINE, (uint64_t)recording->pipelines[POINT_GRAPHICS]);
    if (program) {
        uint64_t handle = variant == VARIANTS ? program->record.handle : program->variants[variant];
        next_vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, (VkPipeline)handle);
        return;
    }
#ifdef HAS_vkCreateShadersEXT
    VkShaderStageFlags all = programs_bound(recording, POINT_GRAPHICS).stages;
    VkShaderStageFlagBits stages[SHADER_STAGES];
    VkShaderEXT shaders[SHADER_STAGES];
    uint32_t count = 0;
    for (size_t i = 0; i < SHADER_STAGES; i++) {
        const Program *shader = shader_at(recording, POINT_GRAPHICS, i);
        if (!shader)
            continue;
        bool left_out = shader->stages == FRAGMENT && variant != VARIANT_MASKED;
        stages[count] = (VkShaderStageFlagBits)shader->stages;
        shaders[count++] = (VkShaderEXT)(variant == VARIANTS ? shader->record.handle
                                         : left_out          ? 0
                                                             : shader_variant(shader, all, variant));
    }
    next_vkCmdBindShadersEXT(commands, count, stages, shaders);
#endif
}

void programs_track(void)
{
    WATCH(vkCreateShaderModule);
    WATCH(vkDestroyShaderModule);
    WATCH(vkCreateGraphicsPipelines);
    WATCH(vkCreateComputePipelines);
    WATCH(vkCreateRayTracingPipelinesKHR);
    WATCH(vkDestroyPipeline);
    WATCH(vkCmdBindPipeline);
    WATCH(vkCmdPushConstants);
#ifdef HAS_vkCreateShadersEXT
    WATCH(vkCreateShadersEXT);
    WATCH(vkDestroyShaderEXT);
    WATCH(vkCmdBindShadersEXT);
#endif
}
