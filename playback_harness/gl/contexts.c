/* Windows and contexts. A window is a pbuffer: unlike a framebuffer object, that is rasterized as a window is. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend_gl.h"

HarnessBindings harness_gl;

static HarnessReader lone_reader;

static EGLSurface surface_of(ReplayWindow window)
{
    return window ? window->surface : EGL_NO_SURFACE;
}

static void bind(EGLContext context, ReplayWindow draw, ReplayWindow read)
{
    if (!eglMakeCurrent(harness_display, surface_of(context ? draw : NULL), surface_of(context ? read : NULL), context))
        harness_fail("cannot make a context current (EGL error 0x%x); try another driver with --device",
                     (unsigned)eglGetError());
}

static void rebind(void)
{
    bind(harness_gl.current ? harness_gl.current->egl : EGL_NO_CONTEXT, harness_gl.draw, harness_gl.read);
}

static void make_surface(ReplayWindow window)
{
    const WindowInfo *info = &window->info;
    EGLint attributes[] = {
        EGL_WIDTH,
        info->width > 0 ? info->width : 1,
        EGL_HEIGHT,
        info->height > 0 ? info->height : 1,
        info->srgb ? EGL_GL_COLORSPACE : EGL_NONE,
        EGL_GL_COLORSPACE_SRGB,
        EGL_NONE,
    };
    window->surface = eglCreatePbufferSurface(harness_display, window->config, attributes);
    if (!window->surface)
        harness_fail("the driver cannot make a %dx%d%s pbuffer (EGL error 0x%x); try another with --device",
                     info->width, info->height, info->srgb ? " sRGB" : "", (unsigned)eglGetError());
}

ReplayWindow create_window(const WindowInfo *info)
{
    ReplayWindow window = harness_allocate(sizeof *window);
    *window = (struct HarnessWindow){.info = *info, .config = harness_gl_config(info), .next = harness_gl.windows};
    make_surface(window);
    return harness_gl.windows = window;
}

void resize_window(ReplayWindow window, int width, int height)
{
    if (width == window->info.width && height == window->info.height)
        return;
    EGLSurface old = window->surface;
    window->info.width = width;
    window->info.height = height;
    make_surface(window);
    rebind();
    eglDestroySurface(harness_display, old);
    /* Without a query, Mesa keeps the old height for gl_FragCoord if a clear comes next. */
    if (harness_gl.current)
        harness_gl_integer(GL_SAMPLES);
}

void destroy_window(ReplayWindow window)
{
    if (!window)
        return;
    if (window == harness_gl.draw || window == harness_gl.read)
        make_current(harness_gl.current, NULL, NULL);
    ReplayWindow *place = &harness_gl.windows;
    while (*place != window)
        place = &(*place)->next;
    *place = window->next;
    eglDestroySurface(harness_display, window->surface);
    free(window);
}

/* A program is given the driver's highest version, whatever it uses. require() names what the frame does need. */
static EGLContext new_context_or_older(ContextInfo info)
{
    EGLContext share = info.share ? info.share->egl : EGL_NO_CONTEXT;
    EGLContext context = harness_gl_new_context(&info, share);
    if (context)
        return context;
    ContextInfo oldest = {.profile = info.profile, .major = 1};
    if (info.profile == PROFILE_CORE)
        oldest = (ContextInfo){.profile = PROFILE_CORE, .major = 3, .minor = 2};
    else if (info.profile == PROFILE_ES && info.major > 1)
        oldest.major = 2;
    context = harness_gl_new_context(&oldest, share);
    const char *kind = info.profile == PROFILE_ES ? "ES" : info.profile == PROFILE_CORE ? "core" : "compatibility";
    if (!context)
        harness_fail("the driver lacks OpenGL %s %d.%d; try another with --device", kind, info.major, info.minor);
    fprintf(stderr, "replay: the driver lacks %sOpenGL %s %d.%d, which the program had; trying what it has\n",
            info.robust ? "robust " : "", kind, info.major, info.minor);
    return context;
}

/* libepoxy would abort at the first call. */
static void require_es_library(int major)
{
    const char *library = major < 2 ? "libGLESv1_CM.so.1" : "libGLESv2.so.2";
    if (!dlopen(library, RTLD_LAZY))
        harness_fail("%s is missing; on Debian, install %s", library, major < 2 ? "libgles1" : "libgles2");
}

