#include "capture/vulkan/structures/placement.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sync.h"

#include <stdlib.h>

enum { MOST_KEPT = 4096, MOST_KEPT_BYTES = 64 << 20 };

typedef struct PlacedStructure {
    LayerStructure structure;
    VkAccelerationStructureTypeKHR type; /* generic, if its handles differ in that */
    uint64_t place;                      /* its key in `by_place` */
    Writer more_handles;                 /* beside the object's own */
    /* While it has no handle: */
    struct PlacedStructure *older, *newer;
    uint64_t bytes; /* of its inputs */
} PlacedStructure;

static Map by_place;
/* The structures that have no handle. */
static struct {
    PlacedStructure *oldest, *newest;
    uint64_t count, bytes;
} kept;

static LayerObject *object_of(PlacedStructure *placed)
{
    return &placed->structure.resource.object;
}

static void clear_slot(LayerDevice *device, uint64_t handle)
{
    handles_set(handles_slot(&device->objects[CLASS_VkAccelerationStructureKHR], handle), NULL);
}

static void finish_placed(LayerObject *object)
{
    PlacedStructure *placed = (PlacedStructure *)object;
    for (size_t i = 0; i < placed->more_handles.size / sizeof(uint64_t); i++)
        clear_slot(object->device, ((uint64_t *)placed->more_handles.bytes)[i]);
    record_writer_finish(&placed->more_handles);
    if (placed->place && map_get(&by_place, placed->place) == placed)
        map_remove(&by_place, placed->place);
    structure_finish(&placed->structure);
}

static void take_from_kept(PlacedStructure *placed)
{
    *(placed->older ? &placed->older->newer : &kept.oldest) = placed->newer;
    *(placed->newer ? &placed->newer->older : &kept.newest) = placed->older;
    kept.count--;
    kept.bytes -= placed->bytes;
}

static void end_kept(PlacedStructure *placed, bool is_recorded)
{
    LayerObject *object = object_of(placed);
    if (is_recorded && frame_is_open() && lifetime_ends_in_replay(object)) {
        sync_record_use(object->device, object->needed_by);
        frame_record_ids(frame_tag(NULL, PHASE_FRAME), CMD_vkDestroyAccelerationStructureKHR,
                         &(vkDestroyAccelerationStructureKHR_args){ID(VkDevice, object->device->object),
                                                                   ID(VkAccelerationStructureKHR, object), NULL});
    }
    take_from_kept(placed);
    finish_placed(object);
    object->destroyed_at = objects_tick();
    objects_release(object);
}

static void forget_oldest(void)
{
    const LayerStructure *structure = &kept.oldest->structure;
    if (structure->holder->class_index == CLASS_VkDeviceMemory)
        ((LayerMemory *)structure->holder)->has_forgotten_structures |= structure->history.build != NULL;
    end_kept(kept.oldest, true);
}

static uint64_t size_of_inputs(const StructureRun *run)
{
    return run ? run->step->block.size : 0;
}

static void keep(PlacedStructure *placed)
{
    History history = placed->structure.history;
    object_of(placed)->handle = 0;
    placed->bytes = size_of_inputs(history.build) + size_of_inputs(history.update);
    placed->older = kept.newest;
    placed->newer = NULL;
    *(kept.newest ? &kept.newest->newer : &kept.oldest) = placed;
    kept.newest = placed;
    kept.count++;
    kept.bytes += placed->bytes;
    while (kept.oldest && (kept.count > MOST_KEPT || kept.bytes > MOST_KEPT_BYTES))
        forget_oldest();
}

void placement_forget(const LayerDevice *device, const LayerMemory *memory)
{
    for (PlacedStructure *it = kept.oldest, *next; it; it = next) {
        next = it->newer;
        if (memory ? it->structure.holder == &memory->object : object_of(it)->device == device)
            end_kept(it, memory != NULL);
    }
}

/* A buffer stands for its memory until it is bound. */
static uint64_t place_in(const LayerResource *storage, const LayerMemory *memory, VkDeviceSize offset)
{
    return memory ? HASH(memory->object.id, storage->offset + offset) : HASH(storage->object.id, offset);
}

