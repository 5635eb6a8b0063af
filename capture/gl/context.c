#include "capture/gl/context.h"

#include "capture/gl/dispatch.h"
#include "capture/gl/frame.h"
#include "capture/gl/front.h"
#include "capture/gl/hud.h"
#include "capture/gl/lists.h"
#include "capture/gl/maps.h"
#include "capture/gl/objects.h"
#include "capture/gl/programs.h"
#include "capture/gl/results.h"
#include "capture/gl/snapshot.h"

#include <stdlib.h>
#include <string.h>

HOOK_THREAD_LOCAL GlThread gl_thread;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GlContext *contexts;
static GlWindow *windows;
static uint32_t context_count, window_count;

bool gl_context_wanted(void)
{
    if (gl_thread.depth || !session_wants(&gl_api))
        return false;
    session_attach(&gl_backend);
    if (session_hud_wanted())
        gl_routes_hook_traits(TRAIT_draws | TRAIT_renders | TRAIT_reads_framebuffer);
    return true;
}

void gl_context_keep_attributes(GlContext *context, const int *attributes, int terminator)
{
    for (; attributes && attributes[0] != terminator && context->attribute_count < GL_ATTRIBUTE_LIMIT;
         attributes += 2) {
        context->attributes[context->attribute_count++] = attributes[0];
        context->attributes[context->attribute_count++] = attributes[1];
    }
    context->has_attributes = true;
}

int gl_context_attribute(const GlContext *context, int name, int fallback)
{
    for (size_t i = 0; i < context->attribute_count; i += 2)
        if (context->attributes[i] == name)
            fallback = context->attributes[i + 1];
    return fallback;
}

bool gl_context_has(const GlContext *context, int desktop, int embedded)
{
    int needed = context->flavour & ON_DESKTOP ? desktop : embedded;
    return needed && context->version >= needed;
}

static GlContext *find_context(const GlPlatform *platform, const void *handle)
{
    GlContext *context = contexts;
    while (context && (context->platform != platform || context->handle != handle || context->destroyed))
        context = context->next;
    return context;
}

static GlGroup *group_create(void)
{
    GlGroup *group = gl_tracking_alloc(sizeof *group);
    if (group) {
        pthread_mutex_init(&group->lock, NULL);
        pthread_rwlock_init(&group->gate, NULL);
    }
    return group;
}

static void group_destroy(GlGroup *group)
{
    gl_objects_finish(&group->objects);
    map_finish(&group->syncs);
    gl_binaries_finish(&group->binaries);
    gl_log_finish(&group->named_strings);
    gl_maps_finish(group);
    free(group->graves);
    pthread_mutex_destroy(&group->lock);
    pthread_rwlock_destroy(&group->gate);
    free(group);
}

void gl_context_created(const GlContext *like, void *share)
{
    GlContext *context = gl_tracking_alloc(sizeof *context);
    pthread_mutex_lock(&lock);
    const GlContext *sibling = share ? find_context(like->platform, share) : NULL;
    GlGroup *group = !context ? NULL : sibling ? sibling->group : group_create();
    if (group) {
        *context = *like;
        context->group = group;
        context->number = ++context_count;
        context->since = group->deletions;
        context->next = contexts;
        contexts = context;
        if (group->contexts++)
            group->shared = true;
    }
    pthread_mutex_unlock(&lock);
    if (!group) {
        free(context);
        free(like->owns_config ? like->config : NULL);
    } else if (sibling) {
        gl_routes_hook_traits(TRAIT_gated);
    }
}

static bool window_is_bound(const GlWindow *window)
{
    const GlContext *context = contexts;
    while (context && context->draw != window && context->read != window)
        context = context->next;
    return context != NULL;
}

