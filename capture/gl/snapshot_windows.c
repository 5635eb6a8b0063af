#include "capture/gl/snapshot.h"

#include "capture/gl/pixels.h"

static GLint attachment(GLenum point, GLenum name)
{
    if (gl_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER, point,
                        GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_NONE)
        return 0;
    return gl_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_DRAW_FRAMEBUFFER, point, name);
}

/* The core profile has only the attachment's sizes, and old versions only the context's. */
static GLint bits(GLenum old_name, GLenum point, GLenum name)
{
    return gl_supports(old_name) ? gl_integer(old_name) : attachment(point, name);
}

/* Of the current context's draw window. */
static void describe(const GlContext *context, bool desktop, WindowInfo *info)
{
    GLenum target = gl_supports(GL_READ_FRAMEBUFFER_BINDING) ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
    GLuint bound = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    if (bound)
        glBindFramebuffer(target, 0);
    GLenum color = !desktop ? GL_BACK : gl_integer(GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT;
    info->red_bits = bits(GL_RED_BITS, color, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    info->green_bits = bits(GL_GREEN_BITS, color, GL_FRAMEBUFFER_ATTACHMENT_GREEN_SIZE);
    info->blue_bits = bits(GL_BLUE_BITS, color, GL_FRAMEBUFFER_ATTACHMENT_BLUE_SIZE);
    info->alpha_bits = bits(GL_ALPHA_BITS, color, GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE);
    info->depth_bits = bits(GL_DEPTH_BITS, GL_DEPTH, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
    info->stencil_bits = bits(GL_STENCIL_BITS, GL_STENCIL, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
    info->accum_bits = gl_integer(GL_ACCUM_RED_BITS);
    info->samples = gl_integer(GL_SAMPLES) > 1 ? gl_integer(GL_SAMPLES) : 0;
    info->srgb = attachment(color, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    info->single_buffered = context->single_buffered && !info->offscreen;
    if (bound)
        glBindFramebuffer(target, bound);
}

static bool claim(GlContext *context, GlWindow *window, bool desktop)
{
    if (!window || atomic_exchange(&window->capture, context->capture) == context->capture)
        return false;
    window->info = (WindowInfo){.offscreen = window->offscreen};
    if (!window->platform->measure(window, &window->info.width, &window->info.height))
        window->info.width = window->info.height = 1;
    describe(context, desktop, &window->info);
    GlRecorder recorder = gl_recorder(context, CLASS_window, window->number, PHASE_CREATE);
    RECORD(&recorder, create_window, &window->info, window->number);
    return true;
}

bool gl_window_claim(GlContext *context, GlWindow *window)
{
    return claim(context, window, context->flavour & ON_DESKTOP);
}

void gl_window_record_contents(GlReader *reader, const GlWindow *window)
{
    GlRecorder recorder = gl_recorder(reader->context, CLASS_window, window->number, PHASE_CONTENTS);
    const WindowInfo *info = &window->info;
    if (window->is_front)
        glReadBuffer(GL_FRONT);
    gl_surface_record(
        reader, &recorder,
        &(GlSurface){.window = window, .width = info->width, .height = info->height, .samples = info->samples});
}

void gl_snapshot_window(GlContext *context, GlWindow *window)
{
    if (!window || window->capture == context->capture)
        return;
    gl_quiet_begin(context);
    /* A window that is not the one drawn to has the same format as that, if there is one. */
    bool claimed = context->draw && gl_window_claim(context, window);
    GlReader reader;
    if (gl_helper_enter(&reader, context, window)) {
        if (claimed || claim(context, window, reader.desktop))
            gl_window_record_contents(&reader, window);
        gl_helper_leave(&reader);
    }
    gl_quiet_end(context);
}

void gl_snapshot_windows(GlContext *context)
{
    gl_snapshot_window(context, context->draw);
    gl_snapshot_window(context, context->read);
}

void gl_snapshot_window_size(GlContext *context, GlWindow *window)
{
    int width, height;
    if (!window->platform->measure(window, &width, &height) ||
        (width == window->info.width && height == window->info.height))
        return;
    window->info.width = width;
    window->info.height = height;
    RECORD(&context->frame, resize_window, window->number, width, height);
    gl_record_problem(&context->frame, "window-resized",
                      "the window became %dx%d within the frame, which the driver may have drawn at the old size",
                      width, height);
}

/* A swap averages the samples, and glReadPixels need not. The framebuffer goes with the helper. */
static void resolve(const WindowInfo *info, GLuint *renderbuffer)
{
    GLuint framebuffer;
    glGenRenderbuffers(1, renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, info->alpha_bits ? GL_RGBA8 : GL_RGB8, info->width, info->height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, *renderbuffer);
    glBlitFramebuffer(0, 0, info->width, info->height, 0, 0, info->width, info->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
}

static void read_picture(const GlWindow *window, bool desktop)
{
    SpoolPicture picture = {(uint32_t)window->info.width, (uint32_t)window->info.height, PIXELS_RGBA, true};
    void *pixels = spool_reserve((size_t)picture.width * picture.height * 4);
    if (!pixels)
        return;
    GLenum target = gl_supports(GL_READ_FRAMEBUFFER_BINDING) ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER;
    GLuint bound = (GLuint)gl_integer(target == GL_FRAMEBUFFER ? GL_FRAMEBUFFER_BINDING : GL_READ_FRAMEBUFFER_BINDING);
    if (bound)
        glBindFramebuffer(target, 0);
    GLenum buffer = (GLenum)gl_integer(GL_READ_BUFFER);
    glReadBuffer(!window->is_front && (!desktop || gl_integer(GL_DOUBLEBUFFER)) ? GL_BACK : GL_FRONT);
    GLuint resolved = 0;
    if (window->info.samples && !window->offscreen)
        resolve(&window->info, &resolved);
    glReadPixels(0, 0, (GLsizei)picture.width, (GLsizei)picture.height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    glDeleteRenderbuffers(resolved ? 1 : 0, &resolved);
    glReadBuffer(buffer);
    if (bound)
        glBindFramebuffer(target, bound);
    spool_picture(&gl_api, picture, pixels);
    spool_release(pixels);
}

void gl_snapshot_picture(GlContext *context, GlWindow *window)
{
    gl_quiet_begin(context);
    /* Resolving samples is a blit, which the program's state would reach; GL_DOUBLEBUFFER is the draw framebuffer's. */
    bool is_current = context->draw && context->draw == context->read && window->handle == context->draw->handle;
    bool plain = is_current && !window->info.samples && !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) && !context->list;
    GlReader reader;
    if (plain) {
        GlPacking packing;
        gl_packing_reset(context, &packing);
        read_picture(window, context->flavour & ON_DESKTOP);
        gl_packing_restore(context, &packing);
    } else if (gl_helper_enter(&reader, context, window)) {
        read_picture(window, reader.desktop);
        gl_helper_leave(&reader);
    }
    gl_quiet_end(context);
}
