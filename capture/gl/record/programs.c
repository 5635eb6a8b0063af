#include "capture/gl/record/programs.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/shaders/resources.h"
#include "capture/gl/shaders/uniforms.h"
#include "capture/gl/snapshot/programs.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/track/programs.h"

/* The set-up links a program with shaders of its own, and leaves none attached. So before the frame attaches, detaches
 * or links, the program's own are attached. */
static void record_attached_shaders(GlContext *context, GLuint program)
{
    GlProgramHistory *history = gl_programs_history(context, CLASS_program, program);
    if (!history || history->capture != context->capture || !glIsProgram(program))
        return;
    history->capture = 0;
    GLuint shaders[GL_MOST_SHADERS];
    GLsizei count = 0;
    glGetAttachedShaders(program, GL_MOST_SHADERS, &count, shaders);
    for (GLsizei i = 0; i < count; i++)
        RECORD(context->frame, glAttachShader, program, shaders[i]);
}

void gl_record_programs_attach(GlCall *call)
{
    record_attached_shaders(call->context, *(const GLuint *)call->args);
    gl_recorder_add_call(call->context->frame, call);
    gl_execute(call);
}

static bool has_failed(const GlCall *call)
{
    gl_errors_suppress(call->context);
    bool failed = gl_call_field(call, FIELD_string)
                      ? gl_get_integer(GL_PROGRAM_ERROR_POSITION_ARB) != -1
                      : !gl_get_parameter(CMD_glGetShaderiv, *(const GLuint *)call->args, GL_COMPILE_STATUS);
    gl_errors_restore(call->context);
    return failed;
}

/* Of GLSL, SPIR-V or assembly. */
void gl_record_programs_compile(GlCall *call)
{
    GlRecorder *frame = call->context->frame;
    GlRecordHandler *record = gl_hooks[call->id].record;
    if (!record)
        gl_recorder_add_flagged(frame, CALL_ATTEMPT, call->id, call->args);
    gl_execute(call);
    if (!call->context->in_primitive && has_failed(call))
        RECORD(frame, allow_failure, 0);
    if (record)
        record(call, frame);
    else
        gl_recorder_add_call(frame, call);
}

void gl_record_programs_link(GlCall *call)
{
    GlRecorder *frame = call->context->frame;
    GLuint program = *(const GLuint *)call->args;
    record_attached_shaders(call->context, program);
    gl_recorder_add_flagged(frame, CALL_ATTEMPT, call->id, call->args);
    gl_execute(call);
    gl_errors_suppress(call->context);
    bool linked = gl_get_parameter(CMD_glGetProgramiv, program, GL_LINK_STATUS);
    if (linked)
        gl_uniforms_record_locations(frame, program);
    else
        RECORD(frame, allow_failure, 0);
    gl_recorder_add_call(frame, call);
    if (linked) {
        gl_uniforms_record_names(frame, program);
        gl_uniforms_record_layouts(frame, program);
        gl_resources_record(frame, program);
    }
    gl_errors_restore(call->context);
}

static void record_from_sources(GlContext *context, GLuint program)
{
    gl_errors_suppress(context);
    gl_snapshot_programs_record_link(context->frame, gl_objects_find(context, CLASS_program, program));
    gl_errors_restore(context);
}

void gl_record_programs_create(GlCall *call)
{
    gl_execute(call);
    GLuint program = ((const glCreateShaderProgramv_args *)call->args)->result;
    if (program)
        RECORD(call->context->frame, glCreateProgram, program);
    record_from_sources(call->context, program);
}

void gl_record_programs_load_binary(GlCall *call)
{
    gl_programs_load_binary(call);
    record_from_sources(call->context, ((const glProgramBinary_args *)call->args)->program);
}
