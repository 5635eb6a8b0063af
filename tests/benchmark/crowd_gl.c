/* Many tiny draws, each with a viewport, a texture and a uniform of its own, so that the cost of a call shows.
 * The variant "wide" spreads larger ones over a window of 1920x1080. */
#include "tests/benchmark/meter.h"
#include "tests/kit/gl.h"

enum { TEXTURES = 32 };

static GLuint textures[TEXTURES];
static GLint shade;
static int side = 2, columns = KIT_WIDTH / 2, rows = KIT_HEIGHT / 2;

static void setup(void)
{
    if (kit_variant("wide")) {
        side = 20, columns = 96, rows = 54;
        kit_window_resize(kit.window, columns * side, rows * side);
    }
    GLuint program = kit_program(NULL, "uniform sampler2D image; uniform float shade; in vec2 uv; out vec4 color;\n"
                                       "void main() { color = texture(image, uv) * shade; }\n");
    glUseProgram(program);
    shade = glGetUniformLocation(program, "shade");
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = kit_texture(2, 2, i);
}

static void draw(int frame)
{
    meter_tick();
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0, count = meter_crowd(); i < count; i++) {
        glViewport((i + frame) % columns * side, i / columns % rows * side, side, side);
        glBindTexture(GL_TEXTURE_2D, textures[i % TEXTURES]);
        glUniform1f(shade, (float)(i % 17) / 16);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw, .finish = meter_report)
