/* Device addresses, which differ from run to run. */
#include "os/table.h"
#include "vulkan/resources.h"

#include <string.h>

typedef struct {
    VkDeviceAddress captured, now;
    VkDeviceSize size;
    uint64_t order; /* where several overlap, the last to be mapped counts */
} Move;

/* The captured addresses are cut into cells of 2 to the power of each level. A move is listed at the lowest level whose
 * cells are larger than it is, in the one or two cells that it touches. */
typedef struct {
    uint64_t level, number;
} Cell;

typedef struct Listing {
    struct Listing *next;
    const Move *move;
} Listing;

static HarnessTable moves, cells;
static uint64_t levels; /* a bit for each that is in use */
static VkDeviceAddress lowest = UINT64_MAX, highest;

static void list_in_cell(const Move *move, Cell cell)
{
    Listing **first = harness_table_get(&cells, &cell, sizeof cell, sizeof(Listing *));
    Listing *listing = harness_allocate(sizeof *listing);
    *listing = (Listing){*first, move};
    *first = listing;
}

static Move *find_or_add(VkDeviceAddress captured, VkDeviceSize size)
{
    const uint64_t key[] = {captured, size};
    Move *move = harness_table_get(&moves, key, sizeof key, sizeof *move);
    if (move->order)
        return move;
    *move = (Move){.captured = captured, .size = size};
    VkDeviceAddress end = captured + size;
    uint64_t level = 0;
    while (level < 63 && size >> level)
        level++;
    list_in_cell(move, (Cell){level, captured >> level});
    if (end >> level != captured >> level)
        list_in_cell(move, (Cell){level, end >> level});
    levels |= UINT64_C(1) << level;
    lowest = captured < lowest ? captured : lowest;
    highest = end > highest ? end : highest;
    return move;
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

static void add_move(VkDeviceAddress captured, VkDeviceSize size, VkDeviceAddress now)
{
    static uint64_t calls;
    Move *move = find_or_add(captured, size);
    move->now = now;
    move->order = ++calls;
}

void map_address(VkBuffer buffer, VkDeviceAddress captured)
{
    add_move(captured, resources_find_buffer(buffer)->size, address_of(buffer, 0));
}

VkDeviceAddress structure_address(VkAccelerationStructureKHR structure)
{
    if (!structure)
        return 0;
    const HarnessRecord *record = records_find(VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, (uint64_t)structure);
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, structure};
    return vkGetAccelerationStructureDeviceAddressKHR(record->device->handle, &info);
}

void map_structure_address(VkAccelerationStructureKHR structure, VkDeviceAddress captured)
{
    add_move(captured, 1, structure_address(structure));
}

/* The move of the buffer that has the address, or else of one that ends there, or null. */
static const Move *move_of(VkDeviceAddress address)
{
    const Move *found = NULL, *ended = NULL;
    for (uint64_t left = levels; left; left &= left - 1) {
        uint64_t level = (uint64_t)__builtin_ctzll(left);
        Listing **first = harness_table_find(&cells, &(Cell){level, address >> level}, sizeof(Cell));
        for (const Listing *listing = first ? *first : NULL; listing; listing = listing->next) {
            const Move *move = listing->move;
            if (address - move->captured == move->size && (!ended || move->size > ended->size))
                ended = move;
            else if (address - move->captured < move->size && (!found || move->order > found->order))
                found = move;
        }
    }
    return found ? found : ended;
}

static const void *relocate(size_t size, const void *data, size_t step)
{
    uint8_t *bytes = memcpy(scratch(size), data, size);
    VkDeviceAddress address;
    for (size_t at = 0; levels && at + sizeof address <= size; at += step) {
        memcpy(&address, bytes + at, sizeof address);
        /* Most words are no address, and lie outside them all. */
        bool is_near = address >= lowest && address <= highest;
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
