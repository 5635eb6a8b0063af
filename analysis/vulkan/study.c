#include "analysis/vulkan/study.h"

#include "analysis/hash.h"
#include "common/vulkan_model.h"

#define VULKAN_CLASS(name) (&vulkan_api.classes[CLASS_##name])

enum { BIND_POINTS = 2, MOST_SETS = 32 };

typedef struct State State;

/* One write of buffers to a set. The latest comes first. */
typedef struct Descriptor {
    const struct Descriptor *earlier;
    Item *item;
    const Value *write;
} Descriptor;

typedef struct BoundSet {
    const State *set;
    Item *item;
    uint32_t first_offset; /* its first among the call's dynamic offsets */
} BoundSet;

typedef struct Bindings {
    const State *pipeline;
    BoundSet sets[MOST_SETS];
} Bindings;

/* A recorded call that takes effect at the submit. */
typedef struct Deferred {
    Item *item;
    const Bindings *bindings; /* of a draw or a dispatch */
} Deferred;

/* What is followed of one object; each class uses a part. */
struct State {
    const Value *info; /* that it was made with; for a set, its layout's */
    GPtrArray *blocks; /* of a module or a pipeline */
    bool sure;         /* that it has no others */
    const Descriptor *descriptors;
    const Bindings *bindings[BIND_POINTS]; /* of a command buffer, as are the rest; replaced, and never changed */
    GArray *deferred;
    GPtrArray *pushed; /* the push constants that no draw has used yet */
};

typedef struct Study {
    Reading *reading;
    GPtrArray *states;
} Study;

static void free_state(gpointer pointer)
{
    State *state = pointer;
    g_ptr_array_unref(state->blocks);
    g_ptr_array_unref(state->pushed);
    g_array_unref(state->deferred);
}

/* Null gets a state of its own, which nothing else sees. */
static State *state_of(Study *study, const Object *object)
{
    static const Bindings NOTHING;
    Facts *facts = object ? reading_facts(study->reading, object) : NULL;
    if (facts && facts->state)
        return facts->state;
    State *state = ARENA_NEW(&study->reading->arena, State, 1);
    *state = (State){.blocks = g_ptr_array_new(),
                     .bindings = {&NOTHING, &NOTHING},
                     .deferred = g_array_new(false, false, sizeof(Deferred)),
                     .pushed = g_ptr_array_new()};
    g_ptr_array_add(study->states, state);
    if (facts)
        facts->state = state;
    return state;
}

/* The elements of an array, or the one structure that stands in its place. */
static uint32_t count_of(const Value *list)
{
    return !list ? 0 : list->kind == VALUE_LIST ? list->count : list->kind == VALUE_STRUCT;
}

static Value *item_of(Value *list, uint32_t index)
{
    return list->kind == VALUE_LIST ? &list->items[index] : list;
}

static uint64_t field_of(const Value *structure, const char *name)
{
    return value_bits(value_member(structure, name));
}

static uint64_t number(const Study *study, const Item *item, const char *name)
{
    return reading_number(study->reading, call_arg(item->call, name));
}

static void expose(Object *object, G_GNUC_UNUSED unsigned flags, void *reading)
{
    if (object && object->object_class == VULKAN_CLASS(VkBuffer))
        reading_facts(reading, object)->exposed = true;
}

static void step_device(Study *study, Item *item)
{
    if (item->owner)
        reading_facts(study->reading, item->owner)->root = true;
}

static void step_keep_info(Study *study, Item *item)
{
    State *state = state_of(study, item->owner);
    state->info = call_arg(item->call, "pCreateInfo");
    if (value_member(state->info, "pCode"))
        state->sure = reading_blocks(study->reading, value_member(state->info, "pCode"), state->blocks);
    uint64_t targets =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    if (item->owner && (field_of(state->info, "usage") & targets))
        reading_facts(study->reading, item->owner)->drawn_over = true;
}

static void step_pipeline(Study *study, Item *item)
{
    State *pipeline = state_of(study, item->owner);
    const Value *info = call_arg(item->call, "pCreateInfos");
    Value *stages = value_member(info, "pStages") ? value_member(info, "pStages") : value_member(info, "stage");
    /* One that is linked from libraries has stages that are not its own. */
    pipeline->sure = count_of(stages) > 0;
    for (const Value *link = value_member(info, "pNext"); count_of(link); link = value_member(link, "pNext"))
        pipeline->sure = pipeline->sure && !value_member(link, "pLibraries");
    for (uint32_t i = 0; i < count_of(stages); i++) {
        const State *module = state_of(study, value_object(value_member(item_of(stages, i), "module")));
        g_ptr_array_extend(pipeline->blocks, module->blocks, NULL, NULL);
        pipeline->sure = pipeline->sure && module->sure;
    }
}

