/* --print state: what an event depends on, asked of the driver. What a context lacks is left out. */
#include "gl/pixels.h"
#include "inspect/api.h"
#include "inspect/history.h"

#include <stdio.h>
#include <string.h>

/* clang-format off */
#define NAMED(value) {value, #value}
/* clang-format on */

enum { MOST_UNIFORMS = 256, MOST_ATTRIBUTES = 16, FIXED_FUNCTION_UNITS = 8 };

typedef struct {
    GLenum value;
    const char *name;
} Named;

static const Named WORDS[] = {
    NAMED(GL_ZERO),
    NAMED(GL_ONE),
    NAMED(GL_SRC_COLOR),
    NAMED(GL_ONE_MINUS_SRC_COLOR),
    NAMED(GL_SRC_ALPHA),
    NAMED(GL_ONE_MINUS_SRC_ALPHA),
    NAMED(GL_DST_ALPHA),
    NAMED(GL_ONE_MINUS_DST_ALPHA),
    NAMED(GL_DST_COLOR),
    NAMED(GL_ONE_MINUS_DST_COLOR),
    NAMED(GL_FUNC_ADD),
    NAMED(GL_FUNC_SUBTRACT),
    NAMED(GL_FUNC_REVERSE_SUBTRACT),
    NAMED(GL_MIN),
    NAMED(GL_MAX),
    NAMED(GL_NEVER),
    NAMED(GL_LESS),
    NAMED(GL_EQUAL),
    NAMED(GL_LEQUAL),
    NAMED(GL_GREATER),
    NAMED(GL_NOTEQUAL),
    NAMED(GL_GEQUAL),
    NAMED(GL_ALWAYS),
    NAMED(GL_FRONT),
    NAMED(GL_BACK),
    NAMED(GL_FRONT_AND_BACK),
    NAMED(GL_CW),
    NAMED(GL_CCW),
    NAMED(GL_KEEP),
    NAMED(GL_REPLACE),
    NAMED(GL_INCR),
    NAMED(GL_DECR),
    NAMED(GL_INVERT),
    NAMED(GL_INCR_WRAP),
    NAMED(GL_DECR_WRAP),
    NAMED(GL_BYTE),
    NAMED(GL_UNSIGNED_BYTE),
    NAMED(GL_SHORT),
    NAMED(GL_UNSIGNED_SHORT),
    NAMED(GL_INT),
    NAMED(GL_UNSIGNED_INT),
    NAMED(GL_FLOAT),
    NAMED(GL_HALF_FLOAT),
};

/* A switch is listed while it is on, and so is each value that it governs. A count of 0 is an enum. */
static const struct {
    GLenum governor;
    Named state;
    int count;
} VALUES[] = {
    {0, NAMED(GL_VIEWPORT), 4},
    {0, NAMED(GL_COLOR_WRITEMASK), 4},
    {0, NAMED(GL_COLOR_CLEAR_VALUE), 4},
    {0, NAMED(GL_FRONT_FACE), 0},
    {GL_SCISSOR_TEST, NAMED(GL_SCISSOR_BOX), 4},
    {GL_CULL_FACE, NAMED(GL_CULL_FACE_MODE), 0},
    {GL_DEPTH_TEST, NAMED(GL_DEPTH_FUNC), 0},
    {GL_DEPTH_TEST, NAMED(GL_DEPTH_WRITEMASK), 1},
    {GL_DEPTH_TEST, NAMED(GL_DEPTH_RANGE), 2},
    {GL_STENCIL_TEST, NAMED(GL_STENCIL_FUNC), 0},
    {GL_STENCIL_TEST, NAMED(GL_STENCIL_REF), 1},
    {GL_STENCIL_TEST, NAMED(GL_STENCIL_FAIL), 0},
    {GL_STENCIL_TEST, NAMED(GL_STENCIL_PASS_DEPTH_FAIL), 0},
    {GL_STENCIL_TEST, NAMED(GL_STENCIL_PASS_DEPTH_PASS), 0},
    {GL_BLEND, NAMED(GL_BLEND_EQUATION_RGB), 0},
    {GL_BLEND, NAMED(GL_BLEND_SRC_RGB), 0},
    {GL_BLEND, NAMED(GL_BLEND_DST_RGB), 0},
    {GL_BLEND, NAMED(GL_BLEND_SRC_ALPHA), 0},
    {GL_BLEND, NAMED(GL_BLEND_DST_ALPHA), 0},
    {GL_POLYGON_OFFSET_FILL, NAMED(GL_POLYGON_OFFSET_FACTOR), 1},
    {GL_POLYGON_OFFSET_FILL, NAMED(GL_POLYGON_OFFSET_UNITS), 1},
    {GL_ALPHA_TEST, NAMED(GL_ALPHA_TEST_FUNC), 0},
    {GL_ALPHA_TEST, NAMED(GL_ALPHA_TEST_REF), 1},
    {GL_FOG, NAMED(GL_FOG_COLOR), 4},
};

