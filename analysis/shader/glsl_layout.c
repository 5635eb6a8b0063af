#include "analysis/shader/glsl_layout.h"

#include "analysis/shader/glsl_tokens.h"

#include <string.h>

enum { VEC4 = 16, MOST_DEPTH = 16, MOST_DIMENSIONS = 4, MOST_MEMBERS = 1 << 16 };

typedef struct Qualifiers {
    bool std140, std430, row_major;
    int64_t binding, offset; /* -1 for none */
} Qualifiers;

typedef struct GlslParser {
    Arena *arena;
    const GlslToken *at;
    GHashTable *constants, *structures; /* a name to its value plus one; to the token after its brace */
    unsigned depth, members;
    bool failed;
} GlslParser;

/* The room that something takes. */
typedef struct MemberExtent {
    uint32_t size, alignment;
} MemberExtent;

static const GlslToken *take(GlslParser *parser)
{
    parser->failed = parser->failed || parser->at->uncertain || !*parser->at->text;
    return *parser->at->text ? parser->at++ : parser->at;
}

static bool accept(GlslParser *parser, const char *text)
{
    return g_str_equal(parser->at->text, text) && take(parser);
}

static void expect(GlslParser *parser, const char *text)
{
    parser->failed = !accept(parser, text) || parser->failed;
}

static int64_t take_number(GlslParser *parser)
{
    int64_t value = 0;
    parser->failed = !glsl_tokens_evaluate(&parser->at, parser->constants, &value) || value < 0 || parser->failed;
    return value;
}

static void read_layout(GlslParser *parser, Qualifiers *qualifiers)
{
    expect(parser, "(");
    do {
        const char *word = take(parser)->text;
        int64_t value = accept(parser, "=") ? take_number(parser) : 0;
        if (g_strv_contains((const char *[]){"std140", "std430", "shared", "packed", NULL}, word)) {
            qualifiers->std140 = g_str_equal(word, "std140");
            qualifiers->std430 = g_str_equal(word, "std430");
        }
        qualifiers->row_major = g_str_has_suffix(word, "_major") ? *word == 'r' : qualifiers->row_major;
        qualifiers->binding = g_str_equal(word, "binding") ? value : qualifiers->binding;
        qualifiers->offset = g_str_equal(word, "offset") ? value : qualifiers->offset;
        parser->failed = parser->failed || g_str_equal(word, "align");
    } while (!parser->failed && accept(parser, ","));
    expect(parser, ")");
}

static void read_qualifiers(GlslParser *parser, Qualifiers *qualifiers)
{
    static const char *const IDLE[] = {"highp",    "mediump",  "lowp",     "readonly", "writeonly",
                                       "restrict", "coherent", "volatile", "precise",  NULL};
    while (!parser->failed) {
        if (accept(parser, "layout"))
            read_layout(parser, qualifiers);
        else if (g_strv_contains(IDLE, parser->at->text))
            take(parser);
        else
            break;
    }
}

