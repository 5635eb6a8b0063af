#include "analysis/inspect/info.h"
#include "cli/replaying.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"

#include <stdio.h>

static gboolean json;
static char *pixel;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL},
    {"pixel", 0, 0, G_OPTION_ARG_FILENAME, &pixel, "List the events that changed this pixel, from the top left", "X,Y"},
    REPLAYING_OPTIONS,
    {0},
};

static bool learn(FrameOutline *outline, PixelHistory *history, const char *path, GError **error)
{
    uint32_t x = 0, y = 0;
    if ((pixel && !replaying_read_pixel(pixel, &x, &y, error)) ||
        !outline_open(outline, path, &replaying_options, error))
        return false;
    if (pixel)
        return pixel_follow(history, outline, x, y, NULL, error);
    if (outline->exact)
        return true;
    progress_say("the frame has code that cannot be followed by reading, so it is built and run to list its events");
    return outline_run(outline, (const char *[]){NULL}, error);
}

static int run(char **operands, GError **error)
{
    FrameOutline outline = {0};
    PixelHistory history = {0};
    if (learn(&outline, &history, operands[0], error)) {
        cJSON *info = info_describe(&outline);
        if (pixel)
            info_add_pixel(info, &history);
        replaying_print(info, json ? NULL : info_print);
    }
    pixel_finish(&history);
    outline_finish(&outline);
    return 0;
}

const Subcommand info_subcommand = {
    .name = "info",
    .usage = "PROJECT",
    .summary = "List a frame's passes, events, resources and warnings, or one pixel's history",
    .description = "An event is a draw, dispatch, clear or copy. The list comes from the project's\n"
                   "C, so it follows edits made by hand. With --pixel, or where a loop or an `if`\n"
                   "was added to the frame, the project is built and run, which runs its code.\n\n"
                   "Exits 0, or 2 on trouble.",
    .example = "frame2c info frames/glxgears-100\n"
               "frame2c info frames/glxgears-100 --pixel 120,80",
    .options = options,
    .operands = OPERANDS_PROJECTS,
    .least = 1,
    .most = 1,
    .run = run,
};
