/* Submissions. In a capture each command buffer is recorded here, as if the program had just made it: so one that was
 * made long before, or on another thread, needs nothing more, and the frame reads in the order in which it runs. */
#include "capture/vulkan/submit.h"

#include "capture/vulkan/contents.h"
#include "capture/vulkan/events.h"
#include "capture/vulkan/frame.h"
#include "capture/vulkan/passes.h"
#include "capture/vulkan/payload.h"
#include "capture/vulkan/sync.h"
#include "capture/vulkan/transcript.h"
#include "capture/vulkan/transfer.h"

typedef struct Submission {
    const Invocation *call;
    Device *device;
    uint64_t number;
    uint32_t family; /* of the queue */
    /* Each command buffer gets a new id each time, counting up from here. */
    uint64_t first_id;
} Submission;

typedef struct Visitor {
    void (*wait)(Device *device, VkSemaphore semaphore, uint64_t value);
    void (*commands)(Submission *submission, Recording *recording);
    void (*signal)(Device *device, VkSemaphore semaphore, uint64_t value);
} Visitor;

static void visit_commands(Submission *submission, Visitor visitor, VkCommandBuffer handle)
{
    Recording *recording = visitor.commands ? recording_find(handle) : NULL;
    if (recording)
        visitor.commands(submission, recording);
}

static void visit_first_form(Submission *submission, Visitor visitor, const VkSubmitInfo *info)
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

static void visit_second_form(Submission *submission, Visitor visitor, const VkSubmitInfo2 *info)
{
    for (uint32_t i = 0; visitor.wait && i < info->waitSemaphoreInfoCount; i++)
        visitor.wait(submission->device, info->pWaitSemaphoreInfos[i].semaphore, info->pWaitSemaphoreInfos[i].value);
    for (uint32_t i = 0; i < info->commandBufferInfoCount; i++)
        visit_commands(submission, visitor, info->pCommandBufferInfos[i].commandBuffer);
    for (uint32_t i = 0; visitor.signal && i < info->signalSemaphoreInfoCount; i++)
        visitor.signal(submission->device, info->pSignalSemaphoreInfos[i].semaphore,
                       info->pSignalSemaphoreInfos[i].value);
}

static void visit(Submission *submission, Visitor visitor)
{
    const vkQueueSubmit_args *args = submission->call->args;
    for (uint32_t i = 0; i < args->submitCount; i++) {
        if (submission->call->command == CMD_vkQueueSubmit)
            visit_first_form(submission, visitor, &args->pSubmits[i]);
        else
            visit_second_form(submission, visitor, &((const vkQueueSubmit2_args *)submission->call->args)->pSubmits[i]);
    }
}

static void note_signal(Device *device, VkSemaphore semaphore, uint64_t value)
{
    sync_note_signal(device, semaphore, value);
}

static void note_events(Submission *submission, Recording *recording)
{
    (void)submission;
    events_note_submission(recording);
}

static void note_commands(Submission *submission, Recording *recording)
{
    (void)submission;
    layouts_apply(recording);
    hud_count_draws(recording->draws);
}

/* An image from the swapchain may not be read before the presentation engine has let go of it. */
static void await_acquire(Device *device, VkSemaphore handle, uint64_t value)
{
    (void)value;
    const Semaphore *semaphore = objects_find(device, CLASS_VkSemaphore, HANDLE(handle));
    if (semaphore && semaphore->from_acquire)
        transfer_await(device, 1, &handle, true);
}

static void reach_commands(Submission *submission, Recording *recording)
{
    reach_recording(recording, submission->number);
}

static void record_commands(Submission *submission, Recording *recording)
{
    uint64_t id = transcript_record(recording, submission->family);
    submission->first_id = submission->first_id ? submission->first_id : id;
}

static void rename_in_submit(uint64_t *handle, const Field *field, void *user)
{
    Submission *submission = user;
    if (field->type == &vulkan_api.types[TYPE_VkCommandBuffer])
        *handle = submission->first_id++;
    else
        objects_rename(handle, field, submission->device);
}

static void record_submit(Submission *submission)
{
    const Invocation *call = submission->call;
    Writer copy = objects_writer(call->device);
    record_encode(&copy, COMMAND(call->command), call->args);
    if (copy.failed) {
        spool_abandon("memory ran out; try again with more");
    } else {
        payload_link(COMMAND(call->command), copy.bytes, rename_in_submit, submission);
        spool_payload(&vulkan_api, frame_tag(NULL, PHASE_FRAME), call->command, copy.bytes, copy.size);
    }
    writer_finish(&copy);
}

/* The lock is kept throughout, so that no other thread's work comes between the contents and their use. The layer
 * waits only for work that needs nothing more from the program, and not for ever. */
static void capture(Submission *submission, Queue *queue)
{
    Device *device = submission->device;
    if (transfer_settle(device))
        visit(submission, (Visitor){.wait = await_acquire});
    submission->number = objects_tick();
    submission->family = queue->family;
    contents_next_submission();
    visit(submission, (Visitor){.commands = reach_commands});
    reach_addressed(device);
    visit(submission, (Visitor){sync_note_wait, note_events, note_signal});
    if (!device->busy && sync_is_stalled(device))
        contents_save_all(device);

    visit(submission, (Visitor){.commands = record_commands});
    record_submit(submission);
    visit(submission, (Visitor){.commands = note_commands});

    pthread_mutex_lock(&queue->lock);
    invocation_forward(submission->call, submission->call->args);
    pthread_mutex_unlock(&queue->lock);
    device->busy = true;
    if (transfer_settle(device))
        contents_refresh(device);
}

void submit_commands(const Invocation *call)
{
    const vkQueueSubmit_args *args = call->args;
    Submission submission = {.call = call, .device = call->device};
    session_closes_capture(&vulkan_backend, BOUNDARY_SUBMIT, 0);
    objects_lock();
    Queue *queue = objects_find(call->device, CLASS_VkQueue, HANDLE(args->queue));
    if (queue)
        queue->used = true;
    if (queue && frame_is_open()) {
        capture(&submission, queue);
        objects_unlock();
    } else {
        visit(&submission, (Visitor){sync_note_wait, note_events, note_signal});
        visit(&submission, (Visitor){.commands = note_commands});
        sync_forward_unlocked(call, args->queue, call->args);
    }
    session_boundary_passed(&vulkan_backend, BOUNDARY_SUBMIT, 0);
}
