#include "capture/gl/track/contexts.h"

#include "capture/core/wayland_key.h"
#include "capture/gl/driver/memory.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static GlContext *contexts;
static GlWindow *windows;
static uint32_t context_count, window_count;

static GlContext *find_context(const GlPlatform *platform, const void *handle)
{
    GlContext *context = contexts;
    while (context && (context->platform != platform || context->handle != handle || context->destroyed))
        context = context->next;
    return context;
}

GlContext *gl_contexts_find(const GlPlatform *platform, const void *handle)
{
    pthread_mutex_lock(&lock);
    GlContext *context = find_context(platform, handle);
    pthread_mutex_unlock(&lock);
    return context;
}

void gl_contexts_add(GlContext *context, const void *share, GlGroup *alone)
{
    pthread_mutex_lock(&lock);
    const GlContext *sibling = share ? find_context(context->platform, share) : NULL;
    context->group = sibling ? sibling->group : alone;
    context->number = ++context_count;
    context->next = contexts;
    contexts = context;
    if (context->group->contexts++)
        context->group->shared = true;
    pthread_mutex_unlock(&lock);
}

bool gl_contexts_is_other_busy(const GlContext *context)
{
    pthread_mutex_lock(&lock);
    bool is_busy = false;
    for (GlContext *other = contexts; other && !is_busy; other = other->next)
        is_busy = other != context && other->group == context->group && other->current &&
                  (__atomic_load_n(&other->in_primitive, __ATOMIC_ACQUIRE) ||
                   __atomic_load_n(&other->list, __ATOMIC_ACQUIRE));
    pthread_mutex_unlock(&lock);
    return is_busy;
}

static bool window_is_bound(const GlWindow *window)
{
    const GlContext *context = contexts;
    while (context && context->draw != window && context->read != window)
        context = context->next;
    return context != NULL;
}

/* Frees the windows that have ended, releases the lock, and returns the contexts that have ended. */
static GlContext *unlink_ended_and_unlock(void)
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
    pthread_mutex_unlock(&lock);
    return ended;
}

/* The key's listener goes at once, even if the window is still bound: the program may close its connection next. */
static void end_window(GlWindow *window)
{
    window->destroyed = true;
    wayland_key_destroy(window->key);
    window->key = NULL;
}

GlContext *gl_contexts_remove(const GlPlatform *platform, void *display, void *handle)
{
    pthread_mutex_lock(&lock);
    for (GlContext *context = contexts; context; context = context->next)
        if (context->platform == platform && (handle ? context->handle == handle : context->display == display))
            context->destroyed = true;
    for (GlWindow *window = windows; window && !handle; window = window->next)
        if (window->platform == platform && window->display == display)
            end_window(window);
    return unlink_ended_and_unlock();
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
    if (handle && !window && (window = gl_memory_for_tracking(sizeof *window))) {
        window->next = windows;
        window->platform = platform;
        window->handle = handle;
        window->native = platform->is_egl ? 0 : handle;
        window->number = ++window_count;
        windows = window;
    }
    /* A window outlives the X connection on which it was first seen. */
    if (window)
        window->display = display;
    return window;
}

GlWindow *gl_contexts_find_window(const GlPlatform *platform, void *display, uintptr_t handle)
{
    pthread_mutex_lock(&lock);
    GlWindow *window = add_window(platform, display, handle);
    pthread_mutex_unlock(&lock);
    return window;
}

GlWindow *gl_contexts_front_of(GlWindow *window)
{
    pthread_mutex_lock(&lock);
    if (!window->front && (window->front = gl_memory_for_tracking(sizeof *window)))
        *window->front = (GlWindow){.platform = window->platform,
                                    .display = window->display,
                                    .handle = window->handle,
                                    .native = window->native,
                                    .number = ++window_count,
                                    .is_front = true};
    pthread_mutex_unlock(&lock);
    return window->front;
}

void gl_contexts_add_window(const GlPlatform *platform, void *display, uintptr_t handle, uint64_t native,
                            bool offscreen)
{
    pthread_mutex_lock(&lock);
    GlWindow *window = add_window(platform, display, handle);
    if (window) {
        window->native = native;
        window->offscreen = offscreen;
    }
    pthread_mutex_unlock(&lock);
}

GlContext *gl_contexts_remove_window(const GlPlatform *platform, uintptr_t handle)
{
    pthread_mutex_lock(&lock);
    GlWindow *window = find_window(platform, handle);
    if (window)
        end_window(window);
    return unlink_ended_and_unlock();
}

GlContext *gl_contexts_bind(const GlPlatform *platform, void *display, void *handle, uintptr_t draw, uintptr_t read,
                            GlContext **bound)
{
    pthread_mutex_lock(&lock);
    GlContext *previous = gl_thread.context, *context = handle ? find_context(platform, handle) : NULL;
    if (previous && (context || previous->platform == platform)) {
        previous->current = false;
        previous->draw = previous->read = NULL;
        gl_thread.context = NULL;
    }
    if (context) {
        context->current = true;
        context->draw = add_window(platform, display, draw);
        context->read = add_window(platform, display, read);
        gl_thread.context = context;
    }
    *bound = context;
    return unlink_ended_and_unlock();
}
