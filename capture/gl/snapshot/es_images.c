#include "capture/gl/snapshot/es_images.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/level.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/driver/type.h"
#include "capture/gl/shaders/fetch.h"
#include "capture/gl/snapshot/surface.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SOURCE_SIZE = 1280 };

/* A texture of integers, attached to the bound framebuffer, and room for what it holds. */
typedef struct Staging {
    GLint width, height;
    GLuint texture, framebuffer;
    GlFetched *texels;
} Staging;

static bool staging_init(Staging *staging, GLenum format, GLint width, GLint height)
{
    *staging = (Staging){width, height, .texels = gl_memory_for_capture((size_t)width * height * sizeof(GlFetched))};
    glGenTextures(1, &staging->texture);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, staging->texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glActiveTexture(GL_TEXTURE0);
    glGenFramebuffers(1, &staging->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, staging->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, staging->texture, 0);
    return staging->texels;
}

static void staging_read(Staging *staging)
{
    glReadPixels(0, 0, staging->width, staging->height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, staging->texels);
}

static void staging_finish(Staging *staging)
{
    glDeleteFramebuffers(1, &staging->framebuffer);
    glDeleteTextures(1, &staging->texture);
    free(staging->texels);
}

/* A cube map's faces count as layers. */
static GLint first_layer(const GlEsImage *image)
{
    return image->kind->target == GL_TEXTURE_CUBE_MAP ? (GLint)(image->face - GL_TEXTURE_CUBE_MAP_POSITIVE_X) : 0;
}

static bool copy_blocks(const GlEsImage *image, GlTexelBlock block, uint8_t *pixels)
{
    Staging staging;
    bool has_room = staging_init(&staging,
                                 block.size == 4   ? GL_R32UI
                                 : block.size == 8 ? GL_RG32UI
                                                   : GL_RGBA32UI,
                                 gl_level_count_blocks(image->width, block.width),
                                 gl_level_count_blocks(image->height, block.height));
    for (GLint layer = 0; has_room && layer < image->depth; layer++) {
        glCopyImageSubData(image->name, image->kind->target, image->level, 0, 0, first_layer(image) + layer,
                           staging.texture, GL_TEXTURE_2D, 0, 0, 0, 0, image->width, image->height, 1);
        staging_read(&staging);
        for (size_t i = 0; i < (size_t)staging.width * staging.height; i++, pixels += block.size)
            memcpy(pixels, staging.texels[i], block.size);
    }
    staging_finish(&staging);
    return has_room;
}

static bool is_signed(GLenum type)
{
    return type == GL_BYTE || type == GL_SHORT || type == GL_INT;
}

static bool holds_integers(GLenum format)
{
    return format == GL_RED_INTEGER || format == GL_RG_INTEGER || format == GL_RGB_INTEGER ||
           format == GL_RGBA_INTEGER || format == GL_STENCIL_INDEX;
}

/* The function gives the bits of what it samples; or, with `halves`, those of the nearest half-floats. texelFetch would
 * decode sRGB whatever the texture says. Returns the index of its program in GlReader. */
static size_t write_sampling(const GlEsImage *image, const char *caller, char source[SOURCE_SIZE])
{
    static const struct {
        GLenum target;
        const char *sampler, *lookup;
    } lookups[GL_ES_TEXTURE_KINDS] = {
        {GL_TEXTURE_2D, "2D", "textureLod(image, (p + 1.0) / 2.0, 0.0)"},
        {GL_TEXTURE_3D, "3D",
         "textureLod(image, vec3((p + 1.0) / 2.0, (float(layer) + 0.5) / float(textureSize(image, 0).z)), 0.0)"},
        {GL_TEXTURE_2D_ARRAY, "2DArray", "textureLod(image, vec3((p + 1.0) / 2.0, layer), 0.0)"},
        {GL_TEXTURE_CUBE_MAP, "Cube", "textureLod(image, ways[layer], 0.0)"},
        {GL_TEXTURE_CUBE_MAP_ARRAY, "CubeArray", "textureLod(image, vec4(ways[layer % 6], layer / 6), 0.0)"},
    };
    size_t kind = 0, prefix = !holds_integers(image->format) ? 0 : is_signed(image->type) ? 1 : 2;
    while (kind + 1 < COUNT_OF(lookups) && lookups[kind].target != image->kind->target)
        kind++;
    snprintf(source, SOURCE_SIZE,
             "precision highp float;\n"
             "uniform highp %ssampler%s image;\n"
             "uvec4 bits_at(vec2 centre, int layer, bool halves) {\n"
             "    vec2 p = 2.0 * centre / vec2(textureSize(image, 0).xy) - 1.0;\n"
             "    vec3 ways[6] = vec3[](vec3(1, -p.y, -p.x), vec3(-1, -p.y, p.x), vec3(p.x, 1, p.y),\n"
             "                          vec3(p.x, -1, -p.y), vec3(p.x, -p.y, 1), vec3(-p.x, -p.y, -1));\n"
             "    uvec4 bits = %s(%s);\n"
             "    for (int i = 0; halves && i < 4; i++) bits[i] = packHalf2x16(vec2(uintBitsToFloat(bits[i]), 0));\n"
             "    return bits;\n"
             "}\n%s",
             (const char *[]){"", "i", "u"}[prefix], lookups[kind].sampler, prefix ? "uvec4" : "floatBitsToUint",
             lookups[kind].lookup, caller);
    return GL_SAMPLE_KINDS * (2 + kind) + prefix;
}

