#include "serializer/capture.h"

void capture_finish(Capture *capture)
{
    g_clear_pointer(&capture->tables, g_ptr_array_unref);
    g_clear_pointer(&capture->arrays, g_ptr_array_unref);
    g_clear_pointer(&capture->calls, g_ptr_array_unref);
    g_clear_pointer(&capture->objects, g_ptr_array_unref);
    g_clear_pointer(&capture->warnings, g_ptr_array_unref);
    g_clear_pointer(&capture->hidden, g_ptr_array_unref);
    g_clear_pointer(&capture->notes, g_ptr_array_unref);
    g_clear_pointer(&capture->outputs, g_array_unref);
    g_clear_pointer(&capture->live, g_hash_table_unref);
    g_clear_pointer(&capture->warned, g_hash_table_unref);
    g_clear_pointer(&capture->spool, g_mapped_file_unref);
    arena_finish(&capture->arena);
    *capture = (Capture){0};
}

GHashTable *capture_new_table(Capture *capture)
{
    if (!capture->tables)
        capture->tables = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    GHashTable *table = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(capture->tables, table);
    return table;
}

GPtrArray *capture_new_array(Capture *capture)
{
    if (!capture->arrays)
        capture->arrays = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    GPtrArray *array = g_ptr_array_new();
    g_ptr_array_add(capture->arrays, array);
    return array;
}

void capture_warn(Capture *capture, WarningCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    char *key = g_strconcat(warning_code_text(code), ": ", message, NULL);
    Warning *warning = g_hash_table_lookup(capture->warned, key);
    if (!warning) {
        warning = ARENA_NEW(&capture->arena, Warning, 1);
        *warning = (Warning){code, arena_printable(&capture->arena, message), 0};
        g_ptr_array_add(capture->warnings, warning);
    }
    g_hash_table_insert(capture->warned, key, warning);
    warning->count++;
}

bool capture_has_warning(const Capture *capture, WarningCode code)
{
    EACH (Warning, warning, capture->warnings)
        if (warning->code == code)
            return true;
    return false;
}

GPtrArray *capture_restart_calls(Capture *capture)
{
    GPtrArray *calls = capture->calls;
    capture->calls = g_ptr_array_sized_new(calls->len);
    return calls;
}

Call *capture_new_call(Capture *capture, uint32_t command, const Call *like)
{
    Call *call = call_new(&capture->arena, &capture->api->commands[command]);
    if (like) {
        call->tag = like->tag;
        call->owner = like->owner;
    }
    return call;
}

Call *capture_new_stop(Capture *capture, uint32_t command, Call *call, const char *lack)
{
    g_autofree char *reason = g_strconcat(call->command->name, " ", lack, NULL);
    Call *stop = capture_new_call(capture, command, call);
    stop->tag.flags = 0;
    stop->section = g_steal_pointer(&call->section);
    stop->args[0] = value_new_string(&capture->arena, reason);
    capture_warn(capture, WARNING_REPLAY_STOPS, "%s", reason);
    return stop;
}
