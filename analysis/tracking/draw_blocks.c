#include "analysis/tracking/draw_blocks.h"

typedef struct BlockDecoder {
    DrawData *data;
    GArray *items;
    const BlockContents *block;
    GString *path;
    GByteArray *numbers;
    size_t room; /* for further elements of arrays of structures */
    bool ran_out, unread, unbound;
} BlockDecoder;

/* Of one element that is no structure. */
static uint64_t size_of_numbers(const BlockMember *member)
{
    return (uint64_t)(member->columns - 1) * member->column_step + (uint64_t)(member->rows - 1) * member->row_step +
           member->size;
}

size_t draw_blocks_most_bytes(const DrawData *data)
{
    return draw_data_most_numbers(data) * 16;
}

uint64_t draw_blocks_extent(const BlockMember *member)
{
    uint64_t size = member->kind == KIND_STRUCT ? 0 : size_of_numbers(member);
    for (uint32_t i = 0; i < member->member_count; i++)
        size = MAX(size, draw_blocks_extent(&member->members[i]));
    return member->offset + MAX(size, (uint64_t)member->count * member->stride);
}

static uint64_t length_of(const BlockDecoder *decoder, const BlockMember *member, uint64_t at)
{
    if (member->count != LAYOUT_UNSIZED)
        return member->count;
    return member->stride && decoder->block->bound > at ? (decoder->block->bound - at) / member->stride : 0;
}

/* False if some of it was not read, or not set. */
static bool gather_element(BlockDecoder *decoder, const BlockMember *member, uint64_t at)
{
    const BlockContents *block = decoder->block;
    uint64_t end = at + size_of_numbers(member);
    if (end > block->size) {
        decoder->unbound |= end > block->bound && !block->is_set;
        return false;
    }
    guint before = decoder->numbers->len;
    for (uint32_t i = 0; i < member->rows * member->columns; i++) {
        uint64_t offset =
            at + (uint64_t)(i / member->rows) * member->column_step + (uint64_t)(i % member->rows) * member->row_step;
        if (block->is_set && memchr(block->is_set + offset, 0, member->size)) {
            g_byte_array_set_size(decoder->numbers, before);
            return false;
        }
        g_byte_array_append(decoder->numbers, block->bytes + offset, member->size);
    }
    return true;
}

static void add_numbers(BlockDecoder *decoder, const BlockMember *member, uint64_t at)
{
    DrawUniform uniform = {.name = decoder->path->str,
                           .source = decoder->block->source,
                           .number = {member->kind, member->size},
                           .rows = member->rows,
                           .columns = member->columns,
                           .is_array = member->count,
                           .length = length_of(decoder, member, at)};
    uint64_t elements = member->count ? uniform.length : 1;
    uint64_t most = MIN(elements, draw_data_most_numbers(decoder->data) / ((size_t)member->rows * member->columns));
    g_byte_array_set_size(decoder->numbers, 0);
    for (uint64_t i = 0; i < most && gather_element(decoder, member, at + i * member->stride);)
        i++;
    uniform.numbers = decoder->numbers->data;
    uniform.count = decoder->numbers->len / member->size;
    if (uniform.count || !elements)
        draw_data_add_uniform(decoder->data, decoder->items, &uniform);
    else
        decoder->unread |= !decoder->block->is_set && decoder->block->size < decoder->block->bound;
}

static void add_member(BlockDecoder *decoder, const BlockMember *member, uint64_t base);

static void add_structure(BlockDecoder *decoder, const BlockMember *member, uint64_t at)
{
    for (uint32_t i = 0; i < member->member_count; i++)
        add_member(decoder, &member->members[i], at);
}

static void add_structures(BlockDecoder *decoder, const BlockMember *member, uint64_t at)
{
    size_t named = decoder->path->len;
    uint64_t length = length_of(decoder, member, at);
    for (uint64_t i = 0; i < length; i++) {
        if (i && !decoder->room) {
            decoder->ran_out = true;
            break;
        }
        decoder->room -= i > 0;
        g_string_append_printf(g_string_truncate(decoder->path, named), "[%" G_GUINT64_FORMAT "]", i);
        add_structure(decoder, member, at + i * member->stride);
    }
}

static void add_member(BlockDecoder *decoder, const BlockMember *member, uint64_t base)
{
    size_t length = decoder->path->len;
    g_string_append(g_string_append(decoder->path, *member->name ? "." : ""), member->name);
    if (member->count == LAYOUT_COMPUTED || (member->count && !member->stride))
        draw_data_add_missing(decoder->data, decoder->items, "%s: its length or stride is not known",
                              decoder->path->str);
    else if (member->kind != KIND_STRUCT)
        add_numbers(decoder, member, base + member->offset);
    else if (member->count)
        add_structures(decoder, member, base + member->offset);
    else
        add_structure(decoder, member, base + member->offset);
    g_string_truncate(decoder->path, length);
}

void draw_blocks_add(DrawData *data, GArray *items, const BlockContents *block)
{
    g_autoptr(GString) path = g_string_new(block->name);
    g_autoptr(GByteArray) numbers = g_byte_array_new();
    BlockDecoder decoder = {data, items, block, path, numbers, .room = draw_data_most_numbers(data) / 16};
    add_structure(&decoder, block->root, 0);
    if (decoder.unbound)
        draw_data_add_missing(data, items, "%s: some of it lies past the %" G_GUINT64_FORMAT " bytes that are bound",
                              block->name, block->bound);
    if (decoder.unread || decoder.ran_out)
        draw_data_add_missing(data, items, "%s: it is long, so only its first part is listed; %s", block->name,
                              data->only ? "`replay --dump` writes its buffer" : "`frame2c info --event` has more");
}
