/* Gives a replay the pages of sparse resources, and what an image's pages hold.
 *
 * A replay gives each binding memory of its own, unless the resource may share pages with another. The smallest levels
 * of an image lie where each driver chooses, so they are recorded as levels, and not as bytes. */
#pragma once

#include "capture/vulkan/objects/sparse.h"

/* Records, once in a frame, the bindings that a sparse resource has as the frame finds it. */
void pages_describe(LayerResource *resource);
/* Records a binding of the frame, before it is applied. */
SparseVisitor pages_record_bind;
/* Records, once the device has made that binding, what the pages bring with them. */
SparseVisitor pages_record_brought;
/* Whether only the pages of this image are to be read; and that reading, for the set-up. */
bool pages_are_read_apart(const LayerImage *image);
void pages_save(LayerImage *image);
/* At the end of the frame, warns if it shares pages with an ordinary resource in a way that a replay cannot repeat. */
void pages_check_aliases(LayerResource *resource);
void pages_end_frame(void);
