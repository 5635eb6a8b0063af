/* The calls that are to be printed. A replay has one thread, so the frame gets a make_current() wherever the context
 * or its windows differ from those of the call before. */
#pragma once

#include "serializer/gl/contexts.h"

/* Each holds Call. They are printed in this order. */
typedef struct OutputLists {
    GPtrArray *prologue;      /* makes the contexts and windows */
    GPtrArray *setup;         /* of all other objects */
    GPtrArray *context_state; /* last, since setting up an object changes bindings */
    GPtrArray *frame;
} OutputLists;

void output_init(GlLowering *gl);
const OutputLists *output_lists(const GlLowering *gl);

/* Adds the call to the list that its tag and owner choose. */
void output_append(GlLowering *gl, LoweredContext *context, Call *call);
/* Adds a call to the set-up ahead of the latest owner's calls, which may be a display list that is still open. */
void output_insert_creation(GlLowering *gl, Call *call);
/* Adds a make_current() to the frame, unless the context is current already, with its present windows. */
void output_switch_context(GlLowering *gl, LoweredContext *context);

/* These two are null until the frame has a call. */
LoweredContext *output_current_context(const GlLowering *gl);
Call *output_last_in_frame(const GlLowering *gl);
/* Whether the frame uses more than one context or window. */
bool output_switches(const GlLowering *gl);

/* Comes last: appends all the lists to capture->calls. */
void output_settle(GlLowering *gl);
