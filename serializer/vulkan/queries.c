#include "serializer/vulkan/queries.h"

#include "serializer/object_table.h"
#include "serializer/vulkan/command.h"

typedef struct PoolUse {
    bool used;
    uint64_t first_query;
} PoolUse;

/* The number of the first query that the call names, or null. */
static Value *query_of(const Call *call)
{
    if (!value_object(call_arg(call, FIELD_queryPool)))
        return NULL;
    return call_arg(call, FIELD_query) ? call_arg(call, FIELD_query) : call_arg(call, FIELD_firstQuery);
}

static PoolUse *use_of(ObjectTable *pools, const Call *call)
{
    return object_table_at(pools, value_object(call_arg(call, FIELD_queryPool)));
}

void queries_renumber(Capture *capture)
{
    ObjectTable pools = OBJECT_TABLE(capture, PoolUse);
    EACH (Call, call, capture->calls) {
        const Value *query = query_of(call);
        PoolUse *use = query ? use_of(&pools, call) : NULL;
        if (use && (!use->used || query->bits < use->first_query))
            *use = (PoolUse){true, query->bits};
    }
    EACH (Call, call, capture->calls)
        if (query_of(call))
            query_of(call)->bits -= use_of(&pools, call)->first_query;
}
