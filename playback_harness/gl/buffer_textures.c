#include "gl/buffer_textures.h"

#include "gl/driver.h"

static HarnessAlignment texel_alignment;

/* An offset that the program's driver refused too attaches nothing. */
static void check_texel_offset(GLuint buffer, GLintptr offset)
{
    if (buffer && offset > 0 && offset % texel_alignment.captured == 0 && offset % texel_alignment.here)
        harness_fail("a buffer texture begins at offset %ld, and %s takes only multiples of %ld "
                     "(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT); try another driver with --device",
                     (long)offset, (const char *)glGetString(GL_RENDERER), texel_alignment.here);
}

/* clang-format off */
#define EACH_ATTACHING(ROW) \
    ROW(glTexBufferRange, (a, b, buffer, offset, c), GLenum a, GLenum b, GLuint buffer, GLintptr offset, GLsizeiptr c) \
    ROW(glTexBufferRangeEXT, (a, b, buffer, offset, c), GLenum a, GLenum b, GLuint buffer, GLintptr offset, GLsizeiptr c) \
    ROW(glTexBufferRangeOES, (a, b, buffer, offset, c), GLenum a, GLenum b, GLuint buffer, GLintptr offset, GLsizeiptr c) \
    ROW(glTextureBufferRange, (a, b, buffer, offset, c), GLuint a, GLenum b, GLuint buffer, GLintptr offset, GLsizeiptr c) \
    ROW(glTextureBufferRangeEXT, (a, b, c, buffer, offset, d), \
        GLuint a, GLenum b, GLenum c, GLuint buffer, GLintptr offset, GLsizeiptr d)
/* clang-format on */

#define ATTACHING(call, arguments, ...)                                                                                \
    INTERCEPTOR(epoxy_##call, check_texel_offset(buffer, offset); epoxy_##call arguments, __VA_ARGS__)

EACH_ATTACHING(ATTACHING)

void harness_buffer_textures_check_alignment(void)
{
    if (texel_alignment.here)
        return;
    texel_alignment = harness_driver_coarser_alignment(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT, "texel_alignment");
    if (texel_alignment.here) {
        EACH_ATTACHING(INTERCEPT_ROW)
    }
}
