#include "serializer/gl/clears.h"

#include "serializer/gl/bindings.h"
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

/* A window, texture or renderbuffer. */
typedef struct ImageHistory {
    bool was_read;
    GLbitfield cleared; /* the buffers that the frame cleared before it read the image */
} ImageHistory;

struct CaptureClears {
    ObjectTable images;
    unsigned to_come; /* the hook's notes of clears that are yet to be lowered */
};

static ImageHistory *history_of(const GlLowering *gl, const Object *image)
{
    return object_table_at(&gl->clears->images, image);
}

void clears_init(GlLowering *gl, const GPtrArray *recorded)
{
    gl->clears = ARENA_NEW(&gl->capture->arena, struct CaptureClears, 1);
    gl->clears->images = OBJECT_TABLE(gl->capture, ImageHistory);
    EACH (Call, call, recorded)
        gl->clears->to_come += command_of(call) == CMD_image_cleared;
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

/* The buffers that the call clears entirely. */
static GLbitfield cleared_by(const LoweredContext *context, const Call *call)
{
    unsigned limits = context->clears->limits;
    GLbitfield valid = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT |
                       (context->profile == PROFILE_CORE || context->profile == PROFILE_ES ? 0 : GL_ACCUM_BUFFER_BIT);
    if (command_of(call) != CMD_glClear || (value_bits(call->args) & ~valid) ||
        (limits & (LIMIT_SCISSOR | LIMIT_DISCARD | LIMIT_CONDITION | LIMIT_RENDER_MODE)))
        return 0;
    GLbitfield reached = (limits & (LIMIT_COLOR | LIMIT_DRAW_BUFFER) ? 0 : GL_COLOR_BUFFER_BIT) |
                         (limits & LIMIT_DEPTH ? 0 : GL_DEPTH_BUFFER_BIT) |
                         (limits & LIMIT_STENCIL ? 0 : GL_STENCIL_BUFFER_BIT);
    return reached & (GLbitfield)value_bits(call->args);
}

static void mark_read(G_GNUC_UNUSED void *key, void *object, void *gl)
{
    const ObjectClass *object_class = object ? ((const Object *)object)->object_class : NULL;
    if (object_class == CLASS(texture) || object_class == CLASS(renderbuffer))
        history_of(gl, object)->was_read = true;
    else if (object_class == CLASS(framebuffer))
        g_hash_table_foreach(bindings_attachments(gl, object), mark_read, gl);
}

static void mark_value_read(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *gl)
{
    mark_read(NULL, value_object(value), gl);
}

static void follow_images(GlLowering *gl, const LoweredContext *context, Call *call)
{
    unsigned command = command_of(call);
    const CommandRules *rules = command_rules(call->command);
    bool reads = gl->in_frame && command != CMD_glClear && ((call->command->traits & TRAIT_action) || rules->fills);
    /* With GL_GENERATE_MIPMAP, an upload to a part of level 0 reads the rest. */
    if (gl->in_frame && rules->edits == CLASS(texture) && rules->effect == EFFECT_CONTENTS)
        mark_read(NULL, bindings_subject(gl, context, call), gl);
    if (reads || (call->command->traits & TRAIT_lends_image))
        call_visit(call, mark_value_read, gl);
    if (reads)
        g_hash_table_foreach(bindings_all(context), mark_read, gl);
}

static void follow_windows(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    uint64_t traits = call->command->traits;
    if ((traits & TRAIT_reads_framebuffer) && context->now.read && !bindings_read_framebuffer(context, call))
        clears_note_read(gl, context->now.read);
    if ((traits & TRAIT_renders) && context->now.draw && !bindings_draw_framebuffer(context, call)) {
        ImageHistory *window = history_of(gl, context->now.draw);
        window->cleared |= window->was_read ? 0 : cleared_by(context, call);
        window->was_read |= command_of(call) != CMD_glClear;
    }
}

void clears_follow(GlLowering *gl, LoweredContext *context, Call *call)
{
    if (gl->clears->to_come)
        follow_images(gl, context, call);
    if (gl->in_frame)
        follow_windows(gl, context, call);
    Tracks tracks = command_rules(call->command)->tracks;
    GPtrArray *pushed = context->clears->pushed;
    if (tracks == TRACKS_LIMITS)
        track_limits(gl, context, call);
    else if (tracks == TRACKS_PUSH)
        g_ptr_array_add(pushed, GUINT_TO_POINTER(context->clears->limits));
    else if (tracks == TRACKS_POP && pushed->len)
        context->clears->limits |= GPOINTER_TO_UINT(g_ptr_array_remove_index(pushed, pushed->len - 1));
}

void clears_note_read(GlLowering *gl, const Object *image)
{
    history_of(gl, image)->was_read = true;
}

bool clears_lower(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    if (command_of(call) != CMD_image_cleared)
        return false;
    gl->clears->to_come--;
    const Value *name = value_bits(call->args) ? &call->args[0] : &call->args[1];
    Object *image = identity_find(gl->capture, name->type->object_class, context->scopes, name->bits);
    /* The hook cannot see a conditional render that a display list begins. */
    if (image && !history_of(gl, image)->was_read && !(context->clears->limits & LIMIT_CONDITION))
        history_of(gl, image)->cleared |= (GLbitfield)value_bits(call_arg(call, FIELD_mask));
    return true;
}

bool clears_drop(GlLowering *gl, Call *call)
{
    GLbitfield cleared = call->owner && call->tag.phase == PHASE_CONTENTS ? history_of(gl, call->owner)->cleared : 0;
    unsigned command = command_of(call);
    if (!cleared)
        return false;
    if (command == CMD_restore_window || command == CMD_restore_renderbuffer || command == CMD_restore_texture) {
        uint64_t buffer = value_bits(call_arg(call, FIELD_buffer));
        return cleared & (buffer == GL_DEPTH     ? GL_DEPTH_BUFFER_BIT
                          : buffer == GL_STENCIL ? GL_STENCIL_BUFFER_BIT
                                                 : GL_COLOR_BUFFER_BIT);
    }
    if ((command != CMD_glTexImage2D && command != CMD_glTexSubImage2D) || value_bits(call_arg(call, FIELD_level)))
        return false;
    Value *pixels = call_arg(call, FIELD_pixels);
    *pixels = (Value){.kind = VALUE_NULL, .type = pixels->type};
    return command == CMD_glTexSubImage2D;
}
