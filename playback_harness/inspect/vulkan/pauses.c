#include "inspect/vulkan/pauses.h"

#include "inspect/touches.h"
#include "inspect/vulkan/features.h"
#include "inspect/vulkan/passes.h"
#include "inspect/vulkan/readback.h"
#include "inspect/vulkan/watcher.h"

static PFN_vkCmdBeginQuery next_vkCmdBeginQuery;
static PFN_vkCmdEndQuery next_vkCmdEndQuery;
static PFN_vkCmdBeginQueryIndexedEXT next_vkCmdBeginQueryIndexedEXT;
static PFN_vkCmdEndQueryIndexedEXT next_vkCmdEndQueryIndexedEXT;

enum { POOL_BEGUN = 1, POOL_COPIED = 2 };

static bool miscounted;
static bool uses_counts; /* the frame copies a count into a buffer, from where it may decide what is drawn */

static void note_pool(VkQueryPool pool, unsigned use)
{
    static HarnessTable pools;
    unsigned *uses = harness_table_get(&pools, (const void *)&pool, sizeof(VkQueryPool), sizeof *uses);
    *uses |= use;
    uses_counts |= *uses == (POOL_BEGUN | POOL_COPIED);
}

/* Such a query ends as soon as it begins, which leaves its draws free to be probed. */
static bool empties_queries(void)
{
    return harness_touches_is_probing() && !uses_counts;
}

static void issue_begin(VkCommandBuffer commands, HarnessQuery it)
{
    if (it.stream)
        next_vkCmdBeginQueryIndexedEXT(commands, it.pool, it.query, it.flags, it.stream);
    else
        next_vkCmdBeginQuery(commands, it.pool, it.query, it.flags);
}

static void issue_end(VkCommandBuffer commands, HarnessQuery it)
{
    if (it.stream)
        next_vkCmdEndQueryIndexedEXT(commands, it.pool, it.query, it.stream);
    else
        next_vkCmdEndQuery(commands, it.pool, it.query);
}

static HarnessSpans *spans_of(VkCommandBuffer commands)
{
    return &recordings_find(commands)->spans;
}

static void note_condition(VkCommandBuffer commands, const VkConditionalRenderingBeginInfoEXT *info)
{
    HarnessRecording *recording = recordings_find(commands);
    recording->spans.condition = info ? *info : (VkConditionalRenderingBeginInfoEXT){0};
    recording->spans.condition.pNext = NULL;
    recording->spans.condition_in_pass = info && recording->pass.kind != OUTSIDE_PASS;
}

static void note_buffers(HarnessSpans *spans, uint32_t first, uint32_t count, const VkBuffer *buffers,
                         const VkDeviceSize *offsets, const VkDeviceSize *sizes)
{
    for (uint32_t i = 0; i < count && first + i < MOST_FEEDBACKS; i++) {
        spans->buffers[first + i] = buffers[i];
        spans->offsets[first + i] = offsets[i];
        spans->sizes[first + i] = sizes ? sizes[i] : VK_WHOLE_SIZE;
    }
}

/* clang-format off */
AFTER(vkCmdBeginConditionalRenderingEXT, note_condition(c, info), (c, info),
      VkCommandBuffer c, const VkConditionalRenderingBeginInfoEXT *info)
AFTER(vkCmdEndConditionalRenderingEXT, note_condition(c, NULL), (c), VkCommandBuffer c)
AFTER(vkCmdBindTransformFeedbackBuffersEXT, note_buffers(spans_of(c), first, n, buffers, offsets, sizes),
      (c, first, n, buffers, offsets, sizes), VkCommandBuffer c, uint32_t first, uint32_t n, const VkBuffer *buffers,
      const VkDeviceSize *offsets, const VkDeviceSize *sizes)
AFTER(vkCmdBeginTransformFeedbackEXT, spans_of(c)->feeding_back = true, (c, first, n, buffers, offsets),
      VkCommandBuffer c, uint32_t first, uint32_t n, const VkBuffer *buffers, const VkDeviceSize *offsets)
