/* Catches what a draw's vertex stages give, by transform feedback. */
#pragma once

#include "gl/driver.h"
#include "inspect/meshes.h"

typedef struct {
    int corners;    /* of a primitive */
    size_t count;   /* of vertices */
    bool cut_short; /* the draw has more */
    void *records;  /* one for each vertex; the caller frees them */
} HarnessFedBack;

/* Has every program that does not feed back anything itself feed back gl_Position. Call once. */
void harness_meshes_track(void);
/* Repeats the event that has arrived (draws.h) in this mode, with no rasterization, and catches about `most` vertices
 * at most. `program` is used in place of the frame's own unless it is 0; it feeds back `stride` bytes a vertex. False
 * if the context or the draw does not allow it. */
bool harness_meshes_feed_back(GLuint program, GLenum mode, size_t stride, size_t most, HarnessFedBack *caught);
/* The primitives of the event that has arrived. The caller frees the positions. */
bool harness_meshes_catch(HarnessMesh *mesh);
