#include "capture/gl/snapshot/programs.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/encode/log.h"
#include "capture/gl/shaders/resources.h"
#include "capture/gl/shaders/uniforms.h"
#include "capture/gl/snapshot/helper.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/stale_bindings.h"
#include "capture/gl/state/parameters.h"
#include "capture/gl/track/programs.h"

#include <stdlib.h>
#include <string.h>

/* `may_fail` is for a shader's calls, of which those that give it no code compile it. */
static void record_renamed(GlRecorder *recorder, const GlLog *calls, GLuint name, bool may_fail)
{
    GlLog copy = {0};
    gl_log_copy(&copy, calls);
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&copy, entry));) {
        size_t at = entry->command == CMD_glShaderBinary ? sizeof(glShaderBinary_args) + sizeof(Tail) : 0;
        memcpy((char *)(entry + 1) + at, &name, sizeof name);
        if (may_fail && entry->command != CMD_glShaderSource && entry->command != CMD_glShaderBinary)
            RECORD(recorder, allow_failure, 0);
        gl_recorder_add_entry(recorder, entry);
    }
    gl_log_finish(&copy);
}

static void record_shader(GlRecorder *recorder, const GlRecipe *recipe, GLuint name, bool may_fail)
{
    RECORD(recorder, glCreateShader, recipe->stage, name);
    gl_recorder_add_log(recorder, &recipe->includes);
    record_renamed(recorder, &recipe->calls, name, may_fail);
}

/* The calls that give the shader its compiled form, and then any newer source. */
static void record_compiled_shader(GlRecorder *recorder, const GlObject *shader)
{
    const GlRecipe *recipe = shader->detail ? ((const GlProgramHistory *)shader->detail)->recipe : NULL;
    record_shader(recorder, recipe ? recipe : &(GlRecipe){.stage = gl_programs_shader_stage(shader->name)},
                  shader->name, !gl_get_parameter(CMD_glGetShaderiv, shader->name, GL_COMPILE_STATUS));
    char *source = gl_programs_shader_source(shader->name);
    if (source && (!recipe || recipe->source_hash != gl_memory_hash(source, strlen(source))))
        RECORD(recorder, glShaderSource, shader->name, 1, (const char *const *)&source, NULL);
    free(source);
}

void gl_snapshot_programs_record_link(GlRecorder *recorder, const GlObject *program)
{
    GlProgramHistory *history = program ? gl_programs_history(recorder->context, CLASS_program, program->name) : NULL;
    if (history && recorder->tag.phase != PHASE_FRAME)
        history->capture = recorder->context->capture;
    const GlRecipe *recipe = history ? history->recipe : NULL;
    bool linked = recipe && gl_get_parameter(CMD_glGetProgramiv, program->name, GL_LINK_STATUS);
    GLuint shaders[GL_MOST_SHADERS];
    for (size_t i = 0; recipe && i < recipe->shader_count; i++) {
        shaders[i] = gl_objects_spare_name(recorder->context);
        record_shader(recorder, recipe->shaders[i], shaders[i], !linked);
        RECORD(recorder, glAttachShader, program->name, shaders[i]);
    }
    if (recipe) {
        record_renamed(recorder, &recipe->calls, program->name, false);
        if (linked)
            gl_uniforms_record_locations(recorder, program->name);
        else
            RECORD(recorder, allow_failure, 0);
        RECORD(recorder, glLinkProgram, program->name);
        for (size_t i = 0; i < recipe->shader_count; i++) {
            RECORD(recorder, glDetachShader, program->name, shaders[i]);
            RECORD(recorder, glDeleteShader, shaders[i]);
        }
        if (linked) {
            gl_uniforms_record_names(recorder, program->name);
            gl_uniforms_record_layouts(recorder, program->name);
            gl_resources_record(recorder, program->name);
        }
    }
    if (history && (!recipe || recipe->calls.writer.size != history->pending.writer.size))
        gl_recorder_add_log(recorder, &history->pending);
}

static const GLenum assembly_targets[] = {GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB};

static GLint ask_assembly(GLenum target, GLenum name)
{
    return gl_get_parameter(CMD_glGetProgramivARB, target, name);
}

/* There are thousands of parameters, and nearly all are zero. One call covers those, for the reset. */
static void record_assembly_parameters(GlRecorder *recorder, GLenum target, bool local)
{
    static const GLfloat zeros[4];
    GLint count = ask_assembly(target, local ? GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB : GL_MAX_PROGRAM_ENV_PARAMETERS_ARB);
    if (count > 0)
        gl_recorder_add_flagged(recorder, CALL_AT_DEFAULT,
                                local ? CMD_clear_local_parameters : CMD_clear_environment_parameters,
                                &(clear_local_parameters_args){target});
    for (GLint i = 0; i < count; i++) {
        GLfloat value[4] = {0};
        if (local)
            glGetProgramLocalParameterfvARB(target, (GLuint)i, value);
        else
            glGetProgramEnvParameterfvARB(target, (GLuint)i, value);
        if (!gl_parameters_equal(value, zeros, 4))
            gl_recorder_add(recorder, local ? CMD_glProgramLocalParameter4fvARB : CMD_glProgramEnvParameter4fvARB,
                            &(glProgramEnvParameter4fvARB_args){target, (GLuint)i, value});
    }
}

