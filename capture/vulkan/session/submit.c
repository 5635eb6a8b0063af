#include "capture/vulkan/session/submit.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/commands/events.h"
#include "capture/vulkan/commands/order.h"
#include "capture/vulkan/commands/recording.h"
#include "capture/vulkan/commands/transcript.h"
#include "capture/vulkan/contents/contents.h"
#include "capture/vulkan/contents/pages.h"
#include "capture/vulkan/contents/transfer.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/queues.h"
#include "capture/vulkan/objects/sync.h"
#include "capture/vulkan/reach/reach.h"
#include "capture/vulkan/session/backend.h"

typedef struct LayerSubmission {
    const LayerCall *call;
    const LayerCall *given; /* what the driver gets: the same, or the bindings that `call` stands for */
    LayerDevice *device;
    uint64_t number;
    uint32_t family; /* of the queue */
    /* A command buffer gets a new id at each submission. This is the id of the first, and the others follow it. */
    uint64_t first_id;
    Writer recordings; /* pointers to them all */
} LayerSubmission;

typedef struct SubmitVisitor {
    void (*wait)(LayerDevice *device, VkSemaphore semaphore, uint64_t value);
    void (*commands)(LayerSubmission *submission, LayerRecording *recording);
    void (*signal)(LayerDevice *device, VkSemaphore semaphore, uint64_t value);
} SubmitVisitor;

static void visit_commands(LayerSubmission *submission, SubmitVisitor visitor, VkCommandBuffer handle)
{
    LayerRecording *recording = visitor.commands ? recording_find(handle) : NULL;
    if (recording)
        visitor.commands(submission, recording);
}

static void visit_first_form(LayerSubmission *submission, SubmitVisitor visitor, const VkSubmitInfo *info)
{
    const VkTimelineSemaphoreSubmitInfo *values =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    for (uint32_t i = 0; visitor.wait && i < info->waitSemaphoreCount; i++)
        visitor.wait(submission->device, info->pWaitSemaphores[i],
                     values && i < values->waitSemaphoreValueCount && values->pWaitSemaphoreValues
                         ? values->pWaitSemaphoreValues[i]
                         : 0);
    for (uint32_t i = 0; i < info->commandBufferCount; i++)
        visit_commands(submission, visitor, info->pCommandBuffers[i]);
    for (uint32_t i = 0; visitor.signal && i < info->signalSemaphoreCount; i++)
        visitor.signal(submission->device, info->pSignalSemaphores[i],
                       values && i < values->signalSemaphoreValueCount && values->pSignalSemaphoreValues
                           ? values->pSignalSemaphoreValues[i]
                           : 0);
}

static void visit_second_form(LayerSubmission *submission, SubmitVisitor visitor, const VkSubmitInfo2 *info)
{
    for (uint32_t i = 0; visitor.wait && i < info->waitSemaphoreInfoCount; i++)
        visitor.wait(submission->device, info->pWaitSemaphoreInfos[i].semaphore, info->pWaitSemaphoreInfos[i].value);
    for (uint32_t i = 0; i < info->commandBufferInfoCount; i++)
        visit_commands(submission, visitor, info->pCommandBufferInfos[i].commandBuffer);
    for (uint32_t i = 0; visitor.signal && i < info->signalSemaphoreInfoCount; i++)
        visitor.signal(submission->device, info->pSignalSemaphoreInfos[i].semaphore,
                       info->pSignalSemaphoreInfos[i].value);
}

static void visit(LayerSubmission *submission, SubmitVisitor visitor)
{
    const vkQueueSubmit_args *args = submission->call->args;
    for (uint32_t i = 0; i < args->submitCount; i++) {
        if (submission->call->command == CMD_vkQueueSubmit)
            visit_first_form(submission, visitor, &args->pSubmits[i]);
        else
            visit_second_form(submission, visitor, &((const vkQueueSubmit2_args *)submission->call->args)->pSubmits[i]);
    }
}

static void note_signal(LayerDevice *device, VkSemaphore semaphore, uint64_t value)
{
    sync_note_signal(device, semaphore, value);
}

static void note_events(LayerSubmission *submission, LayerRecording *recording)
{
    (void)submission;
    events_note_submission(recording);
}

static void note_commands(LayerSubmission *submission, LayerRecording *recording)
{
    (void)submission;
    order_commands(recording);
    hud_count_draws(recording->draws);
}

