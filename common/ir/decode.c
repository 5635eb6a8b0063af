#include "common/ir/decode.h"

#include "common/wire/record.h"

enum { LONGEST_LIST = 256, DEEPEST = 1100 };

/* After a failure it reads zeros, which end every walk. */
typedef struct PayloadDecoder {
    Arena *arena;
    const Api *api;
    Span left, spool;
    unsigned depth;
    bool failed;
    const char *problem;
    WarningCode code;
} PayloadDecoder;

static const uint8_t *take(PayloadDecoder *decoder, uint64_t count, size_t each)
{
    decoder->failed |= count > decoder->left.size / each;
    if (decoder->failed)
        return NULL;
    const uint8_t *bytes = decoder->left.bytes;
    size_t padded = MIN((count * each + 7) & ~(size_t)7, decoder->left.size);
    decoder->left = (Span){bytes + padded, decoder->left.size - padded};
    return bytes;
}

static Tail take_tail(PayloadDecoder *decoder)
{
    Tail tail = {0};
    const uint8_t *bytes = take(decoder, 1, sizeof tail);
    if (bytes)
        memcpy(&tail, bytes, sizeof tail);
    decoder->failed |= tail.type >= decoder->api->type_count;
    return decoder->failed ? (Tail){0} : tail;
}

static const uint8_t *take_stashed(PayloadDecoder *decoder, uint64_t count, size_t each)
{
    uint64_t offset = 0;
    const uint8_t *bytes = take(decoder, 1, sizeof offset);
    if (bytes)
        memcpy(&offset, bytes, sizeof offset);
    decoder->failed |= offset > decoder->spool.size || count > (decoder->spool.size - offset) / each;
    return decoder->failed ? NULL : decoder->spool.bytes + offset;
}

static void report_unknown(PayloadDecoder *decoder, const char *name)
{
    decoder->problem = arena_printf(decoder->arena, "what %s points to could not be recorded", name);
    decoder->code = WARNING_INEXACT_CALL;
}

static void decode_tails(PayloadDecoder *decoder, Value *value, const uint8_t *native);

static void decode_each(PayloadDecoder *decoder, Value *list, const uint8_t *native)
{
    for (uint32_t i = 0; !list->type->flat && i < list->count && !decoder->failed; i++)
        decode_tails(decoder, &list->items[i], native + (size_t)i * list->type->size);
}

static bool is_data(const Type *type, uint64_t count)
{
    bool plain_number = type->kind == KIND_INT || type->kind == KIND_UINT || type->kind == KIND_FLOAT;
    return type->kind == KIND_VOID || (plain_number && count > LONGEST_LIST);
}

static Value decode_elements(PayloadDecoder *decoder, Tail tail, bool as_data)
{
    const Type *type = &decoder->api->types[tail.type];
    const uint8_t *native = (tail.kind == TAIL_STASHED ? take_stashed : take)(decoder, tail.count, type->size);
    Value value = {.kind = VALUE_NULL, .type = type};
    if (!native)
        return value;
    if (type->kind == KIND_CHAR) {
        value.kind = VALUE_STRING;
        value.text = arena_strndup(decoder->arena, (const char *)native, tail.count);
        value.length = tail.count;
    } else if (type->flat && (as_data || is_data(type, tail.count))) {
        value = value_new_data(decoder->arena, ASSET_BLOB, native, tail.count * type->size);
        value.type = type;
    } else if (tail.count <= UINT32_MAX) {
        value = value_list_from_native(decoder->arena, type, native, (uint32_t)tail.count);
        decode_each(decoder, &value, native);
    } else
        decoder->failed = true;
    return value;
}

static Value decode_pointer(PayloadDecoder *decoder, const Field *field, bool outermost);

static Value decode_pointers(PayloadDecoder *decoder, const Field *field, Tail tail)
{
    decoder->failed |= tail.count > MIN(decoder->left.size / sizeof tail, UINT32_MAX);
    Value list = {.kind = VALUE_LIST, .type = field->type, .count = decoder->failed ? 0 : (uint32_t)tail.count};
    list.items = ARENA_NEW(decoder->arena, Value, list.count);
    for (uint32_t i = 0; i < list.count; i++)
        list.items[i] = decode_pointer(decoder, field, false);
    return list;
}

