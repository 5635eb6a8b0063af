/* Storage that is only partly written, on a driver that takes it from the heap as it is. The allocator fills new memory
 * with the letter S. Each tile shows the part that was written, which must not be lost. */
// variants: glx listed compute
// environment: GALLIUM_DRIVER=softpipe MALLOC_PERTURB_=172
#include "tests/kit/gl_tiles.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

enum { SIDE = 16, PART = 8, SIZE = 4096, MOST = 30, OFTEN = 8 };

static const GLfloat triangle[] = {-1, -1, 1, -1, 0, 1};
static struct {
    GLenum target;
    GLuint name;
} textures[MOST];
static GLuint buffers[MOST], framebuffer, streamed, drawn_first, immutable, array, samples_painter;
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

    new_texture(GL_TEXTURE_2D);
    glNewList(2, GL_COMPILE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glEndList();
    glCallList(2);
    glCallList(1);
}

/* These cannot be cleared, or cannot be followed. */
static void make_awkward_textures(void)
{
    GLuint origin = kit_new_texture(GL_TEXTURE_2D), view;
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RED_RGTC1, 2 * SIDE, SIDE);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, PART, GL_COMPRESSED_RED_RGTC1, 64, kit_bytes(64, 3));
    GLuint copy = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RED_RGTC1, 2 * SIDE, SIDE);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 1000);
    glCopyImageSubData(origin, GL_TEXTURE_2D, 0, 0, 0, 0, copy, GL_TEXTURE_2D, 0, 0, 0, 0, SIDE + PART, SIDE, 1);

    /* A level that fits no chain cannot be drawn to, until the base level is set. */
    GLuint incomplete = new_image();
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    kit_framebuffer(0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, incomplete, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);

    textures[texture_count++].target = GL_TEXTURE_2D;
    glBindTexture(GL_TEXTURE_2D, 0);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    GLint skipped;
    glGetIntegerv(GL_UNPACK_SKIP_ROWS, &skipped);
    KIT_CHECK(skipped == 1000);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
    upload(GL_TEXTURE_2D);
    glBindTexture(GL_TEXTURE_2D, incomplete);
    glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, PART, PART, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(4 * PART * PART, 6));

    origin = kit_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RED_RGTC1, 2 * SIDE, SIDE);
    glGenTextures(1, &view);
    glTextureView(view, GL_TEXTURE_2D, origin, GL_COMPRESSED_RED_RGTC1, 0, 1, 0, 1);
    textures[texture_count].target = GL_TEXTURE_2D;
    glBindTexture(GL_TEXTURE_2D, textures[texture_count++].name = view);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, PART, GL_COMPRESSED_RED_RGTC1, 64, kit_bytes(64, 3));

    new_texture(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_GENERATE_MIPMAP, GL_TRUE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    upload(GL_TEXTURE_2D);

    /* Only the rows that are shown come from written bytes. */
    new_texture(GL_TEXTURE_2D);
    kit_buffer(GL_PIXEL_UNPACK_BUFFER, SIZE, NULL);
    glBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, 4 * SIDE * PART, kit_bytes(4 * SIDE * PART, 7));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

/* Each looks as if it were written, but the driver has given it new storage, or has left a part alone. */
static void make_misleading_textures(void)
{
    new_image();
    upload(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, SIDE, SIDE);
    upload(GL_TEXTURE_2D);

    new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, kit_bytes(SIZE, 1));
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    upload(GL_TEXTURE_2D);

    new_texture(GL_TEXTURE_2D);
    for (int i = 0; i < 4; i++)
        glTexImage2D(GL_TEXTURE_2D, i % 2, GL_RGBA8, SIDE >> i % 2, SIDE >> i % 2, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                     i < 2 ? kit_bytes(SIZE, 2) : NULL);
    upload(GL_TEXTURE_2D);

    new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, SIDE, SIDE);
    upload(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 1);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 1);

    new_image();
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2 * SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, kit_bytes(SIZE, 3));
    KIT_CHECK(glGetError() == GL_INVALID_VALUE);
    upload(GL_TEXTURE_2D);

    /* The copies are larger than their source. */
    kit_framebuffer(kit_texture(PART, PART, 4));
    new_image();
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, SIDE, SIDE);
    new_texture(GL_TEXTURE_2D);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, SIDE, SIDE, 0);
}

/* A target that is given the same size again keeps its picture, unless it is multisampled. */
static void make_resized_targets(void)
{
    kit_framebuffer(new_image());
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0.9F, 0.4F, 0.1F, 1});
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);

    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, kit_new_texture(GL_TEXTURE_2D_MULTISAMPLE), 0);
    for (int i = 0; i < 2; i++)
        glTexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, 1, GL_RGBA8, SIDE, SIDE, GL_TRUE);
    samples_painter = kit_painter("uniform sampler2DMS image;", "uv, step(2.0, texelFetch(image, ivec2(0), 0).r), 1");
}

/* Any library will do, under the name of one that writes to OpenGL's objects. */
static void load_compute_library(void)
{
    struct link_map *map = NULL;
    void *library = dlopen("libanl.so.1", RTLD_NOW);
    KIT_CHECK(library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0);
    unlink("libOpenCL.so.1");
    KIT_CHECK(symlink(map->l_name, "libOpenCL.so.1") == 0);
    dlclose(library);
    KIT_CHECK(dlopen("./libOpenCL.so.1", RTLD_NOW));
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

    /* The frame draws from these as they are, and then orphans the first. */
    drawn_first = new_buffer();
    for (int i = 0; i < OFTEN; i++)
        orphan_and_map(drawn_first);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 1, new_buffer());
    for (int i = 0; i < OFTEN; i++) {
        glBufferData(GL_ARRAY_BUFFER, SIZE + i, NULL, GL_STREAM_DRAW);
        write_triangle();
    }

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

/* A vertex array keeps the buffer of its indices, which is deleted. */
static void make_deleted_indices(void)
{
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    GLuint indices = kit_buffer(GL_ELEMENT_ARRAY_BUFFER, SIZE, NULL);
    glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, 3, (GLubyte[]){0, 1, 2});
    glBindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    glVertexPointer(2, GL_FLOAT, 0, NULL);
    glEnableClientState(GL_VERTEX_ARRAY);
    glBindVertexArray(0);
    glDeleteBuffers(1, &indices);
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
    if (kit_variant("listed"))
        make_listed_texture();
    if (kit_variant("compute"))
        load_compute_library();
    make_uploaded_textures();
    make_drawn_images();
    make_awkward_textures();
    make_misleading_textures();
    make_resized_targets();
    make_buffers();
    make_deleted_indices();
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
    kit_paint(samples_painter);
    glUseProgram(0);
    orphan_buffers();
    glEnableClientState(GL_VERTEX_ARRAY);
    for (int i = 0; i < buffer_count; i++) {
        glBindBuffer(GL_ARRAY_BUFFER, buffers[i]);
        glVertexPointer(2, GL_FLOAT, 0, NULL);
        kit_tile();
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    orphan_and_map(drawn_first);
    glBindVertexArray(array);
    kit_tile();
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, NULL);
    glBindVertexArray(0);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, PART, PART, KIT_WIDTH - PART, 2 * KIT_HEIGHT - PART, KIT_WIDTH, 2 * KIT_HEIGHT,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

KIT_TILED_CASE(.width = KIT_WIDTH, .height = 2 * KIT_HEIGHT, .setup = setup, .draw = draw)
