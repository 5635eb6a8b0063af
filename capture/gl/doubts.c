/* Times are counts of GlGroup.deletions. */
#include "capture/gl/doubts.h"

enum { GRAVES = 8191, CLASS_SPACING = 2048 };

#define SEVERAL_CONTEXTS UINT32_MAX

/* Names that fall together only cause more doubt. */
typedef struct GlGraves {
    GLuint highest[CLASS_COUNT];
    struct Grave {
        uint32_t context; /* that deleted the name; 0 if none has */
        uint32_t time;    /* of the last deletion */
        bool had_feedbacks;
    } at[GRAVES];
} GlGraves;

static struct Grave *grave_of(GlGraves *graves, const GlObject *object)
{
    return &graves->at[(object->name + object->object_class * CLASS_SPACING) % GRAVES];
}

void gl_doubts_note_birth(const GlContext *context, GlObject *object)
{
    const GlGraves *graves = context->group->graves;
    object->since = context->group->deletions;
    object->is_heir = graves && object->name <= graves->highest[object->object_class];
}

void gl_doubts_note_death(GlContext *context, const GlObject *object)
{
    GlGroup *group = context->group;
    uint32_t object_class = object->object_class;
    bool had_feedbacks = object_class == CLASS_buffer && context->feedback_count;
    bool is_bindable = object_class == CLASS_buffer || object_class == CLASS_texture || object_class == CLASS_sampler ||
                       object_class == CLASS_assembly_program;
    if (!(had_feedbacks || (group->shared && is_bindable)) ||
        !(group->graves || (group->graves = gl_tracking_alloc(sizeof *group->graves))))
        return;
    struct Grave *grave = grave_of(group->graves, object);
    grave->context = !grave->context || grave->context == context->number ? context->number : SEVERAL_CONTEXTS;
    grave->time = group->deletions;
    grave->had_feedbacks |= had_feedbacks;
    if (object->name > group->graves->highest[object_class])
        group->graves->highest[object_class] = object->name;
}

/* Whether the name's earlier holder may have stayed in something of this context's that has existed `since`. */
static bool may_linger(GlContext *context, const GlObject *object, uint32_t since, bool in_feedback)
{
    if (!object || !object->is_heir)
        return false;
    pthread_mutex_lock(&context->group->lock);
    struct Grave grave = *grave_of(context->group->graves, object);
    pthread_mutex_unlock(&context->group->lock);
    return grave.context && grave.time >= since &&
           (grave.context != context->number || (in_feedback && grave.had_feedbacks));
}

static void record_doubt(GlRecorder *recorder, uint32_t object_class, GLuint name)
{
    gl_record_problem(recorder, WARNING_DELETED_OBJECT, "a deleted %s may still be bound under the name %u",
                      gl_api.classes[object_class].name, name);
}

void gl_doubts_check_binding(GlRecorder *recorder, uint32_t object_class, GLuint name, GLenum target)
{
    GlContext *context = recorder->context;
    if (!name || recorder->log)
        return;
    const GlObject *live = gl_object_find(context, object_class, name);
    if (live && !may_linger(context, live, context->since, false))
        return;
    GLenum unit = object_class == CLASS_texture ? (GLenum)gl_integer(GL_ACTIVE_TEXTURE) : 0;
    if (context->doubt_count < GL_DOUBTS)
        context->doubts[context->doubt_count++] = (GlDoubt){object_class, name, target, unit};
    else
        record_doubt(recorder, object_class, name);
}

void gl_doubts_check_feedback(GlRecorder *recorder, const GlObject *feedback, GLuint buffer)
{
    GlContext *context = recorder->context;
    if (may_linger(context, gl_object_find(context, CLASS_buffer, buffer), feedback ? feedback->since : context->since,
                   true))
        record_doubt(recorder, CLASS_buffer, buffer);
}

/* Of the commands that use a binding without naming its target. */
static uint64_t traits_using(const GlDoubt *doubt)
{
    switch (doubt->object_class == CLASS_buffer ? doubt->target : 0) {
    case 0:
    case GL_DRAW_INDIRECT_BUFFER:
    case GL_DISPATCH_INDIRECT_BUFFER:
    case GL_PARAMETER_BUFFER:
        return TRAIT_shades | TRAIT_draws;
    case GL_ARRAY_BUFFER:
        return TRAIT_attaches;
    case GL_PIXEL_UNPACK_BUFFER:
        return TRAIT_unpacks;
    case GL_PIXEL_PACK_BUFFER:
        return TRAIT_reads_framebuffer;
    default:
        return 0;
    }
}

static bool names_target(const GlCall *call, GLenum target)
{
    static const FieldId parameters[] = {FIELD_target, FIELD_readTarget, FIELD_writeTarget};
    for (size_t i = 0; target && i < COUNT_OF(parameters); i++) {
        GLenum named = (GLenum)gl_call_number(call, parameters[i]);
        if ((named - GL_TEXTURE_CUBE_MAP_POSITIVE_X < 6 ? GL_TEXTURE_CUBE_MAP : named) == target)
            return true;
    }
    return false;
}

void gl_doubts_follow(const GlCall *call)
{
    GlContext *context = call->context;
    uint32_t command = gl_call_canonical(call);
    bool binds = command == CMD_glBindTexture || command == CMD_glBindBuffer || command == CMD_glBindBufferBase ||
                 command == CMD_glBindBufferRange;
    for (unsigned i = context->doubt_count; call->takes_effect && i-- > 0;) {
        const GlDoubt *doubt = &context->doubts[i];
        bool named = names_target(call, doubt->target);
        bool is_used = !binds && (named || (call->command->traits & traits_using(doubt)));
        bool is_replaced = binds && named && !context->in_primitive &&
                           (!doubt->unit || doubt->unit == (GLenum)gl_integer(GL_ACTIVE_TEXTURE));
        if (is_used)
            record_doubt(&context->frame, doubt->object_class, doubt->name);
        if (is_used || is_replaced)
            context->doubts[i] = context->doubts[--context->doubt_count];
    }
}
