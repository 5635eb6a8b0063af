/* The context's settings and capabilities: state that one command sets from a few values of glGet, such as the blend
 * function. parameters.h says how to call these. */
#pragma once

#include "capture/gl/encode/recorder.h"

void gl_settings_record(GlRecorder *recorder);
/* Selection or feedback mode, if the context is in one. It comes after all that draws to set state. */
void gl_settings_record_render_mode(GlRecorder *recorder);
/* The buffer that such a mode needs, which the program may have given long before. This one raises no error. */
void gl_settings_record_mode_buffer(GlRecorder *recorder, GLenum mode);
/* Whether the table of capabilities has this one. */
bool gl_settings_has_capability(GLenum name);

/* Mesa clamps the colours that it reports, unless fragments are not clamped. Put these around reading a colour, and
 * give the second what the first returns. */
GLenum gl_settings_unclamp(const GlContext *context);
void gl_settings_reclamp(GLenum clamp);
