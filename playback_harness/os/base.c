#include "os/base.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { LEAST_MEMORY = 256 << 20 };

bool harness_memory_is_short(void)
{
    void *probe = mmap(NULL, LEAST_MEMORY, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return probe == MAP_FAILED || munmap(probe, LEAST_MEMORY) != 0;
}

void harness_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    if (!strstr(format, HARNESS_MEMORY_REMEDY) && harness_memory_is_short())
        fputs("replay: nearly out of memory, which is the likely cause of what follows; " HARNESS_MEMORY_REMEDY "\n",
              stderr);
    fputs("replay: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    /* A driver's exit handlers may wait for work that will now never be submitted. */
    _Exit(2);
}

void harness_fail_for_memory(const char *purpose)
{
    harness_fail("out of memory for %s; " HARNESS_MEMORY_REMEDY, purpose);
}

static _Noreturn void fail_for_bytes(size_t size)
{
    char text[32];
    snprintf(text, sizeof text, "%zu bytes", size);
    harness_fail_for_memory(text);
}

void *harness_allocate(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        fail_for_bytes(size);
    return memory;
}

void *harness_resize(void *memory, size_t size)
{
    void *resized = realloc(memory, size ? size : 1);
    if (!resized)
        fail_for_bytes(size);
    return resized;
}

/* Its room doubles whenever the count is a power of two. */
void *harness_grow(void *array, size_t count, size_t element_size)
{
    return count & (count - 1) ? array : harness_resize(array, (count ? 2 * count : 1) * element_size);
}

char *harness_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = harness_allocate(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
