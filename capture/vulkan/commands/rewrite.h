/* Stores some commands in another form than the program called them in, so that nothing after this module knows the
 * other forms: not the rest of the layer, the serializer or the harness. */
#pragma once

#include "capture/vulkan/commands/recording.h"

/* As the same command, with no gaps between its draws. */
Recorder rewrite_multi_draw;
/* As vkCmdPushDescriptorSet, since a template's data is opaque in C. */
Recorder rewrite_push_template;

/* The commands of VK_KHR_maintenance6 as the classic ones, once for each bind point. Only where the headers have it. */
Recorder rewrite_bind_sets2, rewrite_push_constants2, rewrite_push_set2, rewrite_push_template2;
Recorder rewrite_set_offsets2, rewrite_embed_samplers2;
