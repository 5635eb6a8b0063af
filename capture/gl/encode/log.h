/* Encoded calls that are kept in memory, to be recorded by a later capture. The caller locks. */
#pragma once

#include "capture/gl/driver/driver.h"
#include "common/wire/record.h"

/* A zeroed log is empty. One that could not grow reports that the hook has lost track, and then reads as empty. */
typedef struct GlLog {
    Writer writer;
} GlLog;

typedef struct GlLogEntry {
    uint64_t size; /* of the payload, which follows and begins with the NAME_args */
    uint32_t command;
    uint32_t flags;
} GlLogEntry;

/* Appends whole entries, or the head of one. */
void gl_log_append(GlLog *log, const void *bytes, size_t size);
/* Appends all of `from`. */
void gl_log_copy(GlLog *log, const GlLog *from);
/* The first entry after `entry`, or the first of all for null; null at the end. */
const GlLogEntry *gl_log_next(const GlLog *log, const GlLogEntry *entry);
/* What the call's one pointer led to, and its size in bytes; null if it led to nothing. */
const void *gl_log_elements(const GlLogEntry *entry, size_t *size);
/* Later entries move. */
void gl_log_remove(GlLog *log, const GlLogEntry *entry);
bool gl_log_entries_equal(const GlLogEntry *a, const GlLogEntry *b);
/* Leaves it empty. */
void gl_log_finish(GlLog *log);
