#include "capture/gl/written/buffers.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/track/buffers.h"
#include "capture/gl/track/holes.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_HOLES = 16,
    MOST_ZEROED_STORES = 4, /* a buffer that is given more is being orphaned all the time */
    ZEROS_AT_A_TIME = 1 << 20,
};

/* Spares uploads from the program's own memory, whose addresses are higher, the question of which buffer is bound. */
#define LARGEST_BUFFER (UINT64_C(1) << 40)

/* Spares most unsynchronized maps the question of which buffer is bound. */
static _Atomic bool has_zeroed_any;

static GlObject *named(GlContext *context, int64_t name)
{
    return name ? gl_objects_find(context, CLASS_buffer, (GLuint)name) : NULL;
}

static GlObject *bound_to(GlContext *context, GLenum target)
{
    if (target == GL_EXTERNAL_VIRTUAL_MEMORY_BUFFER_AMD)
        return named(context, gl_buffers_pinning(context));
    return context->in_primitive ? NULL : named(context, gl_buffer_bound_to(target));
}

static GlObject *buffer_of(const GlCall *call, FieldId name, FieldId target)
{
    return gl_call_field(call, name) ? named(call->context, gl_call_number(call, name))
                                     : bound_to(call->context, (GLenum)gl_call_number(call, target));
}

GlObject *gl_written_buffers_destination(const GlCall *call)
{
    const char *fills = model_attribute(call->command, ATTRIBUTE_fills);
    gl_errors_suppress(call->context);
    GlObject *buffer =
        fills ? bound_to(call->context, strcmp(fills, VALUE_fills_pack) == 0 ? GL_PIXEL_PACK_BUFFER : GL_QUERY_BUFFER)
        : gl_call_field(call, FIELD_writeOffset) ? buffer_of(call, FIELD_writeBuffer, FIELD_writeTarget)
                                                 : buffer_of(call, FIELD_buffer, FIELD_target);
    gl_errors_restore(call->context);
    return buffer;
}

static void write_zeros(const GlContext *context, GLenum target, GlBox hole)
{
    GLintptr offset = hole.begin[0], size = hole.end[0] - offset;
    bool is_immutable = gl_get_parameter(CMD_glGetBufferParameteriv, target, GL_BUFFER_IMMUTABLE_STORAGE);
    if (!context->list && (gl_context_has(context, 43, 0) || (is_immutable && (context->flavour & ON_DESKTOP)))) {
        glClearBufferSubData(target, GL_R8, offset, size, GL_RED, GL_UNSIGNED_BYTE, NULL);
        return;
    }
    void *zeros = calloc(1, size < ZEROS_AT_A_TIME ? (size_t)size : ZEROS_AT_A_TIME);
    for (; zeros && size > 0; offset += ZEROS_AT_A_TIME, size -= ZEROS_AT_A_TIME)
        glBufferSubData(target, offset, size < ZEROS_AT_A_TIME ? size : ZEROS_AT_A_TIME, zeros);
    free(zeros);
}

/* Zeroes those of the buffer's holes that lie in the box; or all of the box, if that `is_new` storage. */
static void zero_within(GlContext *context, GlObject *buffer, GlBox box, bool is_new)
{
    if (context->in_primitive || (!is_new && !gl_holes_count(context->group, buffer, box)))
        return;
    gl_errors_suppress(context);
    GLenum target = gl_buffer_spare_target();
    GLuint bound = (GLuint)gl_get_integer(gl_buffer_binding(target));
    glBindBuffer(target, buffer->name);
    int64_t size = (int64_t)gl_buffer_bound_size(target);
    box.end[0] = box.end[0] < size ? box.end[0] : size;
    GlBoxes holes = {0};
    if (is_new)
        write_zeros(context, target, box);
    else if (!gl_get_parameter(CMD_glGetBufferParameteriv, target, GL_BUFFER_MAPPED) ||
             (gl_get_parameter(CMD_glGetBufferParameteriv, target, GL_BUFFER_ACCESS_FLAGS) & GL_MAP_PERSISTENT_BIT))
        holes = gl_holes_take(context->group, buffer, box);
    for (size_t i = 0; i < holes.count; i++)
        write_zeros(context, target, holes.at[i]);
    glBindBuffer(target, bound);
    /* The zeros may not land after a later write: another context's, or one through an unsynchronized map. */
    if ((is_new || holes.count) && context->group->shared)
        glFinish();
    else if (is_new || holes.count)
        has_zeroed_any = buffer->storage.is_being_zeroed = true;
    free(holes.at);
    gl_errors_restore(context);
}

