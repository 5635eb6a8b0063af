#include "capture/gl/track/storage_blocks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The summary has a word for each declaration: the block's name after one of these. */
enum { READONLY = '+', WRITABLE = '-' };

static size_t word_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

static bool is_word(const char *text, const char *word)
{
    return word_length(text) == strlen(word) && strncmp(text, word, strlen(word)) == 0;
}

static const char *end_of_line(const char *text)
{
    while (*text && *text != '\n')
        text += text[0] == '\\' && text[1] ? 2 + (text[1] == '\r' && text[2]) : 1;
    return text;
}

static const char *after_token(const char *text)
{
    const char *comment_end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
    if (comment_end)
        return comment_end + 2;
    if (*text == '#' || strncmp(text, "//", 2) == 0)
        return end_of_line(text);
    return text + (word_length(text) ? word_length(text) : 1);
}

char *gl_storage_blocks_find(const char *source)
{
    char *blocks = NULL;
    size_t size;
    FILE *stream = strstr(source, "readonly") ? open_memstream(&blocks, &size) : NULL;
    if (!stream)
        return NULL;
    const char *last_word = NULL;
    bool is_readonly = false;
    for (const char *at = source; *at; at = after_token(at)) {
        /* Anything before a brace may be a block, since a macro can stand for `buffer`. */
        if (*at == '{' && last_word)
            fprintf(stream, "%c%.*s ", is_readonly ? READONLY : WRITABLE, (int)word_length(last_word), last_word);
        is_readonly = is_word(at, "readonly") || (is_readonly && !strchr(";{}#", *at));
        last_word = word_length(at) ? at : strchr(";{})", *at) ? NULL : last_word;
    }
    if (fclose(stream) == 0)
        return blocks;
    free(blocks);
    return NULL;
}

bool gl_storage_blocks_is_readonly(const char *blocks, const char *name)
{
    size_t length = word_length(name);
    bool is_declared = false;
    for (const char *at = blocks; at && *at; at = strchr(at, ' ') + 1) {
        if (strncmp(at + 1, name, length) != 0 || at[1 + length] != ' ')
            continue;
        if (*at == WRITABLE)
            return false;
        is_declared = true;
    }
    return is_declared;
}
