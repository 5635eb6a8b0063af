#include "capture/gl/pixels.h"

#include "capture/gl/arrays.h"
#include "capture/gl/buffers.h"
#include "capture/gl/dispatch.h"
#include "common/model/gl_measures.h"

/* The parameters of glPixelStore, in one order for both directions. */
enum {
    ALIGNMENT,
    ROW_LENGTH,
    IMAGE_HEIGHT,
    SKIP_PIXELS,
    SKIP_ROWS,
    SKIP_IMAGES,
    SWAP_BYTES,
    LSB_FIRST,
    BLOCK_WIDTH,
    BLOCK_HEIGHT,
    BLOCK_DEPTH,
    BLOCK_SIZE,
    STORE_COUNT
};

#define STORE_NAMES(way)                                                                                               \
    way##_ALIGNMENT, way##_ROW_LENGTH, way##_IMAGE_HEIGHT, way##_SKIP_PIXELS, way##_SKIP_ROWS, way##_SKIP_IMAGES,      \
        way##_SWAP_BYTES, way##_LSB_FIRST, way##_COMPRESSED_BLOCK_WIDTH, way##_COMPRESSED_BLOCK_HEIGHT,                \
        way##_COMPRESSED_BLOCK_DEPTH, way##_COMPRESSED_BLOCK_SIZE
static const GLenum unpack_names[] = {STORE_NAMES(GL_UNPACK)};
static const GLenum pack_names[] = {STORE_NAMES(GL_PACK), GL_PACK_INVERT_MESA, GL_PACK_REVERSE_ROW_ORDER_ANGLE};

static const struct {
    GLenum name;
    GLfloat initial;
} transfers[] = {
    {GL_MAP_COLOR, 0},   {GL_MAP_STENCIL, 0}, {GL_INDEX_SHIFT, 0}, {GL_INDEX_OFFSET, 0}, {GL_RED_SCALE, 1},
    {GL_RED_BIAS, 0},    {GL_GREEN_SCALE, 1}, {GL_GREEN_BIAS, 0},  {GL_BLUE_SCALE, 1},   {GL_BLUE_BIAS, 0},
    {GL_ALPHA_SCALE, 1}, {GL_ALPHA_BIAS, 0},  {GL_DEPTH_SCALE, 1}, {GL_DEPTH_BIAS, 0},
};

