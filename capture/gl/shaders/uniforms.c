#include "capture/gl/shaders/uniforms.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 1024, INDEX_ROOM = 16, MOST_COMPONENTS = 16 };

const GLenum gl_uniforms_stages[GL_STAGES] = {GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER,
                                              GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER,     GL_COMPUTE_SHADER};

typedef struct UniformCommands {
    GLenum type;
    uint32_t get, set_array, set_one; /* the last is 0 if there is no such command */
    int size;                         /* in bytes */
    bool is_matrix;
} UniformCommands;

#define VECTOR(type, n, suffix)                                                                                        \
    {                                                                                                                  \
        type, CMD_glGetUniform##suffix##v, CMD_glUniform##n##suffix##v, CMD_glUniform##n##suffix, 4 * (n), false       \
    }
#define WIDE(type, n, suffix)                                                                                          \
    {                                                                                                                  \
        type, CMD_glGetUniform##suffix, CMD_glUniform##n##suffix, 0, 8 * (n), false                                    \
    }
#define MATRIX(shape, n)                                                                                               \
    {GL_FLOAT_MAT##shape, CMD_glGetUniformfv, CMD_glUniformMatrix##shape##fv, 0, 4 * (n), true},                       \
    {                                                                                                                  \
        GL_DOUBLE_MAT##shape, CMD_glGetUniformdv, CMD_glUniformMatrix##shape##dv, 0, 8 * (n), true                     \
    }

/* The first serves for samplers and images too. */
static const UniformCommands types[] = {
    VECTOR(GL_INT, 1, i),
    VECTOR(GL_INT_VEC2, 2, i),
    VECTOR(GL_INT_VEC3, 3, i),
    VECTOR(GL_INT_VEC4, 4, i),
    VECTOR(GL_BOOL, 1, i),
    VECTOR(GL_BOOL_VEC2, 2, i),
    VECTOR(GL_BOOL_VEC3, 3, i),
    VECTOR(GL_BOOL_VEC4, 4, i),
    VECTOR(GL_UNSIGNED_INT, 1, ui),
    VECTOR(GL_UNSIGNED_INT_VEC2, 2, ui),
    VECTOR(GL_UNSIGNED_INT_VEC3, 3, ui),
    VECTOR(GL_UNSIGNED_INT_VEC4, 4, ui),
    VECTOR(GL_FLOAT, 1, f),
    VECTOR(GL_FLOAT_VEC2, 2, f),
    VECTOR(GL_FLOAT_VEC3, 3, f),
    VECTOR(GL_FLOAT_VEC4, 4, f),
    WIDE(GL_DOUBLE, 1, dv),
    WIDE(GL_DOUBLE_VEC2, 2, dv),
    WIDE(GL_DOUBLE_VEC3, 3, dv),
    WIDE(GL_DOUBLE_VEC4, 4, dv),
    WIDE(GL_INT64_ARB, 1, i64vARB),
    WIDE(GL_INT64_VEC2_ARB, 2, i64vARB),
    WIDE(GL_INT64_VEC3_ARB, 3, i64vARB),
    WIDE(GL_INT64_VEC4_ARB, 4, i64vARB),
    WIDE(GL_UNSIGNED_INT64_ARB, 1, ui64vARB),
    WIDE(GL_UNSIGNED_INT64_VEC2_ARB, 2, ui64vARB),
    WIDE(GL_UNSIGNED_INT64_VEC3_ARB, 3, ui64vARB),
    WIDE(GL_UNSIGNED_INT64_VEC4_ARB, 4, ui64vARB),
    MATRIX(2, 4),
    MATRIX(3, 9),
    MATRIX(4, 16),
    MATRIX(2x3, 6),
    MATRIX(2x4, 8),
    MATRIX(3x2, 6),
    MATRIX(3x4, 12),
    MATRIX(4x2, 8),
    MATRIX(4x3, 12),
};

typedef struct ActiveUniform {
    char name[LONGEST_NAME + INDEX_ROOM];
    size_t stem; /* its length without the last index */
    GLint count, location;
    GLenum type;
} ActiveUniform;

static GLint ask(GLuint program, GLenum name)
{
    return gl_get_parameter(CMD_glGetProgramiv, program, name);
}

static GLint ask_resource(GLuint program, GLenum interface, GLint index, GLenum name, GLint fallback)
{
    glGetProgramResourceiv(program, interface, (GLuint)index, 1, &name, 1, NULL, &fallback);
    return fallback;
}

static GLint count_resources(GLuint program, GLenum interface)
{
    return gl_get_parameter_at(CMD_glGetProgramInterfaceiv, program, interface, GL_ACTIVE_RESOURCES);
}

static size_t stem_length(const char *name)
{
    size_t length = strlen(name);
    return length > 3 && strcmp(name + length - 3, "[0]") == 0 ? length - 3 : length;
}

/* SPIR-V has locations and no names. */
static bool find_uniform(GLuint program, GLint index, ActiveUniform *uniform)
{
    uniform->name[0] = '\0';
    uniform->count = 0;
    glGetActiveUniform(program, (GLuint)index, LONGEST_NAME, NULL, &uniform->count, &uniform->type, uniform->name);
    uniform->stem = stem_length(uniform->name);
    uniform->location = uniform->stem ? glGetUniformLocation(program, uniform->name)
                                      : ask_resource(program, GL_UNIFORM, index, GL_LOCATION, -1);
    return uniform->location >= 0 && uniform->count > 0;
}

/* Leaves the element's name in `uniform`. */
static GLint find_element(GLuint program, ActiveUniform *uniform, GLint element)
{
    if (!uniform->stem || element == 0)
        return uniform->location + element;
    snprintf(uniform->name + uniform->stem, INDEX_ROOM, "[%d]", element);
    return glGetUniformLocation(program, uniform->name);
}

/* A bit for the number that ARB_vertex_program lets this built-in attribute share with a generic one, or 0. */
static uint32_t reserved_by(const char *name)
{
    static const char *const names[] = {"gl_Vertex",
                                        "",
                                        "gl_Normal",
                                        "gl_Color",
                                        "gl_SecondaryColor",
                                        "gl_FogCoord",
                                        "",
                                        "",
                                        "gl_MultiTexCoord0",
                                        "gl_MultiTexCoord1",
                                        "gl_MultiTexCoord2",
                                        "gl_MultiTexCoord3",
                                        "gl_MultiTexCoord4",
                                        "gl_MultiTexCoord5",
                                        "gl_MultiTexCoord6",
                                        "gl_MultiTexCoord7"};
    for (size_t i = 0; name[0] && i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return 1U << i;
    return 0;
}

static GLint columns_of(GLenum type)
{
    static const GLenum matrices[][6] = {
        {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4, GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT2x4},
        {GL_FLOAT_MAT3, GL_FLOAT_MAT3x2, GL_FLOAT_MAT3x4, GL_DOUBLE_MAT3, GL_DOUBLE_MAT3x2, GL_DOUBLE_MAT3x4},
        {GL_FLOAT_MAT4, GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_DOUBLE_MAT4, GL_DOUBLE_MAT4x2, GL_DOUBLE_MAT4x3},
    };
    for (size_t i = 0; i < COUNT_OF(matrices); i++)
        for (size_t j = 0; j < COUNT_OF(*matrices); j++)
            if (matrices[i][j] == type)
                return (GLint)i + 2;
    return 1;
}

static void record_attributes(GlRecorder *recorder, GLuint program)
{
    attributes_are_args note = {.program = program};
    for (GLint i = 0, count = ask(program, GL_ACTIVE_ATTRIBUTES); i < count; i++) {
        char name[LONGEST_NAME] = "";
        GLint size = 0;
        GLenum type = GL_NONE;
        glGetActiveAttrib(program, (GLuint)i, sizeof name, NULL, &size, &type, name);
        name[stem_length(name)] = '\0';
        GLint location = name[0] && strncmp(name, "gl_", 3) != 0 ? glGetAttribLocation(program, name) : -1;
        if (location >= 0)
            RECORD(recorder, glBindAttribLocation, program, (GLuint)location, name);
        note.reserved |= reserved_by(name);
        for (GLint at = location; at >= 0 && at < location + size * columns_of(type) && at < 32; at++) {
            note.active |= 1U << at;
            note.joined |= at > location ? 1U << at : 0;
        }
    }
    gl_recorder_add(recorder, CMD_attributes_are, &note);
}

void gl_uniforms_record_locations(GlRecorder *recorder, GLuint program)
{
    char name[LONGEST_NAME];
    record_attributes(recorder, program);
    GLint outputs = recorder->context->flavour & ON_DESKTOP ? count_resources(program, GL_PROGRAM_OUTPUT) : 0;
    for (GLint i = 0; outputs > 1 && i < outputs; i++) {
        name[0] = '\0';
        glGetProgramResourceName(program, GL_PROGRAM_OUTPUT, (GLuint)i, sizeof name, NULL, name);
        name[stem_length(name)] = '\0';
        GLint location = name[0] ? glGetFragDataLocation(program, name) : -1;
        if (location >= 0 && ask_resource(program, GL_PROGRAM_OUTPUT, i, GL_LOCATION_INDEX, -1) == 0)
            RECORD(recorder, glBindFragDataLocation, program, (GLuint)location, name);
    }
}

static void record_subroutine_names(GlRecorder *recorder, GLuint program)
{
    char name[LONGEST_NAME];
    for (int stage = 0; stage < GL_STAGES && gl_get_supports(GL_MAX_SUBROUTINES); stage++) {
        GLint count =
            gl_get_parameter_at(CMD_glGetProgramStageiv, program, gl_uniforms_stages[stage], GL_ACTIVE_SUBROUTINES);
        for (GLint i = 0; i < count; i++) {
            name[0] = '\0';
            glGetActiveSubroutineName(program, gl_uniforms_stages[stage], (GLuint)i, sizeof name, NULL, name);
            if (name[0])
                RECORD(recorder, glGetSubroutineIndex, program, gl_uniforms_stages[stage], name,
                       glGetSubroutineIndex(program, gl_uniforms_stages[stage], name));
        }
    }
}

void gl_uniforms_record_names(GlRecorder *recorder, GLuint program)
{
    ActiveUniform uniform;
    for (GLint i = 0, count = ask(program, GL_ACTIVE_UNIFORMS); i < count; i++) {
        if (!find_uniform(program, i, &uniform) || !uniform.stem)
            continue;
        for (GLint element = 0; element < uniform.count; element++) {
            GLint location = find_element(program, &uniform, element);
            if (location >= 0)
                RECORD(recorder, glGetUniformLocation, program, uniform.name, location);
        }
    }
    char *name = uniform.name;
    for (GLint i = 0, count = ask(program, GL_ACTIVE_UNIFORM_BLOCKS); i < count; i++) {
        name[0] = '\0';
        glGetActiveUniformBlockName(program, (GLuint)i, LONGEST_NAME, NULL, name);
        if (name[0])
            RECORD(recorder, glGetUniformBlockIndex, program, name, (GLuint)i);
    }
    for (GLint i = 0, count = count_resources(program, GL_SHADER_STORAGE_BLOCK); i < count; i++) {
        name[0] = '\0';
        glGetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, (GLuint)i, LONGEST_NAME, NULL, name);
        if (name[0])
            RECORD(recorder, glGetProgramResourceIndex, program, GL_SHADER_STORAGE_BLOCK, name, (GLuint)i);
    }
    record_subroutine_names(recorder, program);
}

enum { COUNT, OFFSET, STRIDE, MATRIX_STRIDE, OUTER_COUNT, OUTER_STRIDE, PROPERTIES };

/* Uniform blocks are older than program interfaces, so they are asked about in their own way. */
static void ask_member(GLuint program, GLenum interface, GLuint index, char *name, GLint answers[PROPERTIES])
{
    static const GLenum of_uniform[] = {GL_UNIFORM_SIZE, GL_UNIFORM_OFFSET, GL_UNIFORM_ARRAY_STRIDE,
                                        GL_UNIFORM_MATRIX_STRIDE};
    static const GLenum of_variable[PROPERTIES] = {GL_ARRAY_SIZE,           GL_OFFSET,
                                                   GL_ARRAY_STRIDE,         GL_MATRIX_STRIDE,
                                                   GL_TOP_LEVEL_ARRAY_SIZE, GL_TOP_LEVEL_ARRAY_STRIDE};
    if (interface == GL_UNIFORM_BLOCK) {
        glGetActiveUniform(program, index, LONGEST_NAME, NULL, &(GLint){0}, &(GLenum){0}, name);
        for (size_t i = 0; i < COUNT_OF(of_uniform); i++)
            glGetActiveUniformsiv(program, 1, &index, of_uniform[i], &answers[i]);
    } else {
        glGetProgramResourceName(program, GL_BUFFER_VARIABLE, index, LONGEST_NAME, NULL, name);
        glGetProgramResourceiv(program, GL_BUFFER_VARIABLE, index, PROPERTIES, of_variable, PROPERTIES, NULL, answers);
    }
}

/* The name is to be freed, and is null if memory runs out. */
static MemberLayout read_member(GLuint program, GLenum interface, GLuint index)
{
    char name[LONGEST_NAME] = "";
    GLint answers[PROPERTIES] = {0};
    ask_member(program, interface, index, name, answers);
    char *copy = gl_memory_for_capture(strlen(name) + 1);
    MemberLayout member = {.name = copy ? memcpy(copy, name, strlen(name) + 1) : NULL,
                           .offset = answers[OFFSET],
                           .matrix_stride = answers[MATRIX_STRIDE]};
    if (answers[STRIDE] > 0) {
        member.count = answers[COUNT] ? answers[COUNT] : -1;
        member.stride = answers[STRIDE];
    }
    /* Some drivers describe a plain array as its own outer one. */
    const char *bracket = strchr(name, ']');
    if (answers[OUTER_STRIDE] > 0 && bracket && bracket[1]) {
        member.outer_count = answers[OUTER_COUNT] ? answers[OUTER_COUNT] : -1;
        member.outer_stride = answers[OUTER_STRIDE];
    }
    return member;
}

static void ask_block(GLuint program, GLenum interface, GLuint block, bool for_members, GLint count, GLint *answers)
{
    if (interface == GL_UNIFORM_BLOCK)
        glGetActiveUniformBlockiv(
            program, block, for_members ? GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES : GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS,
            answers);
    else
        glGetProgramResourceiv(program, interface, block, 1,
                               &(GLenum){for_members ? GL_ACTIVE_VARIABLES : GL_NUM_ACTIVE_VARIABLES}, count, NULL,
                               answers);
}

/* SPIR-V has no names, and gives every offset itself. */
static void record_block(GlRecorder *recorder, GLuint program, GLenum interface, GLuint block)
{
    char name[LONGEST_NAME] = "";
    GLint count = 0;
    if (interface == GL_UNIFORM_BLOCK)
        glGetActiveUniformBlockName(program, block, sizeof name, NULL, name);
    else
        glGetProgramResourceName(program, interface, block, sizeof name, NULL, name);
    ask_block(program, interface, block, false, 1, &count);
    size_t size = name[0] && count > 0 ? (size_t)count * (sizeof(MemberLayout) + sizeof(GLint)) : 0;
    MemberLayout *members = size ? gl_memory_for_capture(size) : NULL;
    if (!members)
        return;
    memset(members, 0, size);
    GLint *indices = (GLint *)(members + count);
    ask_block(program, interface, block, true, count, indices);
    for (GLint i = 0; i < count; i++)
        members[i] = read_member(program, interface, (GLuint)indices[i]);
    RECORD(recorder, block_layout, program, interface, name, count, members);
    for (GLint i = 0; i < count; i++)
        free((char *)members[i].name);
    free(members);
}

static void record_subroutine_uniforms(GlRecorder *recorder, GLuint program, GLenum stage)
{
    GLint count = gl_get_parameter_at(CMD_glGetProgramStageiv, program, stage, GL_ACTIVE_SUBROUTINE_UNIFORMS);
    for (GLint i = 0; count > 1 && i < count; i++) {
        char name[LONGEST_NAME + INDEX_ROOM] = "";
        GLint size = 1;
        glGetActiveSubroutineUniformName(program, stage, (GLuint)i, LONGEST_NAME, NULL, name);
        glGetActiveSubroutineUniformiv(program, stage, (GLuint)i, GL_UNIFORM_SIZE, &size);
        size_t stem = stem_length(name);
        for (GLint element = 0; stem && element < size; element++) {
            if (size > 1)
                snprintf(name + stem, INDEX_ROOM, "[%d]", element);
            GLint location = glGetSubroutineUniformLocation(program, stage, name);
            if (location >= 0)
                RECORD(recorder, subroutine_location, program, stage, name, location);
        }
    }
}

void gl_uniforms_record_layouts(GlRecorder *recorder, GLuint program)
{
    for (GLint i = 0, count = ask(program, GL_ACTIVE_UNIFORM_BLOCKS); i < count; i++)
        record_block(recorder, program, GL_UNIFORM_BLOCK, (GLuint)i);
    GLint storage_blocks = count_resources(program, GL_SHADER_STORAGE_BLOCK);
    for (GLint i = 0; i < storage_blocks; i++)
        record_block(recorder, program, GL_SHADER_STORAGE_BLOCK, (GLuint)i);
    for (int stage = 0; stage < GL_STAGES && gl_get_supports(GL_MAX_SUBROUTINES); stage++)
        record_subroutine_uniforms(recorder, program, gl_uniforms_stages[stage]);
}

static const UniformCommands *type_of(GLenum type)
{
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].type == type)
            return &types[i];
    return &types[0];
}

