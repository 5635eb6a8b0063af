/* JSON from a project's text, which may be any bytes. */
#pragma once

#include "common/text.h"

#include <cJSON.h>

/* As text_printable() makes it; null for null. */
static inline cJSON *json_text(const char *text)
{
    g_autofree char *printable = text ? text_printable(text) : NULL;
    return printable ? cJSON_CreateString(printable) : cJSON_CreateNull();
}

static inline void json_add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, json_text(text));
}
