/* A worker uploads and fences, and the main thread waits and samples. Another worker keeps a context and sleeps. */
// variants: glx+core egl+es
// expect: glWaitSync\(fence
// expect: glClientWaitSync\(fence
#include "tests/kit/gl_tiles.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t asked, done;
static int asked_frame;
static GLuint at_once, a_frame_late, from_sleeper, buffer;
static GLsync fence;

static void upload_row(GLuint texture, unsigned seed)
{
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, asked_frame % 8, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(32, seed));
}

static void hand_over(void)
{
    fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    glFlush();
    sem_post(&done);
}

/* Its pixel store and buffer binding are set once, so the replay must know this context's state. */
static void *work(void *context)
{
    kit_make_current((KitWindow){0}, context);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 3);
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
    while (sem_wait(&asked) == 0) {
        upload_row(at_once, 10 + asked_frame);
        glBufferSubData(GL_COPY_WRITE_BUFFER, asked_frame % 8 * 16, 16, kit_bytes(16, 20 + asked_frame));
        hand_over();
        sem_wait(&asked);
        upload_row(a_frame_late, 30 + asked_frame);
        hand_over();
    }
    return NULL;
}

static void *upload_and_sleep(void *context)
{
    kit_make_current((KitWindow){0}, context);
    from_sleeper = kit_texture(8, 8, 4);
    glFinish();
    sem_post(&done);
    pause();
    return NULL;
}

static GLsync ask(void)
{
    glFinish();
    sem_post(&asked);
    sem_wait(&done);
    return fence;
}

static void setup(void)
{
    at_once = kit_texture(8, 8, 1);
    a_frame_late = kit_texture(8, 8, 2);
    buffer = kit_pattern_buffer(GL_UNIFORM_BUFFER, KIT_SHOWN_BYTES, 3);
    glFinish();
    sem_init(&asked, 0, 0);
    sem_init(&done, 0, 0);
    pthread_t thread;
    KIT_CHECK(pthread_create(&thread, NULL, upload_and_sleep, kit_context_create(kit.context)) == 0);
    sem_wait(&done);
    KIT_CHECK(pthread_create(&thread, NULL, work, kit_context_create(kit.context)) == 0);
}

static void draw(int frame)
{
    static GLsync from_last_frame;
    kit_tiles_begin();
    if (from_last_frame) {
        KIT_CHECK(glClientWaitSync(from_last_frame, 0, UINT64_C(60000000000)) != GL_WAIT_FAILED);
        glDeleteSync(from_last_frame);
    }
    kit_show_texture(a_frame_late);
    kit_show_texture(at_once);
    kit_show_texture(from_sleeper);

    asked_frame = frame;
    GLsync uploaded = ask();
    glWaitSync(uploaded, 0, GL_TIMEOUT_IGNORED);
    glDeleteSync(uploaded);
    kit_show_texture(at_once);
    kit_show_buffer(buffer);
    from_last_frame = ask();
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
