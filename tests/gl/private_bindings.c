/* All is bound before the frame. What no draw can read must be left out, and each tile shows a way of reading that
 * must not be missed. The frame never clears depth or stencil, and tests only the stencil of its framebuffer. */
// reject: secret
// reject: restore_window\(.*GL_(DEPTH|STENCIL)
// reject: restore_renderbuffer\(.*GL_DEPTH
// expect: restore_renderbuffer\(.*GL_STENCIL
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { FIXED, POPPED, LISTED, ASSEMBLED, DECLARED, CHOSEN, ELEMENT, STAGED, UNREAD };
enum { SIDE = 8, SIZE = 256, POSITION = 0, DISABLED = 9, INACTIVE = 10 };

static GLuint declared, chosen, blocks, meshes, pipeline, assembly, list, framebuffer, unused;

static const void *secret(char letter)
{
    static char bytes[SIZE];
    return memset(bytes, letter, sizeof bytes);
}

static GLuint secret_texture(GLenum target, char letter)
{
    GLuint texture = kit_new_texture(target);
    glTexStorage2D(target, 1, GL_RGBA8, SIDE, SIDE);
    glTexSubImage2D(target, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, secret(letter));
    return texture;
}

static void bind_secrets(void)
{
    glActiveTexture(GL_TEXTURE0 + UNREAD);
    glBindImageTexture(2, secret_texture(GL_TEXTURE_2D, 'A'), 0, GL_FALSE, 0, GL_READ_WRITE, GL_RGBA8);
    glObjectLabel(GL_TEXTURE, secret_texture(GL_TEXTURE_2D, 'B'), -1, "secret");
    glActiveTexture(GL_TEXTURE0 + DECLARED);
    secret_texture(GL_TEXTURE_RECTANGLE, 'C');
    glBindBufferBase(GL_UNIFORM_BUFFER, 3, kit_buffer(GL_UNIFORM_BUFFER, SIZE, secret('D')));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 3, kit_buffer(GL_SHADER_STORAGE_BUFFER, SIZE, secret('E')));
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, kit_buffer(GL_TRANSFORM_FEEDBACK_BUFFER, SIZE, secret('J')));
    kit_buffer(GL_ELEMENT_ARRAY_BUFFER, SIZE, secret('G'));
    kit_buffer(GL_ARRAY_BUFFER, SIZE, secret('H'));
    glVertexAttribPointer(DISABLED, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glNormalPointer(GL_FLOAT, 0, NULL);
    kit_buffer(GL_ARRAY_BUFFER, SIZE, secret('I'));
    glVertexAttribPointer(INACTIVE, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    unused = kit_painter("/* secret */", "1.0");
}

static void make_framebuffer(void)
{
    GLuint renderbuffers[2];
    glGenRenderbuffers(2, renderbuffers);
    framebuffer = kit_framebuffer(0);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, i ? GL_DEPTH24_STENCIL8 : GL_RGBA8, KIT_TILE, KIT_TILE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_STENCIL_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                  GL_RENDERBUFFER, renderbuffers[i]);
    }
    glClearStencil(7);
    glClear(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glStencilFunc(GL_EQUAL, 7, 0xff);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void make_programs(void)
{
    static const char *const STAGE = "#version 430 compatibility\nlayout(binding = 7) uniform sampler2D image;\n"
                                     "void main() { gl_FragColor = texture(image, gl_FragCoord.xy / 96.0); }\n";
    static const char ASSEMBLY[] = "!!ARBfp1.0\nTEX result.color, fragment.texcoord[0], texture[3], 2D;\nEND\n";
    declared = kit_painter("layout(binding = 4) uniform sampler2D image;", "texture(image, uv)");
    chosen = kit_painter("uniform sampler2D images[2];", "texture(images[0], uv) - texture(images[1], uv) / 2.0");
    blocks = kit_painter("layout(std140, binding = 3) uniform Words { uvec4 words[16]; };\n"
                         "layout(std430, binding = 1) buffer More { uint more[]; };\n"
                         "layout(rgba8, binding = 1) readonly uniform image2D image;",
                         "(unpackUnorm4x8(words[int(uv.y * 16.0)].x) + unpackUnorm4x8(more[int(uv.x * 16.0)]) + "
                         "imageLoad(image, ivec2(uv * 8.0))) / 3.0");
    meshes = kit_program("layout(location = 0) in vec4 position;\nvoid main() { gl_Position = position; }\n",
                         "out vec4 colour;\nvoid main() { colour = vec4(1.0); }\n");
    glGenProgramPipelines(1, &pipeline);
    glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, glCreateShaderProgramv(GL_FRAGMENT_SHADER, 1, &STAGE));
    glGenProgramsARB(1, &assembly);
    glBindProgramARB(GL_FRAGMENT_PROGRAM_ARB, assembly);
    glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, sizeof ASSEMBLY - 1, ASSEMBLY);
}

