/* The attributes and vertices of the draw that has arrived, as items or for --print state (items.h).
 *
 * The draw is repeated as points, with a vertex shader that feeds back what it is given. So the driver itself follows
 * indices, client arrays, indirect arguments and glBegin, and converts each format. */
#pragma once

#include "inspect/gl/items.h"

/* `program` has the vertex shader, or is 0 for fixed function. At most `most` vertices are added; with SIZE_MAX, the
 * primitives too. Returns whether the draw reads any of OpenGL's own attributes. */
bool harness_vertices_describe(GLuint program, size_t most);
