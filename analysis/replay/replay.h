/* Builds a project and runs its replay, which runs the project's code. All that is made goes into a temporary folder,
 * never into the project. For the main thread. Every error's message is safe to print.
 *
 * A project whose harness is an unedited earlier one is built with the current harness. If it does not build so, as
 * when its own code reaches into the old harness, it is built as it is. */
#pragma once

#include "analysis/project/project.h"
#include "analysis/replay/process.h"
#include "common/util/parallel.h"

enum { REPLAY_DEFAULT_LIMIT_S = 300 };

/* What the user may choose of every command that replays. */
typedef struct ReplayOptions {
    int limit_s;            /* for each run; 0 for the default */
    char *device;           /* as for the replay's --device; may be null */
    ProgressShow *progress; /* may be null */
} ReplayOptions;

typedef struct Replay {
    char *shown; /* the project, as messages name it */
    const Api *api;
    ReplayOptions options;
    char *upgraded; /* the folder that stands for the project on the current harness; null if it is built as it is */
    char *advice;   /* for when a run goes wrong on an earlier harness: a printable sentence or two; else null */
    char *folder;   /* temporary; callers may keep files of their own there */
    char *program;  /* the executable */
    char *renderer; /* printable; as the last run named it, or null */
    char *output;   /* the last run's standard output */
    Process last;   /* how the last run ended */
} Replay;

/* `options` may be null. From here on an interrupt makes calls fail (see process.h). */
bool replay_build(Replay *replay, const Project *project, const ReplayOptions *options, GError **error);
/* Builds a folder that stands in for the project, such as an edited copy. Once for each Replay. */
bool replay_build_folder(Replay *replay, const char *path, GError **error);
/* The first half of replay_build(): makes the temporary folder. */
bool replay_init(Replay *replay, const Project *project, const ReplayOptions *options, GError **error);
/* Gives a copy of the project the harness that the replay was built with. The copy must be the caller's own, and hold
 * the project's harness/ and a meson.build. */
bool replay_upgrade_copy(const Replay *replay, const char *path, GError **error);
/* Removes the folder. Accepts a zeroed Replay. */
void replay_finish(Replay *replay);

/* A path in the temporary folder. The caller frees it. */
char *replay_file(const Replay *replay, const char *name);

/* Runs it headless with these further arguments, which end with null. Fails, with what it said, if it crashes, hangs or
 * exits with more than 1; so replay->last.status tells the result of --check. */
bool replay_run(Replay *replay, const char *const *arguments, GError **error);

/* A few lines of a log, for a message: the first that match the pattern, which may be null, or else the last. Each is
 * printable, and begins with a newline and an indent. The caller frees it. */
char *replay_quote(const char *path, const char *pattern);

/* The lines of the last output that begin with this word and have at least this many fields, the word included: each
 * a GStrv of printable text (docs/replay.md). The caller unrefs it. */
GPtrArray *replay_records(const Replay *replay, const char *word, unsigned fields);

typedef struct ReplayEvent {
    char *call, *file;
    uint32_t line;
    char *target; /* the variable that holds the image it writes, or "window"; null if none, or not asked for */
    uint32_t width, height;
    uint64_t checksum; /* of the target after the event */
} ReplayEvent;

/* ReplayEvent, with event N at N - 1, from a run with `--print events` and, for the targets, `--print checksums`. The
 * caller unrefs it. */
GArray *replay_events(const Replay *replay);
