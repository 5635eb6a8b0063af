#include "serializer/gl/lowering.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/clears.h"
#include "serializer/gl/effects.h"
#include "serializer/gl/egl_images.h"
#include "serializer/gl/finish/attributes.h"
#include "serializer/gl/finish/requirements.h"
#include "serializer/gl/late.h"
#include "serializer/gl/lists.h"
#include "serializer/gl/mapped.h"
#include "serializer/gl/objects.h"
#include "serializer/gl/omissions.h"
#include "serializer/gl/output.h"
#include "serializer/gl/passes.h"
#include "serializer/gl/programs.h"
#include "serializer/gl/reads/reads.h"
#include "serializer/gl/reads/resources.h"
#include "serializer/gl/results.h"
#include "serializer/gl/split_lists.h"
#include "serializer/gl/state.h"
#include "serializer/gl/windows.h"

static GlLowering *new_lowering(Capture *capture, const GPtrArray *recorded)
{
    GlLowering *gl = ARENA_NEW(&capture->arena, GlLowering, 1);
    *gl = (GlLowering){.capture = capture, .contexts = capture_new_array(capture)};
    bindings_init(gl);
    clears_init(gl);
    late_init(gl);
    lists_init(gl);
    mapped_init(gl);
    objects_init(gl);
    omissions_init(gl);
    output_init(gl);
    passes_init(gl);
    programs_init(gl);
    reads_init(gl);
    results_init(gl);
    split_lists_init(gl, recorded);
    return gl;
}

static void create_context(GlLowering *gl, Call *call)
{
    if (!windows_create(gl, call))
        return;
    LoweredContext *context = contexts_add(gl, call);
    bindings_init_context(gl, context);
    clears_init_context(gl, context);
    effects_init_context(gl, context);
    lists_init_context(gl, context);
    programs_init_context(gl, context);
    reads_init_context(gl, context);
    split_lists_init_context(gl, context);
    state_init_context(gl, context);
}

/* The hook says that something could not be read back; that matters only if the frame can reach it. */
static void lower_not_captured(Capture *capture, Call *call)
{
    Value *code = call_arg(call, FIELD_code);
    const Value *message = call_arg(call, FIELD_message);
    call->code = warning_code_text((unsigned)value_bits(code)) ? (WarningCode)value_bits(code) : WARNING_INEXACT_CALL;
    *code = value_new_string(&capture->arena, warning_code_text(call->code));
    call->problem = message->kind == VALUE_STRING ? message->text : "not captured";
    call->disabled = true;
}

/* Returns whether the call made or deleted several names, and was emitted as one call for each. */
static bool split_by_name(GlLowering *gl, LoweredContext *context, Call *call)
{
    uint32_t count = call->command->parameter_count;
    const Field *field = count ? &call->command->arguments.fields[count - 1] : NULL;
    if (!field || !(field->flags & (ROLE_OUTPUT | ROLE_DESTROYS)) || field->type->kind != KIND_HANDLE ||
        field->length < 0 || call->args[count - 1].kind != VALUE_LIST)
        return false;
    Value names = call->args[count - 1];
    call->args[count - 1].count = 1;
    value_set_bits(&call->args[field->length], 1);
    for (uint32_t i = 0; i < names.count; i++) {
        bool exists = identity_find(gl->capture, field->type->object_class, context->scopes, names.items[i].bits);
        if (!exists && (field->flags & ROLE_DESTROYS))
            continue;
        call->args[count - 1].items = &names.items[i];
        lists_emit(gl, context, call_copy(&gl->capture->arena, call));
    }
    return true;
}

static void lower_call(GlLowering *gl, Call *call)
{
    LoweredContext *context = contexts_find(gl, call->tag.context);
    gl->in_frame = call->tag.phase == PHASE_FRAME;
    if (context && late_lower(gl, context, call))
        return;
    if (command_of(call) == CMD_not_captured)
        lower_not_captured(gl->capture, call);
    /* With no context current, a call of OpenGL's own does nothing. */
    if (command_of(call) == CMD_create_context)
        create_context(gl, call);
    else if (!windows_lower(gl, call) && context && !clears_lower(gl, context, call) &&
             !mapped_lower(gl, context, call) && !resources_lower(gl, context, call) &&
             !results_lower(gl, context, call) && !split_lists_lower(gl, context, call) &&
             !lists_lower(gl, context, call) && !split_by_name(gl, context, call))
        lists_emit(gl, context, call);
}

static void lower(Capture *capture)
{
    g_autoptr(GPtrArray) recorded = capture_restart_calls(capture);
    GlLowering *gl = capture->state = new_lowering(capture, recorded);
    EACH (Call, call, recorded)
        lower_call(gl, call);
    results_settle(gl);
    mapped_settle(gl);
    effects_settle(gl, output_lists(gl)->setup, output_lists(gl)->context_state);
    reads_settle(gl, output_lists(gl)->context_state, output_lists(gl)->frame);
    passes_settle(gl);
    omissions_settle(gl);
    windows_settle(gl);
    output_settle(gl);
}

static void finish(Capture *capture)
{
    egl_images_join(capture->state);
    state_trim(capture->state);
    attributes_renumber(capture->state);
    windows_drop_unused_srgb(capture->state);
    requirements_add(capture->state);
}

/* An engine may have a vertex array for each mesh, and the state of each is over a hundred calls. */
static bool has_private_state(uint32_t object_class)
{
    return object_class == CLASS_vertex_array;
}

const Lowering gl_lowering = {
    .api = &gl_api,
    .title = "OpenGL",
    .packages = "libepoxy-dev libegl-dev libgles2",
    .has_private_state = has_private_state,
    .lower = lower,
    .finish = finish,
    .enter = windows_enter,
    .destroy = objects_destroy,
    .begin_reset = windows_begin_reset,
};
