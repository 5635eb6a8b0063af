#include "inspect/gl/uniforms.h"

#include "core/options.h"
#include "core/stage.h"
#include "gl/pixels.h"
#include "inspect/history.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_BYTES = 1024, MOST_FIXED_UNITS = 8, LIGHTS = 8 };

/* The first few can be enabled, and are in the order in which they hide each other. The types of sampler that read a
 * target come first, and then its three types of image. */
#define SAMPLERS(name) GL_SAMPLER_##name, GL_INT_SAMPLER_##name, GL_UNSIGNED_INT_SAMPLER_##name
#define IMAGES(name) GL_IMAGE_##name, GL_INT_IMAGE_##name, GL_UNSIGNED_INT_IMAGE_##name
enum { ENABLED_TARGETS = 6, FIRST_IMAGE_TYPE = 4 };
static const struct TextureTarget {
    GLenum target, binding;
    const char *name;
    GLenum types[7];
} TEXTURE_TARGETS[] = {
    {GL_TEXTURE_EXTERNAL_OES, GL_TEXTURE_BINDING_EXTERNAL_OES, "external", {GL_SAMPLER_EXTERNAL_OES}},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, "cube", {SAMPLERS(CUBE), GL_SAMPLER_CUBE_SHADOW, IMAGES(CUBE)}},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, "3D", {SAMPLERS(3D), 0, IMAGES(3D)}},
    {GL_TEXTURE_RECTANGLE,
     GL_TEXTURE_BINDING_RECTANGLE,
     "rectangle",
     {SAMPLERS(2D_RECT), GL_SAMPLER_2D_RECT_SHADOW, IMAGES(2D_RECT)}},
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, "2D", {SAMPLERS(2D), GL_SAMPLER_2D_SHADOW, IMAGES(2D)}},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, "1D", {SAMPLERS(1D), GL_SAMPLER_1D_SHADOW, IMAGES(1D)}},
    {GL_TEXTURE_1D_ARRAY,
     GL_TEXTURE_BINDING_1D_ARRAY,
     "1D array",
     {SAMPLERS(1D_ARRAY), GL_SAMPLER_1D_ARRAY_SHADOW, IMAGES(1D_ARRAY)}},
    {GL_TEXTURE_2D_ARRAY,
     GL_TEXTURE_BINDING_2D_ARRAY,
     "2D array",
     {SAMPLERS(2D_ARRAY), GL_SAMPLER_2D_ARRAY_SHADOW, IMAGES(2D_ARRAY)}},
    {GL_TEXTURE_CUBE_MAP_ARRAY,
     GL_TEXTURE_BINDING_CUBE_MAP_ARRAY,
     "cube array",
     {SAMPLERS(CUBE_MAP_ARRAY), GL_SAMPLER_CUBE_MAP_ARRAY_SHADOW, IMAGES(CUBE_MAP_ARRAY)}},
    {GL_TEXTURE_2D_MULTISAMPLE,
     GL_TEXTURE_BINDING_2D_MULTISAMPLE,
     "multisample",
     {SAMPLERS(2D_MULTISAMPLE), 0, IMAGES(2D_MULTISAMPLE)}},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY,
     GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY,
     "multisample array",
     {SAMPLERS(2D_MULTISAMPLE_ARRAY), 0, IMAGES(2D_MULTISAMPLE_ARRAY)}},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, "buffer", {SAMPLERS(BUFFER), 0, IMAGES(BUFFER)}},
};

typedef struct {
    const char *word, *source;
    GLenum interface, members, binding, start, size;
} BlockInterface;

static const BlockInterface BLOCK_INTERFACES[] = {
    {"block", "uniform block", GL_UNIFORM_BLOCK, GL_UNIFORM, GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
     GL_UNIFORM_BUFFER_SIZE},
    {"storage block", "storage block", GL_SHADER_STORAGE_BLOCK, GL_BUFFER_VARIABLE, GL_SHADER_STORAGE_BUFFER_BINDING,
     GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE},
};

/* Of the texture that is bound to the active unit. OpenGL ES cannot be asked before 3.1. */
static GLint level_value(GLenum target, GLint level, GLenum name)
{
    GLint value = 0;
    if (harness_items_has_version(10, 31))
        glGetTexLevelParameteriv(target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target, level, name,
                                 &value);
    return value;
}

