#include "inspect/gl/vertices.h"

#include "core/options.h"
#include "gl/pixels.h"
#include "inspect/gl/draws.h"
#include "inspect/gl/meshes.h"
#include "inspect/gl/uniforms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INPUTS = 40, COORDINATE_UNITS = 8, MOST_CAUGHT_BYTES = 1 << 29, MOST_CAUGHT_FOR_ROWS = 1 << 20 };

/* What a shader reads at one location, or of one of OpenGL's own attributes. */
typedef struct {
    char name[128];
    GLint location; /* -1 for OpenGL's own */
    char kind;
    int components; /* 0 if it cannot be fed back */
} VertexInput;

typedef struct {
    VertexInput all[MOST_INPUTS];
    size_t count;
} VertexInputs;

typedef struct {
    GLint enabled, size, type, normalized, stride, buffer, divisor;
    GLint64 offset;
} VertexArray;

/* A record of the feedback begins so. */
typedef struct {
    GLint vertex, instance;
} RecordHead;

#define FIXED_ARRAY(name)                                                                                              \
    GL_##name##_ARRAY, GL_##name##_ARRAY_TYPE, GL_##name##_ARRAY_STRIDE, GL_##name##_ARRAY_BUFFER_BINDING,             \
        GL_##name##_ARRAY_POINTER
static const struct FixedArray {
    const char *name;
    int components;
    GLenum size, array, type, stride, buffer, pointer;
} FIXED_ARRAYS[] = {
    {"gl_Vertex", 4, GL_VERTEX_ARRAY_SIZE, FIXED_ARRAY(VERTEX)},
    {"gl_Color", 4, GL_COLOR_ARRAY_SIZE, FIXED_ARRAY(COLOR)},
    {"gl_Normal", 3, 0, FIXED_ARRAY(NORMAL)},
    {"gl_SecondaryColor", 4, GL_SECONDARY_COLOR_ARRAY_SIZE, FIXED_ARRAY(SECONDARY_COLOR)},
    {"gl_FogCoord", 1, 0, FIXED_ARRAY(FOG_COORD)},
    {"gl_MultiTexCoord", 4, GL_TEXTURE_COORD_ARRAY_SIZE, FIXED_ARRAY(TEXTURE_COORD)},
};

/* The vertices are the call's own, or a display list's, and not those of the arrays. */
static bool is_immediate(void)
{
    return !strstr(harness_draws_call(), "Draw");
}

static bool read_array_state(GLuint index, VertexArray *array)
{
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &array->enabled);
    if (!array->enabled)
        return false;
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_SIZE, &array->size);
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_TYPE, &array->type);
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED, &array->normalized);
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_STRIDE, &array->stride);
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &array->buffer);
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_ARRAY_DIVISOR, &array->divisor);
    return true;
}

/* A stride of 0 in a pointer means that the values have no gaps. */
static void take_pointer(VertexArray *array, const void *pointer)
{
    GLint type = array->type, size = array->size == GL_BGRA ? 4 : array->size;
    bool is_packed = type == GL_INT_2_10_10_10_REV || type == GL_UNSIGNED_INT_2_10_10_10_REV ||
                     type == GL_UNSIGNED_INT_10F_11F_11F_REV;
    bool is_short = type == GL_SHORT || type == GL_UNSIGNED_SHORT || type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES;
    array->offset = (GLint64)(uintptr_t)pointer;
    if (!array->stride)
        array->stride = is_packed ? 4
                                  : size * (type <= GL_UNSIGNED_BYTE ? 1
                                            : is_short               ? 2
                                            : type == GL_DOUBLE      ? 8
                                                                     : 4);
}

static VertexArray generic_array(GLuint index)
{
    VertexArray array = {0};
    GLint binding = -1, relative = 0;
    void *pointer = NULL;
    if (!read_array_state(index, &array))
        return array;
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_BINDING, &binding);
    if (binding < 0) {
        glGetVertexAttribPointerv(index, GL_VERTEX_ATTRIB_ARRAY_POINTER, &pointer);
        take_pointer(&array, pointer);
        return array;
    }
    glGetVertexAttribiv(index, GL_VERTEX_ATTRIB_RELATIVE_OFFSET, &relative);
    glGetInteger64i_v(GL_VERTEX_BINDING_OFFSET, (GLuint)binding, &array.offset);
    glGetIntegeri_v(GL_VERTEX_BINDING_STRIDE, (GLuint)binding, &array.stride);
    array.offset += relative;
    return array;
}

