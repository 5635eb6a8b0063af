#include "capture/gl/driver/memory.h"

#include "capture/core/session.h"
#include "capture/core/spool_writer.h"

#include <errno.h>
#include <smmintrin.h>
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

__attribute__((target("sse4.1"))) static void stream(uint8_t *to, const uint8_t *from, size_t size)
{
    _mm_mfence();
    for (size_t at = 0; at < size; at += sizeof(__m128i))
        _mm_storeu_si128((__m128i *)(to + at), _mm_stream_load_si128((__m128i *)(from + at)));
}

void gl_memory_read_mapped(void *to, const void *from, size_t size)
{
    size_t head = -(uintptr_t)from % sizeof(__m128i);
    head = head < size && __builtin_cpu_supports("sse4.1") ? head : size;
    size_t tail = (size - head) % sizeof(__m128i);
    memcpy(to, from, head);
    if (size > head + tail)
        stream((uint8_t *)to + head, (const uint8_t *)from + head, size - head - tail);
    memcpy((uint8_t *)to + size - tail, (const uint8_t *)from + size - tail, tail);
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
