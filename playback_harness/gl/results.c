/* What a frame gives: the picture that it presents, or the objects of results.h. */
#include "core/output.h"
#include "gl/pixels.h"

#include <stdio.h>
#include <stdlib.h>

enum { CUBE_FACES = 6 };

static bool begin_check(void)
{
    if (!harness_output_wanted() || !harness_contexts.current)
        return false;
    if (epoxy_gl_version() >= (epoxy_is_desktop_gl() ? 42 : 31))
        glMemoryBarrier(GL_ALL_BARRIER_BITS);
    harness_contexts_enter_reader(harness_contexts.current, NULL);
    glGetError();
    return true;
}

void check_named_buffer(const char *name, GLuint buffer)
{
    if (!begin_check())
        return;
    GLint64 mapped_size = 0;
    GLint access = 0;
    void *mapped = NULL;
    glBindBuffer(GL_COPY_READ_BUFFER, buffer);
    glGetBufferParameteri64v(GL_COPY_READ_BUFFER, GL_BUFFER_MAP_LENGTH, &mapped_size);
    glGetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_ACCESS_FLAGS, &access);
    glGetBufferPointerv(GL_COPY_READ_BUFFER, GL_BUFFER_MAP_POINTER, &mapped);
    /* While the frame has it mapped in the usual way, the mapped range is all that can be read. */
    if (mapped && !(access & GL_MAP_PERSISTENT_BIT))
        harness_output_take_result(name, mapped, (size_t)mapped_size);
    else
        harness_pixels_read_buffer(name, buffer, harness_output_take_result);
    glBindBuffer(GL_COPY_READ_BUFFER, 0);
    harness_contexts_leave_reader();
}

static size_t texels_size(const GLint extent[3], GLenum format, GLenum type)
{
    size_t texel = (format == GL_DEPTH_COMPONENT ? 1 : 4) * (type == GL_UNSIGNED_BYTE ? 1 : 4);
    return texel * (size_t)extent[0] * (size_t)extent[1] * (size_t)extent[2];
}

static void take_image(const char *name, void *texels, size_t size)
{
    if (glGetError() == GL_NO_ERROR)
        harness_output_take_result(name, texels, size);
    free(texels);
}

static GLenum attachment_for(GLenum format)
{
    return format == GL_DEPTH_COMPONENT ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
}

/* Reads the image that is attached to the bound framebuffer. Its samples are resolved first. */
static void read_attached(GLint internal, const GLint extent[2], GLenum format, GLenum type, void *texels)
{
    GLuint source = (GLuint)harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING), framebuffer = 0, renderbuffer = 0;
    if (harness_driver_integer(GL_SAMPLE_BUFFERS)) {
        glGenRenderbuffers(1, &renderbuffer);
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
        glRenderbufferStorage(GL_RENDERBUFFER, (GLenum)internal, extent[0], extent[1]);
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
        glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, attachment_for(format), GL_RENDERBUFFER, renderbuffer);
        glBlitFramebuffer(0, 0, extent[0], extent[1], 0, 0, extent[0], extent[1],
                          format == GL_DEPTH_COMPONENT ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    }
    glReadPixels(0, 0, extent[0], extent[1], format, type, texels);
    glBindFramebuffer(GL_FRAMEBUFFER, source);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &renderbuffer);
}

static void read_by_attaching(GLuint texture, GLenum target, GLint level, const GLint extent[3], GLenum format,
                              GLenum type, char *texels)
{
    GLint internal = 0;
    GLuint framebuffer;
    glGetTexLevelParameteriv(target, level, GL_TEXTURE_INTERNAL_FORMAT, &internal);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (GLint layer = 0; layer < extent[2]; layer++) {
        if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D ||
            target - GL_TEXTURE_CUBE_MAP_POSITIVE_X < CUBE_FACES)
            glFramebufferTexture2D(GL_FRAMEBUFFER, attachment_for(format), target, texture, level);
        else
            glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment_for(format), texture, level, layer);
        read_attached(internal, extent, format, type,
                      texels + texels_size((GLint[]){extent[0], extent[1], layer}, format, type));
    }
    glDeleteFramebuffers(1, &framebuffer);
}

void check_named_texture(const char *name, GLuint texture, GLenum target, GLint level, GLenum format, GLenum type)
{
    if (!begin_check())
        return;
    char part[160];
    unsigned face = target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    if (face < CUBE_FACES)
        snprintf(part, sizeof part, "%s.face%u.level%d", name, face, level);
    else
        snprintf(part, sizeof part, level ? "%s.level%d" : "%s", name, level);

    if ((epoxy_is_desktop_gl() || epoxy_gl_version() >= 31) && harness_pixels_bind_texture(texture)) {
        GLint extent[3] = {0};
        glGetTexLevelParameteriv(target, level, GL_TEXTURE_WIDTH, &extent[0]);
        glGetTexLevelParameteriv(target, level, GL_TEXTURE_HEIGHT, &extent[1]);
        glGetTexLevelParameteriv(target, level, GL_TEXTURE_DEPTH, &extent[2]);
        size_t size = texels_size(extent, format, type);
        void *texels = harness_allocate(size);
        if (!epoxy_is_desktop_gl() || target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
            read_by_attaching(texture, target, level, extent, format, type, texels);
        else
            glGetTexImage(target, level, format, type, texels);
        take_image(part, texels, size);
    }
    harness_contexts_leave_reader();
}

void check_named_renderbuffer(const char *name, GLuint renderbuffer, GLenum format, GLenum type)
{
    if (!begin_check())
        return;
    GLint extent[3] = {0, 0, 1}, internal = 0;
    GLuint framebuffer;
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &extent[0]);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &extent[1]);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT, &internal);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment_for(format), GL_RENDERBUFFER, renderbuffer);
    size_t size = texels_size(extent, format, type);
    void *texels = harness_allocate(size);
    read_attached(internal, extent, format, type, texels);
    take_image(name, texels, size);
    glDeleteFramebuffers(1, &framebuffer);
    harness_contexts_leave_reader();
}

void present(ReplayWindow window)
{
    if (harness_contexts.current)
        glFlush();
    if (!window || !harness_output_wanted())
        return;
    HarnessImage picture;
    harness_contexts_enter_reader(NULL, window);
    if (!harness_pixels_read(&(HarnessSurface){.window = window}, &picture))
        harness_fail("the driver does not let the window be read; try another with --device");
    harness_contexts_leave_reader();
    harness_output_take_picture(&picture);
    free(picture.texels);
}
