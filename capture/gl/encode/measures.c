#include "capture/gl/encode/measures.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/driver/type.h"
#include "capture/gl/encode/recorder.h"
#include "common/model/gl_measures.h"

#include <string.h>

static int64_t number(const Site *site, FieldId name)
{
    return (int64_t)record_site_number(site, name);
}

static Extent count_of(int64_t count)
{
    return gl_recorder_extent(count < 0 ? 0 : (uint64_t)count);
}

size_t gl_measure_indirect_size(const Command *command, int64_t count, int64_t stride)
{
    size_t one = (model_field(&command->arguments, FIELD_type) < 0 ? 4 : 5) * sizeof(GLuint);
    return count <= 0 || stride < 0 ? 0 : (size_t)(count - 1) * (stride ? (size_t)stride : one) + one;
}

int gl_measure_evaluator_components(GLenum target)
{
    static const int components[] = {4, 1, 3, 1, 2, 3, 4, 3, 4};
    GLenum index = target - (target >= GL_MAP2_COLOR_4 ? GL_MAP2_COLOR_4 : GL_MAP1_COLOR_4);
    return index < COUNT_OF(components) ? components[index] : 0;
}

Extent gl_measure_offset(const Site *site)
{
    const GlRecorder *recorder = site->user;
    return recorder->extent ? *recorder->extent : (Extent){.kind = EXTENT_OFFSET};
}

Extent gl_measure_parameter(const Site *site)
{
    static const struct {
        GLenum name;
        int count;
    } vectors[] = {
        {GL_AMBIENT, 4},
        {GL_DIFFUSE, 4},
        {GL_SPECULAR, 4},
        {GL_EMISSION, 4},
        {GL_AMBIENT_AND_DIFFUSE, 4},
        {GL_POSITION, 4},
        {GL_SPOT_DIRECTION, 3},
        {GL_COLOR_INDEXES, 3},
        {GL_LIGHT_MODEL_AMBIENT, 4},
        {GL_FOG_COLOR, 4},
        {GL_TEXTURE_ENV_COLOR, 4},
        {GL_TEXTURE_BORDER_COLOR, 4},
        {GL_TEXTURE_SWIZZLE_RGBA, 4},
        {GL_TEXTURE_CROP_RECT_OES, 4},
        {GL_OBJECT_PLANE, 4},
        {GL_EYE_PLANE, 4},
        {GL_POINT_DISTANCE_ATTENUATION, 3},
        {GL_PATCH_DEFAULT_OUTER_LEVEL, 4},
        {GL_PATCH_DEFAULT_INNER_LEVEL, 2},
        {GL_CONVOLUTION_BORDER_COLOR, 4},
        {GL_CONVOLUTION_FILTER_SCALE, 4},
        {GL_CONVOLUTION_FILTER_BIAS, 4},
        {GL_COLOR_TABLE_SCALE, 4},
        {GL_COLOR_TABLE_BIAS, 4},
        {GL_CONSTANT_COLOR0_NV, 4},
        {GL_CONSTANT_COLOR1_NV, 4},
        {GL_BUMP_ROT_MATRIX_ATI, 4},
    };
    GLenum name = (GLenum)number(site, FIELD_pname);
    for (size_t i = 0; i < COUNT_OF(vectors); i++)
        if (vectors[i].name == name)
            return count_of(vectors[i].count);
    return count_of(1);
}

Extent gl_measure_clear_value(const Site *site)
{
    return count_of(number(site, FIELD_buffer) == GL_COLOR ? 4 : 1);
}

Extent gl_measure_lists(const Site *site)
{
    return count_of(number(site, FIELD_n) * (int64_t)gl_type_size((GLenum)number(site, FIELD_type)));
}

Extent gl_measure_indices(const Site *site)
{
    GlRecorder *recorder = site->user;
    GLuint buffer = recorder->context->in_primitive ? 0 : (GLuint)gl_get_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    if (buffer && !recorder->self_contained)
        return (Extent){.kind = EXTENT_OFFSET};
    GLenum type = (GLenum)number(site, FIELD_type);
    Extent extent = count_of(number(site, FIELD_count) * (int64_t)gl_type_size(type));
    if (!buffer)
        return gl_memory_is_readable(record_site_pointer(site), extent.count) ? extent
                                                                              : (Extent){.kind = EXTENT_OFFSET};
    gl_errors_suppress(recorder->context);
    extent.data = recorder->fetched =
        gl_buffer_copy(recorder->context, buffer, (uintptr_t)record_site_pointer(site), extent.count);
    gl_errors_restore(recorder->context);
    return extent.data ? extent : (Extent){.kind = EXTENT_UNKNOWN};
}