static void record_assembly_string(GlRecorder *recorder, GLenum target)
{
    GLint length = ask_assembly(target, GL_PROGRAM_LENGTH_ARB);
    char *text = length > 0 ? gl_memory_for_capture((size_t)length + 1) : NULL;
    if (text) {
        glGetProgramStringARB(target, GL_PROGRAM_STRING_ARB, text);
        RECORD(recorder, glProgramStringARB, target, GL_PROGRAM_FORMAT_ASCII_ARB, length, text);
    }
    free(text);
}

/* Of the one that is bound there. */
static void record_assembly_program(GlRecorder *recorder, GLenum target, GLuint name)
{
    RECORD(recorder, glBindProgramARB, target, name);
    record_assembly_string(recorder, target);
    recorder->tag.phase = PHASE_STATE;
    RECORD_AS(recorder, CALL_PREAMBLE, glBindProgramARB, target, name);
    record_assembly_parameters(recorder, target, true);
}

static void snapshot_assembly_program(GlContext *context, GLuint name)
{
    GlRecorder recorder = gl_recorder_for(context, CLASS_assembly_program, name, PHASE_CREATE);
    RECORD(&recorder, glGenProgramsARB, 1, &name);
    for (size_t i = 0; i < COUNT_OF(assembly_targets) && glIsProgramARB(name); i++) {
        GLenum target = assembly_targets[i];
        glBindProgramARB(target, name);
        if ((GLuint)ask_assembly(target, GL_PROGRAM_BINDING_ARB) != name)
            continue;
        record_assembly_program(&recorder, target, name);
        glBindProgramARB(target, 0);
    }
}

static void snapshot_program(GlContext *context, GlObject *object)
{
    GlRecorder recorder = gl_recorder_for(context, CLASS_program, object->name, PHASE_CREATE);
    RECORD(&recorder, glCreateProgram, object->name);
    gl_names_record_label(&recorder, GL_PROGRAM, object->name);
    gl_snapshot_programs_record_link(&recorder, object);
    if (!gl_get_parameter(CMD_glGetProgramiv, object->name, GL_LINK_STATUS))
        return;
    recorder.tag.phase = PHASE_STATE;
    RECORD(&recorder, glUseProgram, object->name);
    gl_uniforms_record_values(&recorder, object->name);
}

