/* JSON from a project's text, which may be any bytes. */
#pragma once

#include "common/util/text.h"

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

static inline void json_add_note(cJSON *array, const char *code, const char *message)
{
    cJSON *note = cJSON_CreateObject();
    json_add_text(note, "code", code);
    json_add_text(note, "message", message);
    cJSON_AddItemToArray(array, note);
}

/* These read an object back. A key that is missing, or of another type, gives null, "" or 0. */
static inline cJSON *json_item(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static inline const char *json_string(const cJSON *object, const char *key)
{
    return cJSON_IsString(json_item(object, key)) ? json_item(object, key)->valuestring : "";
}

static inline double json_number(const cJSON *object, const char *key)
{
    return cJSON_IsNumber(json_item(object, key)) ? json_item(object, key)->valuedouble : 0;
}
