#include "analysis/reduce/reduce.h"
#include "cli/replaying.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"
#include "common/util/folder.h"
#include "common/util/text.h"

#include <stdio.h>

static char *output, *pixel, *event, *test;
static int budget_s = REDUCE_DEFAULT_BUDGET_S;

static const GOptionEntry options[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where the new project goes", "DIR"},
    {"pixel", 0, 0, G_OPTION_ARG_FILENAME, &pixel, "Keep the value of this pixel, from the top left", "X,Y"},
    {"event", 0, 0, G_OPTION_ARG_FILENAME, &event, "Keep this event, and its target as it leaves it", "N"},
    {"test", 0, 0, G_OPTION_ARG_FILENAME, &test, "Keep this shell command exiting 0", "COMMAND"},
    {"budget", 0, 0, G_OPTION_ARG_INT, &budget_s, "Search for about this long at most (default 600)", "SECONDS"},
    REPLAYING_OPTIONS,
    {0},
};

static bool read_goal(ReduceGoal *goal, GError **error)
{
    if (!!pixel + !!event + !!test != 1)
        return error_set(error, "say what to keep with one of --pixel X,Y, --event N and --test COMMAND.");
    if (!output || !*output)
        return error_set(error, "name a folder for the new project with -o.");
    if (test && !*test)
        return error_set(error, "--test is empty, and would hold of any project. Give it a command.");
    if (budget_s < 1)
        return error_set(error, "--budget takes a number of seconds from 1.");
    guint64 number = 0;
    if (event && !g_ascii_string_to_unsigned(event, 10, 1, UINT32_MAX, &number, NULL))
        return error_set(error, "--event takes an event's number, from 1. `frame2c info` lists them.");
    *goal = (ReduceGoal){.test = test, .event = (uint32_t)number};
    return !pixel || replaying_read_pixel(pixel, &goal->x, &goal->y, error);
}

static void print_result(const ReduceResult *result)
{
    const ReduceSize *before = &result->before, *after = &result->after;
    g_autofree char *shown = text_printable(output);
    g_autofree char *was = g_format_size(before->bytes), *is = g_format_size(after->bytes);
    progress_clear();
    printf("%s, after %u trials:\n  events   %zu -> %zu\n  calls    %zu -> %zu\n  objects  %zu -> %zu\n"
           "  size     %s -> %s (src, shaders and blobs)\n",
           shown, result->trials, before->events, after->events, before->calls, after->calls, before->objects,
           after->objects, was, is);
    puts(result->assets->len ? "These assets remain:" : "No shader or blob remains.");
    for (guint i = 0; i < result->assets->len; i++) {
        g_autofree char *name = text_printable(result->assets->pdata[i]);
        g_autofree char *size = g_format_size(folder_size(output, result->assets->pdata[i]));
        printf("  %-48s %s\n", name, size);
    }
    puts("README.md, manifest.json and meson.build still name the program, and src/ has its labels.");
    fflush(stdout);
}

static int conclude(const ReduceResult *result)
{
    print_result(result);
    if (test && !result->after.events)
        progress_say("the test holds with no event at all; check that it tests what you mean");
    if (result->interrupted)
        progress_say("interrupted: this is the best result so far. Reduce it again to go on.");
    else if (result->exhausted)
        progress_say("the search stopped early, so more might go. Reduce the result again, or raise --budget.");
    if (result->caveat)
        progress_say("the result is in doubt: %s", result->caveat);
    return result->interrupted || result->caveat;
}

static int run(char **operands, GError **error)
{
    ReduceGoal goal;
    FrameOutline outline = {0};
    ReduceResult result = {0};
    bool reduced = read_goal(&goal, error) && reduce_check_output(operands[0], output, error) &&
                   outline_open(&outline, operands[0], &replaying_options, error) &&
                   reduce_project(&result, &outline, &goal, output, (unsigned)budget_s, error);
    int status = reduced ? conclude(&result) : EXIT_TROUBLE;
    reduce_finish(&result);
    outline_finish(&outline);
    return status;
}

const Subcommand reduce_subcommand = {
    .name = "reduce",
    .usage = "PROJECT -o DIR (--pixel X,Y | --event N | --test COMMAND)",
    .summary = "Write the smallest project that keeps a pixel, an event's output or a test true",
    .description = "Removes events, then state, objects, shaders and blobs, and zeroes the parts of\n"
                   "blobs that do not matter. The original is not changed. Ctrl-C writes the best\n"
                   "result so far. Building a project runs its code.\n\n"
                   "A test runs through sh in a copy of each candidate, where build/replay is\n"
                   "already built, and must exit 0 while the fault is still there. FRAME2C_PROJECT\n"
                   "and FRAME2C_REPLAY hold the two paths. A trial may take ten times as long as\n"
                   "the original did, or as long as --timeout says.\n\n"
                   "Exits 0 once the result is built and meets the goal, 1 if it was written but\n"
                   "interrupted or in doubt, and 2 on trouble.",
    .example = "frame2c reduce frames/game-120 -o small --pixel 412,300\n"
               "frame2c reduce frames/game-120 -o crash --test 'build/replay --headless; test $? = 139'",
    .options = options,
    .operands = OPERANDS_PROJECTS,
    .least = 1,
    .most = 1,
    .run = run,
};
