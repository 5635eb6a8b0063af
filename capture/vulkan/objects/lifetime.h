/* The call that made each object, which is kept for as long as the object or anything made from it lives, and the call
 * that destroys it. When memory is out, later captures are refused. */
#pragma once

#include "capture/vulkan/objects/objects.h"
#include "common/wire/spool.h"

/* Keeps the call that makes the object, and in a capture records it in that phase. The object may be null. */
void lifetime_describe(LayerObject *object, uint32_t command, const void *args, Phase phase);
/* Tracks the object in the last parameter of a call that has returned, as objects_add() does. Null if there is none. */
void *lifetime_add_output(const LayerCall *call, size_t size);
/* Both of those. */
void *lifetime_track(const LayerCall *call, size_t size);
/* The same for a vkCreate call with the usual four parameters, at less cost: if its structure has no chain and no frame
 * is open, only that is copied, into `create_info`, and the payload is made when a capture begins. The caller gives up
 * to `parts` objects that the structure names to lifetime_add_part(), and points its arrays at lasting copies. */
void *lifetime_track_later(const LayerCall *call, uint32_t class_index, size_t size, size_t info_size, size_t parts);

/* The part may be null. */
static inline void lifetime_add_part(LayerObject *object, LayerObject *part)
{
    if (object->create_info && part)
        objects_retain(object->parts[object->part_count++] = part);
}

/* What an id in the object's payload names, or null. */
LayerObject *lifetime_part(const LayerObject *object, uint64_t id);
/* Removes the object that a vkDestroy call names. The call is recorded if the captured frame made the object. */
void lifetime_end(const LayerCall *call);
/* The object that such a call names, or null, and whether the call would be recorded. */
LayerObject *lifetime_find_destroyed(const LayerCall *call);
bool lifetime_ends_in_replay(const LayerObject *object);
/* Records how every object was made, and its state and label, oldest first. */
void lifetime_snapshot(void);
/* In a capture, if it has one. */
void lifetime_record_label(const LayerObject *object);

/* For objects of which the layer needs to know nothing more. */
Handler lifetime_create;
Handler lifetime_set_label;
