/* Shaders become files. Uniform locations, block indices and subroutine indices, which each driver chooses anew, become
 * members of their program that the replay looks up by name. */
#pragma once

#include "serializer/gl/contexts.h"

void programs_init(GlLowering *gl);
void programs_init_context(GlLowering *gl, LoweredContext *context);
/* Says that a display list begins or ends. Within one, locations are those of the program that the list has chosen. */
void programs_set_compiling(LoweredContext *context, bool compiling);

/* Turns the call's locations and indices into members. Returns false for what is not printed: a look-up
 * that found nothing, and the layout of a block that has a standard one. */
bool programs_resolve(GlLowering *gl, LoweredContext *context, Call *call);
/* Makes shader text an asset. The call's objects must be resolved. */
void programs_lower(GlLowering *gl, LoweredContext *context, Call *call);

/* Whether a vertex shader of the program may choose its own attributes' numbers. Accepts null. */
bool programs_may_place_attributes(const GlLowering *gl, const Object *program);

bool programs_is_member(const ObjectClass *object_class);
/* The latest shader or program of this name, even if it is deleted: it lives on while it is attached or in use. */
Object *programs_find(const GlLowering *gl, Scopes scopes, uint64_t name);
