#include "serializer/gl/output.h"

#include "serializer/gl/passes.h"

struct CaptureOutput {
    OutputLists lists;
    unsigned run_start;      /* where in the set-up the calls of the latest owner begin */
    LoweredContext *current; /* as the frame leaves it so far */
    BoundWindows windows;
    bool switches;
};

void output_init(GlLowering *gl)
{
    Capture *capture = gl->capture;
    gl->output = ARENA_NEW(&capture->arena, struct CaptureOutput, 1);
    gl->output->lists = (OutputLists){capture_new_array(capture), capture_new_array(capture),
                                      capture_new_array(capture), capture_new_array(capture)};
}

const OutputLists *output_lists(const GlLowering *gl)
{
    return &gl->output->lists;
}

static bool same_windows(BoundWindows a, BoundWindows b)
{
    return a.draw == b.draw && a.read == b.read;
}

void output_switch_context(GlLowering *gl, LoweredContext *context)
{
    struct CaptureOutput *output = gl->output;
    if (output->current == context && same_windows(output->windows, context->now))
        return;
    output->switches |= output->current || gl->contexts->len > 1 || !same_windows(context->start, context->now);
    output->current = context;
    output->windows = context->now;
    Call *made = contexts_new_make_current(gl->capture, context, context->now, NULL);
    made->tag.phase = PHASE_FRAME;
    g_ptr_array_add(output->lists.frame, made);
    passes_follow(gl, context, made);
}

void output_append(GlLowering *gl, LoweredContext *context, Call *call)
{
    const OutputLists *lists = output_lists(gl);
    if (call->tag.phase == PHASE_FRAME) {
        output_switch_context(gl, context);
        g_ptr_array_add(lists->frame, call);
    } else if (call->owner == context->object && call->tag.phase == PHASE_STATE) {
        g_ptr_array_add(lists->context_state, call);
    } else {
        GPtrArray *setup = lists->setup;
        if (!setup->len || ((Call *)setup->pdata[setup->len - 1])->owner != call->owner)
            gl->output->run_start = setup->len;
        g_ptr_array_add(setup, call);
    }
}

void output_insert_creation(GlLowering *gl, Call *call)
{
    g_ptr_array_insert(gl->output->lists.setup, (int)gl->output->run_start++, call);
}

LoweredContext *output_current_context(const GlLowering *gl)
{
    return gl->output->current;
}

bool output_switches(const GlLowering *gl)
{
    return gl->output->switches;
}

Call *output_last_in_frame(const GlLowering *gl)
{
    const GPtrArray *frame = gl->output->lists.frame;
    return frame->len ? frame->pdata[frame->len - 1] : NULL;
}

/* With one context and window, the set-up has made them current already. */
static void drop_first_switch(const GlLowering *gl)
{
    const OutputLists *lists = output_lists(gl);
    Call *first = lists->frame->len ? lists->frame->pdata[0] : NULL;
    if (output_switches(gl) || gl->contexts->len != 1 || !first || command_of(first) != CMD_make_current ||
        !lists->context_state->len)
        return;
    g_ptr_array_remove_index(lists->frame, 0);
    if (lists->frame->len && !((Call *)lists->frame->pdata[0])->section)
        ((Call *)lists->frame->pdata[0])->section = first->section;
}

void output_settle(GlLowering *gl)
{
    const OutputLists *lists = output_lists(gl);
    drop_first_switch(gl);
    GPtrArray *const in_order[] = {lists->prologue, lists->setup, lists->context_state, lists->frame};
    for (size_t i = 0; i < COUNT_OF(in_order); i++)
        g_ptr_array_extend(gl->capture->calls, in_order[i], NULL, NULL);
}
