/* Nothing can be copied within a render pass, and a pass cannot end while something that began in it is active. So to
 * look at a target, conditional rendering and transform feedback are ended with the pass and taken up again with it. A
 * query cannot be taken up again, so it is begun and ended during such pauses, outside the pass. */
#pragma once

#include "inspect/vulkan/recordings.h"

/* Intercepts the commands that it follows. Call once, before the instance is made. */
void pauses_track(void);
/* Between these two, commands that must stand outside a pass may be recorded. Each has a full barrier. */
void pauses_begin(HarnessRecording *recording);
void pauses_end(HarnessRecording *recording);

/* A query that the frame begins within a pass waits for its first draw, so that this may be repeated uncounted. */
bool pauses_is_counting(const HarnessRecording *recording);
void pauses_before_draw(HarnessRecording *recording);
/* In a multiview pass a pause ends a query early. If that has missed a draw, the rest of this frame may differ. */
bool pauses_have_miscounted(void);
void pauses_end_frame(void);
/* For the harness's own queries, which no pause falls within. */
void pauses_begin_own_query(const HarnessRecording *recording, VkQueryPool pool, uint32_t query);
void pauses_end_own_query(const HarnessRecording *recording, VkQueryPool pool, uint32_t query);

/* Between these two the frame's transform feedback is not active, and other buffers may be bound for it. */
void pauses_stop_feedback(HarnessRecording *recording);
void pauses_restart_feedback(HarnessRecording *recording);
/* Between those: the harness's own feedback, whose count of bytes goes to the counter. */
void pauses_begin_own_feedback(const HarnessRecording *recording, VkBuffer buffer, VkDeviceSize offset,
                               VkDeviceSize size);
void pauses_end_own_feedback(const HarnessRecording *recording, VkBuffer counter, VkDeviceSize offset);