/* A level or a layer of -1 stands for all that can be sampled. */
static void add_texture(GLenum target, GLint texture, const char *sampler, const char *binding, GLint level,
                        GLint layer)
{
    GLint levels = 1, last = level;
    if (level < 0) {
        level = last = 0;
        glGetTexParameteriv(target, GL_TEXTURE_BASE_LEVEL, &level);
        glGetTexParameteriv(target, GL_TEXTURE_MAX_LEVEL, &last);
    }
    while (level + levels <= last && level_value(target, level + levels, GL_TEXTURE_WIDTH))
        levels++;
    GLint layers = layer >= 0 ? 1 : target == GL_TEXTURE_CUBE_MAP ? 6 : level_value(target, level, GL_TEXTURE_DEPTH);
    bool is_buffer = target == GL_TEXTURE_BUFFER;
    GLint object = is_buffer ? level_value(target, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING) : texture;
    if (object)
        harness_items_add(NULL, 0, "texture\t%s\t%s\t%s\t%d\t%d\t%d\t%d",
                          harness_pixels_object_name(is_buffer ? "buf_" : "tex_", (GLuint)object), sampler, binding,
                          level, levels, layer < 0 ? 0 : layer, layers > 1 ? layers : 1);
    else
        harness_items_add(NULL, 0, "missing\t%s: %s has no named %s", sampler, binding,
                          is_buffer ? "buffer" : "texture");
}

/* The unit is active. With no sampler, it is fixed function's. */
static void describe_unit(GLint unit, const struct TextureTarget *target, const char *sampler)
{
    char text[NAME_BYTES + 64];
    GLint texture = harness_driver_integer(target->binding);
    snprintf(text, sizeof text, "unit %d, %s", unit, target->name);
    if (harness_options.draws) {
        add_texture(target->target, texture, sampler ? sampler : "fixed function", text, -1, -1);
    } else if (texture) {
        snprintf(text, sizeof text, "texture %d, %s%s%s", unit, target->name, sampler ? ", " : "",
                 sampler ? sampler : "");
        harness_items_state(text, harness_pixels_object_name("tex_", (GLuint)texture));
    }
}

static void describe_image(GLuint unit, const struct TextureTarget *target, const char *name)
{
    GLint texture = 0, level = 0, layer = 0, layered = 0, bound = harness_driver_integer(target->binding);
    glGetIntegeri_v(GL_IMAGE_BINDING_NAME, unit, &texture);
    glGetIntegeri_v(GL_IMAGE_BINDING_LEVEL, unit, &level);
    glGetIntegeri_v(GL_IMAGE_BINDING_LAYER, unit, &layer);
    glGetIntegeri_v(GL_IMAGE_BINDING_LAYERED, unit, &layered);
    char text[NAME_BYTES + 64];
    snprintf(text, sizeof text, "uniform %s", name);
    if (!harness_options.draws && texture)
        harness_items_state(text, harness_pixels_object_name("tex_", (GLuint)texture));
    bool is_asked = texture && (layered || target->target == GL_TEXTURE_BUFFER) && glIsTexture((GLuint)texture);
    if (is_asked)
        glBindTexture(target->target, (GLuint)texture);
    snprintf(text, sizeof text, "image unit %u", unit);
    add_texture(is_asked ? target->target : GL_TEXTURE_2D, texture, name, text, level, layered ? -1 : layer);
    if (is_asked)
        glBindTexture(target->target, (GLuint)bound);
}

static void describe_opaque(GLuint program, GLint location, GLenum type, const char *name)
{
    GLint unit = 0, active = harness_driver_integer(GL_ACTIVE_TEXTURE);
    for (const struct TextureTarget *target = TEXTURE_TARGETS; target < TEXTURE_TARGETS + COUNT_OF(TEXTURE_TARGETS);
         target++) {
        for (size_t i = 0; i < COUNT_OF(target->types); i++) {
            if (target->types[i] != type)
                continue;
            glGetUniformiv(program, location, &unit);
            if (i >= FIRST_IMAGE_TYPE) {
                describe_image((GLuint)unit, target, name);
                return;
            }
            glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
            describe_unit(unit, target, name);
            glActiveTexture((GLenum)active);
            return;
        }
    }
    harness_items_add(NULL, 0, "missing\t%s: its type is not one that can be read", name);
}

static void read_uniform(GLuint program, GLint location, HarnessShape shape, void *numbers)
{
    if (shape.kind == 'f')
        shape.size == 4 ? glGetUniformfv(program, location, numbers) : glGetUniformdv(program, location, numbers);
    else if (shape.kind == 'u')
        shape.size == 4 ? glGetUniformuiv(program, location, numbers)
                        : glGetUniformui64vARB(program, location, numbers);
    else
        shape.size == 4 ? glGetUniformiv(program, location, numbers) : glGetUniformi64vARB(program, location, numbers);
}

