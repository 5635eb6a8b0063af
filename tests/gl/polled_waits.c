/* The program overwrites a persistent map once it has learnt, in one way or another, that the GPU has read it. The
 * replay must wait too, and since even llvmpipe reads a fragment shader's storage late, the picture shows whether it
 * does. */
// variants: egl+core
// expect: glClientWaitSync\(fence\w*, GL_SYNC_FLUSH_COMMANDS_BIT, GL_TIMEOUT_IGNORED\)
// reject: glClientWaitSync\(.*, 0\)
#include "tests/kit/gl_tiles.h"

#include <sched.h>

enum { ACCESS = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT };

static GLuint shown, marks, query, streamed, drawn, marker, painter;
static uint8_t *bytes;
static volatile GLuint *mark;

static void *map_for_good(GLuint *buffer, GLbitfield access)
{
    glGenBuffers(1, buffer);
    glBindBuffer(GL_COPY_WRITE_BUFFER, *buffer);
    glBufferStorage(GL_COPY_WRITE_BUFFER, KIT_SHOWN_BYTES, kit_bytes(KIT_SHOWN_BYTES, 1), access);
    return glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, KIT_SHOWN_BYTES, access);
}

static void setup(void)
{
    bytes = map_for_good(&shown, ACCESS);
    mark = map_for_good(&marks, ACCESS | GL_MAP_READ_BIT);
    streamed = kit_pattern_buffer(GL_SHADER_STORAGE_BUFFER, KIT_SHOWN_BYTES, 3);
    glGenQueries(1, &query);
    painter = kit_painter("layout(std430, binding = 1) readonly buffer Shown { uint words[]; };\n",
                          "unpackUnorm4x8(words[int(uv.x * 64.0)])");
    drawn = kit_texture(4, 4, 2);
    marker = kit_compute_program("layout(local_size_x = 1) in;\nlayout(location = 0) uniform uint value;\n"
                                 "uniform sampler2D drawn;\n"
                                 "layout(std430, binding = 0) buffer Marks { uint mark; float red; };\n"
                                 "void main() { red = texelFetch(drawn, ivec2(0), 0).r; mark = value; }\n");
}

static void show(GLuint buffer)
{
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer);
    kit_paint(painter);
}

static void poll_fence(bool by_status)
{
    GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    for (GLint status = GL_UNSIGNALED; status != GL_SIGNALED; sched_yield()) {
        if (by_status)
            glGetSynciv(fence, GL_SYNC_STATUS, 1, NULL, &status);
        else if (glClientWaitSync(fence, 0, 0) != GL_TIMEOUT_EXPIRED)
            status = GL_SIGNALED;
    }
    glDeleteSync(fence);
}

static void show_and_ask_query(GLuint buffer)
{
    GLuint samples;
    glBeginQuery(GL_SAMPLES_PASSED, query);
    show(buffer);
    glEndQuery(GL_SAMPLES_PASSED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
}

/* The mark comes after the pixels, since it is written by a shader that reads a copy of them. */
static void poll_mark(GLuint value)
{
    glBindTexture(GL_TEXTURE_2D, drawn);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 4, 4);
    glUseProgram(marker);
    glUniform1ui(0, value);
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, marks);
    glDispatchCompute(1, 1, 1);
    glFlush();
    while (*mark != value)
        sched_yield();
}

static void draw(int frame)
{
    unsigned seed = 10 * (unsigned)frame;
    kit_tiles_begin();
    for (int by_status = 0; by_status < 2; by_status++) {
        kit_pattern(bytes, KIT_SHOWN_BYTES, seed++);
        show(shown);
        poll_fence(by_status);
    }
    kit_pattern(bytes, KIT_SHOWN_BYTES, seed++);
    show_and_ask_query(shown);

    kit_pattern(bytes, KIT_SHOWN_BYTES, seed++);
    show(shown);
    EGLSync sync = eglCreateSync(kit.egl_display, EGL_SYNC_FENCE, NULL);
    eglClientWaitSync(kit.egl_display, sync, EGL_SYNC_FLUSH_COMMANDS_BIT, EGL_FOREVER);
    eglDestroySync(kit.egl_display, sync);

    kit_pattern(bytes, KIT_SHOWN_BYTES, seed++);
    show(shown);
    poll_mark(seed);

    kit_pattern(bytes, KIT_SHOWN_BYTES, seed++);
    show(shown);
    show_and_ask_query(streamed);
    kit_pattern(glMapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, 128, GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT), 128,
                seed);
    glUnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    show(streamed);
    glFinish();
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
