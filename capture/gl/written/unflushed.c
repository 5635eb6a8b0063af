#include "capture/gl/written/unflushed.h"

#include "capture/core/session.h"
#include "capture/gl/track/images.h"
#include "capture/gl/written/buffers.h"
#include "capture/gl/written/images.h"

#include <stdlib.h>
#include <string.h>

#define PATIENCE_NS UINT64_C(5000000000)

enum { MOST_FENCES = 32 };
/* Why an object is listed. Draws are not followed, so one that was bound for a shader to write to stays so. */
enum { WRITTEN = 1 << 0, ATTACHED = 1 << 1, BOUND = 1 << 2 };

typedef struct GlUnflushed {
    Map objects; /* of those bits, by class and name */
    bool presents;
} GlUnflushed;

typedef struct FlushFence {
    uint32_t context;
    GLsync sync;
} FlushFence;

/* The latest fence of each context, oldest first. */
typedef struct GlFlushes {
    FlushFence fences[MOST_FENCES];
    size_t count;
    _Atomic unsigned presenters;
} GlFlushes;

static void finish(GlContext *context)
{
    map_finish(&context->unflushed->objects);
}

const GlContextPart gl_unflushed_part = GL_PART(GlContext, unflushed, finish);
const GlGroupPart gl_unflushed_group_part = GL_PART(GlGroup, flushes, NULL);

static bool keeps_list(const GlContext *context)
{
    return context->group->shared && !(context->unflushed->presents && context->group->flushes->presenters == 1);
}

static void add(GlContext *context, const GlObject *object, uintptr_t why)
{
    if (!object || object->deleted)
        return;
    Map *objects = &context->unflushed->objects;
    uint64_t key = (uint64_t)object->object_class << 32 | object->name;
    if (!map_put(objects, key, (void *)(why | (uintptr_t)map_get(objects, key))))
        session_lost_track("an OpenGL object");
}

static void add_named(const GlCall *call, uint32_t object_class, FieldId one, FieldId several, uintptr_t why)
{
    const GLuint *names = gl_call_pointer(call, several);
    add(call->context, gl_objects_find(call->context, object_class, (GLuint)gl_call_number(call, one)), why);
    for (int64_t i = names ? gl_call_number(call, FIELD_count) : 0; i-- > 0;)
        add(call->context, gl_objects_find(call->context, object_class, names[i]), why);
}

static GlObject *object_at(GlContext *context, const MapEntry *entry)
{
    return gl_objects_find(context, (uint32_t)(entry->key >> 32), (GLuint)entry->key);
}

/* Leaves only what the next draw can write. */
static void restart_list(GlContext *context)
{
    Map old = context->unflushed->objects;
    context->unflushed->objects = (Map){0};
    size_t cursor = 0;
    for (const MapEntry *entry; keeps_list(context) && (entry = map_next(&old, &cursor));)
        if ((uintptr_t)entry->value & BOUND)
            add(context, object_at(context, entry), BOUND);
    map_finish(&old);
    GlObjectList framebuffers = keeps_list(context) ? gl_objects_list(context, CLASS_framebuffer) : (GlObjectList){0};
    for (size_t i = 0; i < framebuffers.count * GL_ATTACHMENTS; i++)
        add(context, gl_images_attachment(framebuffers.objects[i / GL_ATTACHMENTS], (int)(i % GL_ATTACHMENTS)),
            ATTACHED);
    free(framebuffers.objects);
}

static void set_fence(const GlContext *context)
{
    GlFlushes *flushes = context->group->flushes;
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0), old = NULL;
    pthread_mutex_lock(&context->group->lock);
    size_t i = 0;
    while (i < flushes->count && flushes->fences[i].context != context->number)
        i++;
    i %= MOST_FENCES;
    if (i < flushes->count) {
        old = flushes->fences[i].sync;
        memmove(&flushes->fences[i], &flushes->fences[i + 1], (--flushes->count - i) * sizeof *flushes->fences);
    }
    flushes->fences[flushes->count++] = (FlushFence){context->number, sync};
    pthread_mutex_unlock(&context->group->lock);
    if (old)
        glDeleteSync(old);
}

/* A capture that opens after the look below finds the fence. One that opened before may have missed it, and then the
 * list must last until the context joins. */
void gl_unflushed_flush(GlContext *context, bool presents)
{
    if (presents && !context->unflushed->presents) {
        context->unflushed->presents = true;
        context->group->flushes->presenters++;
    }
    if (!context->group->shared || context->in_primitive)
        return;
    if (gl_context_has(context, 32, 30))
        set_fence(context);
    uint32_t capture = gl_context_open_capture;
    if (!capture || context->capture == capture)
        restart_list(context);
}

void gl_unflushed_follow(const GlCall *call)
{
    GlContext *context = call->context;
    uint64_t traits = call->command->traits;
    if (!(traits & (TRAIT_flushes | TRAIT_writes_buffer | TRAIT_writes_image | TRAIT_lets_write)) ||
        !keeps_list(context) || context->in_primitive)
        return;
    if (traits & TRAIT_flushes) {
        gl_unflushed_flush(context, false);
        /* Another context may wait for the program's fence only once it is flushed, and so loses nothing by this. */
        if (gl_call_field(call, FIELD_condition))
            glFlush();
    } else if (traits & TRAIT_writes_buffer) {
        add(context, gl_written_buffers_destination(call), WRITTEN);
    } else if (traits & TRAIT_writes_image) {
        add(context, gl_written_images_destination(call), WRITTEN);
    } else if (gl_call_field(call, FIELD_attachment)) {
        add(context, gl_written_images_destination(call), ATTACHED);
    } else if (gl_call_number(call, FIELD_target) != GL_UNIFORM_BUFFER &&
               gl_call_number(call, FIELD_access) != GL_READ_ONLY) {
        add_named(call, CLASS_texture, FIELD_texture, FIELD_textures, BOUND);
        add_named(call, CLASS_buffer, FIELD_buffer, FIELD_buffers, BOUND);
    }
}

void gl_unflushed_wait(GlGroup *group)
{
    FlushFence fences[MOST_FENCES];
    pthread_mutex_lock(&group->lock);
    size_t count = group->flushes->count;
    memcpy(fences, group->flushes->fences, sizeof fences);
    group->flushes->count = 0;
    pthread_mutex_unlock(&group->lock);
    GLuint64 patience = PATIENCE_NS;
    for (size_t i = 0; i < count; i++) {
        if (glClientWaitSync(fences[i].sync, 0, patience) == GL_TIMEOUT_EXPIRED)
            patience = 0;
        glDeleteSync(fences[i].sync);
    }
}

bool gl_unflushed_has_any(const GlContext *context)
{
    return context->unflushed->objects.count;
}

GlObject *gl_unflushed_next(GlContext *context, size_t *cursor, bool *is_written)
{
    for (const MapEntry *entry; (entry = map_next(&context->unflushed->objects, cursor));) {
        GlObject *object = object_at(context, entry);
        *is_written = (uintptr_t)entry->value & WRITTEN;
        if (object)
            return object;
    }
    return NULL;
}
