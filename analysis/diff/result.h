/* What changed between two projects (docs/diff.md has the rules). All text in a Diff is printable, in the sense of
 * common/util/text.h. */
#pragma once

#include "analysis/diff/input.h"
#include "analysis/util/picture.h"

typedef enum ChangeKind { CHANGE_CHANGED, CHANGE_ADDED, CHANGE_REMOVED, CHANGE_MOVED, CHANGE_KINDS } ChangeKind;

/* What sort of thing differs. */
typedef enum Topic {
    TOPIC_CALL,     /* a whole call or object */
    TOPIC_ARGUMENT, /* what no other topic covers: counts, enumerants, flags, objects */
    TOPIC_FLOAT,
    TOPIC_UNIFORM,
    TOPIC_DATA,
    TOPIC_SHADER,
    TOPIC_FLOW, /* what the reader cannot follow */
    TOPIC_COUNT,
} Topic;

extern const char *const result_kind_names[CHANGE_KINDS], *const result_topic_names[TOPIC_COUNT];
extern const char *const result_part_names[PART_COUNT];

/* One argument, field, uniform or member. */
typedef struct Detail {
    Topic topic;
    const char *name, *before, *after;
    const char *summary; /* says it better than the two values do; may be null */
    const char *patch;   /* the lines of a unified diff, each ending in a newline; may be null */
} Detail;

/* Where a change stands in one project. `file` is null if it is not there at all. */
typedef struct ChangeSite {
    const char *file, *pass;
    uint32_t line;
    uint32_t event; /* that it is, or leads up to; 0 outside the frame and after its last event */
} ChangeSite;

typedef struct Change {
    ChangeKind kind;
    Topic topic; /* that of its first detail, if it has any */
    Part part;
    const char *call;                  /* the command; null where no one call is meant */
    const char *subject;               /* the object, uniform or block; may be null */
    const char *what, *before, *after; /* in words; `before` or `after` is null for what is on one side only */
    ChangeSite sites[SIDES];
    uint32_t calls; /* that it stands for: a draw takes the state calls before it along */
    bool leftover;  /* what an earlier frame left in a target that this frame draws into */
    const Detail *details;
    uint32_t detail_count;
} Change;

/* What a user should know, and is no change. docs/diff.md lists the codes. */
typedef struct Note {
    const char *code, *message;
    const char *portable; /* the message for passing on, with no path of this machine */
} Note;

/* Bit sets of what --ignore leaves out. */
typedef struct Ignored {
    unsigned kinds, topics, parts;
} Ignored;

/* What --render found. */
typedef struct Rendering {
    Picture pictures[SIDES]; /* zero for a frame that shows nothing */
    PictureDifference difference;
    /* The first event after which the targets differ; `call` is null if there is none. */
    const char *call, *target;
    ChangeSite first[SIDES];
} Rendering;

typedef struct Diff {
    Arena arena;
    const Source *sources[SIDES];
    GArray *changes;          /* Change: the frame's in order, then those of the set-up and the reset */
    GArray *notes;            /* Note */
    size_t ignored;           /* changes that --ignore left out */
    GHashTable *counterparts; /* from the Statement of an event in the first project to the same event in the second */
    Rendering *rendering;     /* null unless render_diff() was called */
} Diff;

/* Accepts a zeroed Diff. */
void result_finish(Diff *diff);

/* No change is left, and no pixel differs if they were rendered. */
bool result_is_identical(const Diff *diff);
/* One line, with no newline. The caller frees it. */
char *result_summary(const Diff *diff);
/* A file of a project as it is; of one outside it, only the last part of its path. */
const char *result_portable_file(const char *file);
/* A hash that is the same for changes that are to be folded together. */
uint64_t result_likeness(const Change *change);
