#include "capture/gl/record/accumulation.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/execute.h"
#include "capture/gl/track/scopes.h"

#include <stdlib.h>
#include <string.h>

#define ONE 32767.0F

/* Each scale is tried with both signs. What the last returns is fine enough to be rounded, and is not subtracted. */
static const GLfloat scales[] = {1, -1, 32, -32, 1024, -1024};
enum { SUBTRACTED = COUNT_OF(scales) - 2 };

/* Which window's buffer the replay's context has, in the last capture that used one. */
typedef struct GlAccumulation {
    uint32_t capture;
    ReplayWindow window;
    int width, height;
    bool is_first;    /* that the frame has used, so the set-up can restore it */
    bool is_replaced; /* the frame has set every pixel, so its earlier contents do not matter */
    bool is_recorded;
} GlAccumulation;

const GlContextPart gl_accumulation_part = GL_PART(GlContext, accumulation, NULL);

typedef struct Readback {
    const WindowInfo *window;
    bool srgb;
    GLuint framebuffers[SUBTRACTED + 1]; /* hold the window's own colours, and then what each scale returned */
    GLuint renderbuffers[SUBTRACTED + 1];
    GLfloat decoded[256];
    GLfloat *colours;
    GLshort *texels;
} Readback;

/* The hook has no pow(), so the fifth root is by Newton's method. */
static GLfloat decode_srgb(double value)
{
    if (value <= 0.04045)
        return (GLfloat)(value / 12.92);
    double base = (value + 0.055) / 1.055, square = base * base, root = 1;
    for (int i = 0; i < 32; i++)
        root = (4 * root + square / (root * root * root * root)) / 5;
    return (GLfloat)(square * root);
}

static void copy_colours(const Readback *readback, GLuint from, GLuint to)
{
    int width = readback->window->width, height = readback->window->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static bool make_copies(Readback *readback)
{
    const WindowInfo *window = readback->window;
    GLenum format = window->red_bits > 8 ? GL_RGB10_A2 : window->alpha_bits ? GL_RGBA8 : GL_RGB8;
    GLuint theirs = (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING);
    glGenFramebuffers(COUNT_OF(readback->framebuffers), readback->framebuffers);
    glGenRenderbuffers(COUNT_OF(readback->renderbuffers), readback->renderbuffers);
    glGetError();
    for (size_t i = 0; i < COUNT_OF(readback->framebuffers); i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, readback->renderbuffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, window->samples, format, window->width, window->height);
        glBindFramebuffer(GL_FRAMEBUFFER, readback->framebuffers[i]);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, readback->renderbuffers[i]);
    }
    glBindRenderbuffer(GL_RENDERBUFFER, theirs);
    copy_colours(readback, 0, readback->framebuffers[0]);
    return glGetError() == GL_NO_ERROR;
}

/* Adds what the colour buffer shows, just as glAccum would. */
static void add_returned(Readback *readback, GLfloat scale, bool rounds)
{
    const WindowInfo *window = readback->window;
    const int bits[] = {window->red_bits, window->green_bits, window->blue_bits, window->alpha_bits};
    GLfloat factor = ONE / scale, half = !rounds ? 0 : scale > 0 ? 0.5F : -0.5F;
    glReadPixels(0, 0, window->width, window->height, GL_RGBA, GL_FLOAT, readback->colours);
    for (size_t i = 0; i < (size_t)window->width * (size_t)window->height * 4; i++) {
        if (!bits[i % 4])
            continue;
        GLfloat highest = (GLfloat)((1 << bits[i % 4]) - 1);
        int level = (int)(readback->colours[i] * highest + 0.5F);
        GLfloat colour = readback->srgb && i % 4 < 3 ? readback->decoded[level & 0xff] : (GLfloat)level * (1 / highest);
        readback->texels[i] = (GLshort)(readback->texels[i] + (int)(colour * factor + half));
    }
}

static void take_apart_and_restore(Readback *readback)
{
    for (size_t i = 0; i < COUNT_OF(scales); i++) {
        glAccum(GL_RETURN, scales[i]);
        add_returned(readback, scales[i], i >= SUBTRACTED);
        if (i < SUBTRACTED) {
            copy_colours(readback, 0, readback->framebuffers[i + 1]);
            glAccum(GL_ACCUM, -1 / scales[i]);
        }
    }
    for (size_t i = SUBTRACTED; i > 0; i--) {
        copy_colours(readback, readback->framebuffers[i], 0);
        glAccum(GL_ACCUM, 1 / scales[i - 1]);
    }
    copy_colours(readback, readback->framebuffers[0], 0);
}

