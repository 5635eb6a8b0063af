/* Which objects exist, and the little about them that the driver cannot be asked. An object of a shared class is
 * guarded by its group's lock, which these functions take unless they say otherwise. */
#pragma once

#include "capture/gl/context.h"

typedef struct GlObject {
    uint32_t object_class; /* CLASS_name */
    GLuint name;
    _Atomic unsigned references; /* its table's, and those of the objects that outlive its name */
    bool deleted;
    bool is_heir;   /* doubts.h: its name may be that of a deleted object which is still bound */
    uint32_t since; /* GlGroup.deletions as it was made */
    uint64_t born;  /* orphans.h: when a buffer took its name, if an orphan may have that too */
    void *detail;   /* its class's own */
    void (*finish_detail)(void *detail);
} GlObject;

/* A class's objects in order of name. Free `objects`. */
typedef struct GlObjectList {
    GlObject **objects;
    size_t count;
} GlObjectList;

GlObject *gl_object_find(GlContext *context, uint32_t object_class, GLuint name);
/* Finds it or adds it; null if memory runs out. */
GlObject *gl_object_add(GlContext *context, uint32_t object_class, GLuint name);
/* Frees the name. The object lasts until its last reference is released. */
void gl_object_remove(GlContext *context, uint32_t object_class, GLuint name);
GlObject *gl_object_hold(GlObject *object);
/* Accepts null. */
void gl_object_release(GlObject *object);
/* The object's detail, which is made, zeroed, if it has none. `finish` may be null. Null for a null object. */
void *gl_object_detail(GlObject *object, size_t size, void (*finish)(void *detail));

GlObjectList gl_objects_list(GlContext *context, uint32_t object_class);
void gl_objects_finish(Map *table);

/* A name for an object of the snapshot's own making, which none of the program's has. */
GLuint gl_spare_name(GlContext *context);
/* Records glObjectLabel, if the object has a label. */
void gl_record_label(GlRecorder *recorder, GLenum identifier, GLuint name);
