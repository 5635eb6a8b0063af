#include "serializer/glsl.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef struct Word {
    const char *text;
    size_t length;
} Word;

/* A declaration so far. Each layout is one of the two bits, or 0 if none is given. */
typedef struct Declaration {
    Word last;
    unsigned layout;
    bool is_storage;
} Declaration;

static bool is_word(Word word, const char *text)
{
    return word.length == strlen(text) && memcmp(word.text, text, word.length) == 0;
}

static const char *past(const char *at, const char *end, const char *mark)
{
    const char *found = memmem(at, (size_t)(end - at), mark, strlen(mark));
    return found ? found + strlen(mark) : end;
}

static const char *past_line(const char *at, const char *end)
{
    do
        at = past(at, end, "\n");
    while (at < end && at[-2] == '\\');
    return at;
}

/* A comment, a directive, an identifier or one character. */
static Word word_at(const char *at, const char *end)
{
    const char *next = at + 1;
    if (*at == '#' || (*at == '/' && next < end && *next == '/'))
        next = past_line(at, end);
    else if (*at == '/' && next < end && *next == '*')
        next = past(next + 1, end, "*/");
    else if (g_ascii_isalnum(*at) || *at == '_')
        while (next < end && (g_ascii_isalnum(*next) || *next == '_'))
            next++;
    return (Word){at, (size_t)(next - at)};
}

static void read_word(Declaration *declaration, Word word)
{
    if (is_word(word, "std140") || is_word(word, "std430"))
        declaration->layout = GLSL_STANDARD_LAYOUT;
    /* A directive may be the end of a condition on the layout before it. */
    else if (is_word(word, "shared") || is_word(word, "packed") || (*word.text == '#' && declaration->layout))
        declaration->layout = GLSL_OTHER_LAYOUT;
    declaration->is_storage |= is_word(word, "buffer");
    if (!g_ascii_isspace(*word.text) && *word.text != '/' && *word.text != '#')
        declaration->last = word;
}

unsigned glsl_find_layouts(const char *text, size_t size, const char *block)
{
    unsigned found = 0, defaults[2] = {GLSL_OTHER_LAYOUT, GLSL_OTHER_LAYOUT};
    Declaration now = {.last = {text, 0}};
    for (Word word = {text, 0}; word.text + word.length < text + size;) {
        word = word_at(word.text + word.length, text + size);
        if (*word.text == ';' && now.layout && is_word(now.last, now.is_storage ? "buffer" : "uniform"))
            defaults[now.is_storage] = now.layout;
        if (*word.text == '{' && is_word(now.last, block))
            found |= now.layout ? now.layout : defaults[now.is_storage];
        if (*word.text == ';' || *word.text == '{' || *word.text == '}')
            now = (Declaration){.last = word};
        else
            read_word(&now, word);
    }
    return found;
}
