/* Records texture views, through the helper. Views of a deleted texture still share its storage, so where there are
 * several they get a stand-in for it, just large enough for them all. Each such view uploads its own contents. */
#pragma once

#include "capture/gl/driver/texture.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/objects.h"

/* The stand-ins of one snapshot. */
typedef struct GlViews {
    Map storages; /* by the address of the deleted texture */
} GlViews;

/* Records the stand-ins that the views among these textures need. */
void gl_views_init(GlViews *views, GlContext *context, GlObjectList textures);
void gl_views_finish(GlViews *views);

/* Whether it is a view of a texture that still has its name, and so has the contents that that one is given. */
bool gl_views_has_live_origin(const GlObject *texture);
/* For the texture that is bound there. Records its glTextureView, if the project has one for it; and returns whether.
 */
bool gl_views_record(const GlViews *views, GlRecorder *recorder, const GlTextureKind *kind, const GlObject *texture);
