#include "capture/os/spool_file.h"

#include "capture/os/glibc.h"
#include "common/wire/control.h"
#include "common/wire/in_place.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

int spool_file_open(SpoolFile *file, const char *path, int flags)
{
    file->saved_errno = errno;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &file->cancel_state);
    file->descriptor = open(path, O_RDWR | O_CLOEXEC | flags, 0600);
    if (file->descriptor < 0)
        return errno;
    if (flags & O_CREAT)
        in_place_request(file->descriptor);
    return 0;
}

void spool_file_close(SpoolFile *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    pthread_setcancelstate(file->cancel_state, NULL);
    errno = file->saved_errno;
}

static bool fits_limit(uint64_t offset, uint64_t size)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_FSIZE, &limit);
    return size <= INT64_MAX - offset && offset + size <= limit.rlim_cur;
}

int spool_file_map(const SpoolFile *file, uint64_t offset, uint64_t size, SpoolMapping *mapping)
{
    if (!fits_limit(offset, size))
        return EFBIG;
    uint64_t lead = offset % (uint64_t)sysconf(_SC_PAGESIZE);
    offset -= lead;
    size += lead;

    int error = EINTR;
    while (error == EINTR)
        error = posix_fallocate(file->descriptor, (off_t)offset, (off_t)size);
    if (error)
        return error;

    uint8_t *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file->descriptor, (off_t)offset);
    if (bytes == MAP_FAILED)
        return errno;
    madvise(bytes, size, MADV_DONTFORK);
    /* One call is quicker than a fault for each page, and where a fault would raise SIGBUS, this fails instead. */
    if (madvise(bytes, size, MADV_POPULATE_WRITE) != 0 && errno == EFAULT) {
        munmap(bytes, size);
        return ENOSPC;
    }
    *mapping = (SpoolMapping){bytes, offset, size};
    return 0;
}

int spool_file_write(const SpoolFile *file, uint64_t offset, const void *data, size_t size)
{
    if (!fits_limit(offset, size))
        return EFBIG;
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file->descriptor, (const char *)data + done, size - done, (off_t)(offset + done));
        if (written < 0 && errno != EINTR)
            return errno;
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

void spool_file_unmap(SpoolMapping *mapping)
{
    if (mapping->bytes)
        munmap(mapping->bytes, mapping->size);
    *mapping = (SpoolMapping){0};
}

void spool_file_explain(int error, char *text, size_t size)
{
    static const struct {
        int error;
        const char *text;
    } known[] = {
        {ENOSPC, "the disk is full; free some space, or choose another output folder with -o"},
        {EDQUOT, "the disk quota is used up; free some space, or choose another output folder with -o"},
        {EFBIG, "the frame is larger than the limit on file size; raise it with 'ulimit -f'"},
        {ENOMEM, "the program ran out of memory; give it more, or raise 'ulimit -v'"},
        {ENOENT, CONTROL_DELETED},
        {EMFILE, "the program has as many files open as it may; raise 'ulimit -n'"},
        {EFAULT, "the program gave the driver memory that cannot be read; check the sizes of its uploads"},
    };
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        if (known[i].error == error) {
            snprintf(text, size, "%s", known[i].text);
            return;
        }
    }
    snprintf(text, size, "the output folder cannot be written (%s); choose another with -o", glibc_error_text(error));
}
