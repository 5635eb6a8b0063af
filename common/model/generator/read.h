/* Reads a registry. gl.xml and vk.xml are dialects of one schema, and pseudo.xml may use either. */
#pragma once

#include "common/model/generator/registry.h"

/* Adds to what has been read. The commands and types of a `pseudo` file are ours, and need no header. */
void read_registry(Registry *registry, const char *xml_path, bool pseudo);