static VertexArray fixed_array(const char *name)
{
    const struct FixedArray *fixed = FIXED_ARRAYS;
    while (fixed + 1 < FIXED_ARRAYS + COUNT_OF(FIXED_ARRAYS) && strcmp(name, fixed->name) != 0)
        fixed++;
    GLint active = harness_driver_integer(GL_CLIENT_ACTIVE_TEXTURE);
    if (fixed->array == GL_TEXTURE_COORD_ARRAY)
        glClientActiveTexture(GL_TEXTURE0 + (GLenum)(name[strlen(name) - 1] - '0'));
    void *pointer = NULL;
    VertexArray array = {
        .enabled = glIsEnabled(fixed->array),
        .size = fixed->size ? harness_driver_integer(fixed->size) : fixed->components,
        .type = harness_driver_integer(fixed->type),
        .stride = harness_driver_integer(fixed->stride),
        .buffer = harness_driver_integer(fixed->buffer),
    };
    array.normalized = (strstr(name, "Color") || fixed->array == GL_NORMAL_ARRAY) && array.type <= GL_UNSIGNED_INT;
    glGetPointerv(fixed->pointer, &pointer);
    take_pointer(&array, pointer);
    glClientActiveTexture((GLenum)active);
    return array;
}

/* In a compatibility context, attribute 0 and the vertex array are one, and the first counts if it is enabled. */
static VertexArray array_of(const VertexInput *input)
{
    bool is_position = input->location == 0 || !strcmp(input->name, "gl_Vertex");
    VertexArray array = {0};
    if (input->location >= 0 || (is_position && harness_items_has_version(20, 20)))
        array = generic_array(is_position ? 0 : (GLuint)input->location);
    if (!array.enabled && (input->location < 0 || (is_position && harness_contexts_fixed_function())))
        array = fixed_array(is_position ? "gl_Vertex" : input->name);
    return array;
}

static void add_input(VertexInputs *inputs, VertexInput input)
{
    VertexArray array = is_immediate() ? (VertexArray){0} : array_of(&input);
    if (input.location < 0 && array.enabled && array.size < input.components)
        input.components = array.size;
    if (inputs->count == MOST_INPUTS)
        return;
    inputs->all[inputs->count++] = input;
    char format[96];
    snprintf(format, sizeof format, array.size == GL_BGRA ? "GL_BGRA" : "%d", array.size);
    snprintf(format + strlen(format), 64, " x %s%s", harness_items_word(array.type),
             array.normalized ? ", normalized" : "");
    if (!array.enabled)
        harness_items_add(NULL, 0, "attribute\t%s\t%d\t%s\t\t-1\t-1\t0", input.name, input.location,
                          harness_draws_calls_lists() ? "in a display list"
                          : is_immediate()            ? "immediate"
                                                      : "constant");
    else
        harness_items_add(NULL, 0, "attribute\t%s\t%d\t%s\t%s\t%lld\t%d\t%d", input.name, input.location, format,
                          array.buffer ? harness_pixels_object_name("buf_", (GLuint)array.buffer) : "client memory",
                          array.buffer ? (long long)array.offset : -1, array.stride, array.divisor != 0);
}

static void add_fixed_inputs(VertexInputs *inputs)
{
    bool lists = harness_draws_calls_lists();
    const bool used[] = {true, true, lists || glIsEnabled(GL_LIGHTING) || glIsEnabled(GL_NORMAL_ARRAY),
                         glIsEnabled(GL_COLOR_SUM),
                         glIsEnabled(GL_FOG) && harness_driver_integer(GL_FOG_COORD_SRC) == GL_FOG_COORD};
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        VertexInput input = {.location = -1, .kind = 'f', .components = FIXED_ARRAYS[i].components};
        snprintf(input.name, sizeof input.name, "%s", FIXED_ARRAYS[i].name);
        if (used[i])
            add_input(inputs, input);
    }
    GLint active = harness_driver_integer(GL_ACTIVE_TEXTURE), units = harness_driver_integer(GL_MAX_TEXTURE_UNITS);
    for (GLint unit = 0; unit < units && unit < COORDINATE_UNITS; unit++) {
        VertexInput input = {.location = -1, .kind = 'f', .components = 4};
        snprintf(input.name, sizeof input.name, "gl_MultiTexCoord%d", unit);
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        if (harness_uniforms_enabled_target() || (!unit && lists) ||
            (!is_immediate() && fixed_array(input.name).enabled))
            add_input(inputs, input);
    }
    glActiveTexture((GLenum)active);
}

static int by_input_location(const void *left, const void *right)
{
    const VertexInput *a = left, *b = right;
    return a->location != b->location ? a->location - b->location : -strcmp(a->name, b->name);
}

static bool is_fixed_input(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(FIXED_ARRAYS); i++)
        if (!strcmp(name, FIXED_ARRAYS[i].name))
            return true;
    return !strncmp(name, "gl_MultiTexCoord", strlen("gl_MultiTexCoord"));
}

