/* Follows the states of HarnessDrawState as pipelines and commands set them, and sets them for a repeated draw. */
#pragma once

#include "inspect/vulkan/recordings.h"

#define STATE_BIT(state) (UINT32_C(1) << (state))

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void states_track(void);
/* Copies those of these bits. */
void states_copy(HarnessDrawState *to, const HarnessDrawState *from, uint32_t bits);

/* `parts` are those of VkGraphicsPipelineLibraryFlagsEXT that the pipeline itself describes. */

/* Reads the states that it fixes, and returns their bits. */
uint32_t states_of_pipeline(const VkGraphicsPipelineCreateInfo *info, VkFlags parts, HarnessDrawState *state);
/* Makes a variant's description leave to commands, or else turn off, all that states_set() sets. It uses
 * commands_copy(). */
void states_loosen(VkGraphicsPipelineCreateInfo *info, VkFlags parts);

/* Sets those of the bits that a variant of what is bound leaves to commands. The recording keeps the frame's own. */
void states_set(const HarnessRecording *recording, const HarnessDrawState *state, uint32_t bits);
