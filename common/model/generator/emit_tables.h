/* Prints the tables of a resolved registry. Sizes and offsets are left to the compiler. */
#pragma once

#include "common/model/generator/registry.h"

/* API_model.c */
GString *emit_tables(const Registry *registry);
/* API_measures.c */
GString *emit_tables_of_measures(const Registry *registry);
