#include "analysis/vulkan/tracker.h"

#include "analysis/reader/arguments.h"

#include <string.h>

struct TrackedObject {
    Call *creation;
    TrackedSet set;     /* of a descriptor set; zeroed until it is needed */
    GPtrArray *modules; /* of a pipeline: the TrackedObject of each stage's module */
    GPtrArray *blocks;  /* of a module or a pipeline; null until they are asked for */
    bool all_blocks;
};

/* A command buffer between its beginning and its end. */
typedef struct TrackedRecording {
    GHashTable *bound;    /* VkPipelineBindPoint to BindPointState */
    GHashTable *settings; /* key to CountedSetting */
    uint64_t runs;        /* draws and dispatches so far */
} TrackedRecording;

typedef struct CountedSetting {
    VulkanSetting setting;
    uint64_t runs; /* of its recording, when it was set */
} CountedSetting;

static void finish_object(void *element)
{
    TrackedObject *object = element;
    descriptor_set_finish(&object->set);
    g_clear_pointer(&object->modules, g_ptr_array_unref);
    g_clear_pointer(&object->blocks, g_ptr_array_unref);
}

static void free_recording(void *element)
{
    TrackedRecording *recording = element;
    g_hash_table_unref(recording->bound);
    g_hash_table_unref(recording->settings);
    g_free(recording);
}

void vulkan_tracker_init(VulkanTracker *tracker, const Source *source, Arena *block_arena)
{
    *tracker = (VulkanTracker){
        .block_arena = block_arena ? block_arena : &tracker->arena,
        .source = source,
        .objects = g_new0(TrackedObject *, source->objects->len + 1),
        .lives = g_ptr_array_new_with_free_func(finish_object),
        .recordings = g_hash_table_new_full(NULL, NULL, NULL, free_recording),
    };
}

void vulkan_tracker_finish(VulkanTracker *tracker)
{
    g_hash_table_unref(tracker->recordings);
    g_ptr_array_unref(tracker->lives);
    g_free(tracker->objects);
    arena_finish(&tracker->arena);
}

static TrackedObject *new_object(VulkanTracker *tracker)
{
    TrackedObject *object = ARENA_NEW(&tracker->arena, TrackedObject, 1);
    g_ptr_array_add(tracker->lives, object);
    return object;
}

/* Null gets an object of its own, which nothing else sees. */
static TrackedObject *object_of(VulkanTracker *tracker, const Object *object)
{
    if (!object)
        return new_object(tracker);
    if (!tracker->objects[object->index])
        tracker->objects[object->index] = new_object(tracker);
    return tracker->objects[object->index];
}

static TrackedSet *set_of(VulkanTracker *tracker, const Object *object)
{
    TrackedSet *set = &object_of(tracker, object)->set;
    if (!set->descriptors)
        descriptor_set_init(set, NULL, NULL);
    return set;
}

static TrackedRecording *current_recording(VulkanTracker *tracker)
{
    TrackedRecording *recording = g_hash_table_lookup(tracker->recordings, tracker->last.commands);
    if (!recording) {
        recording = g_new(TrackedRecording, 1);
        *recording = (TrackedRecording){g_hash_table_new(NULL, NULL), g_hash_table_new(g_str_hash, g_str_equal), 0};
        g_hash_table_insert(tracker->recordings, (Object *)tracker->last.commands, recording);
    }
    return recording;
}

Call *vulkan_tracker_creation(const VulkanTracker *tracker, const Object *object)
{
    return object && tracker->objects[object->index] ? tracker->objects[object->index]->creation : NULL;
}

static const Value *info_of(const Call *creation)
{
    const Value *info = creation ? call_arg(creation, FIELD_pCreateInfo) : NULL;
    return creation && !info ? call_arg(creation, FIELD_pCreateInfos) : info;
}

const Value *vulkan_tracker_info(const VulkanTracker *tracker, const Object *object)
{
    return info_of(vulkan_tracker_creation(tracker, object));
}

static bool links_libraries(const Value *info)
{
    for (const Value *link = value_member(info, FIELD_pNext); arguments_count(link);
         link = value_member(link, FIELD_pNext)) {
        if (value_member(link, FIELD_pLibraries))
            return true;
    }
    return arguments_count(value_member(value_member(info, FIELD_pLibraryInfo), FIELD_pLibraries)) > 0;
}

