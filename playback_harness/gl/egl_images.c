/* The EGL images of replay.h, through which textures and renderbuffers share their storage. */
#include "gl/contexts.h"

static GLeglImageOES new_egl_image(EGLenum target, GLuint object, GLint level, GLint layer)
{
    const EGLint attributes[] = {
        EGL_IMAGE_PRESERVED_KHR,
        EGL_TRUE,
        target == EGL_GL_RENDERBUFFER ? EGL_NONE : EGL_GL_TEXTURE_LEVEL,
        level,
        target == EGL_GL_TEXTURE_3D ? EGL_GL_TEXTURE_ZOFFSET : EGL_NONE,
        layer,
        EGL_NONE,
    };
    EGLImageKHR image =
        epoxy_has_egl_extension(harness_display, "EGL_KHR_image_base")
            ? eglCreateImageKHR(harness_display, eglGetCurrentContext(), target, OFFSET(object), attributes)
            : EGL_NO_IMAGE_KHR;
    if (!image)
        harness_fail("the driver makes no EGL image of %s %u (EGL error 0x%x); try another with --device",
                     target == EGL_GL_RENDERBUFFER ? "renderbuffer" : "texture", object, (unsigned)eglGetError());
    return image;
}

/* Mesa gathers levels that were uploaded one by one when the texture is first read, and an image that was made before
 * then keeps the old storage. The program's texture had been read, so a blit reads this one. */
static void gather_levels(GLuint texture, GLenum target, GLint level)
{
    GLuint framebuffers[2], renderbuffer;
    harness_contexts_enter_reader(harness_contexts.current, NULL);
    glGenFramebuffers(2, framebuffers);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 1, 1);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[0]);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[1]);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, target, texture, level);
    glBlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDeleteFramebuffers(2, framebuffers);
    glDeleteRenderbuffers(1, &renderbuffer);
    glFinish();
    harness_driver_clear_errors();
    harness_contexts_leave_reader();
}

GLeglImageOES image_of_texture(GLuint texture, GLenum target, GLint level, GLint layer)
{
    gather_levels(texture, target, level);
    GLenum face = target - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    return new_egl_image(face < 6                  ? EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X + face
                         : target == GL_TEXTURE_3D ? EGL_GL_TEXTURE_3D
                                                   : EGL_GL_TEXTURE_2D,
                         texture, level, layer);
}

GLeglImageOES image_of_renderbuffer(GLuint renderbuffer)
{
    return new_egl_image(EGL_GL_RENDERBUFFER, renderbuffer, 0, 0);
}

GLeglImageOES load_image(GLsizei width, GLsizei height, GLenum type, const void *texels)
{
    GLuint texture;
    harness_contexts_enter_reader(NULL, NULL);
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glTexImage2D(GL_TEXTURE_2D, 0, type == GL_FLOAT ? GL_RGBA16F : GL_RGBA8, width, height, 0, GL_RGBA, type, texels);
    GLeglImageOES image = new_egl_image(EGL_GL_TEXTURE_2D, texture, 0, 0);
    glFinish();
    glDeleteTextures(1, &texture);
    harness_contexts_leave_reader();
    return image;
}

void destroy_image(GLeglImageOES image)
{
    if (image)
        eglDestroyImageKHR(harness_display, image);
}
