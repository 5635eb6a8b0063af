/* Many tiny draws, each with a viewport, a texture and a uniform of its own, so that the cost of a call shows. */
#include "tests/benchmark/meter.h"
#include "tests/kit/gl.h"

enum { TEXTURES = 32 };

static GLuint textures[TEXTURES];
static GLint shade;

static void setup(void)
{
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
        glViewport((i + frame) % KIT_WIDTH, i / KIT_WIDTH % KIT_HEIGHT, 2, 2);
        glBindTexture(GL_TEXTURE_2D, textures[i % TEXTURES]);
        glUniform1f(shade, (float)(i % 17) / 16);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw, .finish = meter_report)
