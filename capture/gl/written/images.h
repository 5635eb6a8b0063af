/* Follows which texels of each texture and renderbuffer have been written, so that a project holds none of the others
 * (track/holes.h).
 *
 * Storage that is made with no data is a hole, which uploads then fill. Draws are not followed. Instead a level's holes
 * are zeroed as it is first attached or bound for writing, and from then on whenever it is given new storage. The
 * snapshot zeroes the rest. The zeros go into the image itself, where OpenGL leaves the contents undefined, so the
 * program and the replay see the same.
 *
 * A display list or a compute API may write to any image unseen. So all holes are zeroed before a group's first list,
 * and with either in use, new storage is zeroed as it is made. Call these on the context's thread. */
#pragma once

#include "capture/gl/track/objects.h"

/* What a call with the trait `writes_image` writes to, or what one attaches; or null. */
GlObject *gl_written_images_destination(const GlCall *call);
/* From now on another API or process may write to the image. The context is one of its group, current or not. */
void gl_written_images_export(GlContext *context, GlObject *image);
/* The window system has given its pixels to the texture at this target. */
void gl_written_images_drawable_bound(GlContext *context, GLenum target);
/* Zeroes the image's holes, if it is of the kinds that cannot be uploaded to. */
void gl_written_images_zero_surface(GlContext *context, GlObject *image);

GlHandler gl_written_images_define, gl_written_images_allocate, gl_written_images_allocate_renderbuffer;
GlHandler gl_written_images_define_by_copy;
GlHandler gl_written_images_write, gl_written_images_copy, gl_written_images_make_mipmaps;
GlHandler gl_written_images_attach, gl_written_images_share, gl_written_images_set_buffer, gl_written_images_open_list;
