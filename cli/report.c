#include "analysis/inspect/report.h"
#include "cli/replaying.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"
#include "common/util/files.h"

static char *output;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The page to write", "FILE.html"},
    REPLAYING_OPTIONS,
    {0},
};

static int run(char **operands, GError **error)
{
    if (!output || !*output)
        return error_set(error, "name the page to write with -o, such as -o frame.html.");
    FrameOutline outline = {0};
    if (files_can_replace(output, error) && outline_open(&outline, operands[0], &replaying_options, error) &&
        report_write(&outline, output, error))
        progress_say("wrote %s", output);
    outline_finish(&outline);
    return 0;
}

const Subcommand report_subcommand = {
    .name = "report",
    .usage = "PROJECT -o FILE.html",
    .summary = "Write one HTML page to step through a frame in",
    .description = "The page lists the events by pass, on a timeline of their cost, and shows the\n"
                   "target after the chosen event, with its state, textures, shaders and line of C.\n"
                   "It needs no other file and no network. Building a project runs its code.\n\n"
                   "Exits 0, or 2 on trouble.",
    .example = "frame2c report frames/game-120 -o game.html",
    .options = options,
    .operands = OPERANDS_PROJECTS,
    .least = 1,
    .most = 1,
    .run = run,
};
