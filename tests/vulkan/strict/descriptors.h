/* Gives descriptors in buffers other sizes, offsets and bytes than lavapipe's, and keeps the samplers of combined ones
 * in an array of their own. A descriptor is the driver's, scrambled, and then its type and padding that is left
 * unwritten.
 *
 * The driver is given a shadow of each set that is bound. The device may write descriptors as it goes, so a command
 * buffer stops, before its first set and after each barrier, until the layer has translated the sets that follow.
 * That needs lavapipe's addresses, which are the host's. */
#pragma once

#include "tests/vulkan/strict/recording.h"

extern const Entry descriptors_entries[];

/* These two need no lock. */
void descriptors_change_properties(VkPhysicalDeviceProperties2 *properties);
void descriptors_finish(Device *device);
/* Comes before the driver has the barrier. */
void descriptors_note_barrier(Recording *recording);
/* The driver is running the command buffer. Returns once that has no more stops, and lets go of the lock meanwhile. */
void descriptors_serve(const Recording *recording);
