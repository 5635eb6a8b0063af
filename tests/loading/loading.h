/* Programs that reach OpenGL in each of the ways that a preloaded hook can miss or disturb. */
#pragma once

#include "tests/kit/kit.h"

typedef void *Finder(const char *name);

/* Draws a few frames through GLX, or through EGL with the variant "egl". Where frames.c is built with LINKED it calls
 * the libraries directly and `find` may be null. */
typedef int FramesRun(int argc, char **argv, Finder *find);
FramesRun frames_run;

/* Opens libGL or libEGL itself. With the variant "getproc" it asks GetProcAddress for all that it may. */
Finder loading_find;