static void add_program_inputs(VertexInputs *inputs, GLuint program)
{
    VertexInputs found = {0};
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_ATTRIBUTES, &count);
    for (GLint i = 0; i < count; i++) {
        char name[100] = "";
        GLint length = 0;
        GLenum type = 0;
        glGetActiveAttrib(program, (GLuint)i, sizeof name, NULL, &length, &type, name);
        GLint location = glGetAttribLocation(program, name);
        if (!*name && harness_items_has_version(43, 31))
            glGetProgramResourceiv(program, GL_PROGRAM_INPUT, (GLuint)i, 1, &(GLenum){GL_LOCATION}, 1, NULL, &location);
        HarnessShape shape = harness_items_shape(type);
        int parts = location >= 0 || is_fixed_input(name) ? length * shape.columns : 0;
        for (int part = 0; part < parts && found.count < MOST_INPUTS; part++) {
            VertexInput *input = &found.all[found.count++];
            *input = (VertexInput){
                .location = location + part, .kind = shape.kind, .components = shape.size == 4 ? shape.rows : 0};
            snprintf(input->name, sizeof input->name, parts > 1 ? "%.*s[%d]" : "%.*s", (int)strcspn(name, "["), name,
                     part);
            if (!*name)
                snprintf(input->name, sizeof input->name, "location%d", input->location);
        }
    }
    qsort(found.all, found.count, sizeof *found.all, by_input_location);
    for (size_t i = 0; i < found.count; i++)
        add_input(inputs, found.all[i]);
}

static void write_pass_through(FILE *text, const VertexInputs *inputs)
{
    static const char *const TYPES[][4] = {
        {"float", "vec2", "vec3", "vec4"}, {"int", "ivec2", "ivec3", "ivec4"}, {"uint", "uvec2", "uvec3", "uvec4"}};
    fprintf(text, "#version %s\nflat out ivec2 head;\n",
            !epoxy_is_desktop_gl()              ? "300 es"
            : harness_contexts_fixed_function() ? "150 compatibility"
                                                : "140");
    for (int in_main = 0; in_main < 2; in_main++) {
        fputs(in_main ? "void main() {\ngl_Position = vec4(0.0);\nhead = ivec2(gl_VertexID, gl_InstanceID);\n" : "",
              text);
        for (size_t i = 0; i < inputs->count; i++) {
            const VertexInput *input = &inputs->all[i];
            if (!input->components)
                continue;
            const char *type = TYPES[(input->kind != 'f') + (input->kind == 'u')][input->components - 1];
            if (!in_main)
                fprintf(text, input->location < 0 ? "flat out %s out%zu;\n" : "flat out %s out%zu; in %s in%d;\n", type,
                        i, type, input->location);
            else if (input->location < 0)
                fprintf(text, "out%zu = %s(%s);\n", i, type, input->name);
            else
                fprintf(text, "out%zu = in%d;\n", i, input->location);
        }
    }
    fprintf(text, "} // of share group %d\n", harness_contexts.current->share_group);
}

