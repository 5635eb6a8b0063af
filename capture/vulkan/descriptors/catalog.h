/* What each vkGetDescriptorEXT has given, so that a capture can tell what the bytes in a descriptor buffer mean.
 *
 * Engines make that call for each draw, from many threads. So a device's catalog is a hash table in many parts, each
 * with a lock of its own, which may be taken after objects_lock() and never before. Whenever the table has doubled, the
 * entries whose objects are gone are dropped.
 *
 * The driver writes to zeroed memory of the layer's, which is then copied out: it may leave padding unwritten, and the
 * program's memory may be slow to read. Equal bytes may stand for several things, so all are kept. */
#pragma once

#include "capture/vulkan/objects/descriptor.h"
#include "common/wire/record.h"

/* A set of types has a bit for each: those of Vulkan 1.0, and then acceleration structures. */
enum { CATALOG_STRUCTURE = VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1, CATALOG_TYPES };

/* 0 for a type that is none of those. */
static inline uint32_t catalog_bit(VkDescriptorType type)
{
    if (type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR)
        return 1U << CATALOG_STRUCTURE;
    return (uint32_t)type < CATALOG_STRUCTURE ? 1U << type : 0;
}

/* What the program asked for. The members that its type ignores are zero. */
typedef struct CatalogEntry {
    uint64_t key;      /* a hash of the bytes; never 0 */
    uint64_t given_at; /* the last time, by the objects' clock */
    VkDescriptorType type;
    uint32_t format_or_layout;
    union {
        struct {
            VkSampler sampler;
            VkImageView view;
        };
        struct {
            VkDeviceAddress address;
            VkDeviceSize range;
        };
    };
} CatalogEntry;

typedef struct DescriptorSizes {
    uint32_t of_type[CATALOG_TYPES];
    /* An array of combined descriptors is an array of images and then one of samplers. The catalog has the halves. */
    bool splits_combined;
} DescriptorSizes;

/* Makes the device's catalog if it has none. Null if memory is out. */
const DescriptorSizes *catalog_sizes(LayerDevice *device);
void catalog_destroy(LayerDevice *device);

/* The rest are for a capture, on a device that has a catalog. */

/* Finds what these bytes stand for among the types, and among objects that still exist. Of several, it takes the one
 * with the longest range, and then the latest. */
bool catalog_find(const LayerDevice *device, uint32_t types, const uint8_t *bytes, CatalogEntry *found);
/* The size of the descriptor that these bytes begin with, whether or not its objects exist, or 0. Descriptors that are
 * all zeros, or so short that other data could well be equal, do not count. */
size_t catalog_recognize(const LayerDevice *device, const uint8_t *bytes, size_t size);
/* Lists each CatalogEntry whose objects still exist. Those of buffers are in the same order in every run. */
void catalog_list(const LayerDevice *device, Writer *entries);
/* The buffer that an entry's address lies in, or null. */
LayerResource *catalog_buffer(const LayerDevice *device, const CatalogEntry *entry);

Handler catalog_get_descriptor;
