#include "capture/gl/snapshot/windows.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/snapshot/surface.h"

#include <stdlib.h>

static GLint attachment(GLenum point, GLenum name)
{
    if (gl_get_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER, point,
                            GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE)
        return 0;
    return gl_get_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER, point, name);
}

/* The core profile has only the attachment's sizes, and old versions only the context's. */
static GLint bits(GLenum old_name, GLenum point, GLenum name)
{
    return gl_get_supports(old_name) ? gl_get_integer(old_name) : attachment(point, name);
}

/* Reads the format of the current context's draw window. */
static void describe(const GlContext *context, bool desktop, WindowInfo *info)
{
    GLenum target = gl_get_supports(GL_READ_FRAMEBUFFER_BINDING) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
    GLuint bound = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    if (bound)
        glBindFramebuffer(target, 0);
    GLenum color = !desktop ? GL_BACK : gl_get_integer(GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
    info->red_bits = bits(GL_RED_BITS, color, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    info->green_bits = bits(GL_GREEN_BITS, color, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE);
    info->blue_bits = bits(GL_BLUE_BITS, color, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE);
    info->alpha_bits = bits(GL_ALPHA_BITS, color, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE);
    info->depth_bits = bits(GL_DEPTH_BITS, GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    info->stencil_bits = bits(GL_STENCIL_BITS, GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
    info->accum_bits = gl_get_integer(GL_ACCUM_RED_BITS);
    info->samples = gl_get_integer(GL_SAMPLES) > 1 ? gl_get_integer(GL_SAMPLES) : 0;
    info->srgb = attachment(color, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    info->single_buffered = context->single_buffered && !info->offscreen;
    if (bound)
        glBindFramebuffer(target, bound);
}

static bool claim(GlContext *context, GlWindow *window, bool desktop)
{
    if (!window || atomic_exchange(&window->capture, context->capture) == context->capture)
        return false;
    window->outdated = 0;
    window->info = (WindowInfo){.offscreen = window->offscreen};
    if (!window->platform->measure(window, &window->info.width, &window->info.height))
        window->info.width = window->info.height = 1;
    describe(context, desktop, &window->info);
    GlRecorder recorder = gl_recorder_for(context, CLASS_window, window->number, PHASE_CREATE);
    RECORD(&recorder, create_window, &window->info, window->number);
    return true;
}

bool gl_windows_claim(GlContext *context, GlWindow *window)
{
    return claim(context, window, context->flavour & ON_DESKTOP);
}

static void copy_corner(GLuint from, GLuint to)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, 1, 1, 0, 0, 1, 1, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

/* What a clear to one half leaves in the corner's red, under GL_FRAMEBUFFER_SRGB. */
static int encode_half(void)
{
    GLubyte color[4] = {0};
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glClearColor(0.5F, 0.5F, 0.5F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glDisable(GL_SCISSOR_TEST);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, color);
    return color[0];
}

/* NVIDIA's driver calls a window linear and encodes to it all the same. So the helper tries it on one pixel, which it
 * then puts back. A buffer that is on the screen is left alone. */
static void record_encoding(GlContext *context, const GlWindow *window)
{
    enum { LINEAR_HALF = 128, SRGB_HALF = 188, SLACK = 2 };
    const WindowInfo *info = &window->info;
    if (!gl_context_has(context, 30, 0) || info->red_bits != 8 || info->single_buffered || window->is_front)
        return;
    GLuint renderbuffer = 0, kept = 0;
    glGetError();
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, info->samples, info->alpha_bits ? GL_RGBA8 : GL_RGB8, 1, 1);
    glGenFramebuffers(1, &kept);
    glBindFramebuffer(GL_FRAMEBUFFER, kept);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    copy_corner(0, kept);
    if (glGetError() == GL_NO_ERROR) {
        int half = encode_half();
        copy_corner(kept, 0);
        GlRecorder recorder = gl_recorder_for(context, CLASS_window, window->number, PHASE_CONTENTS);
        if (abs(half - LINEAR_HALF) <= SLACK || abs(half - SRGB_HALF) <= SLACK)
            RECORD(&recorder, window_encodes, window->number, abs(half - SRGB_HALF) <= SLACK);
    }
    glDeleteFramebuffers(1, &kept);
    glDeleteRenderbuffers(1, &renderbuffer);
}

static void record_buffers(GlReader *reader, GlRecorder *recorder, const GlWindow *window, GLbitfield skipped)
{
    GlRecorder set_up = gl_recorder_for(reader->context, CLASS_window, window->number, PHASE_CONTENTS);
    const WindowInfo *info = &window->info;
    if (window->is_front)
        glReadBuffer(GL_FRONT);
    gl_surface_record(reader, recorder ? recorder : &set_up,
                      &(GlSurface){.window = window,
                                   .width = info->width,
                                   .height = info->height,
                                   .samples = info->samples,
                                   .skipped = skipped});
}

void gl_windows_record_contents(GlReader *reader, const GlWindow *window)
{
    record_buffers(reader, NULL, window, 0);
    record_encoding(reader->context, window);
}

void gl_windows_record_in_frame(GlContext *context, GlWindow *window, GLbitfield buffers)
{
    window->outdated &= ~buffers;
    gl_errors_suppress(context);
    GlReader reader;
    if (gl_helper_enter(&reader, context, window)) {
        record_buffers(&reader, context->frame, window, ~buffers);
        gl_helper_leave(&reader);
    }
    gl_errors_restore(context);
}

void gl_windows_record(GlContext *context, GlWindow *window)
{
    if (!window || window->capture == context->capture)
        return;
    gl_errors_suppress(context);
    /* A window that is not the one drawn to has the same format as that, if there is one. */
    bool claimed = context->draw && gl_windows_claim(context, window);
    GlReader reader;
    if (gl_helper_enter(&reader, context, window)) {
        if (claimed || claim(context, window, reader.desktop))
            gl_windows_record_contents(&reader, window);
        gl_helper_leave(&reader);
    }
    gl_errors_restore(context);
}

static GLenum shown_buffer(const GlContext *context, const GlWindow *window, bool desktop)
{
    /* GL_DOUBLEBUFFER is the draw framebuffer's. */
    bool has_back = !desktop || (gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) ? !context->single_buffered
                                                                             : gl_get_integer(GL_DOUBLEBUFFER) != 0);
    return has_back && !window->is_front ? GL_BACK : GL_FRONT;
}

void gl_windows_begin_reading(GlContext *context, const GlWindow *window, GlWindowReading *saved)
{
    gl_errors_suppress(context);
    gl_pixels_reset_packing(context, &saved->packing);
    bool apart = gl_get_supports(GL_READ_FRAMEBUFFER_BINDING);
    saved->target = apart ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER;
    saved->framebuffer = (GLuint)gl_get_integer(apart ? GL_READ_FRAMEBUFFER_BINDING : GL_FRAMEBUFFER_BINDING);
    if (saved->framebuffer)
        glBindFramebuffer(saved->target, 0);
    saved->buffer = (GLenum)gl_get_integer(GL_READ_BUFFER);
    glReadBuffer(shown_buffer(context, window, context->flavour & ON_DESKTOP));
}

void gl_windows_end_reading(GlContext *context, const GlWindowReading *saved)
{
    glReadBuffer(saved->buffer);
    if (saved->framebuffer)
        glBindFramebuffer(saved->target, saved->framebuffer);
    gl_pixels_restore_packing(context, &saved->packing);
    gl_errors_restore(context);
}

/* A swap averages the samples, and glReadPixels need not. */
static void read_resolved(const WindowInfo *info, void *pixels)
{
    GLuint their_framebuffer = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING),
           their_renderbuffer = (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING), framebuffer, renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, info->alpha_bits ? GL_RGBA8 : GL_RGB8, info->width, info->height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    gl_surface_blit(info->width, info->height, GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadPixels(0, 0, info->width, info->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &renderbuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, their_framebuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, their_renderbuffer);
}

static void read_picture(const GlWindow *window)
{
    SpoolPicture picture = {(uint32_t)window->info.width, (uint32_t)window->info.height, PIXELS_RGBA, true};
    void *pixels = spool_reserve((size_t)picture.width * picture.height * 4);
    if (!pixels)
        return;
    if (window->info.samples && !window->offscreen)
        read_resolved(&window->info, pixels);
    else
        glReadPixels(0, 0, (GLsizei)picture.width, (GLsizei)picture.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    spool_picture(&gl_api, picture, pixels);
    spool_release(pixels);
}

void gl_windows_record_picture(GlContext *context, GlWindow *window, bool is_stale)
{
    gl_errors_suppress(context);
    /* The helper is the safer place for a blit, and for a window that the program has turned away from. */
    bool is_current = context->draw && context->draw == context->read && window->handle == context->draw->handle;
    bool plain = is_current && !window->info.samples && !gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) && !context->list;
    GlReader reader;
    if (plain || is_stale) {
        GlWindowReading reading;
        gl_windows_begin_reading(context, window, &reading);
        read_picture(window);
        gl_windows_end_reading(context, &reading);
    } else if (gl_helper_enter(&reader, context, window)) {
        glReadBuffer(shown_buffer(context, window, reader.desktop));
        read_picture(window);
        gl_helper_leave(&reader);
    }
    gl_errors_restore(context);
}
