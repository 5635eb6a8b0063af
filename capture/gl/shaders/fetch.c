#include "capture/gl/shaders/fetch.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/shaders/own_draw.h"
#include "capture/gl/track/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GROUP_SIDE = 8, BUFFER_SIDE = 512, TEXEL_SOURCE = 768 };

bool gl_fetch_is_supported(const GlContext *context)
{
    return gl_context_has(context, 43, 31);
}

/* Whether the name that the driver reports at a binding would bind the same thing again. */
static bool can_rebind(GlContext *context, uint32_t object_class, GLuint name)
{
    const GlObject *live = gl_objects_find(context, object_class, name);
    return !name || (live && !gl_objects_may_be_stale(context, live));
}

static GLuint make_program(const GlContext *context, const char *source, GLint image_unit)
{
    char entry[512];
    snprintf(entry, sizeof entry,
             "layout(local_size_x = %d, local_size_y = %d) in;\n"
             "layout(rgba32ui, binding = %d) writeonly uniform highp uimage2D words; uniform int slice;\n"
             "void main() {\n"
             "    ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n"
             "    if (all(lessThan(at, imageSize(words)))) imageStore(words, at, fetch(ivec3(at, slice)));\n"
             "}\n",
             GROUP_SIDE, GROUP_SIDE, image_unit);
    const char *version = context->flavour & ON_DESKTOP    ? "#version 430\n"
                          : gl_context_has(context, 0, 32) ? "#version 320 es\n"
                                                           : "#version 310 es\n";
    GLuint program = glCreateProgram(), shader = glCreateShader(GL_COMPUTE_SHADER);
    glShaderSource(shader, 3, ((const char *[]){version, source, entry}), NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    glLinkProgram(program);
    return program;
}

/* 0 if no unit is free to make it on. */
static GLuint make_output(const GLint size[3])
{
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GLuint texture = 0;
    if (gl_texture_select_default(gl_texture_kinds)) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA32UI, size[0], size[1]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glBindTexture(GL_TEXTURE_2D, 0);
    }
    glActiveTexture(active);
    return texture;
}

static bool read_slices(GLuint program, GLuint output, const GLint size[3], GlFetched *words)
{
    GLuint theirs = (GLuint)gl_get_integer(GL_READ_FRAMEBUFFER_BINDING), framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glGetError();
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, output, 0);
    glUniform1i(glGetUniformLocation(program, "image"), gl_get_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
    for (GLint slice = 0; slice < size[2]; slice++) {
        glUniform1i(glGetUniformLocation(program, "slice"), slice);
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
        glDispatchCompute((GLuint)(size[0] + GROUP_SIDE - 1) / GROUP_SIDE,
                          (GLuint)(size[1] + GROUP_SIDE - 1) / GROUP_SIDE, 1);
        glMemoryBarrier(GL_FRAMEBUFFER_BARRIER_BIT);
        glReadPixels(0, 0, size[0], size[1], GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                     words + (size_t)slice * size[0] * size[1]);
    }
    bool is_read = glGetError() == GL_NO_ERROR;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, theirs);
    glDeleteFramebuffers(1, &framebuffer);
    return is_read;
}

/* The arguments of glBindImageTexture. */
typedef struct ImageUnit {
    GLint unit; /* -1 for none */
    GLint state[6];
} ImageUnit;

/* One that can be given back as it is, other than `in_use`. */
static ImageUnit borrow_image_unit(GlContext *context, GLint in_use)
{
    static const GLenum names[] = {GL_IMAGE_BINDING_NAME,  GL_IMAGE_BINDING_LEVEL,  GL_IMAGE_BINDING_LAYERED,
                                   GL_IMAGE_BINDING_LAYER, GL_IMAGE_BINDING_ACCESS, GL_IMAGE_BINDING_FORMAT};
    ImageUnit spare = {.unit = gl_fetch_is_supported(context) ? gl_get_integer(GL_MAX_IMAGE_UNITS) - 1 : -1};
    for (; spare.unit >= 0; spare.unit--) {
        for (size_t i = 0; i < COUNT_OF(names); i++)
            spare.state[i] = gl_get_integer_at(names[i], (GLuint)spare.unit);
        if (spare.unit != in_use && can_rebind(context, CLASS_texture, (GLuint)spare.state[0]))
            break;
    }
    return spare;
}

static void return_image_unit(const ImageUnit *spare)
{
    const GLint *state = spare->state;
    glBindImageTexture((GLuint)spare->unit, (GLuint)state[0], state[1], (GLboolean)state[2], state[3], (GLenum)state[4],
                       (GLenum)state[5]);
}

