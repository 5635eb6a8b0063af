/* State that extensions add to core commands: a capability, a hint, a texture parameter and the like.
 *
 * No table could keep up with those, so the driver is offered each name that the registry has only with a vendor's
 * suffix. A name is state if its own value can be set again. parameters.h says how to call these. */
#pragma once

#include "capture/gl/encode/recorder.h"

extern const GlContextPart gl_extension_state_part;

/* Call before the rest, in the context itself. Only the first call does anything. */
void gl_extension_state_find(GlContext *context);

void gl_extension_state_record(GlRecorder *recorder);
/* Of the active texture unit. */
void gl_extension_state_record_unit(GlRecorder *recorder);
bool gl_extension_state_has_texture_parameters(const GlContext *context);
/* Of the texture that is bound there, in the context itself. */
void gl_extension_state_record_texture(GlRecorder *recorder, GLenum target);
void gl_extension_state_record_sampler(GlRecorder *recorder, GLuint sampler);
