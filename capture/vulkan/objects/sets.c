#include "capture/vulkan/objects/sets.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sync.h"

#include <stdlib.h>

enum { LEAST_INDEXED = 16 };

/* The values of LayerSet.distinct. */
enum { UNSORTED, DISTINCT, NOTHING_NEW };

typedef struct LayerPool {
    LayerObject object;
    LayerSet *sets;
} LayerPool;

static size_t end_of(const LayerBinding *binding, uint32_t count)
{
    return binding->first +
           (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK ? count / sizeof(LayerDescriptor) + 1 : count);
}

static int by_number(const void *a, const void *b)
{
    uint32_t first = ((const LayerBinding *)a)->number, second = ((const LayerBinding *)b)->number;
    return (first > second) - (first < second);
}

const LayerBinding *sets_find_binding(const LayerSetLayout *layout, uint32_t number)
{
    if (number < layout->count && layout->bindings[number].number == number)
        return &layout->bindings[number];
    return bsearch(&(LayerBinding){.number = number}, layout->bindings, layout->count, sizeof(LayerBinding), by_number);
}

size_t sets_descriptor_count(const LayerSetLayout *layout, uint32_t variable_count)
{
    const LayerBinding *last = layout->count ? &layout->bindings[layout->count - 1] : &(LayerBinding){0};
    return end_of(last, last->variable ? variable_count : last->count);
}

static void forget_frame(LayerSet *set)
{
    spans_finish(&set->distinct);
    spans_finish(&set->origins);
}

static void enter_frame(LayerSet *set)
{
    if (set->indexed != frame_start)
        forget_frame(set);
    set->indexed = frame_start;
}

static uint64_t sort_of(const LayerSet *set, const LayerBinding *binding, size_t at)
{
    const LayerDescriptor *it = &set->descriptors[at];
    bool repeats = at > binding->first && it[-1].written_at == it->written_at && descriptor_equal(it - 1, it, true);
    return !it->written_at || descriptor_is_null(it, true) || repeats ? NOTHING_NEW : DISTINCT;
}

static void sort_descriptors(LayerSet *set, const LayerBinding *binding, Range range)
{
    for (Range run = range; run.begin < range.end; run.begin = run.end) {
        uint64_t sort = sort_of(set, binding, run.begin);
        for (run.end = run.begin + 1; run.end < range.end && sort_of(set, binding, run.end) == sort;)
            run.end++;
        spans_set(&set->distinct, run, sort);
    }
}

uint32_t sets_next_distinct(LayerSet *set, const LayerBinding *binding, uint32_t element)
{
    uint32_t length = sets_binding_length(set, binding);
    if (length < LEAST_INDEXED || !set->pool || descriptor_is_dynamic(binding->type))
        return element;
    enter_frame(set);
    Range left = {binding->first + element, binding->first + length};
    EACH_SPAN (span, &set->distinct, left) {
        if (span.value == UNSORTED) {
            sort_descriptors(set, binding, span.range);
            span = spans_first(&set->distinct, span.range);
        }
        if (span.value != NOTHING_NEW)
            return (uint32_t)(span.range.begin - binding->first);
    }
    return length;
}

void sets_note_store(LayerSet *set, const LayerBinding *binding, uint32_t element, uint32_t count)
{
    size_t first = binding->first + element;
    if (binding->type != VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
        spans_set(&set->distinct, (Range){first, first + count + 1}, UNSORTED);
}

Spans *sets_origins(LayerSet *set)
{
    enter_frame(set);
    return &set->origins;
}

static void read_bindings(LayerSetLayout *layout, const VkDescriptorSetLayoutCreateInfo *info)
{
    const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        VkDescriptorBindingFlags own = flags && flags->bindingCount ? flags->pBindingFlags[i] : 0;
        layout->bindings[layout->count++] = (LayerBinding){
            .number = given->binding,
            .count = given->descriptorCount,
            .type = given->descriptorType,
            .immutable = descriptor_has_sampler(given->descriptorType) && given->pImmutableSamplers,
            .variable = own & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT,
            .changes_in_use = own & (VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                     VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT),
        };
    }
    layout->host_only = info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_HOST_ONLY_POOL_BIT_EXT;
    qsort(layout->bindings, layout->count, sizeof(LayerBinding), by_number);
    for (LayerBinding *binding = layout->bindings; binding < layout->bindings + layout->count; binding++) {
        binding->first = binding > layout->bindings ? end_of(binding - 1, binding[-1].count) : 0;
        binding->first_dynamic = layout->dynamic_count;
        layout->dynamic_count += descriptor_is_dynamic(binding->type) ? binding->count : 0;
    }
}

