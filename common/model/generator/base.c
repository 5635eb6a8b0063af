#include "common/model/generator/base.h"

#include <stdlib.h>

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_printerr("model generator: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    exit(1);
}

char *read_file(const char *path)
{
    char *text = NULL;
    GError *error = NULL;
    if (!g_file_get_contents(path, &text, NULL, &error))
        die("%s", error->message);
    return text;
}
