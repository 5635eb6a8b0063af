/* Writes through pointers, which no call reports. */
// variants: glx+core egl+es
// expect: glClientWaitSync\(fence\w*, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED\)
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { SIZE = 1024, PERSISTENT = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT };

typedef struct Mapped {
    GLuint buffer;
    uint8_t *bytes;
} Mapped;

static Mapped coherent, flushed, texels, vertices, across;
static GLuint texture, tinted, copy, brief;

static Mapped map_for_good(GLbitfield storage, GLbitfield access, GLintptr offset, unsigned seed)
{
    Mapped mapped;
    glGenBuffers(1, &mapped.buffer);
    glBindBuffer(GL_COPY_READ_BUFFER, mapped.buffer);
    glBufferStorage(GL_COPY_READ_BUFFER, SIZE, kit_bytes(SIZE, seed), PERSISTENT | storage);
    mapped.bytes = glMapBufferRange(GL_COPY_READ_BUFFER, offset, SIZE - offset, PERSISTENT | storage | access);
    KIT_CHECK(mapped.bytes);
    return mapped;
}

static void open_across_swap(int frame)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, across.buffer);
    across.bytes = glMapBufferRange(GL_COPY_WRITE_BUFFER, 64, 128, GL_MAP_WRITE_BIT);
    kit_pattern(across.bytes, 32, 50 + frame);
}

static void setup(void)
{
    coherent = map_for_good(GL_MAP_COHERENT_BIT, 0, 0, 1);
    flushed = map_for_good(0, GL_MAP_FLUSH_EXPLICIT_BIT, 64, 2);
    texels = map_for_good(GL_MAP_COHERENT_BIT, 0, 0, 3);
    vertices = map_for_good(GL_MAP_COHERENT_BIT, 0, 0, 4);
    texture = kit_texture(4, 4, 5);
    copy = kit_pattern_buffer(GL_ARRAY_BUFFER, KIT_SHOWN_BYTES, 6);
    brief = kit_pattern_buffer(GL_ARRAY_BUFFER, KIT_SHOWN_BYTES, 7);
    across.buffer = kit_pattern_buffer(GL_ARRAY_BUFFER, KIT_SHOWN_BYTES, 8);
    open_across_swap(0);

    glBindBuffer(GL_ARRAY_BUFFER, vertices.buffer);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, kit_offset(512));
    glEnableVertexAttribArray(1);
    tinted = kit_program("layout(location = 1) in vec4 given;\n"
                         "out vec4 tint;\n"
                         "void main() {\n"
                         "    tint = given;\n"
                         "    gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0);\n"
                         "}\n",
                         "in vec4 tint;\nout vec4 colour;\nvoid main() { colour = tint; }\n");
}

static void wait_for_draws(void)
{
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    while (glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000) == GL_TIMEOUT_EXPIRED)
        continue;
    glDeleteSync(fence);
}

static void draw_coherent(int frame)
{
    uint8_t before[32];
    kit_show_buffer(coherent.buffer);
    for (int round = 0; round < 2; round++) {
        wait_for_draws();
        kit_pattern(coherent.bytes + frame % 4 * 32 + round, 40, 10 * frame + round);
        kit_pattern(vertices.bytes + 512, 12, 20 * frame + round);
        kit_show_buffer(coherent.buffer);
        kit_paint(tinted);
    }

    /* Bytes that go back to what they were at the frame's start have changed too. */
    kit_pattern(before, sizeof before, 1);
    for (int round = 0; round < 2; round++) {
        wait_for_draws();
        memcpy(coherent.bytes + 200, round ? before : kit_bytes(sizeof before, 99), sizeof before);
        kit_show_buffer(coherent.buffer);
    }
}

/* Draws are not the only readers. */
static void draw_transfers(int frame)
{
    kit_pattern(texels.bytes + 128, 64, 30 + frame);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, texels.buffer);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, kit_offset(128));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    kit_show_texture(texture);

    kit_pattern(texels.bytes + 700, 64, 40 + frame);
    glBindBuffer(GL_COPY_READ_BUFFER, texels.buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copy);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 700, 0, 64);
    kit_show_buffer(copy);
}

static void draw_flushed(int frame)
{
    kit_show_buffer(flushed.buffer);
    wait_for_draws();
    kit_pattern(flushed.bytes + 16, 48, 60 + frame);
    glFlushMappedBufferRange(GL_UNIFORM_BUFFER, 16, 48);
    kit_show_buffer(flushed.buffer);

    kit_show_buffer(brief);
    uint8_t *bytes = glMapBufferRange(GL_UNIFORM_BUFFER, 128, 128, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
    kit_pattern(bytes + 32, 16, 70 + frame);
    glFlushMappedBufferRange(GL_UNIFORM_BUFFER, 32, 16);
    glUnmapBuffer(GL_UNIFORM_BUFFER);
    bytes = glMapBufferRange(GL_UNIFORM_BUFFER, 16, 32, GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT);
    kit_pattern(bytes, 32, 80 + frame);
    glUnmapBuffer(GL_UNIFORM_BUFFER);
    kit_show_buffer(brief);
}

static void draw(int frame)
{
    kit_pattern(across.bytes + 64, 32, 90 + frame);
    glUnmapBuffer(GL_COPY_WRITE_BUFFER);
    kit_tiles_begin();
    kit_show_buffer(across.buffer);
    draw_coherent(frame);
    draw_transfers(frame);
    draw_flushed(frame);
    wait_for_draws();
    open_across_swap(frame);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
