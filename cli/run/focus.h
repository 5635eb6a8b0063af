/* Which of the program's windows a key pressed on X11 is meant for. */
#pragma once

#include "common/wire/control.h"

#include <xcb/xcb.h>

/* The process, and its window as ProcessSlot.trigger takes it; or null if the focus is in some other program. */
ProcessSlot *focus_find(xcb_connection_t *connection, xcb_window_t root, Control *control, uint64_t *window);
