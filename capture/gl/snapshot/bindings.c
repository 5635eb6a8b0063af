#include "capture/gl/snapshot/bindings.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/snapshot/buffers.h"
#include "capture/gl/snapshot/deleted_textures.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/stale_bindings.h"
#include "capture/gl/snapshot/textures.h"
#include "capture/gl/track/deleted_names.h"
#include "capture/gl/track/objects.h"

enum { MOST_POINTS = 512 };

static GLuint count_points(GLenum limit)
{
    GLint count = gl_get_integer(limit);
    return count < MOST_POINTS ? (GLuint)count : MOST_POINTS;
}

/* The project's name for the sampler or the image on a unit. Attribute stacks hold neither, so a log takes the name as
 * it is. */
static GLuint name_on_unit(GlRecorder *recorder, uint32_t object_class, GLuint name, GLuint unit)
{
    GlContext *context = recorder->context;
    bool is_sampler = object_class == CLASS_sampler;
    uint32_t bound;
    if (recorder->log)
        return gl_objects_find(context, object_class, name) ? name : 0;
    GlPointHolds holds = gl_stale_bindings_at_point(
        context, object_class, name, is_sampler ? GL_SAMPLER_BINDING : GL_IMAGE_BINDING_NAME, unit, &bound);
    if (holds != POINT_HOLDS_DELETED)
        return holds == POINT_HOLDS_NAMED ? name : gl_stale_bindings_live_name(recorder, object_class, (GLint)name, 0);
    GlPacking packing;
    gl_pixels_reset_packing(context, &packing);
    GLuint stand_in = is_sampler ? gl_snapshot_textures_sampler_stand_in(context, name, bound)
                                 : gl_deleted_textures_name_on_image_unit(context, unit, bound);
    gl_pixels_restore_packing(context, &packing);
    return stand_in ? stand_in : gl_stale_bindings_live_name(recorder, object_class, (GLint)name, 0);
}

static void record_image_unit(GlRecorder *recorder, GLuint unit, GLuint name)
{
    GLenum format = (GLenum)gl_get_integer_at(GL_IMAGE_BINDING_FORMAT, unit);
    RECORD_STATE(recorder, !name, glBindImageTexture, unit, name, gl_get_integer_at(GL_IMAGE_BINDING_LEVEL, unit),
                 (GLboolean)gl_get_integer_at(GL_IMAGE_BINDING_LAYERED, unit),
                 gl_get_integer_at(GL_IMAGE_BINDING_LAYER, unit),
                 (GLenum)gl_get_integer_at(GL_IMAGE_BINDING_ACCESS, unit), format);
}

void gl_bindings_record_units(GlRecorder *recorder)
{
    /* Making a stand-in binds it, so these are made first. */
    GLuint images[MOST_POINTS], image_units = count_points(GL_MAX_IMAGE_UNITS);
    for (GLuint unit = 0; unit < image_units; unit++)
        images[unit] =
            name_on_unit(recorder, CLASS_texture, (GLuint)gl_get_integer_at(GL_IMAGE_BINDING_NAME, unit), unit);
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GLint units = gl_get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    bool has_samplers = gl_get_supports(GL_SAMPLER_BINDING);
    uint32_t kinds = 0;
    for (int i = 0; gl_texture_kinds[i].target; i++)
        kinds |= (uint32_t)gl_get_supports(gl_texture_kinds[i].binding) << i;
    for (GLint unit = 0; unit < (units ? units : gl_get_integer(GL_MAX_TEXTURE_UNITS)); unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        RECORD_AS(recorder, CALL_SELECTOR, glActiveTexture, GL_TEXTURE0 + unit);
        for (int i = 0; gl_texture_kinds[i].target; i++) {
            if (!(kinds >> i & 1))
                continue;
            GLuint name = gl_stale_bindings_live_name(
                recorder, CLASS_texture, gl_get_integer(gl_texture_kinds[i].binding), gl_texture_kinds[i].target);
            RECORD_STATE(recorder, !name, glBindTexture, gl_texture_kinds[i].target, name);
        }
        GLuint sampler = has_samplers ? name_on_unit(recorder, CLASS_sampler,
                                                     (GLuint)gl_get_integer(GL_SAMPLER_BINDING), (GLuint)unit)
                                      : 0;
        if (has_samplers)
            RECORD_STATE(recorder, !sampler, glBindSampler, (GLuint)unit, sampler);
    }
    glActiveTexture(active);
    RECORD_AS(recorder, CALL_SELECTOR, glActiveTexture, active);
    for (GLuint unit = 0; unit < image_units; unit++)
        record_image_unit(recorder, unit, images[unit]);
}

static void record_range(GlRecorder *recorder, const GlIndexedTarget *kind, GLuint index, GLuint name)
{
    GLenum target = kind->target;
    GLint64 size = name ? gl_get_integer64_at(kind->size, index) : 0;
    if (size > 0)
        RECORD(recorder, glBindBufferRange, target, index, name, gl_get_integer64_at(kind->start, index), size);
    else
        RECORD_STATE(recorder, !name, glBindBufferBase, target, index, name);
}

GLuint gl_bindings_record_range(GlRecorder *recorder, GLenum target, GLuint index)
{
    GLuint name = gl_names_live(recorder, CLASS_buffer, gl_get_integer_at(gl_buffer_binding(target), index));
    record_range(recorder, gl_buffer_indexed_target(target), index, name);
    return name;
}

static bool is_context_target(size_t index)
{
    return gl_buffer_targets[index][0] != GL_ELEMENT_ARRAY_BUFFER && gl_get_supports(gl_buffer_targets[index][1]);
}

