#include "capture/gl/snapshot/textures.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/encode/log.h"
#include "capture/gl/snapshot/buffers.h"
#include "capture/gl/snapshot/deleted_textures.h"
#include "capture/gl/snapshot/egl_images.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/snapshot/texture_images.h"
#include "capture/gl/state/extension_state.h"
#include "capture/gl/state/texture_parameters.h"
#include "capture/gl/track/creation.h"
#include "capture/gl/track/deleted_names.h"
#include "capture/gl/track/images.h"

#include <stdlib.h>
#include <string.h>

static GlObject *origin_of(const GlObject *texture)
{
    return texture->detail ? ((const GlImage *)texture->detail)->origin : NULL;
}

static bool has_live_origin(const GlObject *texture)
{
    return origin_of(texture) && !origin_of(texture)->deleted;
}

/* The project's name for what the texture is a view of. 0 if it is none, or has a deleted one's storage to itself. */
static GLuint name_viewed(GlContext *context, const GlObject *texture)
{
    GlObject *origin = origin_of(texture);
    return origin && origin->references > 1 ? gl_deleted_textures_name(context, origin) : 0;
}

static void snapshot_texture(GlReader *reader, GlObject *object)
{
    GlContext *context = reader->context;
    GLuint name = object->name, store = gl_snapshot_buffers_stand_in_of_texture(context, object);
    GLuint viewed = name_viewed(context, object);
    GlRecorder recorder = gl_recorder_for(context, CLASS_texture, name, PHASE_CREATE);
    RECORD(&recorder, glGenTextures, 1, &name);
    if (!glIsTexture(name))
        return;
    const GlTextureKind *kind = gl_texture_bind(name);
    GlImage *image = gl_images_detail(object);
    if (image)
        image->kind = kind ? kind->target : GL_TEXTURE_EXTERNAL_OES;
    if (!kind)
        return;
    if (viewed)
        gl_texture_images_record_view(&recorder, kind, name, viewed, gl_texture_measure_view(kind));
    RECORD(&recorder, glBindTexture, kind->target, name);
    if (!viewed)
        gl_texture_images_record_storage(&recorder, kind, store);
    gl_names_record_label(&recorder, GL_TEXTURE, name);
    gl_snapshot_egl_images_note(&recorder, object);

    recorder.tag.phase = PHASE_CONTENTS;
    if (viewed && !has_live_origin(object)) {
        gl_deleted_textures_record_view(reader, kind, object);
    } else if (!viewed && kind->dimensions) {
        RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, kind->target, name);
        gl_texture_images_record(reader, &recorder, kind, name);
    }
    recorder.tag.phase = PHASE_STATE;
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, kind->target, name);
    gl_texture_parameters_record(&recorder, kind, viewed);
    if (image) {
        gl_recorder_add_log(&recorder, &image->extras);
        gl_log_finish(&image->extras);
    }
    glBindTexture(kind->target, 0);
}

void gl_snapshot_textures(GlReader *reader)
{
    GlObjectList textures = gl_objects_list(reader->context, CLASS_texture);
    for (int viewing = 0; viewing <= 1; viewing++)
        for (size_t i = 0; i < textures.count; i++)
            if (has_live_origin(textures.objects[i]) == viewing)
                snapshot_texture(reader, textures.objects[i]);
    free(textures.objects);
}

void gl_snapshot_textures_again(GlReader *reader, GlObject *texture)
{
    GLuint name = (has_live_origin(texture) ? origin_of(texture) : texture)->name;
    const GlTextureKind *kind = glIsTexture(name) ? gl_texture_bind(name) : NULL;
    if (!kind)
        return;
    GLuint viewed = name_viewed(reader->context, texture);
    GlRecorder recorder = gl_recorder_for(reader->context, CLASS_texture, viewed ? viewed : name, PHASE_CONTENTS);
    if (kind->dimensions)
        gl_texture_images_record(reader, &recorder, kind, name);
    glBindTexture(kind->target, 0);
}

void gl_snapshot_textures_samplers(GlContext *context)
{
    GlObjectList samplers = gl_objects_list(context, CLASS_sampler);
    for (size_t i = 0; i < samplers.count; i++) {
        GLuint name = samplers.objects[i]->name;
        GlRecorder recorder = gl_recorder_for(context, CLASS_sampler, name, PHASE_CREATE);
        RECORD(&recorder, glGenSamplers, 1, &name);
        gl_names_record_label(&recorder, GL_SAMPLER, name);
        recorder.tag.phase = PHASE_STATE;
        gl_texture_parameters_record_sampler(&recorder, name);
        gl_extension_state_record_sampler(&recorder, name);
    }
    free(samplers.objects);
}

