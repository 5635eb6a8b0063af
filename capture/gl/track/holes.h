/* The parts of buffers, textures and renderbuffers that nothing has written: their holes. A hole holds whatever the
 * driver found in that memory, such as freed heap or another program's picture. This module keeps the lists, and
 * written/ makes, fills and zeroes the holes. These functions take the group's lock, and accept a null object. */
#pragma once

#include "capture/gl/track/objects.h"

extern const GlGroupPart gl_holes_part;

enum { GL_EVERY_LEVEL = -1 };

/* A buffer has one level, and its bytes lie along the first axis. A cube's faces lie along the third. */
typedef struct GlBox {
    int level;
    int64_t begin[3], end[3];
} GlBox;

/* Free `at`. */
typedef struct GlBoxes {
    GlBox *at;
    size_t count;
} GlBoxes;

GlBox gl_holes_whole(int level);
GlBox gl_holes_bytes(int64_t offset, int64_t size);

/* These two take no lock. They spare most writes the question of which object is bound. */
bool gl_holes_in_any_image(const GlGroup *group);
/* False if no buffer has a hole that begins before this offset. */
bool gl_holes_in_any_buffer(const GlGroup *group, int64_t end);

/* The box must not overlap a hole. */
void gl_holes_add(GlGroup *group, GlObject *object, GlBox box);
/* The box is written, or no longer exists. */
void gl_holes_fill(GlGroup *group, GlObject *object, GlBox box);
/* How many holes overlap the box. */
size_t gl_holes_count(GlGroup *group, const GlObject *object, GlBox box);
/* Fills the box, and returns the parts of it that were holes, for the caller to zero. Returns none where another API
 * may have written to them; the object's holes are then unknown. */
GlBoxes gl_holes_take(GlGroup *group, GlObject *object, GlBox box);
/* Zeroes a buffer's holes in a copy of it. */
void gl_holes_zero_in_copy(GlGroup *group, GlObject *buffer, uint8_t *copy, size_t size);

/* Whether the process has loaded OpenCL, CUDA or HIP, which write to OpenGL's objects with no call of OpenGL's. */
bool gl_holes_have_other_writers(void);
/* The group begins a display list, which may write to any image unseen. Returns whether that is its first. */
bool gl_holes_note_list(GlGroup *group);
bool gl_holes_has_lists(const GlGroup *group);
