/* The parameters of textures and samplers. parameters.h says how to call these. */
#pragma once

#include "capture/gl/driver/texture.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/state/parameters.h"

extern const GlParameterCommands gl_texture_parameters_commands, gl_texture_parameters_sampler_commands;

/* Whether the tables here have it. */
bool gl_texture_parameters_has(GLenum name);
/* Of the texture that is bound to the kind's target. */
void gl_texture_parameters_record(GlRecorder *recorder, const GlTextureKind *kind, bool is_view);
void gl_texture_parameters_record_sampler(GlRecorder *recorder, GLuint sampler);
