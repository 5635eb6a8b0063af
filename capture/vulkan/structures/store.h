/* The layer's own memory for the inputs of builds: the device copies into it, and the host reads it when a frame is
 * captured. It lies in the host's memory where the device has any. Blocks are cut from a few large pages. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

/* A zeroed one is empty. */
typedef struct StoreBlock {
    struct StorePage *page;
    VkBuffer buffer;
    VkDeviceSize offset, size; /* multiples of 64 */
    VkDeviceAddress address;
    uint8_t *bytes;
} StoreBlock;

/* False if memory is out, or the store would take more than a quarter of its heap. */
bool store_take(LayerDevice *device, VkDeviceSize size, StoreBlock *block);
/* No pending work may write it. */
void store_give_back(StoreBlock *block);
/* A place for one pipeline, which is destroyed with the block's page. */
VkPipeline *store_pipeline(const StoreBlock *block);
/* The device is about to be destroyed. Blocks may still be given back afterwards, but not read. */
void store_finish(LayerDevice *device);
