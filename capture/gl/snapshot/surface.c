#include "capture/gl/snapshot/surface.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/level.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/shaders/fetch.h"
#include "capture/gl/track/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { AS_FLOAT, AS_INT, AS_UINT };

/* One buffer of a surface. */
typedef struct SurfaceBuffer {
    GLenum buffer;        /* GL_COLOR, GL_DEPTH or GL_STENCIL */
    GLenum format, type;  /* of its texels as recorded */
    GLenum point;         /* where it is attached */
    GLenum copy;          /* a format that it can be blitted to */
    GLenum sample_format; /* a colour format that holds one of its samples */
    int sampler;          /* AS_FLOAT and so on */
} SurfaceBuffer;

static GLint ask(GLenum point, GLenum name)
{
    return gl_get_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_READ_FRAMEBUFFER, point, name);
}

static bool is_present(GLenum point)
{
    return ask(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

static SurfaceBuffer color_plane_of(GLint bits, GLint kind)
{
    if (kind == GL_INT)
        return (SurfaceBuffer){GL_COLOR, GL_RGBA_INTEGER, GL_INT, GL_COLOR_ATTACHMENT0, GL_RGBA32I, GL_RGBA32I, AS_INT};
    if (kind == GL_UNSIGNED_INT)
        return (SurfaceBuffer){GL_COLOR,    GL_RGBA_INTEGER, GL_UNSIGNED_INT, GL_COLOR_ATTACHMENT0,
                               GL_RGBA32UI, GL_RGBA32UI,     AS_UINT};
    if (kind == GL_FLOAT && bits <= 16)
        return (SurfaceBuffer){GL_COLOR,   GL_RGBA,    GL_HALF_FLOAT, GL_COLOR_ATTACHMENT0,
                               GL_RGBA16F, GL_RGBA16F, AS_FLOAT};
    if (kind == GL_FLOAT || kind == GL_SIGNED_NORMALIZED || bits > 8)
        return (SurfaceBuffer){GL_COLOR, GL_RGBA, GL_FLOAT, GL_COLOR_ATTACHMENT0, GL_RGBA32F, GL_RGBA32F, AS_FLOAT};
    return (SurfaceBuffer){GL_COLOR, GL_RGBA, GL_UNSIGNED_BYTE, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA8, AS_FLOAT};
}

static SurfaceBuffer color_plane(GLenum point)
{
    GLint red = ask(point, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    return color_plane_of(red ? red : ask(point, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE),
                          ask(point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE));
}

static SurfaceBuffer depth_plane_of(GLenum buffer, GLenum point, GLenum copy)
{
    if (buffer == GL_DEPTH)
        return (SurfaceBuffer){buffer, GL_DEPTH_COMPONENT, GL_FLOAT, point, copy, GL_R32F, AS_FLOAT};
    return (SurfaceBuffer){buffer, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, point, copy, GL_R8UI, AS_UINT};
}

static SurfaceBuffer depth_plane(GLenum buffer, GLenum depth_point, GLenum stencil_point)
{
    GLint bits = is_present(depth_point) ? ask(depth_point, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE) : 0;
    bool floating = bits && ask(depth_point, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT;
    GLenum point = !bits                       ? GL_STENCIL_ATTACHMENT
                   : is_present(stencil_point) ? GL_DEPTH_STENCIL_ATTACHMENT
                                               : GL_DEPTH_ATTACHMENT;
    GLenum copy = bits <= 16 ? GL_DEPTH_COMPONENT16 : bits <= 24 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32;
    if (point == GL_DEPTH_STENCIL_ATTACHMENT)
        copy = floating ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8;
    else if (floating || !bits)
        copy = floating ? GL_DEPTH_COMPONENT32F : GL_STENCIL_INDEX8;
    return depth_plane_of(buffer, point, copy);
}

static void attach_shader(GLuint program, GLenum stage, const char *version, const char *text)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, ((const char *[]){version, text}), NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint gl_surface_cover_program_in(const char *version, const char *fragment)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, version,
                  "void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }\n");
    attach_shader(program, GL_FRAGMENT_SHADER, version, fragment);
    glLinkProgram(program);
    return program;
}

GLuint gl_surface_cover_program(const GlReader *reader, const char *fragment)
{
    const char *version = reader->desktop                          ? "#version 150\n"
                          : gl_context_has(reader->context, 0, 32) ? "#version 320 es\nprecision highp int;\n"
                                                                   : "#version 310 es\nprecision highp int;\n";
    return gl_surface_cover_program_in(version, fragment);
}

static GLuint sample_program(GlReader *reader, int sampler, bool multisample)
{
    GLuint *program = &reader->programs[GL_SAMPLE_KINDS * multisample + sampler];
    if (*program)
        return *program;
    const char *prefix = sampler == AS_INT ? "i" : sampler == AS_UINT ? "u" : "";
    char fragment[256];
    snprintf(fragment, sizeof fragment,
             "uniform highp %ssampler2D%s image; uniform int number; out highp %svec4 texel;\n"
             "void main() { texel = texelFetch(image, ivec2(gl_FragCoord.xy), number); }\n",
             prefix, multisample ? "MS" : "", prefix);
    return *program = gl_surface_cover_program(reader, fragment);
}

static GLbitfield bit_of(const SurfaceBuffer *plane)
{
    return plane->buffer == GL_COLOR   ? GL_COLOR_BUFFER_BIT
           : plane->buffer == GL_DEPTH ? GL_DEPTH_BUFFER_BIT
                                       : GL_STENCIL_BUFFER_BIT;
}

static void read_samples(GlReader *reader, const GlSurface *surface, const SurfaceBuffer *plane, uint8_t *texels)
{
    GLsizei width = surface->width, height = surface->height;
    GLenum target = surface->samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    GLuint source = (GLuint)gl_get_integer(GL_READ_FRAMEBUFFER_BINDING),
           bound = (GLuint)gl_get_integer(surface->samples ? GL_TEXTURE_BINDING_2D_MULTISAMPLE : GL_TEXTURE_BINDING_2D);
    GLuint copy, renderbuffer, framebuffers[2], array;
    glGenTextures(1, &copy);
    glGenRenderbuffers(1, &renderbuffer);
    glGenFramebuffers(2, framebuffers);
    glGenVertexArrays(1, &array);

    glBindTexture(target, copy);
    if (!surface->samples) {
        glTexStorage2D(target, 1, plane->copy, width, height);
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    } else if (reader->desktop) {
        glTexImage2DMultisample(target, surface->samples, plane->copy, width, height, GL_TRUE);
    } else {
        glTexStorage2DMultisample(target, surface->samples, plane->copy, width, height, GL_TRUE);
    }
    if (plane->buffer == GL_STENCIL)
        glTexParameteri(target, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, plane->point, target, copy, 0);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, bit_of(plane), GL_NEAREST);

    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, plane->sample_format, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[1]);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glViewport(0, 0, width, height);
    glBindVertexArray(array);
    GLuint program = sample_program(reader, plane->sampler, surface->samples);
    glUseProgram(program);
    GLenum format = plane->buffer == GL_COLOR ? plane->format : plane->buffer == GL_DEPTH ? GL_RED : GL_RED_INTEGER;
    for (GLint sample = 0; sample == 0 || sample < surface->samples; sample++) {
        glUniform1i(glGetUniformLocation(program, "number"), sample);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glReadPixels(0, 0, width, height, format, plane->type,
                     texels + gl_pixels_size(format, plane->type, width, height, sample));
    }

    glUseProgram(0);
    glDeleteVertexArrays(1, &array);
    glDeleteFramebuffers(2, framebuffers);
    glDeleteRenderbuffers(1, &renderbuffer);
    glDeleteTextures(1, &copy);
    glBindTexture(target, bound);
    glBindFramebuffer(GL_FRAMEBUFFER, source);
}