/* Past the interceptors, for which a shader that fails ends the replay. */
static void attach_unchecked(GLuint program, GLenum stage, const char *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, NULL);
    ((PFNGLCOMPILESHADERPROC)eglGetProcAddress("glCompileShader"))(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static GLuint link_pass_through(const char *text, const VertexInputs *inputs)
{
    GLuint program = glCreateProgram();
    attach_unchecked(program, GL_VERTEX_SHADER, text);
    if (!epoxy_is_desktop_gl())
        attach_unchecked(program, GL_FRAGMENT_SHADER, "#version 300 es\nvoid main() {}\n");
    char names[MOST_INPUTS][32];
    const char *varyings[MOST_INPUTS + 1] = {"head"};
    GLsizei count = 1;
    for (size_t i = 0; i < inputs->count; i++) {
        snprintf(names[i], sizeof *names, "in%d", inputs->all[i].location);
        if (inputs->all[i].location >= 0)
            glBindAttribLocation(program, (GLuint)inputs->all[i].location, names[i]);
        snprintf(names[i], sizeof *names, "out%zu", i);
        if (inputs->all[i].components)
            varyings[count++] = names[i];
    }
    glTransformFeedbackVaryings(program, count, varyings, GL_INTERLEAVED_ATTRIBS);
    ((PFNGLLINKPROGRAMPROC)eglGetProcAddress("glLinkProgram"))(program);
    return program;
}

/* 0 if the driver cannot link it. */
static GLuint pass_through_program(const VertexInputs *inputs)
{
    static HarnessTable programs;
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (stream)
        write_pass_through(stream, inputs);
    if (!stream || fclose(stream))
        harness_fail_for_memory("a draw's data");
    GLuint *program = harness_table_get(&programs, text, size, sizeof *program);
    if (!*program)
        *program = link_pass_through(text, inputs);
    free(text);
    GLint linked = GL_FALSE;
    glGetProgramiv(*program, GL_LINK_STATUS, &linked);
    return linked ? *program : 0;
}

/* Moves the records of the first instance to the front, and returns how many there are. */
static size_t keep_first_instance(const HarnessFedBack *caught, size_t stride)
{
    uint8_t *records = caught->records;
    size_t kept = 0;
    for (size_t i = 0; i < caught->count; i++)
        if (!((const RecordHead *)(records + i * stride))->instance)
            memmove(records + kept++ * stride, records + i * stride, stride);
    return kept;
}

/* Vertices that no array holds have no numbers, and drivers give them any. */
static bool catch_records(GLuint program, GLenum mode, size_t stride, size_t most, HarnessFedBack *caught)
{
    if (!harness_meshes_feed_back(program, mode, stride, most, caught))
        return false;
    for (size_t i = 0; is_immediate() && i < caught->count; i++)
        ((RecordHead *)((uint8_t *)caught->records + i * stride))->vertex = 0;
    return true;
}

/* A repeat would add to the count, which a later event may read. */
static bool counts_primitives(void)
{
    GLint query = 0;
    if (harness_items_has_version(30, 32))
        glGetQueryiv(GL_PRIMITIVES_GENERATED, GL_CURRENT_QUERY, &query);
    return query;
}

/* Returns why it could not, or null. */
static const char *add_vertices(const VertexInputs *inputs, size_t most)
{
    if (!most || (most != SIZE_MAX && counts_primitives()))
        return "they are left out of a whole frame's data; `frame2c info --event` reads them";
    char shapes[MOST_INPUTS * 2 + 1] = "";
    size_t stride = sizeof(RecordHead);
    for (size_t i = 0; i < inputs->count; i++) {
        shapes[2 * i] = inputs->all[i].kind;
        shapes[2 * i + 1] = (char)('0' + inputs->all[i].components);
        stride += (size_t)inputs->all[i].components * sizeof(GLfloat);
        if (!inputs->all[i].components)
            harness_items_add(NULL, 0, "missing\tthe values of %s: it has 64 bits", inputs->all[i].name);
    }
    GLuint program = harness_items_has_version(31, 30) ? pass_through_program(inputs) : 0;
    size_t room = most == SIZE_MAX ? MOST_CAUGHT_BYTES / stride : MOST_CAUGHT_FOR_ROWS;
    HarnessFedBack points, primitives = {0};
    if (!program ||
        !catch_records(program, harness_draws_has_mode() ? GL_POINTS : HARNESS_OWN_MODE, stride, room, &points))
        return "this context cannot feed back this draw";
    size_t count = keep_first_instance(&points, stride);
    bool is_whole = !points.cut_short || (count < points.count && !strstr(harness_draws_call(), "Multi"));
    if (is_whole)
        harness_items_add(points.records, (count < most ? count : most) * stride, "vertices\t%zu\t%d\t%s", count,
                          !is_immediate(), shapes);
    if (is_whole && most == SIZE_MAX && catch_records(program, HARNESS_OWN_MODE, stride, room, &primitives))
        harness_items_add(primitives.records, primitives.count * stride, "primitives\t%d", primitives.corners);
    free(primitives.records);
    free(points.records);
    return is_whole ? NULL : "the draw has too many";
}

static void print_arrays(void)
{
    for (GLuint i = 0, count = (GLuint)harness_driver_integer(GL_MAX_VERTEX_ATTRIBS); i < count; i++) {
        VertexArray array = {0};
        char key[32], text[256];
        if (!read_array_state(i, &array))
            continue;
        snprintf(key, sizeof key, "attribute %u", i);
        snprintf(text, sizeof text, "%d x %s, stride %d, from %s", array.size == GL_BGRA ? 4 : array.size,
                 harness_items_word(array.type), array.stride,
                 array.buffer ? harness_pixels_object_name("buf_", (GLuint)array.buffer) : "client memory");
        harness_items_state(key, text);
    }
}

bool harness_vertices_describe(GLuint program, size_t most)
{
    VertexInputs inputs = {0};
    if (program)
        add_program_inputs(&inputs, program);
    else
        add_fixed_inputs(&inputs);
    if (!harness_options.draws) {
        print_arrays();
    } else {
        const char *trouble = add_vertices(&inputs, most);
        if (trouble)
            harness_items_add(NULL, 0, "missing\tthe vertices: %s", trouble);
    }
    return inputs.count && inputs.all->location < 0;
}
