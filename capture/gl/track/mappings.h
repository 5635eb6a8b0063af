/* The buffers whose bytes a capture must follow: those that are mapped, those with unknown holes (written/buffers.h),
 * and those that the frame has given undefined contents. Maps are found at the snapshot by asking the driver, so they
 * cost nothing while idle. record/maps.h says what is done with them.
 *
 * Every range counts from the start of the buffer. If memory runs out, the capture is abandoned. */
#pragma once

#include "capture/gl/driver/context.h"
#include "common/util/map.h"
#include "common/util/ranges.h"

extern const GlGroupPart gl_mappings_part;

/* One map of a buffer. */
typedef struct GlMap {
    uint8_t *pointer; /* null if there is none */
    Range range;
    GLbitfield access;
    bool unread; /* it was open at the snapshot, when the buffer could therefore not be read */
    bool pinned; /* the buffer is the program's own memory, which the replay uploads instead */
} GlMap;

typedef struct GlMapping {
    GLuint buffer;
    GlMap map;
    uint8_t *copy;    /* of the mapped bytes as last seen, or null; the replay holds the same, but where `undefined` */
    Ranges undefined; /* in the replay, so that no comparison can tell what must be recorded */
    bool invalidated; /* some of those may hold anything in the program too; otherwise they hold zeros */
    Ranges computed;  /* by the GPU, perhaps; the replay computes them too */
    Ranges in_use;    /* by calls that the replay may not have finished */
    Ranges unneeded;  /* what the snapshot has, and no call has read */
    uint64_t id;      /* by which the serializer knows that snapshot */
    bool followed;    /* what each call does to the buffer matters; set it by gl_mappings_follow() */
    bool is_deleted;  /* a vertex array or another context may still hold it */
} GlMapping;

/* Hold this for all that take or give a GlMapping, and while using one. */
void gl_mappings_lock(GlGroup *group);
void gl_mappings_unlock(GlGroup *group);

GlMapping *gl_mappings_find(GlGroup *group, GLuint buffer);
/* Finds it or adds it; null on failure. */
GlMapping *gl_mappings_add(GlGroup *group, GLuint buffer);
void gl_mappings_remove(GlGroup *group, GLuint buffer);
/* Of GlMapping, by buffer. */
const Map *gl_mappings_all(const GlGroup *group);
/* Those of them that have been the store of a buffer texture. */
const Map *gl_mappings_in_textures(const GlGroup *group);
void gl_mappings_follow(GlGroup *group, GlMapping *mapping, bool in_texture);
/* Gives the mapping a copy of `bytes`, or for null of what the pointer shows. */
void gl_mappings_keep_copy(GlMapping *mapping, const void *bytes);
void gl_mappings_close(GlMapping *mapping);
void gl_mappings_add_range(Ranges *ranges, Range range);
void gl_mappings_remove_range(Ranges *ranges, Range range);

/* The rest take the lock themselves. */

void gl_mappings_clear(GlGroup *group);
bool gl_mappings_any_followed(const GlGroup *group);
bool gl_mappings_any_in_texture(const GlGroup *group);
bool gl_mappings_is_followed(GlGroup *group, GLuint buffer);
/* As gl_buffer_copy(), but through a persistent map where there is one: ES can read such a buffer in no other way. */
void *gl_mappings_read(const GlContext *context, GLuint buffer, size_t offset, size_t size);
