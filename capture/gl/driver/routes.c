#include "capture/gl/driver/routes.h"

#include "capture/gl/driver/libraries.h"
#include "capture/os/float_mode.h"

#include <pthread.h>

GlFunction *const *_Atomic gl_routes = gl_idle_routes;

static pthread_mutex_t routes_lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned all_hooked;
static _Atomic uint64_t hooked_traits, hud_traits;
static _Atomic bool called[CMD_COUNT];

void gl_routes_hook_all(bool on)
{
    pthread_mutex_lock(&routes_lock);
    all_hooked += on ? 1 : -1;
    gl_routes = all_hooked ? gl_hook_routes : gl_idle_routes;
    pthread_mutex_unlock(&routes_lock);
}

static void add_traits(_Atomic uint64_t *set, uint64_t traits)
{
    if ((*set & traits) == traits)
        return;
    pthread_mutex_lock(&routes_lock);
    *set |= traits;
    for (uint32_t id = 0; id < gl_api.command_count; id++)
        if (gl_api.commands[id].traits & traits)
            __atomic_store_n(&gl_idle_routes[id], gl_hook_routes[id], __ATOMIC_RELAXED);
    pthread_mutex_unlock(&routes_lock);
}

void gl_routes_hook_traits(uint64_t traits)
{
    add_traits(&hooked_traits, traits);
}

void gl_routes_hook_for_hud(uint64_t traits)
{
    add_traits(&hud_traits, traits);
}

static bool stays_hooked(const GlCall *call)
{
    const GlHook *hook = &gl_hooks[call->id];
    uint64_t traits = call->command->traits;
    bool is_on_demand = traits & (TRAIT_binds | TRAIT_lists_extensions);
    bool stores = hook->stores && !(traits & (TRAIT_fills_buffer_holes | TRAIT_fills_image_holes));
    return stores || (traits & hooked_traits) || (!is_on_demand && (hook->before || hook->instead || hook->after));
}

static GlFunction *idle_route(const GlCall *call, GlFunction *function)
{
    if (stays_hooked(call) || function == (GlFunction *)gl_libraries_absent)
        return gl_hook_routes[call->id];
    if (!(call->command->traits & hud_traits))
        return function;
    return gl_counting_routes[call->id] ? gl_counting_routes[call->id] : gl_hook_routes[call->id];
}

void gl_routes_invoke(GlCall *call)
{
    GlFunction *function = gl_driver(call->id);
    if (!called[call->id])
        called[call->id] = true;
    GlFunction *route = __atomic_load_n(&gl_idle_routes[call->id], __ATOMIC_RELAXED);
    if (route != function && route != idle_route(call, function)) {
        pthread_mutex_lock(&routes_lock);
        __atomic_store_n(&gl_idle_routes[call->id], idle_route(call, function), __ATOMIC_RELEASE);
        pthread_mutex_unlock(&routes_lock);
    }
    unsigned depth = float_mode_suspend();
    gl_hooks[call->id].invoke(function, call->args);
    float_mode_resume(depth);
}

bool gl_routes_was_called(uint32_t command)
{
    return called[command];
}
