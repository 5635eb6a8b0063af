#include "analysis/vulkan/pipelines.h"

#include "analysis/reader/arguments.h"
#include "analysis/util/hash.h"

#include <spirv_cross_c.h>

typedef struct Stage {
    const char *name;
    SpvExecutionModel model;
} Stage;

/* By the number of the stage's bit. The two models of VK_EXT_mesh_shader are newer than some headers. */
static const Stage STAGES[] = {
    {"vertex", SpvExecutionModelVertex},
    {"tessellation control", SpvExecutionModelTessellationControl},
    {"tessellation evaluation", SpvExecutionModelTessellationEvaluation},
    {"geometry", SpvExecutionModelGeometry},
    {"fragment", SpvExecutionModelFragment},
    {"compute", SpvExecutionModelGLCompute},
    {"task", (SpvExecutionModel)5364},
    {"mesh", (SpvExecutionModel)5365},
    {"ray generation", SpvExecutionModelRayGenerationKHR},
    {"any hit", SpvExecutionModelAnyHitKHR},
    {"closest hit", SpvExecutionModelClosestHitKHR},
    {"miss", SpvExecutionModelMissKHR},
    {"intersection", SpvExecutionModelIntersectionKHR},
    {"callable", SpvExecutionModelCallableKHR},
    {"other", SpvExecutionModelMax},
};

static const Stage *stage_of(uint32_t bit)
{
    return &STAGES[__builtin_ctz(bit | 1U << (COUNT_OF(STAGES) - 1))];
}

const char *vulkan_pipelines_stage_name(uint32_t stage)
{
    return stage_of(stage)->name;
}

static void finish_pipeline(void *element)
{
    VulkanPipeline *pipeline = element;
    g_ptr_array_unref(pipeline->shaders);
    g_ptr_array_unref(pipeline->parts);
}

static void finish_interface(void *element)
{
    ShaderInterface *interface = element;
    g_array_unref(interface->resources);
    g_array_unref(interface->inputs);
}

void vulkan_pipelines_init(VulkanPipelines *pipelines, const VulkanTracker *tracker)
{
    *pipelines =
        (VulkanPipelines){.tracker = tracker,
                          .made = g_hash_table_new_full(NULL, NULL, NULL, finish_pipeline),
                          .interfaces = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, finish_interface)};
}

void vulkan_pipelines_finish(VulkanPipelines *pipelines)
{
    g_hash_table_unref(pipelines->made);
    g_hash_table_unref(pipelines->interfaces);
    arena_finish(&pipelines->arena);
}

/* `info` is a stage of a pipeline, or the create info of a shader object. */
static void add_shader(VulkanPipelines *pipelines, VulkanPipeline *pipeline, const Value *info)
{
    const Value *holder = vulkan_tracker_info(pipelines->tracker, value_object(value_member(info, FIELD_module)));
    holder = holder ? holder : value_chained(info, &vulkan_api.types[TYPE_VkShaderModuleCreateInfo]);
    VulkanShader *shader = ARENA_NEW(&pipelines->arena, VulkanShader, 1);
    *shader = (VulkanShader){(uint32_t)arguments_member(info, FIELD_stage),
                             value_member(holder ? holder : info, FIELD_pCode), info, NULL};
    g_ptr_array_add(pipeline->shaders, shader);
}

static void add_libraries(VulkanPipelines *pipelines, VulkanPipeline *pipeline, const Value *info)
{
    const Value *linked = value_chained(info, &vulkan_api.types[TYPE_VkPipelineLibraryCreateInfoKHR]);
    Value *libraries = value_member(linked ? linked : value_member(info, FIELD_pLibraryInfo), FIELD_pLibraries);
    for (uint32_t i = 0; i < arguments_count(libraries); i++) {
        Call *creation = vulkan_tracker_creation(pipelines->tracker, value_object(arguments_element(libraries, i)));
        const VulkanPipeline *library = g_hash_table_lookup(pipelines->made, creation);
        if (!library)
            continue;
        g_ptr_array_extend(pipeline->shaders, library->shaders, NULL, NULL);
        g_ptr_array_extend(pipeline->parts, library->parts, NULL, NULL);
    }
}

static void add_stages(VulkanPipelines *pipelines, VulkanPipeline *pipeline, Value *info)
{
    Value *stages = value_member(info, value_member(info, FIELD_pStages) ? FIELD_pStages : FIELD_stage);
    add_libraries(pipelines, pipeline, info);
    for (uint32_t i = 0; i < arguments_count(stages); i++)
        add_shader(pipelines, pipeline, arguments_element(stages, i));
    g_ptr_array_add(pipeline->parts, info);
}

