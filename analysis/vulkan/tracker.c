#include "analysis/vulkan/tracker.h"

#include "analysis/reader/arguments.h"

#include <string.h>

struct TrackedObject {
    Call *creation;
    const Value *info;  /* of a linked shader, whose creation has none, or of a stage with code in its chain */
    TrackedSet set;     /* of a descriptor set; zeroed until it is needed */
    GPtrArray *modules; /* the TrackedObject of each of a pipeline's modules, or an execution set's members */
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

Call *vulkan_tracker_made_by(const TrackedObject *object)
{
    return object ? object->creation : NULL;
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
        const Value *stage = arguments_element(stages, i);
        TrackedObject *module = object_of(tracker, value_object(value_member(stage, FIELD_module)));
        if (!module->creation)
            module->info = value_chained(stage, &vulkan_api.types[TYPE_VkShaderModuleCreateInfo]);
        g_ptr_array_add(pipeline->modules, module);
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

static void take_shader(VulkanTracker *tracker, TrackedObject *shader)
{
    Value *infos = (Value *)vulkan_tracker_info(tracker, value_object(&shader->creation->args[1]));
    for (uint32_t i = 0; i < arguments_count(infos); i++)
        if (arguments_member(arguments_element(infos, i), FIELD_stage) ==
            value_bits(call_arg(shader->creation, FIELD_stage)))
            shader->info = arguments_element(infos, i);
}

/* An object that has the blocks of all these. Null ones are passed over. */
static TrackedObject *join_objects(VulkanTracker *tracker, TrackedObject *const *parts, size_t count)
{
    TrackedObject *all = new_object(tracker);
    all->modules = g_ptr_array_new();
    all->all_blocks = true;
    for (size_t i = 0; i < count; i++)
        if (parts[i])
            g_ptr_array_add(all->modules, parts[i]);
    return all;
}

/* What was once in a slot still counts. The call names the device, the set, its members, and perhaps set layouts. */
static void fill_execution_set(VulkanTracker *tracker, Call *call)
{
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    arguments_find_objects(call, VULKAN_CLASS(VkPipeline), members);
#ifdef VK_EXT_shader_object
    arguments_find_objects(call, VULKAN_CLASS(VkShaderEXT), members);
#endif
    TrackedObject *set = object_of(tracker, arguments_main_object(call, VULKAN_CLASS(VkDevice)));
    set->modules = set->modules ? set->modules : g_ptr_array_new();
    set->all_blocks = true;
    g_clear_pointer(&set->blocks, g_ptr_array_unref);
    for (guint i = 0; i < members->len; i++)
        g_ptr_array_add(set->modules, object_of(tracker, members->pdata[i]));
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
    else if (step == VULKAN_STEP_TAKE_SHADER)
        take_shader(visit->tracker, made);
    else if (step == VULKAN_STEP_ALLOCATE_SET)
        allocate_set(visit->tracker, &made->set, visit->call);
}

static void update_sets(VulkanTracker *tracker, const Call *call)
{
    Value *writes = call_arg(call, FIELD_pDescriptorWrites), *repeats = call_arg(call, FIELD_count);
    for (uint32_t i = 0; i < arguments_count(writes); i++) {
        const Value *write = arguments_element(writes, i);
        TrackedSet *set = set_of(tracker, value_object(value_member(write, FIELD_dstSet)));
        descriptor_set_write(set, &tracker->arena, write, repeats ? (uint32_t)value_bits(repeats) : 1);
    }
    tracker->bindings_hidden |= value_bits(call_arg(call, FIELD_descriptorCopyCount)) != 0;
}

static const BindPointState *bound_at(VulkanTracker *tracker, uint64_t point)
{
    static const BindPointState NOTHING;
    const BindPointState *bound = g_hash_table_lookup(current_recording(tracker)->bound, GUINT_TO_POINTER(point));
    return bound ? bound : &NOTHING;
}

/* Replaces the state at a bind point with a copy, for the caller to change. */
static BindPointState *rebind_at(VulkanTracker *tracker, uint64_t point)
{
    BindPointState *bound = ARENA_NEW(&tracker->arena, BindPointState, 1);
    *bound = *bound_at(tracker, point);
    g_hash_table_insert(current_recording(tracker)->bound, GUINT_TO_POINTER(point), bound);
    tracker->last.bound = bound;
    return bound;
}

static BindPointState *rebind(VulkanTracker *tracker, const Call *call)
{
    return rebind_at(tracker, value_bits(call_arg(call, FIELD_pipelineBindPoint)));
}

typedef struct SettingKind {
    VulkanStep step;
    const BindPoint *point;
} SettingKind;

static gboolean is_of_kind(G_GNUC_UNUSED void *key, void *counted, void *user)
{
    const VulkanSetting *setting = &((CountedSetting *)counted)->setting;
    const SettingKind *kind = user;
    return setting->point == kind->point && vulkan_rules_of(setting->statement->call->command)->step == kind->step;
}

/* A pipeline and shader objects take each other's place, so no later draw reads what the other kind of call bound. */
static void switch_kind(VulkanTracker *tracker, BindPointState *bound, const BindPoint *point, bool to_shaders)
{
    SettingKind replaced = {to_shaders ? VULKAN_STEP_BIND_PIPELINE : VULKAN_STEP_BIND_SHADERS, point};
    if (point && bound->has_shaders != to_shaders)
        g_hash_table_foreach_remove(current_recording(tracker)->settings, is_of_kind, &replaced);
    bound->has_shaders = to_shaders;
}

static void bind_pipeline(VulkanTracker *tracker, const Call *call)
{
    BindPointState *bound = rebind(tracker, call);
    switch_kind(tracker, bound, tracker->last.setting->point, false);
    bound->pipeline = object_of(tracker, value_object(call_arg(call, FIELD_pipeline)));
    memset((void *)bound->shaders, 0, sizeof bound->shaders);
}

static void bind_shaders(VulkanTracker *tracker, const Call *call)
{
    Value *stages = call_arg(call, FIELD_pStages), *shaders = &call->args[call->command->parameter_count - 1];
    for (const BindPoint *point = bind_points; point->word; point++) {
        BindPointState *bound = NULL;
        for (uint32_t i = 0; i < arguments_count(stages); i++) {
            uint64_t stage = value_bits(arguments_element(stages, i));
            if (!(stage & point->stages) || bind_points_stage_index(stage) == SHADER_STAGE_COUNT)
                continue;
            const Object *shader = i < arguments_count(shaders) ? value_object(arguments_element(shaders, i)) : NULL;
            bound = bound ? bound : rebind_at(tracker, point->value);
            bound->shaders[bind_points_stage_index(stage)] = shader ? object_of(tracker, shader) : NULL;
        }
        if (!bound)
            continue;
        switch_kind(tracker, bound, point, true);
        bound->pipeline = join_objects(tracker, bound->shaders, SHADER_STAGE_COUNT);
    }
}

/* Generated commands run what is bound for their stages, or any member of their execution set. */
static void execute_generated(VulkanTracker *tracker, Call *call)
{
    const BindPoint *runs = NULL;
#ifdef VK_EXT_device_generated_commands
    runs = bind_points_find_stages(arguments_member(call_arg(call, FIELD_pGeneratedCommandsInfo), FIELD_shaderStages));
#endif
    tracker->last.runs = runs ? runs : bind_points_find(VK_PIPELINE_BIND_POINT_GRAPHICS);
    BindPointState *bound = ARENA_NEW(&tracker->arena, BindPointState, 1);
    *bound = *bound_at(tracker, tracker->last.runs->value);
    const Object *set = vulkan_tracker_execution_set(call);
    if (set)
        bound->pipeline = join_objects(tracker, (TrackedObject *[]){bound->pipeline, object_of(tracker, set)}, 2);
    tracker->last.bound = bound;
    current_recording(tracker)->runs++;
}

const Object *vulkan_tracker_execution_set(const Call *call)
{
#ifdef VK_EXT_device_generated_commands
    return value_object(value_member(call_arg(call, FIELD_pGeneratedCommandsInfo), FIELD_indirectExecutionSet));
#else
    (void)call;
    return NULL;
#endif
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
        descriptor_set_write(set, &tracker->arena, arguments_element(writes, i), 1);
    replace_binding(tracker, bound, (TrackedBinding){.number = number, .set = set, .call = call});
}

static char *key_of(VulkanTracker *tracker, const Call *call)
{
    g_autoptr(GString) key = g_string_new(call->command->canonical->name + strlen("vkCmd"));
    for (uint32_t i = 1; i < call->command->parameter_count; i++) {
        if (!(call->command->arguments.fields[i].traits & FIELD_TRAIT_selects_piece))
            continue;
        const Value *piece = &call->args[i];
        for (uint32_t j = 0; j < MAX(value_length(piece), 1); j++)
            g_string_append_printf(key, " %" G_GUINT64_FORMAT,
                                   value_bits(value_length(piece) ? &piece->items[j] : piece));
    }
    return arena_strndup(&tracker->arena, key->str, key->len);
}

static const BindPoint *reader_of_stages(const Value *list)
{
    uint64_t stages = 0;
    for (uint32_t i = 0; i < value_length(list); i++)
        stages |= value_bits(&list->items[i]);
    const BindPoint *point = bind_points_find_stages(stages);
    return point && !(stages & ~(uint64_t)point->stages) ? point : NULL;
}

static const BindPoint *reader_of(const Call *call)
{
    if (vulkan_rules_of(call->command)->step == VULKAN_STEP_BIND_SHADERS)
        return reader_of_stages(call_arg(call, FIELD_pStages));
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
        tracker->last.runs = rules->runs;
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
        bind_pipeline(tracker, call);
        break;
    case VULKAN_STEP_BIND_SHADERS:
        bind_shaders(tracker, call);
        break;
    case VULKAN_STEP_FILL_EXECUTION_SET:
        fill_execution_set(tracker, call);
        break;
    case VULKAN_STEP_EXECUTE_GENERATED:
        execute_generated(tracker, call);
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

/* Of a module or shader, from its code; of a pipeline, from its modules. Shaders are parsed only here, on demand. */
static void find_blocks(VulkanTracker *tracker, TrackedObject *object)
{
    if (object->blocks)
        return;
    object->blocks = g_ptr_array_new();
    if (!object->modules) {
        const Value *info = object->info ? object->info : info_of(object->creation);
        g_autoptr(GBytes) code = arguments_bytes(tracker->source, value_member(info, FIELD_pCode));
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
