/* One call of the program's, and the hand-written functions that take part in it.
 *
 * common/model/gl/capture.rules names those handlers, each in a role:
 *
 *   before=, after=   track what cannot be asked back later. They always run, from gl_execute(), and live in track/.
 *   stores=           follows what storage is written. It passes the call on for gl_execute(), and lives in written/.
 *   instead=          stands in for gl_execute(). It always runs, unless a frame= handler does.
 *   record=           stands in for plain recording, in a captured frame and while a display list is compiled.
 *   frame=            stands in for both recording and gl_execute(), in a captured frame.
 *
 * Only entry/dispatch.c calls the last three. A handler is declared in its module's header, which entry/handlers.h
 * includes. */
#pragma once

#include "capture/gl/driver/context.h"

typedef struct GlCall {
    GlContext *context; /* null only for gl_routes_invoke() */
    const Command *command;
    uint32_t id;
    void *args;        /* NAME_args; an alias has the same layout as its canonical command */
    bool takes_effect; /* it is not merely compiled into a display list */
} GlCall;

typedef void GlHandler(GlCall *call);
typedef void GlRecordHandler(GlCall *call, GlRecorder *recorder);

typedef struct GlHook {
    void (*invoke)(GlFunction *function, void *arguments); /* null if the command is not hooked */
    GlHandler *before, *stores, *instead, *after, *frame;
    GlRecordHandler *record;
} GlHook;

/* By command; generated from the rules. */
extern const GlHook gl_hooks[];

/* For functions that serve many commands. Each gives 0 or null if the command has no parameter of that name. */
const Field *gl_call_field(const GlCall *call, FieldId name);
int64_t gl_call_number(const GlCall *call, FieldId name);
const void *gl_call_pointer(const GlCall *call, FieldId name);
/* The parameter from which an upload takes its pixels, whatever its name; and its value. */
const Field *gl_call_pixels_field(const GlCall *call);
const void *gl_call_pixels(const GlCall *call);
/* The command that the call's is an alias of, else its own. */
uint32_t gl_call_canonical(const GlCall *call);
