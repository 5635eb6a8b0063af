/* A command that reads or builds projects runs in a child, so that something is left to tidy up however that ends: by a
 * signal, a closed pipe, a crash, or a lack of memory. */
#pragma once

#include "common/util/error.h"

/* Call before any thread is started. Returns true in the child, which goes on with the command.
 *
 * The parent passes interrupts on, and kills the child at one that comes a second or more after the first. If the child
 * was cut short, it ends the child's descendants and removes its temporary folders. It then ends as the child did;
 * only if memory ran out does it return, with false and the error. */
bool supervisor_start(GError **error);
