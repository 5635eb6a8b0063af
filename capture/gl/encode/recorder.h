/* Where recorded calls go: into the spool, or into a log that is kept for a later capture. A recorder belongs to one
 * thread at a time. No function here fails: the spool and the log report their own failures. */
#pragma once

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/call.h"
#include "capture/gl/encode/log.h"
#include "common/util/ranges.h"
#include "common/wire/warnings.h"

/* Marks a call that only prepares for the next ones, such as glActiveTexture. */
enum { CALL_SELECTOR = CALL_API_FLAG << 7 };

struct GlRecorder {
    GlContext *context;
    CallTag tag;
    GlLog *log;           /* if set, calls go here */
    bool self_contained;  /* for a display list: what a call reads from a buffer is copied, as OpenGL itself does */
    const Extent *extent; /* what the measure function of the call being recorded is to answer */
    Range *transfer;      /* if set, gets the bytes of a pixel buffer that the call reaches, where those are known */
    void *fetched;        /* a measure function's copy, freed after the call */

    /* The calls from glBegin to glEnd, held back until it is known which array elements they use. */
    bool holding;
    GlLog held;
};

/* A recorder for one phase of one object's set-up. */
GlRecorder gl_recorder_for(GlContext *context, uint32_t object_class, uint64_t name, Phase phase);

void gl_recorder_add(GlRecorder *recorder, uint32_t command, const void *args);
void gl_recorder_add_flagged(GlRecorder *recorder, unsigned flags, uint32_t command, const void *args);
/* For a command with one measured pointer, whose extent the caller knows. */
void gl_recorder_add_measured(GlRecorder *recorder, Extent extent, uint32_t command, const void *args);
/* The program's call, as it is. */
void gl_recorder_add_call(GlRecorder *recorder, const GlCall *call);
/* The bytes of its pixel buffer that the call reaches; none where those are not known. */
Range gl_recorder_transfer(const GlCall *call);
void gl_recorder_add_entry(GlRecorder *recorder, const GlLogEntry *entry);
void gl_recorder_add_log(GlRecorder *recorder, const GlLog *log);
/* Says that the replay may differ. The warning is dropped if the frame cannot reach the recorder's object. */
void gl_recorder_warn(GlRecorder *recorder, WarningCode code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Appends a call to a log, and drops any earlier one just like it, so that repeating a call takes no more room. */
void gl_recorder_log_once(GlLog *log, GlContext *context, uint32_t command, const void *args);

#define GL_ARGS(name, ...)                                                                                             \
    CMD_##name, &(name##_args)                                                                                         \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }
#define RECORD(recorder, name, ...) gl_recorder_add(recorder, GL_ARGS(name, __VA_ARGS__))
#define RECORD_AS(recorder, flags, name, ...) gl_recorder_add_flagged(recorder, flags, GL_ARGS(name, __VA_ARGS__))
#define RECORD_DATA(recorder, extent, name, ...) gl_recorder_add_measured(recorder, extent, GL_ARGS(name, __VA_ARGS__))
/* A piece of state. If it has its initial value, it is printed only where the reset needs it. */
#define RECORD_STATE(recorder, initial, name, ...)                                                                     \
    RECORD_AS(recorder, (initial) ? CALL_AT_DEFAULT : 0, name, __VA_ARGS__)

static inline Extent gl_recorder_extent(uint64_t count)
{
    return (Extent){.kind = EXTENT_COUNT, .count = count};
}