/* One element, for --print state. */
static void print_uniform(const char *prefix, const char *name, HarnessShape shape, const void *numbers)
{
    char key[NAME_BYTES + 64], text[16 * 32] = "";
    for (int i = 0, length = 0; i < shape.rows * shape.columns; i++) {
        char *at = text + length + (i ? sprintf(text + length, ", ") : 0);
        bool wide = shape.size == 8;
        if (shape.kind == 'f')
            sprintf(at, "%g", wide ? ((const double *)numbers)[i] : ((const float *)numbers)[i]);
        else if (shape.kind == 'u')
            sprintf(at, "%llu", wide ? ((const unsigned long long *)numbers)[i] : ((const unsigned *)numbers)[i]);
        else
            sprintf(at, "%lld", wide ? ((const long long *)numbers)[i] : ((const int *)numbers)[i]);
        length = (int)strlen(text);
    }
    snprintf(key, sizeof key, "%s%s", prefix, name);
    harness_history_take_state(key, "%s", text);
}

/* `name` has room for any index. */
static void describe_uniform(GLuint program, char *name, GLenum type, GLint length, size_t most)
{
    HarnessShape shape = harness_items_shape(type);
    size_t base = strlen(name), count = (size_t)shape.rows * (size_t)shape.columns, size = count * (size_t)shape.size,
           done = 0;
    bool is_array = base > 3 && !strcmp(name + base - 3, "[0]");
    base -= is_array ? 3 : 0;
    uint8_t *numbers = harness_allocate(size * (size_t)length + 1);
    for (; done < (size_t)length && (done + 1) * count <= most; done++) {
        if (done)
            sprintf(name + base, "[%zu]", done);
        GLint location = glGetUniformLocation(program, name);
        if (location < 0)
            break;
        if (!shape.kind)
            describe_opaque(program, location, type, name);
        else
            read_uniform(program, location, shape, numbers + done * size);
        if (shape.kind && !harness_options.draws)
            print_uniform("uniform ", name, shape, numbers + done * size);
    }
    if (done && shape.kind)
        harness_items_add(numbers, done * size, "uniform\tuniform\t%.*s\t%c\t%d\t%d\t%d\t%d", (int)base, name,
                          shape.kind, shape.size, shape.rows, shape.columns, is_array || length > 1 ? length : 0);
    free(numbers);
}

/* A line for each. The caller frees the text. */
static char *list_members(GLuint program, const BlockInterface *kind, GLuint block, GLint count)
{
    static const GLenum ASKED[] = {
        GL_TYPE,          GL_OFFSET,       GL_ARRAY_SIZE,           GL_ARRAY_STRIDE,
        GL_MATRIX_STRIDE, GL_IS_ROW_MAJOR, GL_TOP_LEVEL_ARRAY_SIZE, GL_TOP_LEVEL_ARRAY_STRIDE};
    GLint *members = harness_allocate(((size_t)count + 1) * sizeof *members);
    glGetProgramResourceiv(program, kind->interface, block, 1, &(GLenum){GL_ACTIVE_VARIABLES}, count, &count, members);
    char *text = NULL, name[NAME_BYTES];
    size_t size;
    FILE *lines = open_memstream(&text, &size);
    for (GLint i = 0; lines && i < count; i++) {
        GLint is[COUNT_OF(ASKED)] = {0};
        GLsizei asked = COUNT_OF(ASKED) - (kind->members == GL_UNIFORM ? 2 : 0);
        *name = '\0';
        glGetProgramResourceiv(program, kind->members, (GLuint)members[i], asked, ASKED, asked, NULL, is);
        glGetProgramResourceName(program, kind->members, (GLuint)members[i], sizeof name, NULL, name);
        HarnessShape shape = harness_items_shape((GLenum)is[0]);
        if (shape.kind)
            fprintf(lines, "\n%s\t%c\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d\t%d", name, shape.kind, shape.size, shape.rows,
                    shape.columns, is[1], is[2], is[3], is[4], is[5], is[6], is[7]);
    }
    if (!lines || fclose(lines))
        harness_fail_for_memory("a draw's data");
    free(members);
    return text;
}

/* Through a new buffer, since the frame's may be mapped, or have storage that cannot be. The buffer is bound for
 * copying from, and the copy for copying to. */
