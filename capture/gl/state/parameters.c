#include "capture/gl/state/parameters.h"

#include "capture/gl/driver/get.h"

#include <math.h>
#include <string.h>

bool gl_parameters_equal(const GLfloat *a, const GLfloat *b, int count)
{
    return memcmp(a, b, count * sizeof *a) == 0;
}

bool gl_parameters_are_integers(const GLfloat values[4])
{
    for (int i = 0; i < 4; i++)
        if (fpclassify(values[i]) == FP_SUBNORMAL || isnan(values[i]))
            return true;
    return false;
}

void gl_parameters_record_one(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject,
                              GlParameter row)
{
    union {
        GLint integers[4];
        GLfloat floats[4];
    } value = {.integers = {GL_UNANSWERED}};
    if (!(row.flavours & recorder->context->flavour))
        return;
    ((void (*)(GLuint, GLenum, void *))gl_driver(row.floats ? commands->get_floats : commands->get_integers))(
        subject, row.name, &value);
    if (value.integers[0] == GL_UNANSWERED)
        return;
    bool initial = row.floats ? gl_parameters_equal(value.floats, row.initial, row.floats)
                              : (GLfloat)value.integers[0] == row.initial[0];
    unsigned flags = initial ? CALL_AT_DEFAULT : 0;
    if (!row.floats)
        gl_recorder_add_flagged(recorder, flags, commands->set_integer,
                                &(glTexParameteri_args){subject, row.name, value.integers[0]});
    else if (row.floats == 1)
        gl_recorder_add_flagged(recorder, flags, commands->set_float,
                                &(glTexParameterf_args){subject, row.name, value.floats[0]});
    else
        gl_recorder_add_flagged(recorder, flags, commands->set_floats,
                                &(glTexParameterfv_args){subject, row.name, value.floats});
}

void gl_parameters_record(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject,
                          const GlParameter *rows)
{
    for (; rows->name; rows++)
        gl_parameters_record_one(recorder, commands, subject, *rows);
}

void gl_parameters_record_capability(GlRecorder *recorder, GLenum capability, bool initial)
{
    glGetError();
    bool enabled = glIsEnabled(capability);
    if (glGetError() == GL_NO_ERROR)
        gl_recorder_add_flagged(recorder, enabled == initial ? CALL_AT_DEFAULT : 0,
                                enabled ? CMD_glEnable : CMD_glDisable, &(glEnable_args){capability});
}
