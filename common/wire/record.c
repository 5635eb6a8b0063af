#include "common/wire/record.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, SMALLEST_STASH = 16384, LONGEST_CHAIN = 1000 };

/* What every structure of a chain begins with. */
typedef struct Link {
    uint32_t tag;
    const struct Link *next;
} Link;

void *record_writer_extend(Writer *writer, size_t size)
{
    size_t padded = (size + 7) & ~(size_t)7;
    writer->failed |= size > SIZE_MAX / 4;
    if (!writer->failed && (!writer->bytes || padded > writer->capacity - writer->size)) {
        size_t capacity = writer->capacity ? writer->capacity * 2 : FIRST_CAPACITY;
        capacity = capacity < writer->size + padded ? writer->size + padded : capacity;
        uint8_t *bytes = realloc(writer->bytes, capacity);
        writer->failed = !bytes;
        writer->bytes = bytes ? bytes : writer->bytes;
        writer->capacity = bytes ? capacity : writer->capacity;
    }
    if (writer->failed)
        return NULL;
    uint8_t *room = writer->bytes + writer->size;
    if (padded != size)
        memset(room + padded - 8, 0, 8);
    writer->size += padded;
    return room;
}

void record_writer_finish(Writer *writer)
{
    free(writer->bytes);
    writer->bytes = NULL;
    writer->size = writer->capacity = 0;
    writer->failed = false;
}

static void put(Writer *writer, const void *bytes, size_t size)
{
    void *room = record_writer_extend(writer, size);
    if (room && size)
        memcpy(room, bytes, size);
}

static void put_tail(Writer *writer, TailKind kind, const Type *type, uint64_t count)
{
    put(writer, &(Tail){kind, type ? (uint32_t)(type - writer->api->types) : 0, count}, sizeof(Tail));
}

static const void *pointer_in(const void *holder, const Field *field)
{
    const void *pointer;
    memcpy(&pointer, (const char *)holder + field->offset, sizeof pointer);
    return pointer;
}

/* The number in a field, or behind it. */
static uint64_t number_in(const void *holder, const Field *field)
{
    const void *number = field->shape == SHAPE_VALUE ? (const char *)holder + field->offset : pointer_in(holder, field);
    return number ? model_load(field->type, number) : 0;
}

uint64_t record_site_number(const Site *site, FieldId field_name)
{
    int index = model_field(site->type, field_name);
    return index < 0 ? 0 : number_in(site->holder, &site->type->fields[index]);
}

const void *record_site_pointer(const Site *site)
{
    return pointer_in(site->holder, site->field);
}

const void *record_site_holder(const Site *site, const Type *type)
{
    while (site && site->type != type)
        site = site->outer;
    return site ? site->holder : NULL;
}

static void encode_tails(Writer *writer, Site site, size_t copy);

/* The tails of an array of structures or unions whose bytes were put at `copy`. */
static void encode_each(Writer *writer, const Site *outer, const Type *type, const void *elements, uint64_t count,
                        size_t copy)
{
    Site site = {.outer = outer, .command = outer->command, .type = type, .user = outer->user};
    for (; !type->flat && site.index < count && !writer->failed; site.index++) {
        site.holder = (const char *)elements + site.index * type->size;
        encode_tails(writer, site, copy + site.index * type->size);
    }
}

static void encode_elements(Writer *writer, const Site *site, const Type *type, const void *elements, uint64_t count)
{
    size_t size;
    uint64_t offset;
    if (__builtin_mul_overflow(count, type->size, &size))
        put_tail(writer, TAIL_UNKNOWN, NULL, 0);
    else if (type->flat && size >= SMALLEST_STASH && writer->stash) {
        writer->failed = writer->failed || !writer->stash(elements, size, &offset);
        put_tail(writer, TAIL_STASHED, type, count);
        put(writer, &offset, sizeof offset);
    } else {
        put_tail(writer, TAIL_ELEMENTS, type, count);
        size_t copy = writer->size;
        put(writer, elements, size);
        encode_each(writer, site, type, elements, count, copy);
    }
}

static void encode_chain(Writer *writer, const Site *site, const Link *link)
{
    size_t depth = 0;
    for (const Site *outer = site; outer; outer = outer->outer)
        depth++;
    for (; link && depth < LONGEST_CHAIN; link = link->next, depth++) {
        const Type *type = model_tagged(writer->api, link->tag);
        if (type) {
            encode_elements(writer, site, type, link, 1);
            return;
        }
        put_tail(writer, TAIL_SKIPPED, NULL, link->tag);
    }
    put_tail(writer, link ? TAIL_UNKNOWN : TAIL_NULL, NULL, 0);
}

static Extent registry_extent(const Site *site, const void *pointer)
{
    const Field *field = site->field;
    const Field *length = field->length < 0 ? NULL : &site->type->fields[field->length];
    uint64_t count = length ? number_in(site->holder, length) : 1;
    bool negative = length && length->type->kind == KIND_INT && (int64_t)count < 0;
    bool text = field->shape == SHAPE_POINTER && field->type->kind == KIND_CHAR;
    if (field->shape == SHAPE_STRING || (text && negative))
        return (Extent){.kind = EXTENT_COUNT, .count = strlen(pointer)};
    return (Extent){.kind = field->count ? EXTENT_COUNT : EXTENT_UNKNOWN, .count = negative ? 0 : count * field->count};
}

