#include "capture/gl/track/deleted_buffers.h"

#include "capture/gl/driver/arrays.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/track/buffers.h"
#include "capture/gl/track/deleted_names.h"
#include "capture/gl/track/holes.h"
#include "capture/gl/track/images.h"

#include <stdlib.h>

typedef struct GlDeletedBuffers {
    uint32_t capture;        /* the last that made a stand-in */
    GlObject *default_array; /* which is in no table; made on first use */
} GlDeletedBuffers;

static void finish(GlContext *context)
{
    gl_objects_release(context->deleted_buffers->default_array);
}

const GlContextPart gl_deleted_buffers_part = GL_PART(GlContext, deleted_buffers, finish);

typedef struct SlotStandIn {
    GLuint name, stand_in;
    uint64_t attached;
} SlotStandIn;

/* The detail of a vertex array. */
typedef struct ArrayHistory {
    uint64_t attached[GL_ARRAY_SLOTS]; /* 0 for a time before any name was used again */
    uint32_t capture;                  /* that the stand-ins are of */
    SlotStandIn *stand_ins;            /* by slot, or null */
} ArrayHistory;

static void finish_array_history(void *detail)
{
    free(((ArrayHistory *)detail)->stand_ins);
}

static GlObject *array_named(GlContext *context, GLuint name)
{
    if (name)
        return gl_objects_find(context, CLASS_vertex_array, name);
    GlDeletedBuffers *own = context->deleted_buffers;
    if (!own->default_array && (own->default_array = gl_memory_for_tracking(sizeof *own->default_array)))
        own->default_array->references = 1;
    return own->default_array;
}

static ArrayHistory *array_history(GlObject *array)
{
    return gl_objects_detail(array, sizeof(ArrayHistory), finish_array_history);
}

static const ArrayHistory *find_history(const GlContext *context, const GlObject *array)
{
    array = array ? array : context->deleted_buffers->default_array;
    return array ? array->detail : NULL;
}

static uint64_t time_attached(const GlContext *context, const GlObject *array, GLuint slot)
{
    const ArrayHistory *history = find_history(context, array);
    return history && slot < GL_ARRAY_SLOTS ? history->attached[slot] : 0;
}

static GLuint bound_array(const GlContext *context)
{
    return gl_objects_vertex_array_count(context) ? (GLuint)gl_get_integer(GL_VERTEX_ARRAY_BINDING) : 0;
}

void gl_deleted_buffers_note_attaching(const GlCall *call)
{
    GlContext *context = call->context;
    if (!gl_deleted_names_are_reused(context->group) || context->in_primitive)
        return;
    GLuint name = gl_call_field(call, FIELD_vaobj) ? (GLuint)gl_call_number(call, FIELD_vaobj) : bound_array(context);
    ArrayHistory *history = array_history(array_named(context, name));
    GlSlotRange slots = gl_array_slots_of(call);
    for (int64_t slot = slots.first; history && slot < slots.first + slots.count && slot < GL_ARRAY_SLOTS; slot++)
        history->attached[slot] = gl_deleted_names_buffer_time(context->group);
}

/* Null if it cannot be read. */
static GlBufferCopy *copy_buffer(GlContext *context, GLuint buffer)
{
    gl_errors_suppress(context);
    size_t size = gl_buffer_size(buffer);
    GlBufferCopy *copy = malloc(sizeof *copy + size);
    bool is_read = copy && gl_buffer_fetch(context, buffer, 0, size, copy->bytes);
    gl_errors_restore(context);
    if (is_read) {
        copy->references = 0;
        copy->size = size;
        gl_holes_zero_in_copy(context->group, gl_objects_find(context, CLASS_buffer, buffer), copy->bytes, size);
        return copy;
    }
    free(copy);
    return NULL;
}

