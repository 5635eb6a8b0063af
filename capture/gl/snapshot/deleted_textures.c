#include "capture/gl/snapshot/deleted_textures.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/shaders/fetch.h"
#include "capture/gl/snapshot/buffers.h"
#include "capture/gl/snapshot/texture_images.h"
#include "capture/gl/state/extension_state.h"
#include "capture/gl/state/texture_parameters.h"
#include "capture/gl/track/creation.h"
#include "capture/gl/track/deleted_names.h"
#include "capture/gl/track/images.h"

#include <stdlib.h>

/* A context that joins later may name a stand-in after the frame has generated textures, so where contexts share, the
 * stand-ins' names begin beyond those that a driver gives. */
enum { FIRST_SHARED_NAME = 1000001, FEWEST_TO_SWEEP = 1024 };

/* One layer of a deleted texture, between its blit and its recording. */
typedef struct AttachmentCopy {
    struct AttachmentCopy *next;
    GlObject *original;
    GLint level, layer;
    GLuint texture;
    GLbitfield missing; /* the planes, depth or stencil, that no blit has filled */
} AttachmentCopy;

typedef struct GlDeletedTextures {
    Map by_name; /* where contexts share: the last with each name whose shape was noted, held */
    size_t sweep_count;
    GLuint lowest_swept_view, highest_swept_view; /* 0 until one is */

    /* Of one capture. */
    uint32_t capture;
    GLuint last_name;
    Map bound; /* the stand-ins of those that only units hold, by the deleted name */
    AttachmentCopy *copies;
} GlDeletedTextures;

static void finish(GlGroup *group)
{
    GlDeletedTextures *own = group->deleted_textures;
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&own->by_name, &cursor));)
        gl_objects_release(entry->value);
    map_finish(&own->by_name);
    map_finish(&own->bound);
    for (AttachmentCopy *copy = own->copies, *next; copy; copy = next) {
        next = copy->next;
        free(copy);
    }
}

const GlGroupPart gl_deleted_textures_part = GL_PART(GlGroup, deleted_textures, finish);

static GlImage *image_of(const GlObject *texture)
{
    return texture->detail;
}

static GlTextureRemains *remains_of(const GlObject *texture)
{
    return texture->detail ? image_of(texture)->remains : NULL;
}

static GlObject *storage_of(GlObject *texture)
{
    return image_of(texture)->origin ? image_of(texture)->origin : texture;
}

/* As a texture is deleted. */

/* Leaves it bound on a unit that had nothing at that target, and that unit active. */
static const GlTextureKind *bind_aside(GLuint name)
{
    GLenum known = (GLenum)gl_get_parameter(CMD_glGetTextureParameteriv, name, GL_TEXTURE_TARGET);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        if ((known && known != kind->target) || !gl_texture_select_default(kind))
            continue;
        glBindTexture(kind->target, name);
        if (gl_get_integer(kind->binding))
            return kind;
    }
    return NULL;
}

static void measure(GlContext *context, const GlTextureKind *kind, GlTextureRemains *remains)
{
    remains->kind = kind;
    remains->is_immutable = gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_IMMUTABLE_FORMAT);
    for (GLint level = 0; level < GL_MOST_LEVELS; level++) {
        GlLevel *image = &remains->levels[level];
        *image = gl_level_find(kind, 0, level);
        if (image->width)
            remains->formats[level] = gl_level_upload_format(context, image, gl_level_format(image));
        else if (remains->is_immutable)
            break;
    }
    remains->samples = gl_level_ask(remains->levels, GL_TEXTURE_SAMPLES);
}

static void note_remains(GlContext *context, GlObject *texture)
{
    GlImage *image = image_of(texture);
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    const GlTextureKind *kind = glIsTexture(texture->name) ? bind_aside(texture->name) : NULL;
    if (kind && (image->remains = gl_memory_for_tracking(sizeof *image->remains))) {
        image->kind = kind->target;
        measure(context, kind, image->remains);
        static const GLenum filters[] = {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER};
        for (size_t i = 0; image->has_been_on_image_unit && !image->remains->samples && i < COUNT_OF(filters); i++)
            RECORD((&(GlRecorder){.context = context, .log = &image->remains->filters}), glTexParameteri, kind->target,
                   filters[i], gl_get_parameter(CMD_glGetTexParameteriv, kind->target, filters[i]));
        if (image->origin)
            image->remains->view = gl_texture_measure_view(kind);
        else
            gl_texture_images_record_empty(&(GlRecorder){.context = context, .log = &image->remains->storage}, kind);
    }
    if (kind)
        glBindTexture(kind->target, 0);
    glActiveTexture(active);
}