static bool read_through_unit(GLuint program, const ImageUnit *spare, const GLint size[3], GlFetched *words)
{
    GLuint output = make_output(size);
    glBindImageTexture((GLuint)spare->unit, output, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA32UI);
    bool is_read = output && read_slices(program, output, size, words);
    return_image_unit(spare);
    glDeleteTextures(1, &output);
    return is_read;
}

/* `source` reads the image unit `in_use`, or none for -1. */
static GlFetched *fetch_beside(GlContext *context, const char *source, const GLint size[3], GLint in_use)
{
    ImageUnit spare = borrow_image_unit(context, in_use);
    if (spare.unit < 0)
        return NULL;
    GLuint program = make_program(context, source, spare.unit);
    GLuint unit = (GLuint)gl_get_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0,
           sampler = glGetUniformLocation(program, "image") < 0 ? 0 : (GLuint)gl_get_integer(GL_SAMPLER_BINDING);
    GlFetched *words = gl_memory_for_capture((size_t)size[0] * size[1] * size[2] * sizeof *words);
    GlOwnDraw saved;
    bool is_read =
        words && can_rebind(context, CLASS_sampler, sampler) && gl_own_draw_begin_dispatch(context, program, &saved);
    if (is_read) {
        if (sampler)
            glBindSampler(unit, 0);
        is_read = read_through_unit(program, &spare, size, words);
        if (sampler)
            glBindSampler(unit, sampler);
        gl_own_draw_end(&saved);
    }
    glDeleteProgram(program);
    if (is_read)
        return words;
    free(words);
    return NULL;
}

GlFetched *gl_fetch(GlContext *context, const char *source, const GLint size[3])
{
    return fetch_beside(context, source, size, -1);
}

/* For a run of points, which is folded into rows and slices of BUFFER_SIDE. */
static GlFetched *fetch_run(GlContext *context, const char *source, size_t points, GLint in_use)
{
    size_t rows = (points + BUFFER_SIDE - 1) / BUFFER_SIDE;
    GLint size[] = {points < BUFFER_SIDE ? (GLint)points : BUFFER_SIDE, rows < BUFFER_SIDE ? (GLint)rows : BUFFER_SIDE,
                    (GLint)((rows + BUFFER_SIDE - 1) / BUFFER_SIDE)};
    return fetch_beside(context, source, size, in_use);
}

/* Each defines `uint word(int i)`, and declares no more than the buffer holds. */
static void declare_buffer(char *source, size_t room, GLenum target, GLuint index, size_t words)
{
    char body[48] = "", tail[48] = "";
    if (words >= 4)
        snprintf(body, sizeof body, "uvec4 body[%zu];", words / 4);
    if (words % 4)
        snprintf(tail, sizeof tail, "uint a%s%s;", words % 4 > 1 ? ", b" : "", words % 4 > 2 ? ", c" : "");
    if (target == GL_UNIFORM_BUFFER)
        snprintf(source, room,
                 "layout(std140, binding = %u) uniform Block { %s %s };\n"
                 "uint word(int i) { return i < %zu ? %s : %s[i %% 4]; }\n",
                 index, body, tail, words / 4 * 4, *body ? "body[i / 4][i % 4]" : "0u",
                 (const char *[]){"uvec4(0)", "uvec4(a)", "uvec4(a, b, 0, 0)", "uvec4(a, b, c, 0)"}[words % 4]);
    else if (target == GL_SHADER_STORAGE_BUFFER)
        snprintf(source, room,
                 "layout(std430, binding = %u) readonly buffer Block { uint all_words[]; };\n"
                 "uint word(int i) { return all_words[i]; }\n",
                 index);
    else
        snprintf(source, room,
                 "layout(binding = %u, offset = 0) uniform atomic_uint counters[%zu];\n"
                 "uint word(int i) {\n"
                 "    uint found = 0u;\n"
                 "    for (int j = 0; j < counters.length(); j++) {\n"
                 "        uint value = atomicCounter(counters[j]);\n"
                 "        if (i == j) found = value;\n"
                 "    }\n"
                 "    return found;\n"
                 "}\n",
                 index, words);
}

void *gl_fetch_buffer(GlContext *context, GLenum target, GLuint index, size_t size)
{
    size_t words = size / sizeof(GLuint), points = (words + 3) / 4;
    if (!words || words > INT32_MAX / 2)
        return NULL;
    char declaration[512], source[1024];
    declare_buffer(declaration, sizeof declaration, target, index, words);
    snprintf(source, sizeof source,
             "%s"
             "uvec4 fetch(ivec3 at) {\n"
             "    ivec4 i = min(4 * ((at.z * %d + at.y) * %d + at.x) + ivec4(0, 1, 2, 3), %zu);\n"
             "    return uvec4(word(i.x), word(i.y), word(i.z), word(i.w));\n"
             "}\n",
             declaration, BUFFER_SIDE, BUFFER_SIDE, words - 1);
    return fetch_run(context, source, points, -1);
}

