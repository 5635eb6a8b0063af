/* completion completion.bash: prints that script, then the function that tells it what the subcommands take. */
#include "cli/subcommand.h"

#include <stdio.h>
#include <string.h>

/* By the convention of Subcommand.options. */
static const char *argument_kind(const GOptionEntry *option)
{
    const char *text = option->arg_description;
    if (!text)
        return "flag";
    if (strcmp(text, "DIR") == 0 || strcmp(text, "PROJECT") == 0)
        return "folder";
    if (g_str_has_prefix(text, "FILE"))
        return "file";
    return strchr(text, '|') ? text : "text";
}

static void put_command(const Subcommand *command)
{
    static const char *const operand_kinds[] = {[OPERANDS_NONE] = "text",
                                                [OPERANDS_PROJECTS] = "folder",
                                                [OPERANDS_COMMAND] = "command",
                                                [OPERANDS_PID] = "pid"};
    printf("    %s)\n        operands=%s\n        takes=([--help]=flag", command->name,
           operand_kinds[command->operands]);
    for (const GOptionEntry *option = command->options; option && option->long_name; option++) {
        if (option->flags & G_OPTION_FLAG_HIDDEN)
            continue;
        g_autofree char *kind = g_shell_quote(argument_kind(option));
        printf(" [--%s]=%s", option->long_name, kind);
        if (option->short_name)
            printf(" [-%c]=%s", option->short_name, kind);
    }
    puts(")\n        ;;");
}

int main(int argc, char **argv)
{
    g_autofree char *script = NULL;
    if (argc != 2 || !g_file_get_contents(argv[1], &script, NULL, NULL)) {
        fputs("completion: cannot read the script\n", stderr);
        return 1;
    }
    printf("%s\n_frame2c_describe() {\n    commands='", script);
    for (const Subcommand *const *each = subcommands; *each; each++)
        printf("%s ", (*each)->name);
    puts("--help --version'\n    case $1 in");
    for (const Subcommand *const *each = subcommands; *each; each++)
        put_command(*each);
    puts("    esac\n}");
    return fflush(stdout) != 0;
}
