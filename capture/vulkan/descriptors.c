#include "capture/vulkan/descriptors.h"

#include "capture/vulkan/frame.h"

#include <stdlib.h>
#include <string.h>

typedef struct Pool {
    Object object;
    Set *sets;
} Pool;

DescriptorKind descriptor_kind(VkDescriptorType type)
{
    if (type <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE || type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
        return DESCRIPTOR_IMAGE;
    if (type <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
        return DESCRIPTOR_TEXELS;
    if (type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)
        return DESCRIPTOR_BUFFER;
    return type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? DESCRIPTOR_BYTES : DESCRIPTOR_OTHER;
}

size_t descriptor_size(VkDescriptorType type)
{
    static const size_t SIZES[] = {
        [DESCRIPTOR_IMAGE] = sizeof(VkDescriptorImageInfo),
        [DESCRIPTOR_BUFFER] = sizeof(VkDescriptorBufferInfo),
        [DESCRIPTOR_TEXELS] = sizeof(VkBufferView),
        [DESCRIPTOR_BYTES] = 1,
    };
    return SIZES[descriptor_kind(type)];
}

static size_t end_of(const Binding *binding, uint32_t count)
{
    return binding->first +
           (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? count / sizeof(Descriptor) + 1 : count);
}

static int by_number(const void *a, const void *b)
{
    uint32_t first = ((const Binding *)a)->number, second = ((const Binding *)b)->number;
    return (first > second) - (first < second);
}

static void read_bindings(SetLayout *layout, const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        layout->bindings[layout->count++] = (Binding){
            .number = given->binding,
            .count = given->descriptorCount,
            .type = given->descriptorType,
            .immutable = descriptor_has_sampler(given->descriptorType) && given->pImmutableSamplers,
            .variable = flags && flags->bindingCount &&
                        flags->pBindingFlags[i] & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT,
        };
        layout->has_dynamic |= given->descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC ||
                               given->descriptorType == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    }
    qsort(layout->bindings, layout->count, sizeof(Binding), by_number);
    for (uint32_t i = 1; i < layout->count; i++)
        layout->bindings[i].first = end_of(&layout->bindings[i - 1], layout->bindings[i - 1].count);
}

void descriptors_create_layout(const Invocation *call)
{
    const VkDescriptorSetLayoutCreateInfo *info = ((vkCreateDescriptorSetLayout_args *)call->args)->pCreateInfo;
    invocation_forward(call, call->args);
    objects_lock();
    SetLayout *layout = objects_adopt(call, sizeof *layout + info->bindingCount * sizeof(Binding));
    if (layout)
        read_bindings(layout, info);
    objects_unlock();
}

static void free_set(Set *set)
{
    if (set && frame_has_made(&set->object))
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_free_descriptor_set,
                         &(free_descriptor_set_args){ID(VkDescriptorSet, set)});
    objects_remove((Object *)set);
}

static void empty_pool(Object *object)
{
    while (((Pool *)object)->sets)
        free_set(((Pool *)object)->sets);
}

/* Pools are not replayed: the harness makes one that fits each set. */
void descriptors_create_pool(const Invocation *call)
{
    const vkCreateDescriptorPool_args *args = call->args;
    invocation_forward(call, call->args);
    objects_lock();
    Pool *pool = args->result == VK_SUCCESS
                     ? objects_add(call->device, CLASS_VkDescriptorPool, HANDLE(*args->pDescriptorPool), sizeof *pool)
                     : NULL;
    if (pool)
        pool->object.finish = empty_pool;
    objects_unlock();
}

void descriptors_empty_pool(const Invocation *call)
{
    objects_lock();
    Object *pool = objects_find(call->device, CLASS_VkDescriptorPool,
                                HANDLE(((vkDestroyDescriptorPool_args *)call->args)->descriptorPool));
    if (pool && call->command == CMD_vkResetDescriptorPool)
        empty_pool(pool);
    else
        objects_remove(pool);
    objects_unlock();
    invocation_forward(call, call->args);
}

static void record_allocation(Object *object)
{
    const Set *set = (Set *)object;
    allocate_descriptor_set_args args = {ID(VkDescriptorSetLayout, set->layout), set->variable_count,
                                         ID(VkDescriptorSet, set)};
    frame_record_ids(frame_tag(object, frame_has_made(object) ? PHASE_FRAME : PHASE_CREATE),
                     CMD_allocate_descriptor_set, &args);
}

