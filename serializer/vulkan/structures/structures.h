/* Leaves the storage and scratch of acceleration structures to the harness.
 *
 * Each structure is created with room for every build that can reach it, or just built if there is only the set-up's.
 * Barriers on the program's storage and scratch become barriers on all memory, and those buffers are left out. */
#pragma once

#include "serializer/capture.h"

/* After build_inputs_place(), and once addresses name their buffers. */
void structures_prepare(Capture *capture);
/* After that. */
bool structures_is_top_level(Object *structure);
