/* The context's settings and capabilities: state that one command sets from a few values of glGet, such as the blend
 * function. parameters.h says how to call these. */
#pragma once

#include "capture/gl/encode/recorder.h"

void gl_settings_record(GlRecorder *recorder);
/* Whether the table of capabilities has this one. */
bool gl_settings_has_capability(GLenum name);

/* Mesa clamps the colours that it reports, unless fragments are not clamped. Put these around reading a colour, and
 * give the second what the first returns. */
GLenum gl_settings_unclamp(const GlContext *context);
void gl_settings_reclamp(GLenum clamp);
