#include "tests/kit/gl_state.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { UNWRITTEN = 0x5a5a5a5a, MOST_OBJECTS = 256, UNITS = 10, INDICES = 16 };

typedef enum Class { PLAIN, BUFFER, TEXTURE, SAMPLER, PROGRAM, PIPELINE, OTHER, CLASSES } Class;

static const struct {
    const char *name;
    bool real;
} GETTERS[KIT_GETTERS] = {
    [KIT_GET_FLOAT] = {"float", true},
    [KIT_GET_INTEGER] = {"integer", false},
    [KIT_GET_ENABLED] = {"enabled", false},
    [KIT_GET_POINTER] = {"pointer", false},
    [KIT_GET_INDEXED_FLOAT] = {"indexed-float", true},
    [KIT_GET_INDEXED_INTEGER] = {"indexed-integer", false},
    [KIT_GET_INDEXED_ENABLED] = {"indexed-enabled", false},
    [KIT_GET_ENVIRONMENT] = {"environment", true},
    [KIT_GET_GENERATION] = {"generation", true},
    [KIT_GET_LIGHT] = {"light", true},
    [KIT_GET_MATERIAL] = {"material", true},
    [KIT_GET_CLIP_PLANE] = {"clip-plane", false},
    [KIT_GET_MAP] = {"map", true},
    [KIT_GET_PIXEL_MAP] = {"pixel-map", true},
    [KIT_GET_ATTRIBUTE] = {"attribute", true},
    [KIT_GET_ATTRIBUTE_POINTER] = {"attribute-pointer", false},
    [KIT_GET_CURRENT_QUERY] = {"query", false},
    [KIT_GET_ASSEMBLY] = {"assembly", false},
    [KIT_GET_TEXTURE] = {"texture", true},
    [KIT_GET_LEVEL] = {"level", false},
    [KIT_GET_SAMPLER] = {"sampler", true},
    [KIT_GET_BUFFER] = {"buffer", false},
    [KIT_GET_RENDERBUFFER] = {"renderbuffer", false},
    [KIT_GET_FRAMEBUFFER] = {"framebuffer", false},
    [KIT_GET_ATTACHMENT] = {"attachment", false},
    [KIT_GET_PROGRAM] = {"program", false},
    [KIT_GET_BLOCK] = {"block", false},
    [KIT_GET_PIPELINE] = {"pipeline", false},
};

