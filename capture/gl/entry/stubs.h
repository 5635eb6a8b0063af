/* What stubs.S and the C code agree on. */
#pragma once

#define GL_STUB_SIZE 32

#ifndef __ASSEMBLER__
/* The stub of command N is at gl_stubs + N * GL_STUB_SIZE, and likewise for the commands that the model does not know.
 */
extern char gl_stubs[], gl_unknown_stubs[];
#endif
