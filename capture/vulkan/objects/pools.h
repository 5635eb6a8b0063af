/* Descriptor pools, and the sets that come from them. Pools are not replayed: the harness makes one that fits each set.
 *
 * Vulkan lets one thread at a time use a pool. So outside a capture its sets come and go under objects_share(): they
 * are in no list but their pool's, count no references, and have no id until a capture needs one. */
#pragma once

#include "capture/vulkan/objects/sets.h"

/* Just before a frame opens, with sharing stopped: gives each set an id. */
void pools_number_sets(void);
/* After lifetime_snapshot(): records each set's allocation and label. */
void pools_snapshot_sets(void);

Handler pools_create, pools_reset, pools_destroy, pools_allocate_sets, pools_free_sets;
