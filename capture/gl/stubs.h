/* What stubs.S and the C code agree on. */
#pragma once

/* The stub of command N is at gl_stubs + N * GL_STUB_SIZE, and likewise for the strangers. */
#define GL_STUB_SIZE 32
/* How many functions that the model does not know can be watched. */
#define GL_STRANGER_COUNT 256
