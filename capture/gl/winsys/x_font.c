#include "capture/gl/winsys/x_font.h"

#include "capture/gl/driver/glx.h"
#include "capture/gl/driver/libraries.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/encode/log.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/state/pixel_store.h"
#include "capture/gl/track/lists.h"
#include "capture/gl/winsys/frame.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdlib.h>

typedef struct GlyphCanvas {
    Display *display;
    XFontStruct *font;
    Pixmap pixmap;
    GC gc;
    unsigned width, height;
} GlyphCanvas;

static const XCharStruct *find_glyph(const XFontStruct *font, unsigned code)
{
    unsigned row = code >> 8, column = code & 0xff, columns = font->max_char_or_byte2 - font->min_char_or_byte2 + 1;
    if (!font->max_byte1) {
        row = 0;
        column = code;
    }
    if (row < font->min_byte1 || row > font->max_byte1 || column < font->min_char_or_byte2 ||
        column > font->max_char_or_byte2)
        return NULL;
    if (!font->per_char)
        return &font->min_bounds;
    return &font->per_char[(row - font->min_byte1) * columns + column - font->min_char_or_byte2];
}

/* Rows from the bottom up, padded as OpenGL unpacks by default. */
static GLubyte *draw_glyph(const GlyphCanvas *canvas, unsigned code, const XCharStruct *glyph, size_t row_size)
{
    int width = glyph->rbearing - glyph->lbearing, height = glyph->ascent + glyph->descent;
    GL_SYSTEM(XSetForeground)(canvas->display, canvas->gc, 0);
    GL_SYSTEM(XFillRectangle)(canvas->display, canvas->pixmap, canvas->gc, 0, 0, canvas->width, canvas->height);
    GL_SYSTEM(XSetForeground)(canvas->display, canvas->gc, 1);
    XChar2b character = {(unsigned char)(code >> 8), (unsigned char)code};
    GL_SYSTEM(XDrawString16)
    (canvas->display, canvas->pixmap, canvas->gc, -glyph->lbearing, glyph->ascent, &character, 1);
    XImage *image = GL_SYSTEM(XGetImage)(canvas->display, canvas->pixmap, 0, 0, width, height, 1, XYPixmap);
    GLubyte *bits = image ? gl_memory_for_tracking(row_size * height) : NULL;
    for (int y = 0; bits && y < height; y++)
        for (int x = 0; x < width; x++)
            if (XGetPixel(image, x, y))
                bits[row_size * (height - 1 - y) + x / 8] |= 0x80 >> x % 8;
    if (image)
        XDestroyImage(image);
    return bits;
}

static void log_glyph(const GlyphCanvas *canvas, unsigned code, GlRecorder *recorder)
{
    const XCharStruct *glyph = find_glyph(canvas->font, code);
    const XCharStruct *metrics = glyph ? glyph : &canvas->font->max_bounds;
    int width = metrics->rbearing - metrics->lbearing, height = metrics->ascent + metrics->descent;
    size_t row_size = (size_t)(width + 31) / 32 * 4;
    GLubyte *bits = glyph && width > 0 && height > 0 ? draw_glyph(canvas, code, glyph, row_size) : NULL;
    RECORD_DATA(recorder, gl_recorder_extent(row_size * height), glBitmap, bits ? width : 0, bits ? height : 0,
                bits ? (GLfloat)-metrics->lbearing : 0, bits ? (GLfloat)(metrics->descent - 1) : 0, metrics->width, 0,
                bits);
    free(bits);
}

static void define_glyph(GlContext *context, const GlyphCanvas *canvas, unsigned code, GLuint list)
{
    GlLog log = {0};
    log_glyph(canvas, code, &(GlRecorder){.context = context, .log = &log});
    if (gl_context_joined_capture(context)) {
        gl_pixel_store_record_unpacking(context->frame, true);
        RECORD(context->frame, glNewList, list, GL_COMPILE);
        gl_recorder_add_log(context->frame, &log);
        RECORD(context->frame, glEndList, 0);
        gl_pixel_store_record_unpacking(context->frame, false);
    }
    gl_lists_define(context, list, &log);
}

void gl_x_font_before(void)
{
    if (gl_thread.depth)
        return;
    gl_thread.depth++;
    gl_frame_joined_context();
    gl_thread.depth--;
}

void gl_x_font_after(unsigned long font, int first, int count, int base)
{
    GlContext *context = gl_thread.context;
    if (!context || context->platform != &gl_glx_platform || context->list)
        return;
    GlyphCanvas canvas = {.display = context->display, .font = GL_SYSTEM(XQueryFont)(context->display, font)};
    if (!canvas.font)
        return;
    canvas.width = abs(canvas.font->max_bounds.rbearing - canvas.font->min_bounds.lbearing) + 1;
    canvas.height = abs(canvas.font->max_bounds.ascent + canvas.font->max_bounds.descent) + 1;
    canvas.pixmap =
        GL_SYSTEM(XCreatePixmap)(canvas.display, DefaultRootWindow(canvas.display), canvas.width, canvas.height, 1);
    canvas.gc = GL_SYSTEM(XCreateGC)(canvas.display, canvas.pixmap, GCFont, &(XGCValues){.font = font});
    pthread_rwlock_rdlock(&context->group->gate);
    for (int i = 0; i < count; i++)
        define_glyph(context, &canvas, (unsigned)(first + i), (GLuint)(base + i));
    pthread_rwlock_unlock(&context->group->gate);
    GL_SYSTEM(XFreeGC)(canvas.display, canvas.gc);
    GL_SYSTEM(XFreePixmap)(canvas.display, canvas.pixmap);
    GL_SYSTEM(XFreeFontInfo)(NULL, canvas.font, 1);
}
