#include "serializer/gl/results.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/lists.h"
#include "serializer/gl/output.h"
#include "serializer/gl/windows.h"

#include <inttypes.h>

enum { CUBE_FACES = 6 };

struct CaptureResults {
    GHashTable *pending; /* for each context, the check whose checksum comes next */
    GHashTable *outputs; /* for each object, a table from its interned parts to 1 more than their Output's index */
};

void results_init(GlLowering *gl)
{
    gl->results = ARENA_NEW(&gl->capture->arena, struct CaptureResults, 1);
    gl->results->pending = capture_new_table(gl->capture);
    gl->results->outputs = capture_new_table(gl->capture);
}

/* As the harness names it in checksums.txt. */
static const char *part_checked_by(Capture *capture, const Call *call)
{
    if (command_of(call) != CMD_check_texture)
        return "";
    unsigned face = (unsigned)value_bits(call_arg(call, FIELD_target)) - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    unsigned level = (unsigned)value_bits(call_arg(call, FIELD_level));
    if (face < CUBE_FACES)
        return arena_printf(&capture->arena, ".face%u.level%u", face, level);
    return level ? arena_printf(&capture->arena, ".level%u", level) : "";
}

static void add_output(GlLowering *gl, Call *check, const Call *checksum)
{
    Capture *capture = gl->capture;
    Output output = {
        .object = value_object(check->args),
        .part = part_checked_by(capture, check),
        .size = value_bits(call_arg(checksum, FIELD_size)),
        .checksum = value_bits(call_arg(checksum, FIELD_checksum)),
        .check = check,
    };
    GHashTable *parts = g_hash_table_lookup(gl->results->outputs, output.object);
    if (!parts)
        g_hash_table_insert(gl->results->outputs, (void *)output.object, parts = capture_new_table(capture));
    void *part = (void *)g_intern_string(output.part);
    unsigned number = GPOINTER_TO_UINT(g_hash_table_lookup(parts, part));
    if (number) {
        Output *earlier = &g_array_index(capture->outputs, Output, number - 1);
        g_ptr_array_remove(output_lists(gl)->frame, earlier->check);
        *earlier = output;
        return;
    }
    g_array_append_val(capture->outputs, output);
    g_hash_table_insert(parts, part, GUINT_TO_POINTER(capture->outputs->len));
}

static bool is_written(Object *object)
{
    return object && (tracked(object)->effects & (EFFECT_CONTENTS | EFFECT_REMAKE));
}

static void present_if_drawn(GlLowering *gl, const LoweredContext *context, const char *comment)
{
    if (!context || !is_written(context->now.draw))
        return;
    Call *call = capture_new_call(gl->capture, CMD_present, NULL);
    call->tag = (CallTag){.context = context->number, .phase = PHASE_FRAME};
    call->comment = comment;
    value_set_bits(call->args, context->now.draw->name);
    windows_lower(gl, call);
}

bool results_lower(GlLowering *gl, LoweredContext *context, Call *call)
{
    unsigned command = command_of(call);
    if (command == CMD_result_is) {
        Call *check = g_hash_table_lookup(gl->results->pending, context);
        if (check && value_object(check->args))
            add_output(gl, check, call);
        g_hash_table_remove(gl->results->pending, context);
    } else if (command == CMD_check_window) {
        present_if_drawn(gl, context, NULL);
    } else if (command == CMD_check_buffer || command == CMD_check_texture || command == CMD_check_renderbuffer) {
        const Value *name = call->args;
        bool written = is_written(identity_find(gl->capture, name->type->object_class, context->scopes, name->bits));
        g_hash_table_insert(gl->results->pending, context, written ? call : NULL);
        if (written)
            lists_emit(gl, context, call);
    } else {
        return false;
    }
    return true;
}

/* The hook cannot read every kind, and a check that passes must not seem to cover the rest. A view is checked through
 * its storage, and a buffer that is gone unread was deleted before the frame's first action. */
static void warn_of_unchecked(GlLowering *gl)
{
    Capture *capture = gl->capture;
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < capture->outputs->len; i++)
        g_hash_table_add(checked, (void *)g_array_index(capture->outputs, Output, i).object);
    EACH (Object, object, capture->objects) {
        const ObjectClass *kind = object->object_class;
        bool holds_data = kind == CLASS(texture) || kind == CLASS(renderbuffer) ||
                          (kind == CLASS(buffer) && !(tracked(object)->effects & EFFECT_DESTROYED));
        if (holds_data && is_written(object) && !bindings_storage(gl, object) &&
            !g_hash_table_contains(checked, object))
            capture_warn(capture, WARNING_RESULT_NOT_CHECKED,
                         "the frame writes %s %" PRIu64 ", which could not be read back, so --check leaves it out",
                         kind->name, (uint64_t)object->name);
    }
}

void results_settle(GlLowering *gl)
{
    /* A window that a program needs only to have a context holds nothing worth comparing. */
    bool presents = false;
    EACH (Call, call, output_lists(gl)->frame)
        presents |= command_of(call) == CMD_present;
    if (!presents)
        gl->capture->pixels = NULL;
    if (!presents && gl->capture->incomplete)
        present_if_drawn(gl, output_current_context(gl), "The program did not get this far.");
    else if (!presents)
        warn_of_unchecked(gl);
}
