#include "capture/gl/snapshot/bindings.h"

#include "capture/gl/driver/buffer.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/snapshot/buffers.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/stale_bindings.h"
#include "capture/gl/track/objects.h"

static void record_image_unit(GlRecorder *recorder, GLuint unit)
{
    GLuint name =
        gl_stale_bindings_live_name(recorder, CLASS_texture, gl_get_integer_at(GL_IMAGE_BINDING_NAME, unit), 0);
    GLenum format = (GLenum)gl_get_integer_at(GL_IMAGE_BINDING_FORMAT, unit);
    RECORD_STATE(recorder, !name, glBindImageTexture, unit, name, gl_get_integer_at(GL_IMAGE_BINDING_LEVEL, unit),
                 (GLboolean)gl_get_integer_at(GL_IMAGE_BINDING_LAYERED, unit),
                 gl_get_integer_at(GL_IMAGE_BINDING_LAYER, unit),
                 (GLenum)gl_get_integer_at(GL_IMAGE_BINDING_ACCESS, unit), format);
}

void gl_bindings_record_units(GlRecorder *recorder)
{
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
        GLuint sampler =
            has_samplers ? gl_stale_bindings_live_name(recorder, CLASS_sampler, gl_get_integer(GL_SAMPLER_BINDING), 0)
                         : 0;
        if (has_samplers)
            RECORD_STATE(recorder, !sampler, glBindSampler, (GLuint)unit, sampler);
    }
    glActiveTexture(active);
    RECORD_AS(recorder, CALL_SELECTOR, glActiveTexture, active);
    for (GLint unit = 0; unit < gl_get_integer(GL_MAX_IMAGE_UNITS); unit++)
        record_image_unit(recorder, (GLuint)unit);
}

GLuint gl_bindings_record_range(GlRecorder *recorder, GLenum target, GLuint index)
{
    const GlIndexedTarget *indexed = gl_buffer_indexed_target(target);
    GLuint name = gl_names_live(recorder, CLASS_buffer, gl_get_integer_at(gl_buffer_binding(target), index));
    GLint64 size = name ? gl_get_integer64_at(indexed->size, index) : 0;
    if (size > 0)
        RECORD(recorder, glBindBufferRange, target, index, name, gl_get_integer64_at(indexed->start, index), size);
    else
        RECORD_STATE(recorder, !name, glBindBufferBase, target, index, name);
    return name;
}

static bool is_context_target(size_t index)
{
    return gl_buffer_targets[index][0] != GL_ELEMENT_ARRAY_BUFFER && gl_get_supports(gl_buffer_targets[index][1]);
}

static GLuint name_at_target(GlRecorder *recorder, GLenum target)
{
    GLuint name = (GLuint)gl_get_integer(gl_buffer_binding(target));
    bool is_live = gl_objects_find(recorder->context, CLASS_buffer, name);
    GLuint stand_in = is_live || recorder->log ? 0 : gl_snapshot_buffers_stand_in_at(recorder->context, target);
    if (!stand_in)
        gl_stale_bindings_check(recorder, CLASS_buffer, name, target);
    return is_live ? name : stand_in;
}

void gl_bindings_record_buffers(GlRecorder *recorder)
{
    for (size_t i = 0; i < GL_CONTEXT_INDEXED_TARGETS; i++)
        for (GLint index = 0, count = gl_get_integer(gl_buffer_indexed_targets[i].limit); index < count; index++)
            gl_stale_bindings_check(
                recorder, CLASS_buffer,
                gl_bindings_record_range(recorder, gl_buffer_indexed_targets[i].target, (GLuint)index), 0);
    /* Making a stand-in binds it, so all are made first. */
    GLuint names[GL_BUFFER_TARGETS];
    for (size_t i = 0; i < GL_BUFFER_TARGETS; i++)
        names[i] = is_context_target(i) ? name_at_target(recorder, gl_buffer_targets[i][0]) : 0;
    for (size_t i = 0; i < GL_BUFFER_TARGETS; i++)
        if (is_context_target(i))
            RECORD_STATE(recorder, !names[i], glBindBuffer, gl_buffer_targets[i][0], names[i]);
}