/* The values that are names of objects, which differ between any two runs. */
static const GLenum NAMES[CLASSES][32] = {
    [BUFFER] = {GL_ARRAY_BUFFER_BINDING,
                GL_ELEMENT_ARRAY_BUFFER_BINDING,
                GL_VERTEX_ARRAY_BUFFER_BINDING,
                GL_NORMAL_ARRAY_BUFFER_BINDING,
                GL_COLOR_ARRAY_BUFFER_BINDING,
                GL_INDEX_ARRAY_BUFFER_BINDING,
                GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING,
                GL_EDGE_FLAG_ARRAY_BUFFER_BINDING,
                GL_SECONDARY_COLOR_ARRAY_BUFFER_BINDING,
                GL_FOG_COORD_ARRAY_BUFFER_BINDING,
                GL_POINT_SIZE_ARRAY_BUFFER_BINDING_OES,
                GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
                GL_VERTEX_BINDING_BUFFER,
                GL_PIXEL_PACK_BUFFER_BINDING,
                GL_PIXEL_UNPACK_BUFFER_BINDING,
                GL_UNIFORM_BUFFER_BINDING,
                GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
                GL_COPY_READ_BUFFER_BINDING,
                GL_COPY_WRITE_BUFFER_BINDING,
                GL_DRAW_INDIRECT_BUFFER_BINDING,
                GL_DISPATCH_INDIRECT_BUFFER_BINDING,
                GL_SHADER_STORAGE_BUFFER_BINDING,
                GL_ATOMIC_COUNTER_BUFFER_BINDING,
                GL_QUERY_BUFFER_BINDING,
                GL_PARAMETER_BUFFER_BINDING,
                GL_TEXTURE_BUFFER_BINDING,
                GL_TEXTURE_BUFFER_DATA_STORE_BINDING},
    [TEXTURE] = {GL_TEXTURE_BINDING_1D, GL_TEXTURE_BINDING_2D, GL_TEXTURE_BINDING_3D, GL_TEXTURE_BINDING_1D_ARRAY,
                 GL_TEXTURE_BINDING_2D_ARRAY, GL_TEXTURE_BINDING_RECTANGLE, GL_TEXTURE_BINDING_CUBE_MAP,
                 GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_BUFFER, GL_TEXTURE_BINDING_2D_MULTISAMPLE,
                 GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, GL_IMAGE_BINDING_NAME},
    [SAMPLER] = {GL_SAMPLER_BINDING},
    [PROGRAM] = {GL_CURRENT_PROGRAM, GL_ACTIVE_PROGRAM, GL_VERTEX_SHADER, GL_FRAGMENT_SHADER, GL_GEOMETRY_SHADER,
                 GL_TESS_CONTROL_SHADER, GL_TESS_EVALUATION_SHADER, GL_COMPUTE_SHADER},
    [PIPELINE] = {GL_PROGRAM_PIPELINE_BINDING},
    [OTHER] = {GL_VERTEX_ARRAY_BINDING, GL_DRAW_FRAMEBUFFER_BINDING, GL_READ_FRAMEBUFFER_BINDING,
               GL_RENDERBUFFER_BINDING, GL_TRANSFORM_FEEDBACK_BINDING, GL_PROGRAM_BINDING_ARB,
               GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME},
};

static FILE *out;
static bool desktop, fixed_function, shaders;
static struct {
    GLuint names[MOST_OBJECTS];
    size_t count;
} seen[CLASSES];

static bool is_among(GLenum name, const GLenum *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (names[i] == name)
            return true;
    return false;
}

static Class class_of(KitQuery query, GLenum name)
{
    if (query.getter == KIT_GET_CURRENT_QUERY)
        return OTHER;
    for (Class class = BUFFER; class < CLASSES; class ++)
        if (is_among(name, NAMES[class], COUNT(NAMES[class])))
            return class;
    return PLAIN;
}

static size_t number_of(Class class, GLuint name)
{
    for (size_t i = 0; name && i < seen[class].count; i++)
        if (seen[class].names[i] == name)
            return i + 1;
    if (name && seen[class].count < MOST_OBJECTS)
        seen[class].names[seen[class].count++] = name;
    return name ? seen[class].count : 0;
}

static GLint integer(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    glGetError();
    return value;
}

static void write_values(const void *values, bool real)
{
    for (const int32_t *word = values; word < (const int32_t *)values + KIT_MOST_VALUES && *word != UNWRITTEN; word++)
        if (real)
            fprintf(out, " %.9g", *(const float *)word);
        else
            fprintf(out, " %d", *word);
    fputc('\n', out);
}

/* What identifies an object among the others of its class without its name: its label. */
static void write_other(GLenum name, GLuint object)
{
    static const GLenum KINDS[][2] = {
        {GL_VERTEX_ARRAY_BINDING, GL_VERTEX_ARRAY},
        {GL_DRAW_FRAMEBUFFER_BINDING, GL_FRAMEBUFFER},
        {GL_READ_FRAMEBUFFER_BINDING, GL_FRAMEBUFFER},
        {GL_RENDERBUFFER_BINDING, GL_RENDERBUFFER},
        {GL_TRANSFORM_FEEDBACK_BINDING, GL_TRANSFORM_FEEDBACK},
    };
    char label[64] = "";
    for (size_t i = 0; i < COUNT(KINDS) && object && shaders; i++)
        if (KINDS[i][0] == name)
            glGetObjectLabel(KINDS[i][1], object, sizeof label, NULL, label);
    fprintf(out, " %s %s\n", object ? "object" : "none", label);
}

