#include "serializer/gl/late.h"

struct CaptureLate {
    GHashTable *first;   /* for each object, the Assets of its contents */
    GHashTable *reading; /* for each context that is reading an object again, the calls so far */
};

void late_init(GlLowering *gl)
{
    gl->late = ARENA_NEW(&gl->capture->arena, struct CaptureLate, 1);
    *gl->late = (struct CaptureLate){capture_new_table(gl->capture), capture_new_table(gl->capture)};
}

/* Null unless the call gives an object its contents. */
static Object *filled_by(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    if (call->tag.phase != PHASE_CONTENTS || !call->tag.owner_class)
        return NULL;
    return identity_find(gl->capture, &gl_api.classes[call->tag.owner_class - 1], context->scopes, call->tag.owner);
}

static void add_assets(GPtrArray *assets, const Call *call)
{
    for (uint32_t i = 0; i < call->command->parameter_count; i++)
        if (call->args[i].kind == VALUE_DATA)
            g_ptr_array_add(assets, call->args[i].asset);
}

/* What the frame has done to the object so far may be in the new contents too. So unless the context is known to have
 * written to it, such an object keeps the old. */
static void replace(GlLowering *gl, const LoweredContext *context, const GPtrArray *calls, bool is_written)
{
    g_autoptr(GPtrArray) later = g_ptr_array_new();
    Object *object = NULL;
    EACH (Call, call, calls) {
        if (!filled_by(gl, context, call))
            continue;
        object = filled_by(gl, context, call);
        add_assets(later, call);
    }
    const GPtrArray *first = object ? g_hash_table_lookup(gl->late->first, object) : NULL;
    if (!first || first->len != later->len ||
        (tracked(object)->effects & (EFFECT_REMAKE | (is_written ? 0 : EFFECT_CONTENTS))))
        return;
    for (unsigned i = 0; i < first->len; i++) {
        Asset *old = first->pdata[i];
        const Asset *new = later->pdata[i];
        if (old->size == new->size)
            old->bytes = new->bytes;
    }
}

bool late_lower(GlLowering *gl, const LoweredContext *context, Call *call)
{
    GPtrArray *reading = g_hash_table_lookup(gl->late->reading, context);
    if (command_of(call) == CMD_late_begin) {
        g_hash_table_insert(gl->late->reading, (void *)context, capture_new_array(gl->capture));
        return true;
    }
    if (command_of(call) == CMD_late_end) {
        if (reading)
            replace(gl, context, reading, value_bits(call->args));
        g_hash_table_remove(gl->late->reading, context);
        return true;
    }
    if (reading) {
        g_ptr_array_add(reading, call);
        return true;
    }
    Object *object = filled_by(gl, context, call);
    if (object && !g_hash_table_contains(gl->late->first, object))
        g_hash_table_insert(gl->late->first, object, capture_new_array(gl->capture));
    if (object)
        add_assets(g_hash_table_lookup(gl->late->first, object), call);
    return false;
}
