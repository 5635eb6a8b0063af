#include "capture/gl/track/objects.h"

#include "capture/core/session.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/own_names.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/track/deleted_names.h"

#include <stdlib.h>
#include <string.h>

enum { BOUND_CACHE_SIZE = 256 };

typedef struct GlContextObjects {
    Map tables[CLASS_COUNT];              /* of the classes that are not shared */
    uint64_t bound[BOUND_CACHE_SIZE];     /* keys of objects that are known to be in a table */
    uint32_t bound_deletions;             /* the group's count when `bound` was last emptied */
    uint32_t since;                       /* the group's count as the context was made */
    unsigned array_count, feedback_count; /* without the default ones */
} GlContextObjects;

typedef struct GlGroupObjects {
    Map tables[CLASS_COUNT], fences;
    _Atomic uint32_t deletions;
    _Atomic GLuint spare_name;
} GlGroupObjects;

static void finish_tables(Map *tables)
{
    for (Map *table = tables; table < tables + CLASS_COUNT; table++) {
        size_t cursor = 0;
        for (const MapEntry *entry; (entry = map_next(table, &cursor));)
            gl_objects_release(entry->value);
        map_finish(table);
    }
}

static void finish_context(GlContext *context)
{
    finish_tables(context->objects->tables);
}

static void finish_group(GlGroup *group)
{
    finish_tables(group->objects->tables);
    map_finish(&group->objects->fences);
}

const GlContextPart gl_objects_part = GL_PART(GlContext, objects, finish_context);
const GlGroupPart gl_objects_group_part = GL_PART(GlGroup, objects, finish_group);

void gl_objects_join_group(GlContext *context)
{
    context->objects->since = context->group->objects->deletions;
}

static uint64_t key_of(uint32_t object_class, GLuint name)
{
    return (uint64_t)(object_class + 1) << 32 | name;
}

static Map *lock_table(GlContext *context, uint32_t object_class)
{
    pthread_mutex_lock(&context->group->lock);
    return &(gl_api.classes[object_class].local ? context->objects->tables
                                                : context->group->objects->tables)[object_class];
}

GlObject *gl_objects_find(GlContext *context, uint32_t object_class, GLuint name)
{
    GlObject *object = map_get(lock_table(context, object_class), name);
    pthread_mutex_unlock(&context->group->lock);
    return object;
}

static GlObject *find_or_add(GlContext *context, uint32_t object_class, GLuint name, bool *is_new)
{
    Map *table = lock_table(context, object_class);
    GlObject *object = map_get(table, name);
    *is_new = !object;
    if (!object && (object = gl_memory_for_tracking(sizeof *object))) {
        *object = (GlObject){.object_class = object_class,
                             .name = name,
                             .references = 1,
                             .has_reused_name = gl_deleted_names_may_have(context->group, object_class, name),
                             .since = context->group->objects->deletions};
        if (!map_put(table, name, object)) {
            session_lost_track("an OpenGL object");
            free(object);
            object = NULL;
        }
        if (object && object->has_reused_name)
            gl_routes_hook_traits(TRAIT_binds_point);
        if (object && object_class == CLASS_buffer)
            object->created = gl_deleted_names_time_new_buffer(context->group, name);
        context->objects->array_count += object && object_class == CLASS_vertex_array;
        context->objects->feedback_count += object && name && object_class == CLASS_transform_feedback;
    }
    pthread_mutex_unlock(&context->group->lock);
    return object;
}

GlObject *gl_objects_add(GlContext *context, uint32_t object_class, GLuint name)
{
    return find_or_add(context, object_class, name, &(bool){false});
}

/* Call with the table locked. Returns the table's reference, or null. */
static GlObject *take_out(GlContext *context, Map *table, uint32_t object_class, GLuint name)
{
    GlObject *object = map_remove(table, name);
    if (object) {
        object->deleted = true;
        gl_deleted_names_add(context, object_class, name, context->group->objects->deletions,
                             context->objects->feedback_count > 0);
    }
    context->objects->feedback_count -= object && name && object_class == CLASS_transform_feedback;
    context->objects->array_count -= object && object_class == CLASS_vertex_array;
    context->group->objects->deletions++;
    return object;
}

void gl_objects_remove_ended(GlContext *context, const GlObject *ended)
{
    Map *table = lock_table(context, ended->object_class);
    GlObject *object = ended->deleted ? NULL : take_out(context, table, ended->object_class, ended->name);
    pthread_mutex_unlock(&context->group->lock);
    gl_objects_release(object);
}

