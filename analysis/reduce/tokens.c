#include "analysis/reduce/tokens.h"

#include "common/util/text.h"

#include <string.h>

static const char *past_blanks(const char *at)
{
    for (;;) {
        if (g_ascii_isspace(*at)) {
            at++;
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

static bool is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_';
}

CToken tokens_at(const GString *text, size_t offset)
{
    const char *begin = past_blanks(text->str + MAX(offset, text_mark_length(text->str))),
               *end = begin + (*begin != '\0');
    CTokenKind kind = !*begin                 ? TOKEN_END
                      : is_word(*begin)       ? TOKEN_WORD
                      : strchr("\"'", *begin) ? TOKEN_LITERAL
                                              : TOKEN_MARK;
    while (kind == TOKEN_WORD && is_word(*end))
        end++;
    if (kind == TOKEN_LITERAL) {
        while (*end && *end != *begin && *end != '\n')
            end += end[0] == '\\' && end[1] ? 2 : 1;
        end += *end == *begin;
    }
    return (CToken){kind, (size_t)(begin - text->str), (size_t)(end - text->str)};
}

char *tokens_text(const GString *text, CToken token)
{
    return g_strndup(text->str + token.begin, token.end - token.begin);
}
