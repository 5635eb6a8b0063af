#include "inspect/vulkan/repeats.h"

#include "core/options.h"
#include "inspect/api.h"
#include "inspect/meshes.h"
#include "inspect/vulkan/features.h"
#include "inspect/vulkan/passes.h"
#include "inspect/vulkan/pauses.h"
#include "inspect/vulkan/programs.h"
#include "inspect/vulkan/readback.h"
#include "inspect/vulkan/states.h"
#include "inspect/vulkan/targets.h"
#include "inspect/vulkan/watcher.h"

#include <math.h>
#include <string.h>

enum { POOL_QUERIES = 1024, POSITION_SIZE = 4 * sizeof(float) };
/* Of a draw of unknown size, where every draw is caught: so that many fit into one run of the frame. */
enum { MOST_OF_UNKNOWN = 1 << 18 };

typedef struct Pool {
    struct Pool *next;
    HarnessDevice *device;
    VkQueryType type;
    VkQueryPool handle;
    uint32_t used;
} Pool;

typedef struct {
    const Pool *pool;
    uint32_t index;
} Query;

/* Each step adds a test to those before it, and the first that counts no sample is the outcome. */
typedef struct {
    int event;
    HarnessOutcome if_passed;
    Query steps[HARNESS_WRITTEN]; /* by their outcomes; no pool for a test that the draw lacks */
} Probe;

typedef struct {
    HarnessMesh mesh;
    Query query;
    HarnessRoom room; /* the counter in the place of one position, and then the positions */
    VkDeviceSize size;
    float reach[3]; /* by the corners of a primitive */
} Catch;

typedef struct {
    HarnessVariant variant;
    HarnessDrawState state;
    Query query;
    Catch *caught; /* null for a probe's step */
} Repeat;

static Pool *pools;
/* Those of the event under way, and how many have been begun. */
static Repeat *repeats;
static size_t repeat_count, repeat_room, begun;

static Query take_query(HarnessRecording *recording, VkQueryType type)
{
    HarnessDevice *device = recording->record.device;
    Pool **place = &pools;
    while (*place && ((*place)->device != device || (*place)->type != type || (*place)->used == POOL_QUERIES))
        place = &(*place)->next;
    if (!*place) {
        *place = harness_allocate(sizeof **place);
        **place = (Pool){.device = device, .type = type};
        VkQueryPoolCreateInfo info = {VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, NULL, 0, type, POOL_QUERIES, 0};
        MUST(vkCreateQueryPool(device->handle, &info, NULL, &(*place)->handle));
    }
    if (!(*place)->used) {
        pauses_begin(recording);
        vkCmdResetQueryPool(recordings_commands(recording), (*place)->handle, 0, POOL_QUERIES);
        pauses_end(recording);
    }
    return (Query){*place, (*place)->used++};
}

/* False if its command buffer was never submitted. */
static bool read_query(Query query, uint64_t counts[2])
{
    return vkGetQueryPoolResults(query.pool->device->handle, query.pool->handle, query.index, 1, 2 * sizeof *counts,
                                 counts, 2 * sizeof *counts, VK_QUERY_RESULT_64_BIT) == VK_SUCCESS;
}

void repeats_end_frame(void)
{
    for (Pool *pool = pools; pool; pool = pool->next)
        pool->used = 0;
}

static Query add_repeat(HarnessVariant variant, const HarnessDrawState *state, Catch *caught)
{
    if (repeat_count == repeat_room) {
        repeat_room += HARNESS_WRITTEN;
        repeats = harness_resize(repeats, repeat_room * sizeof *repeats);
    }
    Query query = take_query(recordings_current(),
                             caught ? VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT : VK_QUERY_TYPE_OCCLUSION);
    repeats[repeat_count++] = (Repeat){variant, *state, query, caught};
    return query;
}

/* A query of the frame's would count the repeats too. */
static bool can_repeat(const HarnessRecording *recording)
{
    return (targets_kind() == HARNESS_WRITES_FRAMEBUFFER || targets_kind() == HARNESS_WRITES_MESHES) &&
           recording->pass.kind != OUTSIDE_PASS && !recording->pass.rendering.viewMask &&
           !pauses_is_counting(recording);
}

/* Nothing is tested or written, and every scissor is this one. */
static HarnessDrawState plain_state(const HarnessDrawState *given, VkRect2D scissor)
{
    HarnessDrawState state = {.values = {[STATE_COLOUR_MASKS] = given->values[STATE_COLOUR_MASKS],
                                         [STATE_SCISSOR_COUNT] = given->values[STATE_SCISSOR_COUNT]}};
    for (size_t i = 0; i < MOST_SCISSORS; i++)
        state.scissors[i] = scissor;
    return state;
}

static bool contains(VkRect2D area, VkOffset2D pixel)
{
    return (uint32_t)(pixel.x - area.offset.x) < area.extent.width &&
           (uint32_t)(pixel.y - area.offset.y) < area.extent.height;
}

