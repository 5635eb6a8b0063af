/* Vulkan as the harness itself calls it: loading the commands, intercepting them, and checking their results. The
 * variables of src/ begin with prefixes such as pass_ and device_, so the harness's functions avoid those. */
#pragma once

/* The harness's own copies and draws are not events. */
#define HARNESS_ITSELF
#include "os/base.h"
#include "vulkan/replay.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Stops with a message if the call fails. */
#define MUST(call) commands_must_succeed(call, #call)
void commands_must_succeed(VkResult result, const char *call);

/* Puts `own` in the place of a command, and has `next` lead to what was there: an earlier interceptor, or the driver's
 * function once commands_load() has run. */
#define INTERCEPT(command, own, next) ((next) = (command), commands_move(&(command), &(next)), (command) = (own))
void commands_move(void *from, void *to);
/* Needs vkGetInstanceProcAddr. */
void commands_load(VkInstance instance);

void commands_full_barrier(VkCommandBuffer commands);
/* Null if the chain has no such structure. */
const void *commands_find_in_chain(const void *chain, VkStructureType type);

/* An interceptor edits copies of its caller's structures, which may be read-only. They last until the driver has been
 * called, after which any interceptor of that call may free them all. A copy of null is zeroed. */
void *commands_copy(const void *original, size_t size);
#define COMMANDS_COPY(array, count) commands_copy(array, (count) * sizeof *(array))
/* Such a copy of the structure of this type, in a chain that is copied up to it; or null. */
void *commands_edit_chain(const void **chain, VkStructureType type);
void commands_free_copies(void);
/* From true to false none is freed, for a call whose interceptors read its structures after the driver has. */
void commands_keep_copies(bool keep);
