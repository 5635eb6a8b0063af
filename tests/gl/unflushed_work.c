/* Another thread's context writes to shared objects before the swap, and lets them be seen only after it: by a fence,
 * or by a wait of EGL's. That is correct OpenGL, and a snapshot at the swap finds the old contents. */
// variants: glx+core egl+es+waited
// frames: 3 4
#include "tests/kit/gl_tiles.h"

#include <pthread.h>

static pthread_barrier_t step;
static GLuint uploaded, drawn, detached, sampled_only, renderbuffer, buffer, reader, blender, blend;
static GLsync fence;

static void clear_to(GLuint framebuffer, int frame, int shade)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClearColor((float)(frame * 40 % 256) / 255, (float)shade / 4, 0.5F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void attach(GLuint texture)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

static GLuint framebuffer_of_renderbuffer(void)
{
    GLuint framebuffer = kit_framebuffer(0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    return framebuffer;
}

static void *load(void *context)
{
    kit_make_current((KitWindow){0}, context);
    GLuint lasting = kit_framebuffer(drawn), passing = kit_framebuffer(0), other = framebuffer_of_renderbuffer();
    /* This one is attached here and never drawn to, while the main thread draws to it. */
    kit_framebuffer(sampled_only);
    glFinish();
    for (int frame = 1;; frame++) {
        pthread_barrier_wait(&step);
        glBindTexture(GL_TEXTURE_2D, uploaded);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, 10 + frame));
        glBindBuffer(GL_COPY_WRITE_BUFFER, buffer);
        glBufferSubData(GL_COPY_WRITE_BUFFER, 0, 128, kit_bytes(128, 20 + frame));
        clear_to(lasting, frame, 1);
        clear_to(other, frame, 2);
        glBindFramebuffer(GL_FRAMEBUFFER, passing);
        attach(detached);
        clear_to(passing, frame, 3);
        attach(0);
        pthread_barrier_wait(&step);

        pthread_barrier_wait(&step);
        if (kit_variant("waited")) {
            EGLSync sync = eglCreateSync(kit.egl_display, EGL_SYNC_FENCE, NULL);
            eglClientWaitSync(kit.egl_display, sync, EGL_SYNC_FLUSH_COMMANDS_BIT, EGL_FOREVER);
            eglDestroySync(kit.egl_display, sync);
        } else {
            fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
            glFlush();
        }
        pthread_barrier_wait(&step);
    }
    return NULL;
}

static void let_it_write(void)
{
    glFinish();
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
}

static void setup(void)
{
    GLuint *const textures[] = {&uploaded, &drawn, &detached, &sampled_only};
    for (size_t i = 0; i < KIT_COUNT(textures); i++)
        *textures[i] = kit_texture(8, 8, 1);
    buffer = kit_pattern_buffer(GL_UNIFORM_BUFFER, KIT_SHOWN_BYTES, 2);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, KIT_TILE, KIT_TILE);
    reader = framebuffer_of_renderbuffer();
    blender = kit_framebuffer(sampled_only);
    blend = kit_painter("", "vec4(0.1, 0.05, 0.0, 1.0)");
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glFinish();
    pthread_barrier_init(&step, NULL, 2);
    pthread_t thread;
    KIT_CHECK(pthread_create(&thread, NULL, load, kit_context_create(kit.context)) == 0);
    let_it_write();
}

/* Twice would show. */
static void brighten(void)
{
    glBindFramebuffer(GL_FRAMEBUFFER, blender);
    glViewport(0, 0, 8, 8);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glUseProgram(blend);
    kit_draw_cover();
    glDisable(GL_BLEND);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glFinish();
}

static void draw(int frame)
{
    (void)frame;
    brighten();
    kit_tiles_begin();
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);
    if (fence) {
        glClientWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(fence);
    }
    kit_show_texture(uploaded);
    kit_show_texture(drawn);
    kit_show_texture(detached);
    kit_show_texture(sampled_only);
    kit_show_buffer(buffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, reader);
    kit_show_read_framebuffer();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    let_it_write();
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
