/* Stops a replay before it runs a shader that follows bindless handles or addresses. The calls that give those are left
 * out, so the shader would find the program's, or none. Whatever else a left-out call makes is a name to OpenGL, which
 * answers a wrong one with an error. */
#pragma once

#include "serializer/gl/contexts.h"

void omissions_init(GlLowering *gl);
/* Follows a call that runs. */
void omissions_follow(GlLowering *gl, const LoweredContext *context, Call *call);
/* Once the whole frame is known: adds cannot_replay() to it, if need be. */
void omissions_settle(GlLowering *gl);
