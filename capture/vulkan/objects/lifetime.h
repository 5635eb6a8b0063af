/* The call that made each object, which is kept for as long as the object or anything made from it lives, and the call
 * that destroys it. When memory is out, later captures are refused. */
#pragma once

#include "capture/vulkan/objects/frame.h"

#include <string.h>

/* Keeps the call that makes the object, and in a capture records it in that phase. The object may be null. */
void lifetime_describe(LayerObject *object, uint32_t command, const void *args, Phase phase);
/* Tracks the object in the last parameter of a call that has returned, as objects_add() does. Null if there is none. */
void *lifetime_add_output(const LayerCall *call, size_t size);
/* Both of those. */
void *lifetime_track(const LayerCall *call, size_t size);

/* The arguments of every command that lifetime_track_later() takes. */
typedef vkCreateBuffer_args CreationArgs;

/* The part may be null. */
static inline void lifetime_add_part(LayerObject *object, LayerObject *part)
{
    if (object->create_info && part)
        objects_retain(object->parts[object->part_count++] = part);
}

/* As lifetime_track(), for a vkCreate call with the usual four parameters, at less cost: if its structure has no chain
 * and no frame is open, only that is copied, into `create_info`, and the payload is made when a capture begins. The
 * caller gives up to `parts` objects that the structure names to lifetime_add_part(), and points its arrays at lasting
 * copies. */
static inline __attribute__((always_inline)) void *lifetime_track_later(const LayerCall *call, uint32_t class_index,
                                                                        size_t size, size_t info_size, size_t parts)
{
    const CreationArgs *args = call->args;
    if (args->result != VK_SUCCESS || args->pCreateInfo->pNext || frame_is_open() || !call->device->object)
        return lifetime_track(call, size);
    size = (size + 7) & ~(size_t)7;
    uint64_t handle;
    memcpy(&handle, (const void *)args->pBuffer, sizeof handle);
    LayerObject *object =
        objects_add(call->device, class_index, handle, size + info_size + (1 + parts) * sizeof(LayerObject *));
    if (!object)
        return NULL;
    object->command = call->command;
    object->create_info = memcpy((char *)object + size, args->pCreateInfo, info_size);
    object->parts = (LayerObject **)((char *)object + size + info_size);
    lifetime_add_part(object, call->device->object);
    return object;
}

/* What an id in the object's payload names, or null. */
LayerObject *lifetime_part(const LayerObject *object, uint64_t id);
/* Removes the object that a vkDestroy call names. The call is recorded if the captured frame made the object. */
void lifetime_end(const LayerCall *call);

/* The object that such a call names, or null. */
static inline LayerObject *lifetime_find_destroyed(const LayerCall *call)
{
    return objects_find(call->device, call->subject_class, HANDLE(((vkDestroyBuffer_args *)call->args)->buffer));
}

/* Whether the call would be recorded. */
bool lifetime_ends_in_replay(const LayerObject *object);
/* Records how every object was made, and its state and label, oldest first. */
void lifetime_snapshot(void);
/* In a capture, if it has one. */
void lifetime_record_label(const LayerObject *object);

/* For objects of which the layer needs to know nothing more. */
Handler lifetime_create;
Handler lifetime_set_label;
