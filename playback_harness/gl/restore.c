/* Fills windows, renderbuffers and multisample textures by drawing into them, from the harness's own context. */
#include <stdio.h>
#include <string.h>

#include "backend_gl.h"

typedef struct {
    GLenum buffer;
    GLsizei width, height, samples;
    GLenum type;
    const char *texels;
} Plane;

/* How a plane's texels are held in a texture, and what the shader does with one. */
typedef struct {
    GLenum buffer, type, internal, format;
    int size;
    const char *prefix, *use;
} Carrier;

static const Carrier CARRIERS[] = {
    {GL_COLOR, GL_UNSIGNED_BYTE, GL_RGBA8, GL_RGBA, 4, "", "color = texel;"},
    {GL_COLOR, GL_HALF_FLOAT, GL_RGBA16F, GL_RGBA, 8, "", "color = texel;"},
    {GL_COLOR, GL_FLOAT, GL_RGBA32F, GL_RGBA, 16, "", "color = texel;"},
    {GL_COLOR, GL_INT, GL_RGBA32I, GL_RGBA_INTEGER, 16, "i", "color = texel;"},
    {GL_COLOR, GL_UNSIGNED_INT, GL_RGBA32UI, GL_RGBA_INTEGER, 16, "u", "color = texel;"},
    {GL_DEPTH, GL_FLOAT, GL_R32F, GL_RED, 4, "", "gl_FragDepth = texel.r;"},
    {GL_STENCIL, GL_UNSIGNED_BYTE, GL_R8UI, GL_RED_INTEGER, 1, "u", "if ((texel.r & bit) == 0u) discard;"},
};

static void attach_shader(GLuint program, GLenum stage, const char *text)
{
    const char *strings[] = {epoxy_is_desktop_gl() ? "#version 140\n" : "#version 300 es\nprecision highp int;\n",
                             text};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, strings, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint harness_gl_cover_program(const char *fragment)
{
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER,
                  "void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }\n");
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    return program;
}

static GLuint make_program(const Carrier *carrier)
{
    char fragment[512];
    snprintf(fragment, sizeof fragment,
             "uniform highp %ssampler2D image; uniform uint bit; out highp %svec4 color;\n"
             "void main() { highp %svec4 texel = texelFetch(image, ivec2(gl_FragCoord.xy), 0); %s }\n",
             carrier->prefix, carrier->prefix, carrier->prefix, carrier->use);
    return harness_gl_cover_program(fragment);
}

static const Carrier *find_carrier(const Plane *plane)
{
    for (size_t i = 0; i < sizeof CARRIERS / sizeof *CARRIERS; i++)
        if (CARRIERS[i].buffer == plane->buffer && CARRIERS[i].type == plane->type)
            return &CARRIERS[i];
    harness_fail("cannot restore buffer 0x%x from texels of type 0x%x; harness/restore.h lists what can be",
                 plane->buffer, plane->type);
}

