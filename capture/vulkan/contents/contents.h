/* Gives the replay the contents of each buffer and image when a captured submission first reaches it, and records what
 * the frame leaves in them. What cannot be read is warned of. */
#pragma once

#include "capture/vulkan/objects/image.h"

/* Each accepts a null resource. */
void contents_reach(LayerResource *resource, unsigned use);
/* For reading a part of a buffer, such as a block of uniforms. Where it can be, only that part is recorded, as a write
 * in the frame. */
void contents_reach_range(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size);
/* The submission changes the image's layout. */
void contents_note_transition(LayerImage *image);
/* Reads all that is still unread, before work that will keep the queue waiting. */
void contents_save_all(LayerDevice *device);

/* A submission begins: mapped memory is to be compared again. */
void contents_next_submission(void);
/* The host lets waiting work go on: records what it has written to any resource that the frame has reached. */
void contents_compare_reached(LayerDevice *device);
/* The device is idle: what it wrote to mapped memory is not to be taken for the host's writing. */
void contents_renew_shadows(LayerDevice *device);

/* Records the result in a resource that is about to be destroyed, lose its memory or be presented. */
void contents_record_before_loss(LayerResource *resource);
void contents_end_frame(LayerDevice *device, bool record_results);

/* These record what the frame has written to a resource before it is lost. */
Handler contents_destroy_resource, contents_free_memory;