static void record_uniform(GlRecorder *recorder, GLuint program, ActiveUniform *uniform)
{
    const UniformCommands *type = type_of(uniform->type);
    char *values = gl_memory_for_capture((size_t)type->size * uniform->count);
    if (!values)
        return;
    memset(values, 0, (size_t)type->size * uniform->count);
    for (GLint element = 0; element < uniform->count; element++)
        ((void (*)(GLuint, GLint, void *))gl_driver(type->get))(program, find_element(program, uniform, element),
                                                                values + (size_t)element * type->size);
    if (type->is_matrix) {
        gl_recorder_add(recorder, type->set_array,
                        &(glUniformMatrix4fv_args){uniform->location, uniform->count, GL_FALSE, (void *)values});
    } else if (uniform->count > 1 || !type->set_one) {
        gl_recorder_add(recorder, type->set_array,
                        &(glUniform4fv_args){uniform->location, uniform->count, (void *)values});
    } else {
        GLint args[5] = {uniform->location};
        memcpy(args + 1, values, (size_t)type->size);
        gl_recorder_add(recorder, type->set_one, args);
    }
    free(values);
}

/* Zeros are recorded too, since a shader may give its uniforms other initial values. */
void gl_uniforms_record_values(GlRecorder *recorder, GLuint program)
{
    bool desktop = recorder->context->flavour & ON_DESKTOP;
    ActiveUniform uniform;
    for (GLint i = 0, count = ask(program, GL_ACTIVE_UNIFORMS); i < count; i++)
        /* In ES only the shader can say which unit an image has. */
        if (find_uniform(program, i, &uniform) &&
            (desktop || uniform.type < GL_IMAGE_1D || uniform.type > GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY))
            record_uniform(recorder, program, &uniform);
    for (GLint i = 0, count = ask(program, GL_ACTIVE_UNIFORM_BLOCKS); i < count; i++)
        RECORD(
            recorder, glUniformBlockBinding, program, (GLuint)i,
            (GLuint)gl_get_parameter_at(CMD_glGetActiveUniformBlockiv, program, (GLuint)i, GL_UNIFORM_BLOCK_BINDING));
    for (GLint i = 0, count = desktop ? count_resources(program, GL_SHADER_STORAGE_BLOCK) : 0; i < count; i++)
        RECORD(recorder, glShaderStorageBlockBinding, program, (GLuint)i,
               (GLuint)ask_resource(program, GL_SHADER_STORAGE_BLOCK, i, GL_BUFFER_BINDING, 0));
}

