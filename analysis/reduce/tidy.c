#include "analysis/reduce/tidy.h"

#include "analysis/reduce/tokens.h"

#include <string.h>

/* A declaration at the top of a file, or a directive. */
typedef struct Declaration {
    TextSpan span;
    char *name; /* null unless it declares just one thing */
    bool is_directive, is_empty_function;
    TextSpan members; /* within the braces of a structure; else empty */
} Declaration;

typedef struct NameIndex {
    GHashTable *used;  /* words, other than in a declaration of themselves */
    GHashTable *empty; /* functions */
} NameIndex;

static Declaration read_directive(const GString *text, CToken hash)
{
    const char *end = strchrnul(text->str + hash.begin, '\n');
    while (*end && (end[-1] == '\\' || (end[-1] == '\r' && end[-2] == '\\')))
        end = strchrnul(end + 1, '\n');
    return (Declaration){.span = {hash.begin, (size_t)(end - text->str)}, .is_directive = true};
}

static CToken closing(const GString *text, CToken token)
{
    for (int depth = 0; token.kind; token = tokens_at(text, token.end)) {
        char mark = token.kind == TOKEN_MARK ? text->str[token.begin] : ' ';
        depth += !!strchr("([{", mark) - !!strchr(")]}", mark);
        if (!depth)
            break;
    }
    return token;
}

static Declaration read_declaration(const GString *text, CToken token)
{
    Declaration found = {.span.begin = token.begin};
    CToken name = {0}, previous = {0};
    bool settled = false, several = false, function = false;
    for (; token.kind && !tokens_is(text, token, ';'); previous = token, token = tokens_at(text, token.end)) {
        char mark = token.kind == TOKEN_MARK ? text->str[token.begin] : ' ';
        several |= mark == ',';
        function |= mark == '(' && !settled;
        settled |= strchr("([=", mark) != NULL;
        name = !settled && token.kind == TOKEN_WORD ? token : name;
        CToken open = token;
        token = closing(text, open);
        if (mark == '{' && function && tokens_is(text, previous, ')')) {
            found.is_empty_function = tokens_at(text, open.end).begin == token.begin;
            break;
        }
        if (mark == '{' && !settled) {
            found.members = (TextSpan){open.end, token.begin};
            name = (CToken){0};
        }
    }
    found.span.end = token.end;
    if (name.kind && !several && !g_str_has_prefix(text->str + name.begin, "_"))
        found.name = tokens_text(text, name);
    return found;
}

static void clear_declaration(void *element)
{
    g_free(((Declaration *)element)->name);
}

static GArray *declarations_of(const GString *text)
{
    GArray *all = g_array_new(false, false, sizeof(Declaration));
    g_array_set_clear_func(all, clear_declaration);
    for (CToken token = tokens_at(text, 0); token.kind;) {
        Declaration one = tokens_is(text, token, '#') ? read_directive(text, token) : read_declaration(text, token);
        g_array_append_val(all, one);
        token = tokens_at(text, one.span.end);
    }
    return all;
}

static bool is_entry(const char *name)
{
    return g_strv_contains((const char *[]){"setup", "frame", "reset", NULL}, name);
}

static void index_text(G_GNUC_UNUSED void *file, void *text, void *user)
{
    NameIndex *names = user;
    g_autoptr(GArray) declarations = declarations_of(text);
    for (guint i = 0; i < declarations->len; i++) {
        const Declaration *one = &g_array_index(declarations, Declaration, i);
        if (one->name && one->is_empty_function && !is_entry(one->name))
            g_hash_table_add(names->empty, g_strdup(one->name));
        for (CToken token = tokens_at(text, one->span.begin), next; token.kind && token.begin < one->span.end;
             token = next) {
            next = tokens_at(text, token.end);
            bool is_member =
                token.begin >= one->members.begin && token.end <= one->members.end && tokens_is(text, next, ';');
            g_autofree char *word = token.kind == TOKEN_WORD && !is_member ? tokens_text(text, token) : NULL;
            if (word && g_strcmp0(word, one->name) != 0)
                g_hash_table_add(names->used, g_steal_pointer(&word));
        }
    }
}

/* `word();` as a whole statement. */
static void find_empty_calls(const GString *text, TextSpan within, const NameIndex *names, GArray *spans)
{
    CToken t[4] = {0};
    for (t[3] = tokens_at(text, within.begin); t[3].kind && t[3].begin < within.end; t[3] = tokens_at(text, t[2].end)) {
        if (t[0].kind == TOKEN_WORD && tokens_is(text, t[1], '(') && tokens_is(text, t[2], ')') &&
            tokens_is(text, t[3], ';')) {
            g_autofree char *callee = tokens_text(text, t[0]);
            if (g_hash_table_contains(names->empty, callee))
                g_array_append_val(spans, ((TextSpan){t[0].begin, t[3].end}));
        }
        memmove(t, t + 1, 3 * sizeof *t);
    }
}

/* `Type word;`, in the structures that hold a program and its uniforms. The first member is the object itself. */
static void find_unused_members(const GString *text, TextSpan members, const NameIndex *names, GArray *spans)
{
    CToken t[4] = {0};
    for (t[3] = tokens_at(text, members.begin); t[3].kind && t[3].begin < members.end;
         t[3] = tokens_at(text, t[2].end)) {
        if (tokens_is(text, t[0], ';') && t[1].kind == TOKEN_WORD && t[2].kind == TOKEN_WORD &&
            tokens_is(text, t[3], ';')) {
            g_autofree char *member = tokens_text(text, t[2]);
            if (!g_hash_table_contains(names->used, member))
                g_array_append_val(spans, ((TextSpan){t[1].begin, t[3].end}));
        }
        memmove(t, t + 1, 3 * sizeof *t);
    }
}

/* Returns whether anything went. */
static bool tidy_text(GString *text, const NameIndex *names)
{
    g_autoptr(GArray) declarations = declarations_of(text);
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(TextSpan));
    for (guint i = 0; i < declarations->len; i++) {
        const Declaration *one = &g_array_index(declarations, Declaration, i);
        if (one->name && !is_entry(one->name) && !g_hash_table_contains(names->used, one->name))
            g_array_append_val(spans, one->span);
        else if (one->members.end && g_str_has_prefix(text->str + one->span.begin, "extern"))
            find_unused_members(text, one->members, names, spans);
        else if (!one->is_directive)
            find_empty_calls(text, one->span, names, spans);
    }
    g_autoptr(GString) tidied = edit_without(text, spans);
    g_string_assign(text, tidied->str);
    return spans->len;
}

static gboolean is_empty_source(void *file, void *text, G_GNUC_UNUSED void *user)
{
    g_autoptr(GArray) declarations = declarations_of(text);
    bool empty = g_str_has_suffix(file, ".c");
    for (guint i = 0; i < declarations->len; i++)
        empty &= g_array_index(declarations, Declaration, i).is_directive;
    return empty;
}

void tidy_texts(Texts *texts)
{
    for (bool changed = true; changed;) {
        g_autoptr(GHashTable) used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GHashTable) empty = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        NameIndex names = {used, empty};
        g_hash_table_foreach(texts, index_text, &names);
        changed = false;
        GHashTableIter walk;
        g_hash_table_iter_init(&walk, texts);
        for (void *text; g_hash_table_iter_next(&walk, NULL, &text);)
            changed |= tidy_text(text, &names);
    }
    g_hash_table_foreach_remove(texts, is_empty_source, NULL);
}
