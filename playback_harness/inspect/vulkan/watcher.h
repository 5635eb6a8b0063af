/* How the inspection intercepts commands, which it does only when an option asks. */
#pragma once

#include "vulkan/records.h"

/* Defines own_COMMAND, with these parameters, and next_COMMAND for it to call; WATCH() puts it in place. */
#define WATCHER(result, command, ...)                                                                                  \
    static PFN_##command next_##command;                                                                               \
    static result own_##command(__VA_ARGS__)
#define WATCH(command) INTERCEPT(command, own_##command, next_##command)
#define WATCH_BOTH(command) (WATCH(command), WATCH(command##KHR))
/* A watcher that makes the call and then takes a note. */
#define AFTER(command, note, arguments, ...)                                                                           \
    WATCHER(void, command, __VA_ARGS__)                                                                                \
    {                                                                                                                  \
        next_##command arguments;                                                                                      \
        note;                                                                                                          \
    }
#define AFTER_BOTH(command, ...) AFTER(command, __VA_ARGS__) AFTER(command##KHR, __VA_ARGS__)

/* A second record of an object, beside the one that the rest of the harness keeps. */
#define WATCHED(type) ((VkObjectType)((type) + 0x10000))
