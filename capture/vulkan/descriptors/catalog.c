#include "capture/vulkan/descriptors/catalog.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/structures/structure.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Vulkan allows a descriptor 256 bytes, and one of an image with several planes a few times that. */
enum { LARGEST_DESCRIPTOR = 1024, SHORTEST_RECOGNIZED = 8 };
enum { PART_BITS = 6, PARTS = 1 << PART_BITS, FIRST_SWEEP = 4096, CACHE_LINE = 64 };

/* Open addressing, at most three quarters full. */
typedef struct CatalogPart {
    _Alignas(CACHE_LINE) pthread_mutex_t lock;
    CatalogEntry *entries;
    size_t capacity, count;
} CatalogPart;

typedef struct Catalog {
    DescriptorSizes sizes;
    CatalogPart parts[PARTS];
    atomic_size_t count, sweep_at;
} Catalog;

#define EACH_WITH_KEY(entry, part, wanted)                                                                             \
    for (CatalogEntry * (entry) = (part)->entries ? &(part)->entries[(wanted) & ((part)->capacity - 1)] : NULL;        \
         (entry) && (entry)->key;                                                                                      \
         (entry) = (entry) + 1 < (part)->entries + (part)->capacity ? (entry) + 1 : (part)->entries)                   \
        if ((entry)->key == (wanted))

static CatalogPart *lock_part(Catalog *catalog, uint64_t key)
{
    CatalogPart *part = &catalog->parts[key >> (64 - PART_BITS)];
    pthread_mutex_lock(&part->lock);
    return part;
}

static uint64_t key_of(const uint8_t *bytes, size_t size)
{
    uint64_t key = hash_bytes(0, bytes, size);
    return key ? key : 1;
}

static bool has_address(const CatalogEntry *entry)
{
    return descriptor_kind(entry->type) != DESCRIPTOR_IMAGE;
}

static bool has_robust_buffers(const LayerDevice *device)
{
    const create_device_args *args = device->object ? device->object->payload : NULL;
    if (!args)
        return false;
    const VkPhysicalDeviceFeatures2 *chained =
        chain_find(args->info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *features = chained ? &chained->features : args->info->pEnabledFeatures;
    return features && features->robustBufferAccess;
}

static DescriptorSizes ask_sizes(const LayerDevice *device)
{
    VkPhysicalDeviceDescriptorBufferPropertiesEXT it = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT};
    VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &it};
    NEXT(device->instance, vkGetPhysicalDeviceProperties2)(device->physical, &properties);
    bool robust = has_robust_buffers(device);
    const size_t of_type[CATALOG_TYPES] = {
        [VK_DESCRIPTOR_TYPE_SAMPLER] = it.samplerDescriptorSize,
        [VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER] = it.combinedImageSamplerDescriptorSize,
        [VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE] = it.sampledImageDescriptorSize,
        [VK_DESCRIPTOR_TYPE_STORAGE_IMAGE] = it.storageImageDescriptorSize,
        [VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER] =
            robust ? it.robustUniformTexelBufferDescriptorSize : it.uniformTexelBufferDescriptorSize,
        [VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER] =
            robust ? it.robustStorageTexelBufferDescriptorSize : it.storageTexelBufferDescriptorSize,
        [VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER] =
            robust ? it.robustUniformBufferDescriptorSize : it.uniformBufferDescriptorSize,
        [VK_DESCRIPTOR_TYPE_STORAGE_BUFFER] =
            robust ? it.robustStorageBufferDescriptorSize : it.storageBufferDescriptorSize,
        [VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT] = it.inputAttachmentDescriptorSize,
        [CATALOG_STRUCTURE] = it.accelerationStructureDescriptorSize,
    };
    DescriptorSizes sizes = {.splits_combined = !it.combinedImageSamplerDescriptorSingleArray};
    for (size_t i = 0; i < CATALOG_TYPES; i++)
        sizes.of_type[i] = of_type[i] <= LARGEST_DESCRIPTOR / 2 ? (uint32_t)of_type[i] : 0;
    return sizes;
}

const DescriptorSizes *catalog_sizes(LayerDevice *device)
{
    Catalog *catalog = device->catalog;
    if (catalog)
        return &catalog->sizes;
    catalog = aligned_alloc(CACHE_LINE, sizeof *catalog);
    if (!catalog) {
        session_lost_track("descriptors");
        return NULL;
    }
    *catalog = (Catalog){.sizes = ask_sizes(device), .sweep_at = FIRST_SWEEP};
    for (size_t i = 0; i < PARTS; i++)
        pthread_mutex_init(&catalog->parts[i].lock, NULL);
    device->catalog = catalog;
    return &catalog->sizes;
}