/* The modules are noted now, since their variables may be used again before the pipeline is. */
static void create_pipeline(VulkanTracker *tracker, TrackedObject *pipeline)
{
    const Value *info = info_of(pipeline->creation);
    Value *stages = value_member(info, value_member(info, FIELD_pStages) ? FIELD_pStages : FIELD_stage);
    pipeline->modules = g_ptr_array_new();
    pipeline->all_blocks = arguments_count(stages) > 0 && !links_libraries(info);
    for (uint32_t i = 0; i < arguments_count(stages); i++) {
        const Object *module = value_object(value_member(arguments_element(stages, i), FIELD_module));
        g_ptr_array_add(pipeline->modules, object_of(tracker, module));
    }
}

static void allocate_set(VulkanTracker *tracker, TrackedSet *set, const Call *call)
{
    const Value *named = call_arg(call, FIELD_original);
    const TrackedSet *original = named ? set_of(tracker, value_object(named)) : NULL;
    if (original != set)
        descriptor_set_init(set, original ? original->layout : vulkan_tracker_info(tracker, value_object(call->args)),
                            original);
}

typedef struct CreationVisit {
    VulkanTracker *tracker;
    Call *call;
} CreationVisit;

static void create_object(Object *object, unsigned flags, void *user)
{
    const CreationVisit *visit = user;
    if (!(flags & (ROLE_OUTPUT | ROLE_RESULT)))
        return;
    TrackedObject *made = visit->tracker->objects[object->index] = new_object(visit->tracker);
    made->creation = visit->call;
    VulkanStep step = vulkan_rules_of(visit->call->command)->step;
    if (step == VULKAN_STEP_CREATE_PIPELINE)
        create_pipeline(visit->tracker, made);
    else if (step == VULKAN_STEP_ALLOCATE_SET)
        allocate_set(visit->tracker, &made->set, visit->call);
}

static void update_sets(VulkanTracker *tracker, const Call *call)
{
    Value *writes = call_arg(call, FIELD_pDescriptorWrites);
    for (uint32_t i = 0; i < arguments_count(writes); i++) {
        const Value *write = arguments_element(writes, i);
        TrackedSet *set = set_of(tracker, value_object(value_member(write, FIELD_dstSet)));
        /* The first of the descriptors that repeat_descriptor() writes stands for them all. */
        descriptor_set_erase(set, write, value_bits(call_arg(call, FIELD_count)));
        descriptor_set_write(set, &tracker->arena, write);
    }
    tracker->bindings_hidden |= value_bits(call_arg(call, FIELD_descriptorCopyCount)) != 0;
}

static const BindPointState *bound_at(VulkanTracker *tracker, uint64_t point)
{
    static const BindPointState NOTHING;
    const BindPointState *bound = g_hash_table_lookup(current_recording(tracker)->bound, GUINT_TO_POINTER(point));
    return bound ? bound : &NOTHING;
}

/* Replaces the state at the call's bind point with a copy, for the caller to change. */
static BindPointState *rebind(VulkanTracker *tracker, const Call *call)
{
    uint64_t point = value_bits(call_arg(call, FIELD_pipelineBindPoint));
    BindPointState *bound = ARENA_NEW(&tracker->arena, BindPointState, 1);
    *bound = *bound_at(tracker, point);
    g_hash_table_insert(current_recording(tracker)->bound, GUINT_TO_POINTER(point), bound);
    tracker->last.bound = bound;
    return bound;
}

const TrackedBinding *vulkan_tracker_binding(const BindPointState *bound, uint64_t number)
{
    const TrackedBinding *binding = bound->sets;
    while (binding && binding->number != number)
        binding = binding->next;
    return binding;
}

/* Earlier states share the list, so it is copied as far as the entry that is replaced. */
static void replace_binding(VulkanTracker *tracker, BindPointState *bound, TrackedBinding binding)
{
    const TrackedBinding *replaced = vulkan_tracker_binding(bound, binding.number);
    TrackedBinding *last = ARENA_NEW(&tracker->arena, TrackedBinding, 1);
    *last = binding;
    last->next = bound->sets;
    bound->sets = last;
    while (replaced && last->next != replaced) {
        TrackedBinding *copy = ARENA_NEW(&tracker->arena, TrackedBinding, 1);
        *copy = *last->next;
        last->next = copy;
        last = copy;
    }
    if (replaced)
        last->next = replaced->next;
}

static Value *sets_bound_by(const Call *call)
{
    Value *sets = call_arg(call, FIELD_pDescriptorSets);
    return sets ? sets : call_arg(call, FIELD_pOffsets);
}

uint32_t vulkan_tracker_set_count(const Call *call)
{
    return arguments_count(sets_bound_by(call));
}

/* An offset in a descriptor buffer is that of a set only as placed_offset() gives it. */
static const Object *set_named_by(VulkanTracker *tracker, const Value *value)
{
    if (value->type->kind == KIND_HANDLE)
        return value_object(value);
    bool is_placed = value->kind == VALUE_CALL && value->call->command == &vulkan_api.commands[CMD_placed_offset];
    tracker->bindings_hidden |= !is_placed;
    return is_placed ? value_object(value->call->args) : NULL;
}

