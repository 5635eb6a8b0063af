/* What reading and comparing projects need to know of one API. Each has its table in analysis/API/. */
#pragma once

#include "analysis/reader/reader.h"

typedef struct Reading Reading;

typedef struct Dialect {
    const char *title;         /* "OpenGL" */
    const char *callee_prefix; /* what the API's header puts before the name of a command */
    /* Whether an action is an event here, and not stored for later or part of another. It is given each call of the
     * frame in turn, and `state` starts at 0. Null if every action is. */
    bool (*runs_now)(const Call *call, unsigned *state);
    /* Goes through the set-up and the frame as the driver would, and says what it finds (diff/reading.h). */
    void (*study)(Reading *reading);
} Dialect;

extern const Dialect gl_dialect, vulkan_dialect;

static inline const Dialect *dialect_of(const Api *api)
{
    static const Dialect *const dialects[API_COUNT] = {[API_GL] = &gl_dialect, [API_VULKAN] = &vulkan_dialect};
    return dialects[api->id];
}

/* Whether the call is an action that runs where it stands. `state` is that of runs_now(). */
static inline bool dialect_is_event(const Api *api, const Call *call, unsigned *state)
{
    bool runs = !dialect_of(api)->runs_now || dialect_of(api)->runs_now(call, state);
    return runs && (call->command->traits & TRAIT_action);
}
