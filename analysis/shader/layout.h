/* Where a shader's uniform, storage and push-constant blocks keep their members. */
#pragma once

#include "common/ir/value.h"

#define LAYOUT_UNSIZED UINT32_MAX
/* A length that a shader works out from its specialization constants; only spirv_layout_find_interface() gives it. */
#define LAYOUT_COMPUTED (UINT32_MAX - 1)

typedef struct BlockMember BlockMember;
struct BlockMember {
    const char *name;       /* any bytes; empty for the inner dimensions of an array */
    uint32_t offset;        /* within what holds it */
    uint32_t count, stride; /* of an array, which may be LAYOUT_UNSIZED; else 0 */
    TypeKind kind;          /* KIND_FLOAT, KIND_INT, KIND_UINT or KIND_STRUCT */
    uint32_t size;          /* of one number */
    uint32_t rows, columns, row_step, column_step;
    uint32_t member_count;
    const BlockMember *members;
};

typedef enum BlockKind { BLOCK_UNIFORM, BLOCK_STORAGE, BLOCK_PUSH } BlockKind;

typedef struct Block {
    BlockKind kind;
    BlockMember root; /* a structure, with the block's name */
    uint32_t size;    /* LAYOUT_UNSIZED if it ends in such an array */
    uint32_t set, binding;
    bool guessed; /* the driver may lay it out otherwise */
} Block;

/* Appends the blocks that a GLSL or SPIR-V shader declares, as Block * in the arena. Returns false if the shader may
 * read others, or is null. Any thread. */
bool layout_find_blocks(Arena *arena, GBytes *shader, GPtrArray *blocks);
