/* What a program's file says about capturing it. Strings that are returned are the caller's. */
#pragma once

#include "common/util/error.h"

/* As a shell has them. */
enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

/* The path that running `name` would use. If there is none, *status is one of those above. */
char *program_find(const char *name, int *status, GError **error);
/* Why the hook cannot be loaded into it, with the remedy, to follow its name in a sentence; else null. */
char *program_obstacle(const char *path);
/* The sandbox that it is or starts, if it is one that is known; else null. */
const char *program_sandbox(const char *path);