static uint32_t round_up(uint32_t size, uint32_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

static uint32_t padded(const Qualifiers *qualifiers, uint32_t alignment)
{
    return qualifiers->std430 ? alignment : round_up(alignment, VEC4);
}

static bool is_side(char c)
{
    return c >= '2' && c <= '4';
}

static MemberExtent lay_out_numbers(GlslParser *parser, BlockMember *member, const char *type,
                                    const Qualifiers *qualifiers)
{
    const char *shape = type + (strchr("bdiu", *type) != NULL);
    member->rows = member->columns = 1;
    if (g_str_has_prefix(shape, "vec") && is_side(shape[3]) && !shape[4]) {
        member->rows = (uint32_t)(shape[3] - '0');
    } else if (g_str_has_prefix(shape, "mat") && is_side(shape[3]) &&
               (!shape[4] || (shape[4] == 'x' && is_side(shape[5])))) {
        member->columns = (uint32_t)(shape[3] - '0');
        member->rows = (uint32_t)(shape[shape[4] ? 5 : 3] - '0');
    } else if (!g_strv_contains((const char *[]){"float", "double", "int", "uint", "bool", NULL}, type)) {
        parser->failed = true;
    }
    member->kind = *type == 'i' ? KIND_INT : *type == 'u' || *type == 'b' ? KIND_UINT : KIND_FLOAT;
    member->size = member->row_step = *type == 'd' ? 8 : 4;

    bool by_rows = member->columns > 1 && qualifiers->row_major;
    uint32_t length = by_rows ? member->columns : member->rows, alignment = (length == 3 ? 4 : length) * member->size;
    if (member->columns == 1)
        return (MemberExtent){length * member->size, alignment};
    alignment = padded(qualifiers, alignment);
    member->row_step = by_rows ? alignment : member->size;
    member->column_step = by_rows ? member->size : alignment;
    return (MemberExtent){alignment * (by_rows ? member->rows : member->columns), alignment};
}

static MemberExtent read_members(GlslParser *parser, BlockMember *into, const Qualifiers *qualifiers);

static MemberExtent lay_out_type(GlslParser *parser, BlockMember *member, const char *type,
                                 const Qualifiers *qualifiers)
{
    const GlslToken *body = g_hash_table_lookup(parser->structures, type), *after = parser->at;
    if (!body)
        return lay_out_numbers(parser, member, type, qualifiers);
    parser->at = body;
    MemberExtent extent = read_members(parser, member, qualifiers);
    parser->at = after;
    extent.alignment = padded(qualifiers, extent.alignment);
    return (MemberExtent){round_up(extent.size, extent.alignment), extent.alignment};
}

static unsigned read_dimensions(GlslParser *parser, uint32_t *lengths, unsigned count)
{
    while (!parser->failed && count < MOST_DIMENSIONS && accept(parser, "[")) {
        lengths[count++] = g_str_equal(parser->at->text, "]") ? LAYOUT_UNSIZED : (uint32_t)take_number(parser);
        expect(parser, "]");
    }
    return count;
}

/* Wraps the member in arrays, from the innermost out. */
static MemberExtent make_arrays(GlslParser *parser, BlockMember *member, MemberExtent extent, const uint32_t *lengths,
                                unsigned count, const Qualifiers *qualifiers)
{
    while (count-- > 0) {
        if (member->count) {
            BlockMember *inner = memcpy(ARENA_NEW(parser->arena, BlockMember, 1), member, sizeof *member);
            *member = (BlockMember){.name = inner->name, .kind = KIND_STRUCT, .member_count = 1, .members = inner};
            inner->name = "";
        }
        extent.alignment = padded(qualifiers, extent.alignment);
        member->count = lengths[count];
        member->stride = round_up(extent.size, extent.alignment);
        extent.size = member->count == LAYOUT_UNSIZED ? 0 : member->stride * member->count;
    }
    return extent;
}

static MemberExtent read_members(GlslParser *parser, BlockMember *into, const Qualifiers *outer)
{
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(BlockMember));
    MemberExtent whole = {0, 1};
    parser->failed = ++parser->depth > MOST_DEPTH || parser->failed;
    while (!parser->failed && !accept(parser, "}")) {
        Qualifiers qualifiers = *outer;
        qualifiers.offset = -1;
        read_qualifiers(parser, &qualifiers);
        const char *type = take(parser)->text;
        uint32_t of_type[MOST_DIMENSIONS], lengths[2 * MOST_DIMENSIONS];
        unsigned type_count = read_dimensions(parser, of_type, 0);
        do {
            BlockMember member = {.name = arena_printf(parser->arena, "%s", take(parser)->text)};
            unsigned count = read_dimensions(parser, lengths, 0);
            memcpy(lengths + count, of_type, type_count * sizeof *lengths);
            MemberExtent extent = parser->failed ? whole : lay_out_type(parser, &member, type, &qualifiers);
            extent = make_arrays(parser, &member, extent, lengths, count + type_count, &qualifiers);
            member.offset =
                round_up(qualifiers.offset < 0 ? whole.size : (uint32_t)qualifiers.offset, extent.alignment);
            whole = (MemberExtent){member.offset + extent.size, MAX(whole.alignment, extent.alignment)};
            g_array_append_val(members, member);
            parser->failed = ++parser->members > MOST_MEMBERS || parser->failed;
        } while (!parser->failed && accept(parser, ","));
        expect(parser, ";");
    }
    parser->depth--;
    BlockMember *kept = ARENA_NEW(parser->arena, BlockMember, members->len);
    for (guint i = 0; i < members->len; i++)
        kept[i] = g_array_index(members, BlockMember, i);
    into->kind = KIND_STRUCT;
    into->members = kept;
    into->member_count = members->len;
    return whole;
}

static bool is_used(const GlslParser *parser, const char *name)
{
    const GlslToken *token = parser->at;
    while (*token->text && !g_str_equal(token->text, name) && !g_str_equal(token->text, "#"))
        token++;
    return *token->text;
}

