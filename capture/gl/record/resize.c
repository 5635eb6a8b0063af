#include "capture/gl/record/resize.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/windows.h"
#include "capture/gl/track/execute.h"

#include <stdlib.h>
#include <string.h>

/* Measuring a window takes round trips to the display server, and a frame may set thousands of viewports. A resize that
 * is missed is found at the present. */
enum { LOOKS_AT_VIEWPORTS = 64 };

typedef struct GlResize {
    GlWindowUse window_use;
    unsigned looks_left;
} GlResize;

const GlContextPart gl_resize_part = GL_PART(GlContext, resize, NULL);

GlWindowUse gl_resize_window_use(const GlContext *context)
{
    return context->resize->window_use;
}

void gl_resize_set_window_use(GlContext *context, GlWindowUse use)
{
    context->resize->window_use = use;
}

typedef struct WindowSize {
    int width, height;
} WindowSize;

static bool same_size(WindowSize a, WindowSize b)
{
    return a.width == b.width && a.height == b.height;
}

static WindowSize recorded_size(const GlWindow *window)
{
    return (WindowSize){window->info.width, window->info.height};
}

static WindowSize measured_size(const GlWindow *window)
{
    WindowSize size;
    return window->platform->measure(window, &size.width, &size.height) ? size : recorded_size(window);
}

static bool draws_to_window(const GlContext *context)
{
    return !gl_context_has(context, 30, 20) || !gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
}

bool gl_resize_call_uses_window(const GlCall *call)
{
    const GlContext *context = call->context;
    uint64_t traits = call->command->traits;
    if (!context->draw || context->in_primitive || !call->takes_effect)
        return false;
    if (gl_call_field(call, FIELD_readFramebuffer))
        return !gl_call_number(call, FIELD_readFramebuffer) || !gl_call_number(call, FIELD_drawFramebuffer);
    if (gl_call_field(call, FIELD_framebuffer))
        return !gl_call_number(call, FIELD_framebuffer);
    if ((traits & TRAIT_reads_framebuffer) &&
        (gl_context_has(context, 30, 30) ? !gl_get_integer(GL_READ_FRAMEBUFFER_BINDING) : draws_to_window(context)))
        return true;
    return ((traits & (TRAIT_renders | TRAIT_draws)) || call->id == CMD_glBegin) && draws_to_window(context);
}

/* How many pixels of a row or column are in the buffer: a read leaves the others as they were. */
static int count_pixels(int width, int height)
{
    size_t size = (size_t)width * height * 4, end = 0;
    uint8_t *pixels = gl_memory_for_capture(size);
    for (int fill = 0; pixels && fill <= UINT8_MAX; fill += UINT8_MAX) {
        memset(pixels, fill, size);
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        for (size_t i = end; i < size; i++)
            end = pixels[i] == fill ? end : i + 1;
    }
    free(pixels);
    return (int)((end + 3) / 4);
}

/* Whether the buffers still have the recorded size. OpenGL has no query for that. */
static bool buffers_are_unchanged(GlContext *context, const GlWindow *window)
{
    if (!context->read || context->read->handle != window->handle || context->list)
        return false;
    GlWindowReading reading;
    gl_windows_begin_reading(context, window, &reading);
    WindowSize found = {count_pixels(window->info.width + 1, 1), count_pixels(1, window->info.height + 1)};
    gl_windows_end_reading(context, &reading);
    return same_size(found, recorded_size(window));
}

/* Records a resize, and the new buffers too: they hold whatever the driver left in them, and the frame may show it. */
static void record_size(GlContext *context, GlWindow *window, WindowSize size)
{
    window->info.width = size.width;
    window->info.height = size.height;
    RECORD(context->frame, resize_window, window->number, size.width, size.height);
    gl_windows_record_in_frame(context, window, GL_WINDOW_BUFFERS);
}

static void record_if_resized(GlContext *context)
{
    WindowSize size = measured_size(context->draw);
    if (!same_size(size, recorded_size(context->draw)) && !buffers_are_unchanged(context, context->draw))
        record_size(context, context->draw, size);
}

/* The snapshot has taken Mesa's one look at the window. It looks again when a context is bound and then names the
 * front buffer for the first time. */
static void look_again(GlContext *context)
{
    if (!(context->flavour & ON_DESKTOP) || context->list ||
        same_size(measured_size(context->draw), recorded_size(context->draw)))
        return;
    glFlush();
    context->platform->bind(context, NULL, NULL, NULL);
    gl_context_rebind(context);
    GlWindowReading reading;
    gl_windows_begin_reading(context, context->draw, &reading);
    glReadBuffer(GL_FRONT);
    gl_windows_end_reading(context, &reading);
}

void gl_resize_before_use(GlContext *context)
{
    if (context->resize->window_use == WINDOW_SEEN_BY_SNAPSHOT && !context->draw->offscreen)
        look_again(context);
    context->resize->window_use = WINDOW_USED;
    context->resize->looks_left = LOOKS_AT_VIEWPORTS;
    if (!context->draw->offscreen)
        record_if_resized(context);
}

/* Programs answer a resize with glViewport, which is when some drivers look at the window. */
void gl_resize_viewport(GlCall *call)
{
    GlContext *context = call->context;
    const glViewport_args *args = call->args;
    gl_execute(call);
    if (context->resize->window_use == WINDOW_USED && context->resize->looks_left && context->draw &&
        !context->draw->offscreen && !context->in_primitive &&
        !same_size((WindowSize){args->width, args->height}, recorded_size(context->draw)) && draws_to_window(context)) {
        context->resize->looks_left--;
        record_if_resized(context);
    }
    gl_recorder_add_call(context->frame, call);
}

bool gl_resize_before_present(GlContext *context, GlWindow *window)
{
    if (context->draw == window && context->resize->window_use != WINDOW_USED)
        gl_resize_before_use(context);
    WindowSize size = measured_size(window);
    if (same_size(size, recorded_size(window)))
        return false;
    if (buffers_are_unchanged(context, window))
        return true;
    record_size(context, window, size);
    gl_recorder_warn(context->frame, WARNING_WINDOW_RESIZED,
                     "the window became %dx%d between two draws of the frame, and the driver does not say which",
                     size.width, size.height);
    return false;
}
