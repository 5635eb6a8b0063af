/* The demo runs the very commands that a user would type, and shows each before it does. */
#include "cli/subcommand.h"
#include "cli/util/installation.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define SCENE "frame2c-demo"
#define FIRST "4"
#define SECOND "8"

static char *output;

static char *quoted(const char *word)
{
    static const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_./,+";
    return word[strspn(word, plain)] ? g_shell_quote(word) : g_strdup(word);
}

static void show_command(const char *const *words)
{
    fputs("$", stdout);
    for (; *words; words++) {
        g_autofree char *word = quoted(*words);
        printf(" %s", word);
    }
    putchar('\n');
    fflush(stdout);
}

typedef struct Step {
    const char *words[10]; /* "frame2c" is this very program */
    int status;            /* that means success */
    bool quiet;            /* its standard output is shown only after a failure */
    const char *remedy;
} Step;

static bool run_step(Step step, GError **error)
{
    show_command(step.words);
    const char *name = step.words[0];
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    if (self && strcmp(name, "frame2c") == 0)
        step.words[0] = self;

    g_autofree char *printed = NULL;
    g_autoptr(GError) cause = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, (char **)step.words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, step.quiet ? &printed : NULL,
                      NULL, &status, &cause))
        return error_set(error, "%s; %s", cause->message, step.remedy);
    if (WIFEXITED(status) && WEXITSTATUS(status) == step.status)
        return true;
    fputs(printed ? printed : "", stdout);
    fflush(stdout);
    return error_set(error, "the demo stops, since %s failed; %s", name, step.remedy);
}

/* A folder of its own, so that the projects' names are known and nothing earlier is in the way. */
static char *make_folder(const char *parent, GError **error)
{
    bool can = g_mkdir_with_parents(parent, 0777) == 0;
    for (unsigned number = 1; can; number++) {
        g_autofree char *name = number == 1 ? g_strdup("demo") : g_strdup_printf("demo-%u", number);
        g_autofree char *path = g_build_filename(parent[0] == '-' ? "." : "", parent, name, NULL);
        if (mkdir(path, 0777) == 0)
            return g_steal_pointer(&path);
        can = errno == EEXIST;
    }
    error_set(error, "cannot write in %s: %s; choose another folder with --output", parent, g_strerror(errno));
    return NULL;
}

static void show_places(const char *first, const char *replay, const char *scene)
{
    g_autofree char *replay_word = quoted(replay), *scene_word = quoted(scene);
    printf("\nThe frame's calls   %s/src/frame.c\n", first);
    printf("Its shaders         %s/shaders/\n", first);
    printf("Its picture         %s/reference.png\n", first);
    printf("See it in a window  %s\n", replay_word);
    printf("Press F12 yourself  frame2c capture -- %s\n", scene_word);
}

static bool tour(const char *scene, const char *folder, GError **error)
{
    static const char doctor[] = "'frame2c doctor' says what this system lacks";
    static const char frames[] = FIRST "," SECOND;
    g_autofree char *first = g_build_filename(folder, SCENE "-" FIRST, NULL);
    g_autofree char *second = g_build_filename(folder, SCENE "-" SECOND, NULL);
    g_autofree char *build = g_build_filename(first, "build", NULL);
    g_autofree char *replay = g_build_filename(build, "replay", NULL);
    const struct {
        const char *title;
        Step step;
    } steps[] = {
        {"1. Capture two frames of a running program\n",
         {{"frame2c", "capture", "-o", folder, "--frame", frames, "--", scene, SECOND}, .remedy = doctor}},
        {"\n2. Build the first, which is now a C project\n",
         {{"meson", "setup", build, first}, .quiet = true, .remedy = doctor}},
        {"", {{"meson", "compile", "-C", build}, .quiet = true, .remedy = doctor}},
        {"\n3. Check that it draws the program's own pixels\n",
         {{replay, "--headless", "--check"}, .remedy = "'frame2c verify' on the project measures the difference"}},
        {"\n4. See what changed between the two frames\n",
         {{"frame2c", "diff", first, second}, .status = 1, .remedy = doctor}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        fputs(steps[i].title, stdout);
        if (!run_step(steps[i].step, error))
            return false;
    }
    show_places(first, replay, scene);
    return true;
}

static int run(char **operands, GError **error)
{
    (void)operands;
    g_autofree char *scene = installation_find("demo/" SCENE, DEMO_FOLDER "/" SCENE, error);
    g_autofree char *folder = scene ? make_folder(output ? output : "frames", error) : NULL;
    return folder && tour(scene, folder, error) ? 0 : EXIT_TROUBLE;
}

const Subcommand demo_subcommand = {
    .name = "demo",
    .summary = "Capture, build, check and diff a scene that comes with frame2c",
    .description = "Runs a small OpenGL scene, in a window if there is a display, and captures two\n"
                   "of its frames into a new folder, DIR/demo. Builds the first, checks its pixels,\n"
                   "compares it with the second, and says where everything is.\n"
                   "\n"
                   "Exits 0, or 2 if a step fails.",
    .example = "frame2c demo",
    .options =
        (const GOptionEntry[]){
            {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Where the demo folder goes (default ./frames)", "DIR"},
            {0},
        },
    .run = run,
};
