/* Memory of the kind that the program had, or of the nearest that this device has. */
#pragma once

#include "vulkan/devices.h"

/* What is added to the shared memory of buffers. A device may round a buffer's size up, by less than this. */
enum { ALLOCATIONS_SLACK = 65536 };

/* Where a buffer or image lies. */
typedef struct HarnessBacking {
    const HarnessDevice *device;
    VkDeviceMemory memory;
    VkDeviceSize offset, size, memory_size;
    uint8_t *mapped; /* at the offset; null unless the host was to see it */
    uint32_t type;
    SharedMemory shared;         /* null if the memory is the resource's own */
    struct HarnessBacking *more; /* a list of the allocations behind a sparse resource */
} HarnessBacking;

/* From now on, memory is allocated so that a buffer in it can have an address. */
void allocations_allow_addresses(void);
/* Only being visible to the host, and coherent, are needs. `zeroed` applies to memory that the host can map. */
HarnessBacking allocations_own(const HarnessDevice *device, VkMemoryRequirements needs,
                               VkMemoryPropertyFlags properties, bool zeroed);
/* If the resource is not `linear` and does not fit, it gets other memory, which its twins will get too. */
HarnessBacking allocations_share(const HarnessDevice *device, VkMemoryRequirements needs, SharedMemory memory,
                                 VkDeviceSize offset, bool linear);
/* Shared memory stays. */
void allocations_free(const HarnessBacking *backing);

/* Memory need not be coherent. Call the first before the host reads or writes through `mapped`, and the second after it
 * writes. */
void allocations_invalidate(const HarnessBacking *backing, VkDeviceSize offset, VkDeviceSize size);
void allocations_flush(const HarnessBacking *backing, VkDeviceSize offset, VkDeviceSize size);
