#include "analysis/diff/shaders.h"

#include "analysis/shader/text.h"
#include "analysis/util/align.h"
#include "analysis/util/hash.h"
#include "common/util/text.h"

enum { CONTEXT_LINES = 2 };

/* A line of the patch: its sign, and its place among each side's lines that count. */
typedef struct PatchRow {
    char sign;
    uint32_t at[SIDES];
} PatchRow;

static GArray *make_rows(const ShaderText texts[SIDES])
{
    Alignment alignment = {.keys = {(uint64_t *)(void *)texts[0].keys->data, (uint64_t *)(void *)texts[1].keys->data},
                           .counts = {texts[0].keys->len, texts[1].keys->len}};
    g_autofree uint32_t *partners = align_sequences(&alignment);
    GArray *rows = g_array_new(false, false, sizeof(PatchRow));
    for (uint32_t a = 0, b = 0; a < alignment.counts[0] || b < alignment.counts[1];) {
        bool more = a < alignment.counts[0];
        PatchRow row = {(char)(more && partners[a] == ALIGN_NONE ? '-' : more && partners[a] == b ? ' ' : '+'), {a, b}};
        g_array_append_val(rows, row);
        a += row.sign != '+';
        b += row.sign != '-';
    }
    return rows;
}

static uint32_t line_of(const ShaderText *text, uint32_t at)
{
    return text->numbers->len ? g_array_index(text->numbers, guint, MIN(at, text->numbers->len - 1)) + 1 : 1;
}

static bool is_near_change(const GArray *rows, guint index)
{
    for (guint i = index > CONTEXT_LINES ? index - CONTEXT_LINES : 0; i <= index + CONTEXT_LINES && i < rows->len;
         i++) {
        if (g_array_index(rows, PatchRow, i).sign != ' ')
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

static void add_change(Comparison *comparison, const Item *item, const ShaderText texts[SIDES])
{
    g_autoptr(GArray) rows = make_rows(texts);
    g_autoptr(GString) patch = g_string_new(NULL);
    Change change = {.part = item->part};
    Detail detail = {.topic = TOPIC_SHADER, .name = "text", .before = "", .after = ""};
    uint32_t counts[SIDES] = {0};
    for (guint i = 0; i < rows->len; i++) {
        const PatchRow *row = &g_array_index(rows, PatchRow, i);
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
            *(side ? &detail.after : &detail.before) = comparison_text(comparison, "%s", line + strspn(line, " \t"));
        }
    }
    for (int side = 0; side < SIDES; side++)
        change.sites[side].file = comparison_text(comparison, "%s", texts[side].file);
    change.subject = change.sites[0].file;
    detail.patch = patch->len ? arena_strndup(comparison->arena, patch->str, patch->len) : NULL;
    detail.summary = patch->len ? comparison_text(comparison, "-%u +%u lines", counts[0], counts[1])
                                : "the bytes differ, and no line of text does";
    comparison_add_detail(comparison, detail);
    comparison_add_changed(comparison, change);
}

void shaders_compare(Comparison *comparison, const Item *item, const Asset *a, const Asset *b)
{
    if (!comparison_first_time(comparison, hash_pointer(hash_pointer(0, a), b)))
        return;
    ShaderText texts[SIDES];
    for (int side = 0; side < SIDES; side++) {
        const Project *project = comparison->sides[side].source->project;
        g_autoptr(GBytes) bytes = project_read_asset(project, side ? b : a, NULL);
        shader_text_init(&texts[side], project, side ? b : a, bytes);
    }
    /* The shader is a change of its own, apart from any to the call that names it. */
    GArray *of_call = comparison->details;
    g_autoptr(GArray) own = g_array_new(false, false, sizeof(Detail));
    comparison->details = own;
    add_change(comparison, item, texts);
    comparison->details = of_call;
    shader_text_finish(&texts[0]);
    shader_text_finish(&texts[1]);
}
