#include "capture/gl/encode/measures.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/driver/type.h"
#include "capture/gl/encode/recorder.h"
#include "common/model/gl_measures.h"

#include <stdlib.h>
#include <string.h>

static int64_t number(const Site *site, FieldId name)
{
    return (int64_t)record_site_number(site, name);
}

static Extent count_of(int64_t count)
{
    return gl_recorder_extent(count < 0 ? 0 : (uint64_t)count);
}

/* The bytes that a call reads, counted from its pointer: rows of one size, at even steps along two axes. */
typedef struct TransferBytes {
    size_t begin, end;
    size_t row_size, counts[2], steps[2];
    uint8_t unread_bits[2]; /* of each row's first byte, and of its last */
} TransferBytes;

static TransferBytes rows_of(size_t begin, size_t row_size, const size_t counts[2], const size_t steps[2])
{
    if (!row_size || !counts[0] || !counts[1])
        return (TransferBytes){0};
    size_t end = begin + (counts[0] - 1) * steps[0] + (counts[1] - 1) * steps[1] + row_size;
    return (TransferBytes){begin, end, row_size, {counts[0], counts[1]}, {steps[0], steps[1]}, {0}};
}

static TransferBytes elements_of(size_t size, int64_t count, int64_t step)
{
    return rows_of(0, size, (size_t[]){count < 0 || step < 0 ? 0 : (size_t)count, 1}, (size_t[]){(size_t)step, 0});
}

static bool has_gaps(const TransferBytes *rows)
{
    return rows->unread_bits[0] || rows->unread_bits[1] || (rows->counts[0] > 1 && rows->steps[0] > rows->row_size) ||
           (rows->counts[1] > 1 && rows->steps[1] > (rows->counts[0] - 1) * rows->steps[0] + rows->row_size);
}

static size_t row_offset(const TransferBytes *rows, size_t row)
{
    return row % rows->counts[0] * rows->steps[0] + row / rows->counts[0] * rows->steps[1];
}

/* `first` is where the first row begins. The gaps need not be readable. */
static bool are_readable(const TransferBytes *rows, const uint8_t *first)
{
    if (gl_memory_is_readable(first, rows->end - rows->begin))
        return true;
    for (size_t row = 0; row < rows->counts[0] * rows->counts[1]; row++)
        if (!gl_memory_is_readable(first + row_offset(rows, row), rows->row_size))
            return false;
    return has_gaps(rows);
}

/* Rows may overlap, so the bits of their edges are added to what is there. */
static void copy_row(const TransferBytes *rows, const uint8_t *from, uint8_t *to)
{
    size_t last = rows->row_size - 1;
    uint8_t first_bits = (uint8_t)~rows->unread_bits[0], last_bits = (uint8_t)~rows->unread_bits[1];
    to[0] |= from[0] & first_bits & (last ? UINT8_MAX : last_bits);
    if (last) {
        memcpy(to + 1, from + 1, last - 1);
        to[last] |= from[last] & last_bits;
    }
}

/* The rows at their places, with zeros for whatever the program keeps between them, and for `lead` bytes before. The
 * call then stays as the program made it. A call that is in error reads nothing, so its pointer need not be good. */
static Extent gather(const Site *site, const uint8_t *first, TransferBytes rows, size_t lead)
{
    GlRecorder *recorder = site->user;
    size_t size = lead + rows.end - rows.begin;
    if (!first || !are_readable(&rows, first))
        return (Extent){.kind = EXTENT_IGNORED};
    if (lead || has_gaps(&rows)) {
        uint8_t *copy = calloc(1, size);
        if (!copy)
            return (Extent){.kind = EXTENT_UNKNOWN};
        for (size_t row = 0; row < rows.counts[0] * rows.counts[1]; row++)
            copy_row(&rows, first + row_offset(&rows, row), copy + lead + row_offset(&rows, row));
        free(recorder->fetched);
        first = recorder->fetched = copy;
    }
    return (Extent){.kind = EXTENT_COUNT,
                    .count = size / site->field->type->size,
                    .data = first,
                    .bias = (int64_t)lead - (int64_t)rows.begin};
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
    int64_t one = (int64_t)gl_measure_indirect_size(site->command, 1, 0), stride = number(site, FIELD_stride);
    Extent extent = gather(site, record_site_pointer(site), elements_of((size_t)one, count, stride ? stride : one), 0);
    return extent.kind == EXTENT_IGNORED ? (Extent){.kind = EXTENT_OFFSET} : extent;
}

