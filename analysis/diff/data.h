/* How much of a texture or a buffer differs, and where. */
#pragma once

#include "analysis/diff/comparison.h"

typedef struct NamedBytes {
    const uint8_t *bytes;
    uint64_t size;
    const char *name; /* printable; shown as the value */
} NamedBytes;

/* Adds a detail if the bytes differ. `item` says where the first side's go, and may be null for a whole buffer.
 * `buffer` may be null; if it is given, its explained bytes and those that are replaced unread are left out. */
void data_compare(Comparison *comparison, Topic topic, const char *name, const Item *item, const ObjectInfo *buffer,
                  const NamedBytes sides[SIDES]);

/* A byte of a buffer is explained if its difference is reported as a block's member, and so not again as data. The
 * last two accept a null buffer. */
void data_explain(ObjectInfo *buffer, uint64_t offset);
bool data_has_explained(const ObjectInfo *buffer);
bool data_is_explained(const ObjectInfo *buffer, uint64_t offset);
