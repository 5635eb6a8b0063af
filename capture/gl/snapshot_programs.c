/* Programs of every kind: GLSL, assembly, and pipelines of the first. */
#include "capture/gl/snapshot.h"

#include "capture/gl/programs.h"
#include "capture/gl/state.h"

#include <stdlib.h>

static const GLenum assembly_targets[] = {GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB};

static GLint ask_assembly(GLenum target, GLenum name)
{
    return gl_parameter(CMD_glGetProgramivARB, target, name);
}

/* There are thousands, and nearly all are zero. One call covers those, for the reset. */
static void record_assembly_parameters(GlRecorder *recorder, GLenum target, bool local)
{
    static const GLfloat zeros[4];
    GLint count = ask_assembly(target, local ? GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB : GL_MAX_PROGRAM_ENV_PARAMETERS_ARB);
    if (count > 0)
        gl_record_flagged(recorder, CALL_AT_DEFAULT,
                          local ? CMD_clear_local_parameters : CMD_clear_environment_parameters,
                          &(clear_local_parameters_args){target});
    for (GLint i = 0; i < count; i++) {
        GLfloat value[4] = {0};
        if (local)
            glGetProgramLocalParameterfvARB(target, (GLuint)i, value);
        else
            glGetProgramEnvParameterfvARB(target, (GLuint)i, value);
        if (!gl_floats_equal(value, zeros, 4))
            gl_record(recorder, local ? CMD_glProgramLocalParameter4fvARB : CMD_glProgramEnvParameter4fvARB,
                      &(glProgramEnvParameter4fvARB_args){target, (GLuint)i, value});
    }
}

static void record_assembly_string(GlRecorder *recorder, GLenum target)
{
    GLint length = ask_assembly(target, GL_PROGRAM_LENGTH_ARB);
    char *text = length > 0 ? gl_capture_alloc((size_t)length + 1) : NULL;
    if (text) {
        glGetProgramStringARB(target, GL_PROGRAM_STRING_ARB, text);
        RECORD(recorder, glProgramStringARB, target, GL_PROGRAM_FORMAT_ASCII_ARB, length, text);
    }
    free(text);
}

static void snapshot_assembly_program(GlContext *context, GLuint name)
{
    GlRecorder recorder = gl_recorder(context, CLASS_assembly_program, name, PHASE_CREATE);
    RECORD(&recorder, glGenProgramsARB, 1, &name);
    for (size_t i = 0; i < COUNT_OF(assembly_targets) && glIsProgramARB(name); i++) {
        GLenum target = assembly_targets[i];
        glBindProgramARB(target, name);
        if ((GLuint)ask_assembly(target, GL_PROGRAM_BINDING_ARB) != name)
            continue;
        RECORD(&recorder, glBindProgramARB, target, name);
        record_assembly_string(&recorder, target);
        recorder.tag.phase = PHASE_STATE;
        RECORD_AS(&recorder, CALL_PREAMBLE, glBindProgramARB, target, name);
        record_assembly_parameters(&recorder, target, true);
        glBindProgramARB(target, 0);
    }
}

static void snapshot_program(GlContext *context, GlObject *object)
{
    GlRecorder recorder = gl_recorder(context, CLASS_program, object->name, PHASE_CREATE);
    RECORD(&recorder, glCreateProgram, object->name);
    gl_record_label(&recorder, GL_PROGRAM, object->name);
    gl_program_record(&recorder, object);
    if (!gl_parameter(CMD_glGetProgramiv, object->name, GL_LINK_STATUS))
        return;
    recorder.tag.phase = PHASE_STATE;
    RECORD(&recorder, glUseProgram, object->name);
    gl_program_record_values(&recorder, object->name);
}

void gl_snapshot_programs(GlContext *context)
{
    GlObjectList list = gl_objects_list(context, CLASS_shader);
    for (size_t i = 0; i < list.count; i++) {
        GlRecorder recorder = gl_recorder(context, CLASS_shader, list.objects[i]->name, PHASE_CREATE);
        if (!glIsShader(list.objects[i]->name))
            continue;
        gl_shader_record(&recorder, list.objects[i]);
        gl_record_label(&recorder, GL_SHADER, list.objects[i]->name);
    }
    free(list.objects);

    list = gl_objects_list(context, CLASS_program);
    for (size_t i = 0; i < list.count; i++)
        if (glIsProgram(list.objects[i]->name))
            snapshot_program(context, list.objects[i]);
    free(list.objects);

    list = gl_objects_list(context, CLASS_assembly_program);
    for (size_t i = 0; i < list.count; i++)
        snapshot_assembly_program(context, list.objects[i]->name);
    free(list.objects);
}