AFTER(vkCmdEndTransformFeedbackEXT, spans_of(c)->feeding_back = false, (c, first, n, buffers, offsets),
      VkCommandBuffer c, uint32_t first, uint32_t n, const VkBuffer *buffers, const VkDeviceSize *offsets)
AFTER(vkCmdCopyQueryPoolResults, note_pool(pool, POOL_COPIED), (c, pool, first, n, buffer, offset, stride, flags),
      VkCommandBuffer c, VkQueryPool pool, uint32_t first, uint32_t n, VkBuffer buffer, VkDeviceSize offset,
      VkDeviceSize stride, VkQueryResultFlags flags)
/* clang-format on */

static uint32_t feedback_count(const HarnessSpans *spans)
{
    uint32_t count = MOST_FEEDBACKS;
    while (count && !spans->buffers[count - 1])
        count--;
    return count;
}

void pauses_stop_feedback(HarnessRecording *recording)
{
    HarnessSpans *spans = &recording->spans;
    if (!spans->feeding_back || spans->feedback_paused)
        return;
    HarnessRoom room = readback_reserve(recording->record.device, MOST_FEEDBACKS * sizeof(uint32_t));
    for (size_t i = 0; i < MOST_FEEDBACKS; i++) {
        spans->counters[i] = spans->buffers[i] ? room.buffer : VK_NULL_HANDLE;
        spans->counter_offsets[i] = room.offset + i * sizeof(uint32_t);
    }
    next_vkCmdEndTransformFeedbackEXT(recordings_commands(recording), 0, feedback_count(spans), spans->counters,
                                      spans->counter_offsets);
    spans->feedback_paused = true;
}

void pauses_restart_feedback(HarnessRecording *recording)
{
    const HarnessSpans *spans = &recording->spans;
    for (uint32_t i = 0; i < MOST_FEEDBACKS; i++)
        if (spans->buffers[i])
            next_vkCmdBindTransformFeedbackBuffersEXT(recordings_commands(recording), i, 1, &spans->buffers[i],
                                                      &spans->offsets[i], &spans->sizes[i]);
    /* The counters need a barrier between their writing and their reading. */
    if (spans->feedback_paused) {
        pauses_begin(recording);
        pauses_end(recording);
    }
}

void pauses_begin_own_feedback(const HarnessRecording *recording, VkBuffer buffer, VkDeviceSize offset,
                               VkDeviceSize size)
{
    next_vkCmdBindTransformFeedbackBuffersEXT(recordings_commands(recording), 0, 1, &buffer, &offset, &size);
    next_vkCmdBeginTransformFeedbackEXT(recordings_commands(recording), 0, 0, NULL, NULL);
}

void pauses_end_own_feedback(const HarnessRecording *recording, VkBuffer counter, VkDeviceSize offset)
{
    next_vkCmdEndTransformFeedbackEXT(recordings_commands(recording), 0, 1, &counter, &offset);
}

void pauses_begin(HarnessRecording *recording)
{
    HarnessSpans *spans = &recording->spans;
    pauses_stop_feedback(recording);
    for (HarnessQuery *it = spans->inner; it < spans->inner + spans->inner_count; it++) {
        if (it->state == QUERY_BEGUN && recording->pass.rendering.viewMask) {
            issue_end(recordings_commands(recording), *it);
            it->state = QUERY_ENDED;
        }
    }
    if (spans->condition_in_pass)
        next_vkCmdEndConditionalRenderingEXT(recordings_commands(recording));
    passes_suspend(recording);
    commands_full_barrier(recordings_commands(recording));
}

void pauses_end(HarnessRecording *recording)
{
    VkCommandBuffer commands = recordings_commands(recording);
    HarnessSpans *spans = &recording->spans;
    commands_full_barrier(commands);
    passes_resume(recording);
    if (spans->condition_in_pass)
        next_vkCmdBeginConditionalRenderingEXT(commands, &spans->condition);
    if (spans->feedback_paused)
        next_vkCmdBeginTransformFeedbackEXT(commands, 0, feedback_count(spans), spans->counters,
                                            spans->counter_offsets);
    spans->feedback_paused = false;
}

/* Only in a multiview pass does a query stay inside, since there it takes a place for each view. */
static void move_out(HarnessRecording *recording, void (*pause)(HarnessRecording *recording))
{
    if (!recording->pass.rendering.viewMask)
        pause(recording);
}

