/* A project is not tied to the driver that it was captured on; travel.sh replays this one on others. Nothing that it
 * shows was drawn before the frame, so each driver's replay must be just what the program shows on that driver. */
// variants: glx+core glx+es glx+core+newer glx+core+extension
// display: needed
#include "tests/kit/gl_tiles.h"

#include <stdio.h>

static GLuint program, texture, target, framebuffer;

static GLuint compile(GLenum stage, const char *body)
{
    char source[1024];
    snprintf(source, sizeof source, "%s%s%s",
             kit_is_es()            ? "#version 300 es\nprecision highp float;\n"
             : kit_variant("newer") ? "#version 440\n"
                                    : "#version 330\n",
             kit_variant("extension") ? "#extension GL_ARB_shader_ballot : require\n" : "", body);
    return kit_shader(stage, source);
}

static void setup(void)
{
    program = glCreateProgram();
    glAttachShader(program, compile(GL_VERTEX_SHADER, "in vec2 position;\nin vec4 given;\nuniform mat2 turn;\n"
                                                      "out vec4 tint;\nout vec2 uv;\n"
                                                      "void main() {\n"
                                                      "    tint = given;\n"
                                                      "    uv = position;\n"
                                                      "    gl_Position = vec4(turn * position, 0.0, 1.0);\n"
                                                      "}\n"));
    glAttachShader(program,
                   compile(GL_FRAGMENT_SHADER, "uniform sampler2D image;\n"
                                               "layout(std140) uniform Light { vec4 light; };\n"
                                               "in vec4 tint;\nin vec2 uv;\nout vec4 colour;\n"
                                               "void main() { colour = texture(image, uv) * light + tint * 0.3; }\n"));
    kit_link(program);
    glUseProgram(program);
    glUniformBlockBinding(program, glGetUniformBlockIndex(program, "Light"), 2);
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, kit_buffer(GL_UNIFORM_BUFFER, 16, (GLfloat[]){0.9F, 0.7F, 0.5F, 1}));

    GLint position = glGetAttribLocation(program, "position"), given = glGetAttribLocation(program, "given");
    kit_buffer(GL_ARRAY_BUFFER, 24, (GLfloat[]){-0.9F, -0.8F, 0.9F, -0.6F, 0.1F, 0.9F});
    glVertexAttribPointer(position, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(position);
    kit_pattern_buffer(GL_ARRAY_BUFFER, 12, 1);
    glVertexAttribPointer(given, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    glEnableVertexAttribArray(given);

    texture = kit_texture(8, 8, 2);
    target = kit_texture(32, 32, 3);
    framebuffer = kit_framebuffer(target);
    glClearColor(0.2F, 0.2F, 0.4F, 1);
}

static void draw(int frame)
{
    float shear = 0.1F * (float)frame;
    glUniformMatrix2fv(glGetUniformLocation(program, "turn"), 1, GL_FALSE, (GLfloat[]){1, shear, -shear, 1});
    for (int pass = 0; pass < 2; pass++) {
        glBindFramebuffer(GL_FRAMEBUFFER, pass ? 0 : framebuffer);
        glViewport(0, 0, pass ? KIT_WIDTH : 32, pass ? KIT_HEIGHT : 32);
        glBindTexture(GL_TEXTURE_2D, pass ? target : texture);
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
}

KIT_GL_CASE(.setup = setup, .draw = draw)