/* These two return the texels of one layer, to be freed; or null. */
static GlFetched *draw_layer(GlReader *reader, const GlEsImage *image, GLint layer)
{
    char source[SOURCE_SIZE];
    GLuint *program =
        &reader->programs[write_sampling(image,
                                         "uniform int layer; uniform bool halves; out uvec4 bits;\n"
                                         "void main() { bits = bits_at(gl_FragCoord.xy, layer, halves); }\n",
                                         source)];
    if (!*program)
        *program = gl_surface_cover_program(reader, source);
    Staging staging;
    GlFetched *texels = staging_init(&staging, GL_RGBA32UI, image->width, image->height) ? staging.texels : NULL;
    glUseProgram(*program);
    glUniform1i(glGetUniformLocation(*program, "halves"), image->type == GL_HALF_FLOAT);
    glUniform1i(glGetUniformLocation(*program, "layer"), first_layer(image) + layer);
    glViewport(0, 0, image->width, image->height);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    if (texels)
        staging_read(&staging);
    glUseProgram(0);
    staging.texels = NULL;
    staging_finish(&staging);
    return texels;
}

/* In the program's own context, whose state would spoil a draw. */
static GlFetched *fetch_layer(GlContext *context, const GlEsImage *image, GLint layer)
{
    char caller[128], source[SOURCE_SIZE];
    snprintf(caller, sizeof caller, "uvec4 fetch(ivec3 at) { return bits_at(vec2(at.xy) + 0.5, %d, %s); }\n",
             first_layer(image) + layer, image->type == GL_HALF_FLOAT ? "true" : "false");
    write_sampling(image, caller, source);
    GlFetched *texels = gl_fetch(context, source, (GLint[]){image->width, image->height, 1});
    glGetError();
    return texels;
}

/* Where one channel of what is sampled goes in a texel of the upload. */
typedef struct ChannelPlace {
    int channel, shift, bits;
} ChannelPlace;

/* Returns how many there are. */
static size_t place_channels(const GlEsImage *image, ChannelPlace places[4])
{
    static const struct {
        GLenum type;
        size_t count;
        ChannelPlace places[4];
    } packings[] = {
        {GL_UNSIGNED_SHORT_5_6_5, 3, {{0, 11, 5}, {1, 5, 6}, {2, 0, 5}}},
        {GL_UNSIGNED_SHORT_4_4_4_4, 4, {{0, 12, 4}, {1, 8, 4}, {2, 4, 4}, {3, 0, 4}}},
        {GL_UNSIGNED_SHORT_5_5_5_1, 4, {{0, 11, 5}, {1, 6, 5}, {2, 1, 5}, {3, 0, 1}}},
        {GL_UNSIGNED_INT_2_10_10_10_REV, 4, {{0, 0, 10}, {1, 10, 10}, {2, 20, 10}, {3, 30, 2}}},
        {GL_UNSIGNED_INT_24_8, 1, {{0, 8, 24}}},
        {GL_FLOAT_32_UNSIGNED_INT_24_8_REV, 1, {{0, 0, 32}}},
    };
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        if (packings[i].type != image->type)
            continue;
        memcpy(places, packings[i].places, sizeof packings[i].places);
        if (image->format == GL_STENCIL_INDEX)
            places[0] = (ChannelPlace){0, image->type == GL_UNSIGNED_INT_24_8 ? 0 : 32, 8};
        return packings[i].count;
    }
    if (image->format == GL_DEPTH_COMPONENT && image->type == GL_UNSIGNED_INT) {
        places[0] = (ChannelPlace){0, 8, 24};
        return 1;
    }
    int bits = 8 * (int)gl_type_size(image->type), count = (int)gl_pixels_bits(image->format, image->type) / bits;
    for (int i = 0; i < count; i++) {
        bool is_alpha = (image->format == GL_ALPHA || image->format == GL_LUMINANCE_ALPHA) && i == count - 1;
        places[i] = (ChannelPlace){is_alpha ? 3 : image->format == GL_BGRA && i < 3 ? 2 - i : i, i * bits, bits};
    }
    return (size_t)count;
}

static bool is_normalized(const GlEsImage *image)
{
    return !holds_integers(image->format) && image->type != GL_FLOAT && image->type != GL_HALF_FLOAT &&
           image->type != GL_FLOAT_32_UNSIGNED_INT_24_8_REV;
}

