/* What a command buffer has bound, and which buffers those descriptors lead to. */
#include "analysis/util/hash.h"
#include "analysis/vulkan/study.h"

void vulkan_bindings_allocate_set(Study *study, Item *item)
{
    State *set = vulkan_study_state(study, item->owner);
    set->info = vulkan_study_state(study, value_object(item->call->args))->info;
    set->descriptors = NULL;
}

static const Descriptor *find_descriptor(const State *set, uint64_t binding)
{
    const Descriptor *descriptor = set ? set->descriptors : NULL;
    while (descriptor && descriptor->binding != binding)
        descriptor = descriptor->next;
    return descriptor;
}

/* The list is copied as far as the one that is replaced. */
static void replace_descriptor(Study *study, State *set, const Value *write)
{
    Descriptor *last = ARENA_NEW(&study->reading->arena, Descriptor, 1);
    *last = (Descriptor){set->descriptors, field_of(write, FIELD_dstBinding), write};
    const Descriptor *replaced = find_descriptor(set, last->binding);
    set->descriptors = last;
    while (replaced && last->next != replaced) {
        Descriptor *copy = ARENA_NEW(&study->reading->arena, Descriptor, 1);
        *copy = *last->next;
        last->next = copy;
        last = copy;
    }
    if (replaced)
        last->next = replaced->next;
}

static void write_descriptors(Study *study, Item *item, State *set, const Value *write)
{
    if (count_of(value_member(write, FIELD_pBufferInfo)) && field_of(write, FIELD_dstArrayElement) == 0)
        replace_descriptor(study, set, write);

    /* Only the first descriptor of a binding is followed. */
    Value *infos = value_member(write, FIELD_pBufferInfo);
    for (uint32_t i = 0; i < count_of(infos); i++) {
        Object *buffer = value_object(value_member(item_of(infos, i), FIELD_buffer));
        if (buffer && i == 0 && field_of(write, FIELD_dstArrayElement) == 0)
            buffers_locate(study->reading, item, buffer, value_member(item_of(infos, i), FIELD_offset));
        else
            vulkan_study_expose(buffer, 0, study->reading);
    }
}

void vulkan_bindings_update_sets(Study *study, Item *item)
{
    Value *writes = call_arg(item->call, FIELD_pDescriptorWrites);
    for (uint32_t i = 0; i < count_of(writes); i++) {
        const Value *write = item_of(writes, i);
        write_descriptors(study, item, vulkan_study_state(study, value_object(value_member(write, FIELD_dstSet))),
                          write);
        item->slot =
            hash_mix(hash_mix(item->slot, field_of(write, FIELD_dstBinding)), field_of(write, FIELD_dstArrayElement));
        item->slot = hash_mix(item->slot, field_of(write, FIELD_descriptorCount));
        item->slot =
            hash_mix(item->slot, value_object(value_member(write, FIELD_dstSet)) == item->owner ? 0 : (uintptr_t)item);
    }
    bool copies = number(study, item, FIELD_descriptorCopyCount);
    study->lost = study->lost || copies;
    item->flags |= copies ? ITEM_READS : 0;
}

/* Null for a bind point that is not followed. */
static Bindings *rebind(Study *study, const Item *item)
{
    State *commands = vulkan_study_state(study, value_object(item->call->args));
    uint64_t point = number(study, item, FIELD_pipelineBindPoint);
    Bindings *bindings = ARENA_NEW(&study->reading->arena, Bindings, 1);
    if (point < BIND_POINTS) {
        *bindings = *commands->bindings[point];
        commands->bindings[point] = bindings;
    }
    return bindings;
}

void vulkan_bindings_push_set(Study *study, Item *item)
{
    BoundSet *bound = &rebind(study, item)->sets[number(study, item, FIELD_set) % MOST_SETS];
    State *set = vulkan_study_state(study, NULL);
    set->descriptors = bound->set && !bound->set->info ? bound->set->descriptors : NULL;
    Value *writes = call_arg(item->call, FIELD_pDescriptorWrites);
    for (uint32_t i = 0; i < count_of(writes); i++)
        write_descriptors(study, item, set, item_of(writes, i));
    *bound = (BoundSet){set, item, 0};
}

