/* Calls commands of extensions whose lengths the registry leaves out. A driver that lacks one reads nothing, but the
 * call is recorded all the same. Each array ends with a 99 that is not part of it. */
#include "tests/kit/gl.h"

#define CALL(name, ...) ((__typeof__(name))eglGetProcAddress(#name))(__VA_ARGS__)

static void draw(int frame)
{
    (void)frame;
    CALL(glWindowRectanglesEXT, GL_EXCLUSIVE_EXT, 2, (GLint[]){1, 2, 3, 4, 5, 6, 7, 8, 99});
    CALL(glScissorExclusiveArrayvNV, 0, 1, (GLint[]){1, 2, 3, 4, 99});
    CALL(glFramebufferSampleLocationsfvARB, GL_FRAMEBUFFER, 0, 2, (GLfloat[]){0.25F, 0.5F, 0.75F, 0.125F, 99});
    CALL(glCombinerParameterivNV, GL_CONSTANT_COLOR0_NV, (GLint[]){1, 2, 3, 4, 99});
    CALL(glTexBumpParameterivATI, GL_BUMP_ROT_MATRIX_ATI, (GLint[]){1, 2, 3, 4, 99});
    const GLubyte texels[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 99};
    CALL(glColorTable, GL_COLOR_TABLE, GL_RGB, 4, GL_RGB, GL_UNSIGNED_BYTE, texels);
    CALL(glColorSubTable, GL_COLOR_TABLE, 1, 2, GL_RGB, GL_UNSIGNED_BYTE, texels);
    CALL(glSeparableFilter2D, GL_SEPARABLE_2D, GL_RGB, 3, 1, GL_RGB, GL_UNSIGNED_BYTE, texels, texels);
    glClear(GL_COLOR_BUFFER_BIT);
}

KIT_GL_CASE(.system = KIT_PBUFFER, .draw = draw, .leaves_error = true)
