#include "inspect/gl/uploads.h"

#include "gl/pixels.h"
#include "inspect/gl/draws.h"
#include "inspect/targets.h"

static bool is_tracking_uploads, has_egl_images;
static GLuint *viewed; /* the textures that share storage with some other */
static size_t viewed_count;

static void disturb_texture(GLuint texture, HarnessCause cause)
{
    harness_targets_disturb(harness_pixels_object_name("tex_", texture), cause);
}

static bool is_viewed(GLuint texture)
{
    for (size_t i = 0; i < viewed_count; i++)
        if (viewed[i] == texture)
            return true;
    return false;
}

static void disturb_views(GLuint texture, HarnessCause cause)
{
    for (size_t i = is_viewed(texture) ? 0 : viewed_count; i < viewed_count; i++)
        if (viewed[i] != texture)
            disturb_texture(viewed[i], cause);
}

void harness_uploads_note_event(GLuint texture, bool beyond_targets)
{
    if (is_tracking_uploads && has_egl_images)
        harness_targets_disturb(NULL, HARNESS_BY_OTHER);
    if (!is_tracking_uploads || !texture)
        return;
    if (beyond_targets)
        disturb_texture(texture, HARNESS_BY_OTHER);
    disturb_views(texture, HARNESS_BY_OTHER);
}

static void note_upload(GLuint texture, GLenum target, GLenum unit)
{
    GLenum binding = harness_pixels_binding_of(target);
    if (!harness_watching || harness_draws_is_compiling())
        return;
    /* One of the active unit, or else of any. */
    if (!texture && binding && !unit)
        texture = (GLuint)harness_driver_integer(binding);
    if (!texture || has_egl_images) {
        harness_targets_disturb(NULL, HARNESS_BY_UPLOAD);
        return;
    }
    disturb_texture(texture, HARNESS_BY_UPLOAD);
    disturb_views(texture, HARNESS_BY_UPLOAD);
}

static void note_view(GLuint view, GLuint original)
{
    const GLuint both[] = {view, original};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        if (!is_viewed(both[i])) {
            viewed = harness_grow(viewed, viewed_count, sizeof *viewed);
            viewed[viewed_count++] = both[i];
        }
}

#define UPLOAD(call, texture, target, unit, arguments, ...)                                                            \
    NAMED_INTERCEPTOR(upload_##call, epoxy_##call, note_upload(texture, target, unit);                                 \
                      epoxy_##call arguments, __VA_ARGS__)
#include "call_list.h"
#undef UPLOAD

#define VIEW(call)                                                                                                     \
    INTERCEPTOR(epoxy_##call, note_view(a, c); epoxy_##call(a, b, c, d, e, f, g, h), GLuint a, GLenum b, GLuint c,     \
                                               GLenum d, GLuint e, GLuint f, GLuint g, GLuint h)
VIEW(glTextureView)
VIEW(glTextureViewEXT)
VIEW(glTextureViewOES)
INTERCEPTOR(epoxy_glEGLImageTargetTexture2DOES, has_egl_images = true;
            glEGLImageTargetTexture2DOES(target, image), GLenum target, GLeglImageOES image)

void harness_uploads_track(void)
{
    is_tracking_uploads = true;
#define UPLOAD(call, ...) NAMED_INTERCEPT(upload_##call, epoxy_##call);
#include "call_list.h"
#undef UPLOAD
    INTERCEPT(epoxy_glTextureView);
    INTERCEPT(epoxy_glTextureViewEXT);
    INTERCEPT(epoxy_glTextureViewOES);
    INTERCEPT(epoxy_glEGLImageTargetTexture2DOES);
}
