/* The commands that write acceleration structures. Each adds its steps (structures/step.h) to the command buffer, which
 * order.h applies when it is submitted. */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* Has the device copy the inputs. The command is stored as a replay makes it: with arrays of geometries, with no
 * scratch, and with the step's key for the address of its instances. */
Recorder builds_record;
Recorder builds_note_copy;
/* For a command that cannot be replayed. */
Recorder builds_note_unfollowed;
