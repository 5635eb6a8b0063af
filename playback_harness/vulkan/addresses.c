/* Device addresses, which differ from run to run. */
#include "vulkan/resources.h"

#include <string.h>

typedef struct {
    VkDeviceAddress captured, now;
    VkDeviceSize size;
    VkDeviceAddress furthest; /* the greatest end, as captured, of this move and those before it */
    uint64_t order;           /* where several overlap, the last to be mapped counts */
} Move;

static Move *moves; /* by `captured` */
static size_t move_count, move_capacity;

/* How many moves begin at or before the address. */
static size_t count_up_to(VkDeviceAddress address)
{
    size_t low = 0, high = move_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (moves[middle].captured <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Move *find_or_add(VkDeviceAddress captured, VkDeviceSize size)
{
    size_t place = count_up_to(captured);
    for (size_t i = place; i-- > 0 && moves[i].captured == captured;)
        if (moves[i].size == size)
            return &moves[i];
    if (move_count == move_capacity)
        moves = harness_resize(moves, (move_capacity = 2 * move_count + 16) * sizeof *moves);
    memmove(moves + place + 1, moves + place, (move_count++ - place) * sizeof *moves);
    moves[place] = (Move){.captured = captured, .size = size};
    for (size_t i = place; i < move_count; i++) {
        VkDeviceAddress end = moves[i].captured + moves[i].size;
        moves[i].furthest = i > 0 && moves[i - 1].furthest > end ? moves[i - 1].furthest : end;
    }
    return &moves[place];
}

VkDeviceAddress address_of(VkBuffer buffer, VkDeviceSize offset)
{
    static const char *const names[] = {"vkGetBufferDeviceAddressKHR", "vkGetBufferDeviceAddressEXT",
                                        "vkGetBufferDeviceAddress"};
    VkDevice device = resources_find_buffer(buffer)->record.device->handle;
    PFN_vkGetBufferDeviceAddress get_address = NULL;
    for (size_t i = 0; i < COUNT_OF(names) && !get_address; i++)
        get_address = (PFN_vkGetBufferDeviceAddress)vkGetDeviceProcAddr(device, names[i]);
    if (!get_address)
        harness_fail("this frame needs buffer device addresses, which the device lacks; choose another with --device");

    VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
    return get_address(device, &info) + offset;
}

void map_address(VkBuffer buffer, VkDeviceAddress captured)
{
    static uint64_t calls;
    Move *move = find_or_add(captured, resources_find_buffer(buffer)->size);
    move->now = address_of(buffer, 0);
    move->order = ++calls;
}

/* The move of the buffer that has the address, or else of one that ends there, or null. */
static const Move *move_of(VkDeviceAddress address)
{
    const Move *found = NULL, *ended = NULL;
    for (size_t i = count_up_to(address); i-- > 0 && moves[i].furthest >= address;) {
        if (address - moves[i].captured == moves[i].size)
            ended = &moves[i];
        else if (address - moves[i].captured < moves[i].size && (!found || moves[i].order > found->order))
            found = &moves[i];
    }
    return found ? found : ended;
}

static const void *relocate(size_t size, const void *data, size_t step)
{
    uint8_t *bytes = memcpy(scratch(size), data, size);
    VkDeviceAddress address;
    for (size_t at = 0; move_count > 0 && at + sizeof address <= size; at += step) {
        memcpy(&address, bytes + at, sizeof address);
        /* Most words are no address, and lie outside them all. */
        bool is_near = address >= moves[0].captured && address <= moves[move_count - 1].furthest;
        const Move *move = is_near ? move_of(address) : NULL;
        if (!move)
            continue;
        address += move->now - move->captured;
        memcpy(bytes + at, &address, sizeof address);
        at += sizeof address - step;
    }
    return bytes;
}

const void *relocated(size_t size, const void *data)
{
    return relocate(size, data, sizeof(VkDeviceAddress));
}

const void *relocated_packed(size_t size, const void *data)
{
    return relocate(size, data, sizeof(uint32_t));
}
