/* How each transform feedback object was last begun, and in which capture. Call these on the context's thread. */
#pragma once

#include "capture/gl/driver/call.h"

/* The detail of a transform feedback object. The default one is tracked under the name 0. */
typedef struct GlFeedback {
    GLenum mode;
    GLuint program;
    uint32_t begun; /* the capture within which it was last begun */
} GlFeedback;

/* Made on first use. Null if there is no such object, or if memory runs out. */
GlFeedback *gl_feedback_detail(GlContext *context, GLuint name);

/* These ask the driver. */
GLuint gl_feedback_bound(const GlContext *context);
/* The number of indexed bindings; 0 where there is no transform feedback. */
GLint gl_feedback_buffer_count(void);
/* Whether the bound object is active and not paused. */
bool gl_feedback_is_running(void);

GlHandler gl_feedback_begun;
