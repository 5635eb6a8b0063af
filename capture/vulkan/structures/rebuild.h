/* Records builds for a replay to repeat, with their inputs as the store has them. Where such a build has the address of
 * an input, the spool has a key (step.h), and a later call gives the input with that key as its result. */
#pragma once

#include "capture/vulkan/structures/structure.h"

/* Has the set-up build the structure as the frame found it, and those that its instances name. One that cannot be built
 * is warned of and left empty. Repeats do nothing. */
void rebuild_first(LayerStructure *structure);
/* Warns if the step is repeated without a part of it. */
void rebuild_warn_of_extension(const StructureStep *step);
/* Records the instances of one of the frame's own runs, which has finished. */
void rebuild_record_instances(const StructureRun *run);
