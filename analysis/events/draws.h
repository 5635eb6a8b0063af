/* What events read: their uniforms, textures, attributes, vertices, shaders and state, as docs/draws.md describes them.
 * Each function builds the project and runs it, perhaps several times. All text is printable, and the caller deletes
 * the JSON. Lists of values are raw JSON, so that integers keep every bit. */
#pragma once

#include "analysis/events/outline.h"

/* An OBJ file to write. */
typedef struct MeshRequest {
    const char *path;
    bool transformed;
} MeshRequest;

/* The keys of outline_event_json(), and the event's data. `mesh` may be null. */
cJSON *draws_describe(FrameOutline *outline, uint32_t event, const MeshRequest *mesh, GError **error);

/* Every event, with shorter arrays and fewer vertices: {items, events}. `items` has each distinct value once. Each of
 * `events` has the keys of an event's data, whose values are indexes into `items`. There `vertices` is an object or
 * null, and the others are arrays of further indexes; those of `state` lead to [key, text] pairs. */
cJSON *draws_describe_all(FrameOutline *outline, GError **error);
