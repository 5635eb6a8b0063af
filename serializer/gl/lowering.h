/* What the parts of the OpenGL lowering share. It walks the calls once, in the order in which they ran, following each
 * context's bindings as the driver did, since most calls name their object only through one. */
#pragma once

#include "common/model/gl_model.h"
#include "serializer/identity.h"

#define GL_CLASS(name) (&gl_api.classes[CLASS_##name])

typedef struct Lowerer Lowerer;
typedef struct Context Context;
typedef void Tracker(Lowerer *lowerer, Context *context, Call *call);

/* A command's attributes from common/model/gl/effects.rules. */
typedef struct Facts {
    bool known;
    const ObjectClass *edits;
    unsigned effect;
    int subject;  /* the parameter that names or targets what it edits, or -1 */
    int key;      /* the parameter that tells its family's members apart, or -1 */
    int slot;     /* the parameter that does so as a texture unit does, or -1 */
    GLenum fills; /* a buffer target */
    GQuark family, also;
    bool first_unit; /* in place of a key */
    Tracker *track;
} Facts;

/* Why a glClear might leave some of a buffer as it was. */
enum Limit {
    LIMIT_SCISSOR = 1 << 0,
    LIMIT_DISCARD = 1 << 1,
    LIMIT_CONDITION = 1 << 2,
    LIMIT_COLOR = 1 << 3,
    LIMIT_DEPTH = 1 << 4,
    LIMIT_STENCIL = 1 << 5,
    LIMIT_DRAW_BUFFER = 1 << 6,
    LIMIT_RENDER_MODE = 1 << 7,
    LIMIT_BACK_FACE = 1 << 8, /* EXT_stencil_two_side: glStencilMask misses the mask that a clear heeds */
};

/* What glPushAttrib or glPushClientAttrib may save. */
typedef struct Bindings {
    GHashTable *slots; /* the object in each slot */
    GLbitfield mask;
    unsigned unit, list_base, limits;
    GLenum matrix_mode;
    bool pushed_in_frame;
} Bindings;

struct Context {
    uint32_t number;
    Object *object;
    Scopes scopes;
    ContextProfile profile;
    unsigned version; /* 45 for 4.5 */
    bool bound;       /* it has been made current, so `start` is known */
    struct Windows {
        Object *draw, *read;
    } start, now;

    Bindings bindings;
    GSList *attribute_stack, *client_stack;
    GHashTable *writable; /* what is, or was, bound where a shader may write to it */
    bool writable_is_marked;
    Object *list;         /* being compiled */
    Object *list_program; /* the one that it has chosen so far */
    int64_t list_base;    /* the one that it has set so far, or -1 */
    bool list_executes;
    Call *check; /* results.c: the one whose checksum comes next */

    GHashTable *touched; /* state.c */
    bool touches_all, needs_unwinding;
    int depth; /* the frame's pushes, less its pops */
};

/* Tracked.state; gl_state() makes it. */
typedef struct ObjectState {
    GHashTable *related; /* a framebuffer's attachments; a program's members; a pipeline's active program */
    GPtrArray *body;     /* a display list's calls that matter to the lowering */
    Object *storage;     /* the object whose memory a view, buffer texture or mapping shares */
    Object *mapping;     /* a buffer's */
    bool mapped, mapped_at_start;
    bool running;        /* a display list that calls itself does nothing new the second time */
    GLenum target;       /* a texture's */
    const char *stage;   /* a shader's, as a file ending */
    const Call *offsets; /* the glCallLists that a display list stands in for (lists.c) */
    int64_t base;        /* 1 + the list base that the list's glCallLists was last read with, if it sets none itself */
    const Call *caller;  /* the frame's last call that ran the list */
    bool has_state;      /* the set-up gives it some */
    GLbitfield cleared;  /* the buffers of a window or image that the frame clears before it looks at them */
    bool looked_at, resized;
} ObjectState;

struct Lowerer {
    Capture *capture;
    GPtrArray *prologue, *setup, *context_state, *frame; /* the calls to print, in this order */
    GPtrArray *contexts;
    GHashTable *shaders; /* the latest shader or program of each scope and name, which outlives its deletion */
    Facts *facts;        /* by command */
    bool in_frame;       /* the call being lowered is the program's own */
    bool switches;       /* the frame uses more than one context or window */
    Context *current;    /* as the printed frame leaves it so far */
    struct Windows windows;
    unsigned clears_to_come;
    unsigned run_start; /* where in `setup` the calls of the present owner begin */
    struct Passes {
        GPtrArray *groups; /* the labels of the open debug groups */
        const void *key;   /* the group or target of the last action */
        Call *boundary;    /* where the next pass would begin */
        bool marked;       /* the boundary is a push or a bind, and not just the call after the last action */
        Call *first;
        unsigned count;
    } passes;
};

