/* The checks of `frame2c doctor`. Each prints its lines on standard output. */
#pragma once

#include <glib.h>

typedef struct Findings {
    unsigned notes, problems;
} Findings;

void check_drivers(Findings *findings);
void check_display(Findings *findings);
void check_build_tools(Findings *findings);
void check_program(Findings *findings, const char *name);
