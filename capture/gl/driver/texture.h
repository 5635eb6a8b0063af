/* The kinds of texture, and binding one in the current context. Call these between gl_errors_suppress() and
 * gl_errors_restore(). */
#pragma once

#include "capture/gl/driver/driver.h"

typedef struct GlTextureKind {
    GLenum target, binding;
    int dimensions; /* of its glTexImage call; 0 for a buffer texture */
} GlTextureKind;

/* What glTextureView was given. Levels and layers are counted in the storage. */
typedef struct GlTextureView {
    GLenum format;
    GLint first_level, levels, first_layer, layers;
} GlTextureView;

enum { GL_TEXTURE_KINDS = 11 };

/* Begins with GL_TEXTURE_2D, and ends with a target of 0. */
extern const GlTextureKind gl_texture_kinds[GL_TEXTURE_KINDS + 1];
/* That last row for a proxy, or an unknown target. */
const GlTextureKind *gl_texture_kind_of(GLenum target);
bool gl_texture_is_multisample(const GlTextureKind *kind);
/* Binds the texture to the target that it was made for; null if it has none. */
const GlTextureKind *gl_texture_bind(GLuint name);
/* Makes active a unit that has texture 0 at the kind's target; false if there is none. Binding texture 0 on just any
 * unit could end a texture that another context has deleted. */
bool gl_texture_select_default(const GlTextureKind *kind);
/* Of the view that is bound to the kind's target. */
GlTextureView gl_texture_measure_view(const GlTextureKind *kind);
