#include "capture/gl/objects.h"

#include "capture/core/session.h"
#include "capture/gl/dispatch.h"
#include "capture/gl/doubts.h"
#include "capture/gl/orphans.h"

#include <stdlib.h>
#include <string.h>

static uint64_t key_of(uint32_t object_class, GLuint name)
{
    return (uint64_t)(object_class + 1) << 32 | name;
}

static Map *lock_table(GlContext *context, uint32_t object_class)
{
    pthread_mutex_lock(&context->group->lock);
    return gl_api.classes[object_class].local ? &context->objects : &context->group->objects;
}

GlObject *gl_object_find(GlContext *context, uint32_t object_class, GLuint name)
{
    GlObject *object = map_get(lock_table(context, object_class), key_of(object_class, name));
    pthread_mutex_unlock(&context->group->lock);
    return object;
}

GlObject *gl_object_add(GlContext *context, uint32_t object_class, GLuint name)
{
    Map *table = lock_table(context, object_class);
    GlObject *object = map_get(table, key_of(object_class, name));
    if (!object && (object = gl_tracking_alloc(sizeof *object))) {
        *object = (GlObject){.object_class = object_class, .name = name, .references = 1};
        if (!map_put(table, key_of(object_class, name), object)) {
            session_lost_track("an OpenGL object");
            free(object);
            object = NULL;
        }
        if (object)
            gl_doubts_note_birth(context, object);
        if (object && object_class == CLASS_buffer)
            gl_orphans_note_buffer(context, object);
        context->array_count += object && object_class == CLASS_vertex_array;
        context->feedback_count += object && name && object_class == CLASS_transform_feedback;
    }
    pthread_mutex_unlock(&context->group->lock);
    return object;
}

void gl_object_remove(GlContext *context, uint32_t object_class, GLuint name)
{
    GlObject *object = map_remove(lock_table(context, object_class), key_of(object_class, name));
    if (object) {
        object->deleted = true;
        gl_doubts_note_death(context, object);
    }
    context->feedback_count -= object && name && object_class == CLASS_transform_feedback;
    context->array_count -= object && object_class == CLASS_vertex_array;
    context->group->deletions++;
    pthread_mutex_unlock(&context->group->lock);
    gl_object_release(object);
}

GlObject *gl_object_hold(GlObject *object)
{
    if (object)
        object->references++;
    return object;
}

void gl_object_release(GlObject *object)
{
    if (!object || --object->references)
        return;
    if (object->finish_detail)
        object->finish_detail(object->detail);
    free(object->detail);
    free(object);
}

void *gl_object_detail(GlObject *object, size_t size, void (*finish)(void *detail))
{
    if (object && !object->detail && (object->detail = gl_tracking_alloc(size)))
        object->finish_detail = finish;
    return object ? object->detail : NULL;
}

static int compare_names(const void *a, const void *b)
{
    GLuint left = (*(GlObject *const *)a)->name, right = (*(GlObject *const *)b)->name;
    return (left > right) - (left < right);
}

GlObjectList gl_objects_list(GlContext *context, uint32_t object_class)
{
    const Map *table = lock_table(context, object_class);
    GlObjectList list = {gl_capture_alloc(table->count * sizeof *list.objects), 0};
    size_t cursor = 0;
    for (const MapEntry *entry; list.objects && (entry = map_next(table, &cursor));)
        if (((GlObject *)entry->value)->object_class == object_class)
            list.objects[list.count++] = entry->value;
    pthread_mutex_unlock(&context->group->lock);
    if (list.count)
        qsort(list.objects, list.count, sizeof *list.objects, compare_names);
    return list;
}

void gl_objects_finish(Map *table)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(table, &cursor));)
        gl_object_release(entry->value);
    map_finish(table);
}

GLuint gl_spare_name(GlContext *context)
{
    for (;;) {
        GLuint name = ++context->group->spare_name;
        uint32_t object_class = 0;
        while (object_class < gl_api.class_count && !gl_object_find(context, object_class, name))
            object_class++;
        if (object_class == gl_api.class_count)
            return name;
    }
}

