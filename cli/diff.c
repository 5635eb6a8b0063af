#include "analysis/diff/diff.h"
#include "analysis/api/analyzer.h"
#include "analysis/diff/output/export.h"
#include "analysis/diff/output/page.h"
#include "analysis/diff/output/terminal.h"
#include "analysis/diff/render.h"
#include "cli/replaying.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"
#include "common/util/files.h"

#include <unistd.h>

static gboolean json, render, all;
static char *page, **ignore;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL},
    {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Print every change in full, and fold none", NULL},
    {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &ignore, "Leave out these kinds of change, parted by commas",
     "KINDS"},
    {"render", 0, 0, G_OPTION_ARG_NONE, &render, "Build and replay both, and compare what they draw", NULL},
    {"html", 0, 0, G_OPTION_ARG_FILENAME, &page, "Write a page with the changes, their source and the pictures",
     "FILE"},
    REPLAYING_OPTIONS,
    {0},
};

/* Both are read at once, so that no core idles while one's last file is parsed, or its code followed. */
static bool read_side(void *source, void *first, GError **error)
{
    return analyzer_read(source, ((Source *)source)->project, (Progress){source == first ? progress_show : NULL, NULL},
                         error);
}

static bool read_both(Project projects[SIDES], Source sources[SIDES], GError **error)
{
    g_autoptr(GPtrArray) both = g_ptr_array_new();
    for (int side = 0; side < SIDES; side++) {
        sources[side].project = &projects[side];
        g_ptr_array_add(both, &sources[side]);
    }
    return reader_check_size(&projects[0], error) && reader_check_size(&projects[1], error) &&
           parallel_each(both, read_side, sources, NULL, (Progress){0}, error);
}

static bool wants_colour(void)
{
    const char *refused = g_getenv("NO_COLOR");
    return isatty(STDOUT_FILENO) && !(refused && *refused) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

static bool compare(Diff *diff, Project projects[SIDES], Source sources[SIDES], char **operands, GError **error)
{
    Ignored ignored = {0};
    for (char **list = ignore; list && *list; list++) {
        if (!diff_parse_ignored(&ignored, *list, error))
            return false;
    }
    if ((page && !files_can_replace(page, error)) || !project_open(&projects[0], operands[0], error) ||
        !project_open(&projects[1], operands[1], error) || !diff_check_projects(&projects[0], &projects[1], error) ||
        !read_both(projects, sources, error))
        return false;
    progress_show("comparing", 0, 0, NULL);
    return diff_compare(diff, &sources[0], &sources[1], ignored, error) &&
           (!render || render_diff(diff, &replaying_options, error)) && (!page || page_write_diff(diff, page, error));
}

static int run(char **operands, GError **error)
{
    Project projects[SIDES] = {0};
    Source sources[SIDES] = {0};
    Diff diff = {0};
    int status = compare(&diff, projects, sources, operands, error) ? !result_is_identical(&diff) : EXIT_TROUBLE;
    progress_clear();
    if (status != EXIT_TROUBLE && json)
        replaying_print_json(export_diff(&diff));
    else if (status != EXIT_TROUBLE)
        terminal_print_diff(&diff, stdout, wants_colour(), all);
    result_finish(&diff);
    for (int side = 0; side < SIDES; side++) {
        source_finish(&sources[side]);
        project_finish(&projects[side]);
    }
    return status;
}

const Subcommand diff_subcommand = {
    .name = "diff",
    .usage = "A B",
    .summary = "Say what changed between two projects",
    .description = "Reads the C, shaders and blobs of both projects, and lists the calls, values,\n"
                   "shaders and data that differ. Layout, comments, names and object numbers are\n"
                   "no change. Without --render nothing of either project is run; with it both are\n"
                   "built, which runs their code.\n\n"
                   "--ignore takes float, uniform and data, or animation for those three; argument,\n"
                   "shader, call and flow; changed, added, removed and moved; setup, frame and reset.\n\n"
                   "Exits 0 if they are the same, 1 if they differ, and 2 on trouble.",
    .example = "frame2c diff frames/game-100 frames/game-101\n"
               "frame2c diff good bad --render --html diff.html\n"
               "frame2c diff expected frames/game-100 --ignore animation",
    .options = options,
    .operands = OPERANDS_PROJECTS,
    .least = 2,
    .most = 2,
    .run = run,
};
