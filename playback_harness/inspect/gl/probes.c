/* What becomes of a draw's fragments at one pixel. The draw is repeated there under an occlusion query, with nothing
 * written, and with the tests put back one at a time. */
#include "inspect/api.h"
#include "inspect/gl/draws.h"
#include "inspect/gl/meshes.h"
#include "inspect/gl/targets.h"

#include <stdlib.h>

enum { MOST_INDICES = 32 };

static const GLenum OCCLUSIONS[] = {GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                                    GL_FRAGMENT_SHADER_INVOCATIONS};

typedef struct {
    GLint viewports, buffers; /* how many can be set one by one; 0 where all are set at once */
    GLint scissors[MOST_INDICES][4];
    GLboolean scissored[MOST_INDICES], colour_masks[MOST_INDICES][4];
    GLboolean culls, tests_stencil, tests_bounds;
    GLint depth_function, depth_mask, stencil_masks[2], query_buffer;
    GLint queries[COUNT_OF(OCCLUSIONS)]; /* the frame's own */
    bool paused;
} ProbedState;

static void set_enabled(GLenum capability, bool enabled)
{
    enabled ? glEnable(capability) : glDisable(capability);
}

static GLint at_most_indices(GLenum limit, bool indexed)
{
    GLint count = indexed ? harness_driver_integer(limit) : 0;
    return count < MOST_INDICES ? count : MOST_INDICES;
}

static ProbedState read_probed_state(void)
{
    bool desktop = epoxy_is_desktop_gl();
    ProbedState state = {
        .viewports = at_most_indices(GL_MAX_VIEWPORTS, desktop),
        .buffers = at_most_indices(GL_MAX_DRAW_BUFFERS, epoxy_gl_version() >= (desktop ? 30 : 32)),
        .scissored = {glIsEnabled(GL_SCISSOR_TEST)},
        .culls = glIsEnabled(GL_CULL_FACE),
        .tests_stencil = glIsEnabled(GL_STENCIL_TEST),
        .tests_bounds = glIsEnabled(GL_DEPTH_BOUNDS_TEST_EXT),
        .depth_function = harness_driver_integer(GL_DEPTH_FUNC),
        .depth_mask = harness_driver_integer(GL_DEPTH_WRITEMASK),
        .stencil_masks = {harness_driver_integer(GL_STENCIL_WRITEMASK),
                          harness_driver_integer(GL_STENCIL_BACK_WRITEMASK)},
        .query_buffer = harness_driver_integer(GL_QUERY_BUFFER_BINDING),
        .paused = harness_driver_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) &&
                  !harness_driver_integer(GL_TRANSFORM_FEEDBACK_PAUSED),
    };
    glGetIntegerv(GL_SCISSOR_BOX, *state.scissors);
    glGetBooleanv(GL_COLOR_WRITEMASK, *state.colour_masks);
    for (GLint i = 1; i < state.viewports; i++) {
        glGetIntegeri_v(GL_SCISSOR_BOX, (GLuint)i, state.scissors[i]);
        state.scissored[i] = glIsEnabledi(GL_SCISSOR_TEST, (GLuint)i);
    }
    for (GLint i = 1; i < state.buffers; i++)
        glGetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)i, state.colour_masks[i]);
    for (size_t i = 0; i < COUNT_OF(OCCLUSIONS); i++)
        glGetQueryiv(OCCLUSIONS[i], GL_CURRENT_QUERY, &state.queries[i]);
    return state;
}

/* A query cannot be taken up again, and conditional rendering asks whether it counted anything. So one that has is left
 * as it is, and the frame goes on with a spare. Returns the one to begin. */
static GLuint interrupt_query(GLenum target, GLuint query)
{
    GLuint counted = 0;
    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &counted);
    if (counted)
        glGenQueries(1, &query);
    return query;
}

static void begin_probing(ProbedState *state, GLint x, GLint y)
{
    if (state->query_buffer)
        glBindBuffer(GL_QUERY_BUFFER, 0);
    for (size_t i = 0; i < COUNT_OF(OCCLUSIONS); i++)
        if (state->queries[i])
            state->queries[i] = (GLint)interrupt_query(OCCLUSIONS[i], (GLuint)state->queries[i]);
    if (state->paused)
        glPauseTransformFeedback();
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, 1, 1);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glDepthMask(GL_FALSE);
    glStencilMask(0);
    glDisable(GL_CULL_FACE);
    glDisable(GL_STENCIL_TEST);
    glDisable(GL_DEPTH_BOUNDS_TEST_EXT);
    glDepthFunc(GL_ALWAYS);
}