/* An image from the swapchain may not be read before the presentation engine has let go of it. */
static void await_acquire(LayerDevice *device, VkSemaphore handle, uint64_t value)
{
    (void)value;
    const LayerSemaphore *semaphore = objects_find(device, CLASS_VkSemaphore, HANDLE(handle));
    if (semaphore && semaphore->from_acquire)
        transfer_await(device, 1, &handle, true);
}

static void list_commands(LayerSubmission *submission, LayerRecording *recording)
{
    frame_append(&submission->recordings, (const void *)&recording, sizeof(LayerRecording *));
}

static void reach_commands(LayerSubmission *submission)
{
    Writer *list = &submission->recordings;
    visit(submission, (SubmitVisitor){.commands = list_commands});
    reach_submission(submission->device, submission->number, list->size / sizeof(LayerRecording *),
                     (LayerRecording **)list->bytes);
    record_writer_finish(list);
}

static void record_commands(LayerSubmission *submission, LayerRecording *recording)
{
    uint64_t id = transcript_record(recording, submission->family);
    submission->first_id = submission->first_id ? submission->first_id : id;
}

static void rename_in_submit(uint64_t *handle, const Field *field, void *user)
{
    LayerSubmission *submission = user;
    if (field->type == &vulkan_api.types[TYPE_VkCommandBuffer])
        *handle = submission->first_id++;
    else
        objects_rename(handle, field, submission->device);
}

static void record_submit(LayerSubmission *submission)
{
    const LayerCall *call = submission->call;
    Writer copy = payload_writer(call->device);
    record_encode(&copy, COMMAND(call->command), call->args);
    if (copy.failed) {
        spool_abandon("memory ran out; try again with more");
    } else {
        payload_link(COMMAND(call->command), copy.bytes, rename_in_submit, submission);
        /* The owner, which has no class, is the number that note_use() goes by. */
        CallTag tag = {.owner = submission->number, .phase = PHASE_FRAME};
        spool_payload(&vulkan_api, tag, call->command, copy.bytes, copy.size);
    }
    record_writer_finish(&copy);
}

static void visit_bindings(const LayerSubmission *submission, SparseVisitor *visitor)
{
    if (submission->given != submission->call)
        sparse_visit_call(submission->device, submission->given->args, visitor);
}

static void note_order(LayerSubmission *submission, LayerQueue *queue)
{
    /* A queue that binds may be unable to do anything else, such as own or read a resource. */
    LayerDevice *device = submission->device;
    LayerQueue *submitter = device->submitter;
    device->submitter = queue;
    visit(submission, (SubmitVisitor){order_wait, note_commands, order_signal});
    device->submitter = submitter;
    visit_bindings(submission, sparse_apply);
}

/* The arguments of every kind of submission are laid out alike. False if the device is not idle afterwards. */
static bool forward_and_wait(const LayerCall *call, LayerQueue *queue)
{
    LayerDevice *device = call->device;
    vkQueueSubmit_args *args = call->args;
    bool is_alone = !device->busy && !device->stalled;
    VkFence lent = is_alone && !args->fence ? transfer_lend_fence(device) : VK_NULL_HANDLE;
    if (lent)
        args->fence = lent;
    device->submissions += !device->loss;
    pthread_mutex_lock(&queue->lock);
    dispatch_forward(call, args);
    pthread_mutex_unlock(&queue->lock);
    if (lent)
        args->fence = VK_NULL_HANDLE;
    device->busy = true;
    return is_alone ? transfer_wait_for_queue(queue, lent && args->result == VK_SUCCESS && !device->loss)
                    : transfer_wait_idle(device);
}

/* The lock is kept throughout, so that no other thread's work comes between the contents and their use. The layer
 * waits only for work that needs nothing more from the program, and not for ever. */
