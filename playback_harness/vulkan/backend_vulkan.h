/* What the files of the Vulkan harness share. No name begins as a variable of src/ may, such as pass_ or device_. */
#pragma once

/* The harness's own copies and draws are not events. */
#define HARNESS_ITSELF
#include "../backend.h"
#include "replay.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Stops with a message if the call fails. */
#define MUST(call) must_succeed(call, #call)
void must_succeed(VkResult result, const char *call);

/* Puts `own` in the place of a command, and keeps what was there in `next`. */
#define STAND_IN(command, own, next) ((next) = (command), (command) = (own))

/* device.c */

typedef struct Device {
    struct Device *next;
    VkDevice handle;
    VkPhysicalDevice physical;
    VkPhysicalDeviceMemoryProperties memory;
    uint32_t family;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer chores; /* for the harness's own work */
} Device;

extern Device *devices;
Device *devices_find(VkDevice handle);
/* Work of the harness's own, ordered after all that was submitted. chores_end() submits it and waits. */
VkCommandBuffer chores_begin(Device *device);
void chores_end(Device *device);
void full_barrier(VkCommandBuffer commands);

/* features.c */

/* Fills `info` with what the physical device has of `wanted`, and names the rest. The caller frees what it returns,
 * once the device is made. */
void *features_negotiate(VkPhysicalDevice physical, const VkDeviceCreateInfo *wanted, VkDeviceCreateInfo *info);
bool features_have_extension(VkPhysicalDevice physical, const char *name, size_t length);

/* records.c: what is known of the objects that src/ has made. Each kind of record begins with a Record. */

typedef struct Record {
    struct Record *next;
    uint64_t handle;
    VkObjectType type;
    Device *device;
    const void *variable; /* that a buffer or image was made in; others may hold the same handle, from dead objects */
} Record;

void *record_add(VkObjectType type, uint64_t handle, VkDevice device, size_t size);
/* If there is no such object, the first gives null and the second stops with a message. */
void *record_lookup(VkObjectType type, uint64_t handle);
void *record_find(VkObjectType type, uint64_t handle);
void record_remove(void *record);
/* Visits the records of one type in no order, from null to null. */
void *record_next(VkObjectType type, const void *after);
const void *chain_find(const void *chain, VkStructureType type);

/* memory.c */

typedef struct {
    VkDeviceMemory own; /* null in shared memory */
    uint8_t *mapped;    /* null unless the host can see it */
} Backing;

typedef struct {
    Record record;
    Backing backing;
    VkDeviceSize size;
} Buffer;

typedef struct {
    Record record;
    Backing backing;
    VkImageCreateInfo info; /* without its pointers */
    VkImageAspectFlags aspects;
    VkImageLayout layouts[]; /* see image_layout() */
} Image;

void memory_track(void);
Buffer *buffer_find(VkBuffer handle);
Image *image_find(VkImage handle);
/* A mapped buffer for copies and shaders, which vkDestroyBuffer frees. */
Buffer *buffer_create_staging(Device *device, VkDeviceSize size);
/* A two-dimensional image with one level and memory of its own, which vkDestroyImage frees. */
Image *image_create_like(const Image *model, VkFormat format, VkImageUsageFlags usage);
VkExtent3D image_extent(const Image *image, uint32_t level);

/* layouts.c: layouts as of the last command recorded, since buffers are submitted in the order of their recording. */

typedef struct {
    Record record;
    VkImageViewCreateInfo info; /* without its chain */
} View;

void layouts_track(void);
/* One for each attachment. */
const VkImageView *layouts_views(const VkRenderPassBeginInfo *info);
VkImageLayout *image_layout(Image *image, VkImageAspectFlags aspect, uint32_t level, uint32_t layer);
/* Records the barriers that take the range to this layout. */
void image_transition(VkCommandBuffer commands, Image *image, VkImageSubresourceRange range, VkImageLayout layout);
VkImageSubresourceRange image_whole(const Image *image);

/* creation.c */

void creation_track(void);

/* descriptors.c */

void descriptors_track(void);

/* samples.c */

void samples_upload(Image *image, VkImageAspectFlagBits aspect, size_t size, const void *data);

/* watch.c */

void watch_track(void);
