#include "gl/contexts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ACCUMULATED_ONE 32767.0F

struct HarnessAccumulation {
    int width, height;
    bool srgb;
    GLshort texels[][4];
};

/* The pixels that a call reaches. */
typedef struct {
    int left, bottom, right, top;
} AccumulationBox;

static double srgb_of(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

static GLfloat decode_srgb(int level)
{
    static GLfloat known[256];
    double value = level / 255.0;
    if (level && known[level] == 0)
        known[level] = (GLfloat)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    return known[level];
}

/* Mesa does not round the curve itself. It has a straight line for each eighth of an octave, fitted by least squares to
 * 256 steps, with coefficients in fixed point. */
static int encode_srgb(GLfloat linear)
{
    enum { OCTAVES = 13, LINES = 8 * OCTAVES, STEPS = 256 };
    static struct {
        long start, slope;
    } lines[LINES];
    if (linear >= 1 || !(linear > ldexpf(1, -OCTAVES)))
        return linear >= 1 ? 255 : 0;
    int exponent, position = (int)((2 * frexpf(linear, &exponent) - 1) * 8 * STEPS);
    int eighth = position / STEPS, line = 8 * (exponent - 1 + OCTAVES) + eighth;
    if (!lines[line].slope) {
        double sum = 0, moment = 0, middle = (STEPS - 1) / 2.0;
        for (int step = 0; step < STEPS; step++) {
            double level = 255 * srgb_of(ldexp(1 + (eighth + (step + 127 / 256.0) / STEPS) / 8, exponent - 1)) + 0.5;
            sum += level;
            moment += level * (step - middle);
        }
        double slope = moment / (STEPS * (STEPS * STEPS - 1.0) / 12);
        lines[line].start = lround((sum / STEPS - slope * middle) * 128) * 512;
        lines[line].slope = lround(slope * 65536);
    }
    return (int)((lines[line].start + lines[line].slope * (position % STEPS)) >> 16);
}

static int highest_level(const WindowInfo *info, int channel)
{
    int bits[] = {info->red_bits, info->green_bits, info->blue_bits, info->alpha_bits};
    return (1 << (bits[channel] ? bits[channel] : 8)) - 1;
}

static bool is_encoded(const HarnessAccumulation *buffer, int channel, int highest)
{
    return buffer->srgb && channel < 3 && highest == 255;
}

/* False if the call does nothing. */
static bool find_accumulation_box(AccumulationBox *box)
{
    const HarnessAccumulation *buffer = harness_contexts.current ? harness_contexts.current->accumulation : NULL;
    ReplayWindow window = harness_contexts.draw;
    bool has_objects = buffer && epoxy_gl_version() >= 30;
    if (!buffer || !window || harness_driver_integer(GL_LIST_INDEX) ||
        harness_driver_integer(GL_RENDER_MODE) != GL_RENDER ||
        (has_objects && (harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING) || glIsEnabled(GL_RASTERIZER_DISCARD))))
        return false;
    GLint scissor[4] = {0, 0, window->info.width, window->info.height};
    if (glIsEnabled(GL_SCISSOR_TEST))
        glGetIntegerv(GL_SCISSOR_BOX, scissor);
    *box = (AccumulationBox){
        .left = scissor[0] > 0 ? scissor[0] : 0,
        .bottom = scissor[1] > 0 ? scissor[1] : 0,
        .right = (int)fmin((double)scissor[0] + scissor[2], fmin(buffer->width, window->info.width)),
        .top = (int)fmin((double)scissor[1] + scissor[3], fmin(buffer->height, window->info.height)),
    };
    return box->left < box->right && box->bottom < box->top;
}

/* As large as the accumulation buffer. The caller frees them. */
static GLfloat *read_window_colours(const HarnessAccumulation *buffer, ReplayWindow window)
{
    GLfloat *colours = harness_allocate((size_t)buffer->width * (size_t)buffer->height * 4 * sizeof *colours);
    harness_contexts_enter_reader(NULL, window);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glReadBuffer(harness_driver_integer(GL_DOUBLEBUFFER) ? GL_BACK : GL_FRONT);
    glReadPixels(0, 0, buffer->width, buffer->height, GL_RGBA, GL_FLOAT, colours);
    harness_contexts_leave_reader();
    return colours;
}

static void accumulate_colours(HarnessAccumulation *buffer, AccumulationBox box, GLfloat value, bool replaces)
{
    ReplayWindow window = harness_contexts.read;
    if (!window || harness_driver_integer(GL_READ_BUFFER) == GL_NONE)
        return;
    GLfloat *colours = read_window_colours(buffer, window), scale = value * ACCUMULATED_ONE;
    for (int channel = 0; channel < 4; channel++) {
        int highest = highest_level(&window->info, channel);
        for (size_t y = (size_t)box.bottom; y < (size_t)box.top; y++) {
            for (size_t at = y * buffer->width + box.left; at < y * buffer->width + box.right; at++) {
                int level = (int)(colours[4 * at + channel] * (GLfloat)highest + 0.5F);
                GLfloat colour =
                    is_encoded(buffer, channel, highest) ? decode_srgb(level) : (GLfloat)level * (1 / (GLfloat)highest);
                GLshort *sum = &buffer->texels[at][channel];
                *sum = (GLshort)((replaces ? 0 : *sum) + (int)(colour * scale));
            }
        }
    }
    free(colours);
}

