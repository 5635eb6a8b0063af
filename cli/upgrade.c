#include "analysis/replay/upgrade.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"

static char *output;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where the copy goes; it may not exist yet", "DIR"},
    {0},
};

static void report(const UpgradeResult *result)
{
    progress_say("wrote %s%s", output, result->was_current ? ", a plain copy: the harness is the current one" : "");
    for (unsigned i = 0; i < result->links->len; i++)
        progress_say("%s is a link that leads out of the copy; replace it before you send that on",
                     (const char *)result->links->pdata[i]);
    if (result->edits)
        progress_say("your edits to %s are not in the new harness. The edited files are in the copy, as "
                     "harness" UPGRADE_KEPT_SUFFIX "/ and meson.build" UPGRADE_KEPT_SUFFIX
                     ": make again the edits that you still need, and delete those two.",
                     result->edits);
}

static int run(char **operands, GError **error)
{
    if (!output || !*output)
        return error_set(error, "name a folder for the copy with -o.");
    Project project;
    UpgradeResult result = {0};
    if (project_open(&project, operands[0], error) && upgrade_project(&result, &project, output, error))
        report(&result);
    int status = result.edits != NULL;
    upgrade_finish(&result);
    project_finish(&project);
    return status;
}

const Subcommand upgrade_subcommand = {
    .name = "upgrade",
    .usage = "PROJECT -o DIR",
    .summary = "Write a copy of a project on the current harness",
    .description = "An earlier frame2c's harness may fail on newer drivers. frame2c's own commands\n"
                   "use the current one unasked; this copy is for someone who has no frame2c. It\n"
                   "has all of the project but its build folders, with your edits to the frame and\n"
                   "to meson.build. The original is not changed, and nothing is built or run.\n\n"
                   "Exits 0, 1 if edits to the harness had to be set aside in harness.old/ and\n"
                   "meson.build.old, and 2 on trouble.",
    .example = "frame2c upgrade frames/game-120 -o game-120-new",
    .options = options,
    .operands = OPERANDS_PROJECTS,
    .least = 1,
    .most = 1,
    .run = run,
};