/* A shader cannot write stencil values, so each bit is a pass that discards the texels which lack it. */
static void draw_stencil(GLuint program, const unsigned char *values, size_t count)
{
    unsigned used = 0;
    for (size_t i = 0; i < count; i++)
        used |= values[i];
    for (GLuint bit = 1; bit <= used; bit <<= 1) {
        if (!(used & bit))
            continue;
        glStencilMask(bit);
        glUniform1ui(glGetUniformLocation(program, "bit"), bit);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glStencilMask(~0U);
}

static void set_up_writing(const Plane *plane, bool on)
{
    GLboolean colors = !on || plane->buffer == GL_COLOR;
    glColorMask(colors, colors, colors, colors);
    (on && plane->buffer == GL_DEPTH ? glEnable : glDisable)(GL_DEPTH_TEST);
    (on && plane->buffer == GL_STENCIL ? glEnable : glDisable)(GL_STENCIL_TEST);
    if (plane->samples)
        (on ? glEnable : glDisable)(GL_SAMPLE_MASK);
    glDepthFunc(GL_ALWAYS);
    glStencilFunc(GL_ALWAYS, 0xff, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glDisable(GL_DITHER);
    if (!epoxy_is_desktop_gl() && epoxy_has_gl_extension("GL_EXT_sRGB_write_control"))
        glDisable(GL_FRAMEBUFFER_SRGB);
    glViewport(0, 0, plane->width, plane->height);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
}

static size_t image_size(const Plane *plane, const Carrier *carrier)
{
    return ((size_t)plane->width * carrier->size + 3) / 4 * 4 * plane->height;
}

/* Most depth and stencil buffers hold what a clear left. Depths other than 0 and 1 might round differently in one. */
static bool clear_plane(const Plane *plane, const Carrier *carrier)
{
    size_t size = image_size(plane, carrier) * (plane->samples ? plane->samples : 1);
    if (plane->buffer == GL_COLOR || !size ||
        memcmp(plane->texels, plane->texels + carrier->size, size - carrier->size) != 0)
        return false;
    if (plane->buffer == GL_STENCIL) {
        glClearBufferiv(GL_STENCIL, 0, &(GLint){(unsigned char)*plane->texels});
        return true;
    }
    GLfloat depth;
    memcpy(&depth, plane->texels, sizeof depth);
    if (depth != 0 && depth != 1)
        return false;
    glClearBufferfv(GL_DEPTH, 0, &depth);
    return true;
}

static void draw_plane(HarnessReader *reader, const Plane *plane, const Carrier *carrier)
{
    GLuint *kept = &reader->fill_programs[carrier - CARRIERS];
    if (!*kept)
        *kept = make_program(carrier);
    GLuint program = *kept, texture, array;
    glUseProgram(program);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (plane->buffer == GL_STENCIL)
        glClear(GL_STENCIL_BUFFER_BIT);
    set_up_writing(plane, true);
    size_t size = image_size(plane, carrier);
    for (GLsizei sample = 0; sample == 0 || sample < plane->samples; sample++) {
        const char *texels = plane->texels + sample * size;
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)carrier->internal, plane->width, plane->height, 0, carrier->format,
                     plane->type, texels);
        /* The first image goes to every sample, in case this driver gives more than the program had. */
        if (plane->samples)
            glSampleMaski(0, sample || plane->buffer == GL_STENCIL ? 1U << sample : ~0U);
        if (plane->buffer == GL_STENCIL)
            draw_stencil(program, (const unsigned char *)texels, size);
        else
            glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    set_up_writing(plane, false);
    glUseProgram(0);
    glDeleteTextures(1, &texture);
    glDeleteVertexArrays(1, &array);
}

static void fill_plane(HarnessReader *reader, const Plane *plane)
{
    const Carrier *carrier = find_carrier(plane);
    if (!clear_plane(plane, carrier))
        draw_plane(reader, plane, carrier);
    glFinish();
}

void restore_window(ReplayWindow window, GLenum buffer, GLsizei samples, GLenum type, const void *texels)
{
    HarnessReader *reader = harness_gl_enter_reader(NULL, window);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    /* The reader's first surface may have been none, which leaves it drawing nowhere. */
    GLenum back = GL_BACK;
    if (epoxy_is_desktop_gl())
        glDrawBuffer(harness_gl_integer(GL_DOUBLEBUFFER) ? GL_BACK : GL_FRONT);
    else
        glDrawBuffers(1, &back);
    fill_plane(reader, &(Plane){buffer == GL_BACK ? GL_COLOR : buffer, window->info.width, window->info.height,
                                window->info.samples ? samples : 0, type, texels});
    harness_gl_leave_reader();
}

static void restore_image(GLuint renderbuffer, GLuint texture, GLint layer, const Plane *plane)
{
    GLenum point = plane->buffer == GL_COLOR   ? GL_COLOR_ATTACHMENT0
                   : plane->buffer == GL_DEPTH ? GL_DEPTH_ATTACHMENT
                                               : GL_STENCIL_ATTACHMENT;
    GLenum color = plane->buffer == GL_COLOR ? point : GL_NONE;
    GLuint framebuffer;
    HarnessReader *reader = harness_gl_enter_reader(harness_gl.current, NULL);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glDrawBuffers(1, &color);
    glReadBuffer(color);
    if (renderbuffer)
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
    else if (layer < 0)
        glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
    else
        glFramebufferTextureLayer(GL_FRAMEBUFFER, point, texture, 0, layer);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        harness_fail("the driver cannot draw to %s %u, to give it its contents; try another with --device",
                     renderbuffer ? "renderbuffer" : "texture", renderbuffer ? renderbuffer : texture);
    fill_plane(reader, plane);
    glDeleteFramebuffers(1, &framebuffer);
    harness_gl_leave_reader();
}

void restore_renderbuffer(GLuint renderbuffer, GLenum buffer, GLsizei width, GLsizei height, GLsizei samples,
                          GLenum type, const void *texels)
{
    restore_image(renderbuffer, 0, 0, &(Plane){buffer, width, height, samples, type, texels});
}

void restore_texture(GLuint texture, GLint layer, GLenum buffer, GLsizei width, GLsizei height, GLsizei samples,
                     GLenum type, const void *texels)
{
    restore_image(0, texture, layer, &(Plane){buffer, width, height, samples, type, texels});
}