static inline unsigned gl_command(const Call *call)
{
    return model_index(&gl_api, call->command->canonical);
}

/* lower.c */
ObjectState *gl_state(Lowerer *lowerer, Object *object);
GHashTable *gl_related(Lowerer *lowerer, Object *object);
/* Resolves the call's objects, adds it to what is printed, and follows what it does. */
void gl_emit(Lowerer *lowerer, Context *context, Call *call);
void gl_execute(Lowerer *lowerer, Context *context, Call *call);

/* facts.c */
const Facts *gl_facts(Lowerer *lowerer, const Command *command);

/* clears.c */
void clears_follow(Lowerer *lowerer, const Context *context, Call *call);
/* Returns whether the call was the hook's word of a clear, and is dealt with. */
bool clears_lower(Lowerer *lowerer, const Context *context, const Call *call);
/* Returns whether a call of the set-up only gives contents that are cleared unseen. If it also gives storage, it stays,
 * without the contents. */
bool clears_drop(Lowerer *lowerer, Call *call);

/* contexts.c */
Context *contexts_find(const Lowerer *lowerer, uint32_t number);
/* Returns whether the call was one of the window system's, and is dealt with. */
bool contexts_lower(Lowerer *lowerer, Call *call);
/* Adds a make_current to the frame if the call needs one. */
void contexts_switch(Lowerer *lowerer, Context *context, const Call *call);
/* Drops the earlier contents that nothing can see, once the whole frame is known. */
void contexts_settle(Lowerer *lowerer);
void contexts_enter(Capture *capture, uint32_t number, GPtrArray *out);
void contexts_begin_reset(Capture *capture, bool restores, GPtrArray *out);
void contexts_free(void *context);

/* objects.c */
/* Returns whether the call made or deleted several names, and was emitted as one call for each. */
bool objects_split(Lowerer *lowerer, Context *context, Call *call);
void objects_resolve(Lowerer *lowerer, Context *context, Call *call);
/* Makes an object for a name that no call generated, with a call that does: in the frame, or else in the set-up. */
Object *objects_generate(Lowerer *lowerer, Context *context, const ObjectClass *object_class, uint64_t name,
                         bool in_frame);
void objects_destroy(Capture *capture, Object *object, GPtrArray *out);

/* programs.c */
/* Turns the numbers that a link chose into members. Returns false for a look-up that found nothing. */
bool programs_resolve(Lowerer *lowerer, Context *context, Call *call);
/* Makes shader text an asset. The call's objects are resolved. */
void programs_lower(Lowerer *lowerer, Context *context, Call *call);
bool programs_is_member(const ObjectClass *object_class);
Object *programs_find(const Lowerer *lowerer, Scopes scopes, uint64_t name);
Object *programs_current(Lowerer *lowerer, const Context *context);

/* lists.c */
/* Returns whether the call was one of those about display lists, and is dealt with. */
bool lists_lower(Lowerer *lowerer, Context *context, Call *call);
/* Adds the call to the list being compiled. */
void lists_remember(Lowerer *lowerer, Context *context, Call *call);
void lists_execute(Lowerer *lowerer, Context *context, const Call *call, unsigned depth);

/* bindings.c */
Tracker *bindings_tracker(const char *name);
/* What is bound to the target; `unit` matters only for textures, and `target` not for classes with one binding. */
Object *bindings_get(const Context *context, const ObjectClass *object_class, GLenum target, unsigned unit);
/* The texture unit that the call acts on. */
unsigned bindings_unit(const Context *context, const Call *call);
void bindings_init(Bindings *bindings);
void bindings_free(void *bindings);

/* effects.c */
/* The object that the call edits, or null for a default object. */
Object *effects_subject(Lowerer *lowerer, const Context *context, const Call *call);
void effects_mark(Lowerer *lowerer, Context *context, Object *object, unsigned effect);
void effects_apply(Lowerer *lowerer, Context *context, Call *call);
void effects_settle(Lowerer *lowerer);

/* limits.c */
void limits_track(Lowerer *lowerer, Context *context, Call *call);
/* The buffers that the call clears entirely. */
GLbitfield limits_cleared(const Context *context, const Call *call);

/* state.c */
void state_touch(Lowerer *lowerer, Context *context, const Call *call);
void state_touch_family(Context *context, const char *family);
/* Drops the defaults that nothing changes, and the selectors that this leaves with nothing to select. */
void state_trim(Lowerer *lowerer, GPtrArray *calls);

/* passes.c */
void passes_follow(Lowerer *lowerer, const Context *context, Call *call);
void passes_settle(Lowerer *lowerer);

/* results.c */
/* Returns whether the call was one of those that give the reference of a frame that shows nothing, and is dealt with.
 */
bool results_lower(Lowerer *lowerer, Context *context, Call *call);
void results_settle(Lowerer *lowerer);

/* requirements.c */
void requirements_add(Capture *capture);
