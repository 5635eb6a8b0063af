#include "capture/gl/winsys/images.h"

#include "capture/gl/driver/egl.h"
#include "capture/gl/imports/imports.h"
#include "capture/gl/track/contexts.h"
#include "capture/gl/winsys/frame.h"
#include "capture/gl/written/images.h"
#include "capture/os/float_mode.h"

/* 0 for what lies outside OpenGL. */
static GLenum target_of(GlImageRequest request)
{
    if (request.target >= EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X && request.target < EGL_GL_RENDERBUFFER)
        return GL_TEXTURE_CUBE_MAP_POSITIVE_X + request.target - EGL_GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    return request.target == EGL_GL_TEXTURE_2D     ? GL_TEXTURE_2D
           : request.target == EGL_GL_TEXTURE_3D   ? GL_TEXTURE_3D
           : request.target == EGL_GL_RENDERBUFFER ? GL_RENDERBUFFER
                                                   : 0;
}

/* Null if the image is not of an object. `owner` gets the context that the call names, or null. */
static GlObject *source_of(GlImageRequest request, GlContext **owner)
{
    *owner = target_of(request) ? gl_contexts_find(&gl_egl_platform, request.context) : NULL;
    uint32_t object_class = target_of(request) == GL_RENDERBUFFER ? CLASS_renderbuffer : CLASS_texture;
    return *owner ? gl_objects_find(*owner, object_class, (GLuint)request.buffer) : NULL;
}

static void enter(void)
{
    float_mode_enter();
    gl_thread.depth++;
}

static void leave(void)
{
    gl_thread.depth--;
    float_mode_leave();
}

/* A snapshot that is due comes before the image, which is then the frame's. */
void gl_winsys_images_before_creation(GlImageRequest request)
{
    if (gl_thread.depth || !target_of(request))
        return;
    enter();
    gl_frame_joined_context();
    leave();
}

void gl_winsys_images_created(void *handle, GlImageRequest request)
{
    GlContext *owner, *current = gl_thread.context;
    GlObject *source = source_of(request, &owner);
    GlContext *context = source && current && current->group == owner->group ? current : owner;
    GlImageLink link = {
        .target = target_of(request), .level = request.level, .layer = request.layer, .height = request.height};
    if (source) {
        enter();
        gl_written_images_export(context, source);
        if (context == current)
            link.height = gl_egl_images_measure(context, source, link);
        leave();
    }
    link = gl_egl_images_created(handle, source, link);
    if (source && link.number && gl_context_joined_capture(context))
        gl_imports_image_created(context, source, link);
}

void gl_winsys_images_drawable_bound(GLenum target)
{
    enter();
    if (gl_thread.context)
        gl_written_images_drawable_bound(gl_thread.context, target);
    GlContext *context = gl_frame_joined_context();
    if (context)
        gl_imports_drawable_bound(context, target);
    leave();
}
