#include "serializer/vulkan/waits.h"

#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

/* One wait or signal of a submission. The value may be null. */
typedef struct SemaphoreOperation {
    Object *semaphore;
    Value *value;
    bool signals;
} SemaphoreOperation;

/* A fence or semaphore, as of the call being followed. */
typedef struct SyncState {
    bool timeline, signalled;
    bool observed;     /* the host has waited for the fence's present signal */
    uint64_t base;     /* a timeline's value when the frame began, which a replay counts from */
    uint64_t promised; /* the highest value that a submitted signal gives it */
    uint64_t seen;     /* the highest value that the host has waited for */
} SyncState;

typedef struct WaitOrder {
    Capture *capture;
    GPtrArray *out;
    GPtrArray *held;        /* submissions */
    GPtrArray *running;     /* those that are in `out`, and that the host has not waited for */
    GHashTable *recordings; /* the calls that record each one's commands */
    ObjectTable *states;
} WaitOrder;

static SyncState *state_of(const WaitOrder *order, const Object *object)
{
    return object_table_at(order->states, object);
}

static Value *item_at(const Value *list, uint32_t index)
{
    return index < value_length(list) ? &list->items[index] : NULL;
}

static void add_operations(GArray *operations, const Value *semaphores, const Value *values, bool signals)
{
    for (uint32_t i = 0; i < value_length(semaphores); i++) {
        const Value *item = &semaphores->items[i];
        SemaphoreOperation operation = {value_object(item), item_at(values, i), signals};
        if (item->kind == VALUE_STRUCT)
            operation = (SemaphoreOperation){value_object(value_member(item, FIELD_semaphore)),
                                             value_member(item, FIELD_value), signals};
        g_array_append_val(operations, operation);
    }
}

static GArray *operations_of(const Call *call)
{
    GArray *operations = g_array_new(false, false, sizeof(SemaphoreOperation));
    const Value *batches = call_arg(call, FIELD_pSubmits);
    for (uint32_t i = 0; i < value_length(batches); i++) {
        const Value *batch = &batches->items[i], *values = value_chained(batch, TYPE(VkTimelineSemaphoreSubmitInfo));
        add_operations(operations, value_member(batch, FIELD_pWaitSemaphores),
                       value_member(values, FIELD_pWaitSemaphoreValues), false);
        add_operations(operations, value_member(batch, FIELD_pWaitSemaphoreInfos), NULL, false);
        add_operations(operations, value_member(batch, FIELD_pSignalSemaphores),
                       value_member(values, FIELD_pSignalSemaphoreValues), true);
        add_operations(operations, value_member(batch, FIELD_pSignalSemaphoreInfos), NULL, true);
    }
    add_operations(operations, call_arg(call, FIELD_waits), NULL, false);
    return operations;
}

#define EACH_OPERATION(operation, operations)                                                                          \
    for (const SemaphoreOperation *(operation) = (SemaphoreOperation *)(operations)->data;                             \
         (operations)->len && (operation) < (SemaphoreOperation *)(operations)->data + (operations)->len;              \
         (operation)++)

static SyncState *mark_changed(const WaitOrder *order, Object *object)
{
    if (object)
        tracked(object)->effects |= EFFECT_REMAKE;
    return state_of(order, object);
}

static uint64_t rebase(const SyncState *state, Value *value)
{
    if (!value)
        return 0;
    value->bits = state->timeline && value->bits > state->base ? value->bits - state->base : 0;
    return value->bits;
}

static void signal_fence(const WaitOrder *order, const Call *call)
{
    const Value *fence = call_arg(call, FIELD_fence);
    SyncState *state = mark_changed(order, fence ? value_object(fence) : NULL);
    state->signalled = true;
    state->observed = false;
}

static void insert_signal(const WaitOrder *order, const Call *like, Object *semaphore)
{
    const Call *creation = semaphore ? tracked(semaphore)->creation : NULL;
    if (!creation)
        return;
    Call *signal = capture_new_call(order->capture, CMD_signal_semaphore, like);
    *call_arg(signal, FIELD_device) = creation->args[0];
    value_set_object(call_arg(signal, FIELD_semaphore), semaphore);
    g_ptr_array_add(order->out, signal);
}

