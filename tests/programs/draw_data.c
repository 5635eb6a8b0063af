/* For tests/cli/info-event.sh: 1 fills part of a buffer, 2 blits, 3 is the draw of draw_data.h, and 4 is a quad of
 * fixed function. */
#include "tests/programs/draw_data.h"
#include "tests/kit/gl.h"

#include <string.h>

static const char VERTEX_SHADER[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec4 colour;\n"
    "layout(location = 2) in ivec2 pair;\n"
    "layout(location = 3) in vec2 shift;\n"
    "out vec4 shade;\n"
    "struct Light { vec3 colour; float power; };\n"
    "layout(binding = 0, std140) uniform Scene {\n"
    "    mat4 transform; layout(row_major) mat2x3 skew; Light lights[2]; uint big; float weights[3];\n"
    "} scene;\n"
    "void main() {\n"
    "    shade = colour * float(pair.y);\n"
    "    gl_Position = scene.transform * vec4(position + vec3(shift, 0.0), 1.0);\n"
    "}\n";

static const char FRAGMENT_SHADER[] =
    "in vec4 shade;\n"
    "out vec4 result;\n"
    "uniform vec2 tints[2];\n"
    "struct Part { int id; int pair[2]; };\n"
    "layout(binding = 1, std430) readonly buffer Parts { uint count; Part parts[]; };\n"
    "layout(binding = 0) uniform sampler2D picture;\n"
    "layout(binding = 1) uniform samplerBuffer table;\n"
    "layout(binding = 2) uniform sampler2D idle;\n"
    "void main() {\n"
    "    result = shade * texture(picture, tints[count & 1u]) + texelFetch(table, parts[count - 1u].id & 1);\n"
    "}\n";

static GLuint program, parts;

static GLuint named_buffer(const char *name, GLenum target, size_t size, const void *data)
{
    GLuint buffer = kit_buffer(target, size, data);
    glObjectLabel(GL_BUFFER, buffer, -1, name);
    return buffer;
}

static GLuint named_texture(const char *name, GLenum unit)
{
    glActiveTexture(unit);
    GLuint texture = kit_texture(16, 16, unit);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 2);
    glGenerateMipmap(GL_TEXTURE_2D);
    glObjectLabel(GL_TEXTURE, texture, -1, name);
    return texture;
}

static void make_textures(void)
{
    GLuint idle = named_texture("idle", GL_TEXTURE2), table, framebuffer;
    /* The buffer sampler's unit has a texture of another target too. */
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, idle);
    glGenTextures(1, &table);
    glBindTexture(GL_TEXTURE_BUFFER, table);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32F, named_buffer("table", GL_TEXTURE_BUFFER, sizeof SHIFTS, SHIFTS));
    named_texture("picture", GL_TEXTURE0);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, idle, 1);
}

static void setup(void)
{
    program = kit_program(VERTEX_SHADER, FRAGMENT_SHADER);
    glProgramUniform2fv(program, glGetUniformLocation(program, "tints"), 2, (float[]){1, 2, 3, 4});
    named_buffer("vertices", GL_ARRAY_BUFFER, sizeof VERTICES, VERTICES);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, sizeof *VERTICES, NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *VERTICES, (void *)12);
    glVertexAttribIPointer(2, 2, GL_SHORT, sizeof *VERTICES, (void *)16);
    named_buffer("shifts", GL_ARRAY_BUFFER, sizeof SHIFTS, SHIFTS);
    glVertexAttribPointer(3, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glVertexAttribDivisor(3, 1);
    for (GLuint i = 0; i < 4; i++)
        glEnableVertexAttribArray(i);
    named_buffer("indices", GL_ELEMENT_ARRAY_BUFFER, sizeof INDICES, INDICES);
    named_buffer("arguments", GL_DRAW_INDIRECT_BUFFER, sizeof ARGUMENTS, ARGUMENTS);
    char scene[BLOCK_OFFSET + sizeof SCENE] = {0};
    memcpy(scene + BLOCK_OFFSET, &SCENE, sizeof SCENE);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, named_buffer("scene", GL_UNIFORM_BUFFER, sizeof scene, scene), BLOCK_OFFSET,
                      sizeof SCENE);
    parts = named_buffer("parts", GL_SHADER_STORAGE_BUFFER, sizeof PARTS, PARTS);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, parts);
    make_textures();
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA_SATURATE, GL_ZERO);
}

static void draw_quad(void)
{
    glUseProgram(0);
    glEnable(GL_TEXTURE_2D);
    glLoadIdentity();
    glTranslatef(0.25F, 0, 0);
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        glColor3f((float)i / 4, 0, 1);
        glVertex2f(i == 1 || i == 2 ? 0.5F : 0, i >= 2 ? 0.5F : 0);
    }
    glEnd();
    glDisable(GL_TEXTURE_2D);
}

static void draw(int frame)
{
    glUseProgram(program);
    glClearBufferSubData(GL_SHADER_STORAGE_BUFFER, GL_R32I, FILLED_OFFSET, sizeof PARTS - FILLED_OFFSET, GL_RED_INTEGER,
                         GL_INT, &(GLint){FILLED + frame - 3});
    glBlitFramebuffer(0, 0, 8, 8, 0, 0, KIT_WIDTH, KIT_HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glDrawElementsIndirect(GL_TRIANGLE_STRIP, GL_UNSIGNED_SHORT, NULL);
    draw_quad();
}

KIT_GL_CASE(.system = KIT_PBUFFER, .profile = KIT_COMPAT, .setup = setup, .draw = draw)
