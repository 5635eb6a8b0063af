/* The scene's shapes, each in a vertex array of the current context. */
#pragma once

#include <epoxy/gl.h>

typedef struct Mesh {
    GLuint vertex_array;
    GLsizei indices, instances;
} Mesh;

Mesh mesh_create_pillars(void);
Mesh mesh_create_ring(void);
Mesh mesh_create_pearls(void);
