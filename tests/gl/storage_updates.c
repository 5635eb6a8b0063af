/* Buffers that shaders read are filled anew between draws. llvmpipe waits for the earlier draw only if the buffer got
 * its storage through a shader's target. */
#include "tests/kit/gl_tiles.h"

enum { SIZE = 16 };

static const GLenum TARGETS[] = {GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER, GL_TEXTURE_BUFFER};
static GLuint painters[KIT_COUNT(TARGETS)];

static void setup(void)
{
    GLuint stored;
    glGenBuffers(1, &stored);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, stored);
    glBufferStorage(GL_SHADER_STORAGE_BUFFER, SIZE, NULL, GL_DYNAMIC_STORAGE_BIT);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, kit_pattern_buffer(GL_ATOMIC_COUNTER_BUFFER, SIZE, 1));
    kit_new_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, kit_pattern_buffer(GL_TEXTURE_BUFFER, SIZE, 2));
    painters[0] = kit_painter("readonly buffer Block { uint word; };", "unpackUnorm4x8(word).rgb, 1.0");
    painters[1] =
        kit_painter("layout(binding = 0) uniform atomic_uint word;", "unpackUnorm4x8(atomicCounter(word)).rgb, 1.0");
    painters[2] = kit_painter("uniform samplerBuffer table;", "texelFetch(table, 0).rgb, 1.0");
}

static void draw(int frame)
{
    kit_tiles_begin();
    for (unsigned i = 0; i < 2 * KIT_COUNT(TARGETS); i++) {
        glBufferSubData(TARGETS[i / 2], 0, SIZE, kit_bytes(SIZE, 10 * frame + i));
        kit_paint(painters[i / 2]);
    }
}

KIT_TILED_CASE(.profile = KIT_CORE, .setup = setup, .draw = draw)
