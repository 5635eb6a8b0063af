#include "common/util/arena_alloc.h"

#include "common/util/text.h"

void *arena_alloc(Arena *arena, size_t size)
{
    void *memory = arena_try_alloc(arena, size);
    if (!memory)
        g_error("failed to allocate %zu bytes", size);
    return memory;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_printable(Arena *arena, const char *text)
{
    g_autofree char *printable = text ? text_printable(text) : NULL;
    return printable ? arena_strndup(arena, printable, strlen(printable)) : NULL;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_strndup(arena, text, strlen(text));
}
