/* What an API's folder tells reduce about leaving statements out. */
#pragma once

#include "common/ir/value.h"

/* Of one statement. With nothing said, it stays for as long as the object that it makes or destroys, or else its
 * owner, is needed; and for good if it has neither. */
typedef struct CutHint {
    bool gone;           /* given: it has been cut already */
    const Object *owner; /* given: see source_owners() */

    uint32_t leader;     /* the first of the statements that can only go together; given as its own index */
    bool optional;       /* a trial without it is still a valid program */
    bool idle;           /* nothing that is left can see its effect */
    GPtrArray *subjects; /* Object: it is needed only while one of these is. The hint holds a reference. */
} CutHint;

/* What the statements that are left ask of the driver. */
typedef struct DriverUses {
    GHashTable *commands; /* a set of Command */
    GPtrArray *shaders;   /* GBytes, each followed by a NUL */
} DriverUses;
