/* The handlers of glGen*, glCreate* and glDelete*. They add and remove objects, and first let the modules that keep
 * something of a deleted object do so. */
#pragma once

#include "capture/gl/driver/call.h"

GlHandler gl_creation_generated, gl_creation_delete;
