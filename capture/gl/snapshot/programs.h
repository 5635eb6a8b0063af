/* Records shaders and programs of every kind: GLSL, assembly, and pipelines of the first. */
#pragma once

#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/objects.h"

/* All of the group's, through the helper. */
void gl_snapshot_programs(GlContext *context);
void gl_snapshot_programs_pipelines(GlContext *context);
/* What is in use, and the state of assembly programs that is the context's. */
void gl_snapshot_programs_state(GlRecorder *recorder);

/* Records how `program` was last linked, with shaders of its own; then, if that worked, the names that the link gave.
 */
void gl_snapshot_programs_record_link(GlRecorder *recorder, const GlObject *program);