/* What is destroyed while current lives on until it is released. Returns the contexts that have now ended. */
static GlContext *unlink_ended(void)
{
    GlContext *ended = NULL;
    for (GlContext **link = &contexts, *context; (context = *link);) {
        if (!context->destroyed || context->current) {
            link = &context->next;
            continue;
        }
        *link = context->next;
        context->next = ended;
        ended = context;
        if (--context->group->contexts)
            context->group = NULL;
    }
    for (GlWindow **link = &windows, *window; (window = *link);) {
        if (!window->destroyed || window_is_bound(window)) {
            link = &window->next;
            continue;
        }
        *link = window->next;
        free(window->front);
        free(window);
    }
    return ended;
}

static void sweep_and_unlock(void)
{
    GlContext *ended = unlink_ended();
    pthread_mutex_unlock(&lock);
    for (GlContext *context; (context = ended); free(context)) {
        ended = context->next;
        gl_hud_destroy(context);
        gl_helper_destroy(context);
        gl_frame_forget(context);
        gl_list_abandon(context);
        gl_objects_finish(&context->objects);
        gl_object_release(context->default_array);
        free(context->extras);
        if (context->group)
            group_destroy(context->group);
        if (context->owns_config)
            free(context->config);
    }
}

/* At once, even if it is still bound: the program may close its connection next. */
static void end_window(GlWindow *window)
{
    window->destroyed = true;
    wayland_key_destroy(window->key);
    window->key = NULL;
}

void gl_context_destroyed(const GlPlatform *platform, void *display, void *handle)
{
    gl_results_before_leaving();
    pthread_mutex_lock(&lock);
    for (GlContext *context = contexts; context; context = context->next)
        if (context->platform == platform && (handle ? context->handle == handle : context->display == display))
            context->destroyed = true;
    for (GlWindow *window = windows; window && !handle; window = window->next)
        if (window->platform == platform && window->display == display)
            end_window(window);
    sweep_and_unlock();
}

static GlWindow *find_window(const GlPlatform *platform, uintptr_t handle)
{
    GlWindow *window = windows;
    while (window && (window->platform != platform || window->handle != handle || window->destroyed))
        window = window->next;
    return window;
}

static GlWindow *add_window(const GlPlatform *platform, void *display, uintptr_t handle)
{
    GlWindow *window = handle ? find_window(platform, handle) : NULL;
    if (handle && !window && (window = gl_tracking_alloc(sizeof *window))) {
        window->next = windows;
        window->platform = platform;
        window->handle = handle;
        window->native = platform == &gl_glx_platform ? handle : 0;
        window->number = ++window_count;
        windows = window;
    }
    /* A window outlives the X connection on which it was first seen. */
    if (window)
        window->display = display;
    return window;
}

GlWindow *gl_window_find(const GlPlatform *platform, void *display, uintptr_t handle)
{
    pthread_mutex_lock(&lock);
    GlWindow *window = add_window(platform, display, handle);
    pthread_mutex_unlock(&lock);
    return window;
}

GlWindow *gl_window_front(GlWindow *window)
{
    pthread_mutex_lock(&lock);
    if (!window->front && (window->front = gl_tracking_alloc(sizeof *window)))
        *window->front = (GlWindow){.platform = window->platform,
                                    .display = window->display,
                                    .handle = window->handle,
                                    .native = window->native,
                                    .number = ++window_count,
                                    .is_front = true};
    pthread_mutex_unlock(&lock);
    return window->front;
}

void gl_window_created(const GlPlatform *platform, void *display, uintptr_t handle, uint64_t native, bool offscreen)
{
    pthread_mutex_lock(&lock);
    GlWindow *window = add_window(platform, display, handle);
    if (window) {
        window->native = native;
        window->offscreen = offscreen;
    }
    pthread_mutex_unlock(&lock);
}

void gl_window_destroyed(const GlPlatform *platform, uintptr_t handle)
{
    pthread_mutex_lock(&lock);
    GlWindow *window = find_window(platform, handle);
    if (window)
        end_window(window);
    sweep_and_unlock();
}

