/* Fills one buffer of the bound framebuffer by drawing into it, which is the only way into a window, a renderbuffer or
 * a multisample texture. For a context of the harness's own, whose state it leaves at the defaults. */
#pragma once

#include "gl/driver.h"

/* As restore.h describes its arguments. */
typedef struct {
    GLenum buffer;
    GLsizei width, height, samples;
    GLenum type;
    const char *texels;
} HarnessPlane;

/* Kept for each context, since every reset needs them again. Zeroed at first. */
typedef struct {
    GLuint programs[8];
} HarnessFillPrograms;

/* Waits until it is done. */
void harness_fill(HarnessFillPrograms *kept, const HarnessPlane *plane);