Extent gl_measure_indirect(const Site *site)
{
    const GlContext *context = ((const GlRecorder *)site->user)->context;
    if (context->flavour != ON_COMPAT || context->in_primitive || gl_get_integer(GL_DRAW_INDIRECT_BUFFER_BINDING))
        return (Extent){.kind = EXTENT_OFFSET};
    int64_t count =
        model_field(site->type, FIELD_stride) < 0 ? 1 : number(site, FIELD_drawcount) + number(site, FIELD_primcount);
    size_t size = gl_measure_indirect_size(site->command, count, number(site, FIELD_stride));
    return gl_memory_is_readable(record_site_pointer(site), size) ? gl_recorder_extent(size)
                                                                  : (Extent){.kind = EXTENT_OFFSET};
}

Extent gl_measure_modes(const Site *site)
{
    int64_t count = number(site, FIELD_primcount);
    return count_of(count > 0 ? ((count - 1) * number(site, FIELD_modestride) + 3) / 4 + 1 : 0);
}

Extent gl_measure_control_points(const Site *site)
{
    GLenum target = (GLenum)number(site, FIELD_target);
    bool surface = model_field(site->type, FIELD_vorder) >= 0;
    int64_t u_order = number(site, surface ? FIELD_uorder : FIELD_order),
            v_order = surface ? number(site, FIELD_vorder) : 1;
    if (u_order < 1 || v_order < 1)
        return count_of(0);
    return count_of((u_order - 1) * number(site, surface ? FIELD_ustride : FIELD_stride) +
                    (v_order - 1) * number(site, FIELD_vstride) + gl_measure_evaluator_components(target));
}

/* Zero stands for a string that ends in NUL, in the calls of EXT_debug_label and EXT_debug_marker. */
Extent gl_measure_marker(const Site *site)
{
    int64_t length = number(site, FIELD_length);
    const char *text = record_site_pointer(site);
    return count_of(length > 0 || !text ? length : (int64_t)strlen(text));
}

/* The bytes that a transfer touches, counted from its pointer. */
typedef struct TransferBytes {
    size_t begin, end;
} TransferBytes;

typedef struct TransferBox {
    int64_t width, height, depth;
    bool has_layers;
} TransferBox;

static TransferBytes range_of(const GLint *store, size_t bits, TransferBox box)
{
    if (box.width <= 0 || box.height <= 0 || box.depth <= 0)
        return (TransferBytes){0};
    size_t row = gl_pixels_row_size(bits, store[STORE_ROW_LENGTH] ? store[STORE_ROW_LENGTH] : box.width,
                                    store[STORE_ALIGNMENT] ? store[STORE_ALIGNMENT] : 1);
    size_t image = row * (store[STORE_IMAGE_HEIGHT] ? store[STORE_IMAGE_HEIGHT] : box.height);
    size_t first_row = (box.has_layers ? store[STORE_SKIP_IMAGES] * image : 0) + store[STORE_SKIP_ROWS] * row;
    size_t last_row = first_row + (box.depth - 1) * image + (box.height - 1) * row;
    return (TransferBytes){first_row + store[STORE_SKIP_PIXELS] * bits / 8,
                           last_row + ((store[STORE_SKIP_PIXELS] + box.width) * bits + 7) / 8};
}

static int64_t dimension(const Site *site, FieldId name)
{
    return model_field(site->type, name) < 0 ? 1 : (int64_t)record_site_number(site, name);
}

static TransferBox box_of(const Site *site)
{
    return (TransferBox){dimension(site, FIELD_width), dimension(site, FIELD_height), dimension(site, FIELD_depth),
                         model_field(site->type, FIELD_depth) >= 0};
}

typedef struct TransferState {
    GLint store[STORE_COUNT];
    GLuint buffer;
} TransferState;

static TransferState transfer_of(const Site *site, bool packs)
{
    GlContext *context = ((GlRecorder *)site->user)->context;
    TransferState transfer = {.store[STORE_ALIGNMENT] = 4};
    if (context->in_primitive)
        return transfer;
    gl_errors_suppress(context);
    size_t count = context->flavour & ON_DESKTOP ? STORE_COUNT
                   : context->flavour == ON_ES   ? STORE_SWAP_BYTES
                                                 : STORE_ROW_LENGTH;
    for (size_t i = 0; i < count; i++)
        transfer.store[i] = gl_get_integer(packs ? gl_pixels_pack_names[i] : gl_pixels_unpack_names[i]);
    transfer.buffer = (GLuint)gl_get_integer(packs ? GL_PIXEL_PACK_BUFFER_BINDING : GL_PIXEL_UNPACK_BUFFER_BINDING);
    gl_errors_restore(context);
    return transfer;
}

static Extent in_pixel_buffer(const Site *site, TransferBytes range)
{
    const GlRecorder *recorder = site->user;
    uintptr_t offset = (uintptr_t)record_site_pointer(site);
    if (recorder->transfer && range.end)
        *recorder->transfer = range_around(*recorder->transfer, (Range){offset + range.begin, offset + range.end});
    return (Extent){.kind = EXTENT_OFFSET};
}

