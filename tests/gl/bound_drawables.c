/* A pixmap that the frame binds as a texture replays with the pixels that it had then. */
// variants: glx+compat
// display: needed
#include "tests/kit/gl_tiles.h"

static GLuint texture;
static Pixmap pixels;
static GLXPixmap pixmap;

static void setup(void)
{
    texture = kit_new_texture(GL_TEXTURE_2D);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 3);
    pixels = XCreatePixmap(kit_display(), kit.window.x11, 8, 8, 24);
    pixmap = glXCreatePixmap(
        kit_display(), kit.glx_config, pixels,
        (int[]){GLX_TEXTURE_TARGET_EXT, GLX_TEXTURE_2D_EXT, GLX_TEXTURE_FORMAT_EXT, GLX_TEXTURE_FORMAT_RGB_EXT, None});
}

static void show_pixmap(int shade)
{
    Display *display = kit_display();
    GC pen = XCreateGC(display, pixels, GCForeground, &(XGCValues){.foreground = 0x204080});
    XFillRectangle(display, pixels, pen, 0, 0, 8, 8);
    XSetForeground(display, pen, 0xff0000 + 0x1000UL * (unsigned long)shade);
    XFillRectangle(display, pixels, pen, 1, 0, 4, 3);
    XFreeGC(display, pen);
    XSync(display, False);
    glXBindTexImageEXT(display, pixmap, GLX_FRONT_EXT, NULL);
    kit_show_texture(texture);
    glFinish();
    glXReleaseTexImageEXT(display, pixmap, GLX_FRONT_EXT);
}

static void draw(int frame)
{
    kit_tiles_begin();
    glBindTexture(GL_TEXTURE_2D, texture);
    for (int i = 0; i < 2; i++)
        show_pixmap(frame + 8 * i);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
