#include "capture/gl/snapshot/views.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/track/images.h"

#include <stdlib.h>

/* Levels and layers are counted in the storage. */
typedef struct ViewShape {
    GLenum target, format;
    GLint first_level, levels, first_layer, layers;
    GLint width, height, depth, samples, fixed_locations; /* of the first level */
} ViewShape;

typedef struct SharedStorage {
    ViewShape shape; /* that holds all its views */
    unsigned views;
    GLuint stand_in; /* 0 until it is recorded */
} SharedStorage;

static const GlObject *origin_of(const GlObject *texture)
{
    return texture->detail ? ((const GlImage *)texture->detail)->origin : NULL;
}

bool gl_views_has_live_origin(const GlObject *texture)
{
    return origin_of(texture) && !origin_of(texture)->deleted;
}

static ViewShape measure(GLenum target)
{
    GLenum face = target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target;
    return (ViewShape){
        .target = target,
        .format = (GLenum)gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_INTERNAL_FORMAT),
        .first_level = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_TEXTURE_VIEW_MIN_LEVEL),
        .levels = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_TEXTURE_VIEW_NUM_LEVELS),
        .first_layer = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_TEXTURE_VIEW_MIN_LAYER),
        .layers = gl_get_parameter(CMD_glGetTexParameteriv, target, GL_TEXTURE_VIEW_NUM_LAYERS),
        .width = gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_WIDTH),
        .height = gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_HEIGHT),
        .depth = gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_DEPTH),
        .samples = gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_SAMPLES),
        .fixed_locations =
            gl_get_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_FIXED_SAMPLE_LOCATIONS),
    };
}

static GLint larger(GLint a, GLint b)
{
    return a > b ? a : b;
}

/* The result begins at layer 0. */
static ViewShape around(ViewShape a, ViewShape b)
{
    ViewShape both = a.first_level <= b.first_level ? a : b;
    both.levels = larger(a.first_level + a.levels, b.first_level + b.levels) - both.first_level;
    both.layers = larger(a.first_layer + a.layers, b.first_layer + b.layers);
    both.first_layer = 0;
    return both;
}

/* An array can be viewed as any of the kinds that it has layers for. */
static GLuint record_storage(GlContext *context, const ViewShape *s)
{
    bool is_line = s->target == GL_TEXTURE_1D || s->target == GL_TEXTURE_1D_ARRAY;
    GLenum target = s->target == GL_TEXTURE_3D || s->target == GL_TEXTURE_RECTANGLE ? s->target
                    : is_line                                                       ? GL_TEXTURE_1D_ARRAY
                    : s->samples                                                    ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY
                                                                                    : GL_TEXTURE_2D_ARRAY;
    GLuint name = gl_objects_spare_name(context);
    GlRecorder recorder = gl_recorder_for(context, CLASS_texture, name, PHASE_CREATE);
    RECORD(&recorder, glGenTextures, 1, &name);
    RECORD(&recorder, glBindTexture, target, name);
    if (s->samples)
        RECORD(&recorder, glTexStorage3DMultisample, target, s->samples, s->format, s->width, s->height, s->layers,
               (GLboolean)s->fixed_locations);
    else if (is_line || target == GL_TEXTURE_RECTANGLE)
        RECORD(&recorder, glTexStorage2D, target, s->levels, s->format, s->width, is_line ? s->layers : s->height);
    else
        RECORD(&recorder, glTexStorage3D, target, s->levels, s->format, s->width, s->height,
               target == GL_TEXTURE_3D ? s->depth : s->layers);
    return name;
}

static void add_view(GlViews *views, const GlObject *view)
{
    const GlTextureKind *kind = gl_texture_bind(view->name);
    if (!kind)
        return;
    ViewShape shape = measure(kind->target);
    glBindTexture(kind->target, 0);
    SharedStorage *storage = map_get(&views->storages, (uintptr_t)origin_of(view));
    if (storage) {
        *storage = (SharedStorage){around(storage->shape, shape), storage->views + 1, 0};
    } else if ((storage = gl_memory_for_capture(sizeof *storage))) {
        *storage = (SharedStorage){shape, 1, 0};
        if (!map_put(&views->storages, (uintptr_t)origin_of(view), storage))
            free(storage);
    }
}

void gl_views_init(GlViews *views, GlContext *context, GlObjectList textures)
{
    *views = (GlViews){0};
    for (size_t i = 0; i < textures.count; i++)
        if (origin_of(textures.objects[i]) && origin_of(textures.objects[i])->deleted)
            add_view(views, textures.objects[i]);
    for (size_t i = 0; views->storages.count && i < textures.count; i++) {
        SharedStorage *storage = map_get(&views->storages, (uintptr_t)origin_of(textures.objects[i]));
        if (storage && storage->views > 1 && !storage->stand_in)
            storage->stand_in = record_storage(context, &storage->shape);
    }
}

void gl_views_finish(GlViews *views)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&views->storages, &cursor));)
        free(entry->value);
    map_finish(&views->storages);
}

bool gl_views_record(const GlViews *views, GlRecorder *recorder, const GlTextureKind *kind, const GlObject *texture)
{
    const GlObject *origin = origin_of(texture);
    if (!origin)
        return false;
    const SharedStorage *storage = map_get(&views->storages, (uintptr_t)origin);
    if (origin->deleted && origin->references > (storage ? storage->views : 0))
        gl_recorder_warn(recorder, WARNING_DELETED_OBJECT,
                         "texture %u is a view of a deleted one, and no longer shows what a framebuffer draws to that",
                         texture->name);
    GLuint viewed = !origin->deleted ? origin->name : storage ? storage->stand_in : 0;
    if (!viewed)
        return false;
    ViewShape shape = measure(kind->target);
    RECORD(recorder, glTextureView, texture->name, kind->target, viewed, shape.format,
           (GLuint)(shape.first_level - (storage ? storage->shape.first_level : 0)), (GLuint)shape.levels,
           (GLuint)shape.first_layer, (GLuint)shape.layers);
    return true;
}
