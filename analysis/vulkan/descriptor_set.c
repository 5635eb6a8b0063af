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

void descriptor_set_write(TrackedSet *set, Arena *arena, const Value *write)
{
    static const FieldId LISTS[] = {FIELD_pImageInfo, FIELD_pBufferInfo, FIELD_pTexelBufferView,
                                    FIELD_pAccelerationStructures};
    const Value *structures =
        value_chained(write, &vulkan_api.types[TYPE_VkWriteDescriptorSetAccelerationStructureKHR]);
    WrittenDescriptor first = {(uint32_t)arguments_member(write, FIELD_dstBinding),
                               (uint32_t)arguments_member(write, FIELD_dstArrayElement),
                               descriptor_set_is_dynamic(write), NULL};
    for (size_t kind = 0; kind < COUNT_OF(LISTS); kind++) {
        Value *list = value_member(structures ? structures : write, LISTS[kind]);
        for (uint32_t i = 0; i < arguments_count(list); i++) {
            WrittenDescriptor *descriptor = ARENA_NEW(arena, WrittenDescriptor, 1);
            *descriptor = first;
            descriptor->element += i;
            descriptor->value = arguments_element(list, i);
            g_tree_replace(set->descriptors, descriptor, descriptor);
        }
    }
}

void descriptor_set_erase(TrackedSet *set, const Value *write, uint64_t count)
{
    WrittenDescriptor first = {.binding = (uint32_t)arguments_member(write, FIELD_dstBinding),
                               .element = (uint32_t)arguments_member(write, FIELD_dstArrayElement)};
    for (GTreeNode *node; (node = g_tree_lower_bound(set->descriptors, &first));) {
        const WrittenDescriptor *found = g_tree_node_key(node);
        if (found->binding != first.binding || found->element - first.element >= count)
            break;
        g_tree_remove(set->descriptors, found);
    }
}

const WrittenDescriptor *descriptor_set_find(const TrackedSet *set, uint32_t binding, uint32_t element)
{
    return g_tree_lookup(set->descriptors, &(WrittenDescriptor){.binding = binding, .element = element});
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
