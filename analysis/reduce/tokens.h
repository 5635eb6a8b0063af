/* Just enough of C's lexical grammar to edit source that is known to parse. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum TokenKind { TOKEN_END, TOKEN_WORD, TOKEN_LITERAL, TOKEN_MARK } TokenKind;

/* A word is an identifier or a number; a literal is a string or a character; a mark is any other single byte. */
typedef struct Token {
    TokenKind kind;
    size_t begin, end;
} Token;

/* The first token from this offset on, past spaces and comments. */
Token token_at(const GString *text, size_t offset);
/* The caller frees it. */
char *token_text(const GString *text, Token token);

static inline bool token_is(const GString *text, Token token, char mark)
{
    return token.kind == TOKEN_MARK && text->str[token.begin] == mark;
}
