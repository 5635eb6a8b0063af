/* Shaders, compared by their tokens and shown as a unified diff. A SPIR-V module is shown by the assembly beside it,
 * which counts as much as the module does, since the build uses it once it is edited. */
#include "analysis/diff/align.h"
#include "analysis/diff/comparison.h"
#include "analysis/util/hash.h"
#include "common/project/format.h"
#include "common/util/text.h"

enum { CONTEXT_LINES = 2 };

typedef struct Text {
    char *file; /* relative to the project */
    GStrv lines;
    GArray *numbers, *keys; /* of the lines that hold more than space and comments: the index, and a hash */
    uint64_t hash;
} Text;

static bool is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '.' || c == '%' || (c & 0x80);
}

/* Whether the two would be one token without the space between them. */
static bool would_join(char before, char after, bool in_directive)
{
    if (is_word(before))
        return is_word(after) || (in_directive && after == '(');
    return (after == '=' && strchr("+-*/<>=!&|^", before)) || (before == after && strchr("+-<>&|^#", before));
}

typedef struct Scanner {
    GString *tokens;
    bool assembly, in_comment, in_directive, spaced;
} Scanner;

static void scan_line(Scanner *scanner, const char *line)
{
    GString *out = scanner->tokens;
    bool in_string = false, continued = false, empty = !scanner->in_directive;
    for (const char *at = line; *at; at++) {
        bool glsl = !scanner->assembly;
        if (scanner->in_comment) {
            scanner->in_comment = !g_str_has_prefix(at, "*/");
            at += !scanner->in_comment;
        } else if (!in_string && (glsl ? g_str_has_prefix(at, "//") : *at == ';')) {
            break;
        } else if (!in_string && glsl && g_str_has_prefix(at, "/*")) {
            scanner->in_comment = scanner->spaced = true;
            at++;
        } else if (glsl && *at == '\\' && !at[1]) {
            continued = true;
        } else if (!in_string && g_ascii_isspace(*at)) {
            scanner->spaced = true;
        } else {
            if (scanner->spaced && out->len && would_join(out->str[out->len - 1], *at, scanner->in_directive))
                g_string_append_c(out, ' ');
            scanner->in_directive = scanner->in_directive || (glsl && empty && *at == '#');
            in_string = in_string != (*at == '"' && !glsl);
            g_string_append_c(out, *at);
            scanner->spaced = empty = false;
        }
    }
    if (scanner->in_directive && !continued && !scanner->in_comment) {
        g_string_append_c(out, '\n');
        scanner->in_directive = false;
    }
    scanner->spaced = scanner->spaced || !continued;
}

static void scan(Text *text, const char *bytes, size_t size, bool assembly)
{
    g_autoptr(GString) tokens = g_string_new(NULL);
    g_autofree char *copy = g_strndup(bytes, size);
    /* To a compiler a lone CR ends a line too, and with it a comment. */
    for (char *at = copy; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    text->lines = g_strsplit(copy + text_mark_length(copy), "\n", -1);
    Scanner scanner = {.tokens = tokens, .assembly = assembly};
    for (guint i = 0; text->lines[i]; i++) {
        size_t start = tokens->len;
        scan_line(&scanner, g_strchomp(text->lines[i]));
        start += tokens->str[start] == ' ';
        if (tokens->len > start) {
            g_array_append_val(text->numbers, i);
            g_array_append_vals(text->keys, &(uint64_t){hash_bytes(0, tokens->str + start, tokens->len - start)}, 1);
        }
    }
    /* Whatever follows a NUL is no text, and counts as it is. */
    size_t length = strlen(copy);
    text->hash = hash_bytes(hash_bytes(0, tokens->str, tokens->len), bytes + length, size - length);
}

static void text_init(Text *text, const Project *project, const Asset *asset, GBytes *bytes)
{
    size_t size = 0;
    const char *data = bytes && g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, &size) : "";
    *text = (Text){asset_file(asset), .numbers = g_array_new(false, false, sizeof(guint)),
                   .keys = g_array_new(false, false, sizeof(uint64_t))};
    if (!layout_is_spirv(data, size)) {
        scan(text, data, size, false);
        return;
    }
    g_autofree char *name = g_strconcat(asset->name, FORMAT_ASSEMBLY_ENDING, NULL);
    const Asset assembly = {.kind = ASSET_SHADER, .name = name};
    g_autoptr(GBytes) listing = project_read_asset(project, &assembly, NULL);
    size_t length = listing ? g_bytes_get_size(listing) : 0;
    scan(text, length ? g_bytes_get_data(listing, NULL) : "", length, true);
    text->hash = hash_bytes(text->hash, data, size);
    if (listing) {
        g_free(text->file);
        text->file = asset_file(&assembly);
    }
}