static void sweep(const char *place, unsigned number, KitGetter getter, GLenum target, GLuint index)
{
    KitQuery query = {getter, target, index};
    for (const GLenum *name = kit_state_names(query); *name; name++) {
        union {
            GLint integers[KIT_MOST_VALUES];
            GLfloat reals[KIT_MOST_VALUES];
            double aligned;
        } values;
        memset(&values, UNWRITTEN & 0xff, sizeof values);
        /* The replay validates pipelines, which changes nothing else. */
        if (*name == GL_VALIDATE_STATUS || kit_state_ask(query, *name, &values) != GL_NO_ERROR)
            continue;
        fprintf(out, "%s %u %s 0x%04X 0x%04X =", place, number, GETTERS[getter].name, target, *name);
        Class class = class_of(query, *name);
        GLuint object = class && GETTERS[getter].real ? (GLuint)values.reals[0] : (GLuint)values.integers[0];
        if (class == OTHER)
            write_other(*name, object);
        else if (class)
            fprintf(out, " #%zu\n", number_of(class, object));
        else
            write_values(&values, GETTERS[getter].real);
    }
}

static void write_bytes(const char *place, unsigned number, const void *bytes, size_t size)
{
    fprintf(out, "%s %u bytes = ", place, number);
    for (size_t i = 0; i < size; i++)
        fprintf(out, "%02x", ((const uint8_t *)bytes)[i]);
    fputc('\n', out);
}

static void write_textures(unsigned unit)
{
    static const GLenum TARGETS[] = {GL_TEXTURE_1D,
                                     GL_TEXTURE_2D,
                                     GL_TEXTURE_3D,
                                     GL_TEXTURE_1D_ARRAY,
                                     GL_TEXTURE_2D_ARRAY,
                                     GL_TEXTURE_RECTANGLE,
                                     GL_TEXTURE_CUBE_MAP,
                                     GL_TEXTURE_CUBE_MAP_ARRAY,
                                     GL_TEXTURE_BUFFER,
                                     GL_TEXTURE_2D_MULTISAMPLE,
                                     GL_TEXTURE_2D_MULTISAMPLE_ARRAY};
    for (size_t i = 0; i < COUNT(TARGETS); i++) {
        sweep("unit", unit, KIT_GET_TEXTURE, TARGETS[i], 0);
        GLenum face = TARGETS[i] == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_NEGATIVE_Y : TARGETS[i];
        for (GLuint level = 0; level < 2 && shaders; level++) {
            /* Where there is no image, Mesa takes any name at all. */
            GLint width = 0;
            kit_state_ask((KitQuery){KIT_GET_LEVEL, face, level}, GL_TEXTURE_WIDTH, &width);
            if (width)
                sweep(level ? "level 1 of unit" : "unit", unit, KIT_GET_LEVEL, face, level);
        }
    }
}

static void write_unit(unsigned unit)
{
    static const GLenum ENVIRONMENTS[] = {GL_TEXTURE_ENV, GL_TEXTURE_FILTER_CONTROL, GL_POINT_SPRITE};
    sweep("unit", unit, KIT_GET_FLOAT, 0, 0);
    sweep("unit", unit, KIT_GET_ENABLED, 0, 0);
    write_textures(unit);
    if (!fixed_function)
        return;
    sweep("unit", unit, KIT_GET_POINTER, 0, 0);
    for (size_t i = 0; i < COUNT(ENVIRONMENTS); i++)
        sweep("unit", unit, KIT_GET_ENVIRONMENT, ENVIRONMENTS[i], 0);
    for (GLenum coordinate = GL_S; coordinate <= (desktop ? GL_Q : GL_S); coordinate++)
        sweep("unit", unit, KIT_GET_GENERATION, desktop ? coordinate : GL_TEXTURE_GEN_STR_OES, 0);
}

