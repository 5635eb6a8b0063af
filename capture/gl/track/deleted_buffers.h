/* Deleted buffers that a vertex array or a buffer texture still reads. Call these on the context's thread.
 *
 * A buffer texture's is copied as it is deleted. Tracking every vertex array's buffers would slow the most frequent
 * calls, so a deleted one is only known to be there, by the buffer clock of deleted_names.h. A capture gives it a
 * stand-in, which record/deleted_vertices.h fills. */
#pragma once

#include "capture/gl/track/objects.h"

extern const GlContextPart gl_deleted_buffers_part;

typedef struct GlBufferCopy {
    _Atomic unsigned references;
    size_t size;
    uint8_t bytes[];
} GlBufferCopy;

/* Call after each command with the trait `attaches`. */
void gl_deleted_buffers_note_attaching(const GlCall *call);
/* Call as these buffers are about to be deleted. */
void gl_deleted_buffers_keep(GlContext *context, const GLuint *names, int64_t count);

/* In the rest, a null `array` is the default one, and `name` is what the driver reports in that slot. */
bool gl_deleted_buffers_is_in_slot(GlContext *context, const GlObject *array, GLuint slot, GLuint name);
/* For the capture under way. */
void gl_deleted_buffers_add_stand_in(GlContext *context, GlObject *array, GLuint slot, GLuint name, GLuint stand_in);
/* 0 if there is none, or if the slot has been given another buffer since. */
GLuint gl_deleted_buffers_stand_in(const GlContext *context, const GlObject *array, GLuint slot, GLuint name);
bool gl_deleted_buffers_has_stand_ins(const GlContext *context, const GlObject *array);
/* In any of the context's vertex arrays. */
bool gl_deleted_buffers_any_stand_ins(const GlContext *context);
