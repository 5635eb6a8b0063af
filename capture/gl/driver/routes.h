/* Where each OpenGL function leads. Any thread may call these.
 *
 * What the program calls is a jump through the table that gl_routes points to. While nothing is being recorded that is
 * gl_idle_routes, where a command that needs no tracking leads straight to the driver, from its second call on.
 * Otherwise it is gl_hook_routes, where each leads to a generated function that packs its arguments and calls
 * gl_dispatch(). A draw that only the HUD needs to see leads, while idle, to a short function that counts it. */
#pragma once

#include "capture/gl/driver/call.h"

extern GlFunction *const gl_hook_routes[], *const gl_counting_routes[];
extern GlFunction *gl_idle_routes[];

/* Passes the call to the driver, with no tracking. */
void gl_routes_invoke(GlCall *call);
/* Whether the program has ever made a call of the command. */
bool gl_routes_was_called(uint32_t command);

/* Sends every call through its hook, until each `true` has had its `false`. */
void gl_routes_hook_all(bool on);
/* From now on, commands with any of these traits stay hooked while idle. */
void gl_routes_hook_traits(uint64_t traits);
/* The same, but draws take the short way unless something else needs them. */
void gl_routes_hook_for_hud(uint64_t traits);
