#include "serializer/gl/clears.h"

#include "common/model/gl/clear_call.h"
#include "serializer/gl/bindings.h"
#include "serializer/gl/reads/reads.h"
#include "serializer/object_table.h"

/* Why a glClear might leave some of a buffer as it was. */
enum Limit {
    LIMIT_SCISSOR = 1 << 0,
    LIMIT_DISCARD = 1 << 1,
    LIMIT_CONDITION = 1 << 2,
    LIMIT_COLOR = 1 << 3,
    LIMIT_DEPTH = 1 << 4,
    LIMIT_STENCIL = 1 << 5,
    LIMIT_DRAW_BUFFER = 1 << 6,
    LIMIT_RENDER_MODE = 1 << 7,
    LIMIT_BACK_FACE = 1 << 8, /* EXT_stencil_two_side: glStencilMask misses the mask that a clear heeds */
};

struct ContextClears {
    unsigned limits;   /* Limit: each that may be in force */
    GPtrArray *pushed; /* the limits at each glPushAttrib */
};

struct CaptureClears {
    ObjectTable cleared; /* of each window, image and buffer: the planes that were cleared unread */
};

static GLbitfield *cleared_of(const GlLowering *gl, const Object *image)
{
    return object_table_at(&gl->clears->cleared, image);
}

void clears_init(GlLowering *gl)
{
    gl->clears = ARENA_NEW(&gl->capture->arena, struct CaptureClears, 1);
    gl->clears->cleared = OBJECT_TABLE(gl->capture, GLbitfield);
}

void clears_init_context(GlLowering *gl, LoweredContext *context)
{
    context->clears = ARENA_NEW(&gl->capture->arena, struct ContextClears, 1);
    context->clears->pushed = capture_new_array(gl->capture);
}

static void set_limit(LoweredContext *context, unsigned limit, bool limits, bool for_all)
{
    if (limits)
        context->clears->limits |= limit;
    else if (for_all)
        context->clears->limits &= ~limit;
}

static void track_capability(LoweredContext *context, const Call *call, bool enable)
{
    uint64_t capability = value_bits(call->args);
    bool for_all = call->command->parameter_count == 1;
    if (capability == GL_SCISSOR_TEST || capability == GL_RASTERIZER_DISCARD)
        set_limit(context, capability == GL_SCISSOR_TEST ? LIMIT_SCISSOR : LIMIT_DISCARD, enable, for_all);
    else if (capability == GL_SCISSOR_TEST_EXCLUSIVE_NV)
        set_limit(context, LIMIT_CONDITION, enable, false);
}

static bool is_all_true(const Call *call, uint32_t count)
{
    for (uint32_t i = call->command->parameter_count - count; i < call->command->parameter_count; i++)
        if (!value_bits(&call->args[i]))
            return false;
    return true;
}

static void track_draw_buffer(GlLowering *gl, LoweredContext *context, const Call *call)
{
    const Value *last = &call->args[call->command->parameter_count - 1];
    uint64_t buffer = value_bits(last->kind == VALUE_LIST && last->count ? last->items : last);
    if (!bindings_subject(gl, context, call))
        set_limit(context, LIMIT_DRAW_BUFFER, buffer != GL_BACK && buffer != GL_BACK_LEFT, true);
}

static void track_limits(GlLowering *gl, LoweredContext *context, Call *call)
{
    uint32_t count = call->command->parameter_count;
    switch (command_of(call)) {
    case CMD_glEnable:
    case CMD_glEnablei:
    case CMD_glDisable:
    case CMD_glDisablei:
        track_capability(context, call, command_of(call) == CMD_glEnable || command_of(call) == CMD_glEnablei);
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
                  count == 1 ? !(context->clears->limits & LIMIT_BACK_FACE) : value_bits(call->args) != GL_BACK);
        break;
    case CANONICAL_glActiveStencilFaceEXT:
        set_limit(context, LIMIT_BACK_FACE, value_bits(call->args) != GL_FRONT, true);
        break;
    case CANONICAL_glWindowRectanglesEXT:
        if (!(call->tag.flags & CALL_AT_DEFAULT))
            set_limit(context, LIMIT_CONDITION, true, true);
        break;
    case CMD_glRenderMode:
        set_limit(context, LIMIT_RENDER_MODE, value_bits(call->args) != GL_RENDER, true);
        break;
    default:
        if (command_rules(call->command)->edits == CLASS(framebuffer))
            track_draw_buffer(gl, context, call);
        else
            set_limit(context, LIMIT_CONDITION, true, true);
    }
}

