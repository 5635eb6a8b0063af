/* The HUD on OpenGL. It is drawn through a context of its own that shares nothing, so the program's context has no
 * state to save and no name taken. Call these on the thread where that context is current. */
#pragma once

#include "capture/gl/context.h"

/* Just before the context's draw window is swapped. Returns whether the HUD is now on it. */
bool gl_hud_show(GlContext *context);
/* Programs, and the snapshot, may rely on what the back buffer held. So call this before the window's next use, and no
 * sooner (resize.h). It does nothing unless the HUD is shown. */
void gl_hud_hide(GlContext *context);
/* The same for a context that is about to be released. Returns whether the HUD's own is now current. */
bool gl_hud_hide_and_stay(GlContext *context);
/* Any thread, when the context is destroyed or its display is about to be. */
void gl_hud_destroy(GlContext *context);
