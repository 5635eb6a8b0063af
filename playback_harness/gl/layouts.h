/* What a link chose for the program and may choose differently here: where the members of a block lie, if its layout is
 * `shared` or `packed`, and the order of subroutine uniforms. src/ keeps the program's choices. This module compares
 * them with the driver's, and moves data from the one to the other. */
#pragma once

#include "gl/driver.h"

typedef struct HarnessLayout HarnessLayout;

/* Keeps what block_layout() was given, and returns true, if the driver's layout is another. */
bool harness_layouts_compare(GLuint program, GLenum interface, const char *name, int count,
                             const MemberLayout *members);
/* The program of the current share group is linked anew. */
void harness_layouts_forget(GLuint program);
/* Null if the block with this index lies as it did for the program. */
const HarnessLayout *harness_layouts_find(GLuint program, GLenum interface, GLuint index);

/* The bytes that the block takes here, when the program gave it `size`. */
size_t harness_layouts_size(const HarnessLayout *layout, size_t size);

/* Is told where one vector, or one column or row of a matrix, lies in each layout. */
typedef void HarnessLayoutVisitor(size_t captured, size_t here, size_t size, void *user);
/* Visits all that lies within `size` bytes of the program's layout. */
void harness_layouts_visit(const HarnessLayout *layout, size_t size, HarnessLayoutVisitor *visit, void *user);
