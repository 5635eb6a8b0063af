/* OpenGL's state as a project's calls set it: the current context, its selectors and bindings, programs, mappings and
 * framebuffers. This is the one place in analysis/ that knows which object a call edits and what a draw reads.
 *
 * Give it each statement of the set-up and then of the frame, and ask it between statements. Calls within control flow
 * count as if they ran once. One thread. */
#pragma once

#include "analysis/gl/programs.h"
#include "analysis/gl/rules.h"
#include "analysis/tracking/reads.h"

/* A piece of one context's state. One that was never set is zero. */
typedef struct GlSetting {
    uint64_t key;
    const Statement *statement; /* the last to set it */
    Object *object;             /* that is bound */
    uint64_t number;            /* a selector's value; the unit of a texture's binding */
} GlSetting;

/* The pointer that glMapBuffer and its kin returned. */
typedef struct GlMappedRange {
    Object *buffer;
    uint64_t offset;
} GlMappedRange;

/* What the tracker found of the statement that it was last given. */
typedef struct GlTrackedCall {
    const Statement *statement;
    bool stored;    /* it went into the display list `edited`, and changed no state */
    Object *edited; /* by name, or through a binding; null for none, and for one that is not known */
    /* The unit or matrix that it means, in words; null where there is only one, and for the first unit. */
    const char *scope;
    uint64_t slot;               /* a hash of the piece of state that it replaces; or 0 */
    const Statement *superseded; /* the selector, bind or make_current() that no longer holds; or null */
    /* Statement: those that set state which this call reads. The questions below add to it. */
    GPtrArray *inputs;
} GlTrackedCall;

typedef struct GlTracker {
    GlTrackedCall last;
    Object *context, *window;
    const Statement *made_current;
    bool bindings_hidden; /* some call has bound buffers to blocks in a way that is not followed */
    GlPrograms programs;

    /* The rest is private. */
    Arena *arena;
    const Source *source;
    GHashTable *settings;
    GPtrArray *indexed;          /* the GlSetting of each indexed binding point that was ever set */
    GPtrArray *initial_textures; /* the GlSetting of each texture bind in the set-up */
    uint64_t texture_epoch;      /* how often the textures' bindings have become unknown */
    Object *list;                /* that is being compiled */
    bool cleared;                /* glClear has been called */
    GlMappedRange *mappings;     /* by Object.index */
    GPtrArray **attached;        /* by Object.index */
} GlTracker;

/* Settings, scopes and blocks are allocated in the arena, and outlive the tracker. */
void gl_tracker_init(GlTracker *tracker, Arena *arena, const Source *source);
void gl_tracker_finish(GlTracker *tracker);
/* Applies the statement, and sets tracker->last. */
void gl_tracker_follow(GlTracker *tracker, const Statement *statement);

/* The current context's binding of this class; a texture's is that of the active unit. `target` is ignored for a class
 * that has only one, and 0 is the draw framebuffer. Never null. */
const GlSetting *gl_tracker_binding(GlTracker *tracker, const ObjectClass *object_class, uint64_t target);
/* The last call to set how pixels are unpacked, or null. */
const Statement *gl_tracker_pixel_store(GlTracker *tracker);
/* Zero for null, and for an object that is no mapping. */
GlMappedRange gl_tracker_mapping(const GlTracker *tracker, const Object *mapping);
/* Object: each image that has ever been attached to the framebuffer, in order. Null if none has. */
const GPtrArray *gl_tracker_attached(const GlTracker *tracker, const Object *framebuffer);
/* For a last call that runs shaders: appends a BufferRead for each buffer that they may read through a block, and adds
 * the binds of those buffers, the program and the textures to last.inputs. */
void gl_tracker_find_reads(GlTracker *tracker, GArray *reads);

/* The Analyzer's `runs_now`: false within glNewList and glEndList, and from glBegin to just before glEnd. */
bool gl_tracker_runs_now(const Call *call, unsigned *nesting);

static inline bool gl_tracker_is_cube_face(uint64_t target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}
