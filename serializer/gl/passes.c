/* Splits the frame into functions: one for each debug group that draws, and elsewhere one for each render target. */
#include "serializer/gl/lowering.h"

static bool is_one_of(const Call *call, unsigned command, unsigned other)
{
    return gl_command(call) == command || gl_command(call) == other;
}

static const char *target_name(Lowerer *lowerer, const Object *framebuffer)
{
    if (!framebuffer)
        return "window";
    return framebuffer->label ? framebuffer->label
                              : arena_printf(&lowerer->capture->arena, "fbo %u", (GLuint)framebuffer->name);
}

static void act(Lowerer *lowerer, const Context *context)
{
    struct Passes *passes = &lowerer->passes;
    const Object *framebuffer = bindings_get(context, GL_CLASS(framebuffer), GL_DRAW_FRAMEBUFFER, 0);
    const char *group = passes->groups->len ? passes->groups->pdata[passes->groups->len - 1] : NULL;
    const void *key = group ? (const void *)group : framebuffer ? framebuffer : context->now.draw;
    if (key != passes->key || !passes->count) {
        passes->boundary->section = group ? group : target_name(lowerer, framebuffer);
        passes->first = passes->count++ ? passes->first : passes->boundary;
    }
    passes->key = key;
    passes->boundary = NULL;
    passes->marked = false;
}

void passes_follow(Lowerer *lowerer, const Context *context, Call *call)
{
    struct Passes *passes = &lowerer->passes;
    bool pushes = is_one_of(call, CMD_glPushDebugGroup, CMD_glPushGroupMarkerEXT);
    bool binds = gl_command(call) == CMD_make_current ||
                 gl_facts(lowerer, call->command)->family == g_quark_from_static_string("bind_framebuffer");
    /* What comes before the first pass's push or bind is left in frame() itself. */
    if (!passes->boundary || (!passes->marked && (pushes || binds)))
        passes->boundary = call;
    passes->marked |= pushes || binds;
    if (pushes) {
        const Value *label = &call->args[call->command->parameter_count - 1];
        g_ptr_array_add(passes->groups, label->kind == VALUE_STRING && label->length ? (char *)label->text : "group");
    } else if (is_one_of(call, CMD_glPopDebugGroup, CMD_glPopGroupMarkerEXT)) {
        g_ptr_array_set_size(passes->groups, (int)MAX(passes->groups->len, 1) - 1);
        passes->boundary = NULL;
        passes->marked = false;
    } else if (call->command->traits & TRAIT_action)
        act(lowerer, context);
}

void passes_settle(Lowerer *lowerer)
{
    if (lowerer->passes.count == 1)
        lowerer->passes.first->section = NULL;
}