static void record_plane(GlReader *reader, GlRecorder *recorder, const GlSurface *surface, SurfaceBuffer plane)
{
    if (surface->skipped & bit_of(&plane))
        return;
    size_t size = gl_pixels_size(plane.format, plane.type, surface->width, surface->height,
                                 surface->samples ? surface->samples : 1);
    uint8_t *texels = spool_reserve(size);
    if (!texels)
        return;
    glGetError();
    if (surface->samples || (!reader->desktop && plane.buffer != GL_COLOR))
        read_samples(reader, surface, &plane, texels);
    else
        glReadPixels(0, 0, surface->width, surface->height, plane.format, plane.type, texels);
    Extent extent = gl_recorder_extent(size);
    GLenum buffer = plane.buffer == GL_COLOR && surface->window ? GL_BACK : plane.buffer;
    if (glGetError() != GL_NO_ERROR)
        gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ, "the driver would not give the %s of a %s",
                         plane.buffer == GL_COLOR   ? "colours"
                         : plane.buffer == GL_DEPTH ? "depths"
                                                    : "stencil values",
                         surface->window    ? "window"
                         : surface->texture ? "multisample texture"
                                            : "renderbuffer");
    else if (surface->window)
        RECORD_DATA(recorder, extent, restore_window, surface->window->number, buffer, surface->samples, plane.type,
                    texels);
    else if (surface->renderbuffer)
        RECORD_DATA(recorder, extent, restore_renderbuffer, surface->renderbuffer, buffer, surface->width,
                    surface->height, surface->samples, plane.type, texels);
    else
        RECORD_DATA(recorder, extent, restore_texture, surface->texture, surface->layer, buffer, surface->width,
                    surface->height, surface->samples, plane.type, texels);
    spool_release(texels);
}

