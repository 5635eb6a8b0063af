/* What a frame leaves behind: its picture, or the buffers and images that it wrote. The API's folder gives them,
 * and the options decide what becomes of them. */
#pragma once

#include "core/image.h"

/* Forgets the last frame's. */
void harness_output_begin(bool wanted);
/* Whether this frame's output is looked at. If not, the back end reads nothing back. */
bool harness_output_wanted(void);
/* The picture that the frame presents, as HARNESS_RGBA8. The last one of a frame counts. */
void harness_output_take_picture(const HarnessImage *picture);
/* A buffer or image that a frame with nothing to show has written, by its name in checksums.txt. */
void harness_output_take_result(const char *name, const void *bytes, size_t size);

/* Makes this the frame's picture, whatever is presented later. */
void harness_output_stop(const HarnessImage *target);
/* Null if the frame showed nothing. */
const HarnessImage *harness_output_picture(void);
/* The name of the image that the picture was taken from. */
const char *harness_output_source(void);
void harness_output_write_screenshot(const char *path);
/* Compares with checksums.txt, and says what differs. */
bool harness_output_check(void);
