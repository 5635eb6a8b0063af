#include "capture/gl/driver/memory.h"

#include "capture/core/session.h"
#include "capture/core/spool_writer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

void *gl_memory_for_capture(size_t size)
{
    void *memory = malloc(size ? size : 1);
    if (!memory)
        spool_abandon("the program has no memory left for %zu bytes of the snapshot; close other programs", size);
    return memory;
}

void *gl_memory_for_tracking(size_t size)
{
    void *memory = calloc(1, size ? size : 1);
    if (!memory)
        session_lost_track("an OpenGL object");
    return memory;
}

uint64_t gl_memory_hash(const void *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        if (size - at >= sizeof word)
            memcpy(&word, (const char *)bytes + at, sizeof word);
        else
            memcpy(&word, (const char *)bytes + at, size - at);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash;
}

/* The kernel reads a byte of each page for us. Where a sandbox forbids that, the program is trusted. */
bool gl_memory_is_readable(const void *memory, size_t size)
{
    enum { PAGE = 4096, BATCH = 64 };
    uintptr_t at = (uintptr_t)memory, end = at + size;
    int saved = errno;
    bool readable = end >= at;
    while (readable && at < end) {
        struct iovec pages[BATCH];
        char bytes[BATCH];
        size_t count = 0;
        for (; count < BATCH && at < end; at = (at | (PAGE - 1)) + 1)
            pages[count++] = (struct iovec){(void *)at, 1};
        ssize_t read = process_vm_readv(getpid(), &(struct iovec){bytes, count}, 1, pages, count, 0);
        readable = read == (ssize_t)count || (read < 0 && errno != EFAULT);
    }
    errno = saved;
    return readable;
}
