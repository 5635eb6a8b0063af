/* Makes sure that a replay, with one thread and one queue, never waits for what comes later or not at all.
 *
 * It follows the state of each fence and semaphore through the frame. A submission that waits for a later signal is
 * held back until after it. Timelines count from where the frame found them, so that two frames have the same values.
 */
#include "serializer/vulkan/lowering.h"

/* One wait or signal of a submission. The value may be null. */
typedef struct Operation {
    Object *semaphore;
    Value *value;
    bool signals;
} Operation;

typedef struct Order {
    Capture *capture;
    GPtrArray *out;
    GPtrArray *held; /* submissions */
} Order;

static Value *item_at(const Value *list, uint32_t index)
{
    return index < list_length(list) ? &list->items[index] : NULL;
}

static void add_operations(GArray *operations, const Value *semaphores, const Value *values, bool signals)
{
    for (uint32_t i = 0; i < list_length(semaphores); i++) {
        const Value *item = &semaphores->items[i];
        Operation operation = {value_object(item), item_at(values, i), signals};
        if (item->kind == VALUE_STRUCT)
            operation = (Operation){value_object(value_member(item, FIELD_semaphore)), value_member(item, FIELD_value),
                                    signals};
        g_array_append_val(operations, operation);
    }
}

static GArray *operations_of(const Call *call)
{
    GArray *operations = g_array_new(false, false, sizeof(Operation));
    const Value *batches = call_arg(call, FIELD_pSubmits);
    for (uint32_t i = 0; i < list_length(batches); i++) {
        const Value *batch = &batches->items[i], *values = chained(batch, TYPE(VkTimelineSemaphoreSubmitInfo));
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
    for (const Operation *(operation) = (Operation *)(operations)->data;                                               \
         (operations)->len && (operation) < (Operation *)(operations)->data + (operations)->len; (operation)++)

static Facts *touch(const Order *order, Object *object)
{
    if (object)
        tracked(object)->effects |= EFFECT_REMAKE;
    return facts_of(order->capture, object);
}

static uint64_t rebase(const Facts *facts, Value *value)
{
    if (!value)
        return 0;
    value->bits = facts->timeline && value->bits > facts->base ? value->bits - facts->base : 0;
    return value->bits;
}

static void signal_fence(const Order *order, const Call *call)
{
    const Value *fence = call_arg(call, FIELD_fence);
    Facts *facts = touch(order, fence ? value_object(fence) : NULL);
    facts->signalled = true;
    facts->observed = false;
}

static void insert_signal(const Order *order, const Call *like, Object *semaphore)
{
    const Call *creation = facts_of(order->capture, semaphore)->creation;
    if (!creation)
        return;
    Call *signal = capture_new_call(order->capture, CMD_signal_semaphore, like);
    *call_arg(signal, FIELD_device) = creation->args[0];
    value_set_object(call_arg(signal, FIELD_semaphore), semaphore);
    g_ptr_array_add(order->out, signal);
}

static void emit_submission(const Order *order, Call *call)
{
    g_autoptr(GArray) operations = operations_of(call);
    EACH_OPERATION(operation, operations)
    {
        Facts *facts = touch(order, operation->semaphore);
        uint64_t value = operation->value ? operation->value->bits : 0;
        if (!facts->timeline && !operation->signals && !facts->signalled)
            insert_signal(order, call, operation->semaphore);
        if (facts->timeline && !operation->signals && value > facts->promised) {
            operation->value->bits = facts->promised;
            call->problem = "it waited for a signal that came after the frame, or from outside the program";
        }
        facts->signalled = operation->signals;
        facts->promised = operation->signals ? MAX(facts->promised, value) : facts->promised;
    }
    signal_fence(order, call);
    g_ptr_array_add(order->out, call);
}

static bool is_ready(const Order *order, unsigned index)
{
    const Call *call = order->held->pdata[index];
    for (unsigned i = 0; i < index; i++)
        if (value_equal(&((Call *)order->held->pdata[i])->args[0], &call->args[0]))
            return false;
    g_autoptr(GArray) operations = operations_of(call);
    EACH_OPERATION(wait, operations)
    {
        uint64_t reached = facts_of(order->capture, wait->semaphore)->promised;
        for (const Operation *earlier = (Operation *)operations->data; earlier < wait; earlier++)
            if (earlier->signals && earlier->semaphore == wait->semaphore && earlier->value)
                reached = MAX(reached, earlier->value->bits);
        if (!wait->signals && wait->value && wait->value->bits > reached)
            return false;
    }
    return true;
}

static void release_ready(const Order *order)
{
    for (unsigned i = 0; i < order->held->len;) {
        bool ready = is_ready(order, i);
        if (ready)
            emit_submission(order, g_ptr_array_remove_index(order->held, i));
        i = ready ? 0 : i + 1;
    }
}

static void hold(const Order *order, Call *call)
{
    g_autoptr(GArray) operations = operations_of(call);
    EACH_OPERATION(operation, operations)
    rebase(facts_of(order->capture, operation->semaphore), operation->value);
    g_ptr_array_add(order->held, call);
    release_ready(order);
}

static void release_all(const Order *order)
{
    while (order->held->len > 0)
        emit_submission(order, g_ptr_array_remove_index(order->held, 0));
}

static void note_semaphore(const Order *order, const Call *call)
{
    const Value *type = chained(call_arg(call, FIELD_pCreateInfo), TYPE(VkSemaphoreTypeCreateInfo));
    const Value *handle = item_at(call_arg(call, FIELD_pSemaphore), 0);
    if (!type || !handle)
        return;
    Facts *facts = facts_of(order->capture, value_object(handle));
    facts->timeline = value_bits(value_member(type, FIELD_semaphoreType)) == VK_SEMAPHORE_TYPE_TIMELINE;
    facts->base = value_bits(value_member(type, FIELD_initialValue));
    value_set_bits(value_member(type, FIELD_initialValue), 0);
}

/* A fence is made in the state that the frame found it in. */
static void set_fence(const Order *order, const Value *fence, bool signalled)
{
    Value *flags = value_member(creation_info(order->capture, fence), FIELD_flags);
    facts_of(order->capture, value_object(fence))->signalled = signalled;
    if (flags)
        value_set_bits(flags, signalled ? VK_FENCE_CREATE_SIGNALED_BIT : 0);
}

/* Returns whether any fence is left to wait for. */
static bool trim_fence_wait(const Order *order, const Call *call)
{
    Value *fences = call_arg(call, FIELD_pFences);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list_length(fences); i++) {
        Facts *facts = facts_of(order->capture, value_object(&fences->items[i]));
        if (facts->signalled && !facts->observed)
            fences->items[kept++] = fences->items[i];
        facts->observed |= facts->signalled;
    }
    if (kept > 0)
        fences->count = kept;
    value_set_bits(call_arg(call, FIELD_fenceCount), kept);
    return kept > 0;
}

static bool trim_semaphore_wait(const Order *order, const Call *call)
{
    const Value *info = call_arg(call, FIELD_pWaitInfo), *semaphore = item_at(value_member(info, FIELD_pSemaphores), 0);
    Facts *facts = facts_of(order->capture, semaphore ? value_object(semaphore) : NULL);
    uint64_t value = rebase(facts, item_at(value_member(info, FIELD_pValues), 0));
    if (value <= facts->seen || value > facts->promised)
        return false;
    facts->seen = value;
    return true;
}

static void signal_from_host(const Order *order, Call *call)
{
    const Value *info = call_arg(call, FIELD_pSignalInfo);
    if (!value_member(info, FIELD_semaphore))
        return;
    Facts *facts = facts_of(order->capture, value_object(value_member(info, FIELD_semaphore)));
    if (call->tag.phase != PHASE_FRAME) {
        facts->base = value_bits(value_member(info, FIELD_value));
        return;
    }
    touch(order, value_object(value_member(info, FIELD_semaphore)));
    uint64_t value = rebase(facts, value_member(info, FIELD_value));
    facts->promised = MAX(facts->promised, value);
    g_ptr_array_add(order->out, call);
    release_ready(order);
}

/* Returns whether the call is still to be added. */
static bool follow(const Order *order, Call *call)
{
    const Value *fences = call_arg(call, FIELD_pFences), *fence = item_at(call_arg(call, FIELD_pFence), 0);
    switch (core_command(call)) {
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
        for (uint32_t i = 0; i < list_length(fences); i++)
            touch(order, value_object(&fences->items[i]))->signalled = false;
        return true;
    case CMD_vkWaitForFences:
        return trim_fence_wait(order, call);
    case CMD_vkWaitSemaphores:
        return trim_semaphore_wait(order, call);
    case CMD_vkSignalSemaphore:
        signal_from_host(order, call);
        return false;
    case CMD_acquire_image:
    case CMD_signal_semaphore:
        touch(order, value_object(call_arg(call, FIELD_semaphore)))->signalled = true;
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
    if (core_command(call) != CMD_vkWaitForFences)
        return false;
    const Value *fences = call_arg(call, FIELD_pFences);
    for (uint32_t i = 0; i < list_length(fences); i++) {
        Object *fence = value_object(&fences->items[i]);
        if (fence && tracked(fence)->effects & (EFFECT_REMAKE | EFFECT_BORN))
            return false;
    }
    return true;
}

void vulkan_order_waits(Capture *capture)
{
    g_autoptr(GPtrArray) calls = g_steal_pointer(&capture->calls);
    g_autoptr(GPtrArray) held = g_ptr_array_new();
    Order order = {capture, g_ptr_array_sized_new(calls->len), held};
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
