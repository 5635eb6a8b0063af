#include "cli/replaying.h"

#include "cli/util/progress.h"
#include "common/util/text.h"

#include <stdio.h>

ReplayOptions replaying_options = {.progress = progress_show};

gboolean replaying_take_device(const char *option, const char *value, G_GNUC_UNUSED void *user, GError **error)
{
    if (!g_ascii_string_to_unsigned(value, 10, 0, INT32_MAX - 1, NULL, NULL))
        return error_set(error, "%s takes a GPU's number, from 0", option);
    g_free(replaying_options.device);
    replaying_options.device = g_strdup(value);
    return true;
}

gboolean replaying_take_timeout(const char *option, const char *value, G_GNUC_UNUSED void *user, GError **error)
{
    guint64 seconds;
    if (!g_ascii_string_to_unsigned(value, 10, 1, INT32_MAX, &seconds, NULL))
        return error_set(error, "%s takes a whole number of seconds, from 1", option);
    replaying_options.limit_s = (int)seconds;
    return true;
}

bool replaying_read_pixel(const char *text, uint32_t *x, uint32_t *y, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(text, ",", -1);
    guint64 column, row;
    if (g_strv_length(halves) != 2 || !g_ascii_string_to_unsigned(halves[0], 10, 0, INT32_MAX - 1, &column, NULL) ||
        !g_ascii_string_to_unsigned(halves[1], 10, 0, INT32_MAX - 1, &row, NULL)) {
        g_autofree char *shown = text_printable(text);
        return error_set(error, "--pixel takes X,Y, counted from 0,0 at the top left, not \"%s\".", shown);
    }
    *x = (uint32_t)column;
    *y = (uint32_t)row;
    return true;
}

void replaying_print_json(cJSON *object)
{
    char *text = cJSON_Print(object);
    progress_clear();
    puts(text);
    cJSON_free(text);
    cJSON_Delete(object);
}

void replaying_print(cJSON *object, void (*printer)(GString *out, const cJSON *object))
{
    if (!printer) {
        replaying_print_json(object);
        return;
    }
    g_autoptr(GString) text = g_string_new("");
    printer(text, object);
    progress_clear();
    fputs(text->str, stdout);
    cJSON_Delete(object);
}
