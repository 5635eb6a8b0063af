/* Where recorded calls go: into the spool, or into a log that is kept for a later capture. One thread at a time. */
#pragma once

#include "capture/core/spool_writer.h"
#include "capture/gl/driver.h"
#include "common/wire/warnings.h"

typedef struct GlContext GlContext;

/* Encoded calls. A zeroed log is empty. One that could not grow reports that the hook has lost track. */
typedef struct GlLog {
    Writer writer;
} GlLog;

typedef struct GlLogEntry {
    uint64_t size; /* of the payload, which follows and begins with the NAME_args */
    uint32_t command;
    uint32_t flags;
} GlLogEntry;

/* Marks a call that only prepares for the next ones, such as glActiveTexture. */
enum { CALL_SELECTOR = CALL_API_FLAG << 7 };

typedef struct GlRecorder {
    GlContext *context;
    CallTag tag;
    GlLog *log;           /* if set, calls go here */
    bool self_contained;  /* for a display list: what a call reads from a buffer is copied, as OpenGL itself does */
    const Extent *extent; /* what the measure function of the call being recorded is to answer */
    void *fetched;        /* a measure function's copy, freed after the call */

    /* The calls from glBegin to glEnd, held back until it is known which array elements they use (client_arrays.h). */
    bool holding;
    GlLog held;
    int64_t lowest_element, highest_element;
} GlRecorder;

/* Starts a run of the snapshot. */
GlRecorder gl_recorder(GlContext *context, uint32_t object_class, uint64_t name, Phase phase);

void gl_record_flagged(GlRecorder *recorder, unsigned flags, uint32_t command, const void *args);
void gl_record(GlRecorder *recorder, uint32_t command, const void *args);
/* For a command with one measured pointer, whose extent the caller knows. */
void gl_record_measured(GlRecorder *recorder, Extent extent, uint32_t command, const void *args);
/* The replay may differ. The warning is dropped if the frame cannot reach the owner of the run. */
void gl_record_problem(GlRecorder *recorder, WarningCode code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define GL_ARGS(name, ...)                                                                                             \
    CMD_##name, &(name##_args)                                                                                         \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }
#define RECORD(recorder, name, ...) gl_record(recorder, GL_ARGS(name, __VA_ARGS__))
#define RECORD_AS(recorder, flags, name, ...) gl_record_flagged(recorder, flags, GL_ARGS(name, __VA_ARGS__))
#define RECORD_DATA(recorder, extent, name, ...) gl_record_measured(recorder, extent, GL_ARGS(name, __VA_ARGS__))
/* A piece of state, which is printed only where it is needed if it has its initial value. */
#define RECORD_STATE(recorder, initial, name, ...)                                                                     \
    RECORD_AS(recorder, (initial) ? CALL_AT_DEFAULT : 0, name, __VA_ARGS__)

static inline Extent gl_extent_count(uint64_t count)
{
    return (Extent){.kind = EXTENT_COUNT, .count = count};
}

/* The first entry after `entry`, or the first of all for null; null at the end. */
const GlLogEntry *gl_log_next(const GlLog *log, const GlLogEntry *entry);
bool gl_log_entries_equal(const GlLogEntry *a, const GlLogEntry *b);
void gl_record_entry(GlRecorder *recorder, const GlLogEntry *entry);
void gl_record_log(GlRecorder *recorder, const GlLog *log);
/* Appends a call, and drops any earlier one just like it, so that repeating a call takes no more room. */
void gl_log_replace(GlLog *log, GlContext *context, uint32_t command, const void *args);
/* Appends all of `from`. */
void gl_log_copy(GlLog *log, const GlLog *from);
void gl_log_finish(GlLog *log);

/* malloc() for what a capture needs: on failure the capture is abandoned. */
void *gl_capture_alloc(size_t size);
/* calloc() for what must be tracked: on failure later captures are refused. */
void *gl_tracking_alloc(size_t size);