static void encode_pointers(Writer *writer, const Site *site, const Type *type, const void *const *pointers,
                            Extent extent)
{
    put_tail(writer, TAIL_ELEMENTS, type, extent.count);
    for (uint64_t i = 0; i < extent.count && !writer->failed; i++)
        if (pointers[i] && extent.count_behind)
            encode_elements(writer, site, type, pointers[i], extent.count_behind(site, i));
        else if (pointers[i])
            encode_elements(writer, site, type, pointers[i], type->kind == KIND_CHAR ? strlen(pointers[i]) : 1);
        else
            put_tail(writer, TAIL_NULL, NULL, 0);
}

static void encode_pointer(Writer *writer, const Site *site, Extent extent)
{
    const Field *field = site->field;
    const void *pointer = extent.data ? extent.data : record_site_pointer(site);
    const Type *type = extent.type ? extent.type : field->type;
    if (extent.kind == EXTENT_OFFSET) {
        put_tail(writer, TAIL_OFFSET, NULL, (uintptr_t)record_site_pointer(site));
        return;
    }
    if (!pointer || extent.kind == EXTENT_IGNORED) {
        put_tail(writer, TAIL_NULL, NULL, 0);
        return;
    }
    if (field->shape == SHAPE_CHAIN && extent.kind == EXTENT_DEFAULT) {
        encode_chain(writer, site, pointer);
        return;
    }
    if (extent.bias)
        put_tail(writer, TAIL_BIAS, NULL, (uint64_t)extent.bias);
    if (extent.kind == EXTENT_DEFAULT)
        extent = registry_extent(site, pointer);
    bool only_space = writer->skip_outputs || type->kind == KIND_VOID || type->kind == KIND_CHAR;
    if (extent.kind != EXTENT_COUNT)
        put_tail(writer, TAIL_UNKNOWN, NULL, 0);
    else if ((field->flags & ROLE_OUTPUT) && only_space)
        put_tail(writer, TAIL_SPACE, type, extent.count);
    else if (field->shape == SHAPE_POINTERS)
        encode_pointers(writer, site, type, pointer, extent);
    else
        encode_elements(writer, site, type, pointer, extent.count);
}

static void encode_union(Writer *writer, const Site *outer, Extent extent, const void *value, size_t copy);

/* A field whose bytes are in its holder's. */
static void encode_in_place(Writer *writer, const Site *site, Extent extent, size_t copy)
{
    static const uint64_t ZEROS[512];
    const Field *field = site->field;
    const void *value = (const char *)site->holder + field->offset;
    uint32_t count = field->shape == SHAPE_FIXED ? field->count : 1;
    size_t size = (size_t)count * field->type->size;
    if (extent.kind == EXTENT_IGNORED && size <= sizeof ZEROS && !writer->failed) {
        memset(writer->bytes + copy, 0, size);
        value = ZEROS;
    }
    if (field->type->kind == KIND_UNION && field->shape == SHAPE_VALUE && (field->measure || !field->type->flat))
        encode_union(writer, site, extent, value, copy);
    else
        encode_each(writer, site, field->type, value, count, copy);
}

static void encode_field(Writer *writer, const Site *site, size_t holder_copy)
{
    const Field *field = site->field;
    Extent extent = field->measure ? writer->measures[field->measure](site) : (Extent){0};
    if (field->shape > SHAPE_FIXED)
        encode_pointer(writer, site, extent);
    else
        encode_in_place(writer, site, extent, holder_copy + field->offset);
}

static void encode_union(Writer *writer, const Site *outer, Extent extent, const void *value, size_t copy)
{
    const Type *type = outer->field->type;
    if (extent.kind != EXTENT_MEMBER) {
        put_tail(writer, type->flat || extent.kind == EXTENT_IGNORED ? TAIL_NULL : TAIL_UNKNOWN, NULL, 0);
        return;
    }
    put_tail(writer, TAIL_MEMBER, NULL, extent.count);
    encode_field(writer, &(Site){outer, outer->command, type, value, 0, &type->fields[extent.count], outer->user},
                 copy);
}

static void encode_tails(Writer *writer, Site site, size_t copy)
{
    if (site.type->kind == KIND_UNION) { /* in an array, where nothing can say which member it holds */
        put_tail(writer, TAIL_UNKNOWN, NULL, 0);
        return;
    }
    for (uint32_t i = 0; i < site.type->field_count; i++) {
        site.field = &site.type->fields[i];
        if (site.field->shape > SHAPE_FIXED || site.field->measure || !site.field->type->flat)
            encode_field(writer, &site, copy);
    }
}

void record_encode(Writer *writer, const Command *command, const void *arguments)
{
    const Type *type = &command->arguments;
    size_t copy = writer->size;
    put(writer, arguments, type->size);
    if (!type->flat)
        encode_tails(writer, (Site){.command = command, .type = type, .holder = arguments, .user = writer->user}, copy);
}
