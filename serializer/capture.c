#include "serializer/capture.h"

void capture_finish(Capture *capture)
{
    if (capture->lowering && capture->lowering->release && capture->state)
        capture->lowering->release(capture);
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
        *warning = (Warning){warning_code_text(code), arena_printable(&capture->arena, message), 0};
        g_ptr_array_add(capture->warnings, warning);
    }
    g_hash_table_insert(capture->warned, key, warning);
    warning->count++;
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
