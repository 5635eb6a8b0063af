/* The window only shows the picture that the frame presented, so the pixels are the same with it and without. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* False if there is no display. */
bool harness_window_open(void);
/* Four bytes a pixel, top row first. False once the user has closed the window. */
bool harness_window_show(unsigned width, unsigned height, const uint8_t *rgba);
void harness_window_close(void);
