/* Follows an execution of generated commands: reaches its stream, what the stream's addresses point to, and what every
 * pipeline or shader that it can select uses. The layout says where those addresses lie.
 *
 * A stream that the host wrote is read, and each of its draws reaches what the same recorded draw would. Where the
 * device writes it, each address reaches the rest of its buffer. The regions of a trace are not reached: they
 * become tables (traces.h), which a replay writes into the stream. */
#pragma once

#include "capture/vulkan/reach/bindings.h"
#include "capture/vulkan/reach/traces.h"
#include "capture/vulkan/reach/vertices.h"

/* `when` is USE_AHEAD or 0. Returns whether the command is such an execution. */
bool generated_follow(Bindings *bindings, Vertices *vertices, const Traces *traces, const RecordingEntry *entry,
                      unsigned when);
void generated_end_frame(void);
