/* Each event is timed alone, between two timestamps, and its answer is waited for. */
#include "inspect/api.h"
#include "inspect/costs.h"
#include "inspect/gl/targets.h"

#include <math.h>
#include <string.h>

enum { LONGEST_WAIT_NS = 1000000000 };

static const GLenum STATISTICS[HARNESS_STATISTICS] = {
    GL_VERTICES_SUBMITTED,
    GL_PRIMITIVES_SUBMITTED,
    GL_FRAGMENT_SHADER_INVOCATIONS,
    GL_COMPUTE_SHADER_INVOCATIONS,
};

static struct {
    EGLContext context;
    bool timers, statistics, fences, software;
} driver;

static GLuint stamps[2], counters[HARNESS_STATISTICS];

static void learn_driver(void)
{
    if (driver.context == harness_contexts.current->egl)
        return;
    const char *renderer = (const char *)glGetString(GL_RENDERER);
    driver.context = harness_contexts.current->egl;
    driver.timers = epoxy_has_gl_extension("GL_ARB_timer_query") ||
                    (epoxy_has_gl_extension("GL_EXT_disjoint_timer_query") && epoxy_gl_version() >= 30);
    driver.statistics = epoxy_has_gl_extension("GL_ARB_pipeline_statistics_query");
    driver.fences = epoxy_gl_version() >= (epoxy_is_desktop_gl() ? 32 : 30);
    driver.software = strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe");
}

/* With glFinish, Mesa's software drivers also copy the whole window, which is no part of an event's cost. */
static void finish_work(void)
{
    GLsync fence = driver.fences ? glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0) : NULL;
    GLenum status = fence ? glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, LONGEST_WAIT_NS) : GL_WAIT_FAILED;
    if (fence)
        glDeleteSync(fence);
    if (status != GL_ALREADY_SIGNALED && status != GL_CONDITION_SATISFIED)
        glFinish();
}

static GLuint stamp(void)
{
    GLuint query;
    glGenQueries(1, &query);
    glQueryCounter(query, GL_TIMESTAMP);
    return query;
}

/* A counter that the frame is itself using is left to it. */
static GLuint start_counter(GLenum target)
{
    GLint active = -1;
    glGetQueryiv(target, GL_CURRENT_QUERY, &active);
    GLuint query = 0;
    if (!active) {
        glGenQueries(1, &query);
        glBeginQuery(target, query);
    }
    return query;
}

static int64_t take_answer(GLuint *query)
{
    if (!*query)
        return -1;
    GLuint64 value = 0;
    glGetQueryObjectui64v(*query, GL_QUERY_RESULT, &value);
    glDeleteQueries(1, query);
    *query = 0;
    return (int64_t)value;
}

/* A software renderer runs a tile's commands together, so timestamps beside a draw would say nothing of it. */
static void separate(void)
{
    if (driver.software)
        finish_work();
}

void harness_api_start_timer(int event)
{
    (void)event;
    if (!harness_contexts.current)
        return;
    learn_driver();
    if (harness_costs_is_counting()) {
        for (int i = 0; driver.statistics && i < HARNESS_STATISTICS; i++)
            counters[i] = start_counter(STATISTICS[i]);
        return;
    }
    finish_work();
    stamps[0] = driver.timers ? stamp() : 0;
    separate();
}

void harness_api_stop_timer(int event)
{
    if (!harness_contexts.current)
        return;
    for (int i = 0; i < HARNESS_STATISTICS; i++)
        if (counters[i])
            glEndQuery(STATISTICS[i]);
    if (stamps[0])
        separate();
    stamps[1] = stamps[0] ? stamp() : 0;

    /* With a query buffer bound, answers would be written into that. */
    GLuint query_buffer = (GLuint)harness_driver_integer(GL_QUERY_BUFFER_BINDING);
    if (query_buffer)
        glBindBuffer(GL_QUERY_BUFFER, 0);
    int64_t start = take_answer(&stamps[0]), end = take_answer(&stamps[1]);
    HarnessCost cost = {.gpu_us = start < 0 ? -1 : fmax((double)(end - start) / 1e3, 0)};
    for (int i = 0; i < HARNESS_STATISTICS; i++)
        cost.statistics[i] = take_answer(&counters[i]);
    if (query_buffer)
        glBindBuffer(GL_QUERY_BUFFER, query_buffer);

    HarnessSurface target = harness_targets_first();
    harness_pixels_name_surface(&target, cost.target, sizeof cost.target);
    harness_costs_take(event, &cost);
}
