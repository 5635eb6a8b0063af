#include "analysis/api/analyzer.h"

#include "analysis/gl/cuts.h"
#include "analysis/gl/draws.h"
#include "analysis/gl/effects.h"
#include "analysis/gl/event_shaders.h"
#include "analysis/gl/requirements.h"
#include "analysis/gl/resources.h"
#include "analysis/gl/tracker.h"
#include "analysis/vulkan/classic.h"
#include "analysis/vulkan/cuts.h"
#include "analysis/vulkan/draws.h"
#include "analysis/vulkan/effects.h"
#include "analysis/vulkan/event_shaders.h"
#include "analysis/vulkan/requirements.h"
#include "analysis/vulkan/resources.h"

static const Analyzer ANALYZERS[API_COUNT] = {
    [API_GL] =
        {
            .title = "OpenGL",
            .callee_prefix = "epoxy_",
            .runs_now = gl_tracker_runs_now,
            .find_effects = gl_effects_find,
            .find_resources = gl_resources_find,
            .describe_draws = gl_draws_describe,
            .find_cuts = gl_cuts_find,
            .is_needed_check = gl_requirements_is_needed,
            .find_shaders = gl_event_shaders_find,
        },
    [API_VULKAN] =
        {
            .title = "Vulkan",
            .callee_prefix = "",
            .rewrite = vulkan_classic_rewrite,
            .find_effects = vulkan_effects_find,
            .find_resources = vulkan_resources_find,
            .describe_draws = vulkan_draws_describe,
            .find_cuts = vulkan_cuts_find,
            .is_needed_check = vulkan_requirements_is_needed,
            .find_shaders = vulkan_event_shaders_find,
        },
};

const Analyzer *analyzer_of(const Api *api)
{
    return &ANALYZERS[api->id];
}

static void find_actions(const Analyzer *analyzer, GArray *statements)
{
    unsigned nesting = 0;
    uint32_t events = 0;
    for (guint i = 0; i < statements->len; i++) {
        Statement *statement = &g_array_index(statements, Statement, i);
        if (!statement->call)
            continue;
        bool runs = !analyzer->runs_now || analyzer->runs_now(statement->call, &nesting);
        statement->acts = runs && (statement->call->command->traits & TRAIT_action);
        if (statement->acts && statement->part == PART_FRAME)
            statement->event = ++events;
    }
}

bool analyzer_read(Source *source, Project *project, Progress progress, GError **error)
{
    const Analyzer *analyzer = analyzer_of(project->api);
    if (!reader_read(source, project, analyzer->callee_prefix, progress, error))
        return false;
    if (analyzer->rewrite)
        analyzer->rewrite(source);
    for (Part part = 0; part < PART_COUNT; part++)
        find_actions(analyzer, source->parts[part]);
    return true;
}