static void bind_sets(VulkanTracker *tracker, const Call *call)
{
    BindPointState *bound = rebind(tracker, call);
    Value *sets = sets_bound_by(call);
    uint64_t first = value_bits(call_arg(call, FIELD_firstSet));
    for (uint32_t i = 0, offsets = 0; i < arguments_count(sets); i++) {
        const Object *object = set_named_by(tracker, arguments_element(sets, i));
        const TrackedSet *set = set_of(tracker, object);
        replace_binding(tracker, bound, (TrackedBinding){NULL, first + i, object, set, call, offsets});
        offsets += descriptor_set_dynamic_below(set, UINT64_MAX);
    }
}

/* A push keeps the descriptors of the one before it, and earlier draws must not see the new ones. */
static void push_set(VulkanTracker *tracker, const Call *call)
{
    BindPointState *bound = rebind(tracker, call);
    uint64_t number = value_bits(call_arg(call, FIELD_set));
    const TrackedBinding *before = vulkan_tracker_binding(bound, number);
    TrackedSet *set = &new_object(tracker)->set;
    descriptor_set_init(set, NULL, before && !before->object ? before->set : NULL);
    Value *writes = call_arg(call, FIELD_pDescriptorWrites);
    for (uint32_t i = 0; i < arguments_count(writes); i++)
        descriptor_set_write(set, &tracker->arena, arguments_element(writes, i));
    replace_binding(tracker, bound, (TrackedBinding){.number = number, .set = set, .call = call});
}

static char *key_of(VulkanTracker *tracker, const Call *call)
{
    g_autoptr(GString) key = g_string_new(call->command->canonical->name + strlen("vkCmd"));
    for (uint32_t i = 1; i < call->command->parameter_count; i++) {
        if (call->command->arguments.fields[i].traits & FIELD_TRAIT_selects_piece)
            g_string_append_printf(key, " %" G_GUINT64_FORMAT, value_bits(&call->args[i]));
    }
    return arena_strndup(&tracker->arena, key->str, key->len);
}

static const BindPoint *reader_of(const Call *call)
{
    const Value *point = call_arg(call, FIELD_pipelineBindPoint);
    if (!point && (call->command->traits & TRAIT_for_any_pipeline))
        return NULL;
    return bind_points_find(point ? value_bits(point) : VK_PIPELINE_BIND_POINT_GRAPHICS);
}

static void add_setting(VulkanTracker *tracker, const Statement *statement)
{
    TrackedRecording *recording = current_recording(tracker);
    char *key = key_of(tracker, statement->call);
    const CountedSetting *earlier = g_hash_table_lookup(recording->settings, key);
    bool replaces = earlier && !(statement->call->command->traits & TRAIT_adds_to_state);
    CountedSetting *added = ARENA_NEW(&tracker->arena, CountedSetting, 1);
    added->runs = recording->runs;
    added->setting = (VulkanSetting){statement, key, reader_of(statement->call), earlier ? &earlier->setting : NULL,
                                     .replaces_unseen = replaces && earlier->runs == recording->runs};
    g_hash_table_insert(recording->settings, key, added);
    tracker->last.setting = &added->setting;
}

static void hide_if_set(Object *object, G_GNUC_UNUSED unsigned flags, void *tracker)
{
    ((VulkanTracker *)tracker)->bindings_hidden |= object->object_class == VULKAN_CLASS(VkDescriptorSet);
}

void vulkan_tracker_follow(VulkanTracker *tracker, const Statement *statement)
{
    tracker->last = (VulkanTrackedCall){0};
    Call *call = statement->call;
    if (!call)
        return;
    uint64_t traits = call->command->traits;
    const VulkanRules *rules = vulkan_rules_of(call->command);
    tracker->last.commands = value_object(call_arg(call, FIELD_commandBuffer));
    if (traits & TRAIT_outputs)
        arguments_visit_objects(call, create_object, &(CreationVisit){tracker, call});
    if (traits & TRAIT_sets_command_state)
        add_setting(tracker, statement);
    if (rules->runs) {
        tracker->last.bound = bound_at(tracker, rules->runs->value);
        current_recording(tracker)->runs++;
    }

    switch (rules->step) {
    case VULKAN_STEP_BEGIN_RECORDING:
    case VULKAN_STEP_END_RECORDING:
        g_hash_table_remove(tracker->recordings, tracker->last.commands);
        break;
    case VULKAN_STEP_UPDATE_SETS:
        update_sets(tracker, call);
        break;
    case VULKAN_STEP_BIND_PIPELINE:
        rebind(tracker, call)->pipeline = object_of(tracker, value_object(call_arg(call, FIELD_pipeline)));
        break;
    case VULKAN_STEP_BIND_SETS:
        bind_sets(tracker, call);
        break;
    case VULKAN_STEP_PUSH_SET:
        push_set(tracker, call);
        break;
    default:
        if (traits & TRAIT_in_command_buffer)
            arguments_visit_objects(call, hide_if_set, tracker);
    }
}

