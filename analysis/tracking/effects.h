/* What each call of a project does, in terms that hold for every API: which object it edits, which piece of state it
 * replaces, which bytes it writes or reads, and which earlier call it depends on.
 *
 * An API's folder fills this in from its tracker, and diff compares by it. What is left unsaid is compared call by
 * call, so to know less is noisy and never wrong. One thread. */
#pragma once

#include "analysis/reader/source.h"
#include "analysis/tracking/reads.h"

enum EffectFlag {
    EFFECT_SKIP = 1 << 0,       /* not compared: it only selects its owner, or follows from other calls */
    EFFECT_PASS = 1 << 1,       /* begins a pass */
    EFFECT_UNIFORM = 1 << 2,    /* its numbers are the value of a uniform, or push constants */
    EFFECT_QUANTITIES = 1 << 3, /* its integers are coordinates or colours */
    EFFECT_COMPRESSED = 1 << 4, /* its texels come in blocks */
    EFFECT_HOST_WRITE = 1 << 5, /* is there only to carry bytes, so its extent is an accident of their values */
    EFFECT_READS = 1 << 6,      /* may read any state that the frame has named so far */
    EFFECT_NEEDED = 1 << 7,     /* initial state that some other call reads */
    EFFECT_CONTENTS = 1 << 8,   /* sets some of its owner's contents */
    EFFECT_REDEFINES = 1 << 9,  /* replaces all of its owner's contents */
    EFFECT_IDLE = 1 << 10,      /* initial state that counts as unread unless it has EFFECT_NEEDED */
    EFFECT_DEFAULT = 1 << 11,   /* initial state that is the same as having no call */
    EFFECT_ALLOCATES = 1 << 12, /* also gives the contents that it sets their size and format */
    EFFECT_DEFINES = 1 << 13,   /* later calls that name its owner depend on it, as they do on the creation */
    EFFECT_MAPPED = 1 << 14,    /* each object that it names is its owner, or a pointer into that */
    EFFECT_FLAGS_END = 1 << 15,
};

/* Of one statement. */
typedef struct CallEffect {
    const Statement *statement;
    unsigned flags;
    Object *owner;     /* what it makes or edits; in the set-up, whose state it is part of */
    const char *scope; /* the unit or matrix that it means, by a selector that an earlier call set; or null */
    uint64_t slot;     /* the piece of its owner's state that it replaces, as a hash that holds in any project; or 0 */
    uint32_t extent[3], corner[3]; /* of the texels that it carries; else zeros */
    uint64_t offset, size;         /* of the bytes that it carries, in their buffer or block */
    const Block *block;            /* that those bytes fill */
} CallEffect;

/* What the calls do to one object. */
typedef struct ObjectEffects {
    bool root;           /* in use though no call of the frame names it, as a context is */
    bool rewritten;      /* a buffer that the frame writes */
    bool drawn_over;     /* the frame may draw into it */
    bool read_anywhere;  /* a buffer that is read in other ways than its accesses say */
    bool read_initially; /* a buffer whose initial contents a call reads without naming it */
} ObjectEffects;

typedef enum BufferAccessKind { BUFFER_WRITE, BUFFER_COPY, BUFFER_READ, BUFFER_OFFSET } BufferAccessKind;

typedef struct BufferAccess {
    BufferAccessKind kind;
    const CallEffect *effect;
    Object *buffer, *from; /* `from` is the source of a copy */
    uint64_t offset, size, from_offset;
    Value *value;           /* the data of a write; the argument that holds an offset */
    const Block *block;     /* of a read */
    bool after_device_read; /* the device may by now have read what the frame wrote before */
} BufferAccess;

/* In the set-up, `later` would do something else if it came before `earlier`. */
typedef struct CallDependency {
    const Statement *later, *earlier;
} CallDependency;

typedef struct Effects {
    Arena arena;
    const Source *source;
    CallEffect *parts[PART_COUNT]; /* one for each statement */
    ObjectEffects *objects;        /* by Object.index */
    GArray *accesses;              /* BufferAccess, in the order in which they take effect */
    GArray *dependencies;          /* CallDependency */
    bool device_has_read;          /* set it once the frame reaches a call at which the device may read buffers */
} Effects;

/* Begins with nothing known. The source must outlive it. */
void effects_init(Effects *effects, const Source *source);
/* Accepts a zeroed Effects. */
void effects_finish(Effects *effects);

static inline CallEffect *effects_of(const Effects *effects, const Statement *statement)
{
    return &effects->parts[statement->part][source_index(effects->source, statement)];
}

static inline ObjectEffects *effects_on(const Effects *effects, const Object *object)
{
    return &effects->objects[object->index];
}

/* Does nothing outside the set-up, or if `earlier` is null. */
void effects_add_dependency(Effects *effects, const Statement *later, const Statement *earlier);

void effects_add_write(Effects *effects, CallEffect *effect, Object *buffer, uint64_t offset, uint64_t size,
                       Value *data);
void effects_add_copy(Effects *effects, CallEffect *effect, Object *buffer, uint64_t offset, uint64_t size,
                      Object *from, uint64_t from_offset);
/* `reads` holds BufferRead. */
void effects_add_reads(Effects *effects, const CallEffect *action, const GArray *reads);
/* `argument` says where in the buffer a write or a block lies. */
void effects_add_offset(Effects *effects, const CallEffect *effect, Object *buffer, Value *argument);
/* Sets `read_anywhere`. `buffer` may be null. */
void effects_mark_read_anywhere(Effects *effects, const Object *buffer);
/* The same for each object of this class that the call names. */
void effects_mark_named_read_anywhere(Effects *effects, Call *call, const ObjectClass *buffers);
/* The same for every object: for a project in which it is not known what the draws have bound. */
void effects_mark_all_read_anywhere(Effects *effects);
