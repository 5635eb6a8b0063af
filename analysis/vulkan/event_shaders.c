#include "analysis/vulkan/event_shaders.h"

#include "analysis/reader/arguments.h"
#include "analysis/vulkan/tracker.h"

/* What a command buffer has bound at one bind point: a pipeline's files in the last place, or each stage's in its own.
 */
typedef struct BoundFiles {
    const GPtrArray *of[SHADER_STAGE_COUNT + 1];
} BoundFiles;

typedef struct VulkanShaderFinder {
    VulkanTracker tracker;
    GPtrArray *lists;       /* owns each list of Asset */
    GPtrArray **files;      /* by Object.index: the list of the variable's present object, or null */
    GHashTable *recordings; /* command buffer to a BoundFiles for each bind point */
    GPtrArray *named;       /* the files of the call that is being followed */
} VulkanShaderFinder;

static GPtrArray *files_of(const VulkanShaderFinder *finder, const Object *object)
{
    return object ? finder->files[object->index] : NULL;
}

/* A derivative pipeline has none of its base's shaders. */
static void collect_files(Value *value, const Field *field, unsigned flags, void *user)
{
    const VulkanShaderFinder *finder = user;
    GPtrArray *held = files_of(finder, value_object(value));
    if (value->kind == VALUE_DATA && value->asset->kind == ASSET_SHADER)
        g_ptr_array_add(finder->named, value->asset);
    else if (held && !(flags & (ROLE_OUTPUT | ROLE_RESULT)) && field->id != FIELD_basePipelineHandle)
        g_ptr_array_extend(finder->named, held, NULL, NULL);
}

/* Of shaders that were made together, the one of the stage that the call takes. */
static void collect_linked(VulkanShaderFinder *finder, const Call *call)
{
    Value *infos = (Value *)vulkan_tracker_info(&finder->tracker, value_object(&call->args[1]));
    for (uint32_t i = 0; i < arguments_count(infos); i++) {
        Value *code = value_member(arguments_element(infos, i), FIELD_pCode);
        if (arguments_member(arguments_element(infos, i), FIELD_stage) == value_bits(call_arg(call, FIELD_stage)) &&
            code && code->kind == VALUE_DATA)
            g_ptr_array_add(finder->named, code->asset);
    }
}

static void give_files(Object *object, unsigned flags, void *user)
{
    const VulkanShaderFinder *finder = user;
    if (flags & (ROLE_OUTPUT | ROLE_RESULT))
        finder->files[object->index] = finder->named;
}

/* What a call makes or fills has the files that the call names, and those of the objects that it names. */
static void follow_creation(VulkanShaderFinder *finder, Call *call, VulkanStep step)
{
    g_ptr_array_add(finder->lists, finder->named = g_ptr_array_new());
    if (step == VULKAN_STEP_TAKE_SHADER)
        collect_linked(finder, call);
    else
        call_visit(call, collect_files, finder);
    const Object *filled = arguments_main_object(call, VULKAN_CLASS(VkDevice));
    if (step == VULKAN_STEP_FILL_EXECUTION_SET && filled)
        finder->files[filled->index] = finder->named;
    else
        arguments_visit_objects(call, give_files, finder);
}

static BoundFiles *bound_at(VulkanShaderFinder *finder, const BindPoint *point)
{
    Object *commands = (Object *)finder->tracker.last.commands;
    BoundFiles *points = g_hash_table_lookup(finder->recordings, commands);
    if (!points)
        g_hash_table_insert(finder->recordings, commands, points = g_new0(BoundFiles, BIND_POINT_COUNT));
    return &points[point - bind_points];
}

static void bind_shaders(VulkanShaderFinder *finder, const Call *call)
{
    Value *stages = call_arg(call, FIELD_pStages), *shaders = &call->args[call->command->parameter_count - 1];
    for (uint32_t i = 0; i < arguments_count(stages); i++) {
        uint64_t stage = value_bits(arguments_element(stages, i));
        const Object *shader = i < arguments_count(shaders) ? value_object(arguments_element(shaders, i)) : NULL;
        if (!bind_points_find_stages(stage))
            continue;
        BoundFiles *bound = bound_at(finder, bind_points_find_stages(stage));
        bound->of[SHADER_STAGE_COUNT] = NULL;
        bound->of[bind_points_stage_index(stage)] = files_of(finder, shader);
    }
}

static void follow_call(VulkanShaderFinder *finder, Call *call)
{
    VulkanStep step = vulkan_rules_of(call->command)->step;
    const VulkanTrackedCall *last = &finder->tracker.last;
    if ((call->command->traits & TRAIT_outputs) || step == VULKAN_STEP_FILL_EXECUTION_SET)
        follow_creation(finder, call, step);
    else if (step == VULKAN_STEP_BIND_SHADERS)
        bind_shaders(finder, call);
    else if (step == VULKAN_STEP_BIND_PIPELINE && last->setting->point)
        *bound_at(finder, last->setting->point) =
            (BoundFiles){.of[SHADER_STAGE_COUNT] = files_of(finder, value_object(call_arg(call, FIELD_pipeline)))};
    else if (step == VULKAN_STEP_BEGIN_RECORDING)
        g_hash_table_remove(finder->recordings, last->commands);
}

static void visit_files(const Statement *event, const GPtrArray *files, EventShaderVisitor *visit, void *user)
{
    for (guint i = 0; files && i < files->len; i++)
        visit(event, NULL, files->pdata[i], user);
}

void vulkan_event_shaders_find(const Source *source, EventShaderVisitor *visit, void *user)
{
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autofree GPtrArray **files = g_new0(GPtrArray *, source->objects->len + 1);
    g_autoptr(GHashTable) recordings = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    VulkanShaderFinder finder = {.lists = lists, .files = files, .recordings = recordings};
    vulkan_tracker_init(&finder.tracker, source, NULL);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < source->parts[part]->len; i++) {
            const Statement *statement = source_statement(source, part, i);
            vulkan_tracker_follow(&finder.tracker, statement);
            if (statement->call)
                follow_call(&finder, statement->call);
            if (!statement->event || !finder.tracker.last.runs)
                continue;
            const BoundFiles *bound = bound_at(&finder, finder.tracker.last.runs);
            for (size_t stage = 0; stage < COUNT_OF(bound->of); stage++)
                visit_files(statement, bound->of[stage], visit, user);
            visit_files(statement, files_of(&finder, vulkan_tracker_execution_set(statement->call)), visit, user);
        }
    }
    vulkan_tracker_finish(&finder.tracker);
}
