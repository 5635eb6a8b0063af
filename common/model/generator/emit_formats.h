/* Prints vulkan_formats.h, from the registry's description of each format. It stands alone, and has numbers for the
 * formats' names, so that a project's harness can have a copy and build with older headers. */
#pragma once

#include "common/model/generator/registry.h"

/* The registry must have formats. */
GString *emit_formats(const Registry *registry);