void gl_record_label(GlRecorder *recorder, GLenum identifier, GLuint name)
{
    char label[1024];
    GLsizei length = 0;
    glGetObjectLabel(identifier, name, sizeof label, &length, label);
    if (length > 0)
        RECORD(recorder, glObjectLabel, identifier, name, -1, label);
}

/* The names that a call gives or takes: its last parameter or result that is a handle. */
typedef struct Names {
    uint32_t object_class;
    const GLuint *names;
    int64_t count;
} Names;

static Names names_in(const GlCall *call)
{
    const Type *arguments = &call->command->arguments;
    const Field *field = &arguments->fields[arguments->field_count - 1];
    while (!field->type->object_class && field > arguments->fields)
        field--;
    Names names = {(uint32_t)(field->type->object_class - gl_api.classes),
                   (const GLuint *)((const char *)call->args + field->offset), 1};
    if (field->shape != SHAPE_VALUE) {
        names.names = gl_call_pointer(call, field->id);
        names.count = names.names ? gl_call_number(call, gl_call_field(call, FIELD_n) ? FIELD_n : FIELD_count) : 0;
    }
    return names;
}

void gl_track_created(GlCall *call)
{
    Names made = names_in(call);
    for (int64_t i = 0; i < made.count; i++) {
        /* A shader or program that was deleted while in use may have left its entry behind. */
        if (made.object_class == CLASS_shader || made.object_class == CLASS_program)
            gl_object_remove(call->context, made.object_class, made.names[i]);
        if (made.names[i])
            gl_object_add(call->context, made.object_class, made.names[i]);
        if (made.object_class == CLASS_vertex_array)
            gl_orphans_note_array(call->context, made.names[i]);
    }
}

void gl_track_deleted(GlCall *call)
{
    Names ended = names_in(call);
    if (ended.object_class == CLASS_buffer)
        gl_orphans_keep_buffers(call->context, ended.names, ended.count);
    for (int64_t i = 0; i < ended.count; i++) {
        if (ended.object_class == CLASS_texture || ended.object_class == CLASS_renderbuffer)
            gl_orphans_keep_image(call->context, gl_object_find(call->context, ended.object_class, ended.names[i]));
        gl_object_remove(call->context, ended.object_class, ended.names[i]);
    }
}

/* Outside the core profile, binding a name makes an object of it. Binds are frequent, so a cache spares the lock. */
void gl_track_bound(GlCall *call)
{
    GlContext *context = call->context;
    const Field *field = call->command->arguments.fields;
    while (!field->type->object_class)
        field++;
    GLuint name = *(const GLuint *)((const char *)call->args + field->offset);
    uint32_t object_class = (uint32_t)(field->type->object_class - gl_api.classes);
    uint32_t deletions = context->group->deletions;
    if (context->bound_deletions != deletions) {
        memset(context->bound, 0, sizeof context->bound);
        context->bound_deletions = deletions;
    }
    uint64_t *known = &context->bound[(name + object_class * 37) % GL_BOUND_CACHE];
    if (name && *known != key_of(object_class, name) && context->flavour != ON_CORE &&
        gl_object_add(context, object_class, name))
        *known = key_of(object_class, name);
}

void gl_track_fence(GlCall *call)
{
    GlGroup *group = call->context->group;
    GLsync sync = ((const glFenceSync_args *)call->args)->result;
    pthread_mutex_lock(&group->lock);
    if (sync && !map_put(&group->syncs, (uintptr_t)sync, sync))
        session_lost_track("a fence");
    pthread_mutex_unlock(&group->lock);
}

void gl_track_fence_deleted(GlCall *call)
{
    GlGroup *group = call->context->group;
    pthread_mutex_lock(&group->lock);
    map_remove(&group->syncs, (uintptr_t)((const glDeleteSync_args *)call->args)->sync);
    pthread_mutex_unlock(&group->lock);
}
