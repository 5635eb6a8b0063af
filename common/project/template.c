#include "common/project/template.h"

#include <string.h>

/* In one pass, so that a value is never taken for a key. */
void template_expand(GString *out, const char *name, const TemplateWord *words)
{
    g_autofree char *file = g_strconcat(name, ".in", NULL);
    for (const char *at = embedded_text(embedded_files, file); *at;) {
        const TemplateWord *word = words;
        while (word->key && !g_str_has_prefix(at, word->key))
            word++;
        g_string_append_len(out, word->key ? word->value : at, word->key ? -1 : 1);
        at += word->key ? strlen(word->key) : 1;
    }
}
