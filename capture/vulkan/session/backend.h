/* Begins and ends a capture on every device, when the session says so.
 *
 * The snapshot holds only the call that made each object, and the state of fences, semaphores and events. Contents,
 * layouts and descriptors are read when a submission first reaches them: nothing in the frame can have changed them by
 * then, and what the frame never uses is never read. */
#pragma once

#include "capture/core/session.h"

extern const Backend vulkan_backend;
