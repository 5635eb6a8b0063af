/* A pixel's history as text. */
#pragma once

#include <cJSON.h>
#include <glib.h>

/* From the JSON of info_add_pixel(). */
void history_print(GString *out, const cJSON *info);
