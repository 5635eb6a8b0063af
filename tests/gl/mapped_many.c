/* On ES the hook cannot ask which buffer an image unit holds, so one call may write to hundreds of maps. None of those
 * writes is the program's. */
// variants: egl+es
// reject: write_mapped
#include "tests/kit/gl_tiles.h"

enum { BUFFERS = 300, WRITTEN_EVERY = 5 };

static GLuint buffers[BUFFERS], textures[BUFFERS], add;

static void setup(void)
{
    GLbitfield access = GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    kit_require("GL_EXT_buffer_storage");
    glGenBuffers(BUFFERS, buffers);
    glGenTextures(BUFFERS, textures);
    for (int i = 0; i < BUFFERS; i++) {
        glBindBuffer(GL_TEXTURE_BUFFER, buffers[i]);
        glBufferStorage(GL_TEXTURE_BUFFER, KIT_SHOWN_BYTES, kit_bytes(KIT_SHOWN_BYTES, 1), access);
        KIT_CHECK(glMapBufferRange(GL_TEXTURE_BUFFER, 0, KIT_SHOWN_BYTES, access));
        glBindTexture(GL_TEXTURE_BUFFER, textures[i]);
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, buffers[i]);
    }
    add = kit_compute_program("layout(local_size_x = 1) in;\n"
                              "layout(r32ui, binding = 0) uniform highp uimageBuffer sums;\n"
                              "void main() { imageStore(sums, 0, imageLoad(sums, 0) + 0x11223344u); }\n");
}

static void draw(int frame)
{
    kit_tiles_begin();
    glUseProgram(add);
    for (int i = 0; i < BUFFERS; i += WRITTEN_EVERY) {
        glBindImageTexture(0, textures[i], 0, GL_FALSE, 0, GL_READ_WRITE, GL_R32UI);
        glDispatchCompute(1, 1, 1);
    }
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    kit_show_buffer(buffers[frame * WRITTEN_EVERY % BUFFERS]);
    glFinish();
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
