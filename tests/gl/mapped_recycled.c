/* Maps of new or invalidated storage that already holds what the program then writes, as a recycled store does. */
// variants: glx+core egl+es
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { SIZE = KIT_SHOWN_BYTES, WRITE = GL_MAP_WRITE_BIT };

static GLuint orphaned, invalidated, discarded, ahead, half;

/* The bytes are the same in every frame, and the last ones are zeros, as fresh memory is. */
static void write_all(GLbitfield access, unsigned seed)
{
    uint8_t *bytes = glMapBufferRange(GL_UNIFORM_BUFFER, 0, SIZE, access);
    kit_pattern(bytes, SIZE, seed);
    memset(bytes + SIZE - 64, 0, 64);
    glUnmapBuffer(GL_UNIFORM_BUFFER);
}

static void orphan(GLuint buffer)
{
    glBindBuffer(GL_UNIFORM_BUFFER, buffer);
    glBufferData(GL_UNIFORM_BUFFER, SIZE, NULL, GL_STREAM_DRAW);
}

static void setup(void)
{
    GLuint *const buffers[] = {&orphaned, &invalidated, &discarded, &ahead, &half};
    for (size_t i = 0; i < KIT_COUNT(buffers); i++)
        *buffers[i] = kit_pattern_buffer(GL_UNIFORM_BUFFER, SIZE, 1);
}

/* Leaves the allocator with used memory, in the program and in the replay. */
static void soil(unsigned seed)
{
    GLuint buffer = kit_pattern_buffer(GL_UNIFORM_BUFFER, SIZE, seed);
    kit_show_buffer(buffer);
    glFinish();
    glDeleteBuffers(1, &buffer);
}

static void draw(int frame)
{
    kit_tiles_begin();
    soil(10 + frame);
    orphan(orphaned);
    write_all(WRITE, 2);
    kit_show_buffer(orphaned);

    GLuint fresh = kit_buffer(GL_UNIFORM_BUFFER, SIZE, NULL);
    write_all(WRITE | GL_MAP_UNSYNCHRONIZED_BIT, 3);
    kit_show_buffer(fresh);
    glDeleteBuffers(1, &fresh);

    kit_show_buffer(invalidated);
    if (!kit_is_es())
        glInvalidateBufferData(invalidated);
    write_all(WRITE, 4);
    kit_show_buffer(invalidated);

    /* The second map invalidates nothing, but the first did so for both. */
    kit_show_buffer(discarded);
    kit_pattern(glMapBufferRange(GL_UNIFORM_BUFFER, 0, 16, WRITE | GL_MAP_INVALIDATE_BUFFER_BIT), 16, 5);
    glUnmapBuffer(GL_UNIFORM_BUFFER);
    write_all(WRITE, 6);
    kit_show_buffer(discarded);

    /* An upload between the two defines half of it. */
    orphan(half);
    glBufferSubData(GL_UNIFORM_BUFFER, 0, SIZE / 2, kit_bytes(SIZE / 2, 7));
    memset((char *)glMapBufferRange(GL_UNIFORM_BUFFER, 0, SIZE, WRITE) + SIZE / 2, 0, SIZE / 2);
    glUnmapBuffer(GL_UNIFORM_BUFFER);
    kit_show_buffer(half);

    glBindBuffer(GL_UNIFORM_BUFFER, ahead);
    write_all(WRITE, 8);
    kit_show_buffer(ahead);
    orphan(ahead);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