static void plan_probe(const HarnessRecording *recording, Probe *probe, VkOffset2D pixel)
{
    const HarnessDrawState *given = &recording->state;
    HarnessBound bound = programs_bound(recording, POINT_GRAPHICS);
    if (!bound.has_variant[VARIANT_BARE])
        return;
    HarnessDrawState state = plain_state(given, (VkRect2D){pixel, {1, 1}});
    probe->steps[HARNESS_MISSED] = add_repeat(VARIANT_BARE, &state, NULL);
    /* A query cannot tell one layer's samples from another's. */
    if (passes_is_layered(&recording->pass))
        return;

    state.values[STATE_CULL_MODE] = given->values[STATE_CULL_MODE];
    if (state.values[STATE_CULL_MODE])
        probe->steps[HARNESS_CULLED] = add_repeat(VARIANT_BARE, &state, NULL);

    uint32_t scissors = state.values[STATE_SCISSOR_COUNT], outside = 0;
    for (uint32_t i = 0; i < scissors && i < MOST_SCISSORS; i++) {
        state.scissors[i].extent.width = contains(given->scissors[i], pixel);
        outside += !state.scissors[i].extent.width;
    }
    if (outside == scissors) {
        probe->if_passed = HARNESS_SCISSORED;
        return;
    }
    if (outside)
        probe->steps[HARNESS_SCISSORED] = add_repeat(VARIANT_BARE, &state, NULL);

    if (!bound.has_variant[VARIANT_MASKED])
        return;
    probe->if_passed = HARNESS_WRITTEN;
    state.values[STATE_ALPHA_COVERAGE] = given->values[STATE_ALPHA_COVERAGE];
    if (bound.stages & VK_SHADER_STAGE_FRAGMENT_BIT)
        probe->steps[HARNESS_DISCARDED] = add_repeat(VARIANT_MASKED, &state, NULL);

    state.values[STATE_STENCIL_TEST] = given->values[STATE_STENCIL_TEST];
    if (state.values[STATE_STENCIL_TEST])
        probe->steps[HARNESS_FAILED_STENCIL] = add_repeat(VARIANT_MASKED, &state, NULL);

    states_copy(&state, given, STATE_BIT(STATE_DEPTH_TEST) | STATE_BIT(STATE_DEPTH_BOUNDS));
    if (state.values[STATE_DEPTH_TEST] || state.values[STATE_DEPTH_BOUNDS])
        probe->steps[HARNESS_FAILED_DEPTH] = add_repeat(VARIANT_MASKED, &state, NULL);
}

static void answer_probe(void *question)
{
    const Probe *probe = question;
    HarnessOutcome outcome = probe->if_passed;
    for (size_t step = COUNT_OF(probe->steps); step-- > 0;) {
        uint64_t counts[2];
        if (probe->steps[step].pool)
            outcome = !read_query(probe->steps[step], counts) ? HARNESS_UNKNOWN
                      : *counts                               ? outcome
                                                              : (HarnessOutcome)step;
    }
    harness_touches_take(probe->event, outcome);
}

void harness_api_probe(int event, int x, int y)
{
    const HarnessRecording *recording = recordings_current();
    bool in_pass = recording->pass.kind != OUTSIDE_PASS;
    Probe *probe = readback_ask(answer_probe, sizeof *probe);
    *probe = (Probe){.event = event, .if_passed = HARNESS_UNKNOWN};
    if (targets_kind() == HARNESS_WRITES_ARGUMENT) {
        HarnessOutcome outcome = targets_outcome_at(x, y);
        /* A clear of attachments is conditional, as a draw is. */
        if (outcome == HARNESS_MISSED || !in_pass || !recording->spans.condition.buffer)
            probe->if_passed = outcome;
    } else if (in_pass && !contains(recording->pass.rendering.renderArea, (VkOffset2D){x, y})) {
        probe->if_passed = HARNESS_MISSED;
    } else if (can_repeat(recording)) {
        plan_probe(recording, probe, (VkOffset2D){x, y});
    }
}

/* The counter has the bytes that were written, and the query the primitives that were and that would have been. */
static void answer_catch(void *question)
{
    Catch *caught = question;
    HarnessMesh *mesh = &caught->mesh;
    uint64_t primitives[2];
    uint32_t bytes;
    if (!caught->size || !read_query(caught->query, primitives))
        return;
    memcpy(&bytes, caught->room.mapped, sizeof bytes);
    mesh->count = *primitives ? bytes / POSITION_SIZE : 0;
    mesh->corners = *primitives ? (int)(mesh->count / *primitives) : 3;
    if (mesh->corners < 1 || mesh->corners > 3 || mesh->count != *primitives * (uint64_t)mesh->corners)
        return;
    mesh->positions = (const void *)((const char *)caught->room.mapped + POSITION_SIZE);
    mesh->cut_short = primitives[1] > primitives[0];
    mesh->reach = caught->reach[mesh->corners - 1];
    harness_meshes_take(mesh);
}

