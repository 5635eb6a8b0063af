/* A build-time program: prints the commands that the harness intercepts while it watches events, for
 * playback_harness/inspect/gl/draws.c and targets.c. */
#include "gl_model.h"

#include <stdio.h>
#include <string.h>

/* Each parameter through a format that takes its type and then its name, with a separator between them. */
static void print_parameters(const Command *command, uint32_t first, const char *format, const char *separator)
{
    for (uint32_t i = first; i < command->parameter_count; i++) {
        fputs(i ? separator : "", stdout);
        printf(format, command->arguments.fields[i].c_type, command->arguments.fields[i].name);
    }
}

static const char *parameter_or_zero(const Command *command, const char *name)
{
    for (uint32_t i = 0; i < command->parameter_count; i++)
        if (!strcmp(command->arguments.fields[i].name, name))
            return name;
    return "0";
}

static bool is_watched_as(const Command *command, const char *kind)
{
    const char *watched = model_attribute(command, ATTRIBUTE_watched);
    return watched && !strcmp(watched, kind);
}

static void print_draw(const Command *command)
{
    bool has_mode = is_watched_as(command, "primitive");
    printf("DRAW(%s, %s, {", command->name, has_mode ? "true" : "false");
    print_parameters(command, 0, "%s %s;", " ");
    fputs(has_mode ? "}, (mode" : "}, (", stdout);
    print_parameters(command, has_mode, "%.0ssaved->%s", ", ");
    fputs("), ", stdout);
}

int main(void)
{
    puts("/* Made from the registry. DRAW(command, has a mode, its parameters as members, the call from a copy of "
         "them, the\n"
         " * call, the parameters). UPLOAD(command, texture, target, unit, the call, the parameters). */");
    for (const Command *command = gl_api.commands; command < gl_api.commands + gl_api.command_count; command++) {
        bool draws = command->traits & TRAIT_draws && command->parameter_count;
        if (!(draws || is_watched_as(command, "upload")) || command->support == SUPPORT_UNSUPPORTED || command->hidden)
            continue;
        printf("#if defined %s && defined %s\n", draws ? "DRAW" : "UPLOAD", command->name);
        if (draws)
            print_draw(command);
        else
            printf("UPLOAD(%s, %s, %s, %s, ", command->name, parameter_or_zero(command, "texture"),
                   parameter_or_zero(command, "target"), parameter_or_zero(command, "texunit"));
        putchar('(');
        print_parameters(command, 0, "%.0s%s", ", ");
        fputs("), ", stdout);
        print_parameters(command, 0, "%s %s", ", ");
        puts(")\n#endif");
    }
    return ferror(stdout) != 0;
}