static bool is_unheld_view(const GlObject *texture)
{
    return texture->references == 1 && image_of(texture)->origin;
}

static void note_swept_view(GlDeletedTextures *own, GLuint name)
{
    if (!own->lowest_swept_view || name < own->lowest_swept_view)
        own->lowest_swept_view = name;
    if (name > own->highest_swept_view)
        own->highest_swept_view = name;
}

/* A unit's binding holds no reference, so a texture that nothing else holds is forgotten only when there are many. A
 * unit cannot say what a view is of, so those stay until there are many of them alone. */
static void sweep(GlDeletedTextures *own)
{
    size_t views = 0, cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&own->by_name, &cursor));)
        views += is_unheld_view(entry->value);
    Map kept = {0};
    cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&own->by_name, &cursor));) {
        GlObject *texture = entry->value;
        bool stays = is_unheld_view(texture) ? views < FEWEST_TO_SWEEP : texture->references > 1;
        if (stays && map_put(&kept, entry->key, texture))
            continue;
        if (image_of(texture)->origin)
            note_swept_view(own, texture->name);
        gl_objects_release(texture);
    }
    map_finish(&own->by_name);
    own->by_name = kept;
    own->sweep_count = 2 * kept.count;
}

static void keep_by_name(GlGroup *group, GlObject *texture)
{
    GlDeletedTextures *own = group->deleted_textures;
    pthread_mutex_lock(&group->lock);
    if (own->by_name.count >= FEWEST_TO_SWEEP + own->sweep_count && !gl_context_open_capture)
        sweep(own);
    GlObject *earlier = map_get(&own->by_name, texture->name);
    if (map_put(&own->by_name, texture->name, texture)) {
        gl_objects_hold(texture);
        gl_objects_release(earlier);
    }
    pthread_mutex_unlock(&group->lock);
}

static bool needs_remains(const GlContext *context, const GlObject *texture)
{
    const GlImage *image = texture ? texture->detail : NULL;
    if (!image || image->remains || context->in_primitive || !gl_context_has(context, 10, 31))
        return false;
    bool is_held = texture->references > 1;
    return context->group->shared ? is_held || image->origin || image->has_been_on_image_unit
                                  : is_held && (image->origin || image->is_used_in_parts);
}

void gl_deleted_textures_delete(GlCall *call)
{
    GlContext *context = call->context;
    const glDeleteTextures_args *args = call->args;
    for (GLsizei i = 0; args->textures && i < args->n; i++) {
        GlObject *texture = gl_objects_find(context, CLASS_texture, args->textures[i]);
        if (!needs_remains(context, texture))
            continue;
        gl_errors_suppress(context);
        /* A display list would take in the calls that bind it. */
        GlReader reader;
        if (!context->list) {
            note_remains(context, texture);
        } else if (gl_helper_enter(&reader, context, NULL)) {
            note_remains(context, texture);
            gl_helper_leave(&reader);
        }
        gl_errors_restore(context);
        if (context->group->shared && remains_of(texture))
            keep_by_name(context->group, texture);
    }
    gl_creation_delete(call);
}

/* In a snapshot. */

static GlDeletedTextures *of_capture(const GlContext *context)
{
    GlDeletedTextures *own = context->group->deleted_textures;
    if (own->capture != context->capture) {
        own->capture = context->capture;
        own->last_name = FIRST_SHARED_NAME - 1;
        map_finish(&own->bound);
        own->bound = (Map){0};
    }
    return own;
}

static GLuint new_name(GlContext *context)
{
    if (!context->group->shared)
        return gl_objects_spare_name(context);
    GlDeletedTextures *own = of_capture(context);
    while (gl_objects_find(context, CLASS_texture, ++own->last_name))
        continue;
    return own->last_name;
}

/* `viewed` is 0 unless it is a view. */
static GLuint record_stand_in(GlContext *context, GlTextureRemains *remains, GLuint viewed)
{
    if (remains->capture == context->capture)
        return remains->stand_in;
    remains->capture = context->capture;
    remains->has_parameters = false;
    gl_images_forget_given(&remains->given);
    GLuint name = remains->stand_in = new_name(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_texture, name, PHASE_CREATE);
    RECORD(&recorder, glGenTextures, 1, &name);
    if (viewed)
        gl_texture_images_record_view(&recorder, remains->kind, name, viewed, remains->view);
    RECORD(&recorder, glBindTexture, remains->kind->target, name);
    gl_recorder_add_log(&recorder, &remains->storage);
    return name;
}

