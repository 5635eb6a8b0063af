/* Whether a frame is being captured, and how calls reach its spool. When memory is out, the capture is abandoned. */
#pragma once

#include "capture/core/session.h"
#include "capture/core/spool_writer.h"
#include "capture/vulkan/objects/objects.h"
#include "common/wire/record.h"

/* When the capture began, by the objects' clock; 0 if none is under way. It may be read with no lock, as a hint. */
extern _Atomic uint64_t frame_start;

static inline bool frame_is_open(void)
{
    return frame_start != 0;
}

static inline bool frame_has_made(const LayerObject *object)
{
    return frame_is_open() && object->id > frame_start;
}

/* Closing warns of the commands that frame_note_unknown_command() has been told of. */
void frame_open(void);
void frame_close(void);

/* The frame's own calls have no owner. */
CallTag frame_tag(const LayerObject *owner, Phase phase);
/* Records a call whose arguments hold handles. */
void frame_record(LayerDevice *device, CallTag tag, uint32_t command, const void *args);
/* Records one whose arguments hold ids already. Its data may lie in spool_reserve(). */
void frame_record_ids(CallTag tag, uint32_t command, const void *args);
/* Records one of the note_ pseudo-calls about an object. */
void frame_note(const LayerObject *object, uint32_t command, const void *args);
/* The frame changes what this phase of the object's set-up gives it. */
void frame_note_change(const LayerObject *object, Phase phase);
void frame_report_unsupported(uint32_t command);
/* Adds an item, whose size is a multiple of 8, to a list that the capture cannot do without. */
void frame_append(Writer *list, const void *item, size_t size);

/* Recorded data that may hold device addresses is numbered, so that a note can later say where one lies. Each byte has
 * a position, which is greater than any offset in memory. This gives the first of `size` new ones. */
uint64_t frame_reserve_data(uint64_t size);
/* Gives positions to the data of the next call; or with an owner, to a buffer's first contents or a pipeline's
 * specialization constants. */
void frame_note_data(const LayerObject *owner, uint64_t position);
/* Both of those. */
uint64_t frame_number_data(const LayerObject *owner, uint64_t size);

/* These three take the lock themselves. */
/* Records a call of the frame, if one is being captured. */
void frame_record_if_open(LayerDevice *device, uint32_t command, const void *args);
/* Before a call that is recorded once it returns, in case it never does. */
void frame_record_attempt(const LayerCall *call);
/* The program has asked for a command that the model lacks, or called one that the layer cannot follow. */
void frame_note_unknown_command(const char *name);

#define ID(type, object) ((type)(uintptr_t)((const LayerObject *)(object))->id)
