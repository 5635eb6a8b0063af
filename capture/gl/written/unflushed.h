/* Work that one context of a share group has begun, and that the others cannot see yet.
 *
 * A group's objects are read by whichever context joins a capture first. Work that another has flushed is behind a
 * fence of the hook's, for which that snapshot waits. Work that it has not flushed is out of reach until that context's
 * own next call; so each keeps a list of the objects that it may have written since its last flush, to be read again
 * then (snapshot/late.h). A group's only presenting context keeps none, since frames begin at its flushes.
 *
 * Call these on the context's thread. They do nothing in a group that has only had one context. */
#pragma once

#include "capture/gl/track/objects.h"

extern const GlContextPart gl_unflushed_part;
extern const GlGroupPart gl_unflushed_group_part;

/* Call before the driver has each call of the program's. */
void gl_unflushed_follow(const GlCall *call);
/* The driver is about to flush the context: it presents, or is released. */
void gl_unflushed_flush(GlContext *context, bool presents);
/* Waits for all that the group's contexts have flushed. */
void gl_unflushed_wait(GlGroup *group);

bool gl_unflushed_has_any(const GlContext *context);
/* Goes through the list, from a cursor of 0; null at the end. An object `is_written` if a call wrote to it, and
 * otherwise was only where a draw could. */
GlObject *gl_unflushed_next(GlContext *context, size_t *cursor, bool *is_written);
