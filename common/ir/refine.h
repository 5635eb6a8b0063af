/* What the registries cannot say of a value's type, because it depends on another argument: that the `param` of
 * glTexParameteri is an enumerant for this `pname`, which class an object label is for, what a clear value holds.
 * Both the serializer and analysis/ refine every call. It changes types, and never what the driver is given. */
#pragma once

#include "common/ir/value.h"

void refine_call(Arena *arena, const Api *api, Call *call);

/* Each API's part, in refine_API.c. */
void refine_gl(Arena *arena, Call *call);
void refine_vulkan(Arena *arena, Call *call);
