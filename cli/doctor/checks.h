/* The checks of `frame2c doctor`. Each prints its lines on standard output. */
#pragma once

#include <glib.h>

typedef struct Findings {
    unsigned notes, problems;
} Findings;

void checks_drivers(Findings *findings);
void checks_display(Findings *findings);
void checks_build_tools(Findings *findings);
void checks_program(Findings *findings, const char *name);