/* The first few, and the last. */
static void write_units(void)
{
    GLint active = integer(GL_ACTIVE_TEXTURE), client = integer(GL_CLIENT_ACTIVE_TEXTURE),
          mode = integer(GL_MATRIX_MODE);
    GLint units = integer(shaders ? GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS : GL_MAX_TEXTURE_UNITS);
    for (GLint unit = 0; unit < units; unit = unit < UNITS || unit == units - 1 ? unit + 1 : units - 1) {
        /* Mesa crashes if asked for the current matrix of a unit that has none. */
        if (fixed_function && unit == 8)
            glMatrixMode(GL_MODELVIEW);
        glActiveTexture(GL_TEXTURE0 + unit);
        if (fixed_function)
            glClientActiveTexture(GL_TEXTURE0 + unit % 8);
        write_unit(unit);
    }
    glActiveTexture(active);
    if (fixed_function) {
        glClientActiveTexture(client);
        glMatrixMode(mode);
    }
}

static void write_assembly(GLenum target)
{
    sweep("context", 0, KIT_GET_ASSEMBLY, target, 0);
    for (GLuint i = 0; i < INDICES; i++) {
        GLfloat values[2][4];
        glGetProgramEnvParameterfvARB(target, i, values[0]);
        glGetProgramLocalParameterfvARB(target, i, values[1]);
        write_bytes(target == GL_VERTEX_PROGRAM_ARB ? "vertex parameter" : "fragment parameter", i, values,
                    sizeof values);
    }
}

static void write_fixed_function(void)
{
    for (GLuint light = 0; light < 8; light++)
        sweep("light", light, KIT_GET_LIGHT, 0, light);
    sweep("context", 0, KIT_GET_MATERIAL, GL_FRONT, 0);
    sweep("context", 0, KIT_GET_MATERIAL, GL_BACK, 0);
    sweep("context", 0, KIT_GET_CLIP_PLANE, 0, 0);
    if (!desktop)
        return;
    for (GLenum part = GL_COEFF; part <= GL_DOMAIN; part++)
        sweep("context", 0, KIT_GET_MAP, part, 0);
    write_assembly(GL_VERTEX_PROGRAM_ARB);
    write_assembly(GL_FRAGMENT_PROGRAM_ARB);

    GLint pack_buffer = integer(GL_PIXEL_PACK_BUFFER_BINDING);
    GLubyte stipple[128];
    glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT);
    glClientAttribDefaultEXT(GL_CLIENT_PIXEL_STORE_BIT);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    sweep("context", 0, KIT_GET_PIXEL_MAP, 0, 0);
    glGetPolygonStipple(stipple);
    write_bytes("stipple", 0, stipple, sizeof stipple);
    glPopClientAttrib();
    glBindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
}

static void write_framebuffer(GLenum target, GLenum binding)
{
    static const GLenum POINTS[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT7,
                                    GL_DEPTH_ATTACHMENT, GL_STENCIL_ATTACHMENT};
    if (!integer(binding))
        return;
    sweep("context", 0, KIT_GET_FRAMEBUFFER, target, 0);
    for (size_t i = 0; i < COUNT(POINTS); i++)
        sweep("attachment", i, KIT_GET_ATTACHMENT, target, POINTS[i]);
}

static void write_programmable(void)
{
    for (GLuint i = 0; i < INDICES; i++) {
        sweep("index", i, KIT_GET_INDEXED_INTEGER, 0, i);
        sweep("index", i, KIT_GET_INDEXED_FLOAT, 0, i);
        sweep("index", i, KIT_GET_INDEXED_ENABLED, 0, i);
        sweep("index", i, KIT_GET_ATTRIBUTE, 0, i);
        sweep("index", i, KIT_GET_ATTRIBUTE_POINTER, 0, i);
    }
    sweep("context", 0, KIT_GET_CURRENT_QUERY, 0, 0);
    write_framebuffer(GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING);
    write_framebuffer(GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING);
    if (integer(GL_RENDERBUFFER_BINDING))
        sweep("context", 0, KIT_GET_RENDERBUFFER, 0, 0);
    GLuint chosen = 0;
    if (desktop) {
        glGetUniformSubroutineuiv(GL_FRAGMENT_SHADER, 0, &chosen);
        fprintf(out, "subroutine = %u, error %#x\n", chosen, glGetError());
    }
}