static GlFlavour find_flavour(const GlContext *context, const char *version)
{
    if (strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0)
        return context->version < 20 ? ON_ES1 : ON_ES;
    if (context->version >= 32)
        return gl_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT ? ON_CORE : ON_COMPAT;
    for (GLint i = 0; context->version == 31 && i < gl_integer(GL_NUM_EXTENSIONS); i++)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i), "GL_ARB_compatibility") == 0)
            return ON_COMPAT;
    return context->version < 31 ? ON_COMPAT : ON_CORE;
}

/* The project asks for the version that the program asked for, so that it runs wherever the program does. */
static void identify(GlContext *context)
{
    const char *text = (const char *)glGetString(GL_VERSION);
    const char *digits = text ? strpbrk(text, "123456789") : NULL;
    context->version = digits && digits[1] == '.' ? (digits[0] - '0') * 10 + digits[2] - '0' : 10;
    context->flavour = find_flavour(context, text ? text : "");
    glGetError();

    ContextInfo *info = &context->info;
    info->profile = context->flavour == ON_COMPAT ? PROFILE_COMPATIBILITY
                    : context->flavour == ON_CORE ? PROFILE_CORE
                                                  : PROFILE_ES;
    if (context->flavour == ON_CORE && info->major * 10 + info->minor < 32) {
        info->major = 3;
        info->minor = 2;
    }
    if (context->flavour != ON_CORE)
        gl_routes_hook_traits(TRAIT_binds);
}

void gl_context_rebind(const GlContext *context)
{
    context->platform->bind(context, context->handle, context->draw, context->read);
    /* If the window has a new size and a clear comes next, Mesa would keep the old height for gl_FragCoord. */
    gl_integer(GL_SAMPLES);
}

static bool is_bound_so(const GlContext *context, const void *handle, uintptr_t draw, uintptr_t read)
{
    return context->handle == handle && (context->draw ? context->draw->handle : 0) == draw &&
           (context->read ? context->read->handle : 0) == read;
}

void gl_context_leaving(const GlPlatform *platform, void *handle, uintptr_t draw, uintptr_t read)
{
    gl_results_before_leaving();
    GlContext *context = gl_thread.context;
    if (!context || !context->hud_is_shown || gl_thread.depth || context->platform != platform ||
        is_bound_so(context, handle, draw, read))
        return;
    gl_thread.depth++;
    gl_thread.on_loan = gl_hud_hide_and_stay(context);
    gl_thread.depth--;
}

void gl_context_not_left(void)
{
    const GlContext *context = gl_thread.context;
    if (!gl_thread.on_loan)
        return;
    gl_thread.on_loan = false;
    gl_thread.depth++;
    gl_context_rebind(context);
    gl_thread.depth--;
}

void gl_context_bound(const GlPlatform *platform, void *display, void *handle, uintptr_t draw, uintptr_t read)
{
    gl_thread.on_loan = false;
    pthread_mutex_lock(&lock);
    GlContext *previous = gl_thread.context, *context = handle ? find_context(platform, handle) : NULL;
    bool is_same = previous && is_bound_so(previous, handle, draw, read);
    if (previous && (context || previous->platform == platform)) {
        previous->current = false;
        previous->draw = previous->read = NULL;
        gl_thread.context = NULL;
    }
    if (context) {
        context->current = true;
        context->window_use = is_same ? context->window_use : WINDOW_UNUSED;
        context->draw = add_window(platform, display, draw);
        context->read = add_window(platform, display, read);
        gl_thread.context = context;
    }
    sweep_and_unlock();
    if (!context)
        return;
    gl_thread.depth++;
    if (!context->flavour)
        identify(context);
    if (context->draw && !context->draw->offscreen && !context->buffering_known) {
        context->single_buffered = platform == &gl_glx_platform && (context->flavour & ON_DESKTOP) &&
                                   !(context->version >= 30 && gl_integer(GL_DRAW_FRAMEBUFFER_BINDING)) &&
                                   !gl_integer(GL_DOUBLEBUFFER);
        context->buffering_known = true;
        if (context->single_buffered)
            gl_front_watch(context);
    }
    gl_frame_bound(context);
    gl_thread.depth--;
}