static GLuint name_of_storage(GlContext *context, const GlObject *texture)
{
    return !texture->deleted     ? texture->name
           : remains_of(texture) ? record_stand_in(context, remains_of(texture), 0)
                                 : 0;
}

GLuint gl_deleted_textures_name(GlContext *context, GlObject *texture)
{
    if (!texture->deleted || !remains_of(texture) || !image_of(texture)->origin)
        return name_of_storage(context, texture);
    GLuint viewed = name_of_storage(context, image_of(texture)->origin);
    return viewed ? record_stand_in(context, remains_of(texture), viewed) : 0;
}

/* The contents belong to the stand-in for the storage, whichever name they go in by, so that the reset gives them all
 * again once the frame has written through any. `source` is bound, and has that kind. */
static void record_contents(GlReader *reader, const GlTextureKind *kind, GLuint source, GlObject *texture,
                            GlImageDestination to)
{
    GlTextureRemains *storage = remains_of(storage_of(texture));
    GlRecorder recorder = gl_recorder_for(reader->context, CLASS_texture, storage->stand_in, PHASE_CONTENTS);
    to.given = &storage->given;
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, to.kind->target, to.name);
    gl_texture_images_record_into(reader, &recorder, kind, source, &to);
}

void gl_deleted_textures_record_view(GlReader *reader, const GlTextureKind *kind, GlObject *view)
{
    record_contents(reader, kind, view->name, view,
                    (GlImageDestination){kind, view->name, .view = gl_texture_measure_view(kind)});
}

static GlImageDestination destination_of(const GlObject *texture, GLint level, GLint layer)
{
    const GlTextureRemains *remains = remains_of(texture);
    return (GlImageDestination){remains->kind, remains->stand_in, level, layer, .view = remains->view};
}

static GLint ask_attachment(GLenum point, GLenum name)
{
    return gl_get_parameter_at(CMD_glGetFramebufferAttachmentParameteriv, GL_READ_FRAMEBUFFER, point, name);
}

static const GlTextureKind *kind_of_copy(const GlTextureRemains *remains)
{
    const GlTextureKind *kind = gl_texture_kinds;
    while (gl_texture_is_multisample(remains->kind) && kind->target != GL_TEXTURE_2D_MULTISAMPLE)
        kind++;
    return kind;
}

/* 0 if no unit is free to make it on. */
static GLuint make_copy(const GlContext *context, const GlTextureRemains *remains, GLint level)
{
    const GlTextureKind *kind = kind_of_copy(remains);
    const GlLevel *image = &remains->levels[level];
    GLsizei height = remains->kind->target == GL_TEXTURE_1D_ARRAY ? 1 : image->height;
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GLuint texture = 0, unpacked = (GLuint)gl_get_integer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    if (gl_texture_select_default(kind)) {
        glGenTextures(1, &texture);
        glBindTexture(kind->target, texture);
        if (gl_texture_is_multisample(kind) && (context->flavour & ON_DESKTOP)) {
            glTexImage2DMultisample(kind->target, remains->samples, image->internal, image->width, height, GL_TRUE);
        } else if (gl_texture_is_multisample(kind)) {
            glTexStorage2DMultisample(kind->target, remains->samples, image->internal, image->width, height, GL_TRUE);
        } else if (remains->is_immutable) {
            glTexStorage2D(kind->target, 1, image->internal, image->width, height);
        } else {
            if (unpacked)
                glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
            glTexImage2D(kind->target, 0, (GLint)image->internal, image->width, height, 0,
                         remains->formats[level].format, remains->formats[level].type, NULL);
            if (unpacked)
                glBindBuffer(GL_PIXEL_UNPACK_BUFFER, unpacked);
        }
        glBindTexture(kind->target, 0);
    }
    glActiveTexture(active);
    return texture;
}

static uint64_t copy_key(GLint level, GLint layer)
{
    return (uint64_t)level << 32 | (uint32_t)layer;
}

