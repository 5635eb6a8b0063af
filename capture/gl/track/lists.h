/* Display lists. They cannot be read back, so their calls are logged as they are made, whether or not a frame is being
 * captured. Call these on the context's thread. */
#pragma once

#include "capture/gl/encode/log.h"
#include "capture/gl/encode/recorder.h"

extern const GlContextPart gl_lists_part;
extern const GlGroupPart gl_lists_group_part;

enum { GL_DEEPEST_LIST_NESTING = 64 };

/* The detail of a list. */
typedef struct GlListBody {
    GlLog log;
    uint32_t capture; /* the last that recorded it */
    bool is_followed; /* it splits a scope, or calls a list that may */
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

/* A list splits a scope if it begins a primitive, a conditional render or transform feedback that it does not end, or
 * the reverse. Call this after glCallList or glCallLists has taken effect. If the group has such a list, it tracks the
 * scopes as the call has left them, and returns true. */
bool gl_lists_follow(GlCall *call);
/* Whether glCallLists, which is not followed, may have run such a list. */
bool gl_lists_scopes_are_unknown(const GlContext *context);

GlHandler gl_lists_opened, gl_lists_delete;