void gl_snapshot_textures_delete_samplers(GlCall *call)
{
    GlContext *context = call->context;
    const glDeleteSamplers_args *args = call->args;
    for (GLsizei i = 0; context->group->shared && !context->in_primitive && args->samplers && i < args->count; i++) {
        const GlObject *sampler = gl_objects_find(context, CLASS_sampler, args->samplers[i]);
        if (!sampler)
            continue;
        GlRemnant remnant = {CLASS_sampler, sampler->name, .since = sampler->since};
        GlRecorder recorder = {.context = context, .log = &remnant.parameters};
        gl_errors_suppress(context);
        gl_texture_parameters_record_sampler(&recorder, sampler->name);
        gl_extension_state_record_sampler(&recorder, sampler->name);
        gl_errors_restore(context);
        pthread_mutex_lock(&context->group->lock);
        gl_deleted_names_keep(context->group, remnant);
        pthread_mutex_unlock(&context->group->lock);
    }
    gl_creation_delete(call);
}

GLuint gl_snapshot_textures_sampler_stand_in(GlContext *context, GLuint deleted, uint32_t bound)
{
    const GlRemnant *remnant = gl_deleted_names_remnant(context->group, CLASS_sampler, deleted, bound);
    if (!remnant)
        return 0;
    GLuint name = gl_objects_spare_name(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_sampler, name, PHASE_CREATE);
    RECORD(&recorder, glGenSamplers, 1, &name);
    recorder.tag.phase = PHASE_STATE;
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&remnant->parameters, entry));) {
        memcpy((char *)(entry + 1), &name, sizeof name);
        gl_recorder_add_entry(&recorder, entry);
    }
    return name;
}

void gl_snapshot_textures_default_images(GlReader *reader)
{
    GlContext *context = reader->context;
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GlRecorder recorder = gl_recorder_for(context, CLASS_context, context->number, PHASE_CONTENTS);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        GLenum face = kind->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : kind->target;
        if (!gl_texture_select_default(kind) ||
            !gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_WIDTH) ||
            (!kind->dimensions &&
             !gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING)))
            continue;
        RECORD(&recorder, glBindTexture, kind->target, 0);
        gl_texture_images_record_storage(&recorder, kind, 0);
        if (kind->dimensions)
            gl_texture_images_record(reader, &recorder, kind, 0);
    }
    glActiveTexture(active);
}

void gl_snapshot_textures_default_state(GlRecorder *recorder)
{
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    RECORD_AS(recorder, CALL_SELECTOR, glActiveTexture, GL_TEXTURE0);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        glActiveTexture(GL_TEXTURE0);
        bool displaced = gl_get_integer(kind->binding);
        if (!kind->dimensions || !gl_texture_select_default(kind))
            continue;
        RECORD_STATE(recorder, !displaced, glBindTexture, kind->target, 0);
        gl_texture_parameters_record(recorder, kind, false);
        gl_extension_state_record_texture(recorder, kind->target);
    }
    glActiveTexture(active);
}

static bool binds_as(const GlTextureKind *kind, GlObject *texture, GLenum known)
{
    if ((known && known != kind->target) || !glIsTexture(texture->name))
        return false;
    glBindTexture(kind->target, texture->name);
    return (GLuint)gl_get_integer(kind->binding) == texture->name;
}

void gl_snapshot_textures_visit(GlContext *context, GlTextureVisitor *visit, void *user)
{
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GlObjectList textures = gl_objects_list(context, CLASS_texture);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        if (!kind->dimensions || !gl_texture_select_default(kind))
            continue;
        visit(context, kind, NULL, user);
        for (size_t i = 0; i < textures.count; i++) {
            GlImage *image = gl_images_detail(textures.objects[i]);
            if (!image || !binds_as(kind, textures.objects[i], image->kind))
                continue;
            image->kind = kind->target;
            visit(context, kind, textures.objects[i], user);
        }
        glBindTexture(kind->target, 0);
    }
    free(textures.objects);
    glActiveTexture(active);
}

static void note_extras(GlContext *context, const GlTextureKind *kind, GlObject *texture, void *user)
{
    (void)user;
    GlImage *image = gl_images_detail(texture);
    if (!image)
        return;
    gl_log_finish(&image->extras);
    gl_extension_state_record_texture(&(GlRecorder){.context = context, .log = &image->extras}, kind->target);
}

void gl_snapshot_textures_note_extension_state(GlContext *context)
{
    if (gl_extension_state_has_texture_parameters(context))
        gl_snapshot_textures_visit(context, note_extras, NULL);
}
