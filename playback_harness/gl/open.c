/* Starts the modules of this folder. */
#include "core/api.h"
#include "gl/blocks.h"
#include "gl/contexts.h"
#include "gl/shaders.h"

void harness_api_open(int device)
{
    harness_display_open(device);
    harness_shaders_track();
    harness_contexts.on_first_use = harness_blocks_check_alignments;
}
