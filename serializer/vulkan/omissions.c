#include "serializer/vulkan/omissions.h"

#include "common/model/vulkan/bind_points.h"
#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"
#include "serializer/vulkan/spirv.h"

/* What a command buffer has bound for one kind of pipeline. */
typedef struct PipelineBindings {
    const Object *shaders[SHADER_STAGE_COUNT]; /* a pipeline is the first, and then the only one */
    bool has_pipeline;
    uint64_t sets; /* a bit for each set number */
} PipelineBindings;

typedef struct CommandBufferState {
    PipelineBindings points[BIND_POINT_COUNT];
    bool has_indices, has_constants;
} CommandBufferState;

typedef struct ObjectNeeds {
    SpirvInputs inputs; /* of a shader module, shader object or pipeline */
    bool has_memory;    /* a buffer or image */
} ObjectNeeds;

typedef struct OmissionCheck {
    Capture *capture;
    bool calls_are_missing, memory_is_missing; /* as the layer has warned */
    ObjectTable objects;                       /* ObjectNeeds */
    CommandBufferState bound;                  /* the layer records one command buffer after another */
    Call *call;
    const char *lack; /* of that call */
} OmissionCheck;

static ObjectNeeds *needs_of(OmissionCheck *check, const Object *object)
{
    return object_table_at(&check->objects, object);
}

/* The model's reason for leaving out a command that makes objects of this class, or null. */
static const char *why_never_made(const ObjectClass *object_class)
{
    for (const Command *command = vulkan_api.commands; command < vulkan_api.commands + CMD_COUNT; command++) {
        const Field *last = command->parameter_count ? &command->arguments.fields[command->parameter_count - 1] : NULL;
        if (command->support == SUPPORT_UNSUPPORTED && last && (last->flags & ROLE_OUTPUT) &&
            last->type->object_class == object_class)
            return command->reason;
    }
    return NULL;
}

static const char *lack_of_object(OmissionCheck *check, const ObjectClass *object_class)
{
    const char *reason = why_never_made(object_class);
    return arena_printf(&check->capture->arena, "needs a %s, and the call that made it was left out%s%s",
                        object_class->name, reason ? ": " : "", reason ? reason : "");
}

static void check_value(Value *value, G_GNUC_UNUSED const Field *field, unsigned flags, void *user)
{
    OmissionCheck *check = user;
    Object *object = flags & (ROLE_OUTPUT | ROLE_DESTROYS) ? NULL : value_object(value);
    if (check->lack)
        return;
    if (object && !tracked(object)->creation)
        check->lack = lack_of_object(check, object->object_class);
    else if (object && check->memory_is_missing && !needs_of(check, object)->has_memory &&
             (object->object_class == CLASS(VkBuffer) || object->object_class == CLASS(VkImage)))
        check->lack = "uses a buffer or image whose memory was bound by a call that was left out";
    else if (value->kind == VALUE_STRUCT && value->type == TYPE(VkPipelineShaderStageModuleIdentifierCreateInfoEXT) &&
             value_bits(value_member(value, FIELD_identifierSize)))
        check->lack = "needs a shader's code, and the program gave only its identifier";
}

static void join_inputs(SpirvInputs *inputs, SpirvInputs more)
{
    inputs->sets |= more.sets;
    inputs->pushed_addresses |= more.pushed_addresses;
}

static void add_inputs(Value *value, G_GNUC_UNUSED const Field *field, unsigned flags, void *user)
{
    OmissionCheck *check = user;
    const Call *call = check->call;
    SpirvInputs more = {0};
    if (value->kind == VALUE_DATA && value->asset->kind == ASSET_SHADER)
        more = spirv_inputs(value->asset);
    else if (value_object(value) && !(flags & ROLE_OUTPUT))
        more = needs_of(check, value->object)->inputs;
    else
        return;
    /* The layer records a call for each pipeline. */
    join_inputs(&needs_of(check, command_made_object(call))->inputs, more);
}

static PipelineBindings *bindings_at(OmissionCheck *check, const BindPoint *point)
{
    return &check->bound.points[point - bind_points];
}

static uint64_t sets_given_by(const Call *call)
{
    const Value *single = call_arg(call, FIELD_set);
    uint64_t first = value_bits(single ? single : call_arg(call, FIELD_firstSet)), sets = 0;
    uint64_t count =
        single ? 1 : value_bits(call_arg(call, FIELD_descriptorSetCount)) | value_bits(call_arg(call, FIELD_setCount));
    for (uint64_t set = first; set - first < count && set < SPIRV_MOST_SETS; set++)
        sets |= UINT64_C(1) << set;
    return sets;
}

static void replace_shaders(PipelineBindings *point, const Object *pipeline)
{
    *point = (PipelineBindings){{pipeline}, pipeline != NULL, point->sets};
}

#ifdef VK_EXT_shader_object
static void bind_shaders(OmissionCheck *check, const Value *stages, const Value *shaders)
{
    for (uint32_t i = 0; i < value_length(stages); i++) {
        unsigned index = bind_points_stage_index(stages->items[i].bits);
        if (index == SHADER_STAGE_COUNT)
            continue;
        PipelineBindings *point = bindings_at(check, bind_points_find_stages(stages->items[i].bits));
        if (point->has_pipeline)
            replace_shaders(point, NULL);
        point->shaders[index] = i < value_length(shaders) ? value_object(&shaders->items[i]) : NULL;
    }
}
#endif

