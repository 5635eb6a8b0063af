#include "serializer/prune.h"

static void reach(Object *object, GPtrArray *pending)
{
    for (; object && !tracked(object)->reached; object = object->parent) {
        tracked(object)->reached = true;
        g_ptr_array_add(pending, object);
    }
}

static void reach_value(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *pending)
{
    reach(value_object(value), pending);
}

/* The member whose value is all that the call is for, or null. */
static Object *looked_up_by(const Call *call)
{
    const Command *command = call->command;
    bool has_result = command->arguments.field_count > command->parameter_count;
    Object *result = has_result ? value_object(&call->args[command->parameter_count]) : NULL;
    return result && result->parent ? result : NULL;
}

/* The object without which the call is dropped, or null if it always stays. */
static Object *reason_for(const Call *call)
{
    Object *member = looked_up_by(call);
    return member ? member : call->tag.phase == PHASE_FRAME ? NULL : call->owner;
}

void prune_capture(Capture *capture)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_autofree GSList **calls_for = g_new0(GSList *, capture->objects->len + 1);
    EACH (Object, object, capture->objects)
        tracked(object)->reached = false;
    EACH (Object, object, capture->objects)
        if (tracked(object)->effects & EFFECT_KEEP)
            reach(object, pending);
    EACH (Call, call, capture->calls) {
        Object *reason = reason_for(call);
        if (reason)
            calls_for[reason->index] = g_slist_prepend(calls_for[reason->index], call);
        else
            call_visit(call, reach_value, pending);
    }
    EACH (Object, object, pending)
        for (const GSList *link = calls_for[object->index]; link; link = link->next)
            call_visit(link->data, reach_value, pending);

    unsigned kept = 0;
    EACH (Call, call, capture->calls) {
        Object *reason = reason_for(call);
        if (!reason || (tracked(reason)->reached && (!call->owner || tracked(call->owner)->reached)))
            capture->calls->pdata[kept++] = call;
    }
    g_ptr_array_set_size(capture->calls, (int)kept);
    EACH (Object, object, capture->objects) {
        g_slist_free(calls_for[object->index]);
        if (object->parent && tracked(object)->reached)
            object->parent->has_members = true;
    }
}
