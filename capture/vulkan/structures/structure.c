#include "capture/vulkan/structures/structure.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"

static Map by_address; /* by key_of(), the first of a list */
static Writer listed;  /* LayerStructure pointers, each with a reference */
static Writer runs;    /* StructureRun pointers, each with a reference; null once taken */
static size_t runs_taken;

static uint64_t key_of(const LayerDevice *device, VkDeviceAddress address)
{
    return HASH((uintptr_t)device, address);
}

static LayerStructure *find(const LayerDevice *device, VkAccelerationStructureKHR handle)
{
    return objects_find(device, CLASS_VkAccelerationStructureKHR, HANDLE(handle));
}

LayerStructure *structure_of_step(const StructureStep *step, VkAccelerationStructureKHR handle)
{
    LayerStructure *structure = find(step->device, handle);
    return structure && structure->resource.object.id <= step->recorded_at ? structure : NULL;
}

static LayerStructure *search(const LayerDevice *device, VkDeviceAddress address, uint64_t time, bool needs_handle)
{
    LayerStructure *best = NULL;
    for (LayerStructure *it = by_address.count ? map_get(&by_address, key_of(device, address)) : NULL; it;
         it = it->next) {
        bool exists = it->resource.object.handle || (!needs_handle && !it->holder->destroyed_at);
        if (exists && it->resource.object.id <= time && (!best || it->written_by > best->written_by))
            best = it;
    }
    return best;
}

LayerStructure *structure_at_address(const LayerDevice *device, VkDeviceAddress address, uint64_t time)
{
    return search(device, address, time, true);
}

LayerStructure *structure_of_instance(const LayerDevice *device, VkDeviceAddress address, uint64_t time)
{
    return search(device, address, time, false);
}

static void record_address(LayerObject *object)
{
    LayerResource *resource = (LayerResource *)object;
    if (!frame_is_open() || !resource->address)
        return;
    resource->in_frame.addressed_from = frame_has_made(object) ? frame_reserve_data(0) : 0;
    frame_record_ids(frame_tag(object, frame_has_made(object) ? PHASE_FRAME : PHASE_CREATE), CMD_map_structure_address,
                     &(map_structure_address_args){ID(VkAccelerationStructureKHR, object), resource->address});
}

static void drop_address(LayerStructure *structure)
{
    if (!structure->resource.address)
        return;
    uint64_t key = key_of(structure->resource.object.device, structure->resource.address);
    LayerStructure *first = map_get(&by_address, key), **link = &first;
    while (*link != structure)
        link = &(*link)->next;
    *link = structure->next;
    if (first)
        map_put(&by_address, key, first);
    else
        map_remove(&by_address, key);
    structure->resource.address = 0;
}

/* A driver may give another address to a handle in another buffer. */
static void set_address(LayerStructure *structure, VkDeviceAddress address)
{
    if (!structure || !address || structure->resource.address == address)
        return;
    drop_address(structure);
    uint64_t key = key_of(structure->resource.object.device, address);
    structure->next = map_get(&by_address, key);
    if (!map_put(&by_address, key, structure)) {
        session_lost_track("acceleration structures");
        return;
    }
    structure->resource.address = address;
    record_address(&structure->resource.object);
}

/* A program that has the address of the storage may work out the structure's, and never ask. */
static void learn_address(LayerStructure *structure, const LayerResource *storage, VkAccelerationStructureKHR handle)
{
    LayerDevice *device = structure->resource.object.device;
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, handle};
    if (resource_is_usable(storage) && storage->address)
        set_address(structure, NEXT(device, vkGetAccelerationStructureDeviceAddressKHR)(device->handle, &info));
}

void structure_finish(LayerStructure *structure)
{
    history_assign(&structure->history, (History){0});
    drop_address(structure);
    objects_release(structure->holder);
    structure->holder = NULL;
}

void structure_note_own_buffer(const LayerResource *buffer)
{
    if (buffer && frame_has_made(&buffer->object))
        frame_note(&buffer->object, CMD_note_structure_buffer, &(note_structure_buffer_args){0});
}