/* Adds the channel's bits to `texel`. False if the value lies between those of the upload's type: ES cannot be asked
 * the type of a luminance texture. */
static bool store_channel(const GlEsImage *image, ChannelPlace place, GLuint sampled, uint8_t *texel)
{
    uint64_t mask = (UINT64_C(1) << place.bits) - 1, value = sampled;
    double error = 0;
    if (is_normalized(image)) {
        GLfloat real;
        memcpy(&real, &sampled, sizeof real);
        /* Some drivers give the lowest signed value as a little less than -1. */
        double scaled = real >= -1.01F && real <= 1 ? (double)real * (double)(mask >> is_signed(image->type)) : 0.5;
        int64_t level = (int64_t)(scaled + (scaled < 0 ? -0.5 : 0.5));
        error = scaled - (double)level;
        value = (uint64_t)level;
    }
    value = (value & mask) << place.shift % 8;
    /* So that a depth of 24 bits is the same fraction in 32. */
    if (image->type == GL_UNSIGNED_INT && place.shift == 8)
        *texel = (uint8_t)(value >> 16);
    for (uint8_t *byte = texel + place.shift / 8; value; value >>= 8)
        *byte++ |= (uint8_t)value;
    return (image->format != GL_LUMINANCE && image->format != GL_LUMINANCE_ALPHA) || (error > -0.1 && error < 0.1);
}

static bool sample_texels(GlReader *reader, const GlEsImage *image, size_t texel_size, uint8_t *pixels)
{
    ChannelPlace places[4];
    size_t count = place_channels(image, places), row = gl_pixels_row_size(8 * texel_size, (size_t)image->width, 4);
    bool is_exact = true;
    for (GLint layer = 0; layer < image->depth; layer++) {
        GlFetched *texels =
            reader->helper ? draw_layer(reader, image, layer) : fetch_layer(reader->context, image, layer);
        if (!texels)
            return false;
        for (size_t y = 0, at = 0; y < (size_t)image->height; y++, pixels += row)
            for (size_t x = 0; x < (size_t)image->width; x++, at++)
                for (size_t i = 0; i < count; i++)
                    is_exact &= store_channel(image, places[i], texels[at][places[i].channel], pixels + x * texel_size);
        free(texels);
    }
    return is_exact;
}

static bool read_plain(GlReader *reader, const GlEsImage *image, uint8_t *pixels)
{
    GlTexelBlock block = gl_level_block(image->internal, image->type);
    if (block.size || !image->type)
        return block.size && image->name && copy_blocks(image, block, pixels);
    size_t texel_size = gl_pixels_bits(image->format, image->type) / 8;
    memset(pixels, 0, gl_pixels_size(image->format, image->type, image->width, image->height, image->depth));
    if (!texel_size || !sample_texels(reader, image, texel_size, pixels))
        return false;
    if (image->format != GL_DEPTH_STENCIL)
        return true;
    GlEsImage stencil = *image;
    stencil.format = GL_STENCIL_INDEX;
    glTexParameteri(image->kind->target, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    bool is_read = sample_texels(reader, &stencil, texel_size, pixels);
    glTexParameteri(image->kind->target, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT);
    return is_read;
}

/* Meanwhile the texture is complete with this level alone, and is sampled as it is stored. */
bool gl_es_images_read(GlReader *reader, const GlEsImage *image, void *pixels)
{
    const struct {
        GLenum name;
        GLint value;
    } plain[] = {
        {GL_TEXTURE_BASE_LEVEL, image->level},
        {GL_TEXTURE_MAX_LEVEL, image->level},
        {GL_TEXTURE_MIN_FILTER, GL_NEAREST},
        {GL_TEXTURE_MAG_FILTER, GL_NEAREST},
        {GL_TEXTURE_COMPARE_MODE, GL_NONE},
        {GL_TEXTURE_SWIZZLE_R, GL_RED},
        {GL_TEXTURE_SWIZZLE_G, GL_GREEN},
        {GL_TEXTURE_SWIZZLE_B, GL_BLUE},
        {GL_TEXTURE_SWIZZLE_A, GL_ALPHA},
        {GL_DEPTH_STENCIL_TEXTURE_MODE, GL_DEPTH_COMPONENT},
        {GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT},
    };
    GLenum target = image->kind->target;
    GLint theirs[COUNT_OF(plain)];
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if ((theirs[i] = gl_get_parameter(CMD_glGetTexParameteriv, target, plain[i].name)) != plain[i].value)
            glTexParameteri(target, plain[i].name, plain[i].value);
    glGetError();
    bool is_read = read_plain(reader, image, pixels) && glGetError() == GL_NO_ERROR;
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (theirs[i] != plain[i].value)
            glTexParameteri(target, plain[i].name, theirs[i]);
    glGetError();
    return is_read;
}
