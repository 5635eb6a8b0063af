#include "gl/contexts.h"

#include "core/api.h"
#include "core/device.h"
#include "core/manifest.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_SHARE_GROUP = -1 };

HarnessBindings harness_contexts;

static HarnessReader lone_reader;

static EGLSurface surface_of(ReplayWindow window)
{
    return window ? window->surface : EGL_NO_SURFACE;
}

static HarnessWindowImages *images_of(ReplayWindow window)
{
    return window ? window->images : NULL;
}

/* `context` may be null. */
static void prepare(ReplayWindow window, ReplayContext context)
{
    HarnessWindowUser user = {.share_group = NO_SHARE_GROUP};
    if (context)
        user = (HarnessWindowUser){context->egl, context->share_group, context->info.profile == PROFILE_ES};
    if (window)
        harness_drawables_prepare(window, user);
}

static void rebind(void)
{
    ReplayContext context = harness_contexts.current;
    ReplayWindow draw = harness_contexts.draw, read = harness_contexts.read;
    harness_redirect_end();
    if (!context) {
        harness_display_bind(EGL_NO_CONTEXT, EGL_NO_SURFACE, EGL_NO_SURFACE);
        return;
    }
    prepare(draw, context);
    prepare(read, context);
    harness_display_bind(context->egl, surface_of(draw), surface_of(read));
    harness_redirect_begin(&context->redirection, draw, images_of(draw), images_of(read));
    /* EGL does this for a context's first surface. */
    if (draw && !draw->surface && !context->has_viewport) {
        glViewport(0, 0, draw->info.width, draw->info.height);
        glScissor(0, 0, draw->info.width, draw->info.height);
    }
    context->has_viewport |= draw != NULL;
}

/* Before anything that may make another context current. */
static void set_aside(void)
{
    harness_api_wait();
    harness_redirect_end();
}

void resize_window(ReplayWindow window, int width, int height)
{
    if (width == window->info.width && height == window->info.height)
        return;
    set_aside();
    harness_drawables_resize(window, width, height);
    rebind();
    /* Without a query, Mesa keeps the old height for gl_FragCoord if a clear comes next. */
    if (harness_contexts.current)
        harness_driver_integer(GL_SAMPLES);
}

void destroy_window(ReplayWindow window)
{
    if (!window)
        return;
    if (window == harness_contexts.draw || window == harness_contexts.read)
        make_current(harness_contexts.current, NULL, NULL);
    set_aside();
    harness_drawables_destroy(window);
    rebind();
}

/* The version that the program was given, as 45 for 4.5, if the manifest tells of a context of this kind; else 0. */
static int version_given(const ContextInfo *info)
{
    char *text = harness_manifest_find("driver", "version");
    const char *prefix = info->profile == PROFILE_ES ? "OpenGL ES " : "";
    const char *digits = text && !strncmp(text, prefix, strlen(prefix)) ? text + strlen(prefix) : "";
    bool is_version = strspn(digits, "1234") == 1 && digits[1] == '.' && strspn(digits + 2, "0123456") == 1;
    int version = is_version ? (digits[0] - '0') * 10 + digits[2] - '0' : 0;
    free(text);
    return version;
}

/* Desktop 3.1 has no profiles, so it could lack what an earlier version has. */
static EGLContext new_highest_context(ContextInfo info, int highest, int lowest)
{
    EGLContext share = info.share ? info.share->egl : EGL_NO_CONTEXT, context = EGL_NO_CONTEXT;
    for (int version = highest; !context && version >= lowest; version--) {
        info.major = version / 10;
        info.minor = version % 10;
        if (version == lowest || version != 31 || info.profile == PROFILE_ES)
            context = harness_display_new_context(&info, share);
    }
    return context;
}

/* Mesa gives its highest version, whatever is asked for, and a program may rely on that. Other drivers give just what
 * is asked for. So the replay asks for what the program was given, and then for less. require() names what the frame
 * does need. */