void catalog_destroy(LayerDevice *device)
{
    Catalog *catalog = device->catalog;
    for (size_t i = 0; catalog && i < PARTS; i++)
        free(catalog->parts[i].entries);
    free(catalog);
    device->catalog = NULL;
}

/* Which objects still exist */

/* The addresses of a buffer. */
typedef struct Addressed {
    Interval interval;
    uint64_t id;
} Addressed;

typedef struct Sweep {
    const LayerDevice *device;
    Intervals addresses; /* of Addressed */
} Sweep;

static bool is_unchanged(const LayerDevice *device, uint32_t class_index, uint64_t handle, const CatalogEntry *entry)
{
    const LayerObject *object = objects_find(device, class_index, handle);
    return !handle || (object && object->id <= entry->given_at);
}

static bool has_view_and_sampler(const LayerDevice *device, const CatalogEntry *entry)
{
    return is_unchanged(device, CLASS_VkImageView, HANDLE(entry->view), entry) &&
           is_unchanged(device, CLASS_VkSampler, HANDLE(entry->sampler), entry);
}

static bool has_structure(const LayerDevice *device, const CatalogEntry *entry)
{
    return !entry->address || structure_at_address(device, entry->address, entry->given_at);
}

static bool survives(const Sweep *sweep, const CatalogEntry *entry)
{
    if (!has_address(entry))
        return has_view_and_sampler(sweep->device, entry);
    if (descriptor_kind(entry->type) == DESCRIPTOR_STRUCTURE)
        return has_structure(sweep->device, entry);
    Range first = {entry->address, entry->address + 1};
    for (Interval *it = NULL; (it = intervals_next(&sweep->addresses, it, first));)
        if (((const Addressed *)it)->id <= entry->given_at)
            return true;
    return !entry->address;
}

static uint64_t usage_for(VkDescriptorType type)
{
    return type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER   ? VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT
           : type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER ? VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT
           : type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER       ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                                                             : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
}

/* Where buffers overlap, it is best that one holds all of the range, then that it has the usage, and then is small. */
LayerResource *catalog_buffer(const LayerDevice *device, const CatalogEntry *entry)
{
    LayerResource *best = NULL;
    int best_fit = 0;
    Range first = {entry->address, entry->address + 1};
    for (Interval *it = NULL; (it = intervals_next(&device->addresses, it, first));) {
        LayerResource *buffer = (LayerResource *)((char *)it - offsetof(LayerResource, addressed));
        if (!resource_is_usable(buffer) || buffer->object.id > entry->given_at)
            continue;
        int fit =
            2 * (entry->range <= it->range.end - entry->address) + !!(resource_usage(buffer) & usage_for(entry->type));
        if (!best || fit > best_fit || (fit == best_fit && buffer->size < best->size)) {
            best = buffer;
            best_fit = fit;
        }
    }
    return best;
}

static bool is_live(const LayerDevice *device, const CatalogEntry *entry)
{
    if (descriptor_kind(entry->type) == DESCRIPTOR_STRUCTURE)
        return has_structure(device, entry);
    if (has_address(entry))
        return !entry->address || catalog_buffer(device, entry);
    const LayerView *view = objects_find(device, CLASS_VkImageView, HANDLE(entry->view));
    return has_view_and_sampler(device, entry) && (!view || resource_is_usable(view->resource));
}

/* Adding and dropping */

static void insert(CatalogPart *part, const CatalogEntry *entry)
{
    size_t at = entry->key & (part->capacity - 1);
    while (part->entries[at].key)
        at = (at + 1) & (part->capacity - 1);
    part->entries[at] = *entry;
    part->count++;
}

/* Makes room for twice the entries. With a sweep, that is for those which survive it. */
static bool rebuild(CatalogPart *part, const Sweep *sweep)
{
    CatalogEntry *before = part->entries, *end = before ? before + part->capacity : NULL;
    size_t count = sweep ? 0 : part->count, capacity = 16;
    for (const CatalogEntry *it = before; sweep && it != end; it++)
        count += it->key && survives(sweep, it);
    while (capacity < 2 * count)
        capacity *= 2;
    CatalogEntry *entries = calloc(capacity, sizeof *entries);
    if (!entries)
        return false;
    part->entries = entries;
    part->capacity = capacity;
    part->count = 0;
    for (const CatalogEntry *it = before; it != end; it++)
        if (it->key && (!sweep || survives(sweep, it)))
            insert(part, it);
    free(before);
    return true;
}

