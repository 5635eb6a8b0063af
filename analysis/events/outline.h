/* A frame's events and passes, each with its place in the source. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/replay/replay.h"

typedef struct OutlineEvent {
    const char *call, *file; /* printable */
    uint32_t line;
    uint32_t pass;              /* an index into FrameOutline.passes */
    const Statement *statement; /* null if the replay made a call that the reader did not see */
} OutlineEvent;

/* Events in a row that one function makes. */
typedef struct OutlinePass {
    const char *name; /* printable */
    uint32_t first, last;
} OutlinePass;

typedef struct FrameOutline {
    Arena arena;
    Project project;
    Source source;
    GArray *events; /* OutlineEvent: event N is at N - 1 */
    GArray *passes; /* OutlinePass */
    bool exact;     /* false while control flow added by hand may make other events than these */
    Replay replay;  /* zeroed until outline_build() */
    ReplayOptions options;
} FrameOutline;

/* Opens the project and reads its C; runs nothing. The outline must then stay where it is. */
bool outline_open(FrameOutline *outline, const char *path, const ReplayOptions *options, GError **error);
/* Builds outline->replay, if that is not yet done. */
bool outline_build(FrameOutline *outline, GError **error);
/* Runs the replay with these arguments, which end with null, and takes the events from what it made. */
bool outline_run(FrameOutline *outline, const char *const *arguments, GError **error);
/* Accepts a zeroed FrameOutline, and one that failed to open. */
void outline_finish(FrameOutline *outline);

/* Fails for an event that the frame does not have. */
bool outline_check_event(const FrameOutline *outline, uint32_t number, GError **error);
void outline_progress(const FrameOutline *outline, const char *stage, size_t done, size_t total);

static inline const OutlineEvent *outline_event(const FrameOutline *outline, uint32_t number)
{
    return &g_array_index(outline->events, OutlineEvent, number - 1);
}

static inline const OutlinePass *outline_pass(const FrameOutline *outline, uint32_t index)
{
    return &g_array_index(outline->passes, OutlinePass, index);
}

/* With the keys event, call, file, line and pass. */
cJSON *outline_event_json(const FrameOutline *outline, uint32_t number);
/* With the keys name, first_event and last_event. */
cJSON *outline_pass_json(const FrameOutline *outline, uint32_t index);