static void add_linked_shader(VulkanPipelines *pipelines, VulkanPipeline *pipeline, const Call *creation)
{
    Value *infos = (Value *)vulkan_tracker_info(pipelines->tracker, value_object(&creation->args[1]));
    for (uint32_t i = 0; i < arguments_count(infos); i++)
        if (arguments_member(arguments_element(infos, i), FIELD_stage) == value_bits(call_arg(creation, FIELD_stage)))
            add_shader(pipelines, pipeline, arguments_element(infos, i));
}

const VulkanPipeline *vulkan_pipelines_get(VulkanPipelines *pipelines, Call *creation)
{
    VulkanPipeline *pipeline = g_hash_table_lookup(pipelines->made, creation);
    if (pipeline || !creation)
        return pipeline;
    pipeline = ARENA_NEW(&pipelines->arena, VulkanPipeline, 1);
    *pipeline = (VulkanPipeline){arguments_main_object(creation, NULL), g_ptr_array_new(), g_ptr_array_new()};
    Value *info = call_arg(creation, FIELD_pCreateInfos);
    VulkanStep step = vulkan_rules_of(creation->command)->step;
    if (step == VULKAN_STEP_TAKE_SHADER)
        add_linked_shader(pipelines, pipeline, creation);
    else if (step == VULKAN_STEP_CREATE_PIPELINE && arguments_count(info) == 1)
        add_stages(pipelines, pipeline, info);
    else if (arguments_count(info) == 1)
        add_shader(pipelines, pipeline, info);
    g_hash_table_insert(pipelines->made, creation, pipeline);
    return pipeline;
}

/* Returns a hash of them. */
static uint64_t read_constants(const Source *source, const Value *specialization, GHashTable *constants)
{
    g_autoptr(GBytes) data = arguments_bytes(source, value_member(specialization, FIELD_pData));
    size_t size = 0;
    const uint8_t *bytes = data ? g_bytes_get_data(data, &size) : NULL;
    Value *entries = value_member(specialization, FIELD_pMapEntries);
    uint64_t hash = 0;
    for (uint32_t i = 0; bytes && i < arguments_count(entries); i++) {
        const Value *entry = arguments_element(entries, i);
        uint64_t offset = arguments_member(entry, FIELD_offset), number = arguments_member(entry, FIELD_constantID);
        uint32_t value = 0;
        if (offset < size)
            memcpy(&value, bytes + offset, MIN(MIN(arguments_member(entry, FIELD_size), sizeof value), size - offset));
        g_hash_table_insert(constants, GUINT_TO_POINTER(number), GUINT_TO_POINTER(value));
        hash = hash_mix(hash_mix(hash, number), value);
    }
    return hash;
}

static int by_location(const void *left, const void *right)
{
    const ShaderInput *a = left, *b = right;
    return (a->location > b->location) - (a->location < b->location);
}

const ShaderInterface *vulkan_pipelines_interface(VulkanPipelines *pipelines, VulkanShader *shader)
{
    if (shader->interface)
        return shader->interface;
    const Source *source = pipelines->tracker->source;
    const Value *name = value_member(shader->info, FIELD_pName);
    g_autoptr(GHashTable) constants = g_hash_table_new(NULL, NULL);
    ShaderEntry entry = {name && name->kind == VALUE_STRING ? name->text : "", stage_of(shader->stage)->model,
                         constants};
    uint64_t key = read_constants(source, value_member(shader->info, FIELD_pSpecializationInfo), constants);
    bool is_file = shader->code && shader->code->kind == VALUE_DATA;
    key = hash_pointer(hash_mix(hash_text(key, entry.name), shader->stage),
                       is_file ? (void *)shader->code->asset : shader);
    shader->interface = g_hash_table_lookup(pipelines->interfaces, &key);
    if (shader->interface)
        return shader->interface;

    ShaderInterface *interface = ARENA_NEW(&pipelines->arena, ShaderInterface, 1);
    interface->resources = g_array_new(false, false, sizeof(ShaderResource));
    interface->inputs = g_array_new(false, false, sizeof(ShaderInput));
    g_autoptr(GBytes) code = arguments_bytes(source, shader->code);
    interface->is_known =
        code && spirv_layout_find_interface(&pipelines->arena, g_bytes_get_data(code, NULL), g_bytes_get_size(code),
                                            &entry, interface->resources, interface->inputs);
    g_array_sort(interface->inputs, by_location);
    g_hash_table_insert(pipelines->interfaces, g_memdup2(&key, sizeof key), interface);
    return shader->interface = interface;
}
