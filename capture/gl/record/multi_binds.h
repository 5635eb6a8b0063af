/* The commands that bind a series of objects, such as glBindTextures, in a captured frame. One that raises an error has
 * bound some of them, or none. The serializer must know which, since it leaves out what no binding lets the frame read.
 * So such a call is recorded as its parts that worked. */
#pragma once

#include "capture/gl/driver/call.h"

GlHandler gl_multi_binds_bind;
