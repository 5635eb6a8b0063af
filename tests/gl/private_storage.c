/* Storage that is only partly written, on a driver that takes it from the heap as it is. The allocator fills new memory
 * with the letter S. Each tile shows the part that was written, which must not be lost. */
// variants: glx listed
// environment: GALLIUM_DRIVER=softpipe MALLOC_PERTURB_=172
#include "tests/kit/gl_tiles.h"

#include <string.h>

enum { SIDE = 16, PART = 8, SIZE = 4096, MOST = 12, OFTEN = 8 };

static const GLfloat triangle[] = {-1, -1, 1, -1, 0, 1};
static struct {
    GLenum target;
    GLuint name;
} textures[MOST];
static GLuint buffers[MOST], framebuffer, streamed, immutable;
static int texture_count, buffer_count;

static GLuint new_texture(GLenum target)
{
    textures[texture_count].target = target;
    return textures[texture_count++].name = kit_new_texture(target);
}

static GLuint new_image(void)
{
    GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return texture;
}

static void upload(GLenum target)
{
    glTexSubImage2D(target, 0, 0, 0, PART, PART, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(4 * PART * PART, texture_count));
}

static void make_uploaded_textures(void)
{
    new_image();
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, PART, PART, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    upload(GL_TEXTURE_2D);
    /* A call that fails leaves the contents. */
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, PART, PART, 0, GL_RGBA, GL_BITMAP, NULL);
    KIT_CHECK(glGetError() != GL_NO_ERROR);

    new_texture(GL_TEXTURE_CUBE_MAP);
    glTexStorage2D(GL_TEXTURE_CUBE_MAP, 2, GL_RGBA8, PART, PART);
    upload(GL_TEXTURE_CUBE_MAP_NEGATIVE_Z);

    new_texture(GL_TEXTURE_3D);
    glTexStorage3D(GL_TEXTURE_3D, 2, GL_RGBA8, SIDE, SIDE, 4);
    glTexSubImage3D(GL_TEXTURE_3D, 0, 0, 0, 1, PART, PART, 1, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(4 * PART * PART, 9));

    new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_COMPRESSED_RED_RGTC1, 2 * SIDE, SIDE);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, PART, GL_COMPRESSED_RED_RGTC1, 64, kit_bytes(64, 3));

    new_image();
    upload(GL_TEXTURE_2D);
    glGenerateMipmap(GL_TEXTURE_2D);

    new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, 2 * SIDE, 2 * SIDE);
    glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, PART, PART, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(4 * PART * PART, 5));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
    glGenerateMipmap(GL_TEXTURE_2D);

    /* The level that is shown is written only by the driver. */
    new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, SIDE, SIDE);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(4 * SIDE * SIDE, 4));
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_FALSE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);
}

static void make_listed_texture(void)
{
    new_image();
    glNewList(1, GL_COMPILE);
    upload(GL_TEXTURE_2D);
    glEndList();
    glCallList(1);
}

static void check_state(void)
{
    GLint box[4], mask[4], bound;
    glGetIntegerv(GL_SCISSOR_BOX, box);
    glGetIntegerv(GL_COLOR_WRITEMASK, mask);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &bound);
    KIT_CHECK(box[2] == PART && glIsEnabled(GL_SCISSOR_TEST) && !mask[3] && (GLuint)bound == framebuffer);
}

/* They are attached under state that would limit a clear, and then drawn to in part. */
static void make_drawn_images(void)
{
    glScissor(0, 0, PART, PART);
    glEnable(GL_SCISSOR_TEST);
    glClearColor(0.2F, 0.9F, 0.5F, 1);
    GLuint renderbuffer, texture = new_image();
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    for (int i = 0; i < 2; i++) {
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        framebuffer = kit_framebuffer(i ? 0 : texture);
        if (i) {
            glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
            glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
        }
        check_state();
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    glDisable(GL_SCISSOR_TEST);
    glClearColor(0, 0, 0, 0);
}

static GLuint new_buffer(void)
{
    return buffers[buffer_count++] = kit_buffer(GL_ARRAY_BUFFER, SIZE, NULL);
}

static void write_triangle(void)
{
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof triangle, triangle);
}