static void emit_submission(const WaitOrder *order, Call *call)
{
    GPtrArray *recording = g_hash_table_lookup(order->recordings, call);
    if (recording)
        g_ptr_array_extend(order->out, recording, NULL, NULL);
    g_autoptr(GArray) operations = operations_of(call);
    EACH_OPERATION(operation, operations)
    {
        SyncState *state = mark_changed(order, operation->semaphore);
        uint64_t value = operation->value ? operation->value->bits : 0;
        if (!state->timeline && !operation->signals && !state->signalled)
            insert_signal(order, call, operation->semaphore);
        if (state->timeline && !operation->signals && value > state->promised) {
            operation->value->bits = state->promised;
            call->problem = "it waited for a signal that came after the frame, or from outside the program";
        }
        state->signalled = operation->signals;
        state->promised = operation->signals ? MAX(state->promised, value) : state->promised;
    }
    signal_fence(order, call);
    g_ptr_array_add(order->out, call);
    if (call->tag.owner)
        g_ptr_array_add(order->running, call);
}

static Object *device_of_queue(const Value *queue)
{
    const Call *creation = value_object(queue) ? tracked(queue->object)->creation : NULL;
    return creation ? value_object(&creation->args[0]) : NULL;
}

/* A device has one queue, so the end of a submission is that of all before it. */
static void finish_running(const WaitOrder *order, const Object *device, unsigned count)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++)
        if (device_of_queue(((Call *)order->running->pdata[i])->args) != device)
            order->running->pdata[kept++] = order->running->pdata[i];
    if (count > kept)
        g_ptr_array_remove_range(order->running, kept, count - kept);
}

static bool signals(const Call *submission, const Object *object, uint64_t value)
{
    if (object->object_class == CLASS(VkFence))
        return value_object(call_arg(submission, FIELD_fence)) == object;
    g_autoptr(GArray) operations = operations_of(submission);
    EACH_OPERATION(operation, operations)
    if (operation->signals && operation->semaphore == object && value_bits(operation->value) >= value)
        return true;
    return false;
}

/* The host has waited for a fence, or for a value of a timeline. */
static void finish_signaller(const WaitOrder *order, const Object *object, uint64_t value)
{
    for (unsigned i = 0; object && i < order->running->len; i++) {
        const Call *submission = order->running->pdata[i];
        if (signals(submission, object, value)) {
            finish_running(order, device_of_queue(submission->args), i + 1);
            return;
        }
    }
}

/* The program knew that the submissions up to this one had finished, though it made no call to learn that. */
static void wait_for_use(const WaitOrder *order, const Call *note)
{
    const Value *device = call_arg(note, FIELD_device);
    bool is_running = false;
    for (unsigned i = 0; i < order->running->len && !is_running; i++) {
        const Call *submission = order->running->pdata[i];
        is_running = submission->tag.owner <= value_bits(call_arg(note, FIELD_submission)) &&
                     device_of_queue(submission->args) == value_object(device);
    }
    if (!is_running)
        return;
    Call *wait = capture_new_call(order->capture, CMD_vkDeviceWaitIdle, note);
    wait->args[0] = *device;
    g_ptr_array_add(order->out, wait);
    finish_running(order, value_object(device), order->running->len);
}

static bool is_ready(const WaitOrder *order, unsigned index)
{
    const Call *call = order->held->pdata[index];
    for (unsigned i = 0; i < index; i++)
        if (value_equal(&((Call *)order->held->pdata[i])->args[0], &call->args[0]))
            return false;
    g_autoptr(GArray) operations = operations_of(call);
    EACH_OPERATION(wait, operations)
    {
        uint64_t reached = state_of(order, wait->semaphore)->promised;
        for (const SemaphoreOperation *earlier = (SemaphoreOperation *)operations->data; earlier < wait; earlier++)
            if (earlier->signals && earlier->semaphore == wait->semaphore && earlier->value)
                reached = MAX(reached, earlier->value->bits);
        if (!wait->signals && wait->value && wait->value->bits > reached)
            return false;
    }
    return true;
}

static void release_ready(const WaitOrder *order)
{
    for (unsigned i = 0; i < order->held->len;) {
        bool ready = is_ready(order, i);
        if (ready)
            emit_submission(order, g_ptr_array_remove_index(order->held, i));
        i = ready ? 0 : i + 1;
    }
}

static void add_command_buffer(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags,
                               void *buffers)
{
    if (value_object(value) && value->object->object_class == CLASS(VkCommandBuffer))
        g_hash_table_add(buffers, value->object);
}

