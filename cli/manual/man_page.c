/* Prints frame2c.1, from the tables that --help is made from. */
#include "cli/subcommand.h"

#include <stdio.h>

static const struct {
    const char *name, *meaning;
} VARIABLES[] = {
    {"CC", "The compiler that projects are built with."},
    {"NO_COLOR", "If it is not empty, diff prints no colour."},
    {"TMPDIR", "Where projects are built and replayed."},
    {"FRAME2C_RUN, FRAME2C_VULKAN",
     "Set by capture for the program, which it also gives longer LD_PRELOAD, XDG_DATA_DIRS and ASAN_OPTIONS."},
    {"FRAME2C_NO_VULKAN", "If it is set, the Vulkan layer stays out of the process."},
    {"FRAME2C_PROJECT, FRAME2C_REPLAY", "Set by reduce for a test: the candidate's folder, and its replay."},
};

/* Options and paths must survive being copied from the page, so nothing is left for roff to prettify. */
static void put_text(const char *text)
{
    for (const char *at = text; *at; at++) {
        const char *escape = *at == '\\' ? "\\e" : *at == '-' ? "\\-" : *at == '\'' ? "\\(aq" : NULL;
        if (*at == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", stdout);
        if (escape)
            fputs(escape, stdout);
        else
            putchar(*at);
    }
}

static void put(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    put_text(text ? text : "");
    fputs(after, stdout);
}

static void put_paragraphs(const char *text)
{
    g_auto(GStrv) paragraphs = g_strsplit(text, "\n\n", 0);
    for (char **each = paragraphs; *each; each++)
        put(".PP\n", *each, "\n");
}

static void put_usage(const Subcommand *command)
{
    printf("\\fBframe2c %s\\fR%s", command->name, command->options ? " [\\fIOPTION\\fR...]" : "");
    put(" \\fI", command->usage, "\\fR\n");
}

static void put_option(const GOptionEntry *option)
{
    puts(".TP");
    if (option->short_name)
        printf("\\fB\\-%c\\fR, ", option->short_name);
    put("\\fB\\-\\-", option->long_name, "\\fR");
    put(" \\fI", option->arg_description, "\\fR\n");
    put("", option->description, "\n");
}

static void put_command(const Subcommand *command)
{
    printf(".SS frame2c %s\n", command->name);
    put("", command->summary, ".\n");
    put_paragraphs(command->description);
    for (const GOptionEntry *option = command->options; option && option->long_name; option++)
        if (!(option->flags & G_OPTION_FLAG_HIDDEN))
            put_option(option);
    put(".PP\nExample:\n.RS 4\n.EX\n", command->example, "\n.EE\n.RE\n");
}

int main(void)
{
    puts(".TH FRAME2C 1 \"\" \"frame2c " FRAME2C_VERSION "\" \"User Commands\"\n.nh\n.ad l");
    put(".SH NAME\nframe2c \\- ", subcommands_summary, "\n");
    puts(".SH SYNOPSIS\n.nf");
    for (const Subcommand *const *each = subcommands; *each; each++)
        put_usage(*each);
    puts("\\fBframe2c\\fR [\\fICOMMAND\\fR] \\fB\\-\\-help\\fR\n\\fBframe2c \\-\\-version\\fR\n.fi\n.SH COMMANDS");
    for (const Subcommand *const *each = subcommands; *each; each++)
        put_command(*each);
    puts(".SH ENVIRONMENT");
    for (size_t i = 0; i < G_N_ELEMENTS(VARIABLES); i++) {
        put(".TP\n.B ", VARIABLES[i].name, "\n");
        put("", VARIABLES[i].meaning, "\n");
    }
    put(".SH SEE ALSO\n", "A project's README.md and build/replay --help; the manual, in share/doc/frame2c/.", "\n");
    return fflush(stdout) != 0;
}
