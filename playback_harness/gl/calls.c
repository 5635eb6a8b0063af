/* The calls of replay.h that need no window system. */
#include "gl/contexts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Versions are spelled as in the Khronos registry: GL_VERSION_4_5, GL_ES_VERSION_3_1, GL_VERSION_ES_CM_1_0. */
static bool has(const char *name)
{
    static const char *const PREFIXES[] = {"GL_VERSION_ES_CM_", "GL_ES_VERSION_", "GL_VERSION_"};
    for (size_t i = 0; i < sizeof PREFIXES / sizeof *PREFIXES; i++) {
        size_t length = strlen(PREFIXES[i]);
        if (strncmp(name, PREFIXES[i], length) != 0 || strlen(name) != length + 3)
            continue;
        int version = 10 * (name[length] - '0') + name[length + 2] - '0';
        return epoxy_is_desktop_gl() == !strstr(name, "_ES_") && epoxy_gl_version() >= version;
    }
    return epoxy_has_gl_extension(name);
}

void require(const char *versions_or_extensions)
{
    char name[128];
    for (const char *rest = versions_or_extensions; *rest; rest += strspn(rest, " ")) {
        size_t length = strcspn(rest, " ");
        snprintf(name, sizeof name, "%.*s", (int)length, rest);
        if (has(name))
            return;
        rest += length;
    }
    harness_fail("the frame needs %s%s, which %s (%s) lacks; try another driver with --device",
                 strchr(versions_or_extensions, ' ') ? "one of " : "", versions_or_extensions,
                 (const char *)glGetString(GL_RENDERER), (const char *)glGetString(GL_VERSION));
}

void require_limit(GLenum limit, GLint least)
{
    static const struct {
        GLenum limit;
        const char *name;
    } LIMITS[] = {
        {GL_MAX_SAMPLES, "GL_MAX_SAMPLES"},
        {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, "GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS"},
        {GL_MAX_IMAGE_UNITS, "GL_MAX_IMAGE_UNITS"},
        {GL_MAX_UNIFORM_BUFFER_BINDINGS, "GL_MAX_UNIFORM_BUFFER_BINDINGS"},
        {GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, "GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS"},
        {GL_MAX_VERTEX_ATTRIBS, "GL_MAX_VERTEX_ATTRIBS"},
        {GL_MAX_TEXTURE_SIZE, "GL_MAX_TEXTURE_SIZE"},
    };
    const char *name = "a limit";
    for (size_t i = 0; i < COUNT_OF(LIMITS); i++)
        name = LIMITS[i].limit == limit ? LIMITS[i].name : name;
    if (harness_driver_integer(limit) < least)
        harness_fail("the frame needs %s of %d, and %s has %d; try another driver with --device", name, least,
                     (const char *)glGetString(GL_RENDERER), harness_driver_integer(limit));
}

void require_read_format(GLenum format, GLenum type)
{
    harness_driver_clear_errors();
    glReadPixels(0, 0, 0, 0, format, type, NULL);
    GLenum error = glGetError();
    if (error == GL_INVALID_OPERATION || error == GL_INVALID_ENUM)
        harness_fail("the frame reads pixels in format %#x and type %#x, which %s refuses for that framebuffer; try "
                     "another driver with --device",
                     format, type, (const char *)glGetString(GL_RENDERER));
}

static void reset_pixel_transfer(void)
{
    static const GLenum SCALES[] = {GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE, GL_ALPHA_SCALE, GL_DEPTH_SCALE};
    static const GLenum ZEROES[] = {GL_RED_BIAS,     GL_GREEN_BIAS, GL_BLUE_BIAS,   GL_ALPHA_BIAS, GL_DEPTH_BIAS,
                                    GL_INDEX_OFFSET, GL_MAP_COLOR,  GL_INDEX_SHIFT, GL_MAP_STENCIL};
    for (size_t i = 0; i < sizeof SCALES / sizeof *SCALES; i++)
        glPixelTransferf(SCALES[i], 1);
    for (size_t i = 0; i < sizeof ZEROES / sizeof *ZEROES; i++)
        glPixelTransferf(ZEROES[i], 0);
    glPixelZoom(1, 1);
}

void reset_transfer_state(void)
{
    static const GLenum STORE[] = {
        GL_UNPACK_SWAP_BYTES,
        GL_UNPACK_LSB_FIRST,
        GL_UNPACK_ROW_LENGTH,
        GL_UNPACK_SKIP_ROWS,
        GL_UNPACK_SKIP_PIXELS,
        GL_UNPACK_IMAGE_HEIGHT,
        GL_UNPACK_SKIP_IMAGES,
        GL_UNPACK_COMPRESSED_BLOCK_WIDTH,
        GL_UNPACK_COMPRESSED_BLOCK_HEIGHT,
        GL_UNPACK_COMPRESSED_BLOCK_DEPTH,
        GL_UNPACK_COMPRESSED_BLOCK_SIZE,
        GL_PACK_SWAP_BYTES,
        GL_PACK_LSB_FIRST,
        GL_PACK_ROW_LENGTH,
        GL_PACK_SKIP_ROWS,
        GL_PACK_SKIP_PIXELS,
        GL_PACK_IMAGE_HEIGHT,
        GL_PACK_SKIP_IMAGES,
        GL_PACK_COMPRESSED_BLOCK_WIDTH,
        GL_PACK_COMPRESSED_BLOCK_HEIGHT,
        GL_PACK_COMPRESSED_BLOCK_DEPTH,
        GL_PACK_COMPRESSED_BLOCK_SIZE,
        GL_PACK_INVERT_MESA,
    };
    if (!harness_contexts.current)
        return;
    /* What a context does not have reads as 0, and is left alone. */
    for (size_t i = 0; i < sizeof STORE / sizeof *STORE; i++)
        if (harness_driver_integer(STORE[i]))
            glPixelStorei(STORE[i], 0);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    glPixelStorei(GL_PACK_ALIGNMENT, 4);
    if (harness_driver_integer(GL_PIXEL_UNPACK_BUFFER_BINDING))
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    if (harness_driver_integer(GL_PIXEL_PACK_BUFFER_BINDING))
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    if (harness_driver_integer(GL_ACTIVE_TEXTURE) > GL_TEXTURE0)
        glActiveTexture(GL_TEXTURE0);
    const ContextInfo *info = &harness_contexts.current->info;
    if (info->profile == PROFILE_COMPATIBILITY && !info->forward_compatible)
        reset_pixel_transfer();
    harness_driver_clear_errors();
}

/* Null within the mode, where the buffer cannot be changed. */
static void *renew(void **buffer, GLenum mode, GLsizei size)
{
    if (size < 0 || (GLenum)harness_driver_integer(GL_RENDER_MODE) == mode)
        return NULL;
    free(*buffer);
    return *buffer = harness_allocate((size_t)size * sizeof(GLuint) + 1);
}

void give_select_buffer(GLsizei size)
{
    if (harness_contexts.current && renew(&harness_contexts.current->select_buffer, GL_SELECT, size))
        glSelectBuffer(size, harness_contexts.current->select_buffer);
}

void give_feedback_buffer(GLsizei size, GLenum type)
{
    if (harness_contexts.current && renew(&harness_contexts.current->feedback_buffer, GL_FEEDBACK, size))
        glFeedbackBuffer(size, type, harness_contexts.current->feedback_buffer);
}

void write_mapped(void *mapping, size_t offset, size_t size, const void *data)
{
    if (!mapping)
        harness_fail("write_mapped() was given a buffer that the driver did not map; check the glMap call before it");
    memcpy((char *)mapping + offset, data, size);
}