static const Named SWITCHES[] = {
    NAMED(GL_SCISSOR_TEST),
    NAMED(GL_CULL_FACE),
    NAMED(GL_DEPTH_TEST),
    NAMED(GL_STENCIL_TEST),
    NAMED(GL_BLEND),
    NAMED(GL_POLYGON_OFFSET_FILL),
    NAMED(GL_ALPHA_TEST),
    NAMED(GL_FOG),
    NAMED(GL_LIGHTING),
    NAMED(GL_DEPTH_CLAMP),
    NAMED(GL_FRAMEBUFFER_SRGB),
    NAMED(GL_RASTERIZER_DISCARD),
    NAMED(GL_SAMPLE_ALPHA_TO_COVERAGE),
    NAMED(GL_COLOR_LOGIC_OP),
};

static const struct {
    GLenum target, binding;
    const char *name;
} TEXTURES[] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, "2D"},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, "1D"},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, "3D"},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, "cube"},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, "rectangle"},
    {0, GL_TEXTURE_BINDING_2D_ARRAY, "2D array"},
    {0, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, "cube array"},
    {0, GL_TEXTURE_BINDING_2D_MULTISAMPLE, "multisample"},
    {0, GL_TEXTURE_BINDING_BUFFER, "buffer"},
};

/* The types of uniform that hold numbers, by how many. The others are samplers and images. */
static const GLenum NUMERIC[][10] = {
    [1] = {GL_FLOAT, GL_INT, GL_UNSIGNED_INT, GL_BOOL, GL_DOUBLE},
    [2] = {GL_FLOAT_VEC2, GL_INT_VEC2, GL_UNSIGNED_INT_VEC2, GL_BOOL_VEC2, GL_DOUBLE_VEC2},
    [3] = {GL_FLOAT_VEC3, GL_INT_VEC3, GL_UNSIGNED_INT_VEC3, GL_BOOL_VEC3, GL_DOUBLE_VEC3},
    [4] = {GL_FLOAT_VEC4, GL_INT_VEC4, GL_UNSIGNED_INT_VEC4, GL_BOOL_VEC4, GL_DOUBLE_VEC4, GL_FLOAT_MAT2,
           GL_DOUBLE_MAT2},
    [6] = {GL_FLOAT_MAT2x3, GL_FLOAT_MAT3x2, GL_DOUBLE_MAT2x3, GL_DOUBLE_MAT3x2},
    [8] = {GL_FLOAT_MAT2x4, GL_FLOAT_MAT4x2, GL_DOUBLE_MAT2x4, GL_DOUBLE_MAT4x2},
    [9] = {GL_FLOAT_MAT3, GL_DOUBLE_MAT3},
    [12] = {GL_FLOAT_MAT3x4, GL_FLOAT_MAT4x3, GL_DOUBLE_MAT3x4, GL_DOUBLE_MAT4x3},
    [16] = {GL_FLOAT_MAT4, GL_DOUBLE_MAT4},
};

static const char *word(GLint value)
{
    static char number[16];
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (WORDS[i].value == (GLenum)value)
            return WORDS[i].name;
    snprintf(number, sizeof number, "0x%04x", (unsigned)value);
    return number;
}

static void take_numbers(const char *key, const GLfloat *values, int count)
{
    char text[16 * 16] = "";
    for (int i = 0, length = 0; i < count; i++)
        length += snprintf(text + length, sizeof text - (size_t)length, i ? ", %g" : "%g", values[i]);
    harness_history_take_state(key, "%s", text);
}

static void describe_value(Named state, int count)
{
    GLfloat values[16] = {NAN};
    glGetFloatv(state.value, values);
    if (isnan(values[0]))
        return;
    if (count)
        take_numbers(state.name, values, count);
    else
        harness_history_take_state(state.name, "%s", word((GLint)values[0]));
}

static void describe_object(const char *key, const char *prefix, GLint object)
{
    if (object)
        harness_history_take_state(key, "%s", harness_pixels_object_name(prefix, (GLuint)object));
}

static void describe_unit(GLint unit, const char *sampler)
{
    GLenum active = (GLenum)harness_driver_integer(GL_ACTIVE_TEXTURE);
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    for (size_t i = 0; i < COUNT_OF(TEXTURES); i++) {
        char key[192];
        snprintf(key, sizeof key, "texture %d, %s%s%s", unit, TEXTURES[i].name, *sampler ? ", " : "", sampler);
        if (*sampler || (TEXTURES[i].target && glIsEnabled(TEXTURES[i].target)))
            describe_object(key, "tex_", harness_driver_integer(TEXTURES[i].binding));
    }
    glActiveTexture(active);
}