void gl_written_buffers_zero(GlContext *context, GlObject *buffer)
{
    zero_within(context, buffer, gl_holes_whole(0), false);
}

static bool is_worth_zeroing(const GlContext *context, const GlObject *buffer)
{
    return buffer->storage.empty_stores <= MOST_ZEROED_STORES || gl_context_joined_capture(context);
}

/* The holes among these bytes can no longer be told from what is written. */
static void forget_holes(GlContext *context, GlObject *buffer, GlBox bytes)
{
    if (!gl_holes_count(context->group, buffer, bytes))
        return;
    buffer->storage.has_unknown_holes = true;
    gl_holes_fill(context->group, buffer, bytes);
}

static void before_unseen_write(GlContext *context, GlObject *buffer)
{
    if (buffer && is_worth_zeroing(context, buffer))
        gl_written_buffers_zero(context, buffer);
    forget_holes(context, buffer, gl_holes_whole(0));
}

void gl_written_buffers_expose(GlContext *context, GlObject *buffer)
{
    if (!buffer || buffer->storage.exposed_levels)
        return;
    buffer->storage.exposed_levels = 1;
    before_unseen_write(context, buffer);
}

static bool is_immutable(const GlCall *call, const GlObject *buffer)
{
    gl_errors_suppress(call->context);
    bool answer = gl_call_field(call, FIELD_target)
                      ? gl_get_parameter(CMD_glGetBufferParameteriv, (GLenum)gl_call_number(call, FIELD_target),
                                         GL_BUFFER_IMMUTABLE_STORAGE)
                      : gl_get_parameter(CMD_glGetNamedBufferParameteriv, buffer->name, GL_BUFFER_IMMUTABLE_STORAGE);
    gl_errors_restore(call->context);
    return answer;
}

static bool is_usage(int64_t usage)
{
    return (usage >= GL_STREAM_DRAW && usage <= GL_STREAM_COPY) ||
           (usage >= GL_STATIC_DRAW && usage <= GL_STATIC_COPY) ||
           (usage >= GL_DYNAMIC_DRAW && usage <= GL_DYNAMIC_COPY);
}

static void add_store(GlContext *context, GlObject *buffer, int64_t size)
{
    buffer->storage.empty_stores += buffer->storage.empty_stores <= MOST_ZEROED_STORES;
    gl_routes_hook_traits(TRAIT_fills_buffer_holes);
    if (is_worth_zeroing(context, buffer) && gl_holes_have_other_writers()) {
        zero_within(context, buffer, gl_holes_bytes(0, size), true);
    } else if (buffer->storage.exposed_levels && !is_worth_zeroing(context, buffer)) {
        buffer->storage.has_unknown_holes = true;
    } else {
        gl_holes_add(context->group, buffer, gl_holes_bytes(0, size));
        if (buffer->storage.exposed_levels)
            before_unseen_write(context, buffer);
    }
}