/* The harness follows layouts as commands are recorded, so the recording waits with its submission. */
static void hold_recording(const WaitOrder *order, Call *submission)
{
    g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
    call_visit(submission, add_command_buffer, buffers);
    unsigned first = order->out->len;
    for (unsigned left = g_hash_table_size(buffers); left > 0 && first > 0;) {
        const Call *call = order->out->pdata[--first];
        left -= command_of(call) == CMD_vkBeginCommandBuffer &&
                g_hash_table_contains(buffers, value_object(&call->args[0]));
    }
    GPtrArray *recording = capture_new_array(order->capture);
    unsigned kept = first;
    for (unsigned i = first; i < order->out->len; i++) {
        Call *call = order->out->pdata[i];
        if (call->command->parameter_count && g_hash_table_contains(buffers, value_object(&call->args[0])))
            g_ptr_array_add(recording, call);
        else
            order->out->pdata[kept++] = call;
    }
    g_ptr_array_set_size(order->out, (int)kept);
    g_hash_table_insert(order->recordings, submission, recording);
}

/* One batch may signal what another queue needs, before the next waits for that queue. */
static void split_batches(const WaitOrder *order, Call *call)
{
    uint32_t count = value_length(call_arg(call, FIELD_pSubmits));
    for (uint32_t i = 0; i + 1 < count; i++) {
        Call *part = capture_new_call(order->capture, model_index(&vulkan_api, call->command), call);
        Value *batches = call_arg(call, FIELD_pSubmits);
        part->args[0] = call->args[0];
        *call_arg(part, FIELD_pSubmits) = *batches;
        call_arg(part, FIELD_pSubmits)->count = 1;
        value_set_bits(call_arg(part, FIELD_submitCount), 1);
        batches->items++;
        value_set_bits(call_arg(call, FIELD_submitCount), --batches->count);
        g_ptr_array_insert(order->held, (int)order->held->len - 1, part);
    }
}

static void hold(const WaitOrder *order, Call *call)
{
    g_autoptr(GArray) operations = operations_of(call);
    EACH_OPERATION(operation, operations)
    rebase(state_of(order, operation->semaphore), operation->value);
    g_ptr_array_add(order->held, call);
    unsigned first = order->held->len - 1;
    if (!is_ready(order, first)) {
        split_batches(order, call);
        for (unsigned i = order->held->len; i-- > first;)
            hold_recording(order, order->held->pdata[i]);
    }
    release_ready(order);
}

static void release_all(const WaitOrder *order)
{
    while (order->held->len > 0)
        emit_submission(order, g_ptr_array_remove_index(order->held, 0));
}

static void note_semaphore(const WaitOrder *order, const Call *call)
{
    const Value *type = value_chained(call_arg(call, FIELD_pCreateInfo), TYPE(VkSemaphoreTypeCreateInfo));
    const Value *handle = item_at(call_arg(call, FIELD_pSemaphore), 0);
    if (!type || !handle)
        return;
    SyncState *state = state_of(order, value_object(handle));
    state->timeline = value_bits(value_member(type, FIELD_semaphoreType)) == VK_SEMAPHORE_TYPE_TIMELINE;
    state->base = value_bits(value_member(type, FIELD_initialValue));
    value_set_bits(value_member(type, FIELD_initialValue), 0);
}

/* A fence is made in the state that the frame found it in. */
static void set_fence(const WaitOrder *order, const Value *fence, bool signalled)
{
    Value *flags = value_member(command_create_info(fence), FIELD_flags);
    state_of(order, value_object(fence))->signalled = signalled;
    if (flags)
        value_set_bits(flags, signalled ? VK_FENCE_CREATE_SIGNALED_BIT : 0);
}

/* Returns whether any fence is left to wait for. */
static bool trim_fence_wait(const WaitOrder *order, const Call *call)
{
    Value *fences = call_arg(call, FIELD_pFences);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < value_length(fences); i++) {
        SyncState *state = state_of(order, value_object(&fences->items[i]));
        if (state->signalled && !state->observed) {
            finish_signaller(order, value_object(&fences->items[i]), 0);
            fences->items[kept++] = fences->items[i];
        }
        state->observed |= state->signalled;
    }
    if (kept > 0)
        fences->count = kept;
    value_set_bits(call_arg(call, FIELD_fenceCount), kept);
    return kept > 0;
}

static bool trim_semaphore_wait(const WaitOrder *order, const Call *call)
{
    const Value *info = call_arg(call, FIELD_pWaitInfo), *semaphore = item_at(value_member(info, FIELD_pSemaphores), 0);
    SyncState *state = state_of(order, semaphore ? value_object(semaphore) : NULL);
    uint64_t value = rebase(state, item_at(value_member(info, FIELD_pValues), 0));
    if (value <= state->seen || value > state->promised)
        return false;
    state->seen = value;
    finish_signaller(order, value_object(semaphore), value);
    return true;
}