static Value decode_pointer(PayloadDecoder *decoder, const Field *field, bool outermost)
{
    Tail tail = take_tail(decoder);
    for (; tail.kind == TAIL_SKIPPED; tail = take_tail(decoder)) {
        decoder->problem = arena_printf(decoder->arena, "a chained structure of the unknown type %u was left out",
                                        (unsigned)tail.count);
        decoder->code = WARNING_UNKNOWN_STRUCTURE;
    }
    int64_t bias = tail.kind == TAIL_BIAS ? (int64_t)tail.count : 0;
    tail = bias ? take_tail(decoder) : tail;

    const Type *type = &decoder->api->types[tail.type];
    Value value = {.kind = VALUE_NULL, .type = field->type};
    if (tail.kind == TAIL_ELEMENTS && outermost && field->shape == SHAPE_POINTERS)
        value = decode_pointers(decoder, field, tail);
    else if (tail.kind == TAIL_ELEMENTS || tail.kind == TAIL_STASHED)
        value = decode_elements(decoder, tail, bias != 0);
    else if (tail.kind == TAIL_OFFSET)
        value = (Value){.kind = VALUE_OFFSET, .type = field->type, .bits = tail.count};
    else if (tail.kind == TAIL_SPACE)
        value = (Value){.kind = VALUE_SCRATCH, .type = type, .bits = tail.count * type->size};
    else if (tail.kind == TAIL_UNKNOWN)
        report_unknown(decoder, field->name);
    else
        decoder->failed |= tail.kind != TAIL_NULL;
    if (value.kind == VALUE_DATA)
        value.offset = bias;
    return value;
}

static void decode_field(PayloadDecoder *decoder, const Field *field, Value *value, const uint8_t *holder)
{
    const uint8_t *native = holder + field->offset;
    bool has_tail = !field->type->flat || (field->type->kind == KIND_UNION && field->measure);
    if (field->shape > SHAPE_FIXED)
        *value = decode_pointer(decoder, field, true);
    else if (field->shape == SHAPE_VALUE && has_tail)
        decode_tails(decoder, value, native);
    else if (value->kind == VALUE_LIST)
        decode_each(decoder, value, native);
}

static void decode_union(PayloadDecoder *decoder, Value *value, const uint8_t *native)
{
    Tail tail = take_tail(decoder);
    if (tail.kind == TAIL_MEMBER && tail.count < value->type->field_count) {
        const Field *field = &value->type->fields[tail.count];
        value->member = (uint32_t)tail.count;
        value->items[0] = value_field_from_native(decoder->arena, field, native);
        decode_field(decoder, field, value->items, native);
    } else if (tail.kind == TAIL_UNKNOWN)
        report_unknown(decoder, value->type->name);
    else
        decoder->failed |= tail.kind != TAIL_NULL;
}

/* Fills in what a structure or union, read from `native`, points to. */
static void decode_tails(PayloadDecoder *decoder, Value *value, const uint8_t *native)
{
    decoder->failed |= ++decoder->depth > DEEPEST;
    if (value->kind == VALUE_UNION)
        decode_union(decoder, value, native);
    for (uint32_t i = 0; value->kind == VALUE_STRUCT && i < value->count && !decoder->failed; i++)
        decode_field(decoder, &value->type->fields[i], &value->items[i], native);
    decoder->depth--;
}

Call *decode_call(Arena *arena, const Api *api, const Command *command, Span payload, Span spool)
{
    PayloadDecoder decoder = {.arena = arena, .api = api, .left = payload, .spool = spool};
    const uint8_t *native = take(&decoder, 1, command->arguments.size);
    if (!native)
        return NULL;
    Value arguments = value_from_native(arena, &command->arguments, native);
    if (!command->arguments.flat)
        decode_tails(&decoder, &arguments, native);
    Call *call = ARENA_NEW(arena, Call, 1);
    *call = (Call){.command = command, .args = arguments.items, .problem = decoder.problem, .code = decoder.code};
    return decoder.failed ? NULL : call;
}