/* The stride is in bytes, and may be negative. */
Extent gl_measure_modes(const Site *site)
{
    int64_t count = number(site, FIELD_primcount), stride = number(site, FIELD_modestride);
    int64_t before = stride < 0 && count > 0 ? (count - 1) * -stride : 0;
    TransferBytes rows = elements_of(sizeof(GLenum), count, stride < 0 ? -stride : stride);
    const uint8_t *pointer = record_site_pointer(site);
    /* Rounded up to whole elements, by zeros ahead of the first. */
    Extent extent = gather(site, pointer ? pointer - before : NULL, rows, -rows.end % sizeof(GLenum));
    extent.bias += before;
    return extent;
}

Extent gl_measure_control_points(const Site *site)
{
    GLenum target = (GLenum)number(site, FIELD_target);
    bool surface = model_field(site->type, FIELD_vorder) >= 0;
    int64_t u_order = number(site, surface ? FIELD_uorder : FIELD_order),
            v_order = surface ? number(site, FIELD_vorder) : 1;
    int64_t u_stride = number(site, surface ? FIELD_ustride : FIELD_stride), v_stride = number(site, FIELD_vstride);
    size_t each = site->field->type->size;
    if (u_order < 1 || v_order < 1 || u_stride < 0 || v_stride < 0)
        return count_of(0);
    return gather(site, record_site_pointer(site),
                  rows_of(0, (size_t)gl_measure_evaluator_components(target) * each,
                          (size_t[]){(size_t)u_order, (size_t)v_order},
                          (size_t[]){(size_t)u_stride * each, (size_t)v_stride * each}),
                  0);
}

/* Zero stands for a string that ends in NUL, in the calls of EXT_debug_label and EXT_debug_marker. */
Extent gl_measure_marker(const Site *site)
{
    int64_t length = number(site, FIELD_length);
    const char *text = record_site_pointer(site);
    return count_of(length > 0 || !text ? length : (int64_t)strlen(text));
}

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
    size_t first_bit = store[STORE_SKIP_PIXELS] * bits, end_bit = first_bit + box.width * bits;
    TransferBytes rows = rows_of(first_row + first_bit / 8, (end_bit + 7) / 8 - first_bit / 8,
                                 (size_t[]){(size_t)box.height, (size_t)box.depth}, (size_t[]){row, image});
    unsigned before = first_bit % 8, after = -end_bit % 8;
    rows.unread_bits[0] = (uint8_t)(store[STORE_LSB_FIRST] ? UINT8_MAX >> (8 - before) : UINT8_MAX << (8 - before));
    rows.unread_bits[1] = (uint8_t)(store[STORE_LSB_FIRST] ? UINT8_MAX << (8 - after) : UINT8_MAX >> (8 - after));
    return rows;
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

static Extent unpacked_extent(const Site *site, GLuint buffer, TransferBytes range, size_t lead)
{
    GlRecorder *recorder = site->user;
    const char *pointer = record_site_pointer(site);
    size_t size = range.end - range.begin;
    if (buffer && !recorder->self_contained)
        return in_pixel_buffer(site, range);
    if (buffer) {
        gl_errors_suppress(recorder->context);
        free(recorder->fetched);
        recorder->fetched = gl_buffer_copy(recorder->context, buffer, (uintptr_t)pointer + range.begin, size);
        gl_errors_restore(recorder->context);
    }
    const void *data = buffer ? recorder->fetched : pointer ? pointer + range.begin : NULL;
    return gather(site, data, range, lead);
}

static Extent measure_unpacked(const Site *site, size_t bits, TransferBox box)
{
    const GlRecorder *recorder = site->user;
    if (recorder->extent)
        return *recorder->extent;
    TransferState transfer = transfer_of(site, false);
    if (!bits && !transfer.buffer)
        return (Extent){.kind = EXTENT_UNKNOWN};
    return unpacked_extent(site, transfer.buffer, range_of(transfer.store, bits, box), 0);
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
                           elements_of(count < 0 ? 0 : count * site->field->type->size, 1, 0), 0);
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
    TransferBytes range = elements_of(size < 0 ? 0 : (size_t)size, 1, 0);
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
        /* With no height for a block, the size tells how many rows of them there are. */
        if (!store[STORE_BLOCK_HEIGHT] && box.width > 0 && box.depth > 0)
            box.height = size / box.width / box.depth / store[STORE_BLOCK_SIZE];
        range = range_of(blocks, 8 * (size_t)store[STORE_BLOCK_SIZE], box);
    }
    /* A driver that does not heed the pixel store reads from the pointer itself. */
    return unpacked_extent(site, transfer.buffer, range, range.begin);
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
