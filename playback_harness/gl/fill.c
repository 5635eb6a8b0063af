#include "gl/fill.h"

#include <stdio.h>
#include <string.h>

/* How a plane's texels are held in a texture, and what the shader does with one. */
typedef struct {
    GLenum buffer, type, internal, format;
    int size;
    const char *prefix, *use;
} TexelTransfer;

static const TexelTransfer TRANSFERS[] = {
    {GL_COLOR, GL_UNSIGNED_BYTE, GL_RGBA8, GL_RGBA, 4, "", "color = texel;"},
    {GL_COLOR, GL_HALF_FLOAT, GL_RGBA16F, GL_RGBA, 8, "", "color = texel;"},
    {GL_COLOR, GL_FLOAT, GL_RGBA32F, GL_RGBA, 16, "", "color = texel;"},
    {GL_COLOR, GL_INT, GL_RGBA32I, GL_RGBA_INTEGER, 16, "i", "color = texel;"},
    {GL_COLOR, GL_UNSIGNED_INT, GL_RGBA32UI, GL_RGBA_INTEGER, 16, "u", "color = texel;"},
    {GL_DEPTH, GL_FLOAT, GL_R32F, GL_RED, 4, "", "gl_FragDepth = texel.r;"},
    {GL_STENCIL, GL_UNSIGNED_BYTE, GL_R8UI, GL_RED_INTEGER, 1, "u", "if ((texel.r & bit) == 0u) discard;"},
};

static GLuint make_program(const TexelTransfer *transfer)
{
    char fragment[512];
    snprintf(fragment, sizeof fragment,
             "uniform highp %ssampler2D image; uniform uint bit; out highp %svec4 color;\n"
             "void main() { highp %svec4 texel = texelFetch(image, ivec2(gl_FragCoord.xy), 0); %s }\n",
             transfer->prefix, transfer->prefix, transfer->prefix, transfer->use);
    return harness_driver_cover_program(fragment);
}

static const TexelTransfer *find_transfer(const HarnessPlane *plane)
{
    for (size_t i = 0; i < sizeof TRANSFERS / sizeof *TRANSFERS; i++)
        if (TRANSFERS[i].buffer == plane->buffer && TRANSFERS[i].type == plane->type)
            return &TRANSFERS[i];
    harness_fail("cannot restore buffer 0x%x from texels of type 0x%x; harness/gl/restore.h lists what can be",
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

static void set_up_writing(const HarnessPlane *plane, bool on)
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

static size_t image_size(const HarnessPlane *plane, const TexelTransfer *transfer)
{
    return ((size_t)plane->width * transfer->size + 3) / 4 * 4 * plane->height;
}

/* Most depth and stencil buffers hold what a clear left. Depths other than 0 and 1 might round differently in one. */
static bool clear_plane(const HarnessPlane *plane, const TexelTransfer *transfer)
{
    size_t size = image_size(plane, transfer) * (plane->samples ? plane->samples : 1);
    if (plane->buffer == GL_COLOR || !size ||
        memcmp(plane->texels, plane->texels + transfer->size, size - transfer->size) != 0)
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

static void draw_plane(HarnessFillPrograms *programs, const HarnessPlane *plane, const TexelTransfer *transfer)
{
    GLuint *kept = &programs->programs[transfer - TRANSFERS];
    if (!*kept)
        *kept = make_program(transfer);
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
    size_t size = image_size(plane, transfer);
    for (GLsizei sample = 0; sample == 0 || sample < plane->samples; sample++) {
        const char *texels = plane->texels + sample * size;
        glTexImage2D(GL_TEXTURE_2D, 0, (GLint)transfer->internal, plane->width, plane->height, 0, transfer->format,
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

void harness_fill(HarnessFillPrograms *kept, const HarnessPlane *plane)
{
    const TexelTransfer *transfer = find_transfer(plane);
    if (!clear_plane(plane, transfer))
        draw_plane(kept, plane, transfer);
    glFinish();
}