/* The structure that a new handle there means, or null. */
static PlacedStructure *find_placed(const LayerResource *storage, const VkAccelerationStructureCreateInfoKHR *info)
{
    const VkAccelerationStructureTypeKHR generic = VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR;
    PlacedStructure *placed = map_get(&by_place, place_in(storage, storage->memory, info->offset));
    placed = placed ? placed : map_get(&by_place, place_in(storage, NULL, info->offset));
    if (!placed || placed->type == info->type || placed->type == generic || info->type == generic)
        return placed;
    if (!object_of(placed)->handle)
        end_kept(placed, true);
    return NULL;
}

/* False if memory is out. */
static bool add_handle(PlacedStructure *placed, uint64_t handle, VkAccelerationStructureTypeKHR type)
{
    LayerObject *object = object_of(placed);
    HandleSlot *slot = objects_slot(&object->device->objects[CLASS_VkAccelerationStructureKHR], handle);
    uint64_t *room = object->handle ? record_writer_extend(&placed->more_handles, sizeof *room) : &object->handle;
    if (!slot || !room)
        return false;
    if (!object->handle) {
        take_from_kept(placed);
        free(object->label);
        object->label = NULL;
    }
    *room = handle;
    handles_set(slot, object);
    placed->type = placed->type == type ? type : VK_ACCELERATION_STRUCTURE_TYPE_GENERIC_KHR;
    return true;
}

static PlacedStructure *add_placed(const LayerCall *call, LayerResource *storage)
{
    const vkCreateAccelerationStructureKHR_args *args = call->args;
    PlacedStructure *placed = lifetime_add_output(call, sizeof *placed);
    if (!placed)
        return NULL;
    placed->type = args->pCreateInfo->type;
    object_of(placed)->finish = finish_placed;
    structure_init(&placed->structure, storage, placed->type);
    placed->place = place_in(storage, storage->memory, args->pCreateInfo->offset);
    if (!map_put(&by_place, placed->place, placed))
        session_lost_track("acceleration structures");
    return placed;
}

void placement_create_structure(const LayerCall *call)
{
    const vkCreateAccelerationStructureKHR_args *args = call->args;
    dispatch_forward(call, call->args);
    objects_lock();
    LayerResource *storage = objects_find(call->device, CLASS_VkBuffer, HANDLE(args->pCreateInfo->buffer));
    if (storage && args->result == VK_SUCCESS) {
        uint64_t handle = HANDLE(*args->pAccelerationStructure);
        bool is_known = objects_find(call->device, CLASS_VkAccelerationStructureKHR, handle);
        PlacedStructure *placed = is_known ? NULL : find_placed(storage, args->pCreateInfo);
        if (!placed)
            placed = add_placed(call, storage);
        else if (!add_handle(placed, handle, args->pCreateInfo->type))
            session_lost_track("acceleration structures");
        if (placed)
            structure_set_storage(&placed->structure, storage, *args->pAccelerationStructure);
    }
    objects_unlock();
}

static void remove_handle(PlacedStructure *placed, uint64_t handle)
{
    LayerObject *object = object_of(placed);
    uint64_t *more = (uint64_t *)placed->more_handles.bytes, *gone = &object->handle;
    size_t count = placed->more_handles.size / sizeof *more;
    clear_slot(object->device, handle);
    if (placed->structure.in_frame.is_pointed_to)
        object->needed_by = objects_now();
    if (!count) {
        keep(placed);
        return;
    }
    for (size_t i = 0; i < count; i++)
        gone = more[i] == handle ? &more[i] : gone;
    *gone = more[count - 1];
    placed->more_handles.size -= sizeof *more;
}

void placement_destroy_structure(const LayerCall *call)
{
    objects_lock();
    LayerObject *object = lifetime_find_destroyed(call);
    if (object && object->copies)
        objects_remove(object);
    else if (object)
        remove_handle((PlacedStructure *)object,
                      HANDLE(((vkDestroyAccelerationStructureKHR_args *)call->args)->accelerationStructure));
    objects_unlock();
    dispatch_forward(call, call->args);
}