static bool read_in_plain_state(GlContext *context, Readback *readback)
{
    if (context->list || context->draw != context->read || !gl_context_has(context, 30, 0) ||
        readback->window->red_bits > 10 || gl_scopes_condition(context).query ||
        gl_get_integer(GL_ATTRIB_STACK_DEPTH) >= gl_get_integer(GL_MAX_ATTRIB_STACK_DEPTH))
        return false;
    GlPacking packing;
    GLuint draw = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING),
           read = (GLuint)gl_get_integer(GL_READ_FRAMEBUFFER_BINDING);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    gl_pixels_reset_packing(context, &packing);
    glPushAttrib(GL_COLOR_BUFFER_BIT | GL_PIXEL_MODE_BIT | GL_SCISSOR_BIT);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_DITHER);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDrawBuffer(context->single_buffered ? GL_FRONT : GL_BACK);
    glReadBuffer(context->single_buffered ? GL_FRONT : GL_BACK);
    bool can_restore =
        !glIsEnabled(GL_RASTERIZER_DISCARD) && gl_get_integer(GL_RENDER_MODE) == GL_RENDER && make_copies(readback);
    if (can_restore)
        take_apart_and_restore(readback);
    glDeleteFramebuffers(COUNT_OF(readback->framebuffers), readback->framebuffers);
    glDeleteRenderbuffers(COUNT_OF(readback->renderbuffers), readback->renderbuffers);
    glPopAttrib();
    gl_pixels_restore_packing(context, &packing);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, draw);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, read);
    return can_restore;
}

static void record_contents(GlContext *context)
{
    const GlAccumulation *own = context->accumulation;
    const WindowInfo *window = &context->draw->info;
    bool is_mesa = gl_get_is_mesa();
    if (!is_mesa)
        gl_recorder_warn(context->frame, WARNING_ACCUMULATION_BUFFER,
                         "the replay carries out glAccum itself, and this driver may round otherwise");
    /* Mesa decodes a window that could be sRGB, whatever is enabled. */
    Readback readback = {.window = window, .srgb = is_mesa && window->srgb};
    for (size_t i = 0; i < COUNT_OF(readback.decoded); i++)
        readback.decoded[i] = decode_srgb((double)i / 255);
    size_t count = (size_t)window->width * (size_t)window->height * 4;
    bool is_read = false;
    if (!own->is_replaced && (readback.colours = gl_memory_for_capture(count * sizeof *readback.colours)) &&
        (readback.texels = gl_memory_for_capture(count * sizeof *readback.texels))) {
        memset(readback.texels, 0, count * sizeof *readback.texels);
        is_read = read_in_plain_state(context, &readback);
    }
    if (!own->is_replaced && !is_read)
        gl_recorder_warn(context->frame, WARNING_CONTENTS_NOT_READ,
                         "the accumulation buffer could not be read in the state that the program was in");
    GlRecorder set_up = gl_recorder_for(context, CLASS_context, context->number, PHASE_CONTENTS);
    RECORD_DATA(own->is_first ? &set_up : context->frame,
                is_read ? gl_recorder_extent(count * sizeof *readback.texels) : (Extent){.kind = EXTENT_IGNORED},
                restore_accumulation, window->width, window->height, readback.srgb, is_read ? readback.texels : NULL);
    free(readback.colours);
    free(readback.texels);
}

/* Null if the context has no such buffer, or cannot be asked. */
static GlAccumulation *follow_window(GlContext *context)
{
    GlAccumulation *own = context->accumulation;
    const GlWindow *window = context->draw;
    if (!window || !window->info.accum_bits || context->in_primitive)
        return NULL;
    if (own->capture != context->capture || own->window != window->number || own->width != window->info.width ||
        own->height != window->info.height)
        *own = (GlAccumulation){context->capture, window->number, window->info.width, window->info.height,
                                .is_first = own->capture != context->capture};
    if (gl_scopes_condition(context).query)
        gl_recorder_warn(context->frame, WARNING_ACCUMULATION_BUFFER,
                         "the replay carries out glAccum itself, and cannot ask for a conditional render");
    return own;
}

static bool reaches_every_pixel(const GlContext *context)
{
    return !glIsEnabled(GL_SCISSOR_TEST) && gl_get_integer(GL_RENDER_MODE) == GL_RENDER &&
           (!gl_context_has(context, 30, 0) ||
            (!gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) && !glIsEnabled(GL_RASTERIZER_DISCARD)));
}

/* A clear that comes before the set-up's contents were read does no harm when it is repeated on them. */
void gl_accumulation_before_clear(GlContext *context)
{
    GlAccumulation *own = follow_window(context);
    if (own && own->is_first)
        own->is_replaced |= reaches_every_pixel(context);
}

static void before_operation(GlContext *context, bool loads)
{
    GlAccumulation *own = follow_window(context);
    if (!own || own->is_recorded)
        return;
    gl_errors_suppress(context);
    own->is_replaced |= loads && reaches_every_pixel(context) && !gl_get_integer(GL_READ_FRAMEBUFFER_BINDING) &&
                        gl_get_integer(GL_READ_BUFFER) != GL_NONE;
    own->is_recorded = true;
    record_contents(context);
    gl_errors_restore(context);
}

void gl_accumulation_before_list(GlContext *context)
{
    before_operation(context, false);
}

void gl_accumulation_operate(GlCall *call)
{
    if (call->id == CMD_glAccum) {
        before_operation(call->context, ((const glAccum_args *)call->args)->op == GL_LOAD);
        gl_recorder_add_call(call->context->frame, call);
    } else {
        const glAccumxOES_args *fixed = call->args;
        before_operation(call->context, fixed->op == GL_LOAD);
        RECORD(call->context->frame, glAccum, fixed->op, (GLfloat)fixed->value / 65536);
    }
    gl_execute(call);
}
