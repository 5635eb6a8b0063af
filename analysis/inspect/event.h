/* What `frame2c info --event` says on a terminal. */
#pragma once

#include <cJSON.h>
#include <glib.h>

/* `event` is as draws_describe() gives it. */
void event_print(GString *out, const cJSON *event);
