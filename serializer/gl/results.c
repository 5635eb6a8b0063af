/* The reference of a frame that shows nothing. The hook checks every buffer and image, some more than once; what stays
 * is the last check of each that the frame wrote. */
#include "serializer/gl/lowering.h"

#include <inttypes.h>

enum { CUBE_FACES = 6 };

/* As playback_harness/gl/results.c names it. */
static const char *part_checked_by(Capture *capture, const Call *call)
{
    if (gl_command(call) != CMD_check_texture)
        return "";
    unsigned face = (unsigned)value_bits(call_arg(call, FIELD_target)) - GL_TEXTURE_CUBE_MAP_POSITIVE_X;
    unsigned level = (unsigned)value_bits(call_arg(call, FIELD_level));
    if (face < CUBE_FACES)
        return arena_printf(&capture->arena, ".face%u.level%u", face, level);
    return level ? arena_printf(&capture->arena, ".level%u", level) : "";
}

static void add_output(Lowerer *lowerer, Call *check, const Call *checksum)
{
    Capture *capture = lowerer->capture;
    Output output = {
        .object = value_object(check->args),
        .part = part_checked_by(capture, check),
        .size = value_bits(call_arg(checksum, FIELD_size)),
        .checksum = value_bits(call_arg(checksum, FIELD_checksum)),
        .check = check,
    };
    for (unsigned i = 0; i < capture->outputs->len; i++) {
        Output *earlier = &g_array_index(capture->outputs, Output, i);
        if (earlier->object == output.object && strcmp(earlier->part, output.part) == 0) {
            g_ptr_array_remove(lowerer->frame, earlier->check);
            *earlier = output;
            return;
        }
    }
    g_array_append_val(capture->outputs, output);
}

static bool is_written(Object *object)
{
    return object && (tracked(object)->effects & (EFFECT_CONTENTS | EFFECT_REMAKE));
}

static void present_if_drawn(Lowerer *lowerer, const Context *context, const char *comment)
{
    if (!context || !is_written(context->now.draw))
        return;
    Call *call = capture_new_call(lowerer->capture, CMD_present, NULL);
    call->tag = (CallTag){.context = context->number, .phase = PHASE_FRAME};
    call->comment = comment;
    value_set_bits(call->args, context->now.draw->name);
    contexts_lower(lowerer, call);
}

bool results_lower(Lowerer *lowerer, Context *context, Call *call)
{
    unsigned command = gl_command(call);
    if (command == CMD_result_is) {
        if (context->check && value_object(context->check->args))
            add_output(lowerer, context->check, call);
        context->check = NULL;
    } else if (command == CMD_check_window) {
        present_if_drawn(lowerer, context, NULL);
    } else if (command == CMD_check_buffer || command == CMD_check_texture || command == CMD_check_renderbuffer) {
        const Value *name = call->args;
        bool written =
            is_written(identity_find(lowerer->capture, name->type->object_class, context->scopes, name->bits));
        context->check = written ? call : NULL;
        if (written)
            gl_emit(lowerer, context, call);
    } else {
        return false;
    }
    return true;
}

/* The hook cannot read every kind, and a check that passes must not seem to cover the rest. A view stands or falls with
 * its storage, and a buffer that is gone unread was deleted before the frame's first action. */
static void warn_of_unchecked(Lowerer *lowerer)
{
    Capture *capture = lowerer->capture;
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < capture->outputs->len; i++)
        g_hash_table_add(checked, (void *)g_array_index(capture->outputs, Output, i).object);
    EACH (Object, object, capture->objects) {
        const ObjectClass *kind = object->object_class;
        bool holds_data = kind == GL_CLASS(texture) || kind == GL_CLASS(renderbuffer) ||
                          (kind == GL_CLASS(buffer) && !(tracked(object)->effects & EFFECT_DESTROYED));
        if (holds_data && is_written(object) && !gl_state(lowerer, object)->storage &&
            !g_hash_table_contains(checked, object))
            capture_warn(capture, WARNING_RESULT_NOT_CHECKED,
                         "the frame writes %s %" PRIu64 ", which could not be read back, so --check leaves it out",
                         kind->name, (uint64_t)object->name);
    }
}

void results_settle(Lowerer *lowerer)
{
    /* A window that a program needs only to have a context holds nothing worth comparing. */
    bool presents = false;
    EACH (Call, call, lowerer->frame)
        presents |= gl_command(call) == CMD_present;
    if (!presents)
        lowerer->capture->pixels = NULL;
    if (!presents && lowerer->capture->incomplete)
        present_if_drawn(lowerer, lowerer->current, "The program did not get this far.");
    else if (!presents)
        warn_of_unchecked(lowerer);
}