static void capture(LayerSubmission *submission, LayerQueue *queue)
{
    LayerDevice *device = submission->device;
    if (transfer_wait_idle(device)) {
        reach_note_idle(device);
        visit(submission, (SubmitVisitor){.wait = await_acquire});
    }
    submission->number = contents_next_submission();
    submission->family = queue->family;
    reach_awaited(device);
    bool awaited_event = device->busy && sync_awaits_event(device);
    visit(submission, (SubmitVisitor){sync_note_wait, note_events, note_signal});
    device->stalled = device->busy || sync_is_stalled(device);
    /* Until the event is set, a replay can wait for nothing. */
    if (device->stalled && !awaited_event && sync_awaits_event(device))
        sync_record_use(device, submission->number);
    /* Work that is submitted later may run first, and read what this submission replaces. */
    if (device->stalled && !device->busy)
        contents_save_all(device);
    reach_commands(submission);

    visit(submission, (SubmitVisitor){.commands = record_commands});
    visit_bindings(submission, contents_note_binding);
    if (submission->given != submission->call && device->stalled && !device->busy)
        spool_warn(&vulkan_api, WARNING_INEXACT_CALL,
                   "a sparse binding waits for a later signal, and the replay makes it at once");
    record_submit(submission);
    note_order(submission, queue);

    if (forward_and_wait(submission->given, queue))
        reach_note_idle(device);
    visit_bindings(submission, pages_record_brought);
}

static void submit(const LayerCall *call, const LayerCall *given)
{
    const vkQueueSubmit_args *args = call->args;
    LayerSubmission submission = {.call = call, .given = given, .device = call->device};
    objects_lock();
    LayerQueue *queue = objects_find(call->device, CLASS_VkQueue, HANDLE(args->queue));
    if (queue) {
        queue->used = true;
        call->device->submitter = given == call ? queue : call->device->submitter;
    }
    if (queue && frame_is_open()) {
        capture(&submission, queue);
        objects_unlock();
    } else {
        visit(&submission, (SubmitVisitor){sync_note_wait, note_events, note_signal});
        if (queue)
            note_order(&submission, queue);
        queues_forward_unlocked(given, args->queue, given->args);
    }
}

void submit_commands(const LayerCall *call)
{
    session_closes_capture(&vulkan_backend, BOUNDARY_SUBMIT, 0);
    submit(call, call);
    session_boundary_passed(&vulkan_backend, BOUNDARY_SUBMIT, 0);
}

/* False if memory is out. */
static bool describe_as_batch(Arena *arena, const VkBindSparseInfo *info, VkSubmitInfo *batch)
{
    const VkTimelineSemaphoreSubmitInfo *values =
        chain_find(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    VkPipelineStageFlags *stages = arena_try_alloc(arena, (info->waitSemaphoreCount + 1) * sizeof *stages);
    for (uint32_t i = 0; stages && i < info->waitSemaphoreCount; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    *batch = (VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, values, info->waitSemaphoreCount,
                            info->pWaitSemaphores,         stages, .signalSemaphoreCount = info->signalSemaphoreCount,
                            info->pSignalSemaphores};
    return stages != NULL;
}

void submit_bindings(const LayerCall *call)
{
    const vkQueueBindSparse_args *args = call->args;
    Arena arena = {0};
    VkSubmitInfo *batches = arena_try_alloc(&arena, (args->bindInfoCount + 1) * sizeof *batches);
    uint32_t count = 0;
    while (batches && count < args->bindInfoCount &&
           describe_as_batch(&arena, &args->pBindInfo[count], &batches[count]))
        count++;
    if (count < args->bindInfoCount)
        session_lost_track("Vulkan objects");
    vkQueueSubmit_args same = {args->queue, count, batches, args->fence, VK_SUCCESS};
    submit(&(LayerCall){.command = CMD_vkQueueSubmit, .device = call->device, .args = &same}, call);
    arena_finish(&arena);
}

void submit_host_signal(const LayerCall *call)
{
    LayerDevice *device = call->device;
    objects_lock();
    bool releases = frame_is_open() && sync_is_stalled(device);
    if (frame_is_open()) {
        if (releases) {
            contents_next_submission();
            reach_awaited(device);
        }
        frame_record(device, frame_tag(NULL, PHASE_FRAME), call->command, call->args);
    }
    if (call->command == CMD_vkSetEvent) {
        sync_note_event_set(device, ((vkSetEvent_args *)call->args)->event);
    } else {
        const VkSemaphoreSignalInfo *info = ((vkSignalSemaphore_args *)call->args)->pSignalInfo;
        sync_note_signal(device, info->semaphore, info->value);
    }
    dispatch_forward(call, call->args);
    order_advance(device);
    /* What the released work writes must not be taken for the writing of the host. */
    if (releases && transfer_wait_idle(device))
        reach_note_idle(device);
    objects_unlock();
}