static void sweep_catalog(LayerDevice *device, Catalog *catalog)
{
    Writer list = {0};
    size_t cursor = 0, buffers = 0, kept = 0;
    for (const LayerResource *it; (it = objects_next(device, CLASS_VkBuffer, &cursor)); buffers++) {
        Addressed *room = it->address ? record_writer_extend(&list, sizeof *room) : NULL;
        if (room)
            *room = (Addressed){{.range = {it->address, it->address + it->size}}, it->object.id};
    }
    Sweep sweep = {.device = device};
    for (size_t at = 0; !list.failed && at < list.size; at += sizeof(Addressed))
        intervals_add(&sweep.addresses, (Interval *)(list.bytes + at));
    for (CatalogPart *part = catalog->parts; part < catalog->parts + PARTS; part++) {
        pthread_mutex_lock(&part->lock);
        if (!list.failed)
            rebuild(part, &sweep);
        kept += part->count;
        pthread_mutex_unlock(&part->lock);
    }
    catalog->count = kept;
    catalog->sweep_at = 2 * kept + buffers + FIRST_SWEEP;
    record_writer_finish(&list);
}

/* An image's layout does not count: if it makes no difference to the bytes, the latest will do. */
static bool names_same(const CatalogEntry *a, const CatalogEntry *b)
{
    return a->type == b->type && a->address == b->address && a->range == b->range &&
           (!has_address(a) || a->format_or_layout == b->format_or_layout);
}

static void remember(LayerDevice *device, CatalogEntry entry, const uint8_t *bytes, size_t size)
{
    Catalog *catalog = device->catalog;
    entry.key = key_of(bytes, size);
    entry.given_at = objects_now();
    CatalogPart *part = lock_part(catalog, entry.key);
    EACH_WITH_KEY(it, part, entry.key)
    {
        if (names_same(it, &entry)) {
            *it = entry;
            pthread_mutex_unlock(&part->lock);
            return;
        }
    }
    bool has_room = 4 * (part->count + 1) <= 3 * part->capacity || rebuild(part, NULL);
    if (has_room)
        insert(part, &entry);
    pthread_mutex_unlock(&part->lock);
    if (has_room && ++catalog->count < catalog->sweep_at)
        return;
    objects_lock();
    if (!has_room)
        session_lost_track("descriptors");
    else if (catalog->count >= catalog->sweep_at)
        sweep_catalog(device, catalog);
    objects_unlock();
}

/* The members of the union that point to the same structure are read as one. */
static CatalogEntry entry_of(const VkDescriptorGetInfoEXT *info)
{
    CatalogEntry entry = {.type = info->type};
    const VkDescriptorImageInfo *image = info->data.pSampledImage;
    const VkDescriptorAddressInfoEXT *range = info->data.pUniformBuffer;
    if (info->type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
        entry.address = info->data.accelerationStructure;
    } else if (info->type == VK_DESCRIPTOR_TYPE_SAMPLER) {
        entry.sampler = info->data.pSampler ? *info->data.pSampler : VK_NULL_HANDLE;
    } else if (!has_address(&entry) && image) {
        entry.sampler = descriptor_has_sampler(info->type) ? image->sampler : VK_NULL_HANDLE;
        entry.view = image->imageView;
        entry.format_or_layout = image->imageView ? image->imageLayout : 0;
    } else if (has_address(&entry) && range && range->address) {
        entry.address = range->address;
        entry.range = range->range;
        entry.format_or_layout = descriptor_kind(info->type) == DESCRIPTOR_TEXELS ? range->format : 0;
    }
    return entry;
}