static void step_allocate_set(Study *study, Item *item)
{
    State *set = state_of(study, item->owner);
    set->info = state_of(study, value_object(item->call->args))->info;
    set->descriptors = NULL;
}

static void write_descriptors(Study *study, Item *item, State *set, const Value *write)
{
    if (!count_of(value_member(write, "pBufferInfo")))
        return;
    Descriptor *descriptor = ARENA_NEW(&study->reading->arena, Descriptor, 1);
    *descriptor = (Descriptor){set->descriptors, item, write};
    set->descriptors = descriptor;
    /* Only the first descriptor of a binding is followed. */
    Value *infos = value_member(write, "pBufferInfo");
    for (uint32_t i = 0; i < count_of(infos); i++) {
        Object *buffer = value_object(value_member(item_of(infos, i), "buffer"));
        if (buffer && i == 0 && field_of(write, "dstArrayElement") == 0)
            buffers_locate(study->reading, item, buffer, value_member(item_of(infos, i), "offset"));
        else
            expose(buffer, 0, study->reading);
    }
}

static void step_update_sets(Study *study, Item *item)
{
    Value *writes = call_arg(item->call, "pDescriptorWrites");
    for (uint32_t i = 0; i < count_of(writes); i++) {
        const Value *write = item_of(writes, i);
        write_descriptors(study, item, state_of(study, value_object(value_member(write, "dstSet"))), write);
        item->slot = hash_mix(hash_mix(item->slot, field_of(write, "dstBinding")), field_of(write, "dstArrayElement"));
        item->slot = hash_mix(item->slot, field_of(write, "descriptorCount"));
        item->slot =
            hash_mix(item->slot, value_object(value_member(write, "dstSet")) == item->owner ? 0 : (uintptr_t)item);
    }
    bool copies = number(study, item, "descriptorCopyCount");
    for (guint i = 0; copies && i < study->reading->source->objects->len; i++)
        expose(study->reading->facts[i].object, 0, study->reading);
    item->flags |= copies ? ITEM_READS : 0;
}

/* Null for a bind point that is not followed. */
static Bindings *rebind(Study *study, const Item *item)
{
    State *commands = state_of(study, value_object(item->call->args));
    uint64_t point = number(study, item, "pipelineBindPoint");
    Bindings *bindings = ARENA_NEW(&study->reading->arena, Bindings, 1);
    if (point < BIND_POINTS) {
        *bindings = *commands->bindings[point];
        commands->bindings[point] = bindings;
    }
    return bindings;
}

static void step_push_set(Study *study, Item *item)
{
    BoundSet *bound = &rebind(study, item)->sets[number(study, item, "set") % MOST_SETS];
    State *set = state_of(study, NULL);
    set->descriptors = bound->set && !bound->set->info ? bound->set->descriptors : NULL;
    Value *writes = call_arg(item->call, "pDescriptorWrites");
    for (uint32_t i = 0; i < count_of(writes); i++)
        write_descriptors(study, item, set, item_of(writes, i));
    *bound = (BoundSet){set, item, 0};
}

static void step_bind_pipeline(Study *study, Item *item)
{
    rebind(study, item)->pipeline = state_of(study, value_object(call_arg(item->call, "pipeline")));
}

