#include "gl/drawables.h"

#include <stdio.h>
#include <stdlib.h>

ReplayWindow harness_drawables;

ReplayWindow create_window(const WindowInfo *info)
{
    ReplayWindow window = harness_allocate(sizeof *window);
    *window = (struct HarnessWindow){.info = *info, .next = harness_drawables};
    return harness_drawables = window;
}

/* A pbuffer and a renderbuffer have one pixel at least. */
static WindowInfo with_area(WindowInfo info)
{
    info.width = info.width > 0 ? info.width : 1;
    info.height = info.height > 0 ? info.height : 1;
    return info;
}

static bool make_surface(ReplayWindow window)
{
    WindowInfo info = with_area(window->info);
    const EGLint attributes[] = {
        EGL_WIDTH,
        info.width,
        EGL_HEIGHT,
        info.height,
        window->srgb_surface ? EGL_GL_COLORSPACE : EGL_NONE,
        EGL_GL_COLORSPACE_SRGB,
        EGL_NONE,
    };
    if (window->surface)
        eglDestroySurface(harness_display, window->surface);
    window->surface = window->config ? eglCreatePbufferSurface(harness_display, window->config, attributes) : NULL;
    return window->surface;
}

static _Noreturn void fail_to_make(const WindowInfo *info)
{
    harness_fail("the driver can make neither a pbuffer nor renderbuffers for a %dx%d window with %d samples; try "
                 "another with --device",
                 info->width, info->height, info->samples);
}

static void clear_to(GLfloat value)
{
    glClearColor(value, value, value, value);
    glClearStencil(value > 0);
    if (epoxy_is_desktop_gl())
        glClearDepth(value);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glFinish();
}

/* Whether this context finds what another's clear_to(0.5) left. ES can read only colour. */
static bool finds_half(const WindowInfo *info)
{
    GLubyte colour[4] = {0}, stencil[4] = {1};
    GLfloat depth = 0.5F;
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, colour);
    if (epoxy_is_desktop_gl() && info->depth_bits)
        glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    if (epoxy_is_desktop_gl() && info->stencil_bits)
        glReadPixels(0, 0, 1, 1, GL_STENCIL_INDEX, GL_UNSIGNED_BYTE, stencil);
    return colour[0] && depth > 0.49F && depth < 0.51F && stencil[0] == 1;
}

/* Desktop OpenGL may encode to a pbuffer whatever its colour space, and whatever it says of it. */
static bool can_encode(void)
{
    enum { BETWEEN_HALVES = 158 };
    GLubyte colour[4] = {0};
    glEnable(GL_FRAMEBUFFER_SRGB);
    clear_to(0.5F);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, colour);
    return colour[0] > BETWEEN_HALVES;
}

/* Makes the nearest pbuffer, and says what it really gives. False if there is none that works. */
static bool try_pbuffer(ReplayWindow window, bool is_es, WindowInfo *given)
{
    window->config = harness_display_config(&window->info);
    window->srgb_surface = window->info.srgb;
    if (!make_surface(window) && window->srgb_surface) {
        window->srgb_surface = false;
        make_surface(window);
    }
    if (!window->surface)
        return false;
    *given = harness_display_describe(window->config);
    given->srgb = window->srgb_surface;

    /* Mesa 26's software pbuffers have no storage if they are multisampled, and a depth buffer for each context. */
    static EGLContext writer, reader;
    if (!writer) {
        /* They stay: Zink 22 goes on using a context that drew to a surface after it is destroyed. */
        writer = harness_display_new_reader(EGL_NO_CONTEXT);
        reader = harness_display_new_reader(EGL_NO_CONTEXT);
    }
    harness_display_bind(writer, window->surface, window->surface);
    clear_to(0.5F);
    harness_display_bind(reader, window->surface, window->surface);
    bool works = finds_half(given);
    if (!is_es && (window->info.srgb || window->info.stays_linear))
        given->srgb = can_encode();
    clear_to(0);
    harness_display_bind(EGL_NO_CONTEXT, EGL_NO_SURFACE, EGL_NO_SURFACE);
    return works;
}

/* The wrong colour space changes every pixel, and so outweighs all else. A framebuffer that is upside down changes
 * edges, as having too few bits does. */