/* The stand-ins of one context's deleted buffers, by their names. */
typedef struct BufferStandIns {
    Map whole;   /* read at a target */
    Map partial; /* read at indexed bindings */
} BufferStandIns;

static GLuint name_at_target(GlRecorder *recorder, GLenum target, BufferStandIns *stand_ins)
{
    GlContext *context = recorder->context;
    GLuint name = (GLuint)gl_get_integer(gl_buffer_binding(target));
    const GlObject *live = gl_objects_find(context, CLASS_buffer, name);
    if (live && !gl_objects_may_be_stale(context, live))
        return name;
    bool is_sure = !live && !gl_deleted_names_is_repeated(context->group, CLASS_buffer, name);
    GLuint stand_in = is_sure ? (GLuint)(uintptr_t)map_get(&stand_ins->whole, name) : 0;
    if (!stand_in && !recorder->log)
        stand_in = gl_snapshot_buffers_stand_in_at(context, target);
    if (stand_in)
        map_put(&stand_ins->whole, name, (void *)(uintptr_t)stand_in);
    else
        gl_stale_bindings_check(recorder, CLASS_buffer, name, target);
    return stand_in ? stand_in : live ? name : 0;
}

/* The bytes that a shader can declare there. */
static uint64_t most_declared(GLenum target)
{
    return target == GL_SHADER_STORAGE_BUFFER
               ? UINT64_MAX
               : (uint64_t)gl_get_integer(target == GL_UNIFORM_BUFFER ? GL_MAX_UNIFORM_BLOCK_SIZE
                                                                      : GL_MAX_ATOMIC_COUNTER_BUFFER_SIZE);
}

/* 0 if the buffer's size is not known, or if it may or may not be the one that a target has. */
static GLuint stand_in_at_index(GlContext *context, const GlIndexedTarget *kind, GLuint index, GLuint name,
                                uint32_t bound, BufferStandIns *stand_ins)
{
    GLuint whole = (GLuint)(uintptr_t)map_get(&stand_ins->whole, name);
    if (whole)
        return gl_deleted_names_is_repeated(context->group, CLASS_buffer, name) ? 0 : whole;
    const GlRemnant *remnant = gl_deleted_names_remnant(context->group, CLASS_buffer, name, bound);
    uint64_t start = (uint64_t)gl_get_integer64_at(kind->start, index),
             size = (uint64_t)gl_get_integer64_at(kind->size, index);
    if (!remnant || start >= remnant->size)
        return 0;
    size = size && size < remnant->size - start ? size : remnant->size - start;
    uint64_t most = most_declared(kind->target);
    GlPacking packing;
    gl_pixels_reset_packing(context, &packing);
    GLuint stand_in = gl_snapshot_buffers_stand_in_at_index(
        context, kind->target, index, (Range){start, start + (most < size ? most : size)}, remnant->size,
        (GLuint)(uintptr_t)map_get(&stand_ins->partial, name));
    gl_pixels_restore_packing(context, &packing);
    if (stand_in)
        map_put(&stand_ins->partial, name, (void *)(uintptr_t)stand_in);
    return stand_in;
}

static GLuint name_at_index(GlRecorder *recorder, const GlIndexedTarget *kind, GLuint index, BufferStandIns *stand_ins)
{
    GlContext *context = recorder->context;
    GLenum target = kind->target;
    GLuint name = (GLuint)gl_get_integer_at(gl_buffer_binding(target), index);
    uint32_t bound;
    GlPointHolds holds = gl_stale_bindings_at_point(context, CLASS_buffer, name, target, index, &bound);
    if (holds == POINT_HOLDS_NAMED)
        return name;
    GLuint stand_in = recorder->log || holds == POINT_HOLDS_EITHER
                          ? 0
                          : stand_in_at_index(context, kind, index, name, bound, stand_ins);
    return stand_in ? stand_in : gl_stale_bindings_live_name(recorder, CLASS_buffer, (GLint)name, 0);
}

void gl_bindings_record_buffers(GlRecorder *recorder)
{
    /* Making a stand-in binds it, so all are made first. */
    BufferStandIns stand_ins = {0};
    GLuint names[GL_BUFFER_TARGETS], indexed[GL_CONTEXT_INDEXED_TARGETS][MOST_POINTS],
        counts[GL_CONTEXT_INDEXED_TARGETS];
    for (size_t i = 0; i < GL_BUFFER_TARGETS; i++)
        names[i] = is_context_target(i) ? name_at_target(recorder, gl_buffer_targets[i][0], &stand_ins) : 0;
    for (size_t kind = 0; kind < GL_CONTEXT_INDEXED_TARGETS; kind++) {
        counts[kind] = count_points(gl_buffer_indexed_targets[kind].limit);
        for (GLuint index = 0; index < counts[kind]; index++)
            indexed[kind][index] = name_at_index(recorder, &gl_buffer_indexed_targets[kind], index, &stand_ins);
    }
    map_finish(&stand_ins.whole);
    map_finish(&stand_ins.partial);

    for (size_t kind = 0; kind < GL_CONTEXT_INDEXED_TARGETS; kind++)
        for (GLuint index = 0; index < counts[kind]; index++)
            record_range(recorder, &gl_buffer_indexed_targets[kind], index, indexed[kind][index]);
    for (size_t i = 0; i < GL_BUFFER_TARGETS; i++)
        if (is_context_target(i))
            RECORD_STATE(recorder, !names[i], glBindBuffer, gl_buffer_targets[i][0], names[i]);
}
