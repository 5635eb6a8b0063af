/* What info, report and reduce need to know of one API. */
#pragma once

#include "analysis/reader/reader.h"

/* An image or a buffer, as the source last defines it. A size that the source does not give is 0. */
typedef struct Resource {
    const Object *object;
    const char *kind;                                /* "texture", "renderbuffer", "image", "window" or "buffer" */
    const Value *format;                             /* null for a buffer or a window */
    uint64_t width, height, layers, levels, samples; /* a volume's slices and a cube's faces are layers */
    uint64_t bytes;                                  /* of a buffer */
} Resource;

/* Resource, one for each of Source.objects; `object` is null for those that are none. */
typedef GArray Resources;

/* Whether reduce may leave a statement out. What the inspector leaves unsaid keeps the statement for as long as the
 * object that it makes or destroys, or else its owner, is needed; or for good if it has neither. */
typedef struct Advice {
    bool gone;           /* given: it has been cut already */
    const Object *owner; /* given: see inspector_owners() */

    uint32_t leader;     /* the first of the statements that can only go together; given as its own index */
    bool optional;       /* a trial without it is still a valid program */
    bool idle;           /* nothing that is left can see its effect */
    GPtrArray *subjects; /* Object: it is needed only while one of these is. The advice holds a reference. */
} Advice;

/* From this statement of the frame on, `key` has this value; an empty one is none. Objects are named by variable.
 * A key that begins with "compute " applies to dispatches only, and one with "graphics " to all but those. */
typedef void StateVisitor(const Statement *statement, const char *key, const char *value, void *user);

/* What some of a project's calls ask of the driver. */
typedef struct Uses {
    GHashTable *commands; /* a set of Command */
    GPtrArray *shaders;   /* GBytes, each followed by a NUL */
} Uses;

typedef struct Inspector {
    void (*find_resources)(const Source *source, Resources *resources);
    /* `advice` has an entry for each statement of the part. */
    void (*advise)(const Source *source, Part part, Advice *advice);
    /* Whether the call checks that the driver has a version or an extension, and one of these uses needs that. */
    bool (*checks_for)(const Call *call, const Uses *uses);
    /* Null if the replay asks the driver instead. */
    void (*follow_state)(const Source *source, StateVisitor *visit, void *user);
} Inspector;

extern const Inspector gl_inspector, vulkan_inspector;

const Inspector *inspector_of(const Api *api);

/* Only those that are resources. The caller unrefs it. */
Resources *inspector_resources(const Source *source);
/* For find_resources(): the object's entry, now marked as a resource of this kind. */
Resource *inspector_resource(Resources *resources, const Object *object, const char *kind);
/* The variable that holds it: the parent of a member. Null for null. */
const Object *inspector_variable(const Object *object);
/* For each statement of the part, the object whose create_, fill_ or set_up_ function it stands in, or null. The caller
 * frees it. */
const Object **inspector_owners(const Source *source, Part part);

static inline const Statement *inspector_statement(const Source *source, Part part, size_t index)
{
    return &g_array_index(source->parts[part], Statement, index);
}