void vulkan_bindings_bind_pipeline(Study *study, Item *item)
{
    rebind(study, item)->pipeline = vulkan_study_state(study, value_object(call_arg(item->call, FIELD_pipeline)));
}

static bool is_dynamic(const Value *binding_or_write)
{
    uint64_t type = field_of(binding_or_write, FIELD_descriptorType);
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

/* Dynamic offsets come in the order of their bindings. */
static uint32_t dynamic_below(const State *set, uint64_t binding)
{
    Value *bindings = value_member(set->info, FIELD_pBindings);
    uint32_t count = 0;
    for (uint32_t i = 0; i < count_of(bindings); i++) {
        if (is_dynamic(item_of(bindings, i)) && field_of(item_of(bindings, i), FIELD_binding) < binding)
            count += (uint32_t)field_of(item_of(bindings, i), FIELD_descriptorCount);
    }
    return count;
}

static Object *first_buffer(const Descriptor *descriptor)
{
    return value_object(value_member(item_of(value_member(descriptor->write, FIELD_pBufferInfo), 0), FIELD_buffer));
}

static void locate_dynamic(Study *study, Item *item, const State *set, uint32_t first)
{
    Value *offsets = call_arg(item->call, FIELD_pDynamicOffsets), *bindings = value_member(set->info, FIELD_pBindings);
    for (uint32_t i = 0; count_of(offsets) && i < count_of(bindings); i++) {
        uint64_t binding = field_of(item_of(bindings, i), FIELD_binding);
        const Descriptor *descriptor = is_dynamic(item_of(bindings, i)) ? find_descriptor(set, binding) : NULL;
        uint32_t index = first + dynamic_below(set, binding);
        if (descriptor && first_buffer(descriptor) && index < count_of(offsets))
            buffers_locate(study->reading, item, first_buffer(descriptor), item_of(offsets, index));
    }
}

void vulkan_bindings_bind_sets(Study *study, Item *item)
{
    Bindings *bindings = rebind(study, item);
    Value *sets = call_arg(item->call, FIELD_pDescriptorSets);
    for (uint32_t i = 0, offsets = 0; i < count_of(sets); i++) {
        const State *set = vulkan_study_state(study, value_object(item_of(sets, i)));
        bindings->sets[(number(study, item, FIELD_firstSet) + i) % MOST_SETS] = (BoundSet){set, item, offsets};
        locate_dynamic(study, item, set, offsets);
        offsets += dynamic_below(set, UINT64_MAX);
    }
}

static void read_block(Study *study, Item *action, const BoundSet *bound, const Block *block)
{
    const Descriptor *descriptor = find_descriptor(bound->set, block->binding);
    Object *buffer = descriptor ? first_buffer(descriptor) : NULL;
    if (!buffer)
        return;
    const Value *info = item_of(value_member(descriptor->write, FIELD_pBufferInfo), 0);
    uint64_t offset = field_of(info, FIELD_offset);
    if (is_dynamic(descriptor->write)) {
        Value *offsets = call_arg(bound->item->call, FIELD_pDynamicOffsets);
        uint32_t index = bound->first_offset + dynamic_below(bound->set, block->binding);
        if (index >= count_of(offsets)) {
            vulkan_study_expose(buffer, 0, study->reading);
            return;
        }
        offset += value_bits(item_of(offsets, index));
    }
    buffers_read(study->reading, action, buffer, offset, field_of(info, FIELD_range), block);
}

void vulkan_bindings_read(Study *study, const Deferred *deferred)
{
    const State *pipeline = deferred->bindings->pipeline;
    for (guint i = 0; pipeline && i < pipeline->blocks->len; i++) {
        const Block *block = pipeline->blocks->pdata[i];
        if (block->kind != BLOCK_PUSH)
            read_block(study, deferred->item, &deferred->bindings->sets[block->set % MOST_SETS], block);
    }
    for (int i = 0; !(pipeline && pipeline->sure) && i < MOST_SETS; i++) {
        const State *set = deferred->bindings->sets[i].set;
        for (const Descriptor *descriptor = set ? set->descriptors : NULL; descriptor; descriptor = descriptor->next)
            vulkan_study_expose(first_buffer(descriptor), 0, study->reading);
    }
}
