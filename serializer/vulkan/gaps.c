#include "serializer/vulkan/gaps.h"

#include "serializer/vulkan/command.h"

void gaps_fill(Capture *capture)
{
    g_autoptr(GHashTable) fillings = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture), others = g_ptr_array_new();
    GPtrArray *list = others;
    EACH (Call, call, calls) {
        if (command_of(call) != CMD_note_filling) {
            g_ptr_array_add(list, call);
        } else if (value_bits(call_arg(call, FIELD_gap))) {
            list = capture_new_array(capture);
            g_hash_table_insert(fillings, &call_arg(call, FIELD_gap)->bits, list);
        } else {
            list = others;
        }
    }
    EACH (Call, call, others) {
        if (command_of(call) != CMD_note_gap)
            g_ptr_array_add(capture->calls, call);
        else if ((list = g_hash_table_lookup(fillings, &call_arg(call, FIELD_gap)->bits)))
            g_ptr_array_extend(capture->calls, list, NULL, NULL);
    }
}
