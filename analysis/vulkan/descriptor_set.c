#include "analysis/vulkan/descriptor_set.h"

#include "analysis/reader/arguments.h"
#include "common/model/vulkan_model.h"

static int by_position(const void *left, const void *right)
{
    const WrittenDescriptor *a = left, *b = right;
    if (a->binding != b->binding)
        return a->binding < b->binding ? -1 : 1;
    return (a->element > b->element) - (a->element < b->element);
}

void descriptor_set_init(TrackedSet *set, const Value *layout, const TrackedSet *copied)
{
    *set = (TrackedSet){layout, g_tree_new(by_position)};
    for (GTreeNode *node = copied ? g_tree_node_first(copied->descriptors) : NULL; node; node = g_tree_node_next(node))
        g_tree_insert(set->descriptors, g_tree_node_key(node), g_tree_node_key(node));
}

void descriptor_set_finish(TrackedSet *set)
{
    g_clear_pointer(&set->descriptors, g_tree_unref);
}

static uint64_t end_of(const WrittenDescriptor *descriptor)
{
    return (uint64_t)descriptor->element + descriptor->count;
}

/* The last of the binding that begins by this element, or null. */
static const WrittenDescriptor *last_from(const TrackedSet *set, uint32_t binding, uint32_t element)
{
    GTreeNode *after =
        g_tree_upper_bound(set->descriptors, &(WrittenDescriptor){.binding = binding, .element = element});
    GTreeNode *node = after ? g_tree_node_previous(after) : g_tree_node_last(set->descriptors);
    const WrittenDescriptor *found = node ? g_tree_node_key(node) : NULL;
    return found && found->binding == binding ? found : NULL;
}

/* Copies of the set share its descriptors, so none is ever changed. */
static void insert(TrackedSet *set, Arena *arena, WrittenDescriptor descriptor, uint64_t first, uint64_t end)
{
    if (first >= end || first > UINT32_MAX)
        return;
    WrittenDescriptor *kept = ARENA_NEW(arena, WrittenDescriptor, 1);
    *kept = descriptor;
    kept->element = (uint32_t)first;
    kept->count = (uint32_t)(end - first);
    g_tree_insert(set->descriptors, kept, kept);
}

static void store(TrackedSet *set, Arena *arena, WrittenDescriptor written)
{
    uint64_t end = end_of(&written);
    for (const WrittenDescriptor *old; written.count &&
                                       (old = last_from(set, written.binding, (uint32_t)MIN(end - 1, UINT32_MAX))) &&
                                       end_of(old) > written.element;) {
        g_tree_remove(set->descriptors, old);
        insert(set, arena, *old, old->element, written.element);
        insert(set, arena, *old, end, end_of(old));
    }
    written.origin = written.element;
    insert(set, arena, written, written.element, end);
}

void descriptor_set_write(TrackedSet *set, Arena *arena, const Value *write, uint32_t repeats)
{
    static const FieldId LISTS[] = {FIELD_pImageInfo, FIELD_pBufferInfo, FIELD_pTexelBufferView,
                                    FIELD_pAccelerationStructures};
    const Value *structures =
        value_chained(write, &vulkan_api.types[TYPE_VkWriteDescriptorSetAccelerationStructureKHR]);
    Value *block = value_chained(write, &vulkan_api.types[TYPE_VkWriteDescriptorSetInlineUniformBlock]);
    WrittenDescriptor next = {.binding = (uint32_t)arguments_member(write, FIELD_dstBinding),
                              .element = (uint32_t)arguments_member(write, FIELD_dstArrayElement),
                              .count = block ? (uint32_t)arguments_member(write, FIELD_descriptorCount) : repeats,
                              .is_dynamic = descriptor_set_is_dynamic(write),
                              .value = block};
    if (block)
        store(set, arena, next);
    for (size_t kind = 0; !block && kind < COUNT_OF(LISTS); kind++) {
        Value *list = value_member(structures ? structures : write, LISTS[kind]);
        WrittenDescriptor each = next;
        for (uint32_t i = 0; i < arguments_count(list); i++, each.element += repeats) {
            each.value = arguments_element(list, i);
            store(set, arena, each);
        }
    }
}

const WrittenDescriptor *descriptor_set_next(const TrackedSet *set, uint32_t binding, const WrittenDescriptor *after)
{
    GTreeNode *node = after ? g_tree_upper_bound(set->descriptors, after)
                            : g_tree_lower_bound(set->descriptors, &(WrittenDescriptor){.binding = binding});
    const WrittenDescriptor *found = node ? g_tree_node_key(node) : NULL;
    return found && found->binding == binding ? found : NULL;
}

const WrittenDescriptor *descriptor_set_find(const TrackedSet *set, uint32_t binding, uint32_t element)
{
    const WrittenDescriptor *found = last_from(set, binding, element);
    return found && end_of(found) > element ? found : NULL;
}

Object *descriptor_set_buffer(const WrittenDescriptor *descriptor)
{
    return descriptor ? value_object(value_member(descriptor->value, FIELD_buffer)) : NULL;
}

bool descriptor_set_is_dynamic(const Value *structure)
{
    uint64_t type = arguments_member(structure, FIELD_descriptorType);
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC || type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
}

uint32_t descriptor_set_dynamic_below(const TrackedSet *set, uint64_t binding)
{
    Value *bindings = value_member(set->layout, FIELD_pBindings);
    uint32_t count = 0;
    for (uint32_t i = 0; i < arguments_count(bindings); i++) {
        const Value *other = arguments_element(bindings, i);
        if (descriptor_set_is_dynamic(other) && arguments_member(other, FIELD_binding) < binding)
            count += (uint32_t)arguments_member(other, FIELD_descriptorCount);
    }
    return count;
}
