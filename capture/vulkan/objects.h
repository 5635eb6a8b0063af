/* Every object that the program has made, and the call that made it, since Vulkan can be asked nothing.
 *
 * Drivers reuse handles, and an object may outlive one that it was made from, so the spool holds ids in place of
 * handles. Ids come from a clock that only advances, which also tells whether a handle stored at some time still means
 * the same object.
 *
 * All but the Handlers need objects_lock(). A queue's lock may be taken after it, never before. */
#pragma once

#include "capture/vulkan/layer.h"
#include "common/wire/record.h"
#include "common/wire/spool.h"

#define HANDLE(handle) ((uint64_t)(uintptr_t)(handle))

/* The first member of each class's own structure. */
typedef struct Object {
    uint64_t id, handle;
    uint64_t died; /* 0 while the program has it */
    Device *device;
    uint32_t class_index;
    uint32_t references; /* the program's, and one from each object made from it */
    uint32_t copies;     /* a driver may give equal objects the same handle */
    uint32_t command;
    void *payload; /* of the call that made it, with ids; null if that cannot be replayed */
    size_t payload_size;
    struct Object **parts;
    size_t part_count;
    char *label;
    struct Object *older, *newer;
    /* Records what the payload does not say, in a snapshot. */
    void (*snapshot)(struct Object *object);
    /* Called when the program's reference ends. */
    void (*finish)(struct Object *object);
} Object;

void objects_lock(void);
void objects_unlock(void);
/* These two need no lock. */
uint64_t objects_now(void);
uint64_t objects_tick(void);

/* Each of these accepts a null object, and those that return one give null when memory runs out. */
void *objects_add(Device *device, uint32_t class_index, uint64_t handle, size_t size);
/* Keeps the call that makes the object, and in a capture records it in that phase. */
void objects_describe(Object *object, uint32_t command, const void *args, Phase phase);
/* Both of those, for a vkCreate call that has returned. Null if it failed. */
void *objects_adopt(const Invocation *call, size_t size);
/* Ends the program's reference. */
void objects_remove(Object *object);
/* The same for the object that a vkDestroy call names, which is recorded if the object was made in the frame. */
void objects_retire(const Invocation *call);
void objects_remove_all(Device *device);
void objects_retain(Object *object);
void objects_release(Object *object);

void *objects_find(const Device *device, uint32_t class_index, uint64_t handle);
/* Visits the live objects of a class, from a cursor of 0 to null. */
void *objects_next(const Device *device, uint32_t class_index, size_t *cursor);
/* Records the making of everything, oldest first. */
void objects_snapshot(void);
/* A HandleVisitor whose user is the Device: from handle to id, or to null for one that names nothing. */
void objects_rename(uint64_t *handle, const Field *field, void *device);
Writer objects_writer(Device *device);
