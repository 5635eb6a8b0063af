/* Joins the textures and renderbuffers that share an EGL image.
 *
 * The hook records each with storage and contents of its own, and a note of its image. Of those that the frame
 * reaches, one keeps its storage. The image is made from that one once all objects are set up, and bound to the others.
 * If the frame changes any of them, the reset makes them all again. */
#pragma once

#include "serializer/gl/contexts.h"

/* Turns the call's image into its object. Images belong to no share group, so it comes before objects_resolve(). */
void egl_images_resolve(GlLowering *gl, const LoweredContext *context, Call *call);
/* Follows a call that runs. */
void egl_images_follow(GlLowering *gl, LoweredContext *context, Call *call);
/* For calls that are pruned: puts the calls that make and bind each image in place of the notes. */
void egl_images_join(GlLowering *gl);
