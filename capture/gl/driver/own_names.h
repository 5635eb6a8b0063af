/* Names for objects that the hook keeps in one of the program's contexts: textures, renderbuffers and framebuffers.
 *
 * Some programs count on which names they are given, and outside the core profile a program may use any name at all.
 * So the hook takes its names from some way ahead. A driver that reuses names gets back those in between. With one
 * that only counts upwards they wait in a queue, from which the program's glGen calls are answered. If the program
 * uses one of the hook's names after all, the hook loses its object. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

extern const GlContextPart gl_own_names_part;
extern const GlGroupPart gl_own_names_group_part;

enum { GL_MOST_OWN_NAMES = 2 };

/* Once for each class in a context. The objects go with it. False if memory runs out. */
bool gl_own_names_take(GlContext *context, uint32_t object_class, GLsizei count, GLuint *names);
/* Put these around the use of the objects, so that no other thread takes one meanwhile. */
void gl_own_names_lock(GlContext *context);
void gl_own_names_unlock(GlContext *context);
/* Whether the context still has those that it took. */
bool gl_own_names_are_kept(GlContext *context, uint32_t object_class);

/* Call for a command that has made names, which it may replace. */
void gl_own_names_exchange(const GlCall *call, uint32_t object_class, GLuint *names, int64_t count);
/* Call before the program binds, or else deletes, a name that it was never given. */
void gl_own_names_yield(GlContext *context, uint32_t object_class, GLuint name, bool binds);
