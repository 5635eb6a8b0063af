/* In a context that checks for no errors, a call that would raise one may do anything. The program prints its state,
 * and what the context says of itself. */
// variants: glx+core egl+es
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

static GLuint painter;

static void setup(void)
{
    kit_require("GL_KHR_no_error");
    GLint last = 0;
    glGetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &last);
    last--;
    painter = kit_painter("uniform samplerCube sky;", "texture(sky, vec3(uv * 2.0 - 1.0, 1.0)).rgb, 1.0");
    glProgramUniform1i(painter, glGetUniformLocation(painter, "sky"), last);
    kit_texture(4, 4, 1);
    glActiveTexture(GL_TEXTURE0 + last);
    GLuint cubes[2];
    for (unsigned i = 0; i < KIT_COUNT(cubes); i++) {
        cubes[i] = kit_new_texture(GL_TEXTURE_CUBE_MAP);
        for (int face = 0; face < 6; face++)
            glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         kit_bytes(64, 2 + i));
    }
    /* The snapshot reads the later one last. */
    glBindTexture(GL_TEXTURE_CUBE_MAP, cubes[0]);
}

static void draw(int frame)
{
    kit_tiles_begin();
    kit_paint(painter);
    GLint flags = 0, cube = 0, flat = 0;
    glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    glGetIntegerv(GL_TEXTURE_BINDING_CUBE_MAP, &cube);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &flat);
    printf("frame %d: flags %#x, textures %d and %d, error %#x\n", frame, flags, cube, flat, glGetError());
}

KIT_TILED_CASE(.no_error = true, .setup = setup, .draw = draw)
