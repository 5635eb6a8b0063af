#include "analysis/diff/blocks.h"

#include "analysis/diff/numbers.h"
#include "analysis/util/hash.h"

enum { MOST_DETAILS = 64, MOST_NUMBERS = 16 };

typedef struct BlockWalk {
    Comparison *comparison;
    NamedBytes sides[SIDES]; /* from the start of the block; zeros lie beyond */
    GString *path;
    uint8_t *covered; /* for each byte of the first side, whether a member holds it; may be null */
    uint64_t origin;  /* if not 0, a member that differs is reported once for each value of this */
    uint32_t members; /* that differ */
} BlockWalk;

static const Type *number_type(const BlockMember *member)
{
    static const Type TYPES[] = {
        {.name = "float", .id = "float", .kind = KIND_FLOAT, .size = 4},
        {.name = "double", .id = "double", .kind = KIND_FLOAT, .size = 8},
        {.name = "int64_t", .id = "int64_t", .kind = KIND_INT, .size = 8},
        {.name = "uint64_t", .id = "uint64_t", .kind = KIND_UINT, .size = 8},
    };
    if (member->kind == KIND_FLOAT && member->size >= 4)
        return &TYPES[member->size == 8];
    return &TYPES[member->kind == KIND_INT ? 2 : 3];
}

static void load_numbers(BlockWalk *walk, int side, const BlockMember *member, uint64_t at, Value *numbers)
{
    const Type stored = {.kind = member->kind == KIND_INT ? KIND_INT : KIND_UINT, .size = member->size};
    for (uint32_t i = 0; i < member->rows * member->columns; i++) {
        uint64_t offset = at + i / member->rows * member->column_step + i % member->rows * member->row_step;
        bool inside = offset + member->size <= walk->sides[side].size;
        numbers[i] = (Value){.kind = VALUE_NUMBER, .type = number_type(member)};
        numbers[i].bits = inside ? model_load(&stored, walk->sides[side].bytes + offset) : 0;
        if (inside && side == 0 && walk->covered)
            memset(walk->covered + offset, 1, member->size);
    }
}

static void compare_numbers(BlockWalk *walk, const BlockMember *a, const BlockMember *b, const uint64_t at[SIDES])
{
    Value numbers[SIDES][MOST_NUMBERS];
    uint32_t count = a->rows * a->columns;
    if (count > MOST_NUMBERS)
        return;
    load_numbers(walk, 0, a, at[0], numbers[0]);
    load_numbers(walk, 1, b, at[1], numbers[1]);
    uint64_t hash = hash_mix(walk->origin, at[0]);
    bool differs = false;
    for (uint32_t i = 0; i < count; i++) {
        differs = differs || numbers[0][i].bits != numbers[1][i].bits;
        hash = hash_mix(hash_mix(hash, numbers[0][i].bits), numbers[1][i].bits);
    }
    if (differs && (!walk->origin || comparison_first_time(walk->comparison, hash)) && ++walk->members <= MOST_DETAILS)
        numbers_compare(walk->comparison, TOPIC_UNIFORM, walk->path->str, numbers[0], numbers[1], count);
}

static void compare_member(BlockWalk *walk, const BlockMember *a, const BlockMember *b, const uint64_t base[SIDES]);

static void compare_element(BlockWalk *walk, const BlockMember *a, const BlockMember *b, const uint64_t at[SIDES])
{
    if (a->kind != KIND_STRUCT) {
        compare_numbers(walk, a, b, at);
        return;
    }
    for (uint32_t i = 0; i < a->member_count; i++) {
        const BlockMember *member = &a->members[i], *other = i < b->member_count ? &b->members[i] : NULL;
        for (uint32_t j = 0; b->members && j < b->member_count; j++) {
            if (other && g_str_equal(member->name, other->name))
                break;
            other = g_str_equal(member->name, b->members[j].name) ? &b->members[j] : other;
        }
        if (other)
            compare_member(walk, member, other, at);
    }
}

static bool is_same_range(const BlockWalk *walk, const uint64_t at[SIDES], uint64_t size)
{
    return at[0] + size <= walk->sides[0].size && at[1] + size <= walk->sides[1].size &&
           memcmp(walk->sides[0].bytes + at[0], walk->sides[1].bytes + at[1], size) == 0;
}

/* A member whose type differs comes of a change to the shader, which is reported there. */
static void compare_member(BlockWalk *walk, const BlockMember *a, const BlockMember *b, const uint64_t base[SIDES])
{
    if (a->kind != b->kind || a->size != b->size || a->rows != b->rows || a->columns != b->columns ||
        !a->count != !b->count)
        return;
    size_t length = walk->path->len;
    g_string_append_printf(walk->path, "%s%s", length && *a->name ? "." : "", a->name);
    size_t named = walk->path->len;
    uint64_t at[SIDES] = {base[0] + a->offset, base[1] + b->offset};
    if (!a->count)
        compare_element(walk, a, b, at);
    for (uint32_t i = 0; a->stride && b->stride && i < MIN(a->count, b->count) &&
                         (at[0] < walk->sides[0].size || at[1] < walk->sides[1].size);
         i++, at[0] += a->stride, at[1] += b->stride) {
        if (is_same_range(walk, at, MAX(a->stride, b->stride)))
            continue;
        g_string_append_printf(walk->path, "[%u]", i);
        compare_element(walk, a, b, at);
        g_string_truncate(walk->path, named);
    }
    g_string_truncate(walk->path, length);
}

