/* What the folder of each API defines in order to run a frame. That folder also has a replay.h, which includes
 * harness.h, defines EVENT and, unless FRAME2C_READER or HARNESS_ITSELF is defined, includes events.h. */
#pragma once

/* Comes first. The device counts from 0; -1 stands for the one that the frame was captured on (device.h). */
void harness_api_open(int device);
/* Waits until the device has done all that it was given. */
void harness_api_wait(void);
void harness_api_close(void);
