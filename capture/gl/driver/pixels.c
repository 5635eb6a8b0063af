#include "capture/gl/driver/pixels.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/type.h"

#define STORE_NAMES(way)                                                                                               \
    way##_ALIGNMENT, way##_ROW_LENGTH, way##_IMAGE_HEIGHT, way##_SKIP_PIXELS, way##_SKIP_ROWS, way##_SKIP_IMAGES,      \
        way##_SWAP_BYTES, way##_LSB_FIRST, way##_COMPRESSED_BLOCK_WIDTH, way##_COMPRESSED_BLOCK_HEIGHT,                \
        way##_COMPRESSED_BLOCK_DEPTH, way##_COMPRESSED_BLOCK_SIZE
const GLenum gl_pixels_unpack_names[] = {STORE_NAMES(GL_UNPACK)};
const GLenum gl_pixels_pack_names[] = {STORE_NAMES(GL_PACK), GL_PACK_INVERT_MESA, GL_PACK_REVERSE_ROW_ORDER_ANGLE};

const GlPixelTransfer gl_pixels_transfers[] = {
    {GL_MAP_COLOR, 0},   {GL_MAP_STENCIL, 0}, {GL_INDEX_SHIFT, 0}, {GL_INDEX_OFFSET, 0}, {GL_RED_SCALE, 1},
    {GL_RED_BIAS, 0},    {GL_GREEN_SCALE, 1}, {GL_GREEN_BIAS, 0},  {GL_BLUE_SCALE, 1},   {GL_BLUE_BIAS, 0},
    {GL_ALPHA_SCALE, 1}, {GL_ALPHA_BIAS, 0},  {GL_DEPTH_SCALE, 1}, {GL_DEPTH_BIAS, 0},
};

GLint gl_pixels_initial_store(size_t index)
{
    return index == STORE_ALIGNMENT ? 4 : 0;
}

static size_t components_of(GLenum format)
{
    static const GLenum formats[][12] = {
        {GL_RED, GL_GREEN, GL_BLUE, GL_ALPHA, GL_LUMINANCE, GL_INTENSITY, GL_DEPTH_COMPONENT, GL_STENCIL_INDEX,
         GL_COLOR_INDEX},
        {GL_RG, GL_LUMINANCE_ALPHA, GL_DEPTH_STENCIL, GL_YCBCR_MESA, GL_RG_INTEGER, GL_LUMINANCE_ALPHA_INTEGER_EXT},
        {GL_RGB, GL_BGR, GL_SRGB, GL_RGB_INTEGER, GL_BGR_INTEGER},
        {GL_RGBA, GL_BGRA, GL_ABGR_EXT, GL_SRGB_ALPHA, GL_RGBA_INTEGER, GL_BGRA_INTEGER},
        {GL_RED_INTEGER, GL_GREEN_INTEGER, GL_BLUE_INTEGER, GL_ALPHA_INTEGER, GL_LUMINANCE_INTEGER_EXT},
    };
    for (size_t row = 0; row < COUNT_OF(formats); row++)
        for (size_t i = 0; formats[row][i]; i++)
            if (formats[row][i] == format)
                return row % 4 + 1;
    return 0;
}

size_t gl_pixels_bits(GLenum format, GLenum type)
{
    if (type == GL_BITMAP)
        return 1;
    return 8 * gl_type_size(type) * (gl_type_is_packed(type) && components_of(format) ? 1 : components_of(format));
}

size_t gl_pixels_row_size(size_t bits, size_t width, size_t alignment)
{
    return ((width * bits + 7) / 8 + alignment - 1) / alignment * alignment;
}

size_t gl_pixels_size(GLenum format, GLenum type, size_t width, size_t height, size_t depth)
{
    return gl_pixels_row_size(gl_pixels_bits(format, type), width, 4) * height * depth;
}

static GLenum store_name(const GlPacking *saved, size_t index)
{
    return !saved->unpacks ? gl_pixels_pack_names[index] : index < STORE_COUNT ? gl_pixels_unpack_names[index] : 0;
}

static void set_packing(const GlContext *context, const GlPacking *saved, bool to_default)
{
    if (saved->buffer)
        glBindBuffer(saved->unpacks ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER, to_default ? 0 : saved->buffer);
    for (size_t i = 0; i < COUNT_OF(saved->store); i++)
        if (saved->store[i] != gl_pixels_initial_store(i))
            glPixelStorei(store_name(saved, i), to_default ? gl_pixels_initial_store(i) : saved->store[i]);
    for (size_t i = 0; context->flavour == ON_COMPAT && !context->list && i < COUNT_OF(gl_pixels_transfers); i++)
        if (saved->transfer[i] != gl_pixels_transfers[i].initial)
            glPixelTransferf(gl_pixels_transfers[i].name,
                             to_default ? gl_pixels_transfers[i].initial : saved->transfer[i]);
}

static void reset(const GlContext *context, GlPacking *saved, bool unpacks)
{
    *saved = (GlPacking){.unpacks = unpacks};
    saved->buffer = (GLuint)gl_get_integer(unpacks ? GL_PIXEL_UNPACK_BUFFER_BINDING : GL_PIXEL_PACK_BUFFER_BINDING);
    for (size_t i = 0; i < COUNT_OF(saved->store) && store_name(saved, i); i++)
        saved->store[i] = gl_get_integer(store_name(saved, i));
    for (size_t i = 0; context->flavour == ON_COMPAT && i < COUNT_OF(gl_pixels_transfers); i++)
        glGetFloatv(gl_pixels_transfers[i].name, &saved->transfer[i]);
    set_packing(context, saved, true);
}

void gl_pixels_reset_packing(const GlContext *context, GlPacking *saved)
{
    reset(context, saved, false);
}

void gl_pixels_reset_unpacking(const GlContext *context, GlPacking *saved)
{
    reset(context, saved, true);
}

void gl_pixels_restore_packing(const GlContext *context, const GlPacking *saved)
{
    set_packing(context, saved, false);
}
