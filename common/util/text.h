/* Text from users and their programs, made safe for where it is going. Input may be any bytes. Any thread. */
#pragma once

#include <glib.h>
#include <string.h>

/* A C string literal, with its quotes, that holds exactly these bytes. */
void text_append_literal(GString *out, const char *text, size_t length);
/* Valid UTF-8 on one line: control characters, direction overrides and invalid bytes become \xNN. For the terminal,
 * JSON and Markdown, and for HTML once it has been through g_markup_escape_text(). The caller frees it. */
char *text_printable(const char *text);
/* As text_printable(), and it can neither end a C comment nor begin another. */
void text_append_comment(GString *out, const char *text);
/* At most `most` ASCII letters, digits and single underscores, none of those at an end; may be empty. */
char *text_identifier(const char *text, size_t most);
/* One path component of letters, digits and "._+-" that begins with a letter or digit; never empty. */
char *text_file_name(const char *text);

/* The length of the byte-order mark that the text begins with, or 0. */
static inline size_t text_mark_length(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}
