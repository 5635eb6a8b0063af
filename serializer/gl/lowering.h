/* The OpenGL back end. It walks the calls once, in the order in which they ran, and hands each to the modules of this
 * folder. docs/internals/serializer.md lists them. */
#pragma once

#include "serializer/capture.h"

extern const Lowering gl_lowering;
