#include "tests/vulkan/strict/base.h"

#include "common/util/map.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

enum { SECOND = 1000000000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
/* lavapipe's handles are addresses, so one table serves for all kinds and devices. */
static Map records;

void base_lock(void)
{
    pthread_mutex_lock(&lock);
}

void base_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void base_sleep(uint64_t deadline)
{
    pthread_cond_clockwait(&changed, &lock, CLOCK_MONOTONIC, &(struct timespec){deadline / SECOND, deadline % SECOND});
}

void base_wake(void)
{
    pthread_cond_broadcast(&changed);
}

void *base_find(const void *handle)
{
    return handle ? map_get(&records, (uintptr_t)handle) : NULL;
}

void *base_remove(const void *handle)
{
    return handle ? map_remove(&records, (uintptr_t)handle) : NULL;
}

void base_put(const void *handle, void *record)
{
    if (!map_put(&records, (uintptr_t)handle, record))
        base_abort("memory is out");
}

void *base_add(const void *handle, size_t size)
{
    void *record = base_allocate(size);
    base_put(handle, record);
    return record;
}

void *base_owner(const void *dispatchable)
{
    base_lock();
    void *owner = base_find(*(void *const *)dispatchable);
    base_unlock();
    return owner;
}

void base_forget(const void *handle)
{
    base_lock();
    free(base_remove(handle));
    base_unlock();
}

void *base_allocate(size_t size)
{
    void *bytes = calloc(1, MOST(size, 1));
    if (!bytes)
        base_abort("memory is out");
    return bytes;
}

void *base_copy(Arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_try_alloc(arena, MOST(size, 1));
    if (!copy)
        base_abort("memory is out");
    return bytes ? memcpy(copy, bytes, size) : memset(copy, 0, size);
}

uint64_t base_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND + now.tv_nsec;
}

uint64_t base_setting(const char *name, uint64_t otherwise)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return otherwise;
    char *end;
    uint64_t value = strtoull(text, &end, 0);
    if (*end)
        base_abort("%s is '%s'; set it to a number", name, text);
    return value;
}

void *base_in_chain(const void *chain, VkStructureType type)
{
    const VkBaseInStructure *link = chain;
    while (link && link->sType != type)
        link = link->pNext;
    return (void *)link;
}

static void print(const char *id, const char *format, va_list arguments)
{
    char text[512];
    vsnprintf(text, sizeof text, format, arguments);
    fprintf(stderr, "strict: [ STRICT-%s ] %s\n", id, text);
}

void base_complain(const char *id, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print(id, format, arguments);
    va_end(arguments);
}

void base_abort(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print("fatal", format, arguments);
    va_end(arguments);
    abort();
}