static void orphan_and_map(GLuint buffer)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, SIZE, NULL, GL_STREAM_DRAW);
    memcpy(glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY), triangle, sizeof triangle);
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

static void make_buffers(void)
{
    GLuint first = new_buffer();
    write_triangle();

    new_buffer();
    write_triangle();
    glBufferData(GL_ARRAY_BUFFER, 2 * SIZE, NULL, GL_STREAM_DRAW);
    write_triangle();

    orphan_and_map(new_buffer());

    streamed = new_buffer();
    for (int i = 0; i < OFTEN; i++)
        orphan_and_map(streamed);

    new_buffer();
    for (GLintptr offset = 0; offset < SIZE; offset += 64)
        glBufferSubData(GL_ARRAY_BUFFER, offset, sizeof triangle, triangle);

    new_buffer();
    glBindBuffer(GL_COPY_READ_BUFFER, first);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, SIZE / 2);

    /* The triangle comes out of a texture, as pixels. */
    glBindBuffer(GL_PIXEL_PACK_BUFFER, new_buffer());
    kit_new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG32F, 3, 1, 0, GL_RG, GL_FLOAT, triangle);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RG, GL_FLOAT, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);

    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, new_buffer());
    write_triangle();

    glGenBuffers(1, &immutable);
    glBindBuffer(GL_ARRAY_BUFFER, buffers[buffer_count++] = immutable);
    glBufferStorage(GL_ARRAY_BUFFER, SIZE, NULL, GL_DYNAMIC_STORAGE_BIT);
    write_triangle();
}

static void orphan_buffers(void)
{
    orphan_and_map(streamed);
    glBindBuffer(GL_ARRAY_BUFFER, immutable);
    glBufferData(GL_ARRAY_BUFFER, SIZE, NULL, GL_STREAM_DRAW);
    KIT_CHECK(glGetError() == GL_INVALID_OPERATION);
}

static void setup(void)
{
    if (kit_variant("listed")) {
        make_listed_texture();
        /* After such a list nothing is known of any image, so this one is filled. */
        glTexSubImage2D(GL_TEXTURE_2D, 0, PART, 0, PART, SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                        kit_bytes(4 * SIDE * PART, 1));
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, PART, PART, PART, GL_RGBA, GL_UNSIGNED_BYTE,
                        kit_bytes(4 * PART * PART, 2));
        return;
    }
    make_uploaded_textures();
    make_drawn_images();
    make_buffers();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void show_texture(GLenum target, GLuint texture)
{
    kit_tile();
    glBindTexture(target, texture);
    glEnable(target);
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        GLfloat x = i == 1 || i == 2, y = i >= 2;
        glTexCoord3f(x / 2, y / 2, target == GL_TEXTURE_CUBE_MAP ? -1 : 0.3F);
        glVertex2f(2 * x - 1, 2 * y - 1);
    }
    glEnd();
    glDisable(target);
}

static void draw(int frame)
{
    (void)frame;
    kit_tiles_begin();
    for (int i = 0; i < texture_count; i++)
        show_texture(textures[i].target, textures[i].name);
    if (buffer_count)
        orphan_buffers();
    glEnableClientState(GL_VERTEX_ARRAY);
    for (int i = 0; i < buffer_count; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        glVertexPointer(2, GL_FLOAT, 0, NULL);
        kit_tile();
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    if (framebuffer)
        glBlitFramebuffer(0, 0, PART, PART, KIT_WIDTH - PART, KIT_HEIGHT - PART, KIT_WIDTH, KIT_HEIGHT,
                          GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

KIT_TILED_CASE(.setup = setup, .draw = draw)
