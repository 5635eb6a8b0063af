#include "capture/gl/track/deleted_buffers.h"

#include "capture/gl/driver/arrays.h"
#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/track/buffers.h"
#include "capture/gl/track/deleted_names.h"
#include "capture/gl/track/images.h"

#include <stdlib.h>
#include <string.h>

enum { NEW_ARRAYS = 4 };

typedef struct GlDeletedBuffers {
    GLuint new_arrays[NEW_ARRAYS]; /* the newest first */
    GlObject *default_array;       /* which is in no table; made on first use */
} GlDeletedBuffers;

static void finish(GlContext *context)
{
    gl_objects_release(context->deleted_buffers->default_array);
}

const GlContextPart gl_deleted_buffers_part = GL_PART(GlContext, deleted_buffers, finish);

/* The detail of a vertex array. */
typedef struct ArrayHistory {
    GlBufferCopy *copies;
    uint64_t attached[GL_ARRAY_SLOTS]; /* 0 for a time before any name was used again */
} ArrayHistory;

static void finish_array_history(void *detail)
{
    for (GlBufferCopy *copy = ((ArrayHistory *)detail)->copies, *next; copy; copy = next) {
        next = copy->next;
        free(copy);
    }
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

static uint64_t time_attached(const GlContext *context, const GlObject *array, GLuint slot)
{
    array = array ? array : context->deleted_buffers->default_array;
    return array && array->detail && slot < GL_ARRAY_SLOTS ? ((const ArrayHistory *)array->detail)->attached[slot] : 0;
}

static GLuint bound_array(const GlContext *context)
{
    return gl_objects_vertex_array_count(context) ? (GLuint)gl_get_integer(GL_VERTEX_ARRAY_BINDING) : 0;
}

void gl_deleted_buffers_note_array(GlContext *context, GLuint name)
{
    GLuint *names = context->deleted_buffers->new_arrays;
    memmove(names + 1, names, (NEW_ARRAYS - 1) * sizeof *names);
    names[0] = name;
}

void gl_deleted_buffers_note_present(GlContext *context)
{
    memset(context->deleted_buffers->new_arrays, 0, sizeof context->deleted_buffers->new_arrays);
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
static GlBufferCopy *copy_buffer(GlContext *context, GLuint buffer, GlBufferCopy *next)
{
    size_t size = gl_buffer_size(buffer);
    GlBufferCopy *copy = malloc(sizeof *copy + size);
    if (copy)
        *copy = (GlBufferCopy){.next = next, .name = buffer, .size = size};
    if (copy && gl_buffer_fetch(context, buffer, 0, size, copy->bytes))
        return copy;
    free(copy);
    return NULL;
}

static void keep_store(GlContext *context, GLuint buffer)
{
    const GlObject *object = gl_objects_find(context, CLASS_buffer, buffer);
    if (!object || !object->detail || !((const GlBuffer *)object->detail)->in_texture)
        return;
    gl_errors_suppress(context);
    GlObjectList textures = gl_objects_list(context, CLASS_texture);
    for (size_t i = 0; i < textures.count; i++) {
        GlImage *image = textures.objects[i]->detail;
        if (image && image->store == buffer && !image->copy)
            image->copy = copy_buffer(context, buffer, NULL);
    }
    free(textures.objects);
    gl_errors_restore(context);
}

GlBufferCopy *gl_deleted_buffers_copies(const GlObject *array)
{
    return array && array->detail ? ((const ArrayHistory *)array->detail)->copies : NULL;
}

static const GlBufferCopy *find_copy(const GlObject *array, GLuint name, uint64_t attached)
{
    const GlBufferCopy *copy = gl_deleted_buffers_copies(array);
    while (copy && (copy->name != name || attached < copy->created || attached >= copy->deleted))
        copy = copy->next;
    return copy;
}

static void keep_if_deleted(GlContext *context, GlObject *array, const GlArray *read, const GLuint *names,
                            int64_t count)
{
    while (count > 0 && names[count - 1] != read->buffer)
        count--;
    const GlObject *buffer = count > 0 ? gl_objects_find(context, CLASS_buffer, read->buffer) : NULL;
    uint64_t attached = buffer ? time_attached(context, array, gl_array_slot(read)) : 0;
    if (!buffer || attached < buffer->created || find_copy(array, buffer->name, attached) || !glIsBuffer(buffer->name))
        return;
    ArrayHistory *history = array_history(array);
    GlBufferCopy *copy = history ? copy_buffer(context, buffer->name, history->copies) : NULL;
    if (!copy)
        return;
    copy->created = buffer->created;
    copy->deleted = gl_deleted_names_tick(context->group);
    history->copies = copy;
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
        if (may_stay_attached && !gl_deleted_names_may_hold_buffer(context->group, names[i]) &&
            gl_objects_find(context, CLASS_buffer, names[i]))
            gl_deleted_names_add_held_buffer(context->group, names[i]);
    }
    if (!context->deleted_buffers->new_arrays[0])
        return;
    gl_errors_suppress(context);
    GLuint bound = (GLuint)gl_get_integer(GL_VERTEX_ARRAY_BINDING);
    for (int i = 0; i < NEW_ARRAYS; i++) {
        GlObject *array = gl_objects_find(context, CLASS_vertex_array, context->deleted_buffers->new_arrays[i]);
        if (!array || array->name == bound || !glIsVertexArray(array->name))
            continue;
        glBindVertexArray(array->name);
        GlArrays arrays;
        gl_arrays_read(context, &arrays, true);
        for (size_t j = 0; j < arrays.count; j++)
            keep_if_deleted(context, array, &arrays.at[j], names, count);
        glBindVertexArray(bound);
    }
    gl_errors_restore(context);
}

GLuint gl_deleted_buffers_name_in_slot(GlContext *context, const GlObject *array, GLuint slot, GLuint name)
{
    uint64_t attached = time_attached(context, array, slot);
    const GlObject *live = gl_objects_find(context, CLASS_buffer, name);
    const GlBufferCopy *copy = find_copy(array, name, attached);
    return copy ? copy->stand_in : live && attached >= live->created ? name : 0;
}
