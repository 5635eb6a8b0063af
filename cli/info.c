#include "analysis/inspect/info.h"
#include "analysis/events/draws.h"
#include "analysis/inspect/event.h"
#include "cli/replaying.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"
#include "common/util/files.h"

#include <stdio.h>

static gboolean json, transformed;
static char *pixel, *target, *event, *mesh;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL},
    {"pixel", 0, 0, G_OPTION_ARG_FILENAME, &pixel, "List the events that changed this pixel, from the top left", "X,Y"},
    {"target", 0, 0, G_OPTION_ARG_FILENAME, &target, "With --pixel: in this image, and not in the picture", "NAME"},
    {"event", 0, 0, G_OPTION_ARG_FILENAME, &event, "Show this event's uniforms, textures, vertices and state", "N"},
    {"mesh", 0, 0, G_OPTION_ARG_FILENAME, &mesh, "With --event: write the draw's geometry there", "FILE.obj"},
    {"transformed", 0, 0, G_OPTION_ARG_NONE, &transformed, "With --mesh: as it leaves the vertex stages", NULL},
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
        return pixel_follow(history, outline, x, y, target, error);
    if (outline->exact)
        return true;
    progress_say("the frame has code that cannot be followed by reading, so it is built and run to list its events");
    return outline_run(outline, (const char *[]){NULL}, error);
}

static bool check_options(GError **error)
{
    if (pixel && event)
        return error_set(error, "--pixel and --event are two questions; give one of them.");
    if (target && !pixel)
        return error_set(error, "--target names the image of a pixel; add --pixel X,Y.");
    if (mesh && !event)
        return error_set(error, "--mesh writes one draw; add --event N.");
    if (transformed && !mesh)
        return error_set(error, "--transformed says which geometry to write; add --mesh FILE.obj.");
    return !mesh || files_can_replace(mesh, error);
}

static void show_event(const char *path, GError **error)
{
    guint64 number;
    if (!g_ascii_string_to_unsigned(event, 10, 0, UINT32_MAX, &number, NULL)) {
        error_set(error, "--event takes an event's number, from 1. `frame2c info` lists them.");
        return;
    }
    FrameOutline outline = {0};
    cJSON *data =
        outline_open(&outline, path, &replaying_options, error)
            ? draws_describe(&outline, (uint32_t)number, mesh ? &(MeshRequest){mesh, transformed} : NULL, error)
            : NULL;
    if (data)
        replaying_print(data, json ? NULL : event_print);
    outline_finish(&outline);
}

static void show_frame(const char *path, GError **error)
{
    FrameOutline outline = {0};
    PixelHistory history = {0};
    if (learn(&outline, &history, path, error)) {
        cJSON *info = info_describe(&outline);
        if (pixel)
            info_add_pixel(info, &history);
        replaying_print(info, json ? NULL : info_print);
    }
    pixel_finish(&history);
    outline_finish(&outline);
}

static int run(char **operands, GError **error)
{
    if (check_options(error))
        (event ? show_event : show_frame)(operands[0], error);
    return 0;
}

const Subcommand info_subcommand = {
    .name = "info",
    .usage = "PROJECT",
    .summary = "List a frame's events and resources, one event's data, or one pixel's history",
    .description = "An event is a draw, dispatch, clear or copy. The list comes from the project's\n"
                   "C, so it follows edits made by hand. With --pixel or --event, or where a loop\n"
                   "or an `if` was added to the frame, the project is built and run, which runs its\n"
                   "code.\n\n"
                   "Exits 0, or 2 on trouble.",
    .example = "frame2c info frames/glxgears-100\n"
               "frame2c info frames/glxgears-100 --pixel 120,80\n"
               "frame2c info frames/glxgears-100 --event 2 --mesh gear.obj",
    .options = options,
    .operands = OPERANDS_PROJECTS,
    .least = 1,
    .most = 1,
    .run = run,
};
