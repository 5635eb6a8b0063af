/* Which objects exist. What the driver cannot be asked about one is its detail, whose type belongs to the module of its
 * class. The tables are guarded by the group's lock, which these functions take. An object that they return lasts as
 * long as the caller keeps other threads from deleting it, which the group's gate does. */
#pragma once

#include "capture/gl/driver/call.h"
#include "common/util/map.h"

extern const GlContextPart gl_objects_part;
extern const GlGroupPart gl_objects_group_part;

/* What written/ knows of the storage of a buffer, texture or renderbuffer. */
typedef struct GlStorage {
    _Atomic uint32_t exposed_levels; /* a bit for each that may be written unseen; a buffer has one */
    GLenum target;                   /* of an image that has had holes */
    /* The rest is a buffer's. */
    uint8_t empty_stores; /* how often it was given one with no data; the count stops once that is often */
    bool is_mutable, is_being_zeroed;
    bool has_unknown_holes; /* it was written unseen while it had holes */
} GlStorage;

typedef struct GlObject {
    uint32_t object_class; /* CLASS_name */
    GLuint name;
    _Atomic unsigned references; /* its table's, and those of the objects that outlive its name */
    bool deleted;
    bool has_reused_name; /* its name may be that of a deleted one that is still bound; `binds_point` is then hooked */
    uint32_t since;       /* the count of the group's deletions as it was made */
    uint64_t created;     /* of a buffer: what gl_deleted_names_time_new_buffer() said */
    void *detail;
    void (*finish_detail)(void *detail);
    GlStorage storage;
    struct GlHoles *holes; /* holes.h; one block of memory, or null */
} GlObject;

/* A class's objects in order of name. Free `objects`. */
typedef struct GlObjectList {
    GlObject **objects;
    size_t count;
} GlObjectList;

/* Call once, when a new context has been given its group. */
void gl_objects_join_group(GlContext *context);

GlObject *gl_objects_find(GlContext *context, uint32_t object_class, GLuint name);
/* Finds it or adds it; null if memory runs out. */
GlObject *gl_objects_add(GlContext *context, uint32_t object_class, GLuint name);
/* Frees the name. The object lasts until its last reference is released. */
void gl_objects_remove(GlContext *context, uint32_t object_class, GLuint name);
/* The same for a held object that the driver has ended by itself, unless its name has gone to another meanwhile. */
void gl_objects_remove_ended(GlContext *context, const GlObject *ended);
/* For a name that another thread may be given at any moment. Null if there is no such object. */
GlObject *gl_objects_find_and_hold(GlContext *context, uint32_t object_class, GLuint name);
/* These two accept null. */
GlObject *gl_objects_hold(GlObject *object);
void gl_objects_release(GlObject *object);
/* The object's detail, which is made, zeroed, if it has none. `finish` may be null. Null for a null object, and if
 * memory runs out. */
void *gl_objects_detail(GlObject *object, size_t size, void (*finish)(void *detail));

/* Empty, with the capture abandoned, if memory runs out. */
GlObjectList gl_objects_list(GlContext *context, uint32_t object_class);
/* The group's GLsync objects, by address. The caller holds the gate for writing. */
const Map *gl_objects_fences(const GlGroup *group);
/* Not counting the default one. */
unsigned gl_objects_vertex_array_count(const GlContext *context);

/* The count of the group's deletions so far. */
uint32_t gl_objects_time(const GlGroup *group);
/* Whether the context, which reports this object's name at a binding, may have a deleted object there instead. Accepts
 * null. */
bool gl_objects_may_be_stale(GlContext *context, const GlObject *object);
/* The same for a buffer in a transform feedback object, which is null for the default one. */
bool gl_objects_may_be_stale_in_feedback(GlContext *context, const GlObject *buffer, const GlObject *feedback);

/* A name for an object of the capture's own making, which none of the program's has. */
GLuint gl_objects_spare_name(GlContext *context);
/* Each capture counts those from 1. */
void gl_objects_reset_spare_names(GlGroup *group);

GlHandler gl_objects_bind, gl_objects_fence_created, gl_objects_delete_fence;