static void finish_set(Object *object)
{
    Set *set = (Set *)object;
    *(set->previous ? &set->previous->next : &set->pool->sets) = set->next;
    if (set->next)
        set->next->previous = set->previous;
    objects_release(&set->layout->object);
}

static void add_set(Pool *pool, SetLayout *layout, VkDescriptorSet handle, uint32_t variable_count)
{
    const Binding *last = layout->count ? &layout->bindings[layout->count - 1] : &(Binding){0};
    variable_count = last->variable ? variable_count : 0;
    size_t count = end_of(last, last->variable ? variable_count : last->count);
    Set *set = objects_add(pool->object.device, CLASS_VkDescriptorSet, HANDLE(handle),
                           sizeof *set + count * sizeof(Descriptor));
    if (!set)
        return;
    set->object.snapshot = record_allocation;
    set->object.finish = finish_set;
    set->layout = layout;
    objects_retain(&layout->object);
    set->variable_count = variable_count;
    set->pool = pool;
    set->next = pool->sets;
    if (set->next)
        set->next->previous = set;
    pool->sets = set;
    if (frame_is_open())
        record_allocation(&set->object);
}

void descriptors_allocate(const Invocation *call)
{
    const vkAllocateDescriptorSets_args *args = call->args;
    const VkDescriptorSetAllocateInfo *info = args->pAllocateInfo;
    invocation_forward(call, call->args);
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *counts =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    objects_lock();
    Pool *pool = objects_find(call->device, CLASS_VkDescriptorPool, HANDLE(info->descriptorPool));
    for (uint32_t i = 0; pool && args->result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        SetLayout *layout = objects_find(call->device, CLASS_VkDescriptorSetLayout, HANDLE(info->pSetLayouts[i]));
        if (layout)
            add_set(pool, layout, args->pDescriptorSets[i],
                    counts && counts->descriptorSetCount ? counts->pDescriptorCounts[i] : 0);
    }
    objects_unlock();
}

void descriptors_free(const Invocation *call)
{
    const vkFreeDescriptorSets_args *args = call->args;
    objects_lock();
    for (uint32_t i = 0; i < args->descriptorSetCount; i++)
        free_set(objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(args->pDescriptorSets[i])));
    objects_unlock();
    invocation_forward(call, call->args);
}

/* A place in a set. An update that passes the end of a binding goes on in the next. */
typedef struct Cursor {
    Set *set;
    const Binding *binding;
    uint32_t element;
} Cursor;

static Cursor cursor_at(Set *set, uint32_t number, uint32_t element)
{
    const SetLayout *layout = set->layout;
    bool dense = number < layout->count && layout->bindings[number].number == number;
    const Binding *binding =
        dense ? &layout->bindings[number]
              : bsearch(&(Binding){.number = number}, layout->bindings, layout->count, sizeof(Binding), by_number);
    return (Cursor){set, binding, element};
}

/* How many of `wanted` lie together from here; 0 past the end of the set. */
static uint32_t cursor_run(Cursor *at, uint32_t wanted)
{
    const SetLayout *layout = at->set->layout;
    for (; at->binding && at->binding < layout->bindings + layout->count; at->binding++) {
        uint32_t length = binding_length(at->set, at->binding);
        if (at->element < length)
            return wanted < length - at->element ? wanted : length - at->element;
        at->element -= length;
    }
    return 0;
}

static uint8_t *cursor_bytes(const Cursor *at)
{
    return (uint8_t *)&at->set->descriptors[at->binding->first] + at->element;
}

static Descriptor *cursor_descriptors(const Cursor *at)
{
    return &at->set->descriptors[at->binding->first + at->element];
}

static void advance_after_store(Cursor *at, uint32_t count)
{
    if (frame_is_open())
        bound_record(at->set, at->binding, at->element, count, PHASE_FRAME);
    at->element += count;
}

