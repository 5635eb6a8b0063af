/* The path of an OpenGL call.
 *
 * An exported function is a jump through gl_routes. While nothing is being recorded that is gl_idle_routes, where a
 * command that needs no tracking leads straight to the driver. Otherwise it is gl_hook_routes, where each leads to a
 * generated function that packs its arguments and calls gl_dispatch().
 *
 * common/model/gl/capture.rules names the hand-written functions that take part:
 *
 *   before=, after=   track what cannot be asked back later; always run
 *   instead=          stands in for the driver's call; always runs
 *   record=           stands in for plain recording; runs in a captured frame, and while a display list is compiled
 *   frame=            stands in for both recording and gl_execute(), in a captured frame */
#pragma once

#include "capture/gl/context.h"
#include "capture/gl/recorder.h"

typedef struct GlCall {
    GlContext *context; /* null only for gl_invoke() */
    const Command *command;
    uint32_t id;
    void *args;        /* NAME_args; an alias has the same layout as its canonical command */
    bool takes_effect; /* it is not merely compiled into a display list */
} GlCall;

typedef void GlTracking(GlCall *call);
typedef void GlRecording(GlCall *call, GlRecorder *recorder);

typedef struct GlHook {
    void (*invoke)(GlFunction *function, void *arguments); /* null if the command is not hooked */
    GlTracking *before, *instead, *after, *frame;
    GlRecording *record;
} GlHook;

extern const GlHook gl_hooks[];
extern GlFunction *const gl_hook_routes[];
extern GlFunction *gl_idle_routes[];

#include "capture/gl/gl_handlers.h"

void gl_dispatch(uint32_t id, void *args);
/* Passes the call to the driver. */
void gl_invoke(GlCall *call);
/* The same, with its tracking. */
void gl_execute(GlCall *call);
/* Records the call as it is. */
void gl_call_record(const GlCall *call, GlRecorder *recorder);

/* Records it through its record= function, if it has one. */
void gl_call_record_fully(GlCall *call, GlRecorder *recorder);

/* Sends every call through its hook, for as long as anyone asks for it. */
void gl_routes_hook_all(bool on);
/* From now on, commands with any of these traits stay hooked while idle. */
void gl_routes_hook_traits(uint64_t traits);

/* For functions that serve many commands. Each gives 0 or null if the command has no parameter of that name. */
const Field *gl_call_field(const GlCall *call, FieldId name);
int64_t gl_call_number(const GlCall *call, FieldId name);
const void *gl_call_pointer(const GlCall *call, FieldId name);
/* The command whose other name this is, else its own. */
uint32_t gl_call_canonical(const GlCall *call);