/* A call that fails leaves the old contents, so a hole is made only where the driver has given new storage. */
void gl_written_buffers_allocate(GlCall *call)
{
    GlContext *context = call->context;
    bool has_data = gl_call_pointer(call, FIELD_data), makes_immutable = gl_call_field(call, FIELD_flags);
    int64_t size = gl_call_number(call, FIELD_size);
    bool matters = !has_data || makes_immutable || gl_holes_in_any_buffer(context->group, INT64_MAX);
    GlObject *buffer =
        matters && size >= 0 && !context->in_primitive ? buffer_of(call, FIELD_buffer, FIELD_target) : NULL;
    bool is_refused = buffer && !has_data && !buffer->storage.is_mutable && is_immutable(call, buffer);
    gl_routes_invoke(call);
    if (!buffer || is_refused)
        return;
    bool is_new =
        !has_data && (makes_immutable ? is_immutable(call, buffer) : is_usage(gl_call_number(call, FIELD_usage)));
    buffer->storage.is_mutable = !makes_immutable && (buffer->storage.is_mutable || is_new);
    gl_holes_fill(context->group, buffer, gl_holes_whole(0));
    bool may_miss = is_new && !gl_call_field(call, FIELD_buffer) && gl_objects_may_be_stale(context, buffer);
    buffer->storage.has_unknown_holes = may_miss;
    if (is_new && !may_miss)
        add_store(context, buffer, size);
}

/* The list of holes is kept short, since each write goes through it. */
static void fill(GlContext *context, GlObject *buffer, GlBox bytes)
{
    if (gl_holes_count(context->group, buffer, gl_holes_whole(0)) >= MOST_HOLES) {
        if (is_worth_zeroing(context, buffer))
            gl_written_buffers_zero(context, buffer);
        forget_holes(context, buffer, gl_holes_bytes(0, bytes.begin[0]));
    }
    gl_holes_fill(context->group, buffer, bytes);
}

/* A command with no size reaches all of the buffer. */
static GlBox bytes_of(const GlCall *call, FieldId offset, FieldId size)
{
    return gl_holes_bytes(gl_call_number(call, offset),
                          gl_call_field(call, size) ? gl_call_number(call, size) : INT64_MAX);
}

void gl_written_buffers_write(GlCall *call)
{
    GlBox bytes = bytes_of(call, FIELD_offset, FIELD_size);
    if (gl_holes_in_any_buffer(call->context->group, bytes.end[0]))
        fill(call->context, buffer_of(call, FIELD_buffer, FIELD_target), bytes);
    gl_routes_invoke(call);
}

void gl_written_buffers_copy(GlCall *call)
{
    GlContext *context = call->context;
    GlBox from = bytes_of(call, FIELD_readOffset, FIELD_size), to = bytes_of(call, FIELD_writeOffset, FIELD_size);
    GlObject *source = gl_holes_in_any_buffer(context->group, from.end[0])
                           ? buffer_of(call, FIELD_readBuffer, FIELD_readTarget)
                           : NULL;
    if (source && gl_holes_count(context->group, source, from))
        zero_within(context, source, is_worth_zeroing(context, source) ? gl_holes_whole(0) : from, false);
    if (gl_holes_in_any_buffer(context->group, to.end[0]))
        fill(context, buffer_of(call, FIELD_writeBuffer, FIELD_writeTarget), to);
    gl_routes_invoke(call);
}