static int numbers_in(GLenum type)
{
    for (size_t count = 1; count < COUNT_OF(NUMERIC); count++)
        for (const GLenum *known = NUMERIC[count]; *known; known++)
            if (*known == type)
                return (int)count;
    return 0;
}

static void describe_uniforms(GLuint program)
{
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count && i < MOST_UNIFORMS; i++) {
        char key[128] = "uniform ", *name = key + strlen(key);
        GLint size;
        GLenum type = 0;
        glGetActiveUniform(program, (GLuint)i, (GLsizei)(key + sizeof key - name), NULL, &size, &type, name);
        GLint location = glGetUniformLocation(program, name);
        GLfloat values[16] = {0};
        if (location < 0)
            continue;
        glGetUniformfv(program, location, values);
        if (numbers_in(type)) {
            take_numbers(key, values, numbers_in(type));
        } else if (type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY) {
            GLint texture = 0;
            glGetIntegeri_v(GL_IMAGE_BINDING_NAME, (GLuint)values[0], &texture);
            describe_object(key, "tex_", texture);
        } else {
            describe_unit((GLint)values[0], name);
        }
    }
}

static void describe_blocks(GLuint program)
{
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        char key[128] = "block ", *name = key + strlen(key);
        GLint binding = 0, buffer = 0, start = 0;
        glGetActiveUniformBlockName(program, i, (GLsizei)(key + sizeof key - name), NULL, name);
        glGetActiveUniformBlockiv(program, i, GL_UNIFORM_BLOCK_BINDING, &binding);
        glGetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, (GLuint)binding, &buffer);
        glGetIntegeri_v(GL_UNIFORM_BUFFER_START, (GLuint)binding, &start);
        harness_history_take_state(key, "%s at %d", harness_pixels_object_name("buf_", (GLuint)buffer), start);
    }
}

static GLint attribute_value(GLuint index, GLenum name)
{
    GLint value = 0;
    glGetVertexAttribiv(index, name, &value);
    return value;
}

static void describe_attributes(void)
{
    for (GLuint i = 0; i < MOST_ATTRIBUTES; i++) {
        if (!attribute_value(i, GL_VERTEX_ATTRIB_ARRAY_ENABLED))
            continue;
        char key[32];
        snprintf(key, sizeof key, "attribute %u", i);
        GLuint buffer = (GLuint)attribute_value(i, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
        harness_history_take_state(key, "%d x %s, stride %d, from %s", attribute_value(i, GL_VERTEX_ATTRIB_ARRAY_SIZE),
                                   word(attribute_value(i, GL_VERTEX_ATTRIB_ARRAY_TYPE)),
                                   attribute_value(i, GL_VERTEX_ATTRIB_ARRAY_STRIDE),
                                   buffer ? harness_pixels_object_name("buf_", buffer) : "client memory");
    }
}

static void describe_fixed_function(void)
{
    describe_value((Named)NAMED(GL_MODELVIEW_MATRIX), 16);
    describe_value((Named)NAMED(GL_PROJECTION_MATRIX), 16);
    describe_value((Named)NAMED(GL_CURRENT_COLOR), 4);
    for (GLint unit = 0; unit < harness_driver_integer(GL_MAX_TEXTURE_UNITS) && unit < FIXED_FUNCTION_UNITS; unit++)
        describe_unit(unit, "");
}

void harness_api_describe(int event)
{
    (void)event;
    if (!harness_contexts.current)
        return;
    GLint program = harness_driver_integer(GL_CURRENT_PROGRAM);
    describe_object("framebuffer", "fbo_", harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING));
    describe_object("program", "prog_", program);
    describe_object("program pipeline", "pipeline_", harness_driver_integer(GL_PROGRAM_PIPELINE_BINDING));
    describe_object("vertex array", "vao_", harness_driver_integer(GL_VERTEX_ARRAY_BINDING));
    describe_object("indices", "buf_", harness_driver_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING));
    for (size_t i = 0; i < COUNT_OF(SWITCHES); i++)
        if (glIsEnabled(SWITCHES[i].value))
            harness_history_take_state(SWITCHES[i].name, "on");
    for (size_t i = 0; i < COUNT_OF(VALUES); i++)
        if (!VALUES[i].governor || glIsEnabled(VALUES[i].governor))
            describe_value(VALUES[i].state, VALUES[i].count);
    if (program) {
        describe_attributes();
        describe_uniforms((GLuint)program);
        describe_blocks((GLuint)program);
    } else {
        describe_fixed_function();
    }
}