void gl_snapshot_programs(GlContext *context)
{
    GlObjectList list = gl_objects_list(context, CLASS_shader);
    for (size_t i = 0; i < list.count; i++) {
        GlRecorder recorder = gl_recorder_for(context, CLASS_shader, list.objects[i]->name, PHASE_CREATE);
        if (!glIsShader(list.objects[i]->name))
            continue;
        record_compiled_shader(&recorder, list.objects[i]);
        gl_names_record_label(&recorder, GL_SHADER, list.objects[i]->name);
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

static const GLbitfield stage_bits[GL_STAGES] = {GL_VERTEX_SHADER_BIT,          GL_TESS_CONTROL_SHADER_BIT,
                                                 GL_TESS_EVALUATION_SHADER_BIT, GL_GEOMETRY_SHADER_BIT,
                                                 GL_FRAGMENT_SHADER_BIT,        GL_COMPUTE_SHADER_BIT};

typedef struct PipelineStages {
    GLuint programs[GL_STAGES];
} PipelineStages;

static PipelineStages snapshot_pipeline(GlContext *context, GLuint name)
{
    PipelineStages stages = {0};
    GlRecorder recorder = gl_recorder_for(context, CLASS_program_pipeline, name, PHASE_CREATE);
    RECORD(&recorder, glGenProgramPipelines, 1, &name);
    if (!glIsProgramPipeline(name))
        return stages;
    RECORD(&recorder, glBindProgramPipeline, name);
    gl_names_record_label(&recorder, GL_PROGRAM_PIPELINE, name);
    recorder.tag.phase = PHASE_STATE;
    RECORD_AS(&recorder, CALL_AT_DEFAULT, glUseProgramStages, name, GL_ALL_SHADER_BITS, 0);
    for (int stage = 0; stage < GL_STAGES; stage++) {
        stages.programs[stage] = (GLuint)gl_get_parameter(CMD_glGetProgramPipelineiv, name, gl_uniforms_stages[stage]);
        if (stages.programs[stage])
            RECORD(&recorder, glUseProgramStages, name, stage_bits[stage], stages.programs[stage]);
    }
    GLuint active = (GLuint)gl_get_parameter(CMD_glGetProgramPipelineiv, name, GL_ACTIVE_PROGRAM);
    RECORD_STATE(&recorder, !active, glActiveShaderProgram, name, active);
    return stages;
}

/* The program can see whether its own pipeline has been validated, and filling another in its context would reset its
 * subroutines. So the helper validates a twin. */
static void record_validity(GlContext *context, GLuint name, const PipelineStages *stages)
{
    GLuint twin = 0;
    glGenProgramPipelines(1, &twin);
    for (int stage = 0; stage < GL_STAGES; stage++)
        if (stages->programs[stage])
            glUseProgramStages(twin, stage_bits[stage], stages->programs[stage]);
    glValidateProgramPipeline(twin);
    GlRecorder recorder = gl_recorder_for(context, CLASS_program_pipeline, name, PHASE_STATE);
    if (gl_get_parameter(CMD_glGetProgramPipelineiv, twin, GL_VALIDATE_STATUS))
        RECORD(&recorder, check_pipeline, name);
    glDeleteProgramPipelines(1, &twin);
}

void gl_snapshot_programs_pipelines(GlContext *context)
{
    GlObjectList pipelines = gl_objects_list(context, CLASS_program_pipeline);
    PipelineStages *stages = pipelines.count ? gl_memory_for_capture(pipelines.count * sizeof *stages) : NULL;
    for (size_t i = 0; stages && i < pipelines.count; i++)
        stages[i] = snapshot_pipeline(context, pipelines.objects[i]->name);
    GlReader reader;
    if (stages && gl_helper_enter_alike(&reader, context)) {
        for (size_t i = 0; i < pipelines.count; i++)
            record_validity(context, pipelines.objects[i]->name, &stages[i]);
        gl_helper_leave(&reader);
    }
    free(stages);
    free(pipelines.objects);
}

/* For the deleted program that is bound there. */
static GLuint record_assembly_stand_in(GlContext *context, GLenum target)
{
    GLuint name = gl_objects_spare_name(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_assembly_program, name, PHASE_CREATE);
    RECORD(&recorder, glGenProgramsARB, 1, &name);
    record_assembly_program(&recorder, target, name);
    return name;
}

/* Program 0 is not read where binding it might end a deleted program. */
static void record_assembly_state(GlRecorder *recorder, GLenum target)
{
    GlContext *context = recorder->context;
    GLuint bound = (GLuint)ask_assembly(target, GL_PROGRAM_BINDING_ARB);
    const GlObject *live = gl_objects_find(context, CLASS_assembly_program, bound);
    if (bound && !live) {
        bound = record_assembly_stand_in(context, target);
    } else if (gl_objects_may_be_stale(context, live)) {
        gl_stale_bindings_check(recorder, CLASS_assembly_program, bound, 0);
    } else {
        glBindProgramARB(target, 0);
        RECORD_STATE(recorder, !bound, glBindProgramARB, target, 0);
        record_assembly_string(recorder, target);
        record_assembly_parameters(recorder, target, true);
        glBindProgramARB(target, bound);
    }
    if (bound)
        RECORD(recorder, glBindProgramARB, target, bound);
    record_assembly_parameters(recorder, target, false);
}

static bool has_pipelines(GlContext *context)
{
    GlObjectList pipelines = gl_objects_list(context, CLASS_program_pipeline);
    free(pipelines.objects);
    return pipelines.count > 0;
}

void gl_snapshot_programs_state(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    for (size_t i = 0; context->flavour == ON_COMPAT && i < COUNT_OF(assembly_targets); i++)
        if (gl_get_supports(assembly_targets[i]))
            record_assembly_state(recorder, assembly_targets[i]);
    if (!gl_get_supports(GL_CURRENT_PROGRAM))
        return;
    gl_recorder_add_log(recorder, gl_programs_named_strings(context->group));
    GLuint program = (GLuint)gl_get_integer(GL_CURRENT_PROGRAM),
           pipeline = (GLuint)gl_get_integer(GL_PROGRAM_PIPELINE_BINDING);
    if (program && !gl_get_parameter(CMD_glGetProgramiv, program, GL_LINK_STATUS))
        gl_recorder_warn(recorder, WARNING_STATE_NOT_READ, "program %u is in use as it was before a link that failed",
                         program);
    /* Mesa does not unbind a pipeline while a program is in use. */
    if (!pipeline && has_pipelines(context))
        RECORD_STATE(recorder, true, glUseProgram, 0);
    if (gl_get_supports(GL_PROGRAM_PIPELINE_BINDING))
        RECORD_STATE(recorder, !pipeline, glBindProgramPipeline, pipeline);
    RECORD_STATE(recorder, !program, glUseProgram, program);
    for (int stage = 0; stage < GL_STAGES; stage++) {
        GLuint indices[GL_MOST_SUBROUTINES];
        GLsizei count = gl_uniforms_read_subroutines(stage, indices);
        if (count)
            RECORD(recorder, glUniformSubroutinesuiv, gl_uniforms_stages[stage], count, indices);
    }
}
