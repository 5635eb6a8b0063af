/* Display lists. They cannot be read back, so their calls are logged as they are made, whether or not a frame is being
 * captured. Call these on the context's thread. */
#pragma once

#include "capture/gl/encode/log.h"
#include "capture/gl/encode/recorder.h"
#include "common/model/gl/list_offsets.h"

extern const GlContextPart gl_lists_part;
extern const GlGroupPart gl_lists_group_part;

/* The detail of a list. */
typedef struct GlListBody {
    GlLog log;
    uint32_t capture;          /* the last that recorded it */
    const GlLogEntry **walked; /* the entries that gl_lists_walk() visits or follows */
    size_t walked_count;
} GlListBody;

/* These three are for while GlContext.list is set. */
/* Where the calls of the list go. */
GlRecorder *gl_lists_recorder(const GlContext *context);
/* Whether the mode is GL_COMPILE_AND_EXECUTE. */
bool gl_lists_also_execute(const GlContext *context);
/* Gives the list the calls that were logged. */
void gl_lists_close(GlContext *context);

/* Gives the list these calls, and empties `log`. */
void gl_lists_define(GlContext *context, GLuint name, GlLog *log);

/* The hook does not see a list's calls run, and some of them matter to it. These always do: a choice of buffer, a call
 * of last_calls.h, and a scope that a list only begins or only ends. These do in a captured frame: glPopAttrib,
 * glAccum, a conditional render, transform feedback and its draws. Returns whether any list of the group has had such a
 * call. */
bool gl_lists_are_watched(const GlContext *context, bool in_frame);
/* Call before glCallList and glCallLists; and before glBegin, after which the list base cannot be asked for. */
void gl_lists_note_base(GlContext *context, bool in_frame);

/* The pointers among the call's arguments are stale. A visitor may not take the group's gate. */
typedef void GlListVisitor(GlCall *listed, const GlLogEntry *entry, void *user);
/* Visits, in order, those calls of all the lists that a glCallList or glCallLists runs. It also visits each
 * glPushAttrib, and the first action of each list and after each of its pops. */
void gl_lists_walk(const GlCall *call, GlListVisitor *visit, void *user);
/* Tracks the primitive, conditional render or transform feedback that a visited call has begun or ended, if any. */
void gl_lists_track_scope(GlCall *listed);

GlHandler gl_lists_opened, gl_lists_delete;
