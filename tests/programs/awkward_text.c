/* Labels, group names, uniform names and shader text that would break or escape from C, a path, JSON or a terminal. */
#include "tests/kit/gl.h"

static const char *const labels[] = {
    "say \"hi\" \\",
    "two\nlines\r\n#error escaped",
    "what?\?/",
    "*/ escaped /*",
    "../../escaped",
    "/tmp",
    "<script>alert(1)</script>",
    "'); run_command('false') # @0@ $(false) `false` %s%n",
    "\x1b[2J\x1b]0;escaped\a",
    "gr\xc3\xbc\xc3\x9f \xe2\x80\xae \xf0\x9f\x8e\xa8",
    "\xff\xfe\xc0",
    "static",
    "glClear",
    "GL_TRIANGLES",
    "main",
    "twin",
    "twin",
    "TWIN",
    "9 lives",
    ".",
};

static const char fragment[] = "// \"quotes\" ?\?/ x */ <script> \xc3\xbc \xff\xfe \\n\r\n"
                               "uniform sampler2D id;\n"
                               "uniform float errno, linux, NULL, signed, frame, GLuint;\n"
                               "struct Pair { float a_b; float b; };\n"
                               "uniform Pair a, a_a[2];\n"
                               "uniform float a_a_b;\n"
                               "in vec2 uv;\n"
                               "out vec4 colour;\n"
                               "void main() {\n"
                               "    vec3 tint = vec3(errno + linux + NULL, signed + frame + GLuint,\n"
                               "                     a.a_b + a_a[1].b + a_a_b);\n"
                               "    colour = vec4(texture(id, uv).rgb * 0.5 + tint, 1.0);\n"
                               "}";

static const char *const uniforms[] = {"errno",  "linux", "NULL",     "signed", "frame",
                                       "GLuint", "a.a_b", "a_a[1].b", "a_a_b"};

static GLuint textures[KIT_COUNT(labels)], programs[2];

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(labels); i++) {
        textures[i] = kit_texture(32, 32, i);
        glObjectLabel(GL_TEXTURE, textures[i], -1, labels[i]);
    }
    for (size_t i = 0; i < KIT_COUNT(programs); i++) {
        programs[i] = kit_program(NULL, fragment);
        glObjectLabel(GL_PROGRAM, programs[i], -1, "../../escaped */ \"");
    }
}

static void draw(int frame)
{
    glClear(GL_COLOR_BUFFER_BIT);
    for (int i = 0; i < (int)KIT_COUNT(labels); i++) {
        GLuint program = programs[i % 2];
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, labels[i]);
        glUseProgram(program);
        glUniform1f(glGetUniformLocation(program, uniforms[i % KIT_COUNT(uniforms)]), (float)(frame + i) / 160);
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glViewport(i % 6 * 16, i / 6 * 16, 16, 16);
        kit_draw_cover();
        glPopDebugGroup();
    }
}

KIT_GL_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw)
