/* The serializer's loop over arrays of pointers. */
#pragma once

/* A loop over a GPtrArray that holds no null. The array may grow meanwhile. `break` acts as `continue`. */
#define EACH(type, item, array)                                                                                        \
    for (unsigned item##_index = 0; item##_index < (array)->len; item##_index++)                                       \
        for (__typeof__(type) *(item) = (array)->pdata[item##_index]; (item); (item) = NULL)
