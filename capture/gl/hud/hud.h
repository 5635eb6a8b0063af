/* The HUD on OpenGL. It is drawn through a context of its own that shares nothing, so the program's context has no
 * state to save and no name taken. Call these on the thread where the program's context is current. If anything fails,
 * there is no HUD. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_hud_part;

/* Call just before the context's draw window is swapped. Returns whether the HUD is now on it. */
bool gl_hud_show(GlContext *context);
bool gl_hud_is_shown(const GlContext *context);
/* False if the HUD is not shown, or if the call is known to leave the window alone. */
bool gl_hud_may_be_reached(const GlCall *call);
/* Call for each command that may change which framebuffer is drawn to. */
void gl_hud_note_retargeting(const GlCall *call);
/* Puts back what the HUD covered, since programs and the snapshot may rely on what the back buffer held. Call it before
 * the window's next use, and no sooner (record/resize.h). It does nothing unless the HUD is shown. */
void gl_hud_hide(GlContext *context);
/* The same for a context that is about to be released. Returns whether the HUD's own context is now current. */
bool gl_hud_hide_and_stay(GlContext *context);
