/* A plain frame for the command-line tests: a clear, a textured backdrop, and a triangle that moves each frame. */
#include "tests/kit/gl.h"

static GLuint backdrop, triangle;

static void setup(void)
{
    backdrop = kit_program(NULL, "uniform sampler2D tiles;\n"
                                 "in vec2 uv;\n"
                                 "out vec4 colour;\n"
                                 "void main() { colour = vec4(texture(tiles, uv).rgb * 0.5, 1.0); }\n");
    triangle = kit_program("layout(location = 0) in vec2 corner;\n"
                           "uniform float shift;\n"
                           "void main() { gl_Position = vec4(corner.x + shift, corner.y, 0.0, 1.0); }\n",
                           "out vec4 colour;\n"
                           "void main() { colour = vec4(1.0, 0.0, 0.0, 1.0); }\n");
    glObjectLabel(GL_PROGRAM, backdrop, -1, "backdrop");
    glObjectLabel(GL_PROGRAM, triangle, -1, "triangle");
    glObjectLabel(GL_TEXTURE, kit_texture(4, 4, 1), -1, "tiles");

    static const float corners[] = {-0.8F, -0.6F, 0.4F, -0.6F, -0.2F, 0.7F};
    glObjectLabel(GL_BUFFER, kit_buffer(GL_ARRAY_BUFFER, sizeof corners, corners), -1, "corners");
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    glUseProgram(backdrop);
    kit_draw_cover();
    glUseProgram(triangle);
    glUniform1f(glGetUniformLocation(triangle, "shift"), (float)(frame % 16) / 32);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int main(int argc, char **argv)
{
    KitCase options = {.profile = KIT_CORE, .setup = setup, .draw = draw};
    kit_init(argc, argv);
    if (kit_variant("large")) {
        options.width = 640;
        options.height = 400;
    }
    return kit_gl_main(argc, argv, options);
}
