/* Starts the modules of this folder. */
#include "core/api.h"
#include "gl/blocks.h"
#include "gl/buffer_textures.h"
#include "gl/contexts.h"
#include "gl/shaders.h"

static void check_alignments(void)
{
    harness_blocks_check_alignments();
    harness_buffer_textures_check_alignment();
}

void harness_api_open(int device)
{
    harness_display_open(device);
    harness_shaders_track();
    harness_contexts.on_first_use = check_alignments;
}