void sets_create_layout(const LayerCall *call)
{
    const VkDescriptorSetLayoutCreateInfo *info = ((vkCreateDescriptorSetLayout_args *)call->args)->pCreateInfo;
    dispatch_forward(call, call->args);
    objects_lock();
    LayerSetLayout *layout = lifetime_track(call, sizeof *layout + info->bindingCount * sizeof(LayerBinding));
    if (layout)
        read_bindings(layout, info);
    objects_unlock();
}

static void free_set(LayerSet *set)
{
    if (set && frame_has_made(&set->object) && !set->layout->host_only) {
        sync_record_use(set->object.device, set->reached);
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_free_descriptor_set,
                         &(free_descriptor_set_args){ID(VkDescriptorSet, set)});
    }
    objects_remove((LayerObject *)set);
}

static void empty_pool(LayerObject *object)
{
    while (((LayerPool *)object)->sets)
        free_set(((LayerPool *)object)->sets);
}

void sets_create_pool(const LayerCall *call)
{
    const vkCreateDescriptorPool_args *args = call->args;
    dispatch_forward(call, call->args);
    objects_lock();
    LayerPool *pool = args->result == VK_SUCCESS ? objects_add(call->device, CLASS_VkDescriptorPool,
                                                               HANDLE(*args->pDescriptorPool), sizeof *pool)
                                                 : NULL;
    if (pool)
        pool->object.finish = empty_pool;
    objects_unlock();
}

void sets_empty_pool(const LayerCall *call)
{
    objects_lock();
    LayerObject *pool = objects_find(call->device, CLASS_VkDescriptorPool,
                                     HANDLE(((vkDestroyDescriptorPool_args *)call->args)->descriptorPool));
    if (pool && call->command == CMD_vkResetDescriptorPool)
        empty_pool(pool);
    else
        objects_remove(pool);
    objects_unlock();
    dispatch_forward(call, call->args);
}

static void record_allocation(LayerObject *object)
{
    const LayerSet *set = (LayerSet *)object;
    if (set->layout->host_only)
        return;
    allocate_descriptor_set_args args = {ID(VkDescriptorSetLayout, set->layout), set->variable_count,
                                         ID(VkDescriptorSet, set)};
    frame_record_ids(frame_tag(object, frame_has_made(object) ? PHASE_FRAME : PHASE_CREATE),
                     CMD_allocate_descriptor_set, &args);
}

static void finish_set(LayerObject *object)
{
    LayerSet *set = (LayerSet *)object;
    *(set->previous ? &set->previous->next : &set->pool->sets) = set->next;
    if (set->next)
        set->next->previous = set->previous;
    if (set->indexed)
        forget_frame(set);
    objects_release(&set->layout->object);
}

static void add_set(LayerPool *pool, LayerSetLayout *layout, VkDescriptorSet handle, uint32_t variable_count)
{
    variable_count = layout->count && layout->bindings[layout->count - 1].variable ? variable_count : 0;
    size_t count = sets_descriptor_count(layout, variable_count);
    LayerSet *set = objects_add(pool->object.device, CLASS_VkDescriptorSet, HANDLE(handle),
                                sizeof *set + count * sizeof(LayerDescriptor));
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

void sets_allocate(const LayerCall *call)
{
    const vkAllocateDescriptorSets_args *args = call->args;
    const VkDescriptorSetAllocateInfo *info = args->pAllocateInfo;
    dispatch_forward(call, call->args);
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *counts =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    objects_lock();
    LayerPool *pool = objects_find(call->device, CLASS_VkDescriptorPool, HANDLE(info->descriptorPool));
    for (uint32_t i = 0; pool && args->result == VK_SUCCESS && i < info->descriptorSetCount; i++) {
        LayerSetLayout *layout = objects_find(call->device, CLASS_VkDescriptorSetLayout, HANDLE(info->pSetLayouts[i]));
        if (layout)
            add_set(pool, layout, args->pDescriptorSets[i],
                    counts && counts->descriptorSetCount ? counts->pDescriptorCounts[i] : 0);
    }
    objects_unlock();
}

void sets_free(const LayerCall *call)
{
    const vkFreeDescriptorSets_args *args = call->args;
    objects_lock();
    for (uint32_t i = 0; i < args->descriptorSetCount; i++)
        free_set(objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(args->pDescriptorSets[i])));
    objects_unlock();
    dispatch_forward(call, call->args);
}
