#include "cli/run/supervisor.h"
#include "cli/subcommand.h"
#include "cli/util/progress.h"

#include <cJSON.h>
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

static void print_overview(FILE *out)
{
    fprintf(out, "Usage:\n  frame2c COMMAND [OPTION...]\n\n%s\n\nCommands:\n", subcommands_summary);
    for (const Subcommand *const *each = subcommands; *each; each++)
        fprintf(out, "  %-9s %s\n", (*each)->name, (*each)->summary);
    fputs("\nOptions:\n"
          "  -h, --help    Show this, or after a command, its options\n"
          "  --version     Show the version\n"
          "\nExample:\n"
          "  frame2c capture --frame 100 --exit -- glxgears\n"
          "  frame2c verify frames/glxgears-100\n",
          out);
}

static const Subcommand *find_subcommand(const char *name)
{
    for (const Subcommand *const *each = subcommands; *each; each++)
        if (strcmp((*each)->name, name) == 0)
            return *each;
    return NULL;
}

static char *closing_help(const Subcommand *command)
{
    GString *text = g_string_new(command->description);
    g_string_append(text, "\n\nExample:\n");
    g_auto(GStrv) lines = g_strsplit(command->example, "\n", 0);
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "  %s\n", *line);
    g_string_truncate(text, text->len - 1);
    return g_string_free(text, FALSE);
}

/* Prints the help and exits if that is asked for. */
static bool parse(const Subcommand *command, char **arguments, char ***operands, GError **error)
{
    g_autofree char *name = g_strconcat("frame2c ", command->name, NULL);
    g_autofree char *closing = closing_help(command);
    g_set_prgname(name);

    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, operands, NULL, command->usage},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, closing);
    g_option_context_set_strict_posix(context, command->operands == OPERANDS_COMMAND);
    if (command->options)
        g_option_context_add_main_entries(context, command->options, NULL);
    g_option_context_add_main_entries(context, rest, NULL);

    g_auto(GStrv) words = g_strdupv(arguments);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse_strv(context, &words, &cause))
        return error_set(error, "%s; see '%s --help'", cause->message, name);

    if (!*operands)
        *operands = g_new0(char *, 1);
    unsigned count = g_strv_length(*operands);
    if (count < command->least || count > command->most)
        return error_set(error, "too %s arguments; the usage is '%s [OPTION...]%s%s'",
                         count < command->least ? "few" : "many", name, command->usage ? " " : "",
                         command->usage ? command->usage : "");
    return true;
}

static void flush_output(GError **error)
{
    bool failed = ferror(stdout);
    /* The cause of an earlier failure is gone from errno, and one more write brings it back. */
    if (failed)
        putchar('\n');
    errno = EIO;
    if (fflush(stdout) != 0 || failed)
        error_set(error, "cannot write to standard output: %s", g_strerror(errno));
}

static int run(const Subcommand *command, char **arguments)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) operands = NULL;
    bool runs = parse(command, arguments, &operands, &error) &&
                (command->operands != OPERANDS_PROJECTS || supervisor_start(&error));
    int status = runs ? command->run(operands, &error) : 0;
    progress_clear();
    if (!error)
        flush_output(&error);
    if (!error)
        return status;
    progress_say("%s", error->message);
    return command->trouble ? command->trouble : EXIT_TROUBLE;
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers are read and written the same way in every locale. */
    setlocale(LC_CTYPE, "");
    /* cJSON would leave out, without a word, what it has no memory for. */
    cJSON_InitHooks(&(cJSON_Hooks){g_malloc, g_free});

    if (argc < 2) {
        print_overview(stderr);
        return EXIT_TROUBLE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("frame2c " FRAME2C_VERSION);
        return 0;
    }
    bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        print_overview(stdout);
        return 0;
    }

    const char *name = argv[help ? 2 : 1];
    const Subcommand *command = find_subcommand(name);
    if (!command) {
        progress_say("there is no command '%s'; 'frame2c --help' lists them", name);
        return EXIT_TROUBLE;
    }
    return run(command, help ? (char *[]){argv[2], "--help", NULL} : argv + 1);
}
