/* A captured frame on its way from spool to project, and what an API's back end does to it.
 *
 *   load -> Lowering.lower -> prune -> Lowering.finish -> plan (steps, reset, passes) -> name -> print
 *
 * A Capture belongs to one thread, and owns all that is reached from it. */
#pragma once

#include "common/ir/value.h"
#include "serializer/each.h"

typedef struct TextPair {
    const char *key, *value;
} TextPair;

/* What the frame does to an object. The first two make the reset run that phase of its set-up again. */
enum Effect {
    EFFECT_CONTENTS = 1 << PHASE_CONTENTS,
    EFFECT_STATE = 1 << PHASE_STATE,
    EFFECT_REMAKE = 1 << PHASE_CREATE, /* changed for good: the reset destroys it and runs all of its set-up */
    EFFECT_BORN = 1 << 4,              /* made in the frame; set by identity.h */
    EFFECT_DESTROYED = 1 << 5,         /* ended in the frame; set by identity.h */
    EFFECT_KEEP = 1 << 6,              /* not to be pruned, though no call names it */
};

/* What the serializer knows of an object. Every Object of a Capture is the first member of one. */
typedef struct Tracked {
    Object object;
    unsigned effects;   /* Effect */
    const char *prefix; /* of its variable, in place of its class's; may be null */
    bool reached;       /* set by the prune */
    uint32_t context;   /* of the call that first named it */
    uint32_t destroyer; /* the context in which the frame ended it; set by identity.h */
    Call *creation;     /* the last call that gave it as an output, or null; set by identity.h */
} Tracked;

static inline Tracked *tracked(Object *object)
{
    return (Tracked *)object;
}

typedef struct Warning {
    WarningCode code;
    const char *message;
    size_t count;
} Warning;

/* A buffer or image that is part of the reference of a frame that shows nothing. */
typedef struct Output {
    const Object *object; /* its line in checksums.txt takes the object's C name */
    const char *part;     /* follows that name; may be null */
    uint64_t size, checksum;
    Call *check; /* that makes it at replay, if the back end cares */
} Output;

typedef struct Lowering Lowering;

typedef struct Capture {
    Arena arena;
    const Api *api;
    const Lowering *lowering;
    void *state; /* the back end's own */

    const char *program;      /* any text */
    const char *name;         /* of the project: PROGRAM-FRAME, safe as a file name */
    const char *header_check; /* C that stops a build with headers that are too old; may be null */
    uint64_t frame_number;
    bool incomplete;
    SpoolPicture picture;
    const uint8_t *pixels; /* null if the frame showed nothing */

    GPtrArray *calls;    /* Call, refined, in the spool's order; snapshot and frame may be interleaved */
    GPtrArray *objects;  /* Object */
    GPtrArray *warnings; /* Warning */
    GPtrArray *notes;    /* TextPair */
    GPtrArray *hidden;   /* the names of what the program was not offered */
    GArray *outputs;     /* Output */

    GHashTable *live;           /* identity.c */
    GHashTable *warned;         /* the Warning of each message */
    GPtrArray *tables, *arrays; /* those of capture_new_table() and capture_new_array() */
    GMappedFile *spool;
} Capture;

/* One API's part of the serializer, in serializer/API/. A function that an API has no use for is null. */
struct Lowering {
    const Api *api;
    const char *title;    /* "OpenGL" */
    const char *packages; /* those of Debian that its projects need, beyond what all do */
    /* Whether a snapshot's PHASE_STATE matters only if a call of another owner names the object. Other objects of such
     * a class are loaded without it. */
    bool (*has_private_state)(uint32_t object_class);
    /* Rewrites capture->calls into what is to be printed: gives handles their objects (identity.h), replaces
     * spool-only pseudo-calls, marks effects and sections, and makes shaders ASSET_SHADER. Afterwards the calls that
     * are not PHASE_FRAME are the set-up, in an order in which they can run. */
    void (*lower)(Capture *capture);
    /* The same once the set-up holds only what the frame can reach: for requirements and other summaries. */
    void (*finish)(Capture *capture);
    /* The next four append calls to `out`, for setup() and reset(). */
    /* Makes a context current, before calls whose tag.context differs from that of the calls before them. */
    void (*enter)(Capture *capture, uint32_t context, GPtrArray *out);
    void (*destroy)(Capture *capture, Object *object, GPtrArray *out);
    /* Begins the reset. `restores` says whether anything will be destroyed, made or filled again. */
    void (*begin_reset)(Capture *capture, bool restores, GPtrArray *out);
    /* Ends the set-up, and the reset too. */
    void (*end_setup)(Capture *capture, GPtrArray *out);
    /* Writes what goes with these Assets into the project's folder, and gives the @shaders@ of meson.build. */
    bool (*write_beside_shaders)(Capture *capture, const GPtrArray *shaders, const char *folder, GString *meson,
                                 GError **error);
};

/* Accepts a zeroed or half-loaded Capture. */
void capture_finish(Capture *capture);

/* Containers that last until capture_finish(). The table's keys are compared as pointers. */
GHashTable *capture_new_table(Capture *capture);
GPtrArray *capture_new_array(Capture *capture);

/* Adds a warning, or counts one that is there. */
void capture_warn(Capture *capture, WarningCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
bool capture_has_warning(const Capture *capture, WarningCode code);

/* For a pass that rebuilds the list: leaves capture->calls empty, and returns what it was. The caller unrefs that. */
GPtrArray *capture_restart_calls(Capture *capture);
/* A new call of CMD_name with every argument zero, and the tag and owner of `like`, which may be null. */
Call *capture_new_call(Capture *capture, uint32_t command, const Call *like);
/* A new cannot_replay(), whose CMD_name is `command`, to put just before `call`. `lack` follows that call's name in the
 * message: "has no pipeline". It also warns. */
Call *capture_new_stop(Capture *capture, uint32_t command, Call *call, const char *lack);
