#include "capture/gl/snapshot/stale_bindings.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/snapshot/names.h"

enum { MOST_BINDINGS = 32 };

typedef struct StaleBinding {
    uint32_t object_class;
    GLuint name;
    GLenum target, unit; /* each 0 where it has none */
} StaleBinding;

typedef struct GlStaleBindings {
    unsigned count;
    StaleBinding bindings[MOST_BINDINGS];
} GlStaleBindings;

const GlContextPart gl_stale_bindings_part = GL_PART(GlContext, stale_bindings, NULL);

void gl_stale_bindings_clear(GlContext *context)
{
    context->stale_bindings->count = 0;
}

static void warn_of_stale_binding(GlRecorder *recorder, uint32_t object_class, GLuint name)
{
    gl_recorder_warn(recorder, WARNING_DELETED_OBJECT, "a deleted %s may still be bound under the name %u",
                     gl_api.classes[object_class].name, name);
}

void gl_stale_bindings_check(GlRecorder *recorder, uint32_t object_class, GLuint name, GLenum target)
{
    GlContext *context = recorder->context;
    if (!name || recorder->log)
        return;
    const GlObject *live = gl_objects_find(context, object_class, name);
    if (live && !gl_objects_may_be_stale(context, live))
        return;
    GLenum unit = object_class == CLASS_texture ? (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE) : 0;
    GlStaleBindings *stale = context->stale_bindings;
    if (stale->count < MOST_BINDINGS)
        stale->bindings[stale->count++] = (StaleBinding){object_class, name, target, unit};
    else
        warn_of_stale_binding(recorder, object_class, name);
}

GLuint gl_stale_bindings_live_name(GlRecorder *recorder, uint32_t object_class, GLint name, GLenum target)
{
    GLuint live = gl_names_live(recorder, object_class, name);
    gl_stale_bindings_check(recorder, object_class, live, target);
    return live;
}

void gl_stale_bindings_check_feedback(GlRecorder *recorder, const GlObject *feedback, GLuint buffer)
{
    GlContext *context = recorder->context;
    if (gl_objects_may_be_stale_in_feedback(context, gl_objects_find(context, CLASS_buffer, buffer), feedback))
        warn_of_stale_binding(recorder, CLASS_buffer, buffer);
}

/* The traits of the commands that use a binding without naming its target. */
static uint64_t traits_using(const StaleBinding *binding)
{
    switch (binding->object_class == CLASS_buffer ? binding->target : 0) {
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

void gl_stale_bindings_follow(const GlCall *call)
{
    GlContext *context = call->context;
    GlStaleBindings *stale = context->stale_bindings;
    if (!stale->count)
        return;
    uint32_t command = gl_call_canonical(call);
    bool binds = command == CMD_glBindTexture || command == CMD_glBindBuffer || command == CMD_glBindBufferBase ||
                 command == CMD_glBindBufferRange;
    for (unsigned i = stale->count; call->takes_effect && i-- > 0;) {
        const StaleBinding *binding = &stale->bindings[i];
        bool named = names_target(call, binding->target);
        bool is_used = !binds && (named || (call->command->traits & traits_using(binding)));
        bool is_replaced = binds && named && !context->in_primitive &&
                           (!binding->unit || binding->unit == (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE));
        if (is_used)
            warn_of_stale_binding(context->frame, binding->object_class, binding->name);
        if (is_used || is_replaced)
            stale->bindings[i] = stale->bindings[--stale->count];
    }
}
