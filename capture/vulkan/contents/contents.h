/* Gives the replay the contents of each image, and of each range of a buffer, when a captured submission first reaches
 * it, and records what the frame leaves in them. What cannot be read is warned of. */
#pragma once

#include "capture/vulkan/objects/sparse.h"

/* Each accepts a null resource, and `use` is of ResourceUse. The range lies within the buffer, and may be empty. */
void contents_reach(LayerResource *resource, unsigned use);
void contents_reach_range(LayerResource *buffer, Range range, unsigned use);
/* The same from a device address, to a size or VK_WHOLE_SIZE. Returns the buffer (objects/addresses.h), or null, and
 * gives the range in it if `range` is not null. */
LayerResource *contents_reach_address(LayerDevice *device, VkDeviceAddress address, VkDeviceSize size, uint64_t usage,
                                      unsigned use, Range *range);
/* A shader names an image that has been reached with USE_UNREAD, or with USE_GUESSED an array that has it. */
void contents_need_image(LayerImage *image, unsigned use);
/* The submission changes the image's layout. */
void contents_note_transition(LayerImage *image);
/* The frame binds pages of a sparse resource. Before the binding is applied. */
SparseVisitor contents_note_binding;
/* Reads all that is still unread, before work that will keep the queue waiting. */
void contents_save_all(LayerDevice *device);

/* A submission begins: mapped memory is to be compared again. Returns its number, by the objects' clock. */
uint64_t contents_next_submission(void);
/* Waiting work may go on now: records what the host has written to anything that it reads. */
void contents_compare_awaited(LayerDevice *device);
/* The device is idle: what it wrote to mapped memory is not to be taken for the host's writing. */
void contents_note_idle(LayerDevice *device);

/* Records the result in a resource that is about to be destroyed, lose its memory or be presented. */
void contents_record_before_loss(LayerResource *resource);
/* The first for each device, and then the second. */
void contents_end_frame(LayerDevice *device, bool record_results);
void contents_forget_frame(void);

/* These record what the frame has written to a resource before it is lost. */
Handler contents_destroy_resource, contents_free_memory;
