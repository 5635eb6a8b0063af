#include "analysis/diff/values.h"

#include "analysis/diff/blocks.h"
#include "analysis/diff/data.h"
#include "analysis/diff/digest.h"
#include "analysis/diff/numbers.h"
#include "analysis/diff/shaders.h"
#include "analysis/reader/arguments.h"

enum { MOST_VALUE_BYTES = 2000 };

typedef struct ValueWalk {
    Comparison *comparison;
    const Item *items[SIDES];
    GString *path;
} ValueWalk;

static const char *spell(const ValueWalk *walk, const Value *value, const Field *field)
{
    if (!value)
        return "nothing";
    if (value->kind == VALUE_OBJECT)
        return comparison_object_name(walk->comparison, value->object);
    g_autoptr(GString) text = g_string_new(NULL);
    numbers_print(text, walk->comparison->sides[0].api, value, field);
    if (text->len > MOST_VALUE_BYTES)
        g_string_append(g_string_truncate(text, MOST_VALUE_BYTES), "...");
    return comparison_text(walk->comparison, "%s", text->str);
}

static Topic topic_of(const ValueWalk *walk, const Value *value, const Field *field)
{
    unsigned flags = walk->items[0]->flags;
    bool bulk = value->kind == VALUE_DATA || arguments_is_numbers(value);
    if ((flags & EFFECT_UNIFORM) && bulk)
        return TOPIC_UNIFORM;
    if (bulk && field->type->kind == KIND_VOID)
        return TOPIC_DATA;
    if (!bulk && value->kind != VALUE_NUMBER)
        return TOPIC_ARGUMENT;
    const Type *type = value->kind == VALUE_DATA ? field->type : value->type;
    bool quantity = (flags & EFFECT_QUANTITIES) && (type->kind == KIND_INT || type->kind == KIND_UINT);
    if (flags & EFFECT_HOST_WRITE)
        return TOPIC_DATA;
    /* A float that has names is an enumerant. */
    return quantity || (type->kind == KIND_FLOAT && g_str_equal(type->id, type->name)) ? TOPIC_FLOAT : TOPIC_ARGUMENT;
}

static void add_plain(const ValueWalk *walk, const Value *a, const Value *b, const Field *field)
{
    Detail detail = {topic_of(walk, a ? a : b, field), comparison_text(walk->comparison, "%s", walk->path->str),
                     spell(walk, a, field), .after = spell(walk, b, field)};
    if (a && b && a->kind == VALUE_OBJECT && b->kind == VALUE_OBJECT && g_str_equal(detail.before, detail.after))
        detail.summary = comparison_text(walk->comparison, "%s -> another object of that name", detail.before);
    if (a && b && a->kind == VALUE_NUMBER && b->kind == VALUE_NUMBER && a->type->kind == KIND_FLAGS) {
        Value lost = *a, gained = *b;
        lost.bits = a->bits & ~b->bits;
        gained.bits = b->bits & ~a->bits;
        detail.summary =
            comparison_text(walk->comparison, "%s%s%s%s%s", lost.bits ? "loses " : "",
                            lost.bits ? spell(walk, &lost, field) : "", lost.bits && gained.bits ? ", " : "",
                            gained.bits ? "gains " : "", gained.bits ? spell(walk, &gained, field) : "");
    }
    comparison_add_detail(walk->comparison, detail);
}

/* The pointers' own names say nothing. */
static void add_mapped_buffers(const ValueWalk *walk)
{
    Value buffers[SIDES];
    for (int side = 0; side < SIDES; side++)
        buffers[side] = (Value){.kind = VALUE_OBJECT, .object = walk->items[side]->effect->owner};
    g_autoptr(GString) name = g_string_new("mapped buffer");
    add_plain(&(ValueWalk){walk->comparison, {walk->items[0], walk->items[1]}, name}, &buffers[0], &buffers[1], NULL);
}

static bool is_bulk(const Value *value)
{
    return value->kind == VALUE_DATA || arguments_is_numbers(value);
}

static bool is_shader(const Value *value)
{
    return value->kind == VALUE_DATA && value->asset->kind == ASSET_SHADER;
}

static bool compare_as_numbers(const ValueWalk *walk, const Value *a, const Value *b, const Field *field,
                               const NamedBytes *sides)
{
    const Type *type = a->kind == VALUE_LIST ? a->type : b->kind == VALUE_LIST ? b->type : field->type;
    bool untyped = field->type->kind == KIND_VOID;
    if (sides[0].size != sides[1].size || type->kind < KIND_INT || type->kind > KIND_HANDLE ||
        sides[0].size % type->size || (untyped && (type->kind != KIND_FLOAT || walk->items[0]->effect->extent[0])))
        return false;
    Arena scratch = {0};
    uint32_t count = (uint32_t)(sides[0].size / type->size);
    numbers_compare(walk->comparison, topic_of(walk, a, field), walk->path->str,
                    value_list_from_native(&scratch, type, sides[0].bytes, count).items,
                    value_list_from_native(&scratch, type, sides[1].bytes, count).items, count);
    arena_finish(&scratch);
    return true;
}

