/* The hook's one state: which frame this is, and when a capture begins and ends. It knows no API; each is a Backend.
 * Any thread may call these. Outside `frame2c capture` nothing is wanted, and the hooks only pass calls on. */
#pragma once

#include "capture/core/backend.h"
#include "capture/core/hud.h"

/* False outside frame2c, in a process or API that the user left out (--process, --api), and for an API that is being
 * started from within another one's call (Zink) unless the user chose it. Ask once for each context or instance. */
bool session_wants(const Api *api);
/* Put these around the window-system calls in which a driver may start a lower API. They nest. */
void session_enter_driver(void);
void session_leave_driver(void);

/* Call before making a context or instance that is wanted; repeats are ignored. The backend lives for ever. */
void session_attach(const Backend *backend);

/* What the user chose to end frames with. */
Boundary session_boundary(void);
/* Whether the frame being captured may end in something other than a present. */
bool session_wants_results(void);
/* Whether this present, flush or submit ends the frame being captured, so that its reference is to be read before the
 * driver's call. `window` is the X11 window or a wayland_window(), or 0 if there is none or it is unknown. Ask before
 * every present, captured or not, and for each window of a present that has several. It takes no lock, and says yes to
 * one thread only. */
bool session_closes_capture(const Backend *backend, Boundary boundary, uint64_t window);
/* In a capture: whether another thread has had that yes. A present now is of a later frame than the reference. */
bool session_is_closed_by_another(void);
/* Call after each such driver call returns, with no lock held. It counts the frame, and may call end() and then
 * begin(), hold the program (--pause) or end it (--exit). Pass a single-buffered window's flush as a present.
 * Pass BOUNDARY_EXIT before the program destroys the context or device that did its work; exit() is seen here. */
void session_boundary_passed(const Backend *backend, Boundary boundary, uint64_t window);

/* The frame cannot go on, as when its device is lost. If the backend is being captured, the capture ends here, with no
 * reference, and is kept. Call it with no lock held. Returns the frame's number, or 0 outside frame2c. */
uint64_t session_cut_short(const Backend *backend);

/* Something that must be tracked could not be, for want of memory: from now on captures are refused, with this reason.
 * `what` is a literal. */
void session_lost_track(const char *what);

/* Tells the user, through frame2c. */
void session_tell(const char *text);

/* False outside frame2c and with --no-hud. */
bool session_hud_wanted(void);
bool session_hud_status(HudStatus *status);

/* For window systems where the hook itself must listen. The keysym is in lower case; the modifiers are an X11 mask of
 * those that must be down, and others may be. False outside frame2c. */
bool session_key(uint32_t *keysym, uint32_t *modifiers);
/* Called at the end of each frame and while --pause holds the program, and must not block. If the key has been pressed
 * it may set `window`, which starts as 0, to the one that is meant. */
typedef bool KeyPoll(uint64_t *window);
void session_poll_key(KeyPoll *pressed);
/* Tells the user why the key cannot be heard, and how to capture without it. */
void session_tell_no_key(const char *cause);
