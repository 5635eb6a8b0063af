/* What info, report and reduce need to know of one API. */
#pragma once

#include "analysis/reader.h"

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

typedef struct Inspector {
    void (*find_resources)(const Source *source, Resources *resources);
} Inspector;

extern const Inspector gl_inspector, vulkan_inspector;

const Inspector *inspector_of(const Api *api);

/* Only those that are resources. The caller unrefs it. */
Resources *inspector_resources(const Source *source);
/* For find_resources(): the object's entry, now marked as a resource of this kind. */
Resource *inspector_resource(Resources *resources, const Object *object, const char *kind);
/* The variable that holds it: the parent of a member. Null for null. */
const Object *inspector_variable(const Object *object);
