/* Follows the layouts that the host gives images. Where this device's host cannot copy to an image, or not in that
 * layout, or a depth format has a stand-in, the device's queue makes the copy or the transition. */
#pragma once

/* Intercepts the commands that it follows. Call once, before the instance is made and after resources_track(). */
void host_copies_track(void);
