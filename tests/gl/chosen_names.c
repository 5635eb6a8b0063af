/* Names that never came from glGen*. Each frame takes the next ones, which are just those that a glGen* by the hook or
 * the replay would return; and it takes them for empty. */
// variants: glx+compat egl+es
#include "tests/kit/gl_tiles.h"

enum { FAR_AWAY = 70000, EACH_FRAME = 3 };

static void bind_framebuffer(GLuint name)
{
    (kit_is_es() ? glBindFramebuffer : glBindFramebufferEXT)(GL_FRAMEBUFFER, name);
}

static void define(GLuint name)
{
    KIT_CHECK(!glIsTexture(name) && !glIsBuffer(name) && !glIsFramebuffer(name) && !glIsRenderbuffer(name));
    glBindTexture(GL_TEXTURE_2D, name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(16, name));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    glBufferData(GL_ARRAY_BUFFER, KIT_SHOWN_BYTES, kit_bytes(KIT_SHOWN_BYTES, name + 1), GL_STATIC_DRAW);

    (kit_is_es() ? glBindRenderbuffer : glBindRenderbufferEXT)(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, KIT_TILE, KIT_TILE);
    bind_framebuffer(name);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){(float)(name % 16) / 16, 0.5F, 0.25F, 1});
    bind_framebuffer(0);
}

static void show(GLuint name)
{
    kit_show_texture(name);
    kit_show_buffer(name);
    bind_framebuffer(name);
    kit_show_read_framebuffer();
    bind_framebuffer(0);
}

static void setup(void)
{
    define(FAR_AWAY);
    for (GLuint name = EACH_FRAME; name > 0; name--)
        define(name);
    /* Texture 0 is an object too. */
    glBindTexture(GL_TEXTURE_2D, 0);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(64, 99));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
}

static void draw(int frame)
{
    GLuint newest = (frame + 1) * EACH_FRAME;
    kit_tiles_begin();
    for (GLuint name = newest - EACH_FRAME + 1; name <= newest; name++)
        define(name);
    show(FAR_AWAY);
    show(1);
    for (GLuint name = newest - EACH_FRAME; name <= newest; name++)
        show(name);
    kit_show_texture(0);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, frame % 4, 4, 1, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(16, 100 + frame));
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