static EGLContext new_context_or_older(ContextInfo info)
{
    int asked = info.major * 10 + info.minor;
    bool stands_apart = info.profile == PROFILE_ES ? info.major < 2 : info.forward_compatible && asked < 32;
    int given = stands_apart ? 0 : version_given(&info);
    EGLContext context = new_highest_context(info, given > asked ? given : asked, asked);
    if (context)
        return context;
    int oldest = info.profile == PROFILE_CORE ? 32 : info.profile == PROFILE_ES && info.major > 1 ? 20 : 10;
    context = new_highest_context((ContextInfo){.profile = info.profile, .share = info.share}, asked, oldest);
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
        .next = harness_contexts.contexts,
    };
    return harness_contexts.contexts = context;
}

void destroy_context(ReplayContext context)
{
    if (!context)
        return;
    if (context == harness_contexts.current)
        make_current(NULL, NULL, NULL);
    ReplayContext *place = &harness_contexts.contexts;
    while (*place != context)
        place = &(*place)->next;
    *place = context->next;
    harness_drawables_forget(context->egl);
    if (context->reader.egl)
        eglDestroyContext(harness_display, context->reader.egl);
    eglDestroyContext(harness_display, context->egl);
    free(context->select_buffer);
    free(context->feedback_buffer);
    free(context->accumulation);
    free(context);
}

bool harness_contexts_fixed_function(void)
{
    const ContextInfo *info = &harness_contexts.current->info;
    return info->profile == PROFILE_ES ? info->major < 2 : info->profile == PROFILE_COMPATIBILITY;
}

/* llvmpipe chooses between two rasterizers, which round differently, by the target of the draw before. For all but a
 * program's first frame that was its window, so the replay begins with a draw there that covers nothing. */
static void warm_up(void)
{
    if (!strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        return;
    if (harness_contexts_fixed_function()) {
        glVertexPointer(2, GL_FLOAT, 0, (GLfloat[6]){0});
        glEnableClientState(GL_VERTEX_ARRAY);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glDisableClientState(GL_VERTEX_ARRAY);
        glVertexPointer(4, GL_FLOAT, 0, NULL);
    } else {
        GLuint program = harness_driver_cover_program("void main() { discard; }\n"), array;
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
    if (context == harness_contexts.current && draw == harness_contexts.draw && read == harness_contexts.read)
        return;
    /* The program's threads ran side by side. Here they take turns, and each turn must see what the last one did. */
    if (context != harness_contexts.current || images_of(harness_contexts.draw))
        harness_api_wait();
    harness_contexts.current = context;
    harness_contexts.draw = draw;
    harness_contexts.read = read;
    rebind();
    if (context && !context->was_current)
        harness_contexts.on_first_use();
    if (context && !context->was_current && draw)
        warm_up();
    if (context)
        context->was_current = true;
    if (context && !introduced) {
        introduced = true;
        const char *renderer = (const char *)glGetString(GL_RENDERER);
        printf("renderer: %s, %s\n", renderer, (const char *)glGetString(GL_VERSION));
        harness_device_note_choice((HarnessDeviceName){.name = renderer});
    }
}

void harness_api_wait(void)
{
    if (!harness_contexts.current)
        return;
    glFinish();
    harness_driver_clear_errors();
}

HarnessReader *harness_contexts_enter_reader(ReplayContext context, ReplayWindow window)
{
    set_aside();
    if (window && !window->is_chosen)
        prepare(window, harness_contexts.current ? harness_contexts.current : harness_contexts.contexts);
    if (window && window->images) {
        HarnessReader *reader = harness_window_images_reader(window->images);
        harness_display_bind(reader->egl, EGL_NO_SURFACE, EGL_NO_SURFACE);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        harness_redirect_begin(&(HarnessRedirection){0}, true, window->images, window->images);
        return reader;
    }
    HarnessReader *reader = context ? &context->reader : &lone_reader;
    if (!reader->egl)
        reader->egl = harness_display_new_reader(context ? context->egl : EGL_NO_CONTEXT);
    harness_display_bind(reader->egl, surface_of(window), surface_of(window));
    return reader;
}

void harness_contexts_leave_reader(void)
{
    rebind();
}
