/* Applies the transitions and builds of submitted commands in the order of their execution. That is the order of
 * submission, but for what waits on a timeline semaphore whose signal is yet to be submitted: that, and all that
 * follows it on its queue, is held until then. When memory is out, later captures are refused. */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* The parts of a submission to the device's `submitter`, in turn. The value of a binary semaphore is ignored. */
void order_wait(LayerDevice *device, VkSemaphore semaphore, uint64_t value);
void order_commands(const LayerRecording *recording);
void order_signal(LayerDevice *device, VkSemaphore semaphore, uint64_t value);
/* Applies what no longer has to wait, whoever gave the signal. */
void order_advance(LayerDevice *device);