static void draw_square(void)
{
    glRecti(-1, -1, 1, 1);
}

static void enable_unit(int unit, bool on)
{
    glActiveTexture(GL_TEXTURE0 + unit);
    (on ? glEnable : glDisable)(GL_TEXTURE_2D);
}

static void setup(void)
{
    make_programs();
    make_framebuffer();
    glBindImageTexture(1, kit_texture(SIDE, SIDE, 20), 0, GL_FALSE, 0, GL_READ_ONLY, GL_RGBA8);
    for (int unit = 0; unit < UNREAD; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        kit_texture(SIDE, SIDE, unit + 1);
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 2, kit_pattern_buffer(GL_UNIFORM_BUFFER, SIZE, 21));
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, kit_pattern_buffer(GL_SHADER_STORAGE_BUFFER, SIZE, 22));
    kit_buffer(GL_ARRAY_BUFFER, sizeof(GLfloat[6]), (GLfloat[]){-1, -1, 1, -1, 0, 1});
    glVertexAttribPointer(POSITION, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    bind_secrets();
    list = glGenLists(1);
    glNewList(list, GL_COMPILE);
    enable_unit(LISTED, true);
    draw_square();
    enable_unit(LISTED, false);
    glEndList();
}

static void draw_without_shaders(void)
{
    glUseProgram(0);
    enable_unit(FIXED, true);
    kit_tile();
    draw_square();
    /* Selecting a unit that does not exist leaves the last one active. */
    enable_unit(FIXED, false);
    glActiveTexture(GL_TEXTURE0 + POPPED);
    glActiveTexture(FIXED);
    KIT_CHECK(glGetError() == GL_INVALID_ENUM);
    glEnable(GL_TEXTURE_2D);
    glPushAttrib(GL_ENABLE_BIT);
    glDisable(GL_TEXTURE_2D);
    glPopAttrib();
    kit_tile();
    draw_square();
    enable_unit(POPPED, false);
    kit_tile();
    glCallList(list);
    glEnable(GL_FRAGMENT_PROGRAM_ARB);
    kit_tile();
    draw_square();
    glDisable(GL_FRAGMENT_PROGRAM_ARB);
}

static void draw_with_shaders(void)
{
    kit_paint(declared);
    GLint images = glGetUniformLocation(chosen, "images");
    glProgramUniform1iv(chosen, images, 2, (GLint[]){CHOSEN, ELEMENT});
    kit_paint(chosen);
    glUniform1iv(images, 2, (GLint[]){UNREAD, UNREAD});
    glUniformBlockBinding(blocks, 0, 2);
    kit_paint(blocks);
    glUniformBlockBinding(blocks, 0, 3);

    glUseProgram(meshes);
    glEnableVertexAttribArray(POSITION);
    glEnableVertexAttribArray(INACTIVE);
    kit_tile();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glDisableVertexAttribArray(POSITION);
    glDisableVertexAttribArray(INACTIVE);

    glUseProgram(0);
    glBindProgramPipeline(pipeline);
    kit_tile();
    draw_square();
    glBindProgramPipeline(0);
}

static void draw_through_stencil(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, KIT_TILE, KIT_TILE);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_STENCIL_TEST);
    draw_square();
    glDisable(GL_STENCIL_TEST);
    kit_show_read_framebuffer();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void draw(int frame)
{
    /* These keep the clear from depth and stencil. */
    glDepthMask(GL_FALSE);
    glStencilMask(0);
    kit_tiles_begin();
    draw_without_shaders();
    draw_with_shaders();
    draw_through_stencil();
    if (frame == 2)
        glUseProgram(unused);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
