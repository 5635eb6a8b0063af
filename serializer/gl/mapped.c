#include "serializer/gl/mapped.h"

#include "common/util/ranges.h"
#include "serializer/gl/output.h"

/* Needed bytes that lie closer than this share an upload, with zeros between them. */
enum { LONGEST_GAP = 65536 };

struct CaptureMapped {
    GHashTable *by_id, *by_buffer; /* the Ranges that are not needed */
};

void mapped_init(GlLowering *gl)
{
    gl->mapped = ARENA_NEW(&gl->capture->arena, struct CaptureMapped, 1);
    *gl->mapped = (struct CaptureMapped){capture_new_table(gl->capture), capture_new_table(gl->capture)};
}

static Range range_of(const Call *call)
{
    uint64_t offset = call_arg(call, FIELD_offset) ? value_bits(call_arg(call, FIELD_offset)) : 0;
    return (Range){offset, offset + value_bits(call_arg(call, FIELD_size))};
}

bool mapped_lower(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    if (command_of(call) != CMD_contents_followed && command_of(call) != CMD_contents_needed)
        return false;
    void *id = GSIZE_TO_POINTER(value_bits(call_arg(call, FIELD_id)));
    Ranges *unneeded = g_hash_table_lookup(gl->mapped->by_id, id);
    if (command_of(call) == CMD_contents_followed && !unneeded) {
        unneeded = ARENA_NEW(&gl->capture->arena, Ranges, 1);
        g_hash_table_insert(gl->mapped->by_id, id, unneeded);
        g_hash_table_insert(gl->mapped->by_buffer,
                            identity_find(gl->capture, CLASS(buffer), context->scopes, call->args->bits), unneeded);
        ranges_add(unneeded, range_of(call));
    } else if (unneeded && !ranges_remove(unneeded, range_of(call))) {
        ranges_finish(unneeded);
    }
    return true;
}

static void add_upload(GlLowering *gl, const Call *whole, const Ranges *unneeded, Range part, GPtrArray *out)
{
    Arena *arena = &gl->capture->arena;
    const Value *data = call_arg(whole, FIELD_data);
    uint8_t *bytes = ARENA_NEW(arena, uint8_t, part.end - part.begin);
    EACH_PIECE (piece, ranges_first_gap, unneeded, part)
        memcpy(bytes + (piece.begin - part.begin), data->asset->bytes + (piece.begin - range_of(whole).begin),
               piece.end - piece.begin);
    Call *call = call_copy(arena, whole);
    Asset *asset = call_arg(call, FIELD_data)->asset = ARENA_NEW(arena, Asset, 1);
    *asset = *data->asset;
    asset->bytes = bytes;
    asset->size = part.end - part.begin;
    if (call_arg(call, FIELD_offset))
        value_set_bits(call_arg(call, FIELD_offset), part.begin);
    value_set_bits(call_arg(call, FIELD_size), asset->size);
    g_ptr_array_add(out, call);
}

static void cut_upload(GlLowering *gl, const Call *whole, const Ranges *unneeded, GPtrArray *out)
{
    Range part = {0};
    EACH_PIECE (piece, ranges_first_gap, unneeded, range_of(whole)) {
        if (!range_is_empty(part) && piece.begin - part.end > LONGEST_GAP) {
            add_upload(gl, whole, unneeded, part, out);
            part = (Range){0};
        }
        part = range_around(part, piece);
    }
    if (!range_is_empty(part))
        add_upload(gl, whole, unneeded, part, out);
}

static bool is_whole_upload(const Call *call)
{
    const Value *data = call_arg(call, FIELD_data);
    return (command_of(call) == CMD_glBufferSubData || command_of(call) == CMD_glBufferData) &&
           data->kind == VALUE_DATA && data->asset->size == value_bits(call_arg(call, FIELD_size));
}

void mapped_settle(GlLowering *gl)
{
    /* A result is compared whole. */
    for (unsigned i = 0; i < gl->capture->outputs->len; i++)
        g_hash_table_remove(gl->mapped->by_buffer, g_array_index(gl->capture->outputs, Output, i).object);
    GPtrArray *setup = output_lists(gl)->setup;
    size_t count;
    g_autofree Call **calls = (Call **)g_ptr_array_steal(setup, &count);
    for (size_t i = 0; i < count; i++) {
        const Ranges *unneeded = calls[i]->owner ? g_hash_table_lookup(gl->mapped->by_buffer, calls[i]->owner) : NULL;
        if (!unneeded || !is_whole_upload(calls[i]))
            g_ptr_array_add(setup, calls[i]);
        else if (command_of(calls[i]) == CMD_glBufferData)
            add_upload(gl, calls[i], unneeded, range_of(calls[i]), setup);
        else
            cut_upload(gl, calls[i], unneeded, setup);
    }
    GHashTableIter iterator;
    void *unneeded;
    for (g_hash_table_iter_init(&iterator, gl->mapped->by_id); g_hash_table_iter_next(&iterator, NULL, &unneeded);)
        ranges_finish(unneeded);
}
