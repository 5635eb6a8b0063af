#include "analysis/shader/glsl_tokens.h"

#include <string.h>

enum { MOST_DEPTH = 32, MOST_TOKENS = 1 << 22 };

/* One #if and what has come of it. */
typedef struct GlslBranch {
    bool active, taken, uncertain;
} GlslBranch;

typedef struct Preprocessor {
    Arena *arena;
    GHashTable *macros; /* a name to its tokens; an uncertain first token makes the macro uncertain */
    GArray *branches;
    GArray *unexpanded; /* the tokens of the macros that have parameters */
} Preprocessor;

static bool is(const GlslToken *token, const char *text)
{
    return g_str_equal(token->text, text);
}

static int precedence_of(const GlslToken *token)
{
    static const char *const LEVELS[][5] = {{"||"},     {"&&"},    {"==", "!="}, {"<", ">", "<=", ">="},
                                            {"+", "-"}, {"*", "/"}};
    for (size_t level = 0; level < COUNT_OF(LEVELS); level++) {
        if (g_strv_contains(LEVELS[level], token->text))
            return (int)level + 1;
    }
    return 0;
}

static int64_t apply(const char *sign, int64_t a, int64_t b)
{
    switch (sign[0]) {
    case '|':
        return a || b;
    case '&':
        return a && b;
    case '=':
    case '!':
        return (a == b) == (sign[0] == '=');
    case '<':
        return a < b + (sign[1] == '=');
    case '>':
        return a + (sign[1] == '=') > b;
    case '/':
        return b ? a / b : 0;
    default:
        return (int32_t)(sign[0] == '+' ? a + b : sign[0] == '-' ? a - b : a * b);
    }
}

static bool evaluate(const GlslToken **at, GHashTable *constants, int64_t *value, int least, unsigned depth)
{
    const GlslToken *first = *at;
    if (!*first->text || first->uncertain || depth > MOST_DEPTH)
        return false;
    (*at)++;
    if (is(first, "(")) {
        if (!evaluate(at, constants, value, 1, depth + 1) || !is(*at, ")"))
            return false;
        (*at)++;
    } else if (is(first, "!") || is(first, "-")) {
        if (!evaluate(at, constants, value, INT8_MAX, depth + 1))
            return false;
        *value = is(first, "!") ? !*value : -*value;
    } else if (g_ascii_isdigit(*first->text)) {
        *value = (int32_t)g_ascii_strtoll(first->text, NULL, 0);
    } else {
        *value = constants ? GPOINTER_TO_INT(g_hash_table_lookup(constants, first->text)) - 1 : 0;
        if (*value < 0 || !(g_ascii_isalpha(*first->text) || *first->text == '_'))
            return false;
    }
    for (int level; (level = precedence_of(*at)) >= least;) {
        const char *sign = (*at)++->text;
        int64_t right = 0;
        if (!evaluate(at, constants, &right, level + 1, depth + 1))
            return false;
        *value = apply(sign, *value, right);
    }
    return true;
}

bool glsl_tokens_evaluate(const GlslToken **at, GHashTable *constants, int64_t *value)
{
    return evaluate(at, constants, value, 1, 0);
}

static void add(GArray *tokens, const char *text, bool uncertain)
{
    g_array_append_vals(tokens, &(GlslToken){text, uncertain}, 1);
}

