/* Programs go round a ring of queries. Counting each pool's from the first that the frame uses keeps two frames alike.
 */
#include "serializer/vulkan/lowering.h"

/* The number of the first query that the call names, or null. */
static Value *query_of(const Call *call)
{
    if (!value_object(call_arg(call, FIELD_queryPool)))
        return NULL;
    return call_arg(call, FIELD_query) ? call_arg(call, FIELD_query) : call_arg(call, FIELD_firstQuery);
}

void vulkan_number_queries(Capture *capture)
{
    EACH (Call, call, capture->calls) {
        const Value *query = query_of(call);
        Facts *facts = query ? facts_of(capture, value_object(call_arg(call, FIELD_queryPool))) : NULL;
        if (facts && (!facts->queried || query->bits < facts->first_query)) {
            facts->queried = true;
            facts->first_query = query->bits;
        }
    }
    EACH (Call, call, capture->calls)
        if (query_of(call))
            query_of(call)->bits -= facts_of(capture, value_object(call_arg(call, FIELD_queryPool)))->first_query;
}
