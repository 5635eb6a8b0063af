/* Just enough of C's lexical grammar to edit source that is known to parse. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum CTokenKind { TOKEN_END, TOKEN_WORD, TOKEN_LITERAL, TOKEN_MARK } CTokenKind;

/* A word is an identifier or a number; a literal is a string or a character; a mark is any other single byte. */
typedef struct CToken {
    CTokenKind kind;
    size_t begin, end;
} CToken;

/* The first token from this offset on, past spaces and comments. */
CToken tokens_at(const GString *text, size_t offset);
/* The caller frees it. */
char *tokens_text(const GString *text, CToken token);

static inline bool tokens_is(const GString *text, CToken token, char mark)
{
    return token.kind == TOKEN_MARK && text->str[token.begin] == mark;
}
