/* Records buffers: their storage, their contents and their open maps. Of one with unknown holes
 * (written/buffers.h), the frame's calls then say which bytes they read, as they do of a persistent map. */
#pragma once

#include "capture/gl/snapshot/helper.h"
#include "capture/gl/track/objects.h"
#include "common/util/ranges.h"

/* All of the group's, through the helper. */
void gl_snapshot_buffers(GlReader *reader);
/* One of them a second time, unless it is mapped: then the frame sees its changes. */
void gl_snapshot_buffers_again(GlReader *reader, const GlObject *buffer);

/* A stand-in is a buffer with a spare name, and the contents of a deleted one that is still in use. These record
 * stand-ins, and return the name of one, or 0 if none is needed. */

/* For the buffer at a target, where it can be read whatever has become of its name. */
GLuint gl_snapshot_buffers_stand_in_at(GlContext *context, GLenum target);
/* For that range of a buffer of `whole` bytes, at an indexed binding; 0 if it cannot be read. Where another binding has
 * already given the buffer a stand-in, pass that, and it gets the range too. The context's packing must be reset. */
GLuint gl_snapshot_buffers_stand_in_at_index(GlContext *context, GLenum target, GLuint index, Range range, size_t whole,
                                             GLuint stand_in);
/* For vertices, which record/deleted_vertices.h reads. */
GLuint gl_snapshot_buffers_empty_stand_in(GlContext *context);
/* For a buffer texture's buffer. */
GLuint gl_snapshot_buffers_stand_in_of_texture(GlContext *context, const GlObject *texture);
/* For the deleted buffer of a deleted buffer texture, which is read as gl_fetch_texel_buffer() says. 0 on failure. */
GLuint gl_snapshot_buffers_stand_in_on_unit(GlContext *context, GLint unit, GLenum format, size_t count);
