/* Decides each field's type and shape, and which commands cannot be supported. */
#pragma once

#include "common/model/generator/registry.h"

/* Call once, after the last rule. */
void resolve_registry(Registry *registry);
/* The type with that group or class, either of which may be null; made if it is not there. */
const Variant *resolve_variant(Registry *registry, const char *type, const char *group_name, const char *class_name);
