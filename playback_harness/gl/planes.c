#include "gl/planes.h"

#include <stdlib.h>

static size_t sample_size(const HarnessPlane *plane)
{
    size_t texel = plane->buffer == GL_COLOR ? 4 * sizeof(GLfloat) : plane->buffer == GL_DEPTH ? sizeof(GLfloat) : 1;
    return ((size_t)plane->width * texel + 3) / 4 * 4 * (size_t)plane->height;
}

/* Only a shader can read one sample, and only from a texture. */
static void copy_to_textures(const WindowInfo *info, const GLenum formats[2], GLuint textures[2], GLuint framebuffer)
{
    const GLenum points[] = {GL_COLOR_ATTACHMENT0, !info->stencil_bits ? GL_DEPTH_ATTACHMENT
                                                   : info->depth_bits  ? GL_DEPTH_STENCIL_ATTACHMENT
                                                                       : GL_STENCIL_ATTACHMENT};
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 2 && formats[i]; i++) {
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, textures[i]);
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, info->samples, formats[i], info->width, info->height,
                                GL_TRUE);
        glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, points[i], GL_TEXTURE_2D_MULTISAMPLE, textures[i], 0);
    }
    glBlitFramebuffer(0, 0, info->width, info->height, 0, 0, info->width, info->height,
                      GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT, GL_NEAREST);
}

/* From the bound texture, through the bound framebuffer of floats. */
static void fetch_samples(const HarnessPlane *plane, char *texels)
{
    bool stencil = plane->buffer == GL_STENCIL;
    char *text = harness_format("#extension GL_ARB_texture_multisample : require\n"
                                "uniform %ssampler2DMS image; uniform int which; out vec4 color;\n"
                                "void main() { color = vec4(texelFetch(image, ivec2(gl_FragCoord.xy), which))%s; }\n",
                                stencil ? "u" : "", stencil ? " / 255.0" : "");
    GLuint program = harness_driver_cover_program(text);
    free(text);
    glUseProgram(program);
    if (stencil)
        glTexParameteri(GL_TEXTURE_2D_MULTISAMPLE, GL_DEPTH_STENCIL_TEXTURE_MODE, GL_STENCIL_INDEX);
    for (GLsizei sample = 0; sample < plane->samples; sample++) {
        glUniform1i(glGetUniformLocation(program, "which"), sample);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glReadPixels(0, 0, plane->width, plane->height, plane->buffer == GL_COLOR ? GL_RGBA : GL_RED, plane->type,
                     texels + (size_t)sample * sample_size(plane));
    }
    glUseProgram(0);
    glDeleteProgram(program);
}

static void read_samples(const WindowInfo *info, const GLenum formats[2], const HarnessPlane *planes, size_t count)
{
    if (!epoxy_is_desktop_gl() || epoxy_gl_version() < 32)
        harness_fail("the driver cannot read a window's samples, to give it to a context that shares nothing; try "
                     "another with --device");
    GLuint textures[2], framebuffers[2], floats, array;
    glGenTextures(2, textures);
    glGenFramebuffers(2, framebuffers);
    copy_to_textures(info, formats, textures, framebuffers[0]);
    glGenRenderbuffers(1, &floats);
    glBindRenderbuffer(GL_RENDERBUFFER, floats);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, info->width, info->height);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[1]);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, floats);
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glViewport(0, 0, info->width, info->height);
    for (size_t i = 0; i < count; i++) {
        glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, textures[planes[i].buffer != GL_COLOR]);
        fetch_samples(&planes[i], (char *)planes[i].texels);
    }
    glDeleteVertexArrays(1, &array);
    glDeleteRenderbuffers(1, &floats);
    glDeleteFramebuffers(2, framebuffers);
    glDeleteTextures(2, textures);
}

size_t harness_planes_read(const WindowInfo *info, GLenum colour_format, GLenum depth_stencil_format,
                           HarnessPlane planes[HARNESS_MOST_PLANES])
{
    const struct {
        bool present;
        GLenum buffer, format, type;
    } kinds[HARNESS_MOST_PLANES] = {
        {true, GL_COLOR, GL_RGBA, GL_FLOAT},
        {info->depth_bits, GL_DEPTH, GL_DEPTH_COMPONENT, GL_FLOAT},
        {info->stencil_bits, GL_STENCIL, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE},
    };
    size_t count = 0;
    for (size_t i = 0; i < HARNESS_MOST_PLANES; i++) {
        if (!kinds[i].present)
            continue;
        HarnessPlane *plane = &planes[count++];
        *plane = (HarnessPlane){kinds[i].buffer, info->width, info->height, info->samples, kinds[i].type, NULL};
        char *texels = harness_allocate(sample_size(plane) * (size_t)(info->samples ? info->samples : 1));
        if (!info->samples)
            glReadPixels(0, 0, info->width, info->height, kinds[i].format, kinds[i].type, texels);
        plane->texels = texels;
    }
    /* A shader would decode sRGB. */
    GLenum linear = colour_format == GL_SRGB8 ? GL_RGB8 : colour_format == GL_SRGB8_ALPHA8 ? GL_RGBA8 : colour_format;
    if (info->samples)
        read_samples(info, (GLenum[]){linear, depth_stencil_format}, planes, count);
    return count;
}