void gl_objects_remove(GlContext *context, uint32_t object_class, GLuint name)
{
    GlObject *object = take_out(context, lock_table(context, object_class), object_class, name);
    pthread_mutex_unlock(&context->group->lock);
    if (!object)
        gl_own_names_yield(context, object_class, name, false);
    gl_objects_release(object);
}

GlObject *gl_objects_find_and_hold(GlContext *context, uint32_t object_class, GLuint name)
{
    GlObject *object = gl_objects_hold(map_get(lock_table(context, object_class), name));
    pthread_mutex_unlock(&context->group->lock);
    return object;
}

GlObject *gl_objects_hold(GlObject *object)
{
    if (object)
        object->references++;
    return object;
}

void gl_objects_release(GlObject *object)
{
    if (!object || --object->references)
        return;
    if (object->finish_detail)
        object->finish_detail(object->detail);
    free(object->detail);
    free(object->holes);
    free(object);
}

void *gl_objects_detail(GlObject *object, size_t size, void (*finish)(void *detail))
{
    if (object && !object->detail && (object->detail = gl_memory_for_tracking(size)))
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
    GlObjectList list = {gl_memory_for_capture(table->count * sizeof *list.objects), 0};
    size_t cursor = 0;
    for (const MapEntry *entry; list.objects && (entry = map_next(table, &cursor));)
        list.objects[list.count++] = entry->value;
    pthread_mutex_unlock(&context->group->lock);
    if (list.count)
        qsort(list.objects, list.count, sizeof *list.objects, compare_names);
    return list;
}

const Map *gl_objects_fences(const GlGroup *group)
{
    return &group->objects->fences;
}

unsigned gl_objects_vertex_array_count(const GlContext *context)
{
    return context->objects->array_count;
}

uint32_t gl_objects_time(const GlGroup *group)
{
    return group->objects->deletions;
}

static bool may_be_stale(GlContext *context, const GlObject *object, uint32_t since, bool in_feedback)
{
    if (!object || !object->has_reused_name)
        return false;
    pthread_mutex_lock(&context->group->lock);
    bool may = gl_deleted_names_may_be_bound(context, object->object_class, object->name, since, in_feedback);
    pthread_mutex_unlock(&context->group->lock);
    return may;
}

bool gl_objects_may_be_stale(GlContext *context, const GlObject *object)
{
    return may_be_stale(context, object, context->objects->since, false);
}

bool gl_objects_may_be_stale_in_feedback(GlContext *context, const GlObject *buffer, const GlObject *feedback)
{
    return may_be_stale(context, buffer, feedback ? feedback->since : context->objects->since, true);
}

GLuint gl_objects_spare_name(GlContext *context)
{
    for (;;) {
        GLuint name = ++context->group->objects->spare_name;
        uint32_t object_class = 0;
        while (object_class < gl_api.class_count && !gl_objects_find(context, object_class, name))
            object_class++;
        if (object_class == gl_api.class_count)
            return name;
    }
}

void gl_objects_reset_spare_names(GlGroup *group)
{
    group->objects->spare_name = 0;
}

/* Outside the core profile, binding a name makes an object of it. Binds are frequent, so a cache spares the lock. */
void gl_objects_bind(GlCall *call)
{
    GlContext *context = call->context;
    const Field *field = call->command->arguments.fields;
    while (!field->type->object_class)
        field++;
    GLuint name = *(const GLuint *)((const char *)call->args + field->offset);
    uint32_t object_class = (uint32_t)(field->type->object_class - gl_api.classes);
    uint32_t deletions = context->group->objects->deletions;
    if (context->objects->bound_deletions != deletions) {
        memset(context->objects->bound, 0, sizeof context->objects->bound);
        context->objects->bound_deletions = deletions;
    }
    uint64_t *known = &context->objects->bound[(name + object_class * 37) % BOUND_CACHE_SIZE];
    bool is_new = false;
    if (name && *known != key_of(object_class, name) && context->flavour != ON_CORE &&
        find_or_add(context, object_class, name, &is_new))
        *known = key_of(object_class, name);
    if (is_new)
        gl_own_names_yield(context, object_class, name, true);
}

void gl_objects_fence_created(GlCall *call)
{
    GlGroup *group = call->context->group;
    GLsync sync = ((const glFenceSync_args *)call->args)->result;
    pthread_mutex_lock(&group->lock);
    if (sync && !map_put(&group->objects->fences, (uintptr_t)sync, sync))
        session_lost_track("a fence");
    pthread_mutex_unlock(&group->lock);
}

void gl_objects_delete_fence(GlCall *call)
{
    GlGroup *group = call->context->group;
    pthread_mutex_lock(&group->lock);
    map_remove(&group->objects->fences, (uintptr_t)((const glDeleteSync_args *)call->args)->sync);
    pthread_mutex_unlock(&group->lock);
}
