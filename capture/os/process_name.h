/* What this process is called. Any thread may call these. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* The last part of the program's path, be it a Unix or a Windows one. */
void process_name_get(char *name, size_t size);
/* The name that Mesa has been told to choose its workarounds by instead, or null. */
const char *process_name_given_to_mesa(void);
/* Whether the first, the executable's file or the name that ps shows is `wanted`. An ending of ".exe" may be left out.
 */
bool process_name_matches(const char *wanted);
