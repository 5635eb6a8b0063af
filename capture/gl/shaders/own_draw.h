/* A draw of the hook's own in the program's context, for what only a draw there can tell. It reaches no pixel, and the
 * context is left as it was. Call these on its thread, between gl_errors_suppress() and gl_errors_restore(). */
#pragma once

#include "capture/gl/shaders/uniforms.h"
#include "capture/gl/track/scopes.h"

/* The program's state, meanwhile. */
typedef struct GlOwnDraw {
    GLuint program;
    GLuint holder; /* a pipeline that keeps a deleted program alive, or 0 */
    bool feeds_back, discards;
    GlCondition condition;
    GLsizei subroutine_counts[GL_STAGES];
    GLuint subroutines[GL_STAGES][GL_MOST_SUBROUTINES];
} GlOwnDraw;

/* A new program, yet to be linked, with that vertex shader. It gets the context's #version. */
GLuint gl_own_draw_program(const GlContext *context, const char *vertex);

/* Puts `program` in use, and pauses transform feedback and a conditional render. False, with nothing changed, if the
 * program could tell: a query of its own would count the draw, or a display list would take it in. */
bool gl_own_draw_begin(GlContext *context, GLuint program, GlOwnDraw *saved);
/* The same for a compute program, which fewer queries count. */
bool gl_own_draw_begin_dispatch(GlContext *context, GLuint program, GlOwnDraw *saved);
void gl_own_draw_end(const GlOwnDraw *saved);