static void end_probing(const ProbedState *state)
{
    const GLint *box = *state->scissors;
    const GLboolean *mask = *state->colour_masks;
    glScissor(box[0], box[1], box[2], box[3]);
    set_enabled(GL_SCISSOR_TEST, *state->scissored);
    glColorMask(mask[0], mask[1], mask[2], mask[3]);
    for (GLint i = 1; i < state->viewports; i++) {
        glScissorIndexedv((GLuint)i, state->scissors[i]);
        state->scissored[i] ? glEnablei(GL_SCISSOR_TEST, (GLuint)i) : glDisablei(GL_SCISSOR_TEST, (GLuint)i);
    }
    for (GLint i = 1; i < state->buffers; i++) {
        mask = state->colour_masks[i];
        glColorMaski((GLuint)i, mask[0], mask[1], mask[2], mask[3]);
    }
    glDepthMask((GLboolean)state->depth_mask);
    glStencilMaskSeparate(GL_FRONT, (GLuint)state->stencil_masks[0]);
    glStencilMaskSeparate(GL_BACK, (GLuint)state->stencil_masks[1]);
    set_enabled(GL_CULL_FACE, state->culls);
    set_enabled(GL_STENCIL_TEST, state->tests_stencil);
    set_enabled(GL_DEPTH_BOUNDS_TEST_EXT, state->tests_bounds);
    glDepthFunc((GLenum)state->depth_function);
    if (state->query_buffer)
        glBindBuffer(GL_QUERY_BUFFER, (GLuint)state->query_buffer);
    if (state->paused)
        glResumeTransformFeedback();
    for (size_t i = 0; i < COUNT_OF(OCCLUSIONS); i++)
        if (state->queries[i])
            glBeginQuery(OCCLUSIONS[i], (GLuint)state->queries[i]);
}

static bool counts_any(GLenum target)
{
    GLuint query, result = 0;
    glGenQueries(1, &query);
    glBeginQuery(target, query);
    harness_draws_repeat(HARNESS_OWN_MODE);
    glEndQuery(target);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &result);
    glDeleteQueries(1, &query);
    return result;
}

static bool passes_any(void)
{
    return counts_any(epoxy_is_desktop_gl() ? GL_SAMPLES_PASSED : GL_ANY_SAMPLES_PASSED);
}

/* Whether the pixel's centre is well within a triangle, by its barycentric weights in clip space. */
static bool triangle_holds(const float (*corners)[4], double x, double y)
{
    double weights[3], total = 0, z = 0, w = 0;
    for (int i = 0; i < 3; i++) {
        const float *a = corners[(i + 1) % 3], *b = corners[(i + 2) % 3];
        weights[i] = (a[0] - x * a[3]) * (b[1] - y * b[3]) - (a[1] - y * a[3]) * (b[0] - x * b[3]);
        total += weights[i];
    }
    for (int i = 0; i < 3; i++) {
        if (!(weights[i] / total > 1e-3))
            return false;
        z += weights[i] / total * corners[i][2];
        w += weights[i] / total * corners[i][3];
    }
    return fabs(z) < w;
}

static bool mesh_holds(int x, int y)
{
    HarnessMesh mesh;
    bool holds = false;
    if (!harness_meshes_catch(&mesh))
        return false;
    for (size_t i = 0; mesh.corners == 3 && i < mesh.count && !holds; i += 3)
        holds = triangle_holds(mesh.positions + i, 2 * (x + 0.5 - mesh.x) / mesh.width - 1,
                               2 * (y + 0.5 - mesh.y) / mesh.height - 1);
    free((void *)mesh.positions);
    return holds;
}

/* A fragment that the shader discards shows only in the count of its invocations. OpenGL ES has no such count. */
static bool is_shaded(int x, int y)
{
    bool counts = epoxy_is_desktop_gl() && epoxy_has_gl_extension("GL_ARB_pipeline_statistics_query");
    return counts ? counts_any(GL_FRAGMENT_SHADER_INVOCATIONS)
                  : !glIsEnabled(GL_RASTERIZER_DISCARD) && mesh_holds(x, y);
}

static HarnessOutcome probe_in_stages(const ProbedState *state, bool scissored, bool layered, int x, int y)
{
    bool passed = passes_any();
    /* A display list may turn on a test of its own. */
    if (!passed && !is_shaded(x, y))
        return harness_draws_calls_lists() && mesh_holds(x, y) ? HARNESS_UNKNOWN : HARNESS_MISSED;
    /* A query cannot tell one layer's samples from another's. */
    if (layered)
        return HARNESS_UNKNOWN;
    if (state->culls) {
        glEnable(GL_CULL_FACE);
        bool passed_unculled = passed;
        passed = passed && passes_any();
        if (!passed && ((passed_unculled && !epoxy_is_desktop_gl()) || !is_shaded(x, y)))
            return HARNESS_CULLED;
    }
    if (scissored || !passed)
        return scissored ? HARNESS_SCISSORED : HARNESS_DISCARDED;
    set_enabled(GL_STENCIL_TEST, state->tests_stencil);
    if (state->tests_stencil && !passes_any())
        return HARNESS_FAILED_STENCIL;
    set_enabled(GL_DEPTH_BOUNDS_TEST_EXT, state->tests_bounds);
    glDepthFunc((GLenum)state->depth_function);
    return passes_any() ? HARNESS_WRITTEN : HARNESS_FAILED_DEPTH;
}

void harness_api_probe(int event, int x, int y)
{
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    if (!harness_api_targets(targets))
        return;
    GLint row = targets->height - 1 - y;
    if (!harness_draws_can_repeat()) {
        harness_touches_take(event, harness_targets_outcome(x, row));
        return;
    }
    if (epoxy_gl_version() < (epoxy_is_desktop_gl() ? 20 : 30))
        return;
    bool scissored = harness_targets_scissored(x, row);
    ProbedState state = read_probed_state();
    begin_probing(&state, x, row);
    harness_touches_take(event, probe_in_stages(&state, scissored, targets->layered, x, y));
    end_probing(&state);
}
