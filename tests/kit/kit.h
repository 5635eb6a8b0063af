/* What every test program shares, whatever its API: checks, X11 windows, and the pictures that it showed.
 *
 * The environment steers a program:
 *   KIT_OUTPUT  a folder for frame-N.png, the picture of the Nth present; without it nothing is saved
 *   KIT_FRAMES  how many frames to draw; 0 draws until the file KIT_OUTPUT/stop exists
 *   KIT_SLEEP   milliseconds to rest after each frame
 *   KIT_DRIVER  if set, there is no display: a pbuffer or a headless surface takes the place of the window */
#pragma once

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KIT_WIDTH = 96, KIT_HEIGHT = 64, KIT_FRAMES = 4 };

#define KIT_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define KIT_CHECK(condition) ((condition) ? (void)0 : kit_fail("%s:%d: failed: %s", __FILE__, __LINE__, #condition))

/* Both end the program; a skip is for what the driver lacks. */
_Noreturn void kit_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void kit_skip(const char *reason);

/* Call first. The first argument is the variant: words joined by '+', as in "egl+es". */
void kit_init(int argc, char **argv);
bool kit_variant(const char *word);

/* For `for (int frame = 1; kit_wants_frame(frame, KIT_FRAMES); frame++)`. With the variant "usage" it prints the
 * frame's number, and how many descriptors, mappings and resident kilobytes the process has. */
bool kit_wants_frame(int frame, int unless_told);

/* Bytes that differ from their neighbours and with the seed. */
void kit_pattern(void *bytes, size_t size, unsigned seed);

/* Whether KIT_DRIVER is set. */
bool kit_without_display(void);
/* One connection for the whole program, safe for threads. Skips the test if it is to run without a display. */
Display *kit_display(void);
/* Mapped, and beside the earlier ones so that none hides another. A null visual is the screen's own. */
Window kit_x11_window(const XVisualInfo *visual, int width, int height);

/* Rows of RGBA from the top. */
void kit_save_pixels(int frame, int width, int height, const uint8_t *pixels);
/* For a driver that presents on a thread of its own. Call it before the present: it draws a mark in the window, and
 * kit_save_window() waits until the frame has covered the mark. A window of 0 is ignored. */
void kit_mark_window(Window window);
/* What the X server holds, so the program makes no graphics call for it. */
void kit_save_window(int frame, Window window);
