/* Runs libclang on one file, and keeps its definitions as nodes. */
#pragma once

#include "analysis/reader/syntax.h"

/* Any thread. On failure sets unit->failure. */
void parse_file(ParsedFile *unit, const Project *project);
/* Frees all but the arena. */
void parse_finish(ParsedFile *unit);
