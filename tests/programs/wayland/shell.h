/* Native Wayland windows, on one connection. Their titles are "window 1", "window 2" and so on. */
#pragma once

#include <wayland-client.h>

/* The programs here draw two windows in turn, the second of them this much wider. */
enum { SHELL_WINDOWS = 2, SHELL_WIDER = 32 };

struct wl_display *shell_display(void);
struct wl_surface *shell_open_window(void);
/* Deals with the events that have come. */
void shell_follow(void);
