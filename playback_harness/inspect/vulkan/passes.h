/* Follows render passes, tells the core of their clears and resolves, and ends one early to begin it again. */
#pragma once

#include "inspect/vulkan/recordings.h"
#include "inspect/vulkan/surfaces.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void passes_track(void);
/* Of a place in HarnessOpenPass.attachments. */
VkImageAspectFlags passes_aspect(size_t attachment);
/* Whether its draws can write this layer of its views, and whether they can write more than one. */
bool passes_has_layer(const HarnessOpenPass *pass, uint32_t layer);
bool passes_is_layered(const HarnessOpenPass *pass);

/* These do nothing outside a pass. pauses.h also sees to what is active within one. */
void passes_suspend(HarnessRecording *recording);
void passes_resume(HarnessRecording *recording);
/* Between those two: brings the pass's resolve attachments up to date. */
void passes_resolve(HarnessRecording *recording);
/* Also between them: begins and ends a render pass of the harness's own. */
void passes_run_empty(VkCommandBuffer commands, const VkRenderPassBeginInfo *begin);