GLuint gl_deleted_textures_copy_of_attachment(GlContext *context, GlObject *texture, GLenum point, GLenum *target)
{
    GlDeletedTextures *own = context->group->deleted_textures;
    GlTextureRemains *remains = remains_of(texture);
    GLint level = ask_attachment(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
          face = ask_attachment(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE),
          layer = face ? face - GL_TEXTURE_CUBE_MAP_POSITIVE_X
                       : ask_attachment(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
    if (!storage_of(texture)->deleted || level < 0 || level >= GL_MOST_LEVELS || !remains->levels[level].width)
        return 0;
    AttachmentCopy *copy = map_get(&remains->copies, copy_key(level, layer));
    if (!copy) {
        if (!(copy = gl_memory_for_capture(sizeof *copy)))
            return 0;
        bool has_both = remains->formats[level].format == GL_DEPTH_STENCIL;
        *copy = (AttachmentCopy){own->copies,
                                 texture,
                                 level,
                                 layer,
                                 make_copy(context, remains, level),
                                 has_both ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : 0};
        own->copies = copy;
        map_put(&remains->copies, copy_key(level, layer), copy);
    }
    copy->missing &= point == GL_DEPTH_ATTACHMENT ? GL_STENCIL_BUFFER_BIT : GL_DEPTH_BUFFER_BIT;
    *target = kind_of_copy(remains)->target;
    return copy->texture;
}

/* What no blit has filled would be the driver's stale memory. */
static void clear_missing(const AttachmentCopy *copy, GLenum target)
{
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, target, copy->texture, 0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    glReadBuffer(GL_NONE);
    glClear(copy->missing);
    glDeleteFramebuffers(1, &framebuffer);
}

void gl_deleted_textures_record_copies(GlReader *reader)
{
    GlDeletedTextures *own = reader->context->group->deleted_textures;
    for (AttachmentCopy *copy; (copy = own->copies); free(copy)) {
        own->copies = copy->next;
        map_remove(&remains_of(copy->original)->copies, copy_key(copy->level, copy->layer));
        const GlTextureKind *kind = kind_of_copy(remains_of(copy->original));
        if (copy->missing)
            clear_missing(copy, kind->target);
        glBindTexture(kind->target, copy->texture);
        if (copy->texture && gl_deleted_textures_name(reader->context, copy->original)) {
            GlImageDestination to = destination_of(copy->original, copy->level, copy->layer);
            to.missing = copy->missing;
            record_contents(reader, kind, copy->texture, copy->original, to);
        }
        glDeleteTextures(1, &copy->texture);
    }
}

static bool has_shape(GlContext *context, const GlTextureKind *kind, const GlTextureRemains *remains)
{
    GlTextureRemains bound = {0};
    measure(context, kind, &bound);
    bool is_same = kind == remains->kind && bound.samples == remains->samples;
    for (const GlLevel *a = bound.levels, *b = remains->levels; a < bound.levels + GL_MOST_LEVELS; a++, b++)
        is_same &= a->width == b->width && a->height == b->height && a->depth == b->depth && a->internal == b->internal;
    return is_same;
}

/* With `may_differ`, the stand-in's parameters may not be the initial ones. */
static void record_parameters(GlContext *context, const GlTextureKind *kind, GLuint name, bool may_differ)
{
    GlRecorder recorder = gl_recorder_for(context, CLASS_texture, name, PHASE_STATE);
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, kind->target, name);
    gl_texture_parameters_record(&recorder, kind, may_differ);
    gl_extension_state_record_texture(&recorder, kind->target);
}

static GLuint record_copy_of_bound(GlReader *reader, const GlTextureKind *kind)
{
    GLuint name = new_name(reader->context);
    GlRecorder recorder = gl_recorder_for(reader->context, CLASS_texture, name, PHASE_CREATE);
    RECORD(&recorder, glGenTextures, 1, &name);
    RECORD(&recorder, glBindTexture, kind->target, name);
    gl_texture_images_record_storage(&recorder, kind, 0);
    recorder.tag.phase = PHASE_CONTENTS;
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, kind->target, name);
    gl_texture_images_record_into(reader, &recorder, kind, 0, &(GlImageDestination){.kind = kind, .name = name});
    record_parameters(reader->context, kind, name, false);
    return name;
}

