/* The little that the serializer reads from SPIR-V. Any bytes are safe to give it. */
#pragma once

#include "common/ir/value.h"

enum { SPIRV_MOST_SETS = 64 };

/* What a module's code reads, and a command buffer must therefore have bound. */
typedef struct SpirvInputs {
    uint64_t sets;         /* a bit for each descriptor set */
    bool pushed_addresses; /* it reads push constants, and follows device addresses */
} SpirvInputs;

/* "frag.spv" and so on, by its first entry point. */
const char *spirv_file_ending(const Asset *module);
/* Nothing for a module with several entry points, of which a pipeline runs only some. */
SpirvInputs spirv_inputs(const Asset *module);