static void visit_recording(const TrackedRecording *recording, VulkanSettingVisitor *visit, void *user)
{
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, recording->settings);
    for (void *counted; g_hash_table_iter_next(&walk, NULL, &counted);)
        visit(&((CountedSetting *)counted)->setting, user);
}

void vulkan_tracker_visit_settings(const VulkanTracker *tracker, const Object *commands, VulkanSettingVisitor *visit,
                                   void *user)
{
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, tracker->recordings);
    for (void *key, *recording; g_hash_table_iter_next(&walk, &key, &recording);) {
        if (!commands || key == commands)
            visit_recording(recording, visit, user);
    }
}

Value *vulkan_tracker_dynamic_offset(const TrackedBinding *set, uint32_t binding)
{
    Value *offsets = call_arg(set->call, FIELD_pDynamicOffsets);
    uint32_t index = set->first_offset + descriptor_set_dynamic_below(set->set, binding);
    return index < arguments_count(offsets) ? arguments_element(offsets, index) : NULL;
}

/* Of a module, from its code; of a pipeline, from its modules. Shaders are parsed only here, on demand. */
static void find_blocks(VulkanTracker *tracker, TrackedObject *object)
{
    if (object->blocks)
        return;
    object->blocks = g_ptr_array_new();
    if (!object->modules) {
        g_autoptr(GBytes) code = arguments_bytes(tracker->source, value_member(info_of(object->creation), FIELD_pCode));
        object->all_blocks = layout_find_blocks(tracker->block_arena, code, object->blocks);
        return;
    }
    for (guint i = 0; i < object->modules->len; i++) {
        TrackedObject *module = object->modules->pdata[i];
        find_blocks(tracker, module);
        if (module != object)
            g_ptr_array_extend(object->blocks, module->blocks, NULL, NULL);
        object->all_blocks = object->all_blocks && module->all_blocks;
    }
}

const GPtrArray *vulkan_tracker_blocks(VulkanTracker *tracker, const BindPointState *bound, bool *all)
{
    static const GPtrArray NONE;
    if (bound->pipeline)
        find_blocks(tracker, bound->pipeline);
    if (all)
        *all = bound->pipeline && bound->pipeline->all_blocks;
    return bound->pipeline ? bound->pipeline->blocks : &NONE;
}

static void read_block(const BindPointState *bound, const Block *block, GArray *reads)
{
    const TrackedBinding *set = vulkan_tracker_binding(bound, block->set);
    const WrittenDescriptor *descriptor = set ? descriptor_set_find(set->set, block->binding, 0) : NULL;
    BufferRead read = {descriptor_set_buffer(descriptor), block, 0, 0};
    if (!descriptor || !read.buffer)
        return;
    const Value *dynamic = descriptor->is_dynamic ? vulkan_tracker_dynamic_offset(set, block->binding) : NULL;
    read.offset = arguments_member(descriptor->value, FIELD_offset) + value_bits(dynamic);
    read.size = arguments_member(descriptor->value, FIELD_range);
    if (descriptor->is_dynamic && !dynamic)
        read.block = NULL;
    g_array_append_val(reads, read);
}

static void read_whole_set(const TrackedSet *set, GArray *reads)
{
    for (GTreeNode *node = g_tree_node_first(set->descriptors); node; node = g_tree_node_next(node)) {
        Object *buffer = descriptor_set_buffer(g_tree_node_key(node));
        if (buffer)
            g_array_append_vals(reads, &(BufferRead){.buffer = buffer}, 1);
    }
}

void vulkan_tracker_find_reads(VulkanTracker *tracker, const BindPointState *bound, GHashTable *listed, GArray *reads)
{
    bool all = false;
    const GPtrArray *blocks = vulkan_tracker_blocks(tracker, bound, &all);
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = blocks->pdata[i];
        if (block->kind != BLOCK_PUSH)
            read_block(bound, block, reads);
    }
    for (const TrackedBinding *binding = all ? NULL : bound->sets; binding; binding = binding->next) {
        if (g_hash_table_add(listed, (TrackedSet *)binding->set))
            read_whole_set(binding->set, reads);
    }
}
