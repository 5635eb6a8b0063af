/* The values of attributes in the rules, as the things that they name. A word that names nothing is a mistake in the
 * rules, and ends the process with a message. Any thread. */
#pragma once

#include "common/model/model.h"

/* The position of `word` among `words`, whose first entry is unused; 0 for a null word. */
unsigned words_index(const char *word, const char *const *words, size_t count);
/* The class of this name; null for a null word. */
const ObjectClass *words_class(const Api *api, const char *word);