void descriptors_store(Set *set, const VkDescriptorUpdateTemplateEntry *entry, const void *data)
{
    DescriptorKind kind = descriptor_kind(entry->descriptorType);
    if (!set || !data || kind == DESCRIPTOR_OTHER)
        return;
    const uint8_t *source = (const uint8_t *)data + entry->offset;
    uint64_t now = objects_now();
    Cursor at = cursor_at(set, entry->dstBinding, entry->dstArrayElement);
    for (uint32_t left = entry->descriptorCount, run; (run = cursor_run(&at, left)); left -= run) {
        if (kind == DESCRIPTOR_BYTES)
            memcpy(cursor_bytes(&at), source + (entry->descriptorCount - left), run);
        for (uint32_t i = 0; kind != DESCRIPTOR_BYTES && i < run; i++, source += entry->stride) {
            Descriptor *descriptor = cursor_descriptors(&at) + i;
            if (kind == DESCRIPTOR_TEXELS)
                memcpy((void *)&descriptor->texels, source, sizeof(VkBufferView));
            else
                memcpy(&descriptor->buffer, source, sizeof descriptor->buffer);
            descriptor->meant = descriptor->stored = now;
            descriptor->type = entry->descriptorType;
        }
        advance_after_store(&at, run);
    }
}

static void copy(Device *device, const VkCopyDescriptorSet *info)
{
    Set *source = objects_find(device, CLASS_VkDescriptorSet, HANDLE(info->srcSet));
    Set *target = objects_find(device, CLASS_VkDescriptorSet, HANDLE(info->dstSet));
    if (!source || !target)
        return;
    Cursor from = cursor_at(source, info->srcBinding, info->srcArrayElement);
    Cursor to = cursor_at(target, info->dstBinding, info->dstArrayElement);
    for (uint32_t left = info->descriptorCount, run; (run = cursor_run(&to, cursor_run(&from, left))); left -= run) {
        bool bytes = to.binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
        if (bytes)
            memmove(cursor_bytes(&to), cursor_bytes(&from), run);
        for (uint32_t i = 0; !bytes && i < run; i++) {
            cursor_descriptors(&to)[i] = cursor_descriptors(&from)[i];
            cursor_descriptors(&to)[i].stored = objects_now();
        }
        from.element += run;
        advance_after_store(&to, run);
    }
}

const void *descriptors_of_write(const VkWriteDescriptorSet *write, VkDescriptorUpdateTemplateEntry *entry)
{
    *entry = (VkDescriptorUpdateTemplateEntry){write->dstBinding,
                                               write->dstArrayElement,
                                               write->descriptorCount,
                                               write->descriptorType,
                                               0,
                                               descriptor_size(write->descriptorType)};
    const VkWriteDescriptorSetInlineUniformBlock *block;
    switch (descriptor_kind(write->descriptorType)) {
    case DESCRIPTOR_IMAGE:
        return write->pImageInfo;
    case DESCRIPTOR_BUFFER:
        return write->pBufferInfo;
    case DESCRIPTOR_TEXELS:
        return (const void *)write->pTexelBufferView;
    default:
        block = chain_find(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
        return block ? block->pData : NULL;
    }
}

/* The measures pick the one pointer that the type calls for. */
void descriptors_point_write(VkWriteDescriptorSet *write, const void *data,
                             VkWriteDescriptorSetInlineUniformBlock *block)
{
    *block = (VkWriteDescriptorSetInlineUniformBlock){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, NULL,
                                                      write->descriptorCount, data};
    write->sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write->pNext = write->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? block : NULL;
    write->pImageInfo = data;
    write->pBufferInfo = data;
    write->pTexelBufferView = (const VkBufferView *)data;
}

void descriptors_update(const Invocation *call)
{
    const vkUpdateDescriptorSets_args *args = call->args;
    invocation_forward(call, call->args);
    objects_lock();
    for (uint32_t i = 0; i < args->descriptorWriteCount; i++) {
        const VkWriteDescriptorSet *write = &args->pDescriptorWrites[i];
        VkDescriptorUpdateTemplateEntry entry;
        const void *data = descriptors_of_write(write, &entry);
        descriptors_store(objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(write->dstSet)), &entry, data);
    }
    for (uint32_t i = 0; i < args->descriptorCopyCount; i++)
        copy(call->device, &args->pDescriptorCopies[i]);
    objects_unlock();
}
