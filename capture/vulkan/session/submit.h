/* What sets work going on a device.
 *
 * In a capture each command buffer is recorded at its submission, as if the program had just made it. So one that was
 * made long before, or on another thread, needs nothing more, and the frame reads in the order in which it runs. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

Handler submit_commands;
/* For vkQueueBindSparse. A replay makes the bindings, and then has a submission with only the semaphores and fence. */
Handler submit_bindings;
/* The host signals a semaphore or sets an event. Work that was waiting may read what the host has written meanwhile. */
Handler submit_host_signal;
