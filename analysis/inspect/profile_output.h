/* What profile_describe() gives, for a terminal and for Perfetto. */
#pragma once

#include <cJSON.h>
#include <glib.h>

/* Orders an array of its events, passes or targets by a key, largest first. */
void profile_sort(cJSON *array, const char *key);
/* The first `most` of its events, and of the list that `group` names. */
void profile_print(GString *out, const cJSON *description, const char *group, unsigned most);
/* In the trace event format. The caller deletes it. */
cJSON *profile_trace(const cJSON *description);
