/* Deleted buffers that a vertex array or a buffer texture still reads. Call these on the context's thread.
 *
 * Such a buffer cannot be read back, and tracking every array's buffers would slow the most frequent calls. So a buffer
 * is copied as it is deleted, if a buffer texture or one of the newest few vertex arrays reads it: programs that do
 * this on purpose delete the buffer just after they have set up the array. Any other is at least known to be lost, by
 * the buffer clock of deleted_names.h. */
#pragma once

#include "capture/gl/track/objects.h"

extern const GlContextPart gl_deleted_buffers_part;

typedef struct GlBufferCopy {
    struct GlBufferCopy *next;
    GLuint name;
    GLuint stand_in;           /* the name under which the snapshot has recorded it */
    uint64_t created, deleted; /* by the buffer clock */
    size_t size;
    uint8_t bytes[];
} GlBufferCopy;

/* A vertex array has been made. It counts as new until a few more are, or until the next present. */
void gl_deleted_buffers_note_array(GlContext *context, GLuint name);
void gl_deleted_buffers_note_present(GlContext *context);
/* Call after each command with the trait `attaches`. */
void gl_deleted_buffers_note_attaching(const GlCall *call);
/* Call as these buffers are about to be deleted. */
void gl_deleted_buffers_keep(GlContext *context, const GLuint *names, int64_t count);

/* In these two, a null `array` is the default one. */
GlBufferCopy *gl_deleted_buffers_copies(const GlObject *array);
/* What the project calls the buffer that the driver reports as `name` in that slot: the same, a stand-in, or 0 if it is
 * lost. */
GLuint gl_deleted_buffers_name_in_slot(GlContext *context, const GlObject *array, GLuint slot, GLuint name);
