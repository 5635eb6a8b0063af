#include "capture/vulkan/commands/order.h"

#include "capture/core/session.h"
#include "capture/vulkan/commands/sample_locations.h"
#include "capture/vulkan/commands/transitions.h"
#include "capture/vulkan/objects/queues.h"
#include "capture/vulkan/objects/sync.h"
#include "capture/vulkan/structures/structure.h"

#include <string.h>

/* A queue's `held` is a run of these. */
typedef struct HeldStep {
    enum { STEP_WAIT, STEP_TRANSITION, STEP_STRUCTURE, STEP_SIGNAL } kind;
    uint64_t time; /* of its submission, by the objects' clock */
    VkSemaphore semaphore;
    uint64_t value;
    Transition transition;
    StructureStep *structure; /* with a reference */
} HeldStep;

static void hold(LayerDevice *device, HeldStep step)
{
    HeldStep *room = record_writer_extend(&device->submitter->held, sizeof *room);
    if (!room) {
        session_lost_track("the order of submissions");
        return;
    }
    *room = step;
    room->time = objects_now();
    device->held_steps++;
}

/* Returns false for a wait that is not over. */
static bool run(LayerQueue *queue, const HeldStep *step)
{
    LayerDevice *device = queue->object.device;
    if (step->kind == STEP_TRANSITION) {
        transitions_apply(device, &step->transition, 1, queue->family, step->time);
        return true;
    }
    if (step->kind == STEP_STRUCTURE) {
        structure_apply(step->structure);
        history_save_overwritten(false);
        step_release(step->structure);
        return true;
    }
    LayerSemaphore *semaphore = objects_find(device, CLASS_VkSemaphore, HANDLE(step->semaphore));
    if (!semaphore || !semaphore->timeline || semaphore->object.id > step->time || step->value <= semaphore->scheduled)
        return true;
    uint64_t reached = step->kind == STEP_SIGNAL ? step->value : sync_value(semaphore);
    semaphore->scheduled = reached > semaphore->scheduled ? reached : semaphore->scheduled;
    return reached >= step->value;
}

static void run_or_hold(LayerDevice *device, HeldStep step)
{
    step.time = UINT64_MAX;
    if (device->submitter->held.size || !run(device->submitter, &step))
        hold(device, step);
}

void order_wait(LayerDevice *device, VkSemaphore semaphore, uint64_t value)
{
    order_advance(device);
    if (value)
        run_or_hold(device, (HeldStep){.kind = STEP_WAIT, .semaphore = semaphore, .value = value});
}

void order_signal(LayerDevice *device, VkSemaphore semaphore, uint64_t value)
{
    if (value)
        run_or_hold(device, (HeldStep){.kind = STEP_SIGNAL, .semaphore = semaphore, .value = value});
    order_advance(device);
}

static void order_builds(const LayerRecording *recording)
{
    StructureStep *const *steps = (StructureStep **)recording->steps.bytes;
    for (size_t i = 0; i < recording->steps.size / sizeof(StructureStep *); i++) {
        if (!recording->device->submitter->held.size) {
            structure_apply(steps[i]);
            continue;
        }
        history_save(steps[i], !recording->is_simultaneous);
        steps[i]->references++;
        hold(recording->device, (HeldStep){.kind = STEP_STRUCTURE, .structure = steps[i]});
    }
    history_save_overwritten(!recording->is_simultaneous);
}

void order_commands(const LayerRecording *recording)
{
    LayerDevice *device = recording->device;
    const Transition *transitions = (const Transition *)recording->transitions.bytes;
    size_t count = recording->transitions.size / sizeof *transitions;
    order_advance(device);
    if (!device->submitter->held.size)
        transitions_apply(device, transitions, count, device->submitter->family, UINT64_MAX);
    for (size_t i = 0; device->submitter->held.size && i < count; i++)
        hold(device, (HeldStep){.kind = STEP_TRANSITION, .transition = transitions[i]});
    sample_locations_follow(recording);
    if (recording->steps.size)
        order_builds(recording);
}

static size_t advance_queue(LayerQueue *queue)
{
    HeldStep *steps = (HeldStep *)queue->held.bytes;
    size_t done = 0;
    while (done < queue->held.size / sizeof *steps && run(queue, &steps[done]))
        done++;
    queue->held.size -= done * sizeof *steps;
    if (done)
        memmove(steps, steps + done, queue->held.size);
    return done;
}

void order_advance(LayerDevice *device)
{
    for (size_t before = 0; device->held_steps && device->held_steps != before;) {
        before = device->held_steps;
        size_t cursor = 0;
        for (LayerQueue *queue; (queue = objects_next(device, CLASS_VkQueue, &cursor));)
            device->held_steps -= advance_queue(queue);
    }
}
