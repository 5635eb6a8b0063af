/* Moves generic attributes off the numbers that NVIDIA keeps for built-in ones. There gl_Normal is attribute 2 and
 * gl_Color 3, as in ARB_vertex_program's table, and a program that has both a built-in attribute and a generic one of
 * its number does not link. Mesa's link may choose just those numbers, and the project pins what the link chose. So
 * such a number is exchanged for a free one, in every call of the project. */
#pragma once

#include "serializer/gl/contexts.h"

/* For calls that are pruned. It also removes the hook's notes of each link. */
void attributes_renumber(GlLowering *gl);