void harness_api_catch_mesh(int event)
{
    const HarnessRecording *recording = recordings_current();
    if (!can_repeat(recording) || !programs_bound(recording, POINT_GRAPHICS).has_variant[VARIANT_CAUGHT])
        return;
    const uint32_t *values = recording->state.values;
    VkViewport viewport = recording->state.viewport;
    Catch *caught = readback_ask(answer_catch, sizeof *caught);
    caught->mesh = (HarnessMesh){
        .event = event, .x = viewport.x, .y = viewport.y, .width = viewport.width, .height = viewport.height};
    VkRect2D scissor = *recording->state.scissors;
    caught->mesh.scissor =
        values[STATE_SCISSOR_COUNT] == 1
            ? (HarnessArea){scissor.offset.x, scissor.offset.y, (int)scissor.extent.width, (int)scissor.extent.height}
            : (HarnessArea){0, 0, INT32_MAX, INT32_MAX};
    bool is_bounded = values[STATE_SCISSOR_COUNT] <= 1 && values[STATE_POLYGON_MODE] <= VK_POLYGON_MODE_LINE;
    float line = is_bounded ? (float)values[STATE_LINE_WIDTH] + 1 : INFINITY;
    bool is_filled = is_bounded && values[STATE_POLYGON_MODE] == VK_POLYGON_MODE_FILL;
    memcpy(caught->reach, (float[]){INFINITY, line, is_filled ? 0 : line}, sizeof caught->reach);
    HarnessDrawState state =
        plain_state(&recording->state, (VkRect2D){recording->pass.rendering.renderArea.offset, {0, 0}});
    caught->query = add_repeat(VARIANT_CAUGHT, &state, caught);
}

static void begin_catch(HarnessRecording *recording, Catch *caught, uint64_t vertices)
{
    const VkShaderStageFlags amplifying = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT | VK_SHADER_STAGE_GEOMETRY_BIT;
    uint64_t most = harness_meshes_most(), limit = features_of(recording->record.device)->most_caught / POSITION_SIZE;
    most = most < limit ? most : limit;
    /* In a strip or a fan each vertex adds a triangle. */
    if (vertices != UINT64_MAX && !(programs_bound(recording, POINT_GRAPHICS).stages & amplifying))
        most = vertices < most / 3 ? 3 * vertices : most;
    else if (!harness_options.stop_at && most > MOST_OF_UNKNOWN)
        most = MOST_OF_UNKNOWN;
    caught->size = (most ? most : 1) * POSITION_SIZE;
    caught->room = readback_reserve(recording->record.device, POSITION_SIZE + caught->size);
    pauses_begin_own_feedback(recording, caught->room.buffer, caught->room.offset + POSITION_SIZE, caught->size);
}

/* Ends the repeat before, and returns whether the call is to be made for another. */
static bool next_repeat(HarnessRecording *recording, uint64_t vertices)
{
    if (!repeat_count)
        return false;
    const Repeat *last = begun ? &repeats[begun - 1] : NULL;
    if (last && last->caught)
        pauses_end_own_feedback(recording, last->caught->room.buffer, last->caught->room.offset);
    if (last)
        pauses_end_own_query(recording, last->query.pool->handle, last->query.index);
    else
        pauses_stop_feedback(recording);

    if (begun == repeat_count) {
        /* In the frame's own order, around the bind. */
        states_set(recording, &recording->state, ~UINT32_C(0));
        programs_bind(recording, VARIANTS);
        states_set(recording, &recording->state, recording->late_states & recording->fixed_states);
        pauses_restart_feedback(recording);
        begun = repeat_count = 0;
        return false;
    }
    const Repeat *repeat = &repeats[begun++];
    if (!last || last->variant != repeat->variant)
        programs_bind(recording, repeat->variant);
    states_set(recording, &repeat->state, ~UINT32_C(0));
    pauses_begin_own_query(recording, repeat->query.pool->handle, repeat->query.index);
    if (repeat->caught)
        begin_catch(recording, repeat->caught, vertices);
    return true;
}

#define SHADING(command, vertices, arguments, ...)                                                                     \
    WATCHER(void, command, __VA_ARGS__)                                                                                \
    {                                                                                                                  \
        bool is_event = targets_claim(commandBuffer, #command);                                                        \
        while (is_event && next_repeat(recordings_current(), vertices))                                                \
            next_##command arguments;                                                                                  \
        pauses_before_draw(recordings_find(commandBuffer));                                                            \
        next_##command arguments;                                                                                      \
    }
#include "registry.h"

void repeats_track(void)
{
    if (!features_for_looks())
        return;
#define SHADING(command, ...) WATCH(command);
#include "registry.h"
}
