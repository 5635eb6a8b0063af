/* Memory with a device address that is taken piece by piece and given back all at once: the inputs and scratch of
 * builds.
 */
#pragma once

#include "vulkan/resources.h"

typedef enum { PILE_OF_INPUTS, PILE_OF_SCRATCH } PileKind;

/* A zeroed one is empty. All that is taken from one pile is of one kind. */
typedef struct {
    struct PileChunk *chunks;
} Pile;

typedef struct {
    VkDeviceAddress address; /* aligned for any input or scratch, and `offset` bytes before the piece */
    uint8_t *mapped;         /* at the piece, for an input */
} PilePiece;

PilePiece piles_take(Pile *pile, HarnessDevice *device, PileKind kind, VkDeviceSize offset, VkDeviceSize size);
/* How many bytes have been taken since it was last rewound. */
VkDeviceSize piles_taken(const Pile *pile);
/* Keeps the memory, for the same pieces to be taken again. */
void piles_rewind(Pile *pile);
/* Leaves `from` empty. */
void piles_move(Pile *to, Pile *from);
void piles_finish(Pile *pile);
