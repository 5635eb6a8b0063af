#include "capture/vulkan/objects/sets.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LEAST_INDEXED = 16, LEAST_CHUNKED = 4096 };

/* The values of LayerSet.distinct. */
enum { UNSORTED, DISTINCT, NOTHING_NEW };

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

const LayerBinding *sets_search_bindings(const LayerSetLayout *layout, uint32_t number)
{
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

static bool has_variable_count(const LayerSetLayout *layout)
{
    return layout->count && layout->bindings[layout->count - 1].variable;
}

static size_t size_of_set(size_t count)
{
    size_t chunks = count < LEAST_CHUNKED ? 0 : count / SET_CHUNK + 1;
    return sizeof(LayerSet) + count * sizeof(LayerDescriptor) + chunks * sizeof(SetChunk);
}

static LayerSet *map_set(size_t count)
{
    LayerSet *set =
        mmap(NULL, size_of_set(count), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (set == MAP_FAILED)
        return NULL;
    madvise(set, size_of_set(count), MADV_NOHUGEPAGE);
    set->chunks = (SetChunk *)&set->descriptors[count];
    return set;
}

LayerSet *sets_new(LayerSetLayout *layout, uint32_t variable_count)
{
    variable_count = has_variable_count(layout) ? variable_count : 0;
    size_t count = sets_descriptor_count(layout, variable_count);
    LayerSet *set = count < LEAST_CHUNKED ? calloc(1, size_of_set(count)) : map_set(count);
    if (set) {
        set->layout = layout;
        set->variable_count = variable_count;
    }
    return set;
}

static void finish_set(LayerSet *set)
{
    if (set->indexed)
        forget_frame(set);
    free(set->object.label);
}

bool sets_recycle(LayerSet *set)
{
    LayerSetLayout *layout = set->layout;
    if (set->chunks || has_variable_count(layout))
        return false;
    finish_set(set);
    memset(set, 0, size_of_set(sets_descriptor_count(layout, 0)));
    set->layout = layout;
    return true;
}

void sets_delete(LayerSet *set)
{
    finish_set(set);
    if (set->chunks)
        munmap(set, size_of_set(sets_descriptor_count(set->layout, set->variable_count)));
    else
        free(set);
}

#define NULL_OF(name, ...)                                                                                             \
    [VK_DESCRIPTOR_TYPE_##name] = {.written_at = 1, .type = VK_DESCRIPTOR_TYPE_##name, __VA_ARGS__}

static const LayerDescriptor NULLS[] = {
    NULL_OF(COMBINED_IMAGE_SAMPLER, .image.imageLayout = VK_IMAGE_LAYOUT_GENERAL),
    NULL_OF(SAMPLED_IMAGE, .image.imageLayout = VK_IMAGE_LAYOUT_GENERAL),
    NULL_OF(STORAGE_IMAGE, .image.imageLayout = VK_IMAGE_LAYOUT_GENERAL),
    NULL_OF(UNIFORM_TEXEL_BUFFER, .texels = VK_NULL_HANDLE),
    NULL_OF(STORAGE_TEXEL_BUFFER, .texels = VK_NULL_HANDLE),
    NULL_OF(UNIFORM_BUFFER, .buffer.range = VK_WHOLE_SIZE),
    NULL_OF(STORAGE_BUFFER, .buffer.range = VK_WHOLE_SIZE),
};

const LayerDescriptor *sets_descriptor(const LayerSet *set, size_t at)
{
    static const LayerDescriptor UNWRITTEN;
    if (!set->chunks || (set->chunks[at / SET_CHUNK].has_entries && set->descriptors[at].stored_at))
        return &set->descriptors[at];
    uint8_t nulls = set->chunks[at / SET_CHUNK].nulls;
    return nulls ? &NULLS[nulls - 1] : &UNWRITTEN;
}

size_t sets_count_alike(const LayerSet *set, size_t at, size_t most)
{
    size_t count = set->chunks && !set->chunks[at / SET_CHUNK].has_entries ? SET_CHUNK - at % SET_CHUNK : 1;
    return count < most ? count : most;
}

bool sets_fill_with_nulls(LayerSet *set, size_t at, VkDescriptorType type)
{
    if ((size_t)type >= COUNT_OF(NULLS) || !NULLS[type].written_at)
        return false;
    SetChunk *chunk = &set->chunks[at / SET_CHUNK];
    if (chunk->has_entries)
        memset(&set->descriptors[at], 0, SET_CHUNK * sizeof(LayerDescriptor));
    chunk->has_entries = false;
    chunk->nulls = (uint8_t)(type + 1);
    return true;
}

static void enter_frame(LayerSet *set)
{
    if (set->indexed != frame_start)
        forget_frame(set);
    set->indexed = frame_start;
}

static uint64_t sort_of(const LayerSet *set, const LayerBinding *binding, size_t at)
{
    const LayerDescriptor *it = sets_descriptor(set, at);
    if (!it->written_at || descriptor_is_null(it, true))
        return NOTHING_NEW;
    const LayerDescriptor *before = at > binding->first ? sets_descriptor(set, at - 1) : NULL;
    return before && before->written_at == it->written_at && descriptor_equal(before, it, true) ? NOTHING_NEW
                                                                                                : DISTINCT;
}

static void sort_descriptors(LayerSet *set, const LayerBinding *binding, Range range)
{
    for (Range run = range; run.begin < range.end; run.begin = run.end) {
        uint64_t sort = sort_of(set, binding, run.begin);
        for (run.end = run.begin; run.end < range.end && sort_of(set, binding, run.end) == sort;)
            run.end += sets_count_alike(set, run.end, range.end - run.end);
        spans_set(&set->distinct, run, sort);
    }
}

uint32_t sets_next_distinct(LayerSet *set, const LayerBinding *binding, uint32_t element)
{
    uint32_t length = sets_binding_length(set, binding);
    if (length < LEAST_INDEXED || (!set->pool && !set->layout->in_buffers) || descriptor_is_dynamic(binding->type))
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