static void begin_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags,
                        uint32_t stream)
{
    HarnessRecording *recording = recordings_find(commands);
    HarnessSpans *spans = &recording->spans;
    HarnessQuery it = {pool, query, flags, stream, QUERY_WAITING};
    note_pool(pool, POOL_BEGUN);
    if (empties_queries()) {
        issue_begin(commands, it);
        issue_end(commands, it);
        return;
    }
    spans->query_count++;
    if (harness_watching && features_for_looks() && recording->pass.kind != OUTSIDE_PASS &&
        spans->inner_count < MOST_QUERIES)
        spans->inner[spans->inner_count++] = it;
    else
        issue_begin(commands, it);
}

static void end_query(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, uint32_t stream)
{
    HarnessRecording *recording = recordings_find(commands);
    HarnessSpans *spans = &recording->spans;
    HarnessQuery *it = spans->inner, *end = it + spans->inner_count;
    if (empties_queries())
        return;
    spans->query_count--;
    while (it < end && (it->pool != pool || it->query != query))
        it++;
    if (it == end) {
        issue_end(commands, (HarnessQuery){.pool = pool, .query = query, .stream = stream});
        return;
    }
    move_out(recording, pauses_begin);
    if (it->state == QUERY_WAITING)
        issue_begin(commands, *it);
    if (it->state != QUERY_ENDED)
        issue_end(commands, *it);
    move_out(recording, pauses_end);
    *it = spans->inner[--spans->inner_count];
}

static void own_vkCmdBeginQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query, VkQueryControlFlags flags)
{
    begin_query(commands, pool, query, flags, 0);
}

static void own_vkCmdEndQuery(VkCommandBuffer commands, VkQueryPool pool, uint32_t query)
{
    end_query(commands, pool, query, 0);
}

static uint32_t count_inner(const HarnessSpans *spans, unsigned state)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < spans->inner_count; i++)
        count += spans->inner[i].state == state;
    return count;
}

bool pauses_is_counting(const HarnessRecording *recording)
{
    return recording->spans.query_count > count_inner(&recording->spans, QUERY_WAITING);
}

void pauses_before_draw(HarnessRecording *recording)
{
    HarnessSpans *spans = &recording->spans;
    miscounted |= count_inner(spans, QUERY_ENDED) != 0;
    if (!count_inner(spans, QUERY_WAITING))
        return;
    move_out(recording, pauses_begin);
    for (HarnessQuery *it = spans->inner; it < spans->inner + spans->inner_count; it++) {
        if (it->state == QUERY_WAITING) {
            issue_begin(recordings_commands(recording), *it);
            it->state = QUERY_BEGUN;
        }
    }
    move_out(recording, pauses_end);
}

bool pauses_have_miscounted(void)
{
    return miscounted;
}

void pauses_end_frame(void)
{
    miscounted = false;
}

void pauses_begin_own_query(const HarnessRecording *recording, VkQueryPool pool, uint32_t query)
{
    next_vkCmdBeginQuery(recordings_commands(recording), pool, query, 0);
}

void pauses_end_own_query(const HarnessRecording *recording, VkQueryPool pool, uint32_t query)
{
    next_vkCmdEndQuery(recordings_commands(recording), pool, query);
}

void pauses_track(void)
{
    WATCH(vkCmdBeginQuery);
    WATCH(vkCmdEndQuery);
    WATCH(vkCmdCopyQueryPoolResults);
    INTERCEPT(vkCmdBeginQueryIndexedEXT, begin_query, next_vkCmdBeginQueryIndexedEXT);
    INTERCEPT(vkCmdEndQueryIndexedEXT, end_query, next_vkCmdEndQueryIndexedEXT);
    WATCH(vkCmdBeginConditionalRenderingEXT);
    WATCH(vkCmdEndConditionalRenderingEXT);
    WATCH(vkCmdBindTransformFeedbackBuffersEXT);
    WATCH(vkCmdBeginTransformFeedbackEXT);
    WATCH(vkCmdEndTransformFeedbackEXT);
}