typedef enum ChannelKind { UNORM, SNORM, FLOATING, SIGNED, UNSIGNED } ChannelKind;

typedef struct ImageFormat {
    GLenum format;
    const char *layout; /* null for one that only a buffer texture can have */
    ChannelKind kind;
    int bits[4]; /* from the lowest */
} ImageFormat;

/* The formats with one to four equal channels. */
#define WITH_BITS(name, layout, kind, bits)                                                                            \
    {GL_R##name, "r" layout, kind, {bits}}, {GL_RG##name, "rg" layout, kind, {bits, bits}},                            \
    {                                                                                                                  \
        GL_RGBA##name, "rgba" layout, kind,                                                                            \
        {                                                                                                              \
            bits, bits, bits, bits                                                                                     \
        }                                                                                                              \
    }

static const ImageFormat *find_image_format(GLenum format)
{
    static const ImageFormat formats[] = {
        WITH_BITS(8, "8", UNORM, 8),
        WITH_BITS(16, "16", UNORM, 16),
        WITH_BITS(8_SNORM, "8_snorm", SNORM, 8),
        WITH_BITS(16_SNORM, "16_snorm", SNORM, 16),
        WITH_BITS(16F, "16f", FLOATING, 16),
        WITH_BITS(32F, "32f", FLOATING, 32),
        WITH_BITS(8I, "8i", SIGNED, 8),
        WITH_BITS(16I, "16i", SIGNED, 16),
        WITH_BITS(32I, "32i", SIGNED, 32),
        WITH_BITS(8UI, "8ui", UNSIGNED, 8),
        WITH_BITS(16UI, "16ui", UNSIGNED, 16),
        WITH_BITS(32UI, "32ui", UNSIGNED, 32),
        {GL_RGB32F, NULL, FLOATING, {32, 32, 32}},
        {GL_RGB32I, NULL, SIGNED, {32, 32, 32}},
        {GL_RGB32UI, NULL, UNSIGNED, {32, 32, 32}},
        {GL_RGB10_A2, "rgb10_a2", UNORM, {10, 10, 10, 2}},
        {GL_RGB10_A2UI, "rgb10_a2ui", UNSIGNED, {10, 10, 10, 2}},
        {GL_R11F_G11F_B10F, "r11f_g11f_b10f", FLOATING, {11, 11, 10}},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].format == format)
            return &formats[i];
    return NULL;
}

/* From the loaded texel `t` and the channels' `bits`, the integers that store them. A float of 10 or 11 bits is the top
 * of a half-float that has no sign. */
static const char *stored_bits(const ImageFormat *format)
{
    if (format->kind == UNORM)
        return "uvec4(round(t * vec4((ivec4(1) << bits) - 1)))";
    if (format->kind == SNORM)
        return "uvec4(ivec4(round(t * vec4(((ivec4(1) << bits) - 1) >> 1))))";
    if (format->kind != FLOATING)
        return "uvec4(t)";
    return format->bits[0] == 32 ? "floatBitsToUint(t)"
                                 : "(uvec4(packHalf2x16(t.rr), packHalf2x16(t.gg), packHalf2x16(t.bb), "
                                   "packHalf2x16(t.aa)) & 0xffffu) >> max(15 - bits, 0)";
}

static void pack_texel(const ImageFormat *format, const GlFetched channels, size_t size, uint8_t *texel)
{
    GlFetched words = {0};
    for (int i = 0, at = 0; i < 4 && format->bits[i]; at += format->bits[i++])
        words[at / 32] |= (channels[i] & (UINT32_MAX >> (32 - format->bits[i]))) << at % 32;
    memcpy(texel, words, size);
}

static size_t bits_of(const ImageFormat *format)
{
    return (size_t)format->bits[0] + format->bits[1] + format->bits[2] + format->bits[3];
}

static const char *prefix_of(const ImageFormat *format)
{
    return format->kind == SIGNED ? "i" : format->kind == UNSIGNED ? "u" : "";
}

