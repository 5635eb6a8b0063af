#include "capture/gl/sharing/egl_images.h"

#include "capture/core/session.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/driver/texture.h"

#include <stdlib.h>
#include <string.h>

/* Guards these, and every object's links. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Map handles; /* a GlImageLink for each */
static Map claimed; /* by number */
static uint32_t claiming_capture;
static _Atomic GLuint image_count;

static bool add_link(GlImage *image, GlImageLink link)
{
    GlImageLink *links = gl_memory_for_tracking((image->link_count + 1) * sizeof *links);
    if (!links)
        return false;
    if (image->links)
        memcpy(links, image->links, image->link_count * sizeof *links);
    free(image->links);
    image->links = links;
    links[image->link_count++] = link;
    gl_routes_hook_traits(TRAIT_respecifies);
    return true;
}

/* A second image of the same texels is the first under another handle. */
static bool find_or_add_link(GlImage *image, GlImageLink *link)
{
    for (size_t i = 0; i < image->link_count; i++) {
        GlImageLink *old = &image->links[i];
        if (old->target != link->target || old->level != link->level || old->layer != link->layer)
            continue;
        if (old->is_respecified)
            *old = *link;
        *link = *old;
        return true;
    }
    return add_link(image, *link);
}

static bool keep_handle(void *handle, GlImageLink link)
{
    GlImageLink *kept = gl_memory_for_tracking(sizeof *kept);
    free(map_remove(&handles, (uintptr_t)handle));
    if (kept && map_put(&handles, (uintptr_t)handle, kept)) {
        *kept = link;
        return true;
    }
    free(kept);
    return false;
}

GlImageLink gl_egl_images_created(void *handle, GlObject *source, GlImageLink link)
{
    GlImage *image = gl_images_detail(source);
    link.number = ++image_count;
    link.is_source = image;
    link.is_foreign = !image;
    pthread_mutex_lock(&lock);
    bool kept = (!image || find_or_add_link(image, &link)) && keep_handle(handle, link);
    pthread_mutex_unlock(&lock);
    if (!kept)
        session_lost_track("an EGL image");
    return kept ? link : (GlImageLink){0};
}

void gl_egl_images_destroyed(void *handle)
{
    pthread_mutex_lock(&lock);
    free(map_remove(&handles, (uintptr_t)handle));
    pthread_mutex_unlock(&lock);
}

GlImageLink gl_egl_images_find(void *handle)
{
    pthread_mutex_lock(&lock);
    const GlImageLink *kept = map_get(&handles, (uintptr_t)handle);
    GlImageLink link =
        kept ? (GlImageLink){.number = kept->number, .is_foreign = kept->is_foreign, .height = kept->height}
             : (GlImageLink){0};
    pthread_mutex_unlock(&lock);
    return link;
}

bool gl_egl_images_link(const GlObject *object, size_t index, GlImageLink *link)
{
    const GlImage *image = object && image_count ? object->detail : NULL;
    if (!image)
        return false;
    pthread_mutex_lock(&lock);
    bool exists = index < image->link_count;
    if (exists)
        *link = image->links[index];
    pthread_mutex_unlock(&lock);
    return exists;
}

bool gl_egl_images_claim(uint32_t capture, GLuint number)
{
    pthread_mutex_lock(&lock);
    if (claiming_capture != capture)
        map_finish(&claimed);
    claiming_capture = capture;
    bool is_first = !map_get(&claimed, number);
    if (is_first && !map_put(&claimed, number, &claimed))
        session_lost_track("an EGL image");
    pthread_mutex_unlock(&lock);
    return is_first;
}

GLint gl_egl_images_measure(GlContext *context, GlObject *source, GlImageLink link)
{
    GlImage *image = gl_images_detail(source);
    if (!image || context->in_primitive)
        return 0;
    GLenum attached_as = image->target;
    GLint attached_level = image->level;
    image->target = link.target;
    image->level = link.level;
    gl_images_measure(context, source);
    image->target = attached_as;
    image->level = attached_level;
    return image->width ? image->height : 0;
}