static void add_block(const BlockInterface *kind, const char *name, const char *members, GLint64 start, GLint64 bound,
                      GLint64 size)
{
    GLuint copy;
    glGenBuffers(1, &copy);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glBufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
    if (harness_items_has_version(42, 31))
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    harness_driver_clear_errors();
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, start, 0, size);
    const void *bytes = glGetError() ? NULL : glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT);
    if (bytes)
        harness_items_add(bytes, (size_t)size, "block\t%s\t%s\t%lld%s", kind->source, name, (long long)bound, members);
    else
        harness_items_add(NULL, 0, "missing\t%s: its buffer has no bytes there, or is mapped", name);
    glDeleteBuffers(1, &copy);
}

static void describe_block(GLuint program, const BlockInterface *kind, GLuint block, size_t most)
{
    static const GLenum ASKED[] = {GL_BUFFER_BINDING, GL_BUFFER_DATA_SIZE, GL_NUM_ACTIVE_VARIABLES};
    char name[NAME_BYTES] = "", key[NAME_BYTES + 64], place[256];
    GLint is[COUNT_OF(ASKED)] = {0}, buffer = 0;
    GLint64 start = 0, bound = 0, whole = 0;
    glGetProgramResourceiv(program, kind->interface, block, COUNT_OF(ASKED), ASKED, COUNT_OF(ASKED), NULL, is);
    glGetProgramResourceName(program, kind->interface, block, sizeof name, NULL, name);
    if (!*name)
        snprintf(name, sizeof name, "binding%d", is[0]);
    glGetIntegeri_v(kind->binding, (GLuint)is[0], &buffer);
    glGetInteger64i_v(kind->start, (GLuint)is[0], &start);
    glGetInteger64i_v(kind->size, (GLuint)is[0], &bound);
    /* See gl/blocks.h. */
    if (harness_stage_wrapper.before) {
        harness_items_add(NULL, 0, "missing\t%s: this driver cannot take blocks where the program had them", name);
        return;
    }
    snprintf(key, sizeof key, "%s %s", kind->word, name);
    snprintf(place, sizeof place, "%s at %lld", harness_pixels_object_name("buf_", (GLuint)buffer), (long long)start);
    harness_items_state(key, place);
    if (!harness_options.draws || !glIsBuffer((GLuint)buffer)) {
        harness_items_add(NULL, 0, "missing\t%s: no buffer is bound to it", name);
        return;
    }
    GLint from = harness_driver_integer(GL_COPY_READ_BUFFER_BINDING),
          to = harness_driver_integer(GL_COPY_WRITE_BUFFER_BINDING);
    glBindBuffer(GL_COPY_READ_BUFFER, (GLuint)buffer);
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &whole);
    bound = bound && start + bound < whole ? bound : whole - start;
    GLint64 size = kind->members == GL_UNIFORM && is[1] < bound ? is[1] : bound;
    char *members = list_members(program, kind, block, is[2]);
    add_block(kind, name, members, start, bound, size < (GLint64)most * 16 ? size : (GLint64)most * 16);
    free(members);
    glBindBuffer(GL_COPY_READ_BUFFER, (GLuint)from);
    glBindBuffer(GL_COPY_WRITE_BUFFER, (GLuint)to);
}

static void describe_blocks(GLuint program, size_t most)
{
    GLint count = 0;
    glGetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    if (!harness_items_has_version(43, 31) && !epoxy_has_gl_extension("GL_ARB_program_interface_query")) {
        if (count)
            harness_items_add(NULL, 0,
                              "missing\tthe uniform blocks: this driver has no GL_ARB_program_interface_query");
        return;
    }
    for (const BlockInterface *kind = BLOCK_INTERFACES; kind < BLOCK_INTERFACES + COUNT_OF(BLOCK_INTERFACES); kind++) {
        count = 0;
        glGetProgramInterfaceiv(program, kind->interface, GL_ACTIVE_RESOURCES, &count);
        for (GLint i = 0; i < count; i++)
            describe_block(program, kind, (GLuint)i, most);
    }
}

bool harness_uniforms_describe(GLuint program, size_t most)
{
    GLint count = 0;
    bool reads_built_in = false;
    glGetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[NAME_BYTES] = "";
        GLint length = 0;
        GLenum type = 0;
        glGetActiveUniform(program, (GLuint)i, NAME_BYTES - 32, NULL, &length, &type, name);
        if (!strncmp(name, "gl_", 3))
            reads_built_in = true;
        else if (type == GL_UNSIGNED_INT_ATOMIC_COUNTER)
            harness_items_add(NULL, 0, "missing\t%s: atomic counters are not read", name);
        else if (*name)
            describe_uniform(program, name, type, length, most);
        else
            harness_items_add(NULL, 0,
                              "missing\tuniforms and samplers outside blocks: a SPIR-V program gives them no names");
    }
    describe_blocks(program, most);
    return reads_built_in;
}