static void compare_blocks(BlockWalk *walk, const Block *a, const Block *b)
{
    g_autoptr(GString) path = g_string_new(NULL);
    walk->path = path;
    compare_element(walk, &a->root, &b->root, (const uint64_t[]){0, 0});
    if (walk->members > MOST_DETAILS) {
        const char *summary = comparison_text(walk->comparison, "%u more members differ", walk->members - MOST_DETAILS);
        comparison_add_detail(walk->comparison, (Detail){TOPIC_UNIFORM, "...", "...", "...", .summary = summary});
    }
}

bool blocks_compare_bytes(Comparison *comparison, const Block *const blocks[SIDES], uint64_t offset,
                          const NamedBytes sides[SIDES])
{
    if (sides[0].size != sides[1].size || offset > UINT16_MAX)
        return false;
    uint64_t size = offset + sides[0].size;
    g_autofree uint8_t *room = g_malloc0(2 * size);
    memcpy(room + offset, sides[0].bytes, sides[0].size);
    memcpy(room + size + offset, sides[1].bytes, sides[1].size);
    BlockWalk walk = {comparison, {{room, size, NULL}, {room + size, size, NULL}}, .covered = NULL};
    guint known = comparison->details->len;
    compare_blocks(&walk, blocks[0], blocks[1]);
    return comparison->details->len > known;
}

/* A write that is on one side only has been reported as a call. */
static bool is_lone_call(const Item *writer)
{
    return writer && writer->part == PART_FRAME && !writer->partner && !(writer->flags & EFFECT_SKIP);
}

static ChangeSite site_of(Comparison *comparison, const Item *action, const Item *writer)
{
    ChangeSite site = comparison_site(comparison, action);
    if (writer) {
        site.file = comparison_site(comparison, writer).file;
        site.line = writer->statement->place.line;
    }
    return site;
}

static void explain_view(Comparison *comparison, G_GNUC_UNUSED const Item *const actions[SIDES], const BlockView *a,
                         const BlockView *b)
{
    if (a->offset != b->offset || a->buffer->partner != b->buffer ||
        (!a->buffer->effects->read_anywhere && !b->buffer->effects->read_anywhere) ||
        !comparison_first_time(comparison, hash_pointer(hash_pointer(hash_pointer(0, a->bytes), b->bytes), a->block)))
        return;
    g_autofree uint8_t *covered = g_malloc0(a->size + 1);
    compare_blocks(&(BlockWalk){comparison, {{a->bytes, a->size, NULL}, {b->bytes, b->size, NULL}}, .covered = covered},
                   a->block, b->block);
    g_array_set_size(comparison->details, 0);
    for (uint64_t i = 0; i < a->size; i++) {
        if (covered[i] && (i >= b->size || a->bytes[i] != b->bytes[i]))
            data_explain(a->buffer, a->offset + i);
    }
}

static void compare_view(Comparison *comparison, const Item *const actions[SIDES], const BlockView *a,
                         const BlockView *b)
{
    uint64_t origin = hash_pointer(hash_pointer(hash_mix(hash_pointer(0, a->buffer), a->offset), a->writer), b->writer);
    if (!comparison_first_time(comparison, hash_pointer(hash_mix(hash_mix(origin, a->hash), b->hash), a->block)))
        return;
    compare_blocks(&(BlockWalk){comparison, {{a->bytes, a->size, NULL}, {b->bytes, b->size, NULL}}, .origin = origin},
                   a->block, b->block);
    if (comparison->details->len)
        comparison_add_changed(
            comparison,
            (Change){
                .part = a->writer && b->writer && a->writer->part == b->writer->part ? a->writer->part : PART_FRAME,
                .subject =
                    comparison_text(comparison, "block %s in %s", a->block->root.name, a->buffer->object->c_name),
                .sites = {site_of(comparison, actions[0], a->writer), site_of(comparison, actions[1], b->writer)}});
}

static bool is_same_binding(const Block *a, const Block *b)
{
    return a->kind == b->kind && a->set == b->set && a->binding == b->binding;
}

typedef void BlockViewVisitor(Comparison *comparison, const Item *const actions[SIDES], const BlockView *a,
                              const BlockView *b);

static void visit_differing_views(Comparison *comparison, const Item *a, const Item *b, BlockViewVisitor *visit)
{
    const BlockView *in_step = b->views;
    for (const BlockView *view = a->views; view; view = view->next) {
        const BlockView *other = in_step && is_same_binding(view->block, in_step->block) ? in_step : b->views;
        while (other && !is_same_binding(view->block, other->block))
            other = other->next;
        if (other && view->hash != other->hash && !is_lone_call(view->writer) && !is_lone_call(other->writer))
            visit(comparison, (const Item *[]){a, b}, view, other);
        in_step = other ? other->next : NULL;
    }
}

void blocks_explain_views(Comparison *comparison, ItemRun run)
{
    for (uint32_t i = 0; i < run.count; i++) {
        if (run.items[i]->partner)
            visit_differing_views(comparison, run.items[i], run.items[i]->partner, explain_view);
    }
}

void blocks_compare_views(Comparison *comparison, const Item *a, const Item *b)
{
    visit_differing_views(comparison, a, b, compare_view);
}
