#include "cli/doctor/checks.h"
#include "cli/subcommand.h"

#include <stdio.h>

static int run(char **operands, GError **error)
{
    (void)error;
    Findings findings = {0};
    checks_drivers(&findings);
    checks_display(&findings);
    checks_build_tools(&findings);
    if (operands[0])
        checks_program(&findings, operands[0]);

    if (findings.problems)
        puts("\nCapture would not work until each problem is mended.");
    else
        puts(findings.notes ? "\nCapture would work, but see each note." : "\nCapture would work.");
    return findings.problems ? 1 : 0;
}

const Subcommand doctor_subcommand = {
    .name = "doctor",
    .usage = "[PROGRAM]",
    .summary = "Check that this machine, and a program, can be captured",
    .description = "It tries the hook, the layer, the drivers and the display, looks for what\n"
                   "projects need to build, and reads PROGRAM without running it. A problem stops\n"
                   "a capture, and a note does not. Each comes with its remedy.\n"
                   "\n"
                   "The exit status is 0 if capture would work, and 1 if not.",
    .example = "frame2c doctor glxgears",
    .operands = OPERANDS_COMMAND,
    .most = G_MAXUINT,
    .run = run,
};
