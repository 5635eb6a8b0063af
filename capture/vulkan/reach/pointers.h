/* Follows device addresses as the shaders of a submission can: from their inputs to the blocks that those point to, and
 * onward. Each block is reached, and each address is traced to the recorded call that brought it, to be relocated
 * there.
 *
 * The SPIR-V's types and casts (spirv_casts.h) say where addresses lie and how far each block goes. Where a shader
 * makes pointers of other integers, any integer of its inputs that points into a buffer is taken for one. Where an
 * address lies in bytes that a shader of another kind has written, it is looked for in the inputs of the frame's
 * shaders that write. */
#pragma once

#include "capture/vulkan/objects/resource.h"
#include "capture/vulkan/reach/interface.h"

/* A block that a shader reads: a reached part of a buffer, or else bytes that a call gave. */
typedef struct ShaderInput {
    const DataType *type; /* null if it is not known: then any word may be an address */
    Range range;          /* of the block */
    bool is_open;         /* the range may go on past the block's data */
    bool is_written;      /* by the shader too */
    LayerResource *buffer;
    const uint8_t *bytes;
    Span origin; /* the part of `bytes` to search, which one call gave, and what turns its offsets into positions */
} ShaderInput;

/* Whether the next two matter for this pipeline. */
bool pointers_concern(const LayerDevice *device, const Interface *pipeline);
/* The pipeline runs with this input. It is called before the shader's writes are noted. */
void pointers_read(LayerDevice *device, const Interface *pipeline, const ShaderInput *input);
/* The pipeline may write a block of this type, which may be null, to a range that has been reached. */
void pointers_note_store(const Interface *pipeline, LayerResource *buffer, Range range, const DataType *type);

/* Grows whenever a command changes bytes that have been searched, so that the same inputs may lead elsewhere. */
uint64_t pointers_generation(void);
/* Has the next pipeline to run reach all its blocks again. */
void pointers_forget_searches(void);

/* The submission runs a pipeline that follows pointers. To be said before its commands are reached. */
void pointers_expect(void);
/* These are for ranges that have been reached. The first two put bytes there, and the last reads some that are no
 * addresses. */
void pointers_note_copy(LayerResource *target, Range range, LayerResource *source, VkDeviceSize source_offset);
void pointers_note_update(LayerResource *target, Range range, const uint8_t *bytes, uint64_t position);
void pointers_note_plain(LayerResource *buffer, Range range);

/* A shader has written instances of acceleration structures. The addresses of structures in the inputs of the shaders
 * that write are relocated, though nothing in a replay follows them, so that a project holds none of the device's. */
void pointers_claim_structures(const LayerDevice *device);

/* The host may have written to the inputs of work that is still waiting. */
void pointers_read_awaited(LayerDevice *device);
void pointers_end_submission(void);
void pointers_end_frame(void);
