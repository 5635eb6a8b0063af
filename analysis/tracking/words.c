#include "analysis/tracking/words.h"

#include <glib.h>

unsigned words_index(const char *word, const char *const *words, size_t count)
{
    for (unsigned i = 1; word && i < count; i++) {
        if (g_str_equal(words[i], word))
            return i;
    }
    if (word)
        g_error("the rules use the word \"%s\", which analysis/ does not know", word);
    return 0;
}

const ObjectClass *words_class(const Api *api, const char *word)
{
    for (uint32_t i = 0; word && i < api->class_count; i++) {
        if (g_str_equal(api->classes[i].name, word))
            return &api->classes[i];
    }
    if (word)
        g_error("the rules name the class \"%s\", which the model does not have", word);
    return NULL;
}