/* A call that is in error reads nothing, so its pointer need not be good for as much as its arguments say. */
static Extent unpacked_extent(const Site *site, GLuint buffer, TransferBytes range)
{
    GlRecorder *recorder = site->user;
    const char *pointer = record_site_pointer(site);
    size_t size = range.end - range.begin;
    if (buffer && !recorder->self_contained)
        return in_pixel_buffer(site, range);
    if (buffer) {
        gl_errors_suppress(recorder->context);
        recorder->fetched = gl_buffer_copy(recorder->context, buffer, (uintptr_t)pointer + range.begin, size);
        gl_errors_restore(recorder->context);
    }
    const void *data = buffer ? recorder->fetched : pointer ? pointer + range.begin : NULL;
    if (!data || !gl_memory_is_readable(data, size))
        return (Extent){.kind = EXTENT_IGNORED};
    return (Extent){
        .kind = EXTENT_COUNT, .count = size / site->field->type->size, .data = data, .bias = -(int64_t)range.begin};
}

static Extent measure_unpacked(const Site *site, size_t bits, TransferBox box)
{
    const GlRecorder *recorder = site->user;
    if (recorder->extent)
        return *recorder->extent;
    TransferState transfer = transfer_of(site, false);
    if (!bits && !transfer.buffer)
        return (Extent){.kind = EXTENT_UNKNOWN};
    return unpacked_extent(site, transfer.buffer, range_of(transfer.store, bits, box));
}

static size_t bits_of(const Site *site)
{
    return gl_pixels_bits((GLenum)record_site_number(site, FIELD_format), (GLenum)record_site_number(site, FIELD_type));
}

Extent gl_measure_pixels(const Site *site)
{
    return measure_unpacked(site, bits_of(site), box_of(site));
}

/* Part of a colour table, or the row or the column of a separable filter. */
Extent gl_measure_pixel_row(const Site *site)
{
    FieldId length = site->field->id == FIELD_row      ? FIELD_width
                     : site->field->id == FIELD_column ? FIELD_height
                                                       : FIELD_count;
    return measure_unpacked(site, bits_of(site), (TransferBox){dimension(site, length), 1, 1, false});
}

Extent gl_measure_bitmap(const Site *site)
{
    return measure_unpacked(site, 1,
                            model_field(site->type, FIELD_width) < 0 ? (TransferBox){32, 32, 1, false} : box_of(site));
}

Extent gl_measure_pixel_map(const Site *site)
{
    const GlRecorder *recorder = site->user;
    int64_t count = (int64_t)record_site_number(site, FIELD_mapsize);
    if (recorder->extent)
        return *recorder->extent;
    return unpacked_extent(site, transfer_of(site, false).buffer,
                           (TransferBytes){0, count < 0 ? 0 : count * site->field->type->size});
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
    TransferState transfer = transfer_of(site, false);
    const GLint *store = transfer.store;
    int64_t size = (int64_t)record_site_number(site, FIELD_imageSize);
    TransferBytes range = {0, size < 0 ? 0 : (size_t)size};
    if (store[STORE_BLOCK_SIZE] && store[STORE_BLOCK_WIDTH]) {
        GLint high = store[STORE_BLOCK_HEIGHT] ? store[STORE_BLOCK_HEIGHT] : store[STORE_BLOCK_WIDTH];
        GLint blocks[STORE_COUNT] = {
            1,
            in_blocks(store[STORE_ROW_LENGTH], store[STORE_BLOCK_WIDTH]),
            store[STORE_BLOCK_HEIGHT] ? in_blocks(store[STORE_IMAGE_HEIGHT], high) : 0,
            in_blocks(store[STORE_SKIP_PIXELS], store[STORE_BLOCK_WIDTH]),
            store[STORE_BLOCK_HEIGHT] ? in_blocks(store[STORE_SKIP_ROWS], high) : 0,
            store[STORE_BLOCK_DEPTH] ? in_blocks(store[STORE_SKIP_IMAGES], store[STORE_BLOCK_DEPTH]) : 0};
        TransferBox box = box_of(site);
        box = (TransferBox){in_blocks(box.width, store[STORE_BLOCK_WIDTH]), in_blocks(box.height, high),
                            in_blocks(box.depth, store[STORE_BLOCK_DEPTH]), box.has_layers};
        range.end = range_of(blocks, 8 * (size_t)store[STORE_BLOCK_SIZE], box).end;
    }
    return unpacked_extent(site, transfer.buffer, range);
}

Extent gl_measure_texel(const Site *site)
{
    return bits_of(site) ? gl_recorder_extent(bits_of(site) / 8) : (Extent){.kind = EXTENT_UNKNOWN};
}

Extent gl_measure_read(const Site *site)
{
    TransferState transfer = transfer_of(site, true);
    if (transfer.buffer)
        return in_pixel_buffer(site, range_of(transfer.store, bits_of(site), box_of(site)));
    if (model_field(site->type, FIELD_bufSize) >= 0)
        return gl_recorder_extent(
            (int64_t)record_site_number(site, FIELD_bufSize) < 0 ? 0 : record_site_number(site, FIELD_bufSize));
    size_t bits = bits_of(site) ? bits_of(site) : 8 * sizeof(GLdouble[4]);
    return gl_recorder_extent(range_of(transfer.store, bits, box_of(site)).end);
}