static void read_block(GlslParser *parser, BlockKind kind, const Qualifiers *qualifiers, GPtrArray *blocks)
{
    Block *block = ARENA_NEW(parser->arena, Block, 1);
    *block = (Block){kind,
                     {.name = arena_printf(parser->arena, "%s", take(parser)->text)},
                     .binding = (uint32_t)MAX(qualifiers->binding, 0),
                     .guessed = !qualifiers->std140 && !qualifiers->std430};
    expect(parser, "{");
    block->size = read_members(parser, &block->root, qualifiers).size;
    const BlockMember *root = &block->root;
    if (root->member_count && root->members[root->member_count - 1].count == LAYOUT_UNSIZED)
        block->size = LAYOUT_UNSIZED;
    /* An array of blocks fails here, at its bracket. */
    const char *instance = accept(parser, ";") ? NULL : take(parser)->text;
    if (instance)
        expect(parser, ";");
    if (parser->failed)
        return;
    /* A header that many shaders share declares blocks that some of them never read. */
    bool used = instance && is_used(parser, instance);
    for (uint32_t i = 0; !instance && i < root->member_count; i++)
        used = used || is_used(parser, root->members[i].name);
    g_ptr_array_add(blocks, used ? block : NULL);
}

static bool opens_body(const GlslToken *name)
{
    return *name->text && g_str_equal(name[1].text, "{");
}

/* Reads what may bear on a block, if that is what begins here. A block that is never read is added as null. */
static void read_declaration(GlslParser *parser, Qualifiers defaults[], GPtrArray *blocks)
{
    const GlslToken *start = parser->at;
    Qualifiers qualifiers = {.binding = -1};
    bool constant = accept(parser, "const");
    read_qualifiers(parser, &qualifiers);
    if (constant && (accept(parser, "int") || accept(parser, "uint"))) {
        const char *name = take(parser)->text;
        int64_t value = accept(parser, "=") ? take_number(parser) : -1;
        if (!parser->failed && g_str_equal(parser->at->text, ";"))
            g_hash_table_insert(parser->constants, (char *)name, GINT_TO_POINTER((int)MIN(value, INT32_MAX - 1) + 1));
    } else if (accept(parser, "struct") && opens_body(parser->at) && !parser->failed) {
        g_hash_table_insert(parser->structures, (char *)parser->at->text, (GlslToken *)parser->at + 2);
    } else if (g_str_equal(parser->at->text, "uniform") || g_str_equal(parser->at->text, "buffer")) {
        BlockKind kind = *parser->at->text == 'u' ? BLOCK_UNIFORM : BLOCK_STORAGE;
        parser->at = start;
        qualifiers = defaults[kind];
        read_qualifiers(parser, &qualifiers);
        take(parser);
        read_qualifiers(parser, &qualifiers);
        if (accept(parser, ";"))
            defaults[kind] = qualifiers;
        else if (opens_body(parser->at))
            read_block(parser, kind, &qualifiers, blocks);
    }
}

static unsigned count_blocks(const GlslToken *token)
{
    unsigned count = 0;
    for (bool declared = false; *token->text; token++) {
        count += declared && g_str_equal(token->text, "{");
        declared = g_str_equal(token->text, "uniform") || g_str_equal(token->text, "buffer") ||
                   (declared && !strchr(";{", *token->text));
    }
    return count;
}

bool glsl_layout_find_blocks(Arena *arena, const char *text, size_t size, GPtrArray *blocks)
{
    Arena scratch = {0};
    g_autoptr(GArray) tokens = glsl_tokens_read(&scratch, text, size);
    g_autoptr(GHashTable) constants = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) structures = g_hash_table_new(g_str_hash, g_str_equal);
    Qualifiers defaults[] = {[BLOCK_UNIFORM] = {.binding = -1}, [BLOCK_STORAGE] = {.binding = -1}};
    const GlslToken *first = &g_array_index(tokens, GlslToken, 0);
    guint known = blocks->len;
    int depth = 0;
    for (const GlslToken *token = first; *token->text; token++) {
        if (depth == 0 && (token == first || strchr(";}", *token[-1].text)))
            read_declaration(&(GlslParser){arena, token, constants, structures, .depth = 0}, defaults, blocks);
        depth += (*token->text == '{') - (*token->text == '}');
    }
    bool all = blocks->len - known == count_blocks(first);
    while (g_ptr_array_remove(blocks, NULL))
        continue;
    arena_finish(&scratch);
    return all;
}