static void write_program(unsigned number, GLuint program)
{
    GLint uniforms = 0, blocks = 0;
    sweep("program", number, KIT_GET_PROGRAM, 0, program);
    glGetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &blocks);
    for (GLint i = 0; i < blocks; i++)
        sweep("program", number, KIT_GET_BLOCK, i, program);
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &uniforms);
    for (GLint i = 0; i < uniforms; i++) {
        char name[64];
        GLint size;
        GLenum type;
        glGetActiveUniform(program, i, sizeof name, NULL, &size, &type, name);
        GLint location = glGetUniformLocation(program, name);
        for (GLint element = 0; element < size && location >= 0; element++) {
            GLfloat values[KIT_MOST_VALUES];
            memset(values, UNWRITTEN & 0xff, sizeof values);
            glGetUniformfv(program, location + element, values);
            fprintf(out, "program %u %s + %d =", number, name, element);
            write_values(values, true);
        }
    }
}

static void write_buffer(unsigned number, GLuint buffer)
{
    GLint size = 0, mapped = 0;
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
    glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_MAPPED, &mapped);
    sweep("buffer", number, KIT_GET_BUFFER, GL_ARRAY_BUFFER, 0);
    if (size && !mapped && shaders) {
        write_bytes("buffer", number, glMapBufferRange(GL_ARRAY_BUFFER, 0, size, GL_MAP_READ_BIT), size);
        glUnmapBuffer(GL_ARRAY_BUFFER);
    }
}

/* Those that the state has named, in an order in which each may name more of the next. */
static void write_objects(void)
{
    for (unsigned i = 0; i < seen[PIPELINE].count; i++)
        sweep("pipeline", i + 1, KIT_GET_PIPELINE, 0, seen[PIPELINE].names[i]);
    for (unsigned i = 0; i < seen[PROGRAM].count; i++)
        write_program(i + 1, seen[PROGRAM].names[i]);
    for (unsigned i = 0; i < seen[SAMPLER].count; i++)
        sweep("sampler", i + 1, KIT_GET_SAMPLER, 0, seen[SAMPLER].names[i]);
    GLint bound = integer(GL_ARRAY_BUFFER_BINDING);
    for (unsigned i = 0; i < seen[BUFFER].count; i++)
        write_buffer(i + 1, seen[BUFFER].names[i]);
    glBindBuffer(GL_ARRAY_BUFFER, bound);
}

void kit_state_write(const char *path)
{
    out = fopen(path, "w");
    if (!out)
        abort();
    memset(seen, 0, sizeof seen);
    fprintf(out, "error = %#x\n", glGetError());
    desktop = epoxy_is_desktop_gl();
    shaders = epoxy_gl_version() >= 20;
    fixed_function = desktop ? !(integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) : !shaders;

    /* Mesa decides lazily whether to clamp the colours that it reports. These calls make it decide now. */
    GLint clamp = desktop && fixed_function ? integer(GL_CLAMP_FRAGMENT_COLOR) : GL_FALSE;
    if (clamp) {
        glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, clamp);
    }
    sweep("context", 0, KIT_GET_INTEGER, 0, 0);
    /* Or else Mesa clamps the colours that it reports. */
    if (clamp)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
    write_units();
    if (clamp)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, clamp);
    if (fixed_function)
        write_fixed_function();
    if (shaders)
        write_programmable();
    write_objects();
    if (fclose(out) != 0)
        abort();
}