static GLenum binding_of(GLenum target)
{
    if (target == GL_RENDERBUFFER || target == GL_TEXTURE_EXTERNAL_OES)
        return target == GL_RENDERBUFFER ? GL_RENDERBUFFER_BINDING : GL_TEXTURE_BINDING_EXTERNAL_OES;
    if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        return GL_TEXTURE_BINDING_CUBE_MAP;
    const GlTextureKind *kind = gl_texture_kinds;
    while (kind->target && kind->target != target)
        kind++;
    return kind->binding;
}

GlObject *gl_egl_images_subject(const GlCall *call)
{
    GlContext *context = call->context;
    if (gl_call_field(call, FIELD_texture))
        return gl_objects_find(context, CLASS_texture, (GLuint)gl_call_number(call, FIELD_texture));
    if (gl_call_field(call, FIELD_renderbuffer))
        return gl_objects_find(context, CLASS_renderbuffer, (GLuint)gl_call_number(call, FIELD_renderbuffer));
    GLenum target = (GLenum)gl_call_number(call, FIELD_target), unit = (GLenum)gl_call_number(call, FIELD_texunit);
    GLint name = 0;
    if (binding_of(target) && !context->in_primitive) {
        gl_errors_suppress(context);
        if (unit)
            glGetIntegerIndexedvEXT(binding_of(target), unit - GL_TEXTURE0, &name);
        else
            name = gl_get_integer(binding_of(target));
        gl_errors_restore(context);
    }
    return gl_objects_find(context, target == GL_RENDERBUFFER ? CLASS_renderbuffer : CLASS_texture, (GLuint)name);
}

void gl_egl_images_bound(GlCall *call)
{
    void *handle = (void *)(uintptr_t)gl_call_number(call, FIELD_image);
    GlImage *image = handle ? gl_images_detail(gl_egl_images_subject(call)) : NULL;
    if (!image)
        return;
    GlImageLink link = gl_egl_images_find(handle);
    /* Some extension of EGL's has made it. */
    if (!link.number)
        link = gl_egl_images_created(handle, NULL, link);
    link.target = gl_call_field(call, FIELD_target) ? (GLenum)gl_call_number(call, FIELD_target) : GL_TEXTURE_2D;
    pthread_mutex_lock(&lock);
    image->link_count = 0;
    add_link(image, link);
    pthread_mutex_unlock(&lock);
}

/* Mipmaps are made in the levels that are there. */
static bool keeps_storage(const GlCall *call)
{
    if (gl_call_field(call, FIELD_width))
        return false;
    GLenum target = (GLenum)gl_call_number(call, FIELD_target);
    gl_errors_suppress(call->context);
    GLint width = gl_call_field(call, FIELD_texture)
                      ? gl_get_parameter_at(CMD_glGetTextureLevelParameteriv,
                                            (GLuint)gl_call_number(call, FIELD_texture), 1, GL_TEXTURE_WIDTH)
                      : gl_get_parameter_at(CMD_glGetTexLevelParameteriv,
                                            target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : target, 1,
                                            GL_TEXTURE_WIDTH);
    gl_errors_restore(call->context);
    return width > 0;
}

void gl_egl_images_respecify(GlCall *call)
{
    GlObject *object = image_count && call->takes_effect ? gl_egl_images_subject(call) : NULL;
    if (!object || !gl_egl_images_link(object, 0, &(GlImageLink){0}) || keeps_storage(call))
        return;
    GlImage *image = object->detail;
    size_t kept = 0;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < image->link_count; i++) {
        image->links[i].is_respecified = true;
        if (image->links[i].is_source && object->object_class == CLASS_texture)
            image->links[kept++] = image->links[i];
    }
    image->link_count = kept;
    pthread_mutex_unlock(&lock);
}
