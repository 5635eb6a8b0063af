/* The HUD on OpenGL. It is drawn in place, in the program's own context, which takes no context switch and in most
 * frames no round trip. Where that could not be done without a trace, it is drawn apart, in a context of its own that
 * shares nothing. Call these on the thread where the program's context is current. If both fail, there is no HUD. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_hud_part;

/* False while no draw of this thread's can reach the HUD. */
extern HOOK_THREAD_LOCAL bool gl_hud_watches_draws;

/* Call just before the context's draw window is swapped. Returns whether the HUD is now on it. */
bool gl_hud_show(GlContext *context);
bool gl_hud_is_shown(const GlContext *context);
/* False if the HUD is not shown, or if the call is known to leave the window alone. */
bool gl_hud_may_be_reached(const GlCall *call);
/* Call before each command with the trait `retargets`, and with `opens_scope`. */
void gl_hud_before_retargeting(const GlCall *call);
void gl_hud_before_scope(const GlCall *call);

/* These put back what the HUD covered, since programs and the snapshot may rely on what the back buffer held. Call one
 * before the window's next use, and no sooner (record/resize.h). They do nothing unless the HUD is shown. */

/* For a call of the program's that uses the window. */
void gl_hud_hide_for_call(GlContext *context);
/* At any other time, which takes a round trip and context switches. */
void gl_hud_hide(GlContext *context);
/* The same for a context that is about to be released. Returns whether one of the HUD's own is now current. */
bool gl_hud_hide_and_stay(GlContext *context);

/* A swap takes the HUD to the front buffer. While the first is true, call the second before each use of that. */
bool gl_hud_may_be_on_front(const GlContext *context);
void gl_hud_hide_from_front(GlContext *context);
