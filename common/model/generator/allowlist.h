/* Which versions and extensions a program is offered. One is hidden if a rule says so, if the headers that projects
 * build with lack it, if it has a command that cannot be replayed, or if it depends on one that is hidden. A rule that
 * calls it needed or offered overrides all that. */
#pragma once

#include "common/model/generator/registry.h"

/* Sets Provider.hidden. Call once the registry is resolved. */
void allowlist_settle(Registry *registry);
/* Whether there is a name in this list, which spaces part, and none of them is offered. */
bool allowlist_hides_all(const Registry *registry, const char *providers);
