/* The buffers among the orphans (orphans.h). Times are counts of GlGroup.buffer_clock. */
#include "capture/gl/orphans.h"

#include "capture/gl/arrays.h"
#include "capture/gl/buffers.h"
#include "capture/gl/maps.h"

#include <stdlib.h>
#include <string.h>

typedef struct BufferCopy {
    struct BufferCopy *next;
    GLuint name, stand_in;
    uint64_t born, deleted;
    size_t size;
    uint8_t bytes[];
} BufferCopy;

/* The detail of a vertex array. */
typedef struct ArrayHistory {
    BufferCopy *copies;
    uint64_t attached[GL_ARRAY_SLOTS]; /* 0 for a time before any name was used again */
} ArrayHistory;

static void finish_history(void *detail)
{
    for (BufferCopy *copy = ((ArrayHistory *)detail)->copies, *next; copy; copy = next) {
        next = copy->next;
        free(copy);
    }
}

static GlObject *array_named(GlContext *context, GLuint name)
{
    if (!name && !context->default_array && (context->default_array = gl_tracking_alloc(sizeof(GlObject))))
        context->default_array->references = 1;
    return name ? gl_object_find(context, CLASS_vertex_array, name) : context->default_array;
}

static ArrayHistory *history_of(GlObject *array)
{
    return gl_object_detail(array, sizeof(ArrayHistory), finish_history);
}

static uint64_t time_attached(const GlContext *context, const GlObject *array, GLuint slot)
{
    array = array ? array : context->default_array;
    return array && array->detail && slot < GL_ARRAY_SLOTS ? ((const ArrayHistory *)array->detail)->attached[slot] : 0;
}

static GLuint bound_array(const GlContext *context)
{
    return context->array_count ? (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING) : 0;
}

void gl_orphans_note_array(GlContext *context, GLuint name)
{
    memmove(context->fresh_arrays + 1, context->fresh_arrays, (GL_FRESH_ARRAYS - 1) * sizeof name);
    context->fresh_arrays[0] = name;
}

void gl_orphans_note_buffer(GlContext *context, GlObject *buffer)
{
    if (buffer->name > context->group->highest_orphan)
        return;
    buffer->born = ++context->group->buffer_clock;
    context->group->reuses_names = true;
    gl_routes_hook_traits(TRAIT_attaches);
}

void gl_orphans_note_attaching(const GlCall *call)
{
    GlContext *context = call->context;
    if (context->in_primitive)
        return;
    GLuint name = gl_call_field(call, FIELD_vaobj) ? (GLuint)gl_call_number(call, FIELD_vaobj) : bound_array(context);
    ArrayHistory *history = history_of(array_named(context, name));
    GlSlots slots = gl_array_slots_of(call);
    for (int64_t slot = slots.first; history && slot < slots.first + slots.count && slot < GL_ARRAY_SLOTS; slot++)
        history->attached[slot] = context->group->buffer_clock;
}

/* Null if it cannot be read. */
static BufferCopy *copy_buffer(GlContext *context, GLuint buffer, BufferCopy *next)
{
    size_t size = gl_buffer_size(buffer);
    BufferCopy *copy = malloc(sizeof *copy + size);
    if (copy)
        *copy = (BufferCopy){.next = next, .name = buffer, .size = size};
    if (copy && gl_buffer_fetch(context, buffer, 0, size, copy->bytes))
        return copy;
    free(copy);
    return NULL;
}

void gl_orphans_note_store(GlContext *context, GLuint texture, GLuint buffer)
{
    GlImage *image = gl_image_of(gl_object_find(context, CLASS_texture, texture));
    if (!image)
        return;
    free(image->copy);
    image->copy = NULL;
    image->store = buffer;
}

static void keep_store(GlContext *context, GLuint buffer)
{
    const GlObject *object = gl_object_find(context, CLASS_buffer, buffer);
    if (!object || !object->detail || !((const GlBuffer *)object->detail)->in_texture)
        return;
    gl_quiet_begin(context);
    GlObjectList textures = gl_objects_list(context, CLASS_texture);
    for (size_t i = 0; i < textures.count; i++) {
        GlImage *image = textures.objects[i]->detail;
        if (image && image->store == buffer && !image->copy)
            image->copy = copy_buffer(context, buffer, NULL);
    }
    free(textures.objects);
    gl_quiet_end(context);
}

static const BufferCopy *find_copy(const GlObject *array, GLuint name, uint64_t attached)
{
    const BufferCopy *copy = array && array->detail ? ((const ArrayHistory *)array->detail)->copies : NULL;
    while (copy && (copy->name != name || attached < copy->born || attached >= copy->deleted))
        copy = copy->next;
    return copy;
}

