#include "capture/vulkan/structures/structure.h"

#include "capture/vulkan/base/hash.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sync.h"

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

LayerStructure *structure_at_address(const LayerDevice *device, VkDeviceAddress address, uint64_t time)
{
    LayerStructure *best = NULL;
    for (LayerStructure *it = by_address.count ? map_get(&by_address, key_of(device, address)) : NULL; it;
         it = it->next)
        if (it->resource.object.id <= time && (!best || it->written_by > best->written_by))
            best = it;
    return best;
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

static void set_address(LayerStructure *structure, VkDeviceAddress address)
{
    if (!structure || structure->resource.address || !address)
        return;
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
static void learn_address(LayerStructure *structure)
{
    LayerDevice *device = structure->resource.object.device;
    const LayerResource *storage = objects_find(device, CLASS_VkBuffer, HANDLE(structure->storage));
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL,
        (VkAccelerationStructureKHR)structure->resource.object.handle};
    if (!structure->resource.address && resource_is_usable(storage) && storage->address)
        set_address(structure, NEXT(device, vkGetAccelerationStructureDeviceAddressKHR)(device->handle, &info));
}

static void finish_structure(LayerObject *object)
{
    LayerStructure *structure = (LayerStructure *)object;
    history_assign(&structure->history, (History){0});
    if (!structure->resource.address)
        return;
    uint64_t key = key_of(object->device, structure->resource.address);
    LayerStructure *first = map_get(&by_address, key), **link = &first;
    while (*link != structure)
        link = &(*link)->next;
    *link = structure->next;
    if (first)
        map_put(&by_address, key, first);
    else
        map_remove(&by_address, key);
}

void structure_note_own_buffer(const LayerResource *buffer)
{
    if (buffer && frame_has_made(&buffer->object))
        frame_note(&buffer->object, CMD_note_structure_buffer, &(note_structure_buffer_args){0});
}

void structure_create(const LayerCall *call)
{
    const vkCreateAccelerationStructureKHR_args *args = call->args;
    dispatch_forward(call, call->args);
    objects_lock();
    LayerStructure *structure = lifetime_add_output(call, sizeof *structure);
    if (structure) {
        LayerObject *object = &structure->resource.object;
        structure->storage = args->pCreateInfo->buffer;
        object->snapshot = record_address;
        object->finish = finish_structure;
        create_structure_args creation = {args->device, args->pCreateInfo->type,
                                          .result = *args->pAccelerationStructure};
        lifetime_describe(object, CMD_create_structure, &creation, PHASE_FRAME);
        learn_address(structure);
        structure_note_own_buffer(objects_find(call->device, CLASS_VkBuffer, HANDLE(structure->storage)));
    }
    objects_unlock();
}

void structure_destroy(const LayerCall *call)
{
    objects_lock();
    LayerStructure *structure = (LayerStructure *)lifetime_find_destroyed(call);
    if (structure && structure->in_frame.is_pointed_to)
        structure->resource.object.needed_by = objects_now();
    objects_unlock();
    sync_destroy(call);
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
    learn_address(target);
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