static void follow_bindings(OmissionCheck *check, const Call *call)
{
    uint64_t traits = call->command->traits;
    if (command_of(call) == CMD_vkBeginCommandBuffer)
        check->bound = (CommandBufferState){0};
    check->bound.has_indices |= (traits & TRAIT_gives_indices) != 0;
    check->bound.has_constants |= (traits & TRAIT_gives_constants) != 0;
    const Value *named = call_arg(call, FIELD_pipelineBindPoint);
    const BindPoint *point = named ? bind_points_find(value_bits(named)) : NULL;
    if (point && command_of(call) == CMD_vkCmdBindPipeline)
        replace_shaders(bindings_at(check, point), value_object(call_arg(call, FIELD_pipeline)));
#ifdef VK_EXT_shader_object
    else if (command_of(call) == CMD_vkCmdBindShadersEXT)
        bind_shaders(check, call_arg(call, FIELD_pStages), call_arg(call, FIELD_pShaders));
#endif
    else if (point && (traits & TRAIT_gives_sets))
        bindings_at(check, point)->sets |= sets_given_by(call);
}

/* The layer cannot see a command that it does not know, so what such a call bound shows only by its absence. */
static const char *lack_of_binding(OmissionCheck *check, const Call *call)
{
    uint64_t traits = call->command->traits;
    const BindPoint *runs = bind_points_find_word(model_attribute(call->command, ATTRIBUTE_runs_pipeline));
    if (!runs)
        return NULL;
    const PipelineBindings *point = bindings_at(check, runs);
    SpirvInputs inputs = {0};
    bool has_shaders = false;
    for (size_t i = 0; i < SHADER_STAGE_COUNT; i++) {
        if (point->shaders[i])
            join_inputs(&inputs, needs_of(check, point->shaders[i])->inputs);
        has_shaders |= point->shaders[i] != NULL;
    }
    if (!has_shaders)
        return "has no pipeline or shaders, since the call that bound them was left out";
    if (inputs.sets & ~point->sets)
        return "has no descriptors for its shaders, since the call that bound them was left out";
    if (inputs.pushed_addresses && !check->bound.has_constants)
        return "has no push constants for its shaders' addresses, since the call that gave them was left out";
    if ((traits & TRAIT_needs_indices) && !check->bound.has_indices)
        return "has no index buffer, since the call that bound it was left out";
    return NULL;
}

static void check_call(OmissionCheck *check, Call *call)
{
    check->call = call;
    check->lack = NULL;
    switch (command_of(call)) {
    case CMD_bind_buffer_memory:
    case CMD_bind_buffer_at:
    case CMD_bind_image_memory:
    case CMD_bind_image_at:
    case CMD_unbind_buffer:
    case CMD_unbind_image:
        needs_of(check, value_object(&call->args[0]))->has_memory = true;
        break;
#ifdef VK_EXT_shader_object
    case CMD_vkCreateShadersEXT:
    case CMD_link_shaders:
    case CMD_linked_shader:
#endif
    case CMD_vkCreateShaderModule:
    case CMD_vkCreateGraphicsPipelines:
    case CMD_vkCreateComputePipelines:
    case CMD_vkCreateRayTracingPipelinesKHR:
        if (check->calls_are_missing)
            call_visit(call, add_inputs, check);
        break;
    case CMD_vkCmdBindPipeline:
        /* Of several objects from one call that was left out, the layer knows the first, and records the rest as null.
         */
        if (!value_object(call_arg(call, FIELD_pipeline)) && !check->capture->incomplete)
            check->lack = lack_of_object(check, CLASS(VkPipeline));
        break;
    default:
        break;
    }
    call_visit(call, check_value, check);
    follow_bindings(check, call);
    if (!check->lack && check->calls_are_missing)
        check->lack = lack_of_binding(check, call);
}

Object *omissions_add_object(Capture *capture, Call *call, const Value *handle, Scopes scopes)
{
    call->problem =
        arena_printf(&capture->arena, "it names a %s that does not exist", handle->type->object_class->name);
    return identity_create(capture, handle->type->object_class, scopes, handle->bits);
}

void omissions_add_stops(Capture *capture)
{
    OmissionCheck check = {
        .capture = capture,
        .calls_are_missing = capture_has_warning(capture, WARNING_UNSUPPORTED_CALL) ||
                             capture_has_warning(capture, WARNING_UNKNOWN_COMMAND),
        .memory_is_missing = capture_has_warning(capture, WARNING_RESOURCE_NOT_BOUND),
        .objects = OBJECT_TABLE(capture, ObjectNeeds),
    };
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    g_autoptr(GHashTable) lacks = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (Call, call, calls) {
        if (!call->disabled)
            check_call(&check, call);
        /* The replay gets no further than the first; one for each cause shows a reader all that would need mending. */
        if (!call->disabled && check.lack && g_hash_table_add(lacks, (char *)check.lack))
            g_ptr_array_add(capture->calls, capture_new_stop(capture, CMD_cannot_replay, call, check.lack));
        g_ptr_array_add(capture->calls, call);
    }
}