void gl_written_buffers_map(GlCall *call)
{
    GlContext *context = call->context;
    GlBox bytes = bytes_of(call, FIELD_offset, FIELD_length);
    int64_t access = gl_call_number(call, FIELD_access);
    bool is_ranged = gl_call_field(call, FIELD_length);
    bool writes = is_ranged ? access & GL_MAP_WRITE_BIT : access != GL_READ_ONLY;
    bool is_unsynchronized = is_ranged && (access & GL_MAP_UNSYNCHRONIZED_BIT);
    bool orphans = is_ranged && ((access & GL_MAP_INVALIDATE_BUFFER_BIT) ||
                                 ((access & GL_MAP_INVALIDATE_RANGE_BIT) && !is_unsynchronized));
    GlObject *buffer = writes && (orphans || (is_unsynchronized && has_zeroed_any) ||
                                  gl_holes_in_any_buffer(context->group, bytes.end[0]))
                           ? buffer_of(call, FIELD_buffer, FIELD_target)
                           : NULL;
    /* The driver may map other memory. A new buffer's first map is the common exception, and finds holes. */
    if (buffer && orphans && !gl_holes_count(context->group, buffer, bytes))
        buffer->storage.has_unknown_holes = true;
    if (buffer && is_worth_zeroing(context, buffer) &&
        gl_holes_count(context->group, buffer, gl_holes_whole(0)) >= MOST_HOLES)
        gl_written_buffers_zero(context, buffer);
    if (buffer && buffer->storage.is_being_zeroed && is_unsynchronized) {
        glFinish();
        buffer->storage.is_being_zeroed = false;
    }
    gl_routes_invoke(call);
    uint8_t *pointer;
    memcpy(&pointer, (const char *)call->args + gl_call_field(call, FIELD_result)->offset, sizeof pointer);
    if (!buffer || !pointer)
        return;
    if (!is_worth_zeroing(context, buffer)) {
        buffer->storage.has_unknown_holes = true;
        fill(context, buffer, bytes);
        return;
    }
    GlBoxes holes = gl_holes_take(context->group, buffer, bytes);
    for (const GlBox *hole = holes.at; hole && hole < holes.at + holes.count; hole++)
        memset(pointer + (hole->begin[0] - bytes.begin[0]), 0, (size_t)(hole->end[0] - hole->begin[0]));
    free(holes.at);
}

void gl_written_buffers_invalidate(GlCall *call)
{
    GlObject *buffer = buffer_of(call, FIELD_buffer, FIELD_target);
    if (buffer)
        buffer->storage.has_unknown_holes = true;
    gl_routes_invoke(call);
}

void gl_written_buffers_unpack(GlCall *call)
{
    GlContext *context = call->context;
    uintptr_t offset = (uintptr_t)gl_call_pixels(call);
    if ((call->command->traits & TRAIT_unpacks) && offset < LARGEST_BUFFER && !context->in_primitive &&
        gl_holes_in_any_buffer(context->group, INT64_MAX)) {
        GlObject *buffer = gl_context_has(context, 21, 30) ? bound_to(context, GL_PIXEL_UNPACK_BUFFER) : NULL;
        if (buffer && gl_holes_count(context->group, buffer, gl_holes_bytes((int64_t)offset, INT64_MAX))) {
            gl_errors_suppress(context);
            Range read = gl_recorder_transfer(call);
            gl_errors_restore(context);
            zero_within(context, buffer, gl_holes_bytes((int64_t)read.begin, (int64_t)(read.end - read.begin)), false);
        }
    }
    gl_routes_invoke(call);
}

void gl_written_buffers_share(GlCall *call)
{
    gl_written_buffers_expose(call->context, buffer_of(call, FIELD_buffer, FIELD_target));
    gl_routes_invoke(call);
}

void gl_written_buffers_bind(GlCall *call)
{
    if (gl_call_number(call, FIELD_target) != GL_UNIFORM_BUFFER) {
        const GLuint *names = gl_call_pointer(call, FIELD_buffers);
        gl_written_buffers_expose(call->context, named(call->context, gl_call_number(call, FIELD_buffer)));
        for (int64_t i = names ? gl_call_number(call, FIELD_count) : 0; i-- > 0;)
            gl_written_buffers_expose(call->context, named(call->context, names[i]));
    }
    gl_routes_invoke(call);
}

static void write_to_target(GlCall *call, GLenum target)
{
    GlContext *context = call->context;
    if (gl_holes_in_any_buffer(context->group, INT64_MAX) && !context->in_primitive) {
        gl_errors_suppress(context);
        before_unseen_write(context, gl_call_field(call, FIELD_buffer)
                                         ? named(context, gl_call_number(call, FIELD_buffer))
                                         : bound_to(context, target));
        gl_errors_restore(context);
    }
    gl_routes_invoke(call);
}

void gl_written_buffers_pack(GlCall *call)
{
    write_to_target(call, GL_PIXEL_PACK_BUFFER);
}

void gl_written_buffers_query(GlCall *call)
{
    write_to_target(call, GL_QUERY_BUFFER);
}