static GLuint record_bound_with_remains(GlReader *reader, GlObject *texture)
{
    GlTextureRemains *remains = remains_of(texture);
    GLuint name = gl_deleted_textures_name(reader->context, texture);
    if (!name || remains->has_parameters)
        return name;
    remains->has_parameters = true;
    if (storage_of(texture)->deleted)
        record_contents(reader, remains->kind, 0, texture, destination_of(texture, 0, 0));
    record_parameters(reader->context, remains->kind, name, true);
    return name;
}

/* What a buffer texture shows. `unit` is an image unit that has it, or -1 for the active texture unit. */
typedef struct TexelBuffer {
    GLuint store;
    GLint unit;
    GLenum format;
    GLint count;
} TexelBuffer;

/* 0 if the buffer cannot be read, or its name may have gone to another. Of one that lives, `storage` has the call that
 * attaches it; with none, the texture is bound. */
static GLuint record_texel_buffer(GlContext *context, const GlTextureKind *kind, TexelBuffer texels,
                                  const GlLog *storage)
{
    const GlObject *live = gl_objects_find(context, CLASS_buffer, texels.store);
    GLuint copy =
        live ? 0 : gl_snapshot_buffers_stand_in_on_unit(context, texels.unit, texels.format, (size_t)texels.count);
    if (live ? live->created != 0 : !copy)
        return 0;
    GLuint name = new_name(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_texture, name, PHASE_CREATE);
    RECORD(&recorder, glGenTextures, 1, &name);
    RECORD(&recorder, glBindTexture, kind->target, name);
    if (copy)
        RECORD(&recorder, glTexBuffer, kind->target, texels.format, copy);
    else if (storage)
        gl_recorder_add_log(&recorder, storage);
    else
        gl_texture_images_record_storage(&recorder, kind, 0);
    return name;
}

GLuint gl_deleted_textures_name_bound(GlContext *context, const GlTextureKind *kind)
{
    if (!gl_context_has(context, 10, 31))
        return 0;
    if (!kind->dimensions) {
        GlLevel image = gl_level_find(kind, 0, 0);
        GLuint store = (GLuint)gl_level_ask(&image, GL_TEXTURE_BUFFER_DATA_STORE_BINDING);
        return record_texel_buffer(context, kind, (TexelBuffer){store, -1, image.internal, image.width}, NULL);
    }
    GlDeletedTextures *own = of_capture(context);
    GlReader reader = {.context = context, .desktop = context->flavour & ON_DESKTOP};
    GLuint deleted = (GLuint)gl_get_integer(kind->binding);
    bool is_in_doubt = gl_deleted_names_is_repeated(context->group, CLASS_texture, deleted);
    GlObject *known = map_get(&own->by_name, deleted);
    bool is_held_elsewhere =
        known && (known->references > 1 || image_of(known)->origin || image_of(known)->has_been_on_image_unit ||
                  remains_of(known)->capture == context->capture);
    bool fits = is_held_elsewhere && has_shape(context, kind, remains_of(known));
    GLuint name = fits ? record_bound_with_remains(&reader, known) : (GLuint)(uintptr_t)map_get(&own->bound, deleted);
    if (!name) {
        name = record_copy_of_bound(&reader, kind);
        if (!is_in_doubt)
            map_put(&own->bound, deleted, (void *)(uintptr_t)name);
    }
    GlRecorder recorder = gl_recorder_for(context, CLASS_texture, name, PHASE_CREATE);
    bool may_be_swept_view = !known && deleted >= own->lowest_swept_view && deleted <= own->highest_swept_view &&
                             gl_get_parameter(CMD_glGetTexParameteriv, kind->target, GL_TEXTURE_IMMUTABLE_FORMAT);
    if (may_be_swept_view || (is_held_elsewhere && fits == is_in_doubt))
        gl_recorder_warn(&recorder, WARNING_DELETED_OBJECT,
                         "cannot tell whether a unit has the same deleted texture %u as a framebuffer or a view has",
                         deleted);
    return name;
}

