/* The calls that stand in for the window system. All contexts and windows are made at the top of the set-up, and none
 * is ever destroyed: the replay has no use for the memory, and the reset is the simpler for it. */
#pragma once

#include "serializer/gl/contexts.h"

/* Resolves a create_context() or create_window(), and adds it to the output. Returns what it made, or null. */
Object *windows_create(GlLowering *gl, Call *call);
/* Returns whether the call was one of the window system's, and is dealt with. In any other call, it resolves the
 * contexts and windows. */
bool windows_lower(GlLowering *gl, Call *call);
/* Once the whole frame is known: drops the set-up's contents that nothing can see, and restores each window's own. */
void windows_settle(GlLowering *gl);
/* Once the calls are pruned: no window asks for sRGB unless that can change the picture. */
void windows_drop_unused_srgb(GlLowering *gl);

/* As Lowering.enter and Lowering.begin_reset. */
void windows_enter(Capture *capture, uint32_t number, GPtrArray *out);
void windows_begin_reset(Capture *capture, bool restores, GPtrArray *out);
