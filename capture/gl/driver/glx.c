#include "capture/gl/driver/glx.h"

#include "capture/gl/driver/libraries.h"
#include "capture/gl/driver/x_errors.h"

static void *create_with_attributes(const GlContext *like, bool desktop)
{
    int list[GL_ATTRIBUTE_LIMIT + 1] = {None};
    bool other_api = desktop && (like->flavour & ON_EMBEDDED);
    for (size_t i = 0, count = 0; i < like->attribute_count; i += 2) {
        int name = like->attributes[i];
        if (other_api && (name == GLX_CONTEXT_MAJOR_VERSION || name == GLX_CONTEXT_MINOR_VERSION ||
                          name == GLX_CONTEXT_PROFILE_MASK))
            continue;
        list[count++] = name;
        list[count++] = like->attributes[i + 1];
    }
    return GL_SYSTEM(glXCreateContextAttribsARB)(like->display, like->config, like->handle, True, list);
}

static void *create(const GlContext *like, bool desktop)
{
    GlXErrorTrap trap;
    gl_x_errors_begin(&trap, like->display, None, None);
    void *handle;
    if (like->has_attributes)
        handle = create_with_attributes(like, desktop);
    else if (like->owns_config)
        handle = GL_SYSTEM(glXCreateContext)(like->display, like->config, like->handle, True);
    else
        handle = GL_SYSTEM(glXCreateNewContext)(like->display, like->config, GLX_RGBA_TYPE, like->handle, True);
    gl_x_errors_end(&trap);
    return handle;
}

static void destroy(const GlContext *like, void *handle)
{
    GL_SYSTEM(glXDestroyContext)(like->display, handle);
}

static bool bind_to(const GlContext *like, void *handle, const GlWindow *draw, const GlWindow *read)
{
    XID draw_handle = draw ? draw->handle : None, read_handle = read ? read->handle : None;
    GlXErrorTrap trap;
    gl_x_errors_begin(&trap, like->display, draw_handle,
                      draw && draw->native != draw_handle ? draw->native : read_handle);
    bool done = GL_SYSTEM(glXMakeContextCurrent)(like->display, draw_handle, read_handle, handle);
    gl_x_errors_end(&trap);
    return done;
}

static bool measure(const GlWindow *window, int *width, int *height)
{
    unsigned size[2] = {0}, unused;
    GlXErrorTrap trap;
    gl_x_errors_begin(&trap, window->display, window->native, window->handle);
    if (window->native) {
        GL_SYSTEM(XGetGeometry)
        (window->display, window->native, &(Window){0}, &(int){0}, &(int){0}, &size[0], &size[1], &unused, &unused);
    } else {
        GL_SYSTEM(glXQueryDrawable)(window->display, window->handle, GLX_WIDTH, &size[0]);
        GL_SYSTEM(glXQueryDrawable)(window->display, window->handle, GLX_HEIGHT, &size[1]);
    }
    gl_x_errors_end(&trap);
    *width = (int)size[0];
    *height = (int)size[1];
    return size[0] && size[1];
}

const GlPlatform gl_glx_platform = {.create = create, .destroy = destroy, .bind = bind_to, .measure = measure};
