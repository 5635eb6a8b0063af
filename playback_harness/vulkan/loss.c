#include "vulkan/loss.h"

#include "vulkan/devices.h"

#include <string.h>

typedef struct {
    VkQueue queue;
    VkFence fence; /* of this submission or a later one on its queue */
    const char *file;
    int line;
} Submission;

static Submission *pending;
static size_t pending_count, pending_room;

void harness_note_submission(VkQueue queue, const char *file, int line)
{
    if (pending_count == pending_room) {
        pending_room = 2 * pending_room + 64;
        pending = harness_resize(pending, pending_room * sizeof *pending);
    }
    pending[pending_count++] = (Submission){queue, VK_NULL_HANDLE, file, line};
}

/* The compiler was given the path from the build folder. */
static const char *short_path(const char *file)
{
    for (const char *later = file; (later = strstr(later, "/src/"));)
        file = ++later;
    return file;
}

static VkResult check(VkResult result, const char *command)
{
    if (result != VK_ERROR_DEVICE_LOST)
        return result;
    if (pending_count == 0)
        harness_fail("the device was lost in %s, with none of the frame's submissions pending", command);
    const Submission *first = pending, *last = &pending[pending_count - 1];
    if (first == last)
        harness_fail("the device was lost before the submission at %s:%d had finished", short_path(first->file),
                     first->line);
    harness_fail("the device was lost before the %zu submissions from %s:%d to %s:%d had finished; to tell which one "
                 "loses it, put wait_for_devices() after each",
                 pending_count, short_path(first->file), first->line, short_path(last->file), last->line);
}

/* Forgets the queue's submissions among the first `count`. */
static void finish(VkQueue queue, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < pending_count; i++)
        if (i >= count || pending[i].queue != queue)
            pending[kept++] = pending[i];
    pending_count = kept;
}

static void note_fence(VkQueue queue, VkFence fence)
{
    Submission *last = pending_count ? &pending[pending_count - 1] : NULL;
    if (last && last->queue == queue && !last->fence)
        last->fence = fence;
}

#define SUBMITTER(name, Info)                                                                                          \
    static PFN_##name next_##name;                                                                                     \
    static VkResult checked_##name(VkQueue queue, uint32_t count, const Info *infos, VkFence fence)                    \
    {                                                                                                                  \
        note_fence(queue, fence);                                                                                      \
        return check(next_##name(queue, count, infos, fence), #name);                                                  \
    }
SUBMITTER(vkQueueSubmit, VkSubmitInfo)
SUBMITTER(vkQueueSubmit2, VkSubmitInfo2)
SUBMITTER(vkQueueSubmit2KHR, VkSubmitInfo2)

static PFN_vkWaitForFences next_vkWaitForFences;
static VkResult checked_vkWaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all,
                                        uint64_t timeout)
{
    VkResult result = check(next_vkWaitForFences(device, count, fences, all, timeout), "vkWaitForFences");
    for (uint32_t i = 0; result == VK_SUCCESS && (all || count == 1) && i < count; i++) {
        size_t through = pending_count;
        while (through > 0 && pending[through - 1].fence != fences[i])
            through--;
        if (through > 0)
            finish(pending[through - 1].queue, through);
    }
    return result;
}

static PFN_vkQueueWaitIdle next_vkQueueWaitIdle;
static VkResult checked_vkQueueWaitIdle(VkQueue queue)
{
    VkResult result = check(next_vkQueueWaitIdle(queue), "vkQueueWaitIdle");
    finish(queue, pending_count);
    return result;
}

static PFN_vkDeviceWaitIdle next_vkDeviceWaitIdle;
static VkResult checked_vkDeviceWaitIdle(VkDevice device)
{
    VkResult result = check(next_vkDeviceWaitIdle(device), "vkDeviceWaitIdle");
    finish(devices_find(device)->queue, pending_count);
    return result;
}

/* The other commands that can report a loss: each one's name, parameters and arguments. */
#define EACH_QUESTION(DO)                                                                                              \
    DO(vkWaitSemaphores, (VkDevice a, const VkSemaphoreWaitInfo *b, uint64_t c), (a, b, c))                            \
    DO(vkWaitSemaphoresKHR, (VkDevice a, const VkSemaphoreWaitInfo *b, uint64_t c), (a, b, c))                         \
    DO(vkGetFenceStatus, (VkDevice a, VkFence b), (a, b))                                                              \
    DO(vkGetEventStatus, (VkDevice a, VkEvent b), (a, b))                                                              \
    DO(vkGetQueryPoolResults,                                                                                          \
       (VkDevice a, VkQueryPool b, uint32_t c, uint32_t d, size_t e, void *f, VkDeviceSize g, VkQueryResultFlags h),   \
       (a, b, c, d, e, f, g, h))

#define CHECKED(name, parameters, arguments)                                                                           \
    static PFN_##name next_##name;                                                                                     \
    static VkResult checked_##name parameters                                                                          \
    {                                                                                                                  \
        return check(next_##name arguments, #name);                                                                    \
    }
EACH_QUESTION(CHECKED)

#define TRACK(name) INTERCEPT(name, checked_##name, next_##name)
#define TRACK_QUESTION(name, parameters, arguments) TRACK(name);

void loss_track(void)
{
    TRACK(vkQueueSubmit);
    TRACK(vkQueueSubmit2);
    TRACK(vkQueueSubmit2KHR);
    TRACK(vkWaitForFences);
    TRACK(vkQueueWaitIdle);
    TRACK(vkDeviceWaitIdle);
    EACH_QUESTION(TRACK_QUESTION)
}