static void signal_from_host(const WaitOrder *order, Call *call)
{
    const Value *info = call_arg(call, FIELD_pSignalInfo);
    if (!value_member(info, FIELD_semaphore))
        return;
    SyncState *state = state_of(order, value_object(value_member(info, FIELD_semaphore)));
    if (call->tag.phase != PHASE_FRAME) {
        state->base = value_bits(value_member(info, FIELD_value));
        return;
    }
    mark_changed(order, value_object(value_member(info, FIELD_semaphore)));
    uint64_t value = rebase(state, value_member(info, FIELD_value));
    state->promised = MAX(state->promised, value);
    g_ptr_array_add(order->out, call);
    release_ready(order);
}

/* Returns whether the call is still to be added. */
static bool follow(const WaitOrder *order, Call *call)
{
    const Value *fences = call_arg(call, FIELD_pFences), *fence = item_at(call_arg(call, FIELD_pFence), 0);
    switch (command_of(call)) {
    case CMD_vkCreateSemaphore:
        note_semaphore(order, call);
        return true;
    case CMD_vkCreateFence:
        if (fence && value_member(call_arg(call, FIELD_pCreateInfo), FIELD_flags))
            set_fence(order, fence, value_bits(value_member(call_arg(call, FIELD_pCreateInfo), FIELD_flags)));
        return true;
    case CMD_vkGetFenceStatus:
        set_fence(order, call_arg(call, FIELD_fence), value_bits(call_arg(call, FIELD_result)) == VK_SUCCESS);
        return false;
    case CMD_vkResetFences:
        for (uint32_t i = 0; i < value_length(fences); i++)
            mark_changed(order, value_object(&fences->items[i]))->signalled = false;
        return true;
    case CMD_vkWaitForFences:
        return trim_fence_wait(order, call);
    case CMD_vkWaitSemaphores:
        return trim_semaphore_wait(order, call);
    case CMD_vkQueueWaitIdle:
        finish_running(order, device_of_queue(call->args), order->running->len);
        return true;
    case CMD_vkDeviceWaitIdle:
        finish_running(order, value_object(call->args), order->running->len);
        return true;
    case CMD_note_use:
        wait_for_use(order, call);
        return false;
    case CMD_vkSignalSemaphore:
        signal_from_host(order, call);
        return false;
    case CMD_acquire_image:
    case CMD_signal_fence:
    case CMD_signal_semaphore:
        mark_changed(order, value_object(call_arg(call, FIELD_semaphore)))->signalled = true;
        signal_fence(order, call);
        return true;
    case CMD_vkSetEvent:
    case CMD_vkResetEvent:
        if (call->owner)
            tracked(call->owner)->effects |= EFFECT_STATE;
        return true;
    case CMD_vkQueueSubmit:
    case CMD_vkQueueSubmit2:
        hold(order, call);
        return false;
    case CMD_present:
        emit_submission(order, call);
        return false;
    default:
        return true;
    }
}

/* A wait for a fence that the frame neither resets nor signals is the program tidying up, whenever it gets to it. */
static bool waits_for_the_past(const Call *call)
{
    if (command_of(call) != CMD_vkWaitForFences)
        return false;
    const Value *fences = call_arg(call, FIELD_pFences);
    for (uint32_t i = 0; i < value_length(fences); i++) {
        Object *fence = value_object(&fences->items[i]);
        if (fence && tracked(fence)->effects & (EFFECT_REMAKE | EFFECT_BORN))
            return false;
    }
    return true;
}

void waits_reorder(Capture *capture)
{
    g_autoptr(GPtrArray) calls = g_steal_pointer(&capture->calls);
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    WaitOrder order = {capture,
                       g_ptr_array_sized_new(calls->len),
                       held,
                       capture_new_array(capture),
                       capture_new_table(capture),
                       &OBJECT_TABLE(capture, SyncState)};
    EACH (Call, call, calls)
        if (follow(&order, call))
            g_ptr_array_add(order.out, call);
    release_all(&order);
    capture->calls = g_ptr_array_sized_new(order.out->len);
    EACH (Call, call, order.out)
        if (!waits_for_the_past(call))
            g_ptr_array_add(capture->calls, call);
    g_ptr_array_unref(order.out);
}