static void keep_if_deleted(GlContext *context, GlObject *array, const GlArray *read, const GLuint *names,
                            int64_t count)
{
    while (count > 0 && names[count - 1] != read->buffer)
        count--;
    const GlObject *buffer = count > 0 ? gl_object_find(context, CLASS_buffer, read->buffer) : NULL;
    uint64_t attached = buffer ? time_attached(context, array, gl_array_slot(read)) : 0;
    if (!buffer || attached < buffer->born || find_copy(array, buffer->name, attached) || !glIsBuffer(buffer->name))
        return;
    ArrayHistory *history = history_of(array);
    BufferCopy *copy = history ? copy_buffer(context, buffer->name, history->copies) : NULL;
    if (!copy)
        return;
    copy->born = buffer->born;
    copy->deleted = ++context->group->buffer_clock;
    history->copies = copy;
}

/* A deletion takes the buffer out of the bound vertex array, and of no other. */
static bool has_unbound_array(const GlContext *context)
{
    return context->group->shared || context->array_count > (context->flavour == ON_CORE && bound_array(context));
}

void gl_orphans_keep_buffers(GlContext *context, const GLuint *names, int64_t count)
{
    if (context->in_primitive)
        return;
    bool may_orphan = has_unbound_array(context);
    for (int64_t i = 0; i < count; i++) {
        keep_store(context, names[i]);
        if (may_orphan && names[i] > context->group->highest_orphan && gl_object_find(context, CLASS_buffer, names[i]))
            context->group->highest_orphan = names[i];
    }
    if (!context->fresh_arrays[0])
        return;
    gl_quiet_begin(context);
    GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    for (int i = 0; i < GL_FRESH_ARRAYS; i++) {
        GlObject *array = gl_object_find(context, CLASS_vertex_array, context->fresh_arrays[i]);
        if (!array || array->name == bound || !glIsVertexArray(array->name))
            continue;
        glBindVertexArray(array->name);
        GlArrays arrays;
        gl_arrays_read(context, &arrays, true);
        for (size_t j = 0; j < arrays.count; j++)
            keep_if_deleted(context, array, &arrays.at[j], names, count);
        glBindVertexArray(bound);
    }
    gl_quiet_end(context);
}

static GLuint record_stand_in(GlContext *context, const void *bytes, size_t size)
{
    GLuint name = gl_spare_name(context);
    GlRecorder recorder = gl_recorder(context, CLASS_buffer, name, PHASE_CREATE);
    RECORD(&recorder, glGenBuffers, 1, &name);
    RECORD(&recorder, glBindBuffer, GL_ARRAY_BUFFER, name);
    RECORD(&recorder, glBufferData, GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return name;
}

static void record_copies(GlContext *context, BufferCopy *copy)
{
    for (; copy; copy = copy->next)
        copy->stand_in = record_stand_in(context, copy->bytes, copy->size);
}

static bool holds(GlContext *context, GLuint buffer, const void *bytes, size_t size)
{
    void *own = gl_buffer_size(buffer) == size ? gl_buffer_copy(context, buffer, 0, size) : NULL;
    bool same = own && memcmp(own, bytes, size) == 0;
    free(own);
    return same;
}

GLuint gl_orphans_record_bound(GlContext *context, GLenum target)
{
    GLuint name = (GLuint)gl_integer(gl_buffer_binding(target)), stand_in = 0;
    const GlObject *live = gl_object_find(context, CLASS_buffer, name);
    if (!name || (live && !live->born))
        return 0;
    size_t size = gl_buffer_bound_size(target);
    void *bytes = gl_capture_alloc(size);
    if (bytes && gl_buffer_read(context->flavour & ON_DESKTOP, target, 0, size, bytes) &&
        !(live && glIsBuffer(name) && holds(context, name, bytes, size)))
        stand_in = record_stand_in(context, bytes, size);
    free(bytes);
    return stand_in;
}

GLuint gl_orphans_record_buffers(GlContext *context, const GlObject *array)
{
    record_copies(context, array && array->detail ? ((const ArrayHistory *)array->detail)->copies : NULL);
    return gl_orphans_record_bound(context, GL_ELEMENT_ARRAY_BUFFER);
}

GLuint gl_orphans_record_store(GlContext *context, const GlObject *texture)
{
    BufferCopy *copy = texture->detail ? ((const GlImage *)texture->detail)->copy : NULL;
    record_copies(context, copy);
    return copy ? copy->stand_in : 0;
}

GLuint gl_orphans_buffer_name(GlContext *context, const GlObject *array, GLuint slot, GLuint name)
{
    uint64_t attached = time_attached(context, array, slot);
    const GlObject *live = gl_object_find(context, CLASS_buffer, name);
    const BufferCopy *copy = find_copy(array, name, attached);
    return copy ? copy->stand_in : live && attached >= live->born ? name : 0;
}