void catalog_get_descriptor(const LayerCall *call)
{
    LayerDevice *device = call->device;
    vkGetDescriptorEXT_args args = *(vkGetDescriptorEXT_args *)call->args;
    if (!device->catalog) {
        objects_lock();
        catalog_sizes(device);
        objects_unlock();
    }
    const Catalog *catalog = device->catalog;
    uint32_t bit = catalog_bit(args.pDescriptorInfo->type);
    if (!catalog || !bit || args.dataSize > LARGEST_DESCRIPTOR) {
        dispatch_forward(call, &args);
        return;
    }
    const uint32_t *sizes = catalog->sizes.of_type;
    size_t size = sizes[__builtin_ctz(bit)];
    _Alignas(CACHE_LINE) uint8_t bytes[LARGEST_DESCRIPTOR];
    void *target = args.pDescriptor;
    args.pDescriptor = memset(bytes, 0, size > args.dataSize ? size : args.dataSize);
    dispatch_forward(call, &args);
    memcpy(target, bytes, args.dataSize);

    CatalogEntry entry = entry_of(args.pDescriptorInfo);
    if (entry.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && catalog->sizes.splits_combined) {
        size = sizes[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE];
        remember(device, (CatalogEntry){.type = VK_DESCRIPTOR_TYPE_SAMPLER, .sampler = entry.sampler}, bytes + size,
                 sizes[VK_DESCRIPTOR_TYPE_SAMPLER]);
        entry.type = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
        entry.sampler = VK_NULL_HANDLE;
    }
    remember(device, entry, bytes, size);
}

/* Looking up */

/* Takes out of `types` those whose descriptors are as long as the first one's, and gives that size. */
static size_t take_size(const Catalog *catalog, uint32_t *types)
{
    size_t size = catalog->sizes.of_type[__builtin_ctz(*types)];
    for (uint32_t i = 0; i < CATALOG_TYPES; i++)
        *types &= catalog->sizes.of_type[i] == size ? ~(1U << i) : ~0U;
    return size;
}

static bool is_better(const CatalogEntry *entry, const CatalogEntry *other)
{
    if (has_address(entry) && has_address(other) && entry->range != other->range)
        return entry->range > other->range;
    return entry->given_at > other->given_at;
}

bool catalog_find(const LayerDevice *device, uint32_t types, const uint8_t *bytes, CatalogEntry *found)
{
    Catalog *catalog = device->catalog;
    found->key = 0;
    for (uint32_t left = types; left;) {
        uint64_t key = key_of(bytes, take_size(catalog, &left));
        CatalogPart *part = lock_part(catalog, key);
        EACH_WITH_KEY(it, part, key)
        {
            if (types & catalog_bit(it->type) && (!found->key || is_better(it, found)) && is_live(device, it))
                *found = *it;
        }
        pthread_mutex_unlock(&part->lock);
    }
    return found->key != 0;
}

size_t catalog_recognize(const LayerDevice *device, const uint8_t *bytes, size_t most)
{
    Catalog *catalog = device->catalog;
    size_t longest = 0;
    for (uint32_t left = (1U << CATALOG_TYPES) - 1; left;) {
        size_t size = take_size(catalog, &left);
        if (size < SHORTEST_RECOGNIZED || size > most || size < longest ||
            (!*bytes && !memcmp(bytes, bytes + 1, size - 1)))
            continue;
        uint64_t key = key_of(bytes, size);
        CatalogPart *part = lock_part(catalog, key);
        EACH_WITH_KEY(it, part, key)
        {
            longest = size;
        }
        pthread_mutex_unlock(&part->lock);
    }
    return longest;
}

/* In a list, the key is the buffer's id. */
static int by_buffer(const void *first, const void *second)
{
    const CatalogEntry *a = first, *b = second;
    const uint64_t pairs[][2] = {{a->key, b->key},
                                 {a->address, b->address},
                                 {a->range, b->range},
                                 {a->type, b->type},
                                 {a->format_or_layout, b->format_or_layout}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return pairs[i][0] < pairs[i][1] ? -1 : 1;
    return 0;
}

void catalog_list(const LayerDevice *device, Writer *entries)
{
    Catalog *catalog = device->catalog;
    for (CatalogPart *part = catalog->parts; part < catalog->parts + PARTS; part++) {
        pthread_mutex_lock(&part->lock);
        for (size_t i = 0; i < part->capacity; i++)
            if (part->entries[i].key && is_live(device, &part->entries[i]))
                frame_append(entries, &part->entries[i], sizeof(CatalogEntry));
        pthread_mutex_unlock(&part->lock);
    }
    CatalogEntry *listed = (CatalogEntry *)entries->bytes;
    size_t count = entries->size / sizeof *listed;
    for (size_t i = 0; i < count; i++) {
        const LayerResource *buffer = has_address(&listed[i]) ? catalog_buffer(device, &listed[i]) : NULL;
        listed[i].key = buffer ? buffer->object.id : 0;
    }
    if (count)
        qsort(listed, count, sizeof *listed, by_buffer);
}
