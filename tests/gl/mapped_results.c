/* The GPU writes to memory that is persistently mapped. Its writes are not the program's, and do not hide those. */
// variants: glx+core egl+es
// reject: write_mapped\(map_(counted|copied),
// expect: write_mapped\(map_restarted, 0, 4,
// expect: write_mapped\(map_packed, 0, 16,
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { SIZE = KIT_SHOWN_BYTES };

typedef struct Mapped {
    GLuint buffer;
    uint8_t *bytes;
} Mapped;

static Mapped counted, restarted, copied, packed;
static GLuint add, source;

static Mapped map_for_good(const char *label, unsigned seed)
{
    GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    Mapped mapped;
    glGenBuffers(1, &mapped.buffer);
    glBindBuffer(GL_SHADER_STORAGE_BUFFER, mapped.buffer);
    glBufferStorage(GL_SHADER_STORAGE_BUFFER, SIZE, kit_bytes(SIZE, seed), access);
    glObjectLabel(GL_BUFFER, mapped.buffer, -1, label);
    mapped.bytes = glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, SIZE, access);
    KIT_CHECK(mapped.bytes);
    return mapped;
}

static void setup(void)
{
    counted = map_for_good("counted", 1);
    restarted = map_for_good("restarted", 2);
    copied = map_for_good("copied", 3);
    packed = map_for_good("packed", 4);
    source = kit_pattern_buffer(GL_COPY_READ_BUFFER, SIZE, 5);
    add = kit_compute_program("layout(local_size_x = 1) in;\n"
                              "layout(std430, binding = 0) buffer Sums { uint sums[]; };\n"
                              "void main() { sums[0] += 0x11223344u; sums[1] += 0x01020304u; }\n");
}

static void add_to(const Mapped *mapped)
{
    glUseProgram(add);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, mapped->buffer);
    glDispatchCompute(1, 1, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
}

static void draw(int frame)
{
    kit_tiles_begin();
    add_to(&counted);
    add_to(&counted);
    kit_show_buffer(counted.buffer);

    /* The first sum goes back to what it was as the frame began, and the second runs on. */
    uint8_t before[16];
    memcpy(before, restarted.bytes, 4);
    add_to(&restarted);
    glFinish();
    memcpy(restarted.bytes, before, 4);
    kit_show_buffer(restarted.buffer);

    glBindBuffer(GL_COPY_READ_BUFFER, source);
    glBindBuffer(GL_COPY_WRITE_BUFFER, copied.buffer);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, frame % 8 * 4, 0, 128);
    kit_show_buffer(copied.buffer);

    memcpy(before, packed.bytes, sizeof before);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, packed.buffer);
    glReadPixels(0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glFinish();
    memcpy(packed.bytes, before, sizeof before);
    kit_show_buffer(packed.buffer);
    glFinish();
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
