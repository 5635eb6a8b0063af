/* A subcommand of frame2c, as data: --help, the man page and bash completion are all made from these tables. */
#pragma once

#include "common/util/error.h"

/* What the operands name, for completion. */
typedef enum Operands {
    OPERANDS_NONE,
    OPERANDS_PROJECTS,
    OPERANDS_COMMAND, /* a program and its arguments: options end where it begins */
    OPERANDS_PID,
} Operands;

/* The status after bad usage or an error, as of diff(1), unless a subcommand has its own. */
enum { EXIT_TROUBLE = 2 };

typedef struct Subcommand {
    const char *name;
    const char *usage;       /* the operands as --help shows them: "A B" */
    const char *summary;     /* one line, with no full stop */
    const char *description; /* paragraphs of plain text, in lines of under 80 columns, exit statuses included */
    const char *example;     /* one or more command lines */
    /* May be null. Take text as G_OPTION_ARG_FILENAME, which keeps its bytes. Completion goes by arg_description:
     * "DIR" and "PROJECT" offer folders, "FILE..." offers files, and "a|b" offers those words. */
    const GOptionEntry *options;
    Operands operands;
    unsigned least, most; /* operands; G_MAXUINT for any number */
    int trouble;          /* replaces EXIT_TROUBLE if it is not 0 */
    /* Gets the operands, which end with null, and returns the exit status. If it sets the error, that is printed and
     * the status is the one for trouble, whatever was returned. */
    int (*run)(char **operands, GError **error);
} Subcommand;

/* In the order of --help; ends with null. */
extern const Subcommand *const subcommands[];

/* What frame2c is, in one line. */
extern const char subcommands_summary[];