static GLint initial_store(size_t index)
{
    return index == ALIGNMENT ? 4 : 0;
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

static size_t bits_per_pixel(GLenum format, GLenum type)
{
    if (type == GL_BITMAP)
        return 1;
    return 8 * gl_type_size(type) * (gl_type_is_packed(type) && components_of(format) ? 1 : components_of(format));
}

static size_t row_size(size_t bits, size_t width, size_t alignment)
{
    return ((width * bits + 7) / 8 + alignment - 1) / alignment * alignment;
}

size_t gl_pixels_size(GLenum format, GLenum type, size_t width, size_t height, size_t depth)
{
    return row_size(bits_per_pixel(format, type), width, 4) * height * depth;
}

/* The bytes that a transfer touches, counted from its pointer. */
typedef struct Range {
    size_t begin, end;
} Range;

typedef struct Box {
    int64_t width, height, depth;
    bool has_layers;
} Box;

static Range range_of(const GLint *store, size_t bits, Box box)
{
    if (box.width <= 0 || box.height <= 0 || box.depth <= 0)
        return (Range){0};
    size_t row =
        row_size(bits, store[ROW_LENGTH] ? store[ROW_LENGTH] : box.width, store[ALIGNMENT] ? store[ALIGNMENT] : 1);
    size_t image = row * (store[IMAGE_HEIGHT] ? store[IMAGE_HEIGHT] : box.height);
    size_t first_row = (box.has_layers ? store[SKIP_IMAGES] * image : 0) + store[SKIP_ROWS] * row;
    size_t last_row = first_row + (box.depth - 1) * image + (box.height - 1) * row;
    return (Range){first_row + store[SKIP_PIXELS] * bits / 8,
                   last_row + ((store[SKIP_PIXELS] + box.width) * bits + 7) / 8};
}

static int64_t dimension(const Site *site, FieldId name)
{
    return model_field(site->type, name) < 0 ? 1 : (int64_t)site_number(site, name);
}

static Box box_of(const Site *site)
{
    return (Box){dimension(site, FIELD_width), dimension(site, FIELD_height), dimension(site, FIELD_depth),
                 model_field(site->type, FIELD_depth) >= 0};
}

typedef struct Transfer {
    GLint store[STORE_COUNT];
    GLuint buffer;
} Transfer;

static Transfer transfer_of(const Site *site, bool packs)
{
    GlContext *context = ((GlRecorder *)site->user)->context;
    Transfer transfer = {.store[ALIGNMENT] = 4};
    if (context->in_primitive)
        return transfer;
    gl_quiet_begin(context);
    size_t count = context->flavour & ON_DESKTOP ? STORE_COUNT : context->flavour == ON_ES ? SWAP_BYTES : ROW_LENGTH;
    for (size_t i = 0; i < count; i++)
        transfer.store[i] = gl_integer(packs ? pack_names[i] : unpack_names[i]);
    transfer.buffer = (GLuint)gl_integer(packs ? GL_PIXEL_PACK_BUFFER_BINDING : GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl_quiet_end(context);
    return transfer;
}

/* A call that is in error reads nothing, so its pointer need not be good for as much as its arguments say. */
static Extent unpacked_extent(const Site *site, GLuint buffer, Range range)
{
    GlRecorder *recorder = site->user;
    const char *pointer = site_pointer(site);
    size_t size = range.end - range.begin;
    if (buffer && !recorder->self_contained)
        return (Extent){.kind = EXTENT_OFFSET};
    if (buffer) {
        gl_quiet_begin(recorder->context);
        recorder->fetched = gl_buffer_copy(recorder->context, buffer, (uintptr_t)pointer + range.begin, size);
        gl_quiet_end(recorder->context);
    }
    const void *data = buffer ? recorder->fetched : pointer ? pointer + range.begin : NULL;
    if (!data || !gl_is_readable(data, size))
        return (Extent){.kind = EXTENT_IGNORED};
    return (Extent){
        .kind = EXTENT_COUNT, .count = size / site->field->type->size, .data = data, .bias = -(int64_t)range.begin};
}

static Extent measure_unpacked(const Site *site, size_t bits, Box box)
{
    const GlRecorder *recorder = site->user;
    if (recorder->extent)
        return *recorder->extent;
    Transfer transfer = transfer_of(site, false);
    if (!bits && !transfer.buffer)
        return (Extent){.kind = EXTENT_UNKNOWN};
    return unpacked_extent(site, transfer.buffer, range_of(transfer.store, bits, box));
}

static size_t bits_of(const Site *site)
{
    return bits_per_pixel((GLenum)site_number(site, FIELD_format), (GLenum)site_number(site, FIELD_type));
}

Extent gl_measure_pixels(const Site *site)
{
    return measure_unpacked(site, bits_of(site), box_of(site));
}

Extent gl_measure_bitmap(const Site *site)
{
    return measure_unpacked(site, 1, model_field(site->type, FIELD_width) < 0 ? (Box){32, 32, 1, false} : box_of(site));
}

Extent gl_measure_pixel_map(const Site *site)
{
    const GlRecorder *recorder = site->user;
    int64_t count = (int64_t)site_number(site, FIELD_mapsize);
    if (recorder->extent)
        return *recorder->extent;
    return unpacked_extent(site, transfer_of(site, false).buffer,
                           (Range){0, count < 0 ? 0 : count * site->field->type->size});
}

static GLint in_blocks(int64_t pixels, GLint block)
{
    return (GLint)(block ? (pixels + block - 1) / block : pixels);
}

Extent gl_measure_compressed(const Site *site)
{
    const GlRecorder *recorder = site->user;
    if (recorder->extent)
        return *recorder->extent;
    Transfer transfer = transfer_of(site, false);
    const GLint *store = transfer.store;
    int64_t size = (int64_t)site_number(site, FIELD_imageSize);
    Range range = {0, size < 0 ? 0 : (size_t)size};
    if (store[BLOCK_SIZE] && store[BLOCK_WIDTH]) {
        GLint high = store[BLOCK_HEIGHT] ? store[BLOCK_HEIGHT] : store[BLOCK_WIDTH];
        GLint blocks[STORE_COUNT] = {1,
                                     in_blocks(store[ROW_LENGTH], store[BLOCK_WIDTH]),
                                     store[BLOCK_HEIGHT] ? in_blocks(store[IMAGE_HEIGHT], high) : 0,
                                     in_blocks(store[SKIP_PIXELS], store[BLOCK_WIDTH]),
                                     store[BLOCK_HEIGHT] ? in_blocks(store[SKIP_ROWS], high) : 0,
                                     store[BLOCK_DEPTH] ? in_blocks(store[SKIP_IMAGES], store[BLOCK_DEPTH]) : 0};
        Box box = box_of(site);
        box = (Box){in_blocks(box.width, store[BLOCK_WIDTH]), in_blocks(box.height, high),
                    in_blocks(box.depth, store[BLOCK_DEPTH]), box.has_layers};
        range.end = range_of(blocks, 8 * (size_t)store[BLOCK_SIZE], box).end;
    }
    return unpacked_extent(site, transfer.buffer, range);
}

Extent gl_measure_texel(const Site *site)
{
    return bits_of(site) ? gl_extent_count(bits_of(site) / 8) : (Extent){.kind = EXTENT_UNKNOWN};
}

Extent gl_measure_read(const Site *site)
{
    Transfer transfer = transfer_of(site, true);
    if (transfer.buffer)
        return (Extent){.kind = EXTENT_OFFSET};
    if (model_field(site->type, FIELD_bufSize) >= 0)
        return gl_extent_count((int64_t)site_number(site, FIELD_bufSize) < 0 ? 0 : site_number(site, FIELD_bufSize));
    size_t bits = bits_of(site) ? bits_of(site) : 8 * sizeof(GLdouble[4]);
    return gl_extent_count(range_of(transfer.store, bits, box_of(site)).end);
}

/* A query of pixels matters to the picture only if they go into a buffer. */
void gl_record_if_packed(GlCall *call, GlRecorder *recorder)
{
    if (gl_context_has(call->context, 21, 30) && !call->context->in_primitive &&
        gl_integer(GL_PIXEL_PACK_BUFFER_BINDING))
        gl_call_record(call, recorder);
}

void gl_pixels_record_unpacking(GlRecorder *recorder, bool to_default)
{
    gl_quiet_begin(recorder->context);
    for (size_t i = 0; i < COUNT_OF(unpack_names); i++) {
        GLint value = gl_integer(unpack_names[i]);
        if (value != initial_store(i))
            RECORD(recorder, glPixelStorei, unpack_names[i], to_default ? initial_store(i) : value);
    }
    gl_quiet_end(recorder->context);
}

static void record_store(GlRecorder *recorder, const GLenum *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (gl_supports(names[i]))
            RECORD_STATE(recorder, gl_integer(names[i]) == initial_store(i), glPixelStorei, names[i],
                         gl_integer(names[i]));
}

void gl_pixels_record_state(GlRecorder *recorder)
{
    record_store(recorder, unpack_names, COUNT_OF(unpack_names));
    record_store(recorder, pack_names, COUNT_OF(pack_names));
    for (size_t i = 0; recorder->context->flavour == ON_COMPAT && i < COUNT_OF(transfers); i++) {
        GLfloat value = 0;
        glGetFloatv(transfers[i].name, &value);
        RECORD_STATE(recorder, value == transfers[i].initial, glPixelTransferf, transfers[i].name, value);
    }
}

static void set_packing(const GlContext *context, const GlPacking *saved, bool to_default)
{
    if (saved->buffer)
        glBindBuffer(GL_PIXEL_PACK_BUFFER, to_default ? 0 : saved->buffer);
    for (size_t i = 0; i < COUNT_OF(pack_names); i++)
        if (saved->store[i] != initial_store(i))
            glPixelStorei(pack_names[i], to_default ? initial_store(i) : saved->store[i]);
    for (size_t i = 0; context->flavour == ON_COMPAT && i < COUNT_OF(transfers); i++)
        if (saved->transfer[i] != transfers[i].initial)
            glPixelTransferf(transfers[i].name, to_default ? transfers[i].initial : saved->transfer[i]);
}

void gl_packing_reset(const GlContext *context, GlPacking *saved)
{
    *saved = (GlPacking){.buffer = (GLuint)gl_integer(GL_PIXEL_PACK_BUFFER_BINDING)};
    for (size_t i = 0; i < COUNT_OF(pack_names); i++)
        saved->store[i] = gl_integer(pack_names[i]);
    for (size_t i = 0; context->flavour == ON_COMPAT && i < COUNT_OF(transfers); i++)
        glGetFloatv(transfers[i].name, &saved->transfer[i]);
    set_packing(context, saved, true);
}

void gl_packing_restore(const GlContext *context, const GlPacking *saved)
{
    set_packing(context, saved, false);
}