static void attach(const GlSurface *surface, GLenum point, bool on)
{
    if (!on || surface->renderbuffer)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, on ? surface->renderbuffer : 0);
    else if (surface->source_layer < 0)
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D_MULTISAMPLE, surface->source, 0);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, surface->source, 0, surface->source_layer);
}

/* Attaches the surface wherever it makes the framebuffer complete. */
static bool attach_anywhere(const GlSurface *surface)
{
    static const GLenum points[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH_ATTACHMENT,
                                    GL_STENCIL_ATTACHMENT};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        GLenum color = i == 0 ? points[i] : GL_NONE;
        glDrawBuffers(1, &color);
        glReadBuffer(color);
        attach(surface, points[i], true);
        if (is_present(i == 1 ? GL_DEPTH_ATTACHMENT : points[i]) &&
            glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
            return true;
        attach(surface, points[i], false);
    }
    return false;
}

void gl_surface_record(GlReader *reader, GlRecorder *recorder, const GlSurface *surface)
{
    GLuint framebuffer = 0;
    GLenum color = GL_COLOR_ATTACHMENT0, depth = GL_DEPTH_ATTACHMENT, stencil = GL_STENCIL_ATTACHMENT;
    const WindowInfo *window = surface->window ? &surface->window->info : NULL;
    if (window) {
        color = !reader->desktop ? GL_BACK : gl_get_integer(GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
        depth = GL_DEPTH;
        stencil = GL_STENCIL;
    } else {
        reader->has_attached |=
            surface->renderbuffer && gl_objects_find(reader->context, CLASS_renderbuffer, surface->renderbuffer);
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        if (!attach_anywhere(surface))
            gl_recorder_warn(recorder, WARNING_CONTENTS_NOT_READ, "the driver would not attach an image to read it");
    }
    if (window || is_present(color))
        record_plane(reader, recorder, surface, color_plane(color));
    if (window ? window->depth_bits > 0 : is_present(depth))
        record_plane(reader, recorder, surface, depth_plane(GL_DEPTH, depth, stencil));
    if (window ? window->stencil_bits > 0 : is_present(stencil))
        record_plane(reader, recorder, surface, depth_plane(GL_STENCIL, depth, stencil));
    if (framebuffer)
        glDeleteFramebuffers(1, &framebuffer);
}

/* The shader packs each texel as it is recorded. A fetch always decodes sRGB, so that is undone. */
static GlFetched *fetch_samples(GlContext *context, const GlSurface *surface, const SurfaceBuffer *plane, bool is_srgb)
{
    const char *prefix = plane->sampler == AS_INT ? "i" : plane->sampler == AS_UINT ? "u" : "";
    const char *packed = plane->sampler != AS_FLOAT     ? "uvec4(t)"
                         : plane->type == GL_FLOAT      ? "floatBitsToUint(t)"
                         : plane->type == GL_HALF_FLOAT ? "uvec4(packHalf2x16(t.rg), packHalf2x16(t.ba), 0, 0)"
                         : !is_srgb                     ? "uvec4(packUnorm4x8(t))"
                                    : "uvec4(packUnorm4x8(vec4(mix(1.055 * pow(max(t.rgb, 0.001), vec3(1.0 / 2.4)) - "
                                      "0.055, 12.92 * t.rgb, lessThan(t.rgb, vec3(0.0031308))), t.a)))";
    char place[32] = "at.xy", source[512];
    if (surface->source_layer >= 0)
        snprintf(place, sizeof place, "ivec3(at.xy, %d)", surface->source_layer);
    snprintf(source, sizeof source,
             "uniform highp %ssampler2DMS%s image;\n"
             "uvec4 fetch(ivec3 at) { %svec4 t = texelFetch(image, %s, at.z); return %s; }\n",
             prefix, surface->source_layer < 0 ? "" : "Array", prefix, place, packed);
    return gl_fetch(context, source, (GLint[]){surface->width, surface->height, surface->samples});
}

/* Meanwhile the texture is sampled as it is stored. */
static bool record_bound_plane(GlRecorder *recorder, const GlLevel *image, const GlSurface *surface,
                               SurfaceBuffer plane)
{
    if (surface->skipped & bit_of(&plane))
        return true;
    const GLint plain[][2] = {
        {GL_TEXTURE_SWIZZLE_R, GL_RED},
        {GL_TEXTURE_SWIZZLE_G, GL_GREEN},
        {GL_TEXTURE_SWIZZLE_B, GL_BLUE},
        {GL_TEXTURE_SWIZZLE_A, GL_ALPHA},
        {GL_DEPTH_TEXTURE_MODE, GL_LUMINANCE},
        {GL_DEPTH_STENCIL_TEXTURE_MODE, plane.buffer == GL_STENCIL ? GL_STENCIL_INDEX : GL_DEPTH_COMPONENT},
    };
    GLint theirs[COUNT_OF(plain)];
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if ((theirs[i] = gl_get_parameter(CMD_glGetTexParameteriv, image->face, (GLenum)plain[i][0])) != plain[i][1])
            glTexParameteri(image->face, (GLenum)plain[i][0], plain[i][1]);
    GlFetched *words = fetch_samples(recorder->context, surface, &plane,
                                     image->internal >= GL_SRGB && image->internal <= GL_SRGB8_ALPHA8);
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (theirs[i] != plain[i][1])
            glTexParameteri(image->face, (GLenum)plain[i][0], theirs[i]);

    size_t width = (size_t)surface->width, rows = (size_t)surface->height * surface->samples;
    size_t bits = gl_pixels_bits(plane.format, plane.type), row = gl_pixels_row_size(bits, width, 4);
    uint8_t *texels = words ? spool_reserve(row * rows) : NULL;
    if (texels) {
        memset(texels, 0, row * rows);
        for (size_t i = 0; i < width * rows; i++)
            memcpy(texels + i / width * row + i % width * (bits / 8), words[i], bits / 8);
        RECORD_DATA(recorder, gl_recorder_extent(row * rows), restore_texture, surface->texture, surface->layer,
                    plane.buffer, surface->width, surface->height, surface->samples, plane.type, texels);
        spool_release(texels);
    }
    free(words);
    return texels != NULL;
}

bool gl_surface_record_bound(GlRecorder *recorder, const GlTextureKind *kind, const GlSurface *surface)
{
    GlLevel image = gl_level_find(kind, 0, 0);
    bool has_depth = gl_level_ask(&image, GL_TEXTURE_DEPTH_SIZE),
         has_stencil = gl_level_ask(&image, GL_TEXTURE_STENCIL_SIZE);
    if (has_depth || has_stencil)
        return (!has_depth || record_bound_plane(recorder, &image, surface, depth_plane_of(GL_DEPTH, 0, 0))) &&
               (!has_stencil || record_bound_plane(recorder, &image, surface, depth_plane_of(GL_STENCIL, 0, 0)));
    GLint red = gl_level_ask(&image, GL_TEXTURE_RED_SIZE);
    return record_bound_plane(recorder, &image, surface,
                              color_plane_of(red ? red : gl_level_ask(&image, GL_TEXTURE_ALPHA_SIZE),
                                             gl_level_ask(&image, red ? GL_TEXTURE_RED_TYPE : GL_TEXTURE_ALPHA_TYPE)));
}

void gl_surface_blit(GLint width, GLint height, GLbitfield buffers)
{
    static const GLenum capabilities[] = {GL_SCISSOR_TEST, GL_FRAMEBUFFER_SRGB, GL_RASTERIZER_DISCARD};
    /* Of the scissor tests, the first alone applies to a blit. */
    bool enabled[COUNT_OF(capabilities)], indexed = gl_get_integer(GL_MAX_VIEWPORTS) > 1;
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if ((enabled[i] = glIsEnabled(capabilities[i])))
            i == 0 && indexed ? glDisablei(capabilities[i], 0) : glDisable(capabilities[i]);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, buffers, GL_NEAREST);
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if (enabled[i])
            i == 0 && indexed ? glEnablei(capabilities[i], 0) : glEnable(capabilities[i]);
}
