/* The set-up's calls for what OpenGL has no upload for. They leave the current context's state as it was. */
#pragma once

#include <epoxy/gl.h>

struct HarnessWindow;

/* Each fills one buffer: GL_COLOR (a window's is GL_BACK), GL_DEPTH or GL_STENCIL. A texel is RGBA, or one depth or
 * stencil value, of `type`. Rows run upward and are padded to 4 bytes; with `samples`, one whole image follows another.
 */
void restore_window(struct HarnessWindow *window, GLenum buffer, GLsizei samples, GLenum type, const void *texels);
void restore_renderbuffer(GLuint renderbuffer, GLenum buffer, GLsizei width, GLsizei height, GLsizei samples,
                          GLenum type, const void *texels);
/* For a multisample texture. The layer is -1 if it is no array. */
void restore_texture(GLuint texture, GLint layer, GLenum buffer, GLsizei width, GLsizei height, GLsizei samples,
                     GLenum type, const void *texels);

/* Gives a query its result, by drawing that many samples or primitives where nothing shows. For an overflow query,
 * any count but 0 overflows. */
void restore_query(GLuint query, GLenum target, GLuint count);

/* Ends the queries, conditional render, transform feedback and selection that are under way, and empties the matrix,
 * attribute and debug stacks. Of the rest of the state it changes only what that brings back. */
void unwind_context(void);
/* Mesa inverts a matrix that was loaded, and not yet drawn with, as a general one, which rounds normals differently
 * from the program's. This has it look at the matrix, as the program's draws did. It changes no state. */
void classify_modelview(void);
/* Gives their initial values to the raster position and to the state that glWindowPos makes one from: the current
 * colours and texture coordinates, the source of fog and the depth range. */
void reset_raster_position(void);
/* These set to zero all the parameters of the assembly program that is bound to a target, or of the target itself. */
void clear_local_parameters(GLenum target);
void clear_environment_parameters(GLenum target);
