/* Makes the hook's allocations fail, and nobody else's: all from the one that STARVE_FROM numbers, counted from 1. */
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);

static bool refuses(void *caller)
{
    static atomic_long count;
    struct dl_find_object found;
    if (_dl_find_object(caller, &found) != 0 || !strstr(found.dlfo_link_map->l_name, "libframe2c"))
        return false;
    const char *from = getenv("STARVE_FROM");
    if (!from || ++count < strtol(from, NULL, 10))
        return false;
    errno = ENOMEM;
    return true;
}

void *malloc(size_t size)
{
    return refuses(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return refuses(__builtin_return_address(0)) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    return refuses(__builtin_return_address(0)) ? NULL : __libc_realloc(memory, size);
}