static void compare_bulk(const ValueWalk *walk, const Value *a, const Value *b, const Field *field)
{
    Comparison *comparison = walk->comparison;
    const Item *first = walk->items[0], *second = walk->items[1];
    g_autoptr(GBytes) before = arguments_bytes(comparison->sides[0].source, a);
    g_autoptr(GBytes) after = arguments_bytes(comparison->sides[1].source, b);
    bool lists = a->kind == VALUE_LIST && b->kind == VALUE_LIST;
    bool equal = before && after && g_bytes_equal(before, after);
    if (equal && (a->kind == VALUE_DATA ? MIN(a->offset, 0) : 0) == (b->kind == VALUE_DATA ? MIN(b->offset, 0) : 0))
        return;
    if (!before || !after || equal || (lists && field->type->kind != KIND_VOID && a->count != b->count)) {
        add_plain(walk, a, b, field);
        return;
    }
    const NamedBytes sides[SIDES] = {
        {g_bytes_get_data(before, NULL), g_bytes_get_size(before), spell(walk, a, field)},
        {g_bytes_get_data(after, NULL), g_bytes_get_size(after), spell(walk, b, field)},
    };
    const Block *const blocks[SIDES] = {first->effect->block, second->effect->block};
    if (blocks[0] && blocks[1] && first->effect->offset == second->effect->offset &&
        blocks_compare_bytes(comparison, blocks, first->effect->offset, sides))
        return;
    const ObjectInfo *buffer = first->effect->owner ? input_object(&comparison->sides[0], first->effect->owner) : NULL;
    if (data_has_explained(buffer) || (first->part == PART_SETUP && buffer && buffer->overwrites) ||
        !compare_as_numbers(walk, a, b, field, sides))
        data_compare(comparison, topic_of(walk, a, field), walk->path->str, first,
                     first->effect->offset == second->effect->offset ? buffer : NULL, sides);
}

static void compare(const ValueWalk *walk, const Value *a, const Value *b, const Field *field);

static void compare_part(const ValueWalk *walk, const Value *a, const Value *b, const Field *field, const char *format,
                         ...) G_GNUC_PRINTF(5, 6);

static void compare_part(const ValueWalk *walk, const Value *a, const Value *b, const Field *field, const char *format,
                         ...)
{
    size_t length = walk->path->len;
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(walk->path, format, arguments);
    va_end(arguments);
    if (a && b)
        compare(walk, a, b, field);
    else
        add_plain(walk, a, b, field);
    g_string_truncate(walk->path, length);
}

static const Value *chained(const Value *pointer)
{
    return pointer && pointer->kind == VALUE_LIST && pointer->count == 1 && pointer->items->kind == VALUE_STRUCT
               ? pointer->items
               : NULL;
}

static const Value *next_in_chain(const Value *link)
{
    for (uint32_t i = 0; i < link->count; i++) {
        if (link->type->fields[i].shape == SHAPE_CHAIN)
            return chained(&link->items[i]);
    }
    return NULL;
}

static void compare_members(const ValueWalk *walk, const Value *a, const Value *b, bool with_chain)
{
    for (uint32_t i = 0; i < a->count; i++) {
        const Field *field = &a->type->fields[a->member + i];
        if (with_chain || field->shape != SHAPE_CHAIN)
            compare_part(walk, &a->items[i], &b->items[i], field, ".%s", field->name);
    }
}

/* The nth structure of its type in one chain is the nth in the other, whatever their order. */
static const Value *like_in_chain(const Value *link, const Value *own, const Value *other)
{
    unsigned earlier = 0;
    for (; own != link; own = next_in_chain(own))
        earlier += own->type == link->type;
    while (other && (other->type != link->type || earlier-- > 0))
        other = next_in_chain(other);
    return other;
}

static void compare_chains(const ValueWalk *walk, const Value *const chains[SIDES], const Field *field)
{
    size_t length = walk->path->len;
    for (int side = 0; side < SIDES; side++) {
        for (const Value *link = chains[side]; link; link = next_in_chain(link)) {
            const Value *like = like_in_chain(link, chains[side], chains[!side]);
            g_string_append_printf(walk->path, "<%s>", link->type->name);
            if (!like)
                add_plain(walk, side ? NULL : link, side ? link : NULL, field);
            else if (side == 0)
                compare_members(walk, link, like, false);
            g_string_truncate(walk->path, length);
        }
    }
}

