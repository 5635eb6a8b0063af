/* Textures, renderbuffers and buffers that change size within the frame, some while attached and some while mapped. */
// variants: glx+core egl+es
#include "tests/kit/gl_tiles.h"

static GLuint texture, target, renderbuffer, renderbuffer_target, buffer, table, table_painter, remapped, doomed,
    unused;

static void map_and_leave(GLuint name, unsigned seed)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, name);
    kit_pattern(glMapBufferRange(GL_COPY_WRITE_BUFFER, 0, 1 << 20, GL_MAP_WRITE_BIT), 64, seed);
}

/* Large, so that the driver gives the memory back to the system when the buffer lets go of it. */
static GLuint new_mapped_buffer(unsigned seed)
{
    GLuint name = kit_buffer(GL_COPY_WRITE_BUFFER, 1 << 20, NULL);
    map_and_leave(name, seed);
    return name;
}

static void resize_renderbuffer(int frame)
{
    glRenderbufferStorage(GL_RENDERBUFFER, frame % 2 ? GL_RGB565 : GL_RGBA8, 4 + frame * 2, 14 - frame);
    glBindFramebuffer(GL_FRAMEBUFFER, renderbuffer_target);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0.2F * (float)frame, 0.7F, 0.3F, 1});
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
}

static void setup(void)
{
    texture = kit_texture(4, 4, 1);
    target = kit_framebuffer(texture);
    renderbuffer_target = kit_framebuffer(0);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    resize_renderbuffer(0);

    buffer = kit_pattern_buffer(GL_TEXTURE_BUFFER, 32, 2);
    table = kit_new_texture(GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
    table_painter =
        kit_painter("uniform highp samplerBuffer table;", "texelFetch(table, int(uv.x * float(textureSize(table))))");
    remapped = new_mapped_buffer(3);
    doomed = new_mapped_buffer(4);
    glGenTextures(1, &unused);
}

static void show_images(void)
{
    kit_show_texture(texture);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target);
    kit_show_read_framebuffer();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, renderbuffer_target);
    kit_show_read_framebuffer();
    kit_paint(table_painter);
}

static void draw_never_unmapped(int frame)
{
    glBindBuffer(GL_COPY_WRITE_BUFFER, remapped);
    glBufferData(GL_COPY_WRITE_BUFFER, KIT_SHOWN_BYTES, kit_bytes(KIT_SHOWN_BYTES, 30 + frame), GL_STREAM_DRAW);
    kit_show_buffer(remapped);
    glBufferData(GL_COPY_WRITE_BUFFER, 1 << 20, NULL, GL_STREAM_DRAW);
    map_and_leave(remapped, 40 + frame);

    glDeleteBuffers(1, &doomed);
    GLuint brief = new_mapped_buffer(50 + frame);
    glDeleteBuffers(1, &brief);
    kit_show_texture(texture);
    doomed = new_mapped_buffer(60 + frame);
}

static void draw(int frame)
{
    kit_tiles_begin();
    show_images();
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4 + frame * 3, 5 + frame, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 kit_bytes(4096, 10 + frame));
    resize_renderbuffer(frame);
    glBufferData(GL_TEXTURE_BUFFER, 32 + frame * 8, kit_bytes(256, 20 + frame), GL_STATIC_DRAW);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, buffer);
    show_images();
    draw_never_unmapped(frame);

    /* A name from the last frame gets its target and its storage, which can be given only once. */
    glBindTexture(GL_TEXTURE_2D, unused);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 2, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(16, 70 + frame));
    kit_show_texture(unused);
    glGenTextures(1, &unused);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
