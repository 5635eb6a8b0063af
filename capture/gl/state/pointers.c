#include "capture/gl/state/pointers.h"

#include "capture/gl/driver/get.h"

void gl_pointers_record_unit(GlRecorder *recorder)
{
    RECORD_AS(recorder, CALL_SELECTOR, glClientActiveTexture, (GLenum)gl_get_integer(GL_CLIENT_ACTIVE_TEXTURE));
}

static void record_generic_pointer(GlRecorder *recorder, const GlArray *a, Extent extent)
{
    if (a->is_long)
        RECORD_DATA(recorder, extent, glVertexAttribLPointer, a->index, a->size, a->type, a->stride, a->pointer);
    else if (a->integer)
        RECORD_DATA(recorder, extent, glVertexAttribIPointer, a->index, a->size, a->type, a->stride, a->pointer);
    else
        RECORD_DATA(recorder, extent, glVertexAttribPointer, a->index, a->size, a->type, a->normalized, a->stride,
                    a->pointer);
}

void gl_pointers_record_select(GlRecorder *recorder, const GlArray *array)
{
    if (gl_array_selects_unit(array))
        RECORD_AS(recorder, CALL_SELECTOR, glClientActiveTexture, GL_TEXTURE0 + array->index);
}

void gl_pointers_record(GlRecorder *recorder, const GlArray *array, Extent extent)
{
    const GlArrayKind *kind = array->kind;
    if (!kind)
        record_generic_pointer(recorder, array, extent);
    else if (kind->size)
        gl_recorder_add_measured(recorder, extent, kind->command,
                                 &(glVertexPointer_args){array->size, array->type, array->stride, array->pointer});
    else if (kind->type)
        gl_recorder_add_measured(recorder, extent, kind->command,
                                 &(glNormalPointer_args){array->type, array->stride, array->pointer});
    else
        RECORD_DATA(recorder, extent, glEdgeFlagPointer, array->stride, array->pointer);
}

void gl_pointers_record_enable(GlRecorder *recorder, const GlArray *array)
{
    unsigned flags = array->enabled ? 0 : CALL_AT_DEFAULT;
    if (array->kind)
        gl_recorder_add_flagged(recorder, flags, array->enabled ? CMD_glEnableClientState : CMD_glDisableClientState,
                                &(glEnableClientState_args){array->kind->enable});
    else
        gl_recorder_add_flagged(recorder, flags,
                                array->enabled ? CMD_glEnableVertexAttribArray : CMD_glDisableVertexAttribArray,
                                &(glEnableVertexAttribArray_args){array->index});
}
