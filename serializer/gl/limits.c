/* Follows the state that can keep a glClear from reaching every pixel. In doubt, it is taken to. */
#include "serializer/gl/lowering.h"

static void set_limit(Context *context, unsigned limit, bool limits, bool for_all)
{
    if (limits)
        context->bindings.limits |= limit;
    else if (for_all)
        context->bindings.limits &= ~limit;
}

static void track_capability(Lowerer *lowerer, Context *context, const Call *call, bool enable)
{
    uint64_t capability = value_bits(call->args);
    bool for_all = call->command->parameter_count == 1;
    if (capability == GL_SCISSOR_TEST || capability == GL_RASTERIZER_DISCARD)
        set_limit(context, capability == GL_SCISSOR_TEST ? LIMIT_SCISSOR : LIMIT_DISCARD, enable, for_all);
    /* While this is on, every colour sets the material too. */
    if (capability == GL_COLOR_MATERIAL && (enable || lowerer->in_frame))
        state_touch_family(context, "material");
}

static bool is_all_true(const Call *call, uint32_t count)
{
    for (uint32_t i = call->command->parameter_count - count; i < call->command->parameter_count; i++)
        if (!value_bits(&call->args[i]))
            return false;
    return true;
}

static void track_draw_buffer(Lowerer *lowerer, Context *context, const Call *call)
{
    const Value *last = &call->args[call->command->parameter_count - 1];
    uint64_t buffer = value_bits(last->kind == VALUE_LIST && last->count ? last->items : last);
    if (!effects_subject(lowerer, context, call))
        set_limit(context, LIMIT_DRAW_BUFFER, buffer != GL_BACK && buffer != GL_BACK_LEFT, true);
}

void limits_track(Lowerer *lowerer, Context *context, Call *call)
{
    uint32_t count = call->command->parameter_count;
    switch (gl_command(call)) {
    case CMD_glEnable:
    case CMD_glEnablei:
    case CMD_glDisable:
    case CMD_glDisablei:
        track_capability(lowerer, context, call, gl_command(call) == CMD_glEnable || gl_command(call) == CMD_glEnablei);
        break;
    case CMD_glColorMask:
    case CMD_glColorMaski:
        set_limit(context, LIMIT_COLOR, !is_all_true(call, 4), count == 4 || !value_bits(call->args));
        break;
    case CMD_glDepthMask:
        set_limit(context, LIMIT_DEPTH, !is_all_true(call, 1), true);
        break;
    case CMD_glStencilMask:
    case CMD_glStencilMaskSeparate:
        set_limit(context, LIMIT_STENCIL, (value_bits(&call->args[count - 1]) & 0xff) != 0xff,
                  count == 1 ? !(context->bindings.limits & LIMIT_BACK_FACE) : value_bits(call->args) != GL_BACK);
        break;
    case CMD_glActiveStencilFaceEXT:
        set_limit(context, LIMIT_BACK_FACE, value_bits(call->args) != GL_FRONT, true);
        break;
    case CMD_glRenderMode:
        set_limit(context, LIMIT_RENDER_MODE, value_bits(call->args) != GL_RENDER, true);
        break;
    default:
        if (gl_facts(lowerer, call->command)->edits == GL_CLASS(framebuffer))
            track_draw_buffer(lowerer, context, call);
        else
            set_limit(context, LIMIT_CONDITION, true, true);
    }
}

GLbitfield limits_cleared(const Context *context, const Call *call)
{
    unsigned limits = context->bindings.limits;
    GLbitfield valid = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT |
                       (context->profile == PROFILE_CORE || context->profile == PROFILE_ES ? 0 : GL_ACCUM_BUFFER_BIT);
    if (gl_command(call) != CMD_glClear || (value_bits(call->args) & ~valid) ||
        (limits & (LIMIT_SCISSOR | LIMIT_DISCARD | LIMIT_CONDITION | LIMIT_RENDER_MODE)))
        return 0;
    GLbitfield reached = (limits & (LIMIT_COLOR | LIMIT_DRAW_BUFFER) ? 0 : GL_COLOR_BUFFER_BIT) |
                         (limits & LIMIT_DEPTH ? 0 : GL_DEPTH_BUFFER_BIT) |
                         (limits & LIMIT_STENCIL ? 0 : GL_STENCIL_BUFFER_BIT);
    return reached & (GLbitfield)value_bits(call->args);
}