static void snapshot_pipeline(GlContext *context, GLuint name)
{
    static const GLbitfield bits[GL_STAGES] = {GL_VERTEX_SHADER_BIT,          GL_TESS_CONTROL_SHADER_BIT,
                                               GL_TESS_EVALUATION_SHADER_BIT, GL_GEOMETRY_SHADER_BIT,
                                               GL_FRAGMENT_SHADER_BIT,        GL_COMPUTE_SHADER_BIT};
    GlRecorder recorder = gl_recorder(context, CLASS_program_pipeline, name, PHASE_CREATE);
    RECORD(&recorder, glGenProgramPipelines, 1, &name);
    if (!glIsProgramPipeline(name))
        return;
    RECORD(&recorder, glBindProgramPipeline, name);
    gl_record_label(&recorder, GL_PROGRAM_PIPELINE, name);
    recorder.tag.phase = PHASE_STATE;
    RECORD_AS(&recorder, CALL_AT_DEFAULT, glUseProgramStages, name, GL_ALL_SHADER_BITS, 0);
    for (int stage = 0; stage < GL_STAGES; stage++) {
        GLuint program = (GLuint)gl_parameter(CMD_glGetProgramPipelineiv, name, gl_stages[stage]);
        if (program)
            RECORD(&recorder, glUseProgramStages, name, bits[stage], program);
    }
    GLuint active = (GLuint)gl_parameter(CMD_glGetProgramPipelineiv, name, GL_ACTIVE_PROGRAM);
    RECORD_STATE(&recorder, !active, glActiveShaderProgram, name, active);
}

void gl_snapshot_pipelines(GlContext *context)
{
    GlObjectList pipelines = gl_objects_list(context, CLASS_program_pipeline);
    for (size_t i = 0; i < pipelines.count; i++)
        snapshot_pipeline(context, pipelines.objects[i]->name);
    free(pipelines.objects);
}

static void record_assembly_state(GlRecorder *recorder, GLenum target)
{
    GLuint bound = (GLuint)ask_assembly(target, GL_PROGRAM_BINDING_ARB);
    bool live = !bound || gl_bound_name(recorder, CLASS_assembly_program, (GLint)bound, 0);
    if (live) {
        glBindProgramARB(target, 0);
        RECORD_STATE(recorder, !bound, glBindProgramARB, target, 0);
        record_assembly_string(recorder, target);
        record_assembly_parameters(recorder, target, true);
        glBindProgramARB(target, bound);
    }
    if (live && bound)
        RECORD(recorder, glBindProgramARB, target, bound);
    record_assembly_parameters(recorder, target, false);
}

void gl_record_program_state(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    for (size_t i = 0; context->flavour == ON_COMPAT && i < COUNT_OF(assembly_targets); i++)
        if (gl_supports(assembly_targets[i]))
            record_assembly_state(recorder, assembly_targets[i]);
    if (!gl_supports(GL_CURRENT_PROGRAM))
        return;
    gl_record_log(recorder, &context->group->named_strings);
    GLuint program = (GLuint)gl_integer(GL_CURRENT_PROGRAM), pipeline = (GLuint)gl_integer(GL_PROGRAM_PIPELINE_BINDING);
    if (program && !gl_parameter(CMD_glGetProgramiv, program, GL_LINK_STATUS))
        gl_record_problem(recorder, WARNING_STATE_NOT_READ, "program %u is in use as it was before a link that failed",
                          program);
    if (gl_supports(GL_PROGRAM_PIPELINE_BINDING))
        RECORD_STATE(recorder, !pipeline, glBindProgramPipeline, pipeline);
    RECORD_STATE(recorder, !program, glUseProgram, program);
    for (int stage = 0; stage < GL_STAGES; stage++) {
        GLuint indices[GL_MOST_SUBROUTINES];
        GLsizei count = gl_read_subroutines(stage, indices);
        if (count)
            RECORD(recorder, glUniformSubroutinesuiv, gl_stages[stage], count, indices);
    }
}
