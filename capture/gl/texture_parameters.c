/* Textures' parameters, where only the program's own context will do. */
#include "capture/gl/snapshot.h"

#include "capture/gl/orphans.h"
#include "capture/gl/state.h"

#include <stdlib.h>

/* The texture is bound, and null for texture 0. */
typedef void Visitor(GlContext *context, const GlTextureKind *kind, GlObject *texture, void *user);

static bool binds_as(const GlTextureKind *kind, GlObject *texture, GLenum known)
{
    if ((known && known != kind->target) || !glIsTexture(texture->name))
        return false;
    glBindTexture(kind->target, texture->name);
    return (GLuint)gl_integer(kind->binding) == texture->name;
}

/* The caller holds the group's gate. */
static void visit_textures(GlContext *context, Visitor *visit, void *user)
{
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    GlObjectList textures = gl_objects_list(context, CLASS_texture);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        if (!kind->dimensions || !gl_select_default_texture(kind))
            continue;
        visit(context, kind, NULL, user);
        for (size_t i = 0; i < textures.count; i++) {
            GlImage *image = gl_image_of(textures.objects[i]);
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
    GlImage *image = gl_image_of(texture);
    if (!image)
        return;
    gl_log_finish(&image->extras);
    gl_record_texture_extras(&(GlRecorder){.context = context, .log = &image->extras}, kind->target);
}

void gl_note_texture_extras(GlContext *context)
{
    if (gl_has_texture_extras(context))
        visit_textures(context, note_extras, NULL);
}

static uint64_t key_of(const GlTextureKind *kind, const GlObject *texture)
{
    return (uint64_t)kind->target << 32 | (texture ? texture->name : 0);
}

static void log_parameters(GlContext *context, const GlTextureKind *kind, GlLog *log)
{
    GlRecorder recorder = {.context = context, .log = log};
    gl_record_texture_parameters(&recorder, kind, false);
    gl_record_texture_extras(&recorder, kind->target);
}

static void keep_parameters(GlContext *context, const GlTextureKind *kind, GlObject *texture, void *logs)
{
    GlLog *log = gl_tracking_alloc(sizeof *log);
    if (log && map_put(logs, key_of(kind, texture), log))
        log_parameters(context, kind, log);
    else
        free(log);
}

typedef struct Comparison {
    const Map *before;
    GLuint bound[GL_TEXTURE_KINDS]; /* on the active unit */
} Comparison;

static void record_changes(GlContext *context, const GlTextureKind *kind, GlObject *texture, void *user)
{
    const Comparison *comparison = user;
    const GlLog *before = map_get(comparison->before, key_of(kind, texture));
    if (!before)
        return;
    GlLog after = {0};
    log_parameters(context, kind, &after);
    GLuint name = texture ? texture->name : 0, bound = comparison->bound[kind - gl_texture_kinds];
    bool is_displaced = false;
    for (const GlLogEntry *old = NULL, *entry = NULL; (entry = gl_log_next(&after, entry));) {
        old = gl_log_next(before, old);
        if (old && gl_log_entries_equal(old, entry))
            continue;
        if (name != bound && !is_displaced)
            RECORD(&context->frame, glBindTexture, kind->target, name);
        is_displaced = name != bound;
        gl_record_entry(&context->frame, entry);
    }
    if (is_displaced)
        RECORD(&context->frame, glBindTexture, kind->target, bound);
    gl_log_finish(&after);
}

static void visit_in_frame(GlContext *context, Visitor *visit, void *user)
{
    GLenum clamp = gl_unclamp(context);
    /* Keeps other threads from deleting what is listed. */
    pthread_rwlock_wrlock(&context->group->gate);
    visit_textures(context, visit, user);
    pthread_rwlock_unlock(&context->group->gate);
    gl_reclamp(clamp);
}

void gl_texture_parameters_keep(GlContext *context, Map *kept)
{
    gl_quiet_begin(context);
    visit_in_frame(context, keep_parameters, kept);
    gl_quiet_end(context);
}

void gl_texture_parameters_record_changes(GlContext *context, Map *kept)
{
    gl_quiet_begin(context);
    Comparison comparison = {.before = kept};
    for (size_t i = 0; i < GL_TEXTURE_KINDS; i++)
        comparison.bound[i] = (GLuint)gl_integer(gl_texture_kinds[i].binding);
    visit_in_frame(context, record_changes, &comparison);
    gl_quiet_end(context);
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(kept, &cursor)); free(entry->value))
        gl_log_finish(entry->value);
    map_finish(kept);
}