static int shortfall(const WindowInfo *given, bool flipped, const WindowInfo *wanted)
{
    enum { WRONG_SPACE = 100000, UPSIDE_DOWN = 100 };
    return harness_display_distance(given, wanted) + (given->srgb != wanted->srgb) * WRONG_SPACE +
           !flipped * UPSIDE_DOWN;
}

static void tell_shortfall(const WindowInfo *given, bool flipped, const WindowInfo *wanted)
{
    if (harness_display_distance(given, wanted) || given->srgb != wanted->srgb)
        fprintf(stderr,
                "replay: the window had %s %d/%d/%d/%d, depth %d, stencil %d and %d samples; the nearest here has "
                "%s %d/%d/%d/%d, %d, %d and %d, so pixels may differ\n",
                wanted->srgb ? "sRGB" : "RGBA", wanted->red_bits, wanted->green_bits, wanted->blue_bits,
                wanted->alpha_bits, wanted->depth_bits, wanted->stencil_bits, wanted->samples,
                given->srgb ? "sRGB" : "RGBA", given->red_bits, given->green_bits, given->blue_bits, given->alpha_bits,
                given->depth_bits, given->stencil_bits, given->samples);
    if (!flipped)
        fputs("replay: the driver has neither such a pbuffer nor GL_MESA_framebuffer_flip_y, so edges may differ\n",
              stderr);
}

/* Beside renderbuffers, the plainest pbuffer gives EGL a surface to bind, and a context its first viewport. */
static void take_images(ReplayWindow window, HarnessWindowImages *images)
{
    window->images = images;
    window->config = harness_display_config(&(WindowInfo){.red_bits = 8, .green_bits = 8, .blue_bits = 8});
    window->srgb_surface = false;
    make_surface(window);
}

static void choose(ReplayWindow window, HarnessWindowUser user)
{
    WindowInfo wanted = with_area(window->info), pbuffer = {0};
    bool has_pbuffer = try_pbuffer(window, user.is_es, &pbuffer);
    if (has_pbuffer && !shortfall(&pbuffer, true, &wanted))
        return;
    HarnessWindowImages *images = harness_window_images_create(&wanted, user.is_es, user.context, user.share_group);
    if (!images && !has_pbuffer)
        fail_to_make(&wanted);
    WindowInfo made = images ? harness_window_images_describe(images) : pbuffer;
    bool flipped = !images || harness_window_images_are_flipped(images);
    if (images && (!has_pbuffer || shortfall(&made, flipped, &wanted) < shortfall(&pbuffer, true, &wanted))) {
        take_images(window, images);
        tell_shortfall(&made, flipped, &wanted);
    } else {
        harness_window_images_destroy(images);
        tell_shortfall(&pbuffer, true, &wanted);
    }
}

void harness_drawables_prepare(ReplayWindow window, HarnessWindowUser user)
{
    if (!window->is_chosen)
        choose(window, user);
    else if (window->images)
        harness_window_images_move(window->images, user.context, user.share_group);
    window->is_chosen = true;
}

void harness_drawables_resize(ReplayWindow window, int width, int height)
{
    window->info.width = width;
    window->info.height = height;
    WindowInfo info = with_area(window->info);
    if (window->is_chosen && !make_surface(window) && !window->images)
        fail_to_make(&info);
    if (window->images)
        harness_window_images_resize(window->images, info.width, info.height);
}

void harness_drawables_destroy(ReplayWindow window)
{
    ReplayWindow *place = &harness_drawables;
    while (*place != window)
        place = &(*place)->next;
    *place = window->next;
    harness_window_images_destroy(window->images);
    if (window->surface)
        eglDestroySurface(harness_display, window->surface);
    free(window);
}

void harness_drawables_forget(EGLContext context)
{
    for (ReplayWindow window = harness_drawables; window; window = window->next)
        if (window->images)
            harness_window_images_forget(window->images, context);
}

bool harness_drawables_own(int share_group, GLenum kind, GLuint object)
{
    for (ReplayWindow window = harness_drawables; window; window = window->next)
        if (window->images && harness_window_images_own(window->images, share_group, kind, object))
            return true;
    return false;
}
