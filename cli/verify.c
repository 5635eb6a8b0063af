#include "analysis/replay/verify.h"
#include "cli/replaying.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"
#include "common/util/files.h"
#include "common/util/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static gboolean json;
static int tolerance, loops = 1;
static gint64 max_pixels;
static char *diff_image;

static const GOptionEntry options[] = {
    {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL},
    {"tolerance", 0, 0, G_OPTION_ARG_INT, &tolerance, "Let each channel be out by this much of 255", "LEVELS"},
    {"max-pixels", 0, 0, G_OPTION_ARG_INT64, &max_pixels, "Let this many pixels be out by more", "N"},
    {"diff-image", 0, 0, G_OPTION_ARG_FILENAME, &diff_image, "Write a PNG that marks the differing pixels", "FILE"},
    {"loop", 0, 0, G_OPTION_ARG_INT, &loops, "Compare the last of this many frames (default 1)", "N"},
    REPLAYING_OPTIONS,
    {0},
};

static void print_pictures(const Verdict *verdict)
{
    const Picture *reference = &verdict->reference, *replayed = &verdict->replayed;
    const PictureDifference *found = &verdict->difference;
    if (reference->width != replayed->width || reference->height != replayed->height)
        printf("the replay is %ux%u and the reference %ux%u\n", replayed->width, replayed->height, reference->width,
               reference->height);
    else if (found->pixels)
        printf("%" PRIu64 " of %" PRIu64 " pixels are out by up to %u, between %u,%u and %u,%u\n", found->pixels,
               (uint64_t)reference->width * reference->height, found->largest, found->left, found->top, found->right,
               found->bottom);
    else if (found->largest)
        printf("no pixel is out by more than %u\n", found->largest);
    else
        printf("all %ux%u pixels match\n", reference->width, reference->height);
}

static void print_verdict(const Project *project, const Verdict *verdict)
{
    progress_clear();
    printf("%s: %s: ", project->shown, verdict->same ? "same" : "different");
    if (verdict->checked) {
        g_auto(GStrv) lines = g_strsplit(verdict->checked, "\n", -1);
        puts("compared by checksum, with no tolerance");
        for (char **line = lines; **line; line++)
            printf("  %s\n", *line);
    } else {
        print_pictures(verdict);
    }
    if (verdict->same)
        return;
    g_autofree char *captured_on = text_printable(project->renderer);
    if (verdict->renderer && !strstr(verdict->renderer, captured_on))
        printf("  captured on %s, replayed on %s\n", captured_on, verdict->renderer);
    if (verdict->advice)
        printf("  %s\n", verdict->advice);
    for (guint i = 0; i < project->warnings->len; i++) {
        const ProjectWarning *warning = &g_array_index(project->warnings, ProjectWarning, i);
        g_autofree char *code = text_printable(warning->code);
        g_autofree char *message = text_printable(warning->message);
        printf("  the capture warned: %s [%s]\n", message, code);
    }
}

static void add_verdict(cJSON *entry, const Verdict *verdict)
{
    cJSON_AddStringToObject(entry, "renderer", verdict->renderer ? verdict->renderer : "");
    cJSON_AddStringToObject(entry, "compared", verdict->checked ? "checksums" : "picture");
    if (verdict->checked)
        return;
    cJSON_AddNumberToObject(entry, "width", verdict->replayed.width);
    cJSON_AddNumberToObject(entry, "height", verdict->replayed.height);
    cJSON_AddNumberToObject(entry, "differing_pixels", (double)verdict->difference.pixels);
    cJSON_AddNumberToObject(entry, "largest_difference", verdict->difference.largest);
}

static bool write_diff_image(const Verdict *verdict, GError **error)
{
    if (verdict->checked) {
        progress_say("no difference image: the project has no reference.png");
        return true;
    }
    Picture heat = picture_heat_map(&verdict->reference, &verdict->replayed, (unsigned)tolerance);
    g_autoptr(GBytes) png = picture_encode(&heat);
    picture_finish(&heat);
    return files_replace(diff_image, g_bytes_get_data(png, NULL), g_bytes_get_size(png), error);
}

/* Trouble with one project does not hide the results of the others. */
static int verify_one(const char *path, cJSON *entries)
{
    VerifyOptions wanted = {replaying_options, (unsigned)tolerance, (uint64_t)max_pixels, (unsigned)loops};
    Project project;
    Verdict verdict = {0};
    g_autoptr(GError) error = NULL;
    bool done = project_open(&project, path, &error) && verify_project(&verdict, &project, &wanted, &error) &&
                (!diff_image || write_diff_image(&verdict, &error));
    int status = done ? !verdict.same : EXIT_TROUBLE;

    cJSON *entry = cJSON_CreateObject();
    cJSON_AddItemToArray(entries, entry);
    cJSON_AddStringToObject(entry, "project", project.shown);
    cJSON_AddStringToObject(entry, "result", (const char *[]){"same", "different", "trouble"}[status]);
    if (done) {
        add_verdict(entry, &verdict);
        if (!json)
            print_verdict(&project, &verdict);
    } else {
        cJSON_AddStringToObject(entry, "error", error->message);
        progress_say("%s", error->message);
    }
    fflush(stdout);
    verify_finish(&verdict);
    project_finish(&project);
    return status;
}

static bool check_options(char **operands, GError **error)
{
    if (tolerance < 0 || tolerance > 255)
        return error_set(error, "--tolerance takes a number of levels from 0 to 255.");
    if (max_pixels < 0)
        return error_set(error, "--max-pixels takes a number from 0.");
    if (loops < 1)
        return error_set(error, "--loop takes a number from 1.");
    if (diff_image && operands[1])
        return error_set(error, "--diff-image has room for one project. Verify them one at a time.");
    return !diff_image || files_can_replace(diff_image, error);
}

static int run(char **operands, GError **error)
{
    if (!check_options(operands, error))
        return EXIT_TROUBLE;
    cJSON *result = cJSON_CreateObject(), *entries = cJSON_CreateArray();
    int worst = 0;
    for (; *operands && !process_interrupted(); operands++) {
        int status = verify_one(*operands, entries);
        worst = MAX(worst, status);
    }
    worst = process_interrupted() ? EXIT_TROUBLE : worst;
    cJSON_AddBoolToObject(result, "same", worst == 0);
    cJSON_AddItemToObject(result, "projects", entries);
    if (json)
        replaying_print_json(result);
    else
        cJSON_Delete(result);
    return worst;
}

const Subcommand verify_subcommand = {
    .name = "verify",
    .usage = "PROJECT...",
    .summary = "Build and replay projects, and compare each with its reference",
    .description = "Builds each project in a temporary folder, replays it with no window, and\n"
                   "compares the picture with reference.png. A project that has none is compared\n"
                   "by its checksums. Building a project runs its code.\n\n"
                   "Exits 0 if all are the same, 1 if any differs, and 2 on trouble.",
    .example = "frame2c verify frames/glxgears-100\n"
               "frame2c verify frames/glxgears-100 --tolerance 2 --diff-image diff.png",
    .options = options,
    .operands = OPERANDS_PROJECTS,
    .least = 1,
    .most = G_MAXUINT,
    .run = run,
};
