#include "serializer/vulkan/address_arguments.h"

#include "serializer/vulkan/command.h"

typedef struct Naming {
    Capture *capture;
    GHashTable *notes; /* from an address to the latest note of it */
    Call *call;
} Naming;

static void name_address(Value *value, const Field *field, unsigned flags, void *user)
{
    const Naming *naming = user;
    if (value->kind != VALUE_NUMBER || value->type->kind != KIND_ADDRESS || !value->bits || flags & ROLE_OUTPUT)
        return;
    const Call *note = g_hash_table_lookup(naming->notes, &value->bits);
    if (!note || !value_object(call_arg(note, FIELD_buffer))) {
        naming->call->problem = arena_printf(&naming->capture->arena, "its %s points into no buffer", field->name);
        naming->call->code = WARNING_INEXACT_CALL;
        value->bits = 0;
        return;
    }
    Call *address = capture_new_call(naming->capture, CMD_address_of, NULL);
    *call_arg(address, FIELD_buffer) = *call_arg(note, FIELD_buffer);
    *call_arg(address, FIELD_offset) = *call_arg(note, FIELD_offset);
    *value = (Value){.kind = VALUE_CALL, .type = value->type, .call = address};
}

void address_arguments_name(Capture *capture)
{
    g_autoptr(GHashTable) notes = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    EACH (Call, call, calls) {
        if (command_of(call) == CMD_note_address_argument) {
            g_hash_table_insert(notes, &call_arg(call, FIELD_captured)->bits, call);
            continue;
        }
        if (!(call->command->traits & TRAIT_pseudo))
            call_visit(call, name_address, &(Naming){capture, notes, call});
        g_ptr_array_add(capture->calls, call);
    }
}