static void text_finish(Text *text)
{
    g_free(text->file);
    g_strfreev(text->lines);
    g_array_unref(text->numbers);
    g_array_unref(text->keys);
}

uint64_t shader_hash(const Project *project, const Asset *asset, GBytes *bytes)
{
    Text text;
    text_init(&text, project, asset, bytes);
    uint64_t hash = text.hash;
    text_finish(&text);
    return hash;
}

/* A line of the patch: its sign, and its place among each side's lines that count. */
typedef struct Row {
    char sign;
    uint32_t at[SIDES];
} Row;

static GArray *make_rows(const Text texts[SIDES])
{
    Alignment alignment = {.keys = {(uint64_t *)(void *)texts[0].keys->data, (uint64_t *)(void *)texts[1].keys->data},
                           .counts = {texts[0].keys->len, texts[1].keys->len}};
    g_autofree uint32_t *partners = align_sequences(&alignment);
    GArray *rows = g_array_new(false, false, sizeof(Row));
    for (uint32_t a = 0, b = 0; a < alignment.counts[0] || b < alignment.counts[1];) {
        bool more = a < alignment.counts[0];
        Row row = {(char)(more && partners[a] == ALIGN_NONE ? '-' : more && partners[a] == b ? ' ' : '+'), {a, b}};
        g_array_append_val(rows, row);
        a += row.sign != '+';
        b += row.sign != '-';
    }
    return rows;
}

static uint32_t line_of(const Text *text, uint32_t at)
{
    return text->numbers->len ? g_array_index(text->numbers, guint, MIN(at, text->numbers->len - 1)) + 1 : 1;
}

static bool is_near_change(const GArray *rows, guint index)
{
    for (guint i = index > CONTEXT_LINES ? index - CONTEXT_LINES : 0; i <= index + CONTEXT_LINES && i < rows->len;
         i++) {
        if (g_array_index(rows, Row, i).sign != ' ')
            return true;
    }
    return false;
}

static void append_line(GString *patch, char sign, const char *line)
{
    g_autofree char *spaced = g_strdelimit(g_strdup(line), "\t", ' ');
    g_autofree char *printable = text_printable(spaced);
    g_string_append_printf(patch, "%c%s\n", sign, printable);
}

static void add_change(Comparison *comparison, const Item *item, const Text texts[SIDES])
{
    g_autoptr(GArray) rows = make_rows(texts);
    g_autoptr(GString) patch = g_string_new(NULL);
    Change change = {.part = item->part};
    Detail detail = {.topic = TOPIC_SHADER, .name = "text", .before = "", .after = ""};
    uint32_t counts[SIDES] = {0};
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        if (!is_near_change(rows, i))
            continue;
        int side = row->sign == '+';
        const char *line = texts[side].lines[line_of(&texts[side], row->at[side]) - 1];
        if (i == 0 || !is_near_change(rows, i - 1))
            g_string_append_printf(patch, "@@ -%u +%u @@\n", line_of(&texts[0], row->at[0]),
                                   line_of(&texts[1], row->at[1]));
        append_line(patch, row->sign, line);
        for (int each = 0; each < SIDES && row->sign != ' ' && !counts[0] && !counts[1]; each++)
            change.sites[each].line = line_of(&texts[each], row->at[each]);
        if (row->sign != ' ' && counts[side]++ == 0) {
            change.sites[side].line = line_of(&texts[side], row->at[side]);
            *(side ? &detail.after : &detail.before) = changes_text(comparison, "%s", line + strspn(line, " \t"));
        }
    }
    for (int side = 0; side < SIDES; side++)
        change.sites[side].file = changes_text(comparison, "%s", texts[side].file);
    change.subject = change.sites[0].file;
    detail.patch = patch->len ? arena_strndup(comparison->arena, patch->str, patch->len) : NULL;
    detail.summary = patch->len ? changes_text(comparison, "-%u +%u lines", counts[0], counts[1])
                                : "the bytes differ, and no line of text does";
    changes_add_detail(comparison, detail);
    changes_from_details(comparison, change);
}

void shader_compare(Comparison *comparison, const Item *item, const Asset *a, const Asset *b)
{
    if (!changes_first_time(comparison, hash_pointer(hash_pointer(0, a), b)))
        return;
    Text texts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const Project *project = comparison->sides[side].source->project;
        g_autoptr(GBytes) bytes = project_read_asset(project, side ? b : a, NULL);
        text_init(&texts[side], project, side ? b : a, bytes);
    }
    /* The shader is a change of its own, apart from any to the call that names it. */
    GArray *of_call = comparison->details;
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(Detail));
    comparison->details = own;
    add_change(comparison, item, texts);
    comparison->details = of_call;
    text_finish(&texts[0]);
    text_finish(&texts[1]);
}
