#include "analysis/reduce/edit.h"

#include "analysis/reduce/tokens.h"
#include "common/util/text.h"

#include <string.h>

static void free_text(void *text)
{
    g_string_free(text, true);
}

Texts *edit_new_texts(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_text);
}

static int by_begin(const void *a, const void *b, void *units)
{
    uint32_t x = units_at(units, *(const guint *)a)->place.begin, y = units_at(units, *(const guint *)b)->place.begin;
    return (x > y) - (x < y);
}

static GArray *units_in(const Units *units, const char *file)
{
    GArray *indices = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < units->list->len; i++)
        if (!units_at(units, i)->fixed && !strcmp(units_at(units, i)->place.file, file))
            g_array_append_val(indices, i);
    g_array_sort_with_data(indices, by_begin, (Units *)units);
    return indices;
}

static void define_switches(GString *out, const Units *units, const char *switches)
{
    g_string_append_printf(out, "\n#include <stdio.h>\nchar frame2c_cut[%u];\n", units->list->len + 1);
    g_string_append(out, "__attribute__((constructor)) static void frame2c_read_cut(void)\n{\n    FILE *file = fopen(");
    text_append_literal(out, switches, strlen(switches));
    g_string_append(out, ", \"rb\");\n    if (file && fread(frame2c_cut, 1, sizeof frame2c_cut, file))\n"
                         "        fclose(file);\n}\n");
}

Texts *edit_add_switches(Texts *texts, const Units *units, const char *switches)
{
    Texts *edited = edit_new_texts();
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, texts);
    for (void *file, *value; g_hash_table_iter_next(&walk, &file, &value);) {
        const GString *text = value;
        g_autoptr(GArray) indices = units_in(units, file);
        GString *out = g_string_new(indices->len ? "extern char frame2c_cut[];\n#line 1\n" : "");
        size_t done = text_mark_length(text->str);
        for (guint i = 0; i < indices->len; i++) {
            guint index = g_array_index(indices, guint, i);
            size_t begin = units_at(units, index)->place.begin;
            g_string_append_len(out, text->str + done, (gssize)(begin - done));
            g_string_append_printf(out, "if (frame2c_cut[%u]) {} else ", index);
            done = begin;
        }
        g_string_append_len(out, text->str + done, (gssize)(text->len - done));
        if (!strcmp(file, units->source->files->pdata[0]))
            define_switches(out, units, switches);
        g_hash_table_insert(edited, g_strdup(file), out);
    }
    return edited;
}

static size_t line_start(const GString *text, size_t offset)
{
    while (offset && text->str[offset - 1] != '\n')
        offset--;
    return offset;
}

static bool is_blank(const GString *text, size_t begin, size_t end)
{
    return begin + strspn(text->str + begin, " \t\r\n") >= end;
}

/* Where the comment begins that fills the lines just above this one, or else this line. */
static size_t comment_above(const GString *text, size_t line)
{
    for (size_t above = line; above;) {
        size_t below = above;
        above = line_start(text, above - 1);
        const char *first = text->str + above + strspn(text->str + above, " \t");
        if (is_blank(text, above, below) || (*first != '/' && *first != '*'))
            break;
        if (*first == '/' && tokens_at(text, above).begin >= line)
            line = above;
    }
    return line;
}

/* Whether a statement here is one of a list, and not the body of an `if` or a loop, or what a label stands before. */
static bool is_listed(const GString *text, size_t offset, CToken *last)
{
    for (CToken next; (next = tokens_at(text, last->end)).kind && next.begin < offset;)
        *last = next;
    if (last->kind != TOKEN_MARK || !strchr("):", text->str[last->begin])) {
        g_autofree char *word = tokens_text(text, *last);
        return strcmp(word, "else") != 0 && strcmp(word, "do") != 0;
    }
    /* The end of a directive, such as a #define of a macro with parameters. */
    return tokens_is(text, tokens_at(text, line_start(text, last->begin)), '#');
}

static void squeeze_blank_lines(GString *text)
{
    static GRegex *runs, *edges;
    runs = runs ? runs : g_regex_new("(\r?\n\r?\n)(?:\r?\n)+", G_REGEX_RAW, 0, NULL);
    edges = edges ? edges : g_regex_new("(?<=\\{)\r?\n(?=\r?\n)|(?<=\n)\r?\n(?=\\}|\\z)", G_REGEX_RAW, 0, NULL);
    g_autofree char *single = g_regex_replace(runs, text->str, -1, 0, "\\1", 0, NULL);
    g_autofree char *trimmed = g_regex_replace_literal(edges, single, -1, 0, "", 0, NULL);
    g_string_assign(text, trimmed);
}

GString *edit_without(const GString *text, const GArray *spans)
{
    GString *out = g_string_new("");
    size_t done = 0;
    CToken last = {0};
    for (guint i = 0; i < spans->len; i++) {
        TextSpan span = g_array_index(spans, TextSpan, i);
        if (span.begin < done)
            continue;
        bool listed = is_listed(text, span.begin, &last);
        size_t line = line_start(text, span.begin),
               line_end = (size_t)(strchrnul(text->str + span.end, '\n') - text->str);
        /* A comment after it on its line goes too, if it ends there. */
        g_autoptr(GString) rest = g_string_new_len(text->str + span.end, (gssize)(line_end - span.end));
        bool ends_line = tokens_at(g_string_append(rest, "\n;"), 0).begin == rest->len - 1;
        if (listed && is_blank(text, line, span.begin) && ends_line)
            span = (TextSpan){MAX(done, comment_above(text, line)), MIN(line_end + 1, text->len)};
        g_string_append_len(out, text->str + done, (gssize)(span.begin - done));
        g_string_append(out, listed ? "" : "{}");
        done = span.end;
    }
    g_string_append_len(out, text->str + done, (gssize)(text->len - done));
    if (spans->len)
        squeeze_blank_lines(out);
    return out;
}

Texts *edit_cut(Texts *texts, const Units *units, const bool *gone)
{
    Texts *edited = edit_new_texts();
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, texts);
    for (void *file, *text; g_hash_table_iter_next(&walk, &file, &text);) {
        g_autoptr(GArray) indices = units_in(units, file);
        g_autoptr(GArray) spans = g_array_new(false, false, sizeof(TextSpan));
        for (guint i = 0; i < indices->len; i++) {
            Place place = units_at(units, g_array_index(indices, guint, i))->place;
            if (gone[g_array_index(indices, guint, i)])
                g_array_append_val(spans, ((TextSpan){place.begin, place.end}));
        }
        g_hash_table_insert(edited, g_strdup(file), edit_without(text, spans));
    }
    return edited;
}

GHashTable *edit_literals(Texts *texts)
{
    GHashTable *literals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, texts);
    for (void *text; g_hash_table_iter_next(&walk, NULL, &text);)
        for (CToken token = tokens_at(text, 0); token.kind; token = tokens_at(text, token.end))
            if (token.kind == TOKEN_LITERAL && token.end - token.begin > 2)
                g_hash_table_add(literals, tokens_text(text, (CToken){token.kind, token.begin + 1, token.end - 1}));
    return literals;
}
