/* Finds the blocks, images and inputs of a SPIR-V module, through SPIRV-Cross. */
#pragma once

#include "analysis/shader/layout.h"

/* Whether the bytes begin as a SPIR-V module does. */
bool spirv_layout_is_module(const void *bytes, size_t size);
/* As layout_find_blocks(). */
bool spirv_layout_find_blocks(Arena *arena, const void *bytes, size_t size, GPtrArray *blocks);

/* A block or an image that a shader reads through a descriptor, or its push constants. */
typedef struct ShaderResource {
    const char *name;   /* any bytes */
    const Block *block; /* null for an image or a texel buffer */
    uint32_t set, binding;
    uint32_t count; /* of an array of them, which may be LAYOUT_UNSIZED; else 0 */
    bool is_written;
} ShaderResource;

/* What a vertex shader reads at one location. A matrix or an array has several. */
typedef struct ShaderInput {
    const char *name;
    uint32_t location, first_component, components;
    TypeKind kind;
    uint32_t size;
} ShaderInput;

typedef struct ShaderEntry {
    const char *name;
    uint32_t model;        /* SpvExecutionModel */
    GHashTable *constants; /* the specialization: each constant's number, to its low 32 bits */
} ShaderEntry;

/* Appends what the entry point statically uses to these arrays of ShaderResource and ShaderInput. All else is in the
 * arena. False if the module cannot be read. */
bool spirv_layout_find_interface(Arena *arena, const void *bytes, size_t size, const ShaderEntry *entry,
                                 GArray *resources, GArray *inputs);