static void return_colours(const HarnessAccumulation *buffer, AccumulationBox box, GLfloat value)
{
    ReplayWindow window = harness_contexts.draw;
    GLboolean mask[4];
    glGetBooleanv(GL_COLOR_WRITEMASK, mask);
    if (harness_driver_integer(GL_DRAW_BUFFER) == GL_NONE)
        return;
    GLfloat *colours = read_window_colours(buffer, window), scale = value / ACCUMULATED_ONE;
    for (int channel = 0; channel < 4; channel++) {
        int highest = highest_level(&window->info, channel);
        for (size_t at = 0; mask[channel] && at < (size_t)buffer->width * (size_t)buffer->height; at++) {
            GLfloat colour = fminf(fmaxf((GLfloat)buffer->texels[at][channel] * scale, 0), 1);
            long level = is_encoded(buffer, channel, highest) ? encode_srgb(colour) : lrintf(colour * (GLfloat)highest);
            colours[4 * at + channel] = (GLfloat)level / (GLfloat)highest;
        }
    }
    HarnessReader *reader = harness_contexts_enter_reader(NULL, window);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glDrawBuffer(harness_driver_integer(GL_DOUBLEBUFFER) ? GL_BACK : GL_FRONT);
    glScissor(box.left, box.bottom, box.right - box.left, box.top - box.bottom);
    glEnable(GL_SCISSOR_TEST);
    harness_fill(&reader->programs,
                 &(HarnessPlane){GL_COLOR, buffer->width, buffer->height, 0, GL_FLOAT, (const char *)colours});
    glDisable(GL_SCISSOR_TEST);
    harness_contexts_leave_reader();
    free(colours);
}

static void scale_and_add(HarnessAccumulation *buffer, AccumulationBox box, GLfloat scale, const int added[4])
{
    for (size_t y = (size_t)box.bottom; y < (size_t)box.top; y++)
        for (size_t at = y * buffer->width + box.left; at < y * buffer->width + box.right; at++)
            for (int i = 0; i < 4; i++)
                buffer->texels[at][i] = (GLshort)((int)((GLfloat)buffer->texels[at][i] * scale) + added[i]);
}

static void accumulate(GLenum operation, GLfloat value)
{
    AccumulationBox box;
    if (!find_accumulation_box(&box) ||
        (epoxy_gl_version() >= 30 && harness_driver_integer(GL_READ_FRAMEBUFFER_BINDING)))
        return;
    HarnessAccumulation *buffer = harness_contexts.current->accumulation;
    int added = operation == GL_ADD ? (int)(value * ACCUMULATED_ONE) : 0;
    if (operation == GL_ACCUM || operation == GL_LOAD)
        accumulate_colours(buffer, box, value, operation == GL_LOAD);
    else if (operation == GL_RETURN)
        return_colours(buffer, box, value);
    else
        scale_and_add(buffer, box, operation == GL_MULT ? value : 1, (int[]){added, added, added, added});
}

static void clear_accumulation(GLbitfield mask)
{
    AccumulationBox box;
    if (!(mask & GL_ACCUM_BUFFER_BIT) || !find_accumulation_box(&box))
        return;
    GLfloat colour[4];
    int values[4];
    glGetFloatv(GL_ACCUM_CLEAR_VALUE, colour);
    for (int i = 0; i < 4; i++)
        values[i] = ((int)(65535 * colour[i]) - 1) / 2;
    scale_and_add(harness_contexts.current->accumulation, box, 0, values);
}

INTERCEPTOR(epoxy_glAccum, accumulate(operation, value), GLenum operation, GLfloat value)
INTERCEPTOR(epoxy_glClear, glClear(mask); clear_accumulation(mask), GLbitfield mask)

void restore_accumulation(GLsizei width, GLsizei height, bool srgb, const void *texels)
{
    static bool intercepts;
    ReplayContext context = harness_contexts.current;
    if (!context || width < 0 || height < 0)
        harness_fail("restore_accumulation() needs a current context, and a size that is not negative");
    if (!intercepts) {
        INTERCEPT(epoxy_glAccum);
        INTERCEPT(epoxy_glClear);
        intercepts = true;
    }
    size_t size = (size_t)width * (size_t)height * sizeof *context->accumulation->texels;
    free(context->accumulation);
    context->accumulation = harness_allocate(sizeof *context->accumulation + size);
    *context->accumulation = (HarnessAccumulation){width, height, srgb};
    if (texels)
        memcpy(context->accumulation->texels, texels, size);
}
