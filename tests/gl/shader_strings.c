/* glShaderSource with several strings, some cut short and some not terminated, before the frame and in it. */
// variants: glx+core egl+es
// reject: left out
#include "tests/kit/gl_tiles.h"

#include <string.h>

static GLuint early;

static GLuint build(const char *blue)
{
    static const char HEAD[] = "in vec2 uv;\nout vec4 colour;\nvoid main() { colour = vec4(uv, 0.";
    const char *strings[] = {
        kit_is_es() ? "#version 320 es\nprecision highp float;\n" : "#version 430\n",
        "left out by a length of 0",
        kit_guarded_copy(HEAD, strlen(HEAD)),
        "",
        blue,
        ", 1.0); }\nleft out by a short length",
    };
    const GLint lengths[] = {-1, 0, (GLint)strlen(HEAD), -1, -7, 10};
    GLuint program = kit_painter("", "1.0"), shaders[2];
    glGetAttachedShaders(program, 2, NULL, shaders);
    for (int i = 0; i < 2; i++) {
        GLint stage;
        glGetShaderiv(shaders[i], GL_SHADER_TYPE, &stage);
        if (stage == GL_FRAGMENT_SHADER)
            glShaderSource(shaders[i], KIT_COUNT(strings), strings, lengths);
        glCompileShader(shaders[i]);
    }
    kit_link(program);
    return program;
}

static void setup(void)
{
    early = build("25");
}

static void draw(int frame)
{
    kit_tiles_begin();
    kit_paint(early);
    kit_paint(build(frame % 2 ? "75" : "5"));
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
