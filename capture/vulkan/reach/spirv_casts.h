/* Which members of buffers a shader keeps addresses in, though it declares them as integers: it loads a 64-bit integer
 * or a pair of words, perhaps adds to it, and casts it to a pointer.
 *
 * Each cast is traced back through variables, structures and calls, whatever their order. The same member of all
 * structures of one type counts as one place. A cast that may also get its integer in another way, such as from another
 * stage, a specialization constant or two separate words, is left untraced. Any words are safe to give it. It needs no
 * lock. */
#pragma once

#include "common/util/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* The member, or each of its elements, is cast to this type of pointer. It may be listed for several types. */
typedef struct CastMember {
    uint32_t member, pointer_type;
    const struct CastMember *next;
} CastMember;

/* Of one id of the module. */
typedef struct CastResult {
    const CastMember *members; /* of a structure's type */
    bool is_traced;            /* a cast, whose integer comes from such members alone */
    bool is_computed;          /* and may be added to on its way */
} CastResult;

/* For a module whose ids are below `bound`, without its header. Returns a result for each id, or null if the module has
 * no device addresses or memory is out. */
const CastResult *spirv_casts_trace(Arena *arena, const uint32_t *words, size_t count, uint32_t bound);
