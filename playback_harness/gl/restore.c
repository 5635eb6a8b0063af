/* Gives windows, renderbuffers and multisample textures their contents, from the harness's own context. */
#include "gl/contexts.h"

void restore_window(ReplayWindow window, GLenum buffer, GLsizei samples, GLenum type, const void *texels)
{
    HarnessReader *reader = harness_contexts_enter_reader(NULL, window);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    /* The reader's first surface may have been none, which leaves it drawing nowhere. */
    GLenum back = GL_BACK;
    if (epoxy_is_desktop_gl())
        glDrawBuffer(harness_driver_integer(GL_DOUBLEBUFFER) ? GL_BACK : GL_FRONT);
    else
        glDrawBuffers(1, &back);
    harness_fill(&reader->programs,
                 &(HarnessPlane){buffer == GL_BACK ? GL_COLOR : buffer, window->info.width, window->info.height,
                                 window->info.samples ? samples : 0, type, texels});
    harness_contexts_leave_reader();
}

static void restore_image(GLuint renderbuffer, GLuint texture, GLint layer, const HarnessPlane *plane)
{
    GLenum point = plane->buffer == GL_COLOR   ? GL_COLOR_ATTACHMENT0
                   : plane->buffer == GL_DEPTH ? GL_DEPTH_ATTACHMENT
                                               : GL_STENCIL_ATTACHMENT;
    GLenum color = plane->buffer == GL_COLOR ? point : GL_NONE;
    GLuint framebuffer;
    HarnessReader *reader = harness_contexts_enter_reader(harness_contexts.current, NULL);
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
    harness_fill(&reader->programs, plane);
    glDeleteFramebuffers(1, &framebuffer);
    harness_contexts_leave_reader();
}

void restore_renderbuffer(GLuint renderbuffer, GLenum buffer, GLsizei width, GLsizei height, GLsizei samples,
                          GLenum type, const void *texels)
{
    restore_image(renderbuffer, 0, 0, &(HarnessPlane){buffer, width, height, samples, type, texels});
}

void restore_texture(GLuint texture, GLint layer, GLenum buffer, GLsizei width, GLsizei height, GLsizei samples,
                     GLenum type, const void *texels)
{
    restore_image(0, texture, layer, &(HarnessPlane){buffer, width, height, samples, type, texels});
}
