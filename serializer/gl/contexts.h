/* The capture's contexts, and the state of the OpenGL lowering as a whole.
 *
 * Each module keeps what it knows behind a pointer of its own, here for the whole capture or for each context.
 * lowering.c has every module make its part, and all of it lasts as long as the capture. */
#pragma once

#include "serializer/gl/command.h"
#include "serializer/identity.h"

typedef struct BoundWindows {
    Object *draw, *read;
} BoundWindows;

typedef struct LoweredContext {
    uint32_t number;
    Object *object;
    Scopes scopes;
    ContextProfile profile;
    unsigned version;        /* 45 for 4.5 */
    bool bound;              /* it has been made current, so `start` is known */
    BoundWindows start, now; /* as the frame finds them, and as of the call being lowered */

    struct ContextArrays *arrays;
    struct ContextBindings *bindings;
    struct ContextClears *clears;
    struct ContextEffects *effects;
    struct ContextLists *lists;
    struct ContextPrograms *programs;
    struct ContextReads *reads;
    struct ContextSplitLists *split_lists;
    struct ContextState *state;
} LoweredContext;

/* Capture.state */
typedef struct GlLowering {
    Capture *capture;
    GPtrArray *contexts;
    bool in_frame; /* the call being lowered is the program's own */

    struct CaptureBindings *bindings;
    struct CaptureClears *clears;
    struct CaptureLate *late;
    struct CaptureLists *lists;
    struct CaptureMapped *mapped;
    struct CaptureObjects *objects;
    struct CaptureOmissions *omissions;
    struct CaptureOutput *output;
    struct CapturePasses *passes;
    struct CapturePrograms *programs;
    struct CaptureReads *reads;
    struct CaptureResources *resources;
    struct CaptureResults *results;
    struct CaptureSplitLists *split_lists;
} GlLowering;

/* Adds the context that a resolved create_context() has made. The modules' parts of it are still null. */
LoweredContext *contexts_add(GlLowering *gl, const Call *creation);
/* Null if no context has this number. */
LoweredContext *contexts_find(const GlLowering *gl, uint32_t number);
/* A new make_current(), with the tag and owner of `like`, which may be null. */
Call *contexts_new_make_current(Capture *capture, const LoweredContext *context, BoundWindows windows,
                                const Call *like);
