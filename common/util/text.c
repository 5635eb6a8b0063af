#include "common/util/text.h"

#include <stdbool.h>

enum { LONGEST_FILE_NAME = 64 };

/* The length of the character at `text` if it may be shown as it is, else 0. */
static size_t printable_length(const char *text, size_t left)
{
    gunichar character = g_utf8_get_char_validated(text, (gssize)left);
    if (character >= (gunichar)-2 || !g_unichar_isprint(character))
        return 0;
    GUnicodeType type = g_unichar_type(character);
    bool breaks_line = type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
    return breaks_line ? 0 : (size_t)(g_utf8_next_char(text) - text);
}

void text_append_literal(GString *out, const char *text, size_t length)
{
    g_string_append_c(out, '"');
    for (size_t i = 0, step; i < length; i += MAX(step, 1)) {
        step = printable_length(text + i, length - i);
        bool trigraph = text[i] == '?' && i && text[i - 1] == '?';
        if (text[i] == '"' || text[i] == '\\' || trigraph)
            g_string_append_c(out, '\\');
        if (step)
            g_string_append_len(out, text + i, (gssize)step);
        else if (text[i] == '\n' || text[i] == '\t')
            g_string_append(out, text[i] == '\n' ? "\\n" : "\\t");
        else /* octal, since a hexadecimal escape would swallow the digits after it */
            g_string_append_printf(out, "\\%03o", (unsigned char)text[i]);
    }
    g_string_append_c(out, '"');
}

char *text_printable(const char *text)
{
    GString *out = g_string_new(NULL);
    for (size_t i = 0, length = strlen(text), step; i < length; i += MAX(step, 1)) {
        step = printable_length(text + i, length - i);
        if (step)
            g_string_append_len(out, text + i, (gssize)step);
        else
            g_string_append_printf(out, "\\x%02X", (unsigned char)text[i]);
    }
    return g_string_free(out, false);
}

void text_append_comment(GString *out, const char *text)
{
    g_autofree char *printable = text_printable(text);
    for (const char *at = printable; *at; at++) {
        g_string_append_c(out, *at);
        if (g_str_has_prefix(at, "*/") || g_str_has_prefix(at, "/*") || g_str_has_prefix(at, "??"))
            g_string_append_c(out, ' ');
    }
}

/* Keeps letters, digits and, after one of those, the characters in `also`. A run of anything else becomes "_". */
static char *keep_only(const char *text, const char *also, size_t most)
{
    GString *out = g_string_new(NULL);
    bool gap = false;
    for (const char *at = text; *at && out->len + gap < most; at++) {
        if (g_ascii_isalnum(*at) || (out->len && strchr(also, *at))) {
            g_string_append(out, gap ? "_" : "");
            g_string_append_c(out, *at);
            gap = false;
        } else
            gap = out->len > 0;
    }
    return g_string_free(out, false);
}

char *text_identifier(const char *text, size_t most)
{
    return keep_only(text, "", most);
}

char *text_file_name(const char *text)
{
    g_autofree char *name = keep_only(text, ".+-", LONGEST_FILE_NAME);
    return g_strdup(*name ? name : "program");
}
