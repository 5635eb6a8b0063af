/* The file under a spool, handled so that no failure becomes a signal in the program.
 *
 * A store to a mapped page that the disk has no room for raises SIGBUS, and growing a file past RLIMIT_FSIZE raises
 * SIGXFSZ. So the limit is checked and the blocks are allocated before any page is touched. The program may close any
 * descriptor that it does not know, so the file is open only while it grows. Functions return 0 or an errno value. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* From spool_file_open() to spool_file_close(), which keep errno and put off the thread's cancellation. */
typedef struct SpoolFile {
    int descriptor, saved_errno, cancel_state;
} SpoolFile;

/* A mapped stretch of the file. A zeroed one is empty. A child of fork() does not inherit it. */
typedef struct SpoolMapping {
    uint8_t *bytes;
    uint64_t offset, size;
} SpoolMapping;

/* `flags` are added to those of open(). Close the file even if this fails. */
int spool_file_open(SpoolFile *file, const char *path, int flags);
void spool_file_close(SpoolFile *file);
/* These two grow the file as need be. The mapping begins at the page that holds `offset`. */
int spool_file_map(const SpoolFile *file, uint64_t offset, uint64_t size, SpoolMapping *mapping);
int spool_file_write(const SpoolFile *file, uint64_t offset, const void *data, size_t size);
void spool_file_unmap(SpoolMapping *mapping);

/* The cause and the remedy of such a failure. */
void spool_file_explain(int error, char *text, size_t size);