/* The unit shows that many layers of a level, from that one, as a texture with that target would. */
static bool record_image_unit(GlContext *context, GLuint unit, GlObject *texture, GLenum target, GlLevel image,
                              GLint layer)
{
    GlImageDestination to = destination_of(texture, 0, layer);
    GlTextureRemains *storage = remains_of(storage_of(texture));
    to.given = &storage->given;
    const GlTextureKind *kind = gl_texture_kinds;
    while (kind->target != target)
        kind++;
    image.face = target;
    if (!gl_texture_images_needs_any(&to, kind, &image))
        return true;
    /* OpenGL defines a unit's other format as the same bits, so those are uploaded in the texture's own. */
    GlTexelFormat format = remains_of(texture)->formats[image.level];
    void *texels = gl_fetch_image(context, unit, target, (GLint[]){image.width, image.height, image.depth},
                                  gl_pixels_bits(format.format, format.type));
    if (!texels)
        return false;
    GlRecorder recorder = gl_recorder_for(context, CLASS_texture, storage->stand_in, PHASE_CONTENTS);
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, to.kind->target, to.name);
    size_t size = gl_pixels_size(format.format, format.type, image.width, image.height, image.depth);
    gl_texture_images_record_layers(&recorder, kind, &image, format,
                                    (Extent){.kind = EXTENT_COUNT, .count = size, .data = texels}, &to);
    free(texels);
    return true;
}

/* Each layer is copied to a texture that a sampler can read. `first` is the one that a unit which is not layered has.
 */
static bool record_image_unit_samples(GlContext *context, GLuint unit, GlObject *texture, GLint first, bool is_layered)
{
    const GlTextureRemains *remains = remains_of(texture);
    const GlLevel *image = remains->levels;
    const GlTextureKind *kind = kind_of_copy(remains);
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GLuint copy = make_copy(context, remains, 0);
    bool is_read = copy && gl_texture_select_default(kind);
    for (GLint layer = 0; is_read && layer < (is_layered ? image->depth : 1); layer++) {
        is_read = gl_fetch_copy_samples(context, unit, is_layered ? layer : -1, copy,
                                        (GLint[]){image->width, image->height, remains->samples});
        glBindTexture(kind->target, copy);
        if (is_read)
            record_contents(&(GlReader){.context = context, .desktop = true}, kind, 0, texture,
                            destination_of(texture, 0, first + layer));
    }
    glDeleteTextures(1, &copy);
    glActiveTexture(active);
    return is_read;
}

GLuint gl_deleted_textures_name_on_image_unit(GlContext *context, GLuint unit, uint32_t bound)
{
    GLuint deleted = (GLuint)gl_get_integer_at(GL_IMAGE_BINDING_NAME, unit);
    GlObject *texture = map_get(&context->group->deleted_textures->by_name, deleted);
    GLint level = gl_get_integer_at(GL_IMAGE_BINDING_LEVEL, unit);
    if (!texture || level >= GL_MOST_LEVELS ||
        (gl_deleted_names_is_repeated(context->group, CLASS_texture, deleted) && bound < texture->since))
        return 0;
    GlTextureRemains *remains = remains_of(texture);
    GlLevel image = remains->levels[level];
    if (!remains->kind->dimensions) {
        GLenum format = (GLenum)gl_get_integer_at(GL_IMAGE_BINDING_FORMAT, unit);
        TexelBuffer texels = {image_of(texture)->store, (GLint)unit, format, image.width};
        return record_texel_buffer(context, remains->kind, texels, &remains->storage);
    }
    GLuint name = gl_deleted_textures_name(context, texture);
    GLenum target = remains->kind->target;
    if (name && !remains->has_parameters) {
        GlRecorder recorder = gl_recorder_for(context, CLASS_texture, name, PHASE_STATE);
        RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, target, name);
        gl_recorder_add_log(&recorder, &remains->filters);
    }
    if (!name || !image.width || !storage_of(texture)->deleted ||
        gl_get_integer_at(GL_IMAGE_BINDING_ACCESS, unit) == GL_WRITE_ONLY)
        return name;
    GLint layer = 0;
    bool has_layers = remains->kind->dimensions == 3 || target == GL_TEXTURE_CUBE_MAP || target == GL_TEXTURE_1D_ARRAY;
    if (has_layers && !gl_get_integer_at(GL_IMAGE_BINDING_LAYERED, unit)) {
        layer = gl_get_integer_at(GL_IMAGE_BINDING_LAYER, unit);
        *(target == GL_TEXTURE_1D_ARRAY ? &image.height : &image.depth) = 1;
        target = target == GL_TEXTURE_1D_ARRAY ? GL_TEXTURE_1D : GL_TEXTURE_2D;
    } else if (target == GL_TEXTURE_CUBE_MAP) {
        image.depth = 6;
    }
    bool is_read = remains->samples ? record_image_unit_samples(context, unit, texture, layer,
                                                                target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
                                    : record_image_unit(context, unit, texture, target, image, layer);
    return is_read ? name : 0;
}