static void add_fixed(const char *name, int rows, int columns, const GLfloat *numbers)
{
    if (!harness_options.draws)
        print_uniform("", name, (HarnessShape){'f', 4, rows, columns}, numbers);
    harness_items_add(numbers, sizeof *numbers * (size_t)(rows * columns),
                      "uniform\tfixed function\t%s\tf\t4\t%d\t%d\t0", name, rows, columns);
}

static void add_fixed_value(const char *name, GLenum state, int rows, int columns)
{
    GLfloat numbers[16] = {0};
    glGetFloatv(state, numbers);
    add_fixed(name, rows, columns, numbers);
}

static void describe_lighting(void)
{
    static const struct {
        GLenum light, material;
        const char *name;
    } COLOURS[] = {{GL_POSITION, 0, "position"},        {GL_AMBIENT, GL_AMBIENT, "ambient"},
                   {GL_DIFFUSE, GL_DIFFUSE, "diffuse"}, {GL_SPECULAR, GL_SPECULAR, "specular"},
                   {0, GL_EMISSION, "emission"},        {0, GL_SHININESS, "shininess"}};
    char name[64];
    GLfloat numbers[4] = {0};
    add_fixed_value("GL_LIGHT_MODEL_AMBIENT", GL_LIGHT_MODEL_AMBIENT, 4, 1);
    for (GLenum light = 0; light < LIGHTS; light++) {
        for (size_t i = 0; glIsEnabled(GL_LIGHT0 + light) && COLOURS[i].light; i++) {
            glGetLightfv(GL_LIGHT0 + light, COLOURS[i].light, numbers);
            snprintf(name, sizeof name, "GL_LIGHT%u.%s", light, COLOURS[i].name);
            add_fixed(name, 4, 1, numbers);
        }
    }
    for (size_t i = 1; i < COUNT_OF(COLOURS); i++) {
        glGetMaterialfv(GL_FRONT, COLOURS[i].material, numbers);
        snprintf(name, sizeof name, "front_material.%s", COLOURS[i].name);
        add_fixed(name, COLOURS[i].material == GL_SHININESS ? 1 : 4, 1, numbers);
    }
}

void harness_uniforms_describe_fixed_vertex(void)
{
    add_fixed_value("GL_MODELVIEW_MATRIX", GL_MODELVIEW_MATRIX, 4, 4);
    add_fixed_value("GL_PROJECTION_MATRIX", GL_PROJECTION_MATRIX, 4, 4);
    add_fixed_value("GL_CURRENT_COLOR", GL_CURRENT_COLOR, 4, 1);
    if (glIsEnabled(GL_LIGHTING))
        describe_lighting();
}

/* Null if none is enabled. */
static const struct TextureTarget *enabled_target(void)
{
    for (size_t i = epoxy_is_desktop_gl(); i < ENABLED_TARGETS; i++)
        if (glIsEnabled(TEXTURE_TARGETS[i].target))
            return &TEXTURE_TARGETS[i];
    return NULL;
}

GLenum harness_uniforms_enabled_target(void)
{
    const struct TextureTarget *target = enabled_target();
    return target ? target->target : 0;
}

void harness_uniforms_describe_fixed_fragment(void)
{
    GLint active = harness_driver_integer(GL_ACTIVE_TEXTURE), units = harness_driver_integer(GL_MAX_TEXTURE_UNITS);
    for (GLint unit = 0, mode = 0; unit < units && unit < MOST_FIXED_UNITS; unit++) {
        char key[64];
        glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        const struct TextureTarget *target = enabled_target();
        if (!target)
            continue;
        describe_unit(unit, target, NULL);
        glGetTexEnviv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, &mode);
        snprintf(key, sizeof key, "GL_TEXTURE_ENV_MODE[%d]", unit);
        harness_items_state(key, harness_items_word(mode));
        snprintf(key, sizeof key, "GL_TEXTURE_MATRIX[%d]", unit);
        add_fixed_value(key, GL_TEXTURE_MATRIX, 4, 4);
    }
    glActiveTexture((GLenum)active);
}