static void keep_store(GlContext *context, GLuint buffer)
{
    const GlObject *object = gl_objects_find(context, CLASS_buffer, buffer);
    GlBuffer *detail = object ? object->detail : NULL;
    if (!detail || !detail->in_texture)
        return;
    pthread_mutex_lock(&context->group->lock);
    Map textures = detail->textures;
    detail->textures = (Map){0};
    pthread_mutex_unlock(&context->group->lock);
    GlBufferCopy *copy = NULL;
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&textures, &cursor));) {
        const GlObject *texture = gl_objects_find(context, CLASS_texture, (GLuint)entry->key);
        GlImage *image = texture ? texture->detail : NULL;
        if (!image || image->store != buffer || image->copy)
            continue;
        if (!copy && !(copy = copy_buffer(context, buffer)))
            break;
        copy->references++;
        image->copy = copy;
    }
    map_finish(&textures);
}

/* Another context may have it at an indexed binding, where its size cannot be asked for. Binding it for that could end
 * a deleted buffer, so it needs a target that is empty. */
static void keep_size(GlContext *context, GLuint buffer)
{
    const GlObject *object = gl_objects_find(context, CLASS_buffer, buffer);
    if (!object || !gl_context_has(context, 43, 31))
        return;
    GLint64 size = 0;
    gl_errors_suppress(context);
    if (gl_context_has(context, 45, 0))
        glGetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &size);
    else if (glIsBuffer(buffer) && !gl_buffer_bound_to(gl_buffer_spare_target()))
        size = (GLint64)gl_buffer_size(buffer);
    gl_errors_restore(context);
    pthread_mutex_lock(&context->group->lock);
    gl_deleted_names_keep(context->group, (GlRemnant){CLASS_buffer, buffer, object->since, .size = (size_t)size});
    pthread_mutex_unlock(&context->group->lock);
}

/* A deletion takes the buffer out of the bound vertex array, and of no other. */
static bool has_unbound_array(const GlContext *context)
{
    return context->group->shared ||
           gl_objects_vertex_array_count(context) > (context->flavour == ON_CORE && bound_array(context));
}

void gl_deleted_buffers_keep(GlContext *context, const GLuint *names, int64_t count)
{
    if (context->in_primitive)
        return;
    bool may_stay_attached = has_unbound_array(context);
    for (int64_t i = 0; i < count; i++) {
        keep_store(context, names[i]);
        if (context->group->shared)
            keep_size(context, names[i]);
        if (may_stay_attached && !gl_deleted_names_may_hold_buffer(context->group, names[i]) &&
            gl_objects_find(context, CLASS_buffer, names[i]))
            gl_deleted_names_add_held_buffer(context->group, names[i]);
    }
}

bool gl_deleted_buffers_is_in_slot(GlContext *context, const GlObject *array, GLuint slot, GLuint name)
{
    const GlObject *live = name ? gl_objects_find(context, CLASS_buffer, name) : NULL;
    return name && (!live || time_attached(context, array, slot) < live->created);
}

void gl_deleted_buffers_add_stand_in(GlContext *context, GlObject *array, GLuint slot, GLuint name, GLuint stand_in)
{
    ArrayHistory *history = array_history(array ? array : array_named(context, 0));
    if (history && history->capture != context->capture) {
        free(history->stand_ins);
        history->stand_ins = gl_memory_for_tracking(GL_ARRAY_SLOTS * sizeof *history->stand_ins);
        history->capture = context->deleted_buffers->capture = context->capture;
    }
    if (history && history->stand_ins && slot < GL_ARRAY_SLOTS)
        history->stand_ins[slot] = (SlotStandIn){name, stand_in, history->attached[slot]};
}

bool gl_deleted_buffers_has_stand_ins(const GlContext *context, const GlObject *array)
{
    const ArrayHistory *history = find_history(context, array);
    return history && history->capture == context->capture && history->stand_ins;
}

GLuint gl_deleted_buffers_stand_in(const GlContext *context, const GlObject *array, GLuint slot, GLuint name)
{
    if (slot >= GL_ARRAY_SLOTS || !gl_deleted_buffers_has_stand_ins(context, array))
        return 0;
    const ArrayHistory *history = find_history(context, array);
    SlotStandIn found = history->stand_ins[slot];
    return found.name == name && found.attached == history->attached[slot] ? found.stand_in : 0;
}

bool gl_deleted_buffers_any_stand_ins(const GlContext *context)
{
    return context->deleted_buffers->capture == context->capture;
}
