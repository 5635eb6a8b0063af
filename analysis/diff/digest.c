#include "analysis/diff/digest.h"

#include "analysis/reader/arguments.h"
#include "analysis/util/hash.h"

static DigestDepth depth_of_number(const Item *item, const Type *type)
{
    if (type->kind == KIND_FLOAT || (item->flags & EFFECT_UNIFORM))
        return DEPTH_EXACT;
    return type->kind == KIND_ENUM || type->kind == KIND_FLAGS || type->kind == KIND_HANDLE ? DEPTH_SHAPE : DEPTH_FORM;
}

static uint64_t digest_numbers(const Value *list)
{
    uint8_t room[256];
    size_t size = (size_t)list->count * list->type->size;
    g_autofree uint8_t *larger = size > sizeof room ? g_malloc(size) : NULL;
    value_to_native(list, larger ? larger : room);
    return hash_bytes(0, larger ? larger : room, size);
}

static uint64_t digest_arguments(const DiffInput *input, const Item *item, const Call *call, DigestDepth depth)
{
    uint64_t hash = hash_pointer(0, call->command->canonical);
    for (uint32_t i = 0; i < call->command->arguments.field_count; i++)
        hash = hash_mix(hash, digest_value(input, item, &call->args[i], depth));
    return hash;
}

uint64_t digest_value(const DiffInput *input, const Item *item, const Value *value, DigestDepth depth)
{
    if ((item->flags & ITEM_HAS_MASKED) && g_hash_table_contains(input->masked, value))
        return 0;
    switch (value->kind) {
    case VALUE_NULL:
    case VALUE_SCRATCH:
        return 0;
    case VALUE_NUMBER:
        return depth >= depth_of_number(item, value->type) ? value->bits : 0;
    case VALUE_OFFSET:
    case VALUE_SIZE:
        return depth >= DEPTH_FORM && !(value->kind == VALUE_SIZE && value->asset->kind == ASSET_SHADER)
                   ? arguments_number(input->source, value)
                   : 0;
    case VALUE_OBJECT:
        return input_object(input, input_meant(item, value))->key;
    case VALUE_STRING:
        return hash_bytes(0, value->text, value->length);
    case VALUE_DATA:
        if (depth < (value->asset->kind == ASSET_SHADER ? DEPTH_FORM : DEPTH_EXACT))
            return 0;
        return input_asset_hash(input, value->asset) + (uint64_t)value->offset;
    case VALUE_CALL:
        return digest_arguments(input, item, value->call, depth);
    default:
        break;
    }
    /* A list may have single numbers masked, so it is then hashed a number at a time. */
    if (!(item->flags & ITEM_HAS_MASKED) && arguments_is_numbers(value))
        return depth == DEPTH_EXACT ? digest_numbers(value) : 0;
    uint64_t hash = value->kind == VALUE_UNION ? value->member : 0;
    for (uint32_t i = 0; i < value->count; i++)
        hash = hash_mix(hash, digest_value(input, item, &value->items[i], depth));
    return hash;
}

uint64_t digest_item(const DiffInput *input, const Item *item, DigestDepth depth)
{
    uint64_t hash = item->call ? digest_arguments(input, item, item->call, depth) : 0;
    /* In the set-up the calls that chose a unit or a matrix are left out, so the scope stands for them. */
    hash = hash_text(hash, item->part == PART_SETUP ? item->effect->scope : NULL);
    return hash_mix(hash, depth == DEPTH_EXACT ? item->statement->fingerprint : 0);
}

void digest_run(const DiffInput *input, ItemRun run)
{
    for (uint32_t i = 0; i < run.count; i++) {
        Item *item = run.items[i];
        item->shape = digest_item(input, item, DEPTH_SHAPE);
        item->form = digest_item(input, item, DEPTH_FORM);
        item->full = item->exact = digest_item(input, item, DEPTH_EXACT);
        for (const BlockView *view = item->views; view; view = view->next)
            item->full = hash_mix(item->full, view->hash);
    }
}
