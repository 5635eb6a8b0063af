/* One large persistent map holds all that the frame reads, each kind in a place of its own. The rest of it is text from
 * an earlier screen, which the hook cannot even read once the frame is under way. */
// variants: glx+core egl+es
#include "tests/kit/gl_tiles.h"

#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, SIZE = 256 * PAGE, FORBIDDEN = 128 * PAGE };
/* Each has a part that the program writes in every frame, and then one that it wrote at the start. */
enum { VERTICES, INSTANCES, INDICES, COMMANDS, UNIFORMS, STORAGE, TEXELS, PIXELS, COPIED, PLACES };

static GLuint ring, shapes, by_block, by_storage, by_texels, texels, picture, copy;
static uint8_t *bytes;

static size_t place(int kind, bool is_old)
{
    return (size_t)(2 * kind + is_old + 1) * PAGE;
}

static void fill(bool is_old, unsigned seed)
{
    for (int kind = 0; kind < PLACES; kind++)
        kit_pattern(bytes + place(kind, is_old), KIT_SHOWN_BYTES, seed + kind);
    const uint16_t indices[] = {3 + seed % 2, 5, 6};
    const GLuint command[] = {3, 1, place(INDICES, is_old) / sizeof *indices, 8, 0};
    memcpy(bytes + place(INDICES, is_old), indices, sizeof indices);
    memcpy(bytes + place(COMMANDS, is_old), command, sizeof command);
}

static void setup(void)
{
    GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &ring);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, ring);
    glBindBuffer(GL_DRAW_INDIRECT_BUFFER, ring);
    glBufferStorage(GL_DRAW_INDIRECT_BUFFER, SIZE, NULL, access);
    bytes = glMapBufferRange(GL_DRAW_INDIRECT_BUFFER, 0, SIZE, access);
    for (size_t at = 0; at < SIZE; at += sizeof "PRIVATE")
        memcpy(bytes + at, "PRIVATE", sizeof "PRIVATE");
    fill(true, 100);
    /* No shader has a block at this one. */
    glBindBufferBase(GL_UNIFORM_BUFFER, 5, ring);

    shapes = kit_program("layout(location = 0) in vec4 own;\nlayout(location = 1) in vec4 common_to_all;\n"
                         "out vec4 tint;\n"
                         "void main() {\n"
                         "    tint = own * 0.5 + common_to_all * 0.5;\n"
                         "    int corner = clamp(gl_VertexID % 8 - 4, 0, 2);\n"
                         "    gl_Position = vec4(vec2(corner & 1, corner >> 1) * 4.0 - 1.0, 0.0, 1.0);\n"
                         "}\n",
                         "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n");
    by_block = kit_painter("layout(std140, binding = 1) uniform B { uvec4 words[4]; };\n",
                           "unpackUnorm4x8(words[int(uv.x * 4.0)][int(uv.y * 4.0)])");
    by_storage = kit_painter("layout(std430, binding = 0) readonly buffer S { uint words[]; };\n",
                             "unpackUnorm4x8(words[int(uv.x * 64.0)])");
    by_texels = kit_painter("layout(binding = 2) uniform highp samplerBuffer t;\n", "texelFetch(t, int(uv.x * 64.0))");
    texels = kit_new_texture(GL_TEXTURE_BUFFER);
    picture = kit_texture(4, 4, 1);
    copy = kit_pattern_buffer(GL_COPY_WRITE_BUFFER, KIT_SHOWN_BYTES, 2);
}

static void draw_shapes(bool is_old)
{
    for (GLuint i = 0; i < 2; i++) {
        glVertexAttribFormat(i, 4, GL_UNSIGNED_BYTE, GL_TRUE, 4);
        glVertexAttribBinding(i, 3 - i);
        glBindVertexBuffer(3 - i, ring, (GLintptr)place(VERTICES + (int)i, is_old), 8);
        glVertexBindingDivisor(3 - i, i);
        glEnableVertexAttribArray(i);
    }
    glUseProgram(shapes);
    kit_tile();
    glDrawArrays(GL_TRIANGLES, 20, 3);
    kit_tile();
    glDrawElementsInstanced(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, kit_offset(place(INDICES, is_old)), 3);
    kit_tile();
    glDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_SHORT, kit_offset(place(COMMANDS, is_old)));
    glDisableVertexAttribArray(0);
    glDisableVertexAttribArray(1);
}

static void draw_others(bool is_old)
{
    glBindBufferRange(GL_UNIFORM_BUFFER, 1, ring, (GLintptr)place(UNIFORMS, is_old), PAGE);
    kit_paint(by_block);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, 0, ring, (GLintptr)place(STORAGE, is_old), KIT_SHOWN_BYTES);
    kit_paint(by_storage);
    /* The hook asks which part of a buffer a texture has only from OpenGL 4.5. */
    if (epoxy_gl_version() >= 45) {
        glBindTextureUnit(2, texels);
        glTextureBufferRange(texels, GL_RGBA8, ring, (GLintptr)place(TEXELS, is_old), KIT_SHOWN_BYTES);
        kit_paint(by_texels);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, ring);
    glBindTexture(GL_TEXTURE_2D, picture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, kit_offset(place(PIXELS, is_old)));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    kit_show_texture(picture);
    glCopyBufferSubData(GL_DRAW_INDIRECT_BUFFER, GL_COPY_WRITE_BUFFER, (GLintptr)place(COPIED, is_old), 0, 128);
    kit_show_buffer(copy);
}

static void draw(int frame)
{
    void *forbidden = bytes + FORBIDDEN - (uintptr_t)bytes % PAGE;
    kit_tiles_begin();
    KIT_CHECK(mprotect(forbidden, PAGE, PROT_NONE) == 0);
    fill(false, (unsigned)frame * 11);
    for (int is_old = 0; is_old < 2; is_old++) {
        draw_shapes(is_old);
        draw_others(is_old);
    }
    glFinish();
    KIT_CHECK(mprotect(forbidden, PAGE, PROT_READ | PROT_WRITE) == 0);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
