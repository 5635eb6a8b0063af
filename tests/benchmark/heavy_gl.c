/* Shows a corner of each of CROWD textures of 64 MiB, all different and hard to compress. */
#include "tests/benchmark/meter.h"
#include "tests/kit/gl.h"

#include <stdlib.h>

enum { SIDE = 4096, MOST = 96, CELL = 8 };

static GLuint textures[MOST];

static void setup(void)
{
    KIT_CHECK(meter_crowd() <= MOST);
    glUseProgram(kit_program(NULL, "uniform sampler2D image; in vec2 uv; out vec4 color;\n"
                                   "void main() { color = texture(image, uv); }\n"));
    uint32_t *texels = malloc(sizeof *texels * SIDE * SIDE), noise = 1;
    KIT_CHECK(texels);
    for (int i = 0; i < meter_crowd(); i++) {
        for (size_t at = 0; at < (size_t)SIDE * SIDE; at++)
            texels[at] = noise = noise * 1664525 + 1013904223;
        textures[i] = kit_texture(1, 1, i);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    }
    free(texels);
}

static void draw(int frame)
{
    meter_tick();
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < meter_crowd(); i++) {
        glViewport(i * CELL % KIT_WIDTH + frame, i * CELL / KIT_WIDTH * CELL, CELL, CELL);
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        kit_draw_cover();
    }
}

KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw, .finish = meter_report)