/* It fetches the stored bits of each channel, from an image unit or, for -1, from the active texture unit. */
static void print_texel_source(char source[TEXEL_SOURCE], const ImageFormat *format, GLint unit, const char *shape,
                               const char *place)
{
    const char *prefix = prefix_of(format);
    int used =
        unit < 0 ? snprintf(source, TEXEL_SOURCE, "uniform highp %ssampler%s image;\n", prefix, shape)
                 : snprintf(source, TEXEL_SOURCE, "layout(%s, binding = %d) readonly uniform highp %simage%s texels;\n",
                            format->layout, unit, prefix, shape);
    snprintf(source + used, TEXEL_SOURCE - (size_t)used,
             "const ivec4 bits = ivec4(%d, %d, %d, %d);\n"
             "uvec4 fetch(ivec3 at) { %svec4 t = %s, %s); return %s; }\n",
             format->bits[0], format->bits[1], format->bits[2], format->bits[3], prefix,
             unit < 0 ? "texelFetch(image" : "imageLoad(texels", place, stored_bits(format));
}

void *gl_fetch_image(GlContext *context, GLuint unit, GLenum target, const GLint size[3], size_t bits)
{
    static const struct {
        GLenum target;
        const char *name, *place;
    } shapes[] = {
        {GL_TEXTURE_1D, "1D", "at.x"},          {GL_TEXTURE_1D_ARRAY, "1DArray", "at.xy"},
        {GL_TEXTURE_2D, "2D", "at.xy"},         {GL_TEXTURE_RECTANGLE, "2DRect", "at.xy"},
        {GL_TEXTURE_2D_ARRAY, "2DArray", "at"}, {GL_TEXTURE_3D, "3D", "at"},
        {GL_TEXTURE_CUBE_MAP, "Cube", "at"},    {GL_TEXTURE_CUBE_MAP_ARRAY, "CubeArray", "at"},
    };
    const ImageFormat *format = find_image_format((GLenum)gl_get_integer_at(GL_IMAGE_BINDING_FORMAT, unit));
    size_t i = 0;
    while (i < COUNT_OF(shapes) && shapes[i].target != target)
        i++;
    if (!format || i == COUNT_OF(shapes) || bits != bits_of(format))
        return NULL;
    char source[TEXEL_SOURCE];
    print_texel_source(source, format, (GLint)unit, shapes[i].name, shapes[i].place);
    GlFetched *channels = fetch_beside(context, source, size, (GLint)unit);
    size_t width = (size_t)size[0], rows = (size_t)size[1] * size[2], row = gl_pixels_row_size(bits, width, 4);
    uint8_t *texels = channels ? calloc(rows, row) : NULL;
    for (size_t at = 0; texels && at < width * rows; at++)
        pack_texel(format, channels[at], bits / 8, texels + at / width * row + at % width * (bits / 8));
    free(channels);
    return texels;
}

void *gl_fetch_texel_buffer(GlContext *context, GLint unit, GLenum internal, size_t count, size_t *size)
{
    const ImageFormat *format = find_image_format(internal);
    if (!format || !count)
        return NULL;
    char place[96], source[TEXEL_SOURCE];
    snprintf(place, sizeof place, "min((at.z * %d + at.y) * %d + at.x, %zu)", BUFFER_SIDE, BUFFER_SIDE, count - 1);
    print_texel_source(source, format, unit, "Buffer", place);
    GlFetched *channels = fetch_run(context, source, count, unit);
    size_t each = bits_of(format) / 8;
    for (size_t at = 0; channels && at < count; at++)
        pack_texel(format, channels[at], each, (uint8_t *)channels + at * each);
    *size = count * each;
    return channels;
}

bool gl_fetch_copy_samples(GlContext *context, GLuint unit, GLint layer, GLuint copy, const GLint size[3])
{
    const ImageFormat *format = find_image_format((GLenum)gl_get_integer_at(GL_IMAGE_BINDING_FORMAT, unit));
    ImageUnit spare = borrow_image_unit(context, (GLint)unit);
    if (!format || spare.unit < 0)
        return false;
    char place[32] = "at.xy", source[TEXEL_SOURCE];
    if (layer >= 0)
        snprintf(place, sizeof place, "ivec3(at.xy, %d)", layer);
    snprintf(source, sizeof source,
             "layout(%s, binding = %u) readonly uniform %simage2DMS%s texels;\n"
             "layout(%s, binding = %d) writeonly uniform %simage2DMS copy;\n"
             "uvec4 fetch(ivec3 at) { imageStore(copy, at.xy, at.z, imageLoad(texels, %s, at.z)); return uvec4(0); }\n",
             format->layout, unit, prefix_of(format), layer < 0 ? "" : "Array", format->layout, spare.unit,
             prefix_of(format), place);
    glBindImageTexture((GLuint)spare.unit, copy, 0, GL_FALSE, 0, GL_WRITE_ONLY, format->format);
    GlFetched *nothing = fetch_beside(context, source, size, (GLint)unit);
    return_image_unit(&spare);
    bool is_copied = nothing != NULL;
    free(nothing);
    return is_copied;
}
