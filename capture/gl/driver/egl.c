#include "capture/gl/driver/egl.h"

#include "capture/gl/driver/libraries.h"

/* Contexts that share must agree on the reset strategy. Other attributes become EGL_NONE. */
static int desktop_attribute(int name)
{
    if (name == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT ||
        name == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY)
        return EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
    return EGL_NONE;
}

static void *create(const GlContext *like, bool desktop)
{
    int list[GL_ATTRIBUTE_LIMIT + 1];
    size_t count = 0;
    for (size_t i = 0; i < like->attribute_count; i += 2) {
        list[count] =
            desktop && (like->flavour & ON_EMBEDDED) ? desktop_attribute(like->attributes[i]) : like->attributes[i];
        list[count + 1] = like->attributes[i + 1];
        count += list[count] == EGL_NONE ? 0 : 2;
    }
    list[count] = EGL_NONE;
    unsigned their_api = GL_SYSTEM(eglQueryAPI)();
    void *handle = NULL;
    if (GL_SYSTEM(eglBindAPI)(desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API))
        handle = GL_SYSTEM(eglCreateContext)(like->display, like->config, like->handle, list);
    GL_SYSTEM(eglBindAPI)(their_api);
    return handle;
}

static void destroy(const GlContext *like, void *handle)
{
    GL_SYSTEM(eglDestroyContext)(like->display, handle);
}

static bool bind_to(const GlContext *like, void *handle, const GlWindow *draw, const GlWindow *read)
{
    return GL_SYSTEM(eglMakeCurrent)(like->display, draw ? (void *)draw->handle : NULL,
                                     read ? (void *)read->handle : NULL, handle);
}

static bool measure(const GlWindow *window, int *width, int *height)
{
    __typeof__(eglQuerySurface) *query = GL_SYSTEM(eglQuerySurface);
    return query(window->display, (void *)window->handle, EGL_WIDTH, width) &&
           query(window->display, (void *)window->handle, EGL_HEIGHT, height) && *width > 0 && *height > 0;
}

const GlPlatform gl_egl_platform = {
    .is_egl = true, .create = create, .destroy = destroy, .bind = bind_to, .measure = measure};
