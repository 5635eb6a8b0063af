/* Odd pixel-store state, and pack and unpack buffers, that are set before the swap and used after it. */
// variants: glx+compat egl+es
#include "tests/kit/gl_tiles.h"

enum { BUFFER_SIZE = 4096 };

static const struct {
    GLenum name;
    GLint value;
    bool desktop;
} STORE[] = {
    {GL_UNPACK_ALIGNMENT, 8, false}, {GL_UNPACK_ROW_LENGTH, 11, false},  {GL_UNPACK_SKIP_PIXELS, 2, false},
    {GL_UNPACK_SKIP_ROWS, 1, false}, {GL_UNPACK_IMAGE_HEIGHT, 7, false}, {GL_UNPACK_SKIP_IMAGES, 1, false},
    {GL_PACK_ALIGNMENT, 8, false},   {GL_PACK_ROW_LENGTH, 9, false},     {GL_PACK_SKIP_PIXELS, 1, false},
    {GL_PACK_SKIP_ROWS, 2, false},   {GL_UNPACK_SWAP_BYTES, 1, true},    {GL_UNPACK_LSB_FIRST, 1, true},
    {GL_PACK_SWAP_BYTES, 1, true},   {GL_PACK_IMAGE_HEIGHT, 5, true},
};

static GLuint untouched, shorts, from_buffer, from_memory, from_window, volume, volume_painter, pack, unpack;

static void setup(void)
{
    untouched = kit_texture(5, 3, 1);
    from_buffer = kit_texture(8, 8, 2);
    from_window = kit_texture(8, 8, 3);
    from_memory = kit_new_texture(GL_TEXTURE_2D);
    shorts = kit_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB565, 3, 5, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, kit_bytes(64, 4));
    volume = kit_new_texture(GL_TEXTURE_3D);
    volume_painter = kit_painter("uniform highp sampler3D volume;", "texture(volume, vec3(uv, fract(uv.x * 4.0)))");

    pack = kit_pattern_buffer(GL_PIXEL_PACK_BUFFER, BUFFER_SIZE, 5);
    unpack = kit_pattern_buffer(GL_PIXEL_UNPACK_BUFFER, BUFFER_SIZE, 6);
    for (size_t i = 0; i < KIT_COUNT(STORE); i++)
        if (!STORE[i].desktop || !kit_is_es())
            glPixelStorei(STORE[i].name, STORE[i].value);
}

/* Each image ends with its last pixel, and not with its last row's padding. */
static void upload_from_memory(int frame)
{
    enum { ROW = 40, FLAT = (1 + 3) * ROW + (2 + 5) * 3, DEEP = (1 + 1) * 7 * ROW + FLAT };
    glBindTexture(GL_TEXTURE_2D, from_memory);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 5, 4, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 kit_guarded_copy(kit_bytes(FLAT, 10 + frame), FLAT));
    kit_show_texture(from_memory);
    glTexImage3D(GL_TEXTURE_3D, 0, GL_RGB8, 5, 4, 2, 0, GL_RGB, GL_UNSIGNED_BYTE,
                 kit_guarded_copy(kit_bytes(DEEP, 20 + frame), DEEP));
    kit_paint(volume_painter);
    if (kit_is_es())
        return;
    glUseProgram(0);
    kit_tile();
    glRasterPos2f(-0.9F, -0.9F);
    glBitmap(8, 8, 0, 0, 0, 0, kit_guarded_copy(kit_bytes(66, 30 + frame), 8 * 8 + 2));
}

static void draw(int frame)
{
    kit_tiles_begin();
    kit_show_texture(untouched);
    kit_show_texture(shorts);
    kit_show_texture(from_buffer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 6, 6, GL_RGBA, GL_UNSIGNED_BYTE, kit_offset((size_t)frame * 64));
    kit_show_texture(from_buffer);

    kit_show_buffer(pack);
    glReadPixels(frame, 3, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, (void *)kit_offset(16));
    kit_show_buffer(pack);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, pack);
    glBindTexture(GL_TEXTURE_2D, from_window);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    kit_show_texture(from_window);

    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    upload_from_memory(frame);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpack);

    static uint8_t read_back[1024];
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glReadPixels(0, 0, 8, 8, GL_RGBA, GL_UNSIGNED_BYTE, read_back);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, pack);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
