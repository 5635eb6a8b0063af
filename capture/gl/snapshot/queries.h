/* Records queries and conditional rendering. A result cannot be set, only counted: where the frame uses one that was
 * counted, wholly or in part, before it began, the replay is told to draw that many samples (restore_query). */
#pragma once

#include "capture/gl/encode/recorder.h"

/* Their names alone, since asking for a result may wait for it. */
void gl_snapshot_queries(GlContext *context);
/* Begins again the queries and the conditional render that are under way. */
void gl_snapshot_queries_begin_open(GlRecorder *recorder);
/* Call when the frame uses the query's result. Records it, once a capture, if the frame did not count all of it. */
void gl_snapshot_queries_result(GlContext *context, GLuint name);
