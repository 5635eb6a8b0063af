/* A project asks for an sRGB window only if the frame can tell. srgb_request.sh looks. */
// variants: glx+core+srgb glx+core+srgb+before glx+compat+srgb+within egl+es+srgb
// display: needed
#include "tests/kit/gl.h"

static GLuint program;

static void setup(void)
{
    program = kit_program(NULL, "in vec2 uv; out vec4 colour; void main() { colour = vec4(uv, 0.5, 1.0); }");
    if (kit_variant("before"))
        glEnable(GL_FRAMEBUFFER_SRGB);
}

static void draw(int frame)
{
    (void)frame;
    if (kit_variant("within"))
        glEnable(GL_FRAMEBUFFER_SRGB);
    glUseProgram(program);
    kit_draw_cover();
    if (kit_variant("within"))
        glDisable(GL_FRAMEBUFFER_SRGB);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