void gl_uniforms_visit_units(GLuint program, GlResourceVisitor *visit, void *user)
{
    ActiveUniform uniform;
    for (GLint i = 0, count = ask(program, GL_ACTIVE_UNIFORMS); i < count; i++) {
        if (!find_uniform(program, i, &uniform) || type_of(uniform.type)->type == uniform.type)
            continue;
        for (GLint element = 0; element < uniform.count; element++) {
            GLint location = find_element(program, &uniform, element), unit[MOST_COMPONENTS] = {0};
            glGetUniformiv(program, location, unit);
            visit(&(GlUniformResource){uniform.type, location, uniform.count - 1 - element, (GLuint)unit[0], 0}, user);
        }
    }
}

void gl_uniforms_visit_blocks(GLuint program, GlResourceVisitor *visit, void *user)
{
    for (GLint i = 0, count = ask(program, GL_ACTIVE_UNIFORM_BLOCKS); i < count; i++) {
        GLint point = gl_get_parameter_at(CMD_glGetActiveUniformBlockiv, program, (GLuint)i, GL_UNIFORM_BLOCK_BINDING);
        GLint size = gl_get_parameter_at(CMD_glGetActiveUniformBlockiv, program, (GLuint)i, GL_UNIFORM_BLOCK_DATA_SIZE);
        visit(&(GlUniformResource){GL_UNIFORM_BUFFER, i, 0, (GLuint)point, size}, user);
    }
    static const GLenum blocks[][2] = {{GL_SHADER_STORAGE_BLOCK, GL_SHADER_STORAGE_BUFFER},
                                       {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER}};
    for (size_t kind = 0; kind < COUNT_OF(blocks); kind++) {
        for (GLint i = 0, count = count_resources(program, blocks[kind][0]); i < count; i++) {
            GLint point = ask_resource(program, blocks[kind][0], i, GL_BUFFER_BINDING, 0);
            GLint size = blocks[kind][1] == GL_SHADER_STORAGE_BUFFER
                             ? 0
                             : ask_resource(program, blocks[kind][0], i, GL_BUFFER_DATA_SIZE, 0);
            visit(&(GlUniformResource){blocks[kind][1], i, 0, (GLuint)point, size}, user);
        }
    }
}

GLsizei gl_uniforms_read_subroutines(int stage, GLuint indices[GL_MOST_SUBROUTINES])
{
    GLuint program = (GLuint)gl_get_integer(GL_CURRENT_PROGRAM),
           pipeline = (GLuint)gl_get_integer(GL_PROGRAM_PIPELINE_BINDING);
    if (!program && pipeline)
        program = (GLuint)gl_get_parameter(CMD_glGetProgramPipelineiv, pipeline, gl_uniforms_stages[stage]);
    GLint count = program && gl_get_supports(GL_MAX_SUBROUTINES)
                      ? gl_get_parameter_at(CMD_glGetProgramStageiv, program, gl_uniforms_stages[stage],
                                            GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS)
                      : 0;
    count = count < GL_MOST_SUBROUTINES ? count : GL_MOST_SUBROUTINES;
    for (GLint location = 0; location < count; location++) {
        indices[location] = 0;
        glGetUniformSubroutineuiv(gl_uniforms_stages[stage], location, &indices[location]);
    }
    return count;
}
