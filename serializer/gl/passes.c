#include "serializer/gl/passes.h"

#include "serializer/gl/bindings.h"

struct CapturePasses {
    GPtrArray *groups; /* the labels of the open debug groups */
    const void *key;   /* the group or target of the last action */
    Call *boundary;    /* where the next pass would begin */
    bool marked;       /* the boundary is a push or a bind, and not just the call after the last action */
    Call *first;       /* begins the first pass */
    unsigned count;
};

void passes_init(GlLowering *gl)
{
    gl->passes = ARENA_NEW(&gl->capture->arena, struct CapturePasses, 1);
    gl->passes->groups = capture_new_array(gl->capture);
}

static bool is_one_of(const Call *call, unsigned command, unsigned other)
{
    return command_of(call) == command || command_of(call) == other;
}

static const char *target_name(GlLowering *gl, const Object *framebuffer)
{
    if (!framebuffer)
        return "window";
    return framebuffer->label ? framebuffer->label
                              : arena_printf(&gl->capture->arena, "fbo %u", (GLuint)framebuffer->name);
}

static void act(GlLowering *gl, const LoweredContext *context)
{
    struct CapturePasses *passes = gl->passes;
    const Object *framebuffer = bindings_get(context, CLASS(framebuffer), GL_DRAW_FRAMEBUFFER, 0);
    const char *group = passes->groups->len ? passes->groups->pdata[passes->groups->len - 1] : NULL;
    const void *key = group ? (const void *)group : framebuffer ? framebuffer : context->now.draw;
    if (key != passes->key || !passes->count) {
        passes->boundary->section = group ? group : target_name(gl, framebuffer);
        passes->first = passes->count++ ? passes->first : passes->boundary;
    }
    passes->key = key;
    passes->boundary = NULL;
    passes->marked = false;
}

void passes_follow(GlLowering *gl, const LoweredContext *context, Call *call)
{
    struct CapturePasses *passes = gl->passes;
    bool pushes = is_one_of(call, CMD_glPushDebugGroup, CANONICAL_glPushGroupMarkerEXT);
    bool binds = command_of(call) == CMD_make_current ||
                 command_rules(call->command)->family == g_quark_from_static_string("bind_framebuffer");
    /* What comes before the first pass's push or bind is left in frame() itself. */
    if (!passes->boundary || (!passes->marked && (pushes || binds)))
        passes->boundary = call;
    passes->marked |= pushes || binds;
    if (pushes) {
        const Value *label = &call->args[call->command->parameter_count - 1];
        g_ptr_array_add(passes->groups, label->kind == VALUE_STRING && label->length ? (char *)label->text : "group");
    } else if (is_one_of(call, CMD_glPopDebugGroup, CANONICAL_glPopGroupMarkerEXT)) {
        g_ptr_array_set_size(passes->groups, (int)MAX(passes->groups->len, 1) - 1);
        passes->boundary = NULL;
        passes->marked = false;
    } else if (call->command->traits & TRAIT_action)
        act(gl, context);
}

void passes_settle(GlLowering *gl)
{
    if (gl->passes->count == 1)
        gl->passes->first->section = NULL;
}