void structure_init(LayerStructure *structure, LayerResource *storage, VkAccelerationStructureTypeKHR type)
{
    LayerObject *object = &structure->resource.object;
    structure->holder = storage->memory ? &storage->memory->object : &storage->object;
    objects_retain(structure->holder);
    structure->may_be_forgotten = storage->memory && storage->memory->has_forgotten_structures;
    object->snapshot = record_address;
    create_structure_args creation = {object->device->handle, type,
                                      .result = (VkAccelerationStructureKHR)object->handle};
    lifetime_describe(object, CMD_create_structure, &creation, PHASE_FRAME);
}

void structure_set_storage(LayerStructure *structure, const LayerResource *storage, VkAccelerationStructureKHR handle)
{
    structure->storage = (VkBuffer)storage->object.handle;
    learn_address(structure, storage, handle);
    structure_note_own_buffer(storage);
}

void structure_get_address(const LayerCall *call)
{
    const vkGetAccelerationStructureDeviceAddressKHR_args *args = call->args;
    dispatch_forward(call, call->args);
    objects_lock();
    set_address(find(call->device, args->pInfo->accelerationStructure), args->result);
    objects_unlock();
}

void structure_refuse_serialized(const LayerCall *call)
{
    const vkGetDeviceAccelerationStructureCompatibilityKHR_args *args = call->args;
    dispatch_forward(call, call->args);
    if (call->device->instance->limited)
        *args->pCompatibility = VK_ACCELERATION_STRUCTURE_COMPATIBILITY_INCOMPATIBLE_KHR;
}

/* Returns whether there was room. */
static bool append(Writer *list, void *pointer)
{
    frame_append(list, (const void *)&pointer, sizeof pointer);
    return !list->failed;
}

void structure_list(LayerStructure *structure)
{
    if (!structure->in_frame.is_listed && append(&listed, structure))
        objects_retain(&structure->resource.object);
    structure->in_frame.is_listed = true;
}

History structure_first_history(const LayerStructure *structure)
{
    return structure->in_frame.is_changed ? structure->in_frame.first : structure->history;
}

static void note_change(LayerStructure *structure, bool replaces, uint64_t number)
{
    StructureInFrame *state = &structure->in_frame;
    structure_list(structure);
    if (!state->is_changed) {
        history_assign(&state->first, structure->history);
        frame_note_change(&structure->resource.object, PHASE_CONTENTS);
    }
    state->is_changed = true;
    if (replaces && !state->replaced_by)
        state->replaced_by = number;
}

void structure_apply(StructureStep *step)
{
    static uint64_t number;
    LayerStructure *target = structure_of_step(step, step->target), *source = structure_of_step(step, step->source);
    if (!target)
        return;
    number++;
    History history = source ? source->history : (History){0};
    StructureRun *run = step->kind == STEP_COPY ? NULL : history_start_run(step, number);
    if (step->kind != STEP_COPY && !run)
        session_lost_track("acceleration structures");
    else if (run)
        *(step->kind == STEP_UPDATE ? &history.update : &history.build) = run;
    if (!target->resource.address)
        learn_address(target, objects_find(step->device, CLASS_VkBuffer, HANDLE(target->storage)), step->target);
    if (frame_is_open())
        note_change(target, source != target, number);
    if (frame_is_open() && run && step_has_instances(step) && append(&runs, run))
        run->references++;
    history_assign(&target->history, history);
    target->written_by = number;
    history_release_run(run);
}

StructureRun *structure_take_run(const LayerDevice *device)
{
    StructureRun **all = (StructureRun **)runs.bytes;
    for (size_t i = runs_taken; i < runs.size / sizeof *all; i++) {
        StructureRun *run = all[i];
        runs_taken += !run && i == runs_taken;
        if (run && run->step->device == device) {
            all[i] = NULL;
            return run;
        }
    }
    return NULL;
}

void structure_end_frame(void)
{
    for (size_t i = 0; i < runs.size / sizeof(StructureRun *); i++)
        history_release_run(((StructureRun **)runs.bytes)[i]);
    for (size_t i = 0; i < listed.size / sizeof(LayerStructure *); i++) {
        LayerStructure *structure = ((LayerStructure **)listed.bytes)[i];
        history_assign(&structure->in_frame.first, (History){0});
        structure->in_frame = (StructureInFrame){0};
        objects_release(&structure->resource.object);
    }
    record_writer_finish(&runs);
    record_writer_finish(&listed);
    runs_taken = 0;
}