/* Splits one line, which runs on through comments and backslashes, and returns where the next begins. */
static const char *split_line(Arena *arena, const char *at, GArray *tokens)
{
    g_array_set_size(tokens, 0);
    while (*at && *at != '\n') {
        size_t length = 0;
        if (g_str_has_prefix(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
        } else if (*at == '\\') {
            at += 1 + strspn(at + 1, "\r");
            at += *at == '\n';
        } else if (!g_ascii_isgraph(*at)) {
            at++;
        } else {
            while (g_ascii_isalnum(at[length]) || at[length] == '_')
                length++;
            bool pair = (strchr("<>=!", *at) && at[1] == '=') || (strchr("&|", *at) && at[1] == *at);
            /* A macro with parameters keeps its parenthesis in its name, so that it is never put in. */
            bool defines = tokens->len == 2 && is(&g_array_index(tokens, GlslToken, 1), "define");
            length = length ? length + (defines && at[length] == '(') : 1U + pair;
            add(tokens, arena_strndup(arena, at, length), false);
            at += length;
        }
    }
    add(tokens, "", false);
    return at + (*at == '\n');
}

static bool is_drivers(const char *name)
{
    return g_str_has_prefix(name, "GL_") || g_str_has_prefix(name, "__");
}

static void expand(const Preprocessor *preprocessor, const GlslToken *token, GArray *out, bool uncertain,
                   unsigned depth)
{
    for (; *token->text && out->len < MOST_TOKENS; token++) {
        bool asks = is(token, "defined") && *token[1].text;
        const GlslToken *name = !asks ? token : is(token + 1, "(") && *token[2].text ? token + 2 : token + 1;
        const GlslToken *macro = g_hash_table_lookup(preprocessor->macros, name->text);
        bool unsure = uncertain || (macro ? macro->uncertain : is_drivers(name->text));
        if (asks) {
            add(out, macro ? "1" : "0", unsure);
            token = name + (name == token + 2 && is(name + 1, ")"));
        } else if (macro && depth < MOST_DEPTH) {
            expand(preprocessor, macro, out, unsure, depth + 1);
        } else {
            add(out, token->text, unsure);
        }
    }
}

static void decide(const Preprocessor *preprocessor, GlslBranch *branch, const GlslToken *condition, bool negated)
{
    g_autoptr(GArray) expanded = g_array_new(false, false, sizeof(GlslToken));
    expand(preprocessor, condition, expanded, false, 0);
    add(expanded, "", false);
    const GlslToken *at = &g_array_index(expanded, GlslToken, 0);
    int64_t value = 0;
    bool known = glsl_tokens_evaluate(&at, NULL, &value) && !*at->text;
    branch->uncertain = branch->uncertain || (!known && !branch->taken);
    branch->active = !branch->taken && (!known || (value != 0) != negated);
    branch->taken = branch->taken || (known && branch->active);
}

/* The state of all the open branches together. */
static GlslBranch state_of(const Preprocessor *preprocessor)
{
    GlslBranch state = {.active = true};
    for (guint i = 0; i < preprocessor->branches->len; i++) {
        state.active = state.active && g_array_index(preprocessor->branches, GlslBranch, i).active;
        state.uncertain = state.uncertain || g_array_index(preprocessor->branches, GlslBranch, i).uncertain;
    }
    return state;
}

static void obey(Preprocessor *preprocessor, const GlslToken *word, guint count)
{
    GArray *branches = preprocessor->branches;
    GlslBranch state = state_of(preprocessor);
    if (g_str_has_prefix(word->text, "if"))
        g_array_set_size(branches, branches->len + 1);
    GlslBranch *branch = branches->len ? &g_array_index(branches, GlslBranch, branches->len - 1) : NULL;
    if (branch && (is(word, "if") || is(word, "elif"))) {
        decide(preprocessor, branch, word + 1, false);
    } else if (branch && (is(word, "ifdef") || is(word, "ifndef"))) {
        decide(preprocessor, branch, (GlslToken[]){{"defined", false}, word[1], {"", false}}, is(word, "ifndef"));
    } else if (branch && is(word, "else")) {
        branch->active = !branch->taken;
    } else if (branch && is(word, "endif")) {
        g_array_set_size(branches, branches->len - 1);
    } else if (state.active && is(word, "undef") && !state.uncertain) {
        g_hash_table_remove(preprocessor->macros, word[1].text);
    } else if (state.active && (is(word, "define") || is(word, "undef")) && *word[1].text) {
        GlslToken *body =
            memcpy(ARENA_NEW(preprocessor->arena, GlslToken, count), word + 2, (count - 2) * sizeof(GlslToken));
        for (const GlslToken *token = body; strchr(word[1].text, '(') && *token->text; token++)
            add(preprocessor->unexpanded, token->text, true);
        body->uncertain = state.uncertain;
        g_hash_table_insert(preprocessor->macros, (char *)word[1].text, body);
    }
}

GArray *glsl_tokens_read(Arena *arena, const char *text, size_t size)
{
    g_autoptr(GHashTable) macros = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) branches = g_array_new(false, true, sizeof(GlslBranch));
    g_autoptr(GArray) line = g_array_new(false, false, sizeof(GlslToken));
    g_autoptr(GArray) unexpanded = g_array_new(false, false, sizeof(GlslToken));
    Preprocessor preprocessor = {arena, macros, branches, unexpanded};
    GArray *tokens = g_array_new(false, false, sizeof(GlslToken));
    for (const char *at = arena_strndup(arena, text, size); *at;) {
        at = split_line(arena, at, line);
        const GlslToken *first = &g_array_index(line, GlslToken, 0);
        GlslBranch state = state_of(&preprocessor);
        if (is(first, "#"))
            obey(&preprocessor, first + 1, line->len - 1);
        else if (state.active)
            expand(&preprocessor, first, tokens, state.uncertain, 0);
    }
    g_array_append_vals(tokens, unexpanded->data, unexpanded->len);
    add(tokens, "", false);
    return tokens;
}
