/* The accumulation buffer. EGL has none, so the harness keeps one in memory for each context that is given one, and
 * carries out glAccum and that part of glClear itself. It has 16 bits and a sign, and rounds as Mesa's does. */
#pragma once

#include <epoxy/gl.h>
#include <stdbool.h>

/* Gives the current context one. A texel is four GLshort, and rows run upward; null stands for zeros. With `srgb`, the
 * window's colours are decoded on their way in, and encoded on their way back. */
void restore_accumulation(GLsizei width, GLsizei height, bool srgb, const void *texels);