static bool is_dynamic(const Value *binding_or_write)
{
    uint64_t type = field_of(binding_or_write, "descriptorType");
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/* Dynamic offsets come in the order of their bindings. */
static uint32_t dynamic_below(const State *set, uint64_t binding)
{
    Value *bindings = value_member(set->info, "pBindings");
    uint32_t count = 0;
    for (uint32_t i = 0; i < count_of(bindings); i++) {
        if (is_dynamic(item_of(bindings, i)) && field_of(item_of(bindings, i), "binding") < binding)
            count += (uint32_t)field_of(item_of(bindings, i), "descriptorCount");
    }
    return count;
}

static Object *first_buffer(const Descriptor *descriptor)
{
    return value_object(value_member(item_of(value_member(descriptor->write, "pBufferInfo"), 0), "buffer"));
}

static const Descriptor *find_descriptor(const State *set, uint64_t binding)
{
    const Descriptor *descriptor = set ? set->descriptors : NULL;
    while (descriptor &&
           (field_of(descriptor->write, "dstBinding") != binding || field_of(descriptor->write, "dstArrayElement")))
        descriptor = descriptor->earlier;
    return descriptor;
}

static void locate_dynamic(Study *study, Item *item, const State *set, uint32_t first)
{
    Value *offsets = call_arg(item->call, "pDynamicOffsets"), *bindings = value_member(set->info, "pBindings");
    for (uint32_t i = 0; count_of(offsets) && i < count_of(bindings); i++) {
        uint64_t binding = field_of(item_of(bindings, i), "binding");
        const Descriptor *descriptor = is_dynamic(item_of(bindings, i)) ? find_descriptor(set, binding) : NULL;
        uint32_t index = first + dynamic_below(set, binding);
        if (descriptor && first_buffer(descriptor) && index < count_of(offsets))
            buffers_locate(study->reading, item, first_buffer(descriptor), item_of(offsets, index));
    }
}

static void step_bind_sets(Study *study, Item *item)
{
    Bindings *bindings = rebind(study, item);
    Value *sets = call_arg(item->call, "pDescriptorSets");
    for (uint32_t i = 0, offsets = 0; i < count_of(sets); i++) {
        const State *set = state_of(study, value_object(item_of(sets, i)));
        bindings->sets[(number(study, item, "firstSet") + i) % MOST_SETS] = (BoundSet){set, item, offsets};
        locate_dynamic(study, item, set, offsets);
        offsets += dynamic_below(set, UINT64_MAX);
    }
}

static void step_push_constants(Study *study, Item *item)
{
    item->flags |= ITEM_UNIFORM;
    item->offset = number(study, item, "offset");
    g_ptr_array_add(state_of(study, value_object(item->call->args))->pushed, item);
}

static void step_defer(Study *study, Item *item)
{
    g_array_append_vals(state_of(study, value_object(item->call->args))->deferred, &(Deferred){item, NULL}, 1);
}

static void step_shade(Study *study, Item *item)
{
    State *commands = state_of(study, value_object(item->call->args));
    const Bindings *bindings = commands->bindings[g_str_has_prefix(item->call->command->name, "vkCmdDispatch")];
    g_array_append_vals(commands->deferred, &(Deferred){item, bindings}, 1);
    for (guint i = 0; bindings->pipeline && i < bindings->pipeline->blocks->len; i++) {
        const Block *block = bindings->pipeline->blocks->pdata[i];
        for (guint j = 0; block->kind == BLOCK_PUSH && block->root.member_count && j < commands->pushed->len; j++) {
            Item *push = commands->pushed->pdata[j];
            bool holds = push->offset >= block->root.members->offset && push->offset < block->size;
            push->block = holds && (!push->block || block->size > push->block->size) ? block : push->block;
        }
    }
    g_ptr_array_set_size(commands->pushed, 0);
}

static void read_block(Study *study, Item *action, const BoundSet *bound, const Block *block)
{
    const Descriptor *descriptor = find_descriptor(bound->set, block->binding);
    Object *buffer = descriptor ? first_buffer(descriptor) : NULL;
    if (!buffer)
        return;
    const Value *info = item_of(value_member(descriptor->write, "pBufferInfo"), 0);
    uint64_t offset = field_of(info, "offset");
    if (is_dynamic(descriptor->write)) {
        Value *offsets = call_arg(bound->item->call, "pDynamicOffsets");
        uint32_t index = bound->first_offset + dynamic_below(bound->set, block->binding);
        if (index >= count_of(offsets)) {
            expose(buffer, 0, study->reading);
            return;
        }
        offset += value_bits(item_of(offsets, index));
    }
    buffers_read(study->reading, action, buffer, offset, field_of(info, "range"), block);
}

static void run_action(Study *study, const Deferred *deferred)
{
    const State *pipeline = deferred->bindings->pipeline;
    for (guint i = 0; pipeline && i < pipeline->blocks->len; i++) {
        const Block *block = pipeline->blocks->pdata[i];
        if (block->kind != BLOCK_PUSH)
            read_block(study, deferred->item, &deferred->bindings->sets[block->set % MOST_SETS], block);
    }
    for (int i = 0; !(pipeline && pipeline->sure) && i < MOST_SETS; i++) {
        const State *set = deferred->bindings->sets[i].set;
        for (const Descriptor *descriptor = set ? set->descriptors : NULL; descriptor; descriptor = descriptor->earlier)
            item_visit_objects(descriptor->item, expose, study->reading);
    }
}

static void run_transfer(Study *study, Item *item)
{
    const Value whole = {VALUE_STRUCT, &item->call->command->arguments, .items = item->call->args};
    const Value *info = value_member(&whole, "pCopyBufferInfo") ? value_member(&whole, "pCopyBufferInfo") : &whole;
    Object *buffer = value_object(value_member(info, "dstBuffer")),
           *from = value_object(value_member(info, "srcBuffer"));
    Value *regions = value_member(info, "pRegions");
    if (buffer && !regions) {
        item->owner = buffer;
        buffers_write(study->reading, item, buffer, field_of(info, "dstOffset"), number(study, item, "dataSize"),
                      value_member(info, "pData"));
        buffers_locate(study->reading, item, buffer, value_member(info, "dstOffset"));
    }
    for (uint32_t i = 0; buffer && from && i < count_of(regions); i++) {
        const Value *region = item_of(regions, i);
        buffers_copy(study->reading, item, buffer, field_of(region, "dstOffset"), field_of(region, "size"), from,
                     field_of(region, "srcOffset"));
        buffers_locate(study->reading, item, buffer, value_member(region, "dstOffset"));
        buffers_locate(study->reading, item, from, value_member(region, "srcOffset"));
    }
}

static void run_commands(Object *object, G_GNUC_UNUSED unsigned flags, void *study)
{
    if (object->object_class != VULKAN_CLASS(VkCommandBuffer))
        return;
    GArray *all = state_of(study, object)->deferred;
    for (guint i = 0; i < all->len; i++) {
        const Deferred *deferred = &g_array_index(all, Deferred, i);
        if (deferred->bindings)
            run_action(study, deferred);
        else
            run_transfer(study, deferred->item);
    }
    g_array_set_size(all, 0);
}

static void step_submit(Study *study, Item *item)
{
    item_visit_objects(item, run_commands, study);
    if (item->part == PART_FRAME)
        buffers_consume(study->reading);
}

static void step_write(Study *study, Item *item)
{
    item->owner = value_object(item->call->args);
    item->flags |= ITEM_HOST_WRITE;
    if (item->owner)
        buffers_write(study->reading, item, item->owner, number(study, item, "offset"), number(study, item, "size"),
                      call_arg(item->call, "data"));
}

static void step_texels(Study *study, Item *item)
{
    item->owner = value_object(item->call->args);
    item->flags |= ITEM_HOST_WRITE;
    const Value *info = state_of(study, item->owner)->info, *format = value_member(info, "format");
    const Value *extent = value_member(info, "extent");
    for (uint32_t axis = 0; extent && extent->kind == VALUE_STRUCT && axis < extent->count; axis++)
        item->extent[axis] = MAX((uint32_t)value_bits(&extent->items[axis]) >> number(study, item, "level") % 32, 1);
    if (!call_arg(item->call, "layer"))
        item->extent[2] *= (uint32_t)(field_of(info, "arrayLayers") * field_of(info, "samples"));
    const char *name =
        format ? model_constant_name(format->type->constants, format->type->constant_count, value_bits(format)) : NULL;
    item->flags |= name && strstr(name, "_BLOCK") ? ITEM_COMPRESSED : 0;
}

static void take_step(Study *study, Item *item, const char *name)
{
    static const struct {
        const char *name;
        void (*step)(Study *study, Item *item);
    } STEPS[] = {
        {"allocate_set", step_allocate_set},
        {"bind_pipeline", step_bind_pipeline},
        {"bind_sets", step_bind_sets},
        {"defer", step_defer},
        {"device", step_device},
        {"keep_info", step_keep_info},
        {"pipeline", step_pipeline},
        {"push_constants", step_push_constants},
        {"push_set", step_push_set},
        {"submit", step_submit},
        {"texels", step_texels},
        {"update_sets", step_update_sets},
        {"write", step_write},
    };
    for (size_t i = 0; name && i < COUNT_OF(STEPS); i++) {
        if (g_str_equal(STEPS[i].name, name))
            STEPS[i].step(study, item);
    }
}

static void study_call(Study *study, Item *item)
{
    const Command *command = item->call->command;
    if (item->part == PART_SETUP || (command->traits & TRAIT_outputs) || !g_str_has_prefix(command->name, "vkCmd"))
        item->owner = item_default_owner(item, VULKAN_CLASS(VkDevice));
    /* Nothing reads a descriptor before it is bound, and a bound set cannot change. */
    item->flags |= (command->traits & TRAIT_shades ? ITEM_READS : 0) |
                   (command->traits & TRAIT_begins_pass ? ITEM_PASS : 0) |
                   (command->traits & TRAIT_derived ? ITEM_SKIP : 0);
    if (!(command->traits & TRAIT_names_buffer))
        item_visit_objects(item, expose, study->reading);
    if (command->traits & TRAIT_shades)
        step_shade(study, item);
    take_step(study, item, model_attribute(command, "step"));
}

void vulkan_study(Reading *reading)
{
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(free_state);
    Study study = {reading, states};
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (Item *item = reading->items[part]; item < reading->items[part] + reading->counts[part]; item++) {
            if (item->call)
                study_call(&study, item);
        }
    }
}
