/* HarnessDevice addresses, which differ from run to run. */
#include "vulkan/resources.h"

#include <string.h>

typedef struct {
    VkDeviceAddress captured, now;
    VkDeviceSize size;
} Move;

static Move *moves;
static size_t move_count;
static VkDeviceAddress lowest = UINT64_MAX, highest; /* as captured; most words are no address, and lie outside */

void map_address(VkBuffer buffer, VkDeviceAddress captured)
{
    static const char *const names[] = {"vkGetBufferDeviceAddressKHR", "vkGetBufferDeviceAddressEXT",
                                        "vkGetBufferDeviceAddress"};
    const HarnessBuffer *record = resources_find_buffer(buffer);
    VkDevice device = record->record.device->handle;
    PFN_vkGetBufferDeviceAddress get_address = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !get_address; i++)
        get_address = (PFN_vkGetBufferDeviceAddress)vkGetDeviceProcAddr(device, names[i]);
    if (!get_address)
        harness_fail("this frame needs buffer device addresses, which the device lacks; choose another with --device");

    size_t i = 0;
    while (i < move_count && (moves[i].captured != captured || moves[i].size != record->size))
        i++;
    if (i == move_count)
        moves = harness_resize(moves, ++move_count * sizeof *moves);
    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
    moves[i] = (Move){captured, get_address(device, &info), record->size};
    lowest = captured < lowest ? captured : lowest;
    highest = captured + record->size > highest ? captured + record->size : highest;
}

const void *relocated(size_t size, const void *data)
{
    uint64_t *words = memcpy(scratch(size), data, size);
    for (size_t word = 0; word < size / sizeof *words; word++) {
        for (size_t i = move_count; words[word] >= lowest && words[word] < highest && i-- > 0;) {
            if (words[word] - moves[i].captured < moves[i].size) {
                words[word] += moves[i].now - moves[i].captured;
                break;
            }
        }
    }
    return words;
}
