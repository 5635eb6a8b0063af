/* Gives the replay the contents of each buffer and image, as a submission reaches it. All need objects_lock(). */
#pragma once

#include "capture/vulkan/resources.h"

/* How a command uses a resource. With none of these, it only changes an image's layout. */
enum Use {
    USE_READ = 1 << 0,
    USE_WRITE = 1 << 1,
    USE_REPLACE = 1 << 2, /* writes all of it, and reads nothing first */
    USE_DISCARD = 1 << 3, /* says that the contents do not matter, though drivers may keep them */
};

/* Each accepts a null resource. */
void contents_reach(Resource *resource, unsigned use);
/* For reading a part of a buffer, such as a block of uniforms, which is then recorded in the frame and alone. */
void contents_reach_range(Resource *buffer, VkDeviceSize offset, VkDeviceSize size);
void contents_note_transition(Image *image);
/* Reads all that is still unread, before work that will keep the queue waiting. */
void contents_save_all(Device *device);

/* A submission begins: mapped memory is to be compared again. */
void contents_next_submission(void);
/* The host lets waiting work go on: records what it has written to any resource that the frame has reached. */
void contents_catch_up(Device *device);
/* The device is idle: what it wrote to mapped memory is not to be taken for the host's writing. */
void contents_refresh(Device *device);

/* The resource or its memory is about to go, if only to the presentation engine. */
void contents_before_loss(Resource *resource);
/* Whether the frame has recorded anything that it wrote, for a replay to compare. */
bool contents_has_results(void);
void contents_forget(Resource *resource);
void contents_end_frame(Device *device, bool record_results);

/* mapped.c */

/* Records what the host has written since the last time. */
void mapped_compare(Resource *resource);
void mapped_compare_range(Resource *buffer, VkDeviceSize offset, VkDeviceSize size);
/* Makes the shadow whole. It keeps the ranges that it has if `keep_known`. Returns it, or null. */
const uint8_t *mapped_take_shadow(Resource *resource, bool keep_known);
