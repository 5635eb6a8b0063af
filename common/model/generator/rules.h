/* Applies a rules file; docs/internals/model.md has the syntax. A rule that is malformed, or that matches nothing and
 * is not marked optional, ends the generator with its file and line. */
#pragma once

#include "common/model/generator/registry.h"

/* Call once all XML is read and aliases are linked. */
void rules_apply(Registry *registry, const char *rules_path);