static void compare_lists(const ValueWalk *walk, const Value *a, const Value *b, const Field *field)
{
    if (a->count == 1 && b->count == 1) {
        compare(walk, a->items, b->items, field);
        return;
    }
    for (uint32_t i = 0; i < MAX(a->count, b->count); i++)
        compare_part(walk, i < a->count ? &a->items[i] : NULL, i < b->count ? &b->items[i] : NULL, field, "[%u]", i);
}

static void compare_arguments(const ValueWalk *walk, const Call *a, const Call *b, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const Field *field = &a->command->arguments.fields[i];
        compare_part(walk, &a->args[i], &b->args[i], field, "%s%s", walk->path->len ? "." : "", field->name);
    }
}

static void compare(const ValueWalk *walk, const Value *a, const Value *b, const Field *field)
{
    const DiffInput *sides = walk->comparison->sides;
    bool has_masked = (walk->items[0]->flags | walk->items[1]->flags) & ITEM_HAS_MASKED;
    if (digest_value(&sides[0], walk->items[0], a, DEPTH_EXACT) ==
        digest_value(&sides[1], walk->items[1], b, DEPTH_EXACT))
        return;
    bool alike = a->kind == b->kind && (a->type == b->type || a->kind == VALUE_LIST);
    if (alike && a->kind == VALUE_OBJECT && (walk->items[0]->flags & walk->items[1]->flags & EFFECT_MAPPED))
        add_mapped_buffers(walk);
    else if (is_shader(a) && is_shader(b))
        shaders_compare(walk->comparison, walk->items[0], a->asset, b->asset);
    else if (field->shape == SHAPE_CHAIN && (chained(a) || a->kind == VALUE_NULL) &&
             (chained(b) || b->kind == VALUE_NULL))
        compare_chains(walk, (const Value *[]){chained(a), chained(b)}, field);
    else if (is_bulk(a) && is_bulk(b) &&
             !(has_masked && alike && a->kind == VALUE_LIST && field->type->kind != KIND_VOID))
        compare_bulk(walk, a, b, field);
    else if (alike && a->kind == VALUE_LIST)
        compare_lists(walk, a, b, field);
    else if (alike && (a->kind == VALUE_STRUCT || (a->kind == VALUE_UNION && a->member == b->member)))
        compare_members(walk, a, b, true);
    else if (alike && a->kind == VALUE_CALL && a->call->command == b->call->command)
        compare_arguments(walk, a->call, b->call, a->call->command->parameter_count);
    else if (!value_equal(a, b))
        add_plain(walk, a, b, field);
}

/* The value of a uniform goes by the uniform's name, be it one array or several arguments. Returns how many of the
 * arguments are left to compare. */
static uint32_t compare_uniform(const ValueWalk *walk, const Call *a, const Call *b)
{
    const DiffInput *sides = walk->comparison->sides;
    uint32_t count = a->command->parameter_count, first = count;
    const Object *uniform = NULL, *other = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (a->command->arguments.fields[i].type->object_class) {
            uniform = value_object(&a->args[i]);
            other = value_object(&b->args[i]);
            first = i + 1;
        }
    }
    if (!uniform || !other || !uniform->parent || first == count ||
        input_object(&sides[0], uniform)->key != input_object(&sides[1], other)->key)
        return a->command->arguments.field_count;

    const char *name = comparison_object_name(walk->comparison, uniform);
    bool scalars = true;
    for (uint32_t i = first; i < count; i++)
        scalars = scalars && a->args[i].kind == VALUE_NUMBER && b->args[i].kind == VALUE_NUMBER;
    if (scalars)
        numbers_compare(walk->comparison, TOPIC_UNIFORM, name, a->args + first, b->args + first, count - first);
    else
        compare_part(walk, &a->args[count - 1], &b->args[count - 1], &a->command->arguments.fields[count - 1], "%s",
                     name);
    return scalars ? first : count - 1;
}

void values_compare_calls(Comparison *comparison, const Item *a, const Item *b)
{
    g_autoptr(GString) path = g_string_new(NULL);
    ValueWalk walk = {comparison, {a, b}, path};
    uint32_t count = a->flags & EFFECT_UNIFORM ? compare_uniform(&walk, a->call, b->call) : UINT32_MAX;
    count = MIN(count, MIN(a->call->command->arguments.field_count, b->call->command->arguments.field_count));
    compare_arguments(&walk, a->call, b->call, count);
}
