#include "tests/kit/gl_tiles.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static int tiles;

static int left_of(int tile)
{
    return tile % (kit.options.width / KIT_TILE) * KIT_TILE;
}

static int bottom_of(int tile)
{
    return tile / (kit.options.width / KIT_TILE) * KIT_TILE;
}

void kit_tiles_begin(void)
{
    tiles = 0;
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void kit_tile(void)
{
    KIT_CHECK(bottom_of(tiles) + KIT_TILE <= kit.options.height);
    glViewport(left_of(tiles), bottom_of(tiles), KIT_TILE, KIT_TILE);
    tiles++;
}

/* `window` is the X window's picture, or null for a pbuffer. */
static bool is_lit(XImage *window, int x, int y)
{
    if (window)
        return XGetPixel(window, x, y) & 0xffffff;
    const uint8_t *pixel = kit.shown + 4 * (y * kit.options.width + x);
    return pixel[0] || pixel[1] || pixel[2];
}

void kit_tiles_check(void)
{
    int width = kit.options.width, height = kit.options.height;
    XImage *image =
        kit.window.x11 ? XGetImage(kit_display(), kit.window.x11, 0, 0, width, height, AllPlanes, ZPixmap) : NULL;
    KIT_CHECK((image || kit.shown) && tiles);
    for (int tile = 0; tile < tiles; tile++) {
        bool seen = false;
        for (int i = 0; i < KIT_TILE * KIT_TILE; i++)
            seen |= is_lit(image, left_of(tile) + i % KIT_TILE, height - 1 - bottom_of(tile) - i / KIT_TILE);
        if (!seen)
            kit_fail("tile %d is black, which proves nothing (GL error %#x)", tile, glGetError());
    }
    if (image)
        XDestroyImage(image);
}

GLuint kit_painter(const char *declarations, const char *colour)
{
    char source[4096];
    snprintf(source, sizeof source,
             "%s\n"
             "in vec2 uv;\n"
             "out vec4 painted;\n"
             "void main() {\n"
             "    vec4 value = vec4(%s);\n"
             "    painted = vec4(value.rgb * (0.5 + 0.5 * value.a), 1.0);\n"
             "}\n",
             declarations, colour);
    return kit_program(NULL, source);
}

void kit_paint(GLuint program)
{
    glUseProgram(program);
    kit_tile();
    kit_draw_cover();
}

void kit_show_texture(GLuint texture)
{
    static GLuint program;
    if (!program)
        program = kit_painter("uniform sampler2D shown;", "texture(shown, uv)");
    glBindTexture(GL_TEXTURE_2D, texture);
    kit_paint(program);
}

void kit_show_buffer(GLuint buffer)
{
    static GLuint program;
    if (!program)
        program = kit_painter("layout(std140, binding = 0) uniform Shown { uvec4 words[16]; };",
                              "unpackUnorm4x8(words[int(uv.y * 16.0)][int(uv.x * 4.0)])");
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 0, KIT_SHOWN_BYTES);
    kit_paint(program);
}

void kit_show_read_framebuffer(void)
{
    int left = left_of(tiles), bottom = bottom_of(tiles);
    kit_tile();
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, KIT_TILE, KIT_TILE, left, bottom, left + KIT_TILE, bottom + KIT_TILE, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

const void *kit_bytes(size_t size, unsigned seed)
{
    static _Thread_local _Alignas(16) uint8_t bytes[1 << 16];
    KIT_CHECK(size <= sizeof bytes);
    kit_pattern(bytes, size, seed);
    return bytes;
}

GLuint kit_pattern_buffer(GLenum target, size_t size, unsigned seed)
{
    return kit_buffer(target, size, kit_bytes(size, seed));
}

GLuint kit_new_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (target != GL_TEXTURE_BUFFER && target != GL_TEXTURE_2D_MULTISAMPLE &&
        target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return texture;
}

GLuint kit_framebuffer(GLuint texture)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    if (texture)
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return framebuffer;
}

void *kit_guarded_copy(const void *data, size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), room = (size + page - 1) / page * page;
    char *memory = mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    KIT_CHECK(memory != MAP_FAILED && mprotect(memory + room, page, PROT_NONE) == 0);
    return memcpy(memory + room - size, data, size);
}

const void *kit_offset(size_t offset)
{
    return (const void *)offset;
}