ReplayContext create_context(const ContextInfo *info)
{
    if (info->profile == PROFILE_ES)
        require_es_library(info->major);
    static int share_groups;
    ReplayContext context = harness_allocate(sizeof *context);
    *context = (struct HarnessContext){
        .info = *info,
        .egl = new_context_or_older(*info),
        .share_group = info->share ? info->share->share_group : share_groups++,
        .next = harness_gl.contexts,
    };
    return harness_gl.contexts = context;
}

void destroy_context(ReplayContext context)
{
    if (!context)
        return;
    if (context == harness_gl.current)
        make_current(NULL, NULL, NULL);
    ReplayContext *place = &harness_gl.contexts;
    while (*place != context)
        place = &(*place)->next;
    *place = context->next;
    if (context->reader.egl)
        eglDestroyContext(harness_display, context->reader.egl);
    eglDestroyContext(harness_display, context->egl);
    free(context->select_buffer);
    free(context->feedback_buffer);
    free(context);
}

bool harness_gl_has_fixed_function(void)
{
    const ContextInfo *info = &harness_gl.current->info;
    return info->profile == PROFILE_ES ? info->major < 2 : info->profile == PROFILE_COMPATIBILITY;
}

/* llvmpipe chooses between two rasterizers, which round differently, by the target of the draw before. For all but a
 * program's first frame that was its window, so the replay begins with a draw there that covers nothing. */
static void warm_up(void)
{
    if (!strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        return;
    if (harness_gl_has_fixed_function()) {
        glVertexPointer(2, GL_FLOAT, 0, (GLfloat[6]){0});
        glEnableClientState(GL_VERTEX_ARRAY);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDisableClientState(GL_VERTEX_ARRAY);
        glVertexPointer(4, GL_FLOAT, 0, NULL);
    } else {
        GLuint program = harness_gl_cover_program("void main() { discard; }\n"), array;
        glUseProgram(program);
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glUseProgram(0);
        glDeleteProgram(program);
        glDeleteVertexArrays(1, &array);
    }
    glFinish();
    glGetError();
}

void make_current(ReplayContext context, ReplayWindow draw, ReplayWindow read)
{
    static bool introduced;
    if (context == harness_gl.current && draw == harness_gl.draw && read == harness_gl.read)
        return;
    /* The program's threads ran side by side. Here they take turns, and each turn must see what the last one did. */
    if (context != harness_gl.current)
        harness_api_wait();
    harness_gl.current = context;
    harness_gl.draw = draw;
    harness_gl.read = read;
    rebind();
    if (context && !context->was_current && draw)
        warm_up();
    if (context)
        context->was_current = true;
    if (context && !introduced) {
        introduced = true;
        printf("renderer: %s, %s\n", (const char *)glGetString(GL_RENDERER), (const char *)glGetString(GL_VERSION));
    }
}

void harness_api_wait(void)
{
    if (harness_gl.current)
        glFinish();
}

/* Desktop OpenGL can read more than ES can, and Mesa lets the two share. */
static EGLContext new_reader(EGLContext share)
{
    static const ContextInfo KINDS[] = {
        {.profile = PROFILE_COMPATIBILITY, .major = 3, .minor = 2},
        {.profile = PROFILE_CORE, .major = 3, .minor = 2},
        {.profile = PROFILE_ES, .major = 3},
        {.profile = PROFILE_COMPATIBILITY, .major = 1},
        {.profile = PROFILE_ES, .major = 2},
    };
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        EGLContext reader = harness_gl_new_context(&KINDS[i], share);
        if (reader)
            return reader;
    }
    harness_fail("the driver gives no second context to read pixels with; try another with --device");
}

HarnessReader *harness_gl_enter_reader(ReplayContext context, ReplayWindow window)
{
    harness_api_wait();
    HarnessReader *reader = context ? &context->reader : &lone_reader;
    if (!reader->egl)
        reader->egl = new_reader(context ? context->egl : EGL_NO_CONTEXT);
    bind(reader->egl, window, window);
    return reader;
}

void harness_gl_leave_reader(void)
{
    rebind();
}

void present(ReplayWindow window)
{
    if (harness_gl.current)
        glFlush();
    if (!window || !harness_wants_output())
        return;
    HarnessImage picture;
    harness_gl_enter_reader(NULL, window);
    if (!harness_gl_read(&(HarnessSurface){.window = window}, NULL, &picture))
        harness_fail("the driver does not let the window be read; try another with --device");
    harness_gl_leave_reader();
    harness_take_picture(&picture);
    free(picture.texels);
}
