/* Turns a call's native arguments into a payload: bytes that hold all that the arguments point to.
 *
 * A payload is the NAME_args structure as it is in memory, then a tail for each field that is not flat, depth first and
 * in field order. A tail is a Tail and, for TAIL_ELEMENTS, the elements as they are in memory, followed by their own
 * tails. Structures held by value have no Tail of their own; a union that is not flat has a TAIL_MEMBER; each string of
 * a SHAPE_POINTERS field has a Tail after the field's. Every part is padded to 8 bytes. So a flat command's payload is
 * one memcpy, and the reader needs no length rules.
 *
 * Needs libc alone, takes no lock and never aborts. */
#pragma once

#include "common/model/model.h"

typedef enum TailKind {
    TAIL_NULL,
    TAIL_ELEMENTS, /* `count` elements of `type` follow; strings have no NUL */
    TAIL_STASHED,  /* as TAIL_ELEMENTS, but flat and elsewhere in the spool: a 64-bit file offset follows */
    TAIL_OFFSET,   /* the pointer is the number `count` */
    TAIL_SPACE,    /* an output of `count` elements, whose values are not kept */
    TAIL_MEMBER,   /* the union holds member `count` */
    TAIL_SKIPPED,  /* a chained structure with the unknown tag `count` was left out; the next tail replaces it */
    TAIL_UNKNOWN,  /* the pointer's length could not be told: the call will be reported */
    TAIL_BIAS,     /* the pointer lies `count` bytes, signed, from the start of the elements in the next tail */
} TailKind;

typedef struct Tail {
    uint32_t kind; /* TailKind */
    uint32_t type; /* index into Api.types */
    uint64_t count;
} Tail;

/* Where the recorder stands when it asks a measure function. */
typedef struct Site {
    const struct Site *outer; /* the field through which `holder` was reached; null for a parameter */
    const Command *command;
    const Type *type;   /* of the holder */
    const void *holder; /* the structure, or NAME_args, that has the field */
    size_t index;       /* of the holder, in the array that `outer` points to */
    const Field *field;
    void *user; /* Writer.user */
} Site;

typedef enum ExtentKind {
    EXTENT_DEFAULT, /* as the registry says */
    EXTENT_IGNORED, /* the API ignores this field, which may hold garbage: record null or zero */
    EXTENT_COUNT,   /* `count` elements (characters of a string; bytes behind void *) */
    EXTENT_OFFSET,  /* not an address but an offset into a bound buffer */
    EXTENT_MEMBER,  /* the union holds member `count` */
    EXTENT_UNKNOWN,
} ExtentKind;

typedef struct Extent {
    ExtentKind kind;
    uint64_t count;
    const Type *type; /* if set, the elements have this type instead of the field's */
    const void *data; /* if set, the elements are read from here instead of from the field's pointer */
    int64_t bias;     /* at replay, the pointer lies this many bytes from the first element; may be negative */
    /* If set, gives the number of elements behind each pointer of a SHAPE_POINTERS field, which is otherwise 1. */
    uint64_t (*count_behind)(const Site *site, uint64_t index);
} Extent;

/* Says what the registry cannot. A rule `PATTERN.FIELD measure=NAME` names one, the generated API_measures.h declares
 * it, and capture/API/ defines it. It is asked even if the pointer is null. */
typedef Extent Measure(const Site *site);

/* A growing run of bytes. Set `api` and `measures` and zero the rest. After a failure it drops all it is given. */
typedef struct Writer {
    const Api *api;
    Measure *const *measures;
    void *user;
    /* If set, is offered large flat runs, so that they are copied once; gives their offset in the spool. */
    bool (*stash)(const void *data, size_t size, uint64_t *offset);
    bool skip_outputs; /* the call has not returned: outputs hold nothing yet */
    bool failed;
    uint8_t *bytes;
    size_t size, capacity;
} Writer;

/* Appends the payload of one call. */
void record_encode(Writer *writer, const Command *command, const void *arguments);
/* Appends `size` bytes, padded to 8, and returns where they are until the next append; null after a failure. */
void *record_writer_extend(Writer *writer, size_t size);
void record_writer_finish(Writer *writer);

/* For measure functions that serve many commands. They return 0 or null if the holder has no such field. */
uint64_t record_site_number(const Site *site, FieldId field_name);
const void *record_site_pointer(const Site *site);
/* The nearest holder of this type, from the site outward. */
const void *record_site_holder(const Site *site, const Type *type);
