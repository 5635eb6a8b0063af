/* The demo's window and its context. */
#pragma once

#include <stdbool.h>

enum { DEMO_WIDTH = 960, DEMO_HEIGHT = 540 };

/* An X11 window if there is a display, else a pbuffer; its context is current. Returns whether it can be seen. */
bool window_open(void);
/* False once the user has closed it. */
bool window_present(void);