/* The planes of a window that the call asks to have cleared. Its colours are its first draw buffer. */
static GLbitfield asked_by(const Call *call)
{
    uint32_t command = command_of(call);
    if (command == CMD_glClear)
        return (GLbitfield)value_bits(call->args);
    const Value *draw_buffer = call->command->traits & TRAIT_renders ? call_arg(call, FIELD_drawbuffer) : NULL;
    if (!draw_buffer || value_bits(draw_buffer))
        return 0;
    GLbitfield planes = gl_clear_call_planes(command, value_bits(call_arg(call, FIELD_buffer)), 0);
    return gl_clear_call_color_type(command) == GL_FLOAT ? planes : planes & ~(GLbitfield)GL_COLOR_BUFFER_BIT;
}

/* The buffers that the call clears entirely. */
static GLbitfield cleared_by(const LoweredContext *context, const Call *call)
{
    unsigned limits = context->clears->limits;
    GLbitfield valid = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT |
                       (context->profile == PROFILE_CORE || context->profile == PROFILE_ES ? 0 : GL_ACCUM_BUFFER_BIT);
    if ((asked_by(call) & ~valid) || (limits & (LIMIT_SCISSOR | LIMIT_DISCARD | LIMIT_CONDITION | LIMIT_RENDER_MODE)))
        return 0;
    GLbitfield reached = (limits & (LIMIT_COLOR | LIMIT_DRAW_BUFFER) ? 0 : GL_COLOR_BUFFER_BIT) |
                         (limits & LIMIT_DEPTH ? 0 : GL_DEPTH_BUFFER_BIT) |
                         (limits & LIMIT_STENCIL ? 0 : GL_STENCIL_BUFFER_BIT);
    return reached & asked_by(call);
}

/* A texture's planes are uploaded together. */
static void note_clear(GlLowering *gl, const Object *image, GLbitfield planes)
{
    GLbitfield read = reads_planes(gl, image);
    if (!read || image->object_class != CLASS(texture))
        *cleared_of(gl, image) |= planes & ~read;
}

void clears_follow(GlLowering *gl, LoweredContext *context, Call *call)
{
    if (gl->in_frame && cleared_by(context, call) && context->now.draw && !bindings_draw_framebuffer(context, call))
        note_clear(gl, context->now.draw, cleared_by(context, call));
    const Object *orphaned = gl->in_frame && reads_orphans(call) ? bindings_subject(gl, context, call) : NULL;
    if (orphaned)
        note_clear(gl, orphaned, ~(GLbitfield)0);
    Tracks tracks = command_rules(call->command)->tracks;
    GPtrArray *pushed = context->clears->pushed;
    if (tracks == TRACKS_LIMITS)
        track_limits(gl, context, call);
    else if (tracks == TRACKS_PUSH)
        g_ptr_array_add(pushed, GUINT_TO_POINTER(context->clears->limits));
    else if (tracks == TRACKS_POP && pushed->len)
        context->clears->limits |= GPOINTER_TO_UINT(g_ptr_array_remove_index(pushed, pushed->len - 1));
}

bool clears_lower(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    if (command_of(call) != CMD_image_cleared)
        return false;
    const Value *name = value_bits(call->args) ? &call->args[0] : &call->args[1];
    Object *image = identity_find(gl->capture, name->type->object_class, context->scopes, name->bits);
    /* The hook cannot see a conditional render that a display list begins. */
    if (image && !(context->clears->limits & LIMIT_CONDITION))
        note_clear(gl, image, (GLbitfield)value_bits(call_arg(call, FIELD_mask)));
    return true;
}

bool clears_drop(GlLowering *gl, Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    if (!call->owner || call->tag.phase != PHASE_CONTENTS || call->owner->object_class == CLASS(context))
        return false;
    GLbitfield read = reads_planes(gl, call->owner), cleared = *cleared_of(gl, call->owner);
    if (reads_restored_plane(call))
        return (cleared | ~read) & reads_restored_plane(call);
    /* Immutable storage is filled by a call of its own, and cannot be orphaned. */
    if (rules->edits == CLASS(buffer) && !(call->command->traits & TRAIT_sizes_storage))
        cleared = 0;
    bool is_upload = (call->command->traits & TRAIT_unpacks) || rules->edits == CLASS(buffer);
    Value *data = call_arg(call, call_arg(call, FIELD_pixels) ? FIELD_pixels : FIELD_data);
    if (!is_upload || !data || (read && (!cleared || value_bits(call_arg(call, FIELD_level)))))
        return false;
    *data = (Value){.kind = VALUE_NULL, .type = data->type};
    return !(call->command->traits & TRAIT_sizes_storage);
}
