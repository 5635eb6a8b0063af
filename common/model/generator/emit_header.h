/* Prints the headers of a resolved registry. */
#pragma once

#include "common/model/generator/registry.h"

/* API_model.h. With an `include`, it takes the API's own declarations from that; else it prints them. */
GString *emit_header(const Registry *registry, const char *include);
/* API_measures.h */
GString *emit_header_of_measures(const Registry *registry);
