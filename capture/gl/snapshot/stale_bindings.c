#include "capture/gl/snapshot/stale_bindings.h"

#include "capture/core/session.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/shaders/fetch.h"
#include "capture/gl/snapshot/deleted_textures.h"
#include "capture/gl/snapshot/names.h"

enum { MOST_BINDINGS = 32, MOST_POINTS = 4096 };

/* Mesa's commands that bind several objects skip a point that reports the same name, though its object be deleted. */
enum { BIND_SEEN = 1, BIND_MAY_BE_SKIPPED = 2, BIND_FLAG_BITS = 2 };

typedef struct StaleBinding {
    uint32_t object_class;
    GLuint name;
    GLenum target, unit; /* each 0 where it has none */
} StaleBinding;

typedef struct GlStaleBindings {
    unsigned count;
    StaleBinding bindings[MOST_BINDINGS];
    Map textures;   /* by texture_key(): the project's name for what is bound there, where that was in doubt */
    Map bind_times; /* by point_key(): the BIND_ flags of the last bind that was seen, and above them its
                       gl_objects_time() */
} GlStaleBindings;

static void finish(GlContext *context)
{
    map_finish(&context->stale_bindings->textures);
    map_finish(&context->stale_bindings->bind_times);
}

const GlContextPart gl_stale_bindings_part = GL_PART(GlContext, stale_bindings, finish);

/* Of the active unit. */
static uint64_t texture_key(GLenum target)
{
    return (uint64_t)gl_get_integer(GL_ACTIVE_TEXTURE) << 32 | target;
}

/* A change to a parameter of the texture that is bound, which a draw on another thread would hardly show. */
typedef struct SlightChange {
    GLenum name;
    GLfloat from, to;
} SlightChange;

static GLfloat ask_parameter(GLenum target, GLenum name)
{
    GLfloat value = 0;
    glGetTexParameterfv(target, name, &value);
    return value;
}

/* A multisample texture has no sampling parameters. */
static SlightChange find_slight_change(const GlTextureKind *kind)
{
    GLenum name = !gl_texture_is_multisample(kind) ? GL_TEXTURE_MAX_LOD
                  : gl_get_parameter_at(CMD_glGetTexLevelParameteriv, kind->target, 0, GL_TEXTURE_STENCIL_SIZE)
                      ? GL_TEXTURE_SWIZZLE_B
                      : GL_DEPTH_STENCIL_TEXTURE_MODE;
    GLfloat from = ask_parameter(kind->target, name);
    if (name == GL_TEXTURE_MAX_LOD)
        return (SlightChange){name, from, from ? from * (1 - 1e-6F) : 1e-6F};
    if (name == GL_TEXTURE_SWIZZLE_B)
        return (SlightChange){name, from, from == GL_BLUE ? GL_GREEN : GL_BLUE};
    return (SlightChange){name, from, from == GL_STENCIL_INDEX ? GL_DEPTH_COMPONENT : GL_STENCIL_INDEX};
}

/* Whether the active unit has the texture that now has that name, and not a deleted one. It has if a change to the one
 * shows in the other. */
static bool holds_live_texture(const GlTextureKind *kind, GLuint name, GLenum spare_unit)
{
    GLenum unit = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    SlightChange change = find_slight_change(kind);
    glActiveTexture(spare_unit);
    if (glIsTexture(name))
        glBindTexture(kind->target, name);
    bool shows = gl_get_integer(kind->binding) && ask_parameter(kind->target, change.name) == change.from;
    if (shows) {
        glTexParameterf(kind->target, change.name, change.to);
        glActiveTexture(unit);
        shows = ask_parameter(kind->target, change.name) != change.from;
        glActiveTexture(spare_unit);
        glTexParameterf(kind->target, change.name, change.from);
    }
    glBindTexture(kind->target, 0);
    glActiveTexture(unit);
    return shows;
}

/* 0 if that stays in doubt. */
static GLuint name_bound_texture(GlContext *context, const GlTextureKind *kind, GLenum spare_unit)
{
    GLuint name = (GLuint)gl_get_integer(kind->binding);
    const GlObject *live = gl_objects_find(context, CLASS_texture, name);
    if (!name || (live && (!kind->dimensions || !gl_objects_may_be_stale(context, live))))
        return 0;
    return live && holds_live_texture(kind, name, spare_unit) ? name : gl_deleted_textures_name_bound(context, kind);
}

void gl_stale_bindings_begin(GlContext *context)
{
    context->stale_bindings->count = 0;
    map_finish(&context->stale_bindings->textures);
    context->stale_bindings->textures = (Map){0};
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GLint units = context->group->shared && gl_context_has(context, 20, 30)
                      ? gl_get_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)
                      : 0;
    for (const GlTextureKind *kind = gl_texture_kinds; units && kind->target; kind++) {
        if ((gl_texture_is_multisample(kind) && !gl_fetch_is_supported(context)) || !gl_texture_select_default(kind))
            continue;
        GLenum spare_unit = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
        for (GLint unit = 0; unit < units; unit++) {
            glActiveTexture(GL_TEXTURE0 + unit);
            uintptr_t name = name_bound_texture(context, kind, spare_unit);
            if (name)
                map_put(&context->stale_bindings->textures, texture_key(kind->target), (void *)name);
        }
    }
    glActiveTexture(active);
}

static uint64_t point_key(GLenum target, GLuint index)
{
    return (uint64_t)index << 32 | target;
}

void gl_stale_bindings_note_bind(const GlCall *call)
{
    GlContext *context = call->context;
    if (!call->takes_effect)
        return;
    GLenum target = gl_call_field(call, FIELD_target) ? (GLenum)gl_call_number(call, FIELD_target)
                    : gl_call_field(call, FIELD_sampler) || gl_call_field(call, FIELD_samplers) ? GL_SAMPLER_BINDING
                                                                                                : GL_IMAGE_BINDING_NAME;
    bool is_several = gl_call_field(call, FIELD_first);
    int64_t first = gl_call_number(call, is_several                        ? FIELD_first
                                         : gl_call_field(call, FIELD_unit) ? FIELD_unit
                                                                           : FIELD_index);
    int64_t end = first + (is_several ? gl_call_number(call, FIELD_count) : 1);
    void *time = (void *)((uintptr_t)gl_objects_time(context->group) << BIND_FLAG_BITS | BIND_SEEN |
                          (is_several ? BIND_MAY_BE_SKIPPED : 0));
    for (int64_t index = first; index < end && end <= MOST_POINTS; index++)
        if (!map_put(&context->stale_bindings->bind_times, point_key(target, (GLuint)index), time))
            session_lost_track("a binding");
}

GlPointHolds gl_stale_bindings_at_point(GlContext *context, uint32_t object_class, GLuint name, GLenum target,
                                        GLuint index, uint32_t *bound)
{
    uintptr_t bind = (uintptr_t)map_get(&context->stale_bindings->bind_times, point_key(target, index));
    uint32_t time = (uint32_t)(bind >> BIND_FLAG_BITS);
    *bound = bind & BIND_MAY_BE_SKIPPED ? 0 : time;
    const GlObject *live = gl_objects_find(context, object_class, name);
    if (!name || (live && !gl_objects_may_be_stale(context, live)))
        return POINT_HOLDS_NAMED;
    return !live || time < live->since  ? POINT_HOLDS_DELETED
           : bind & BIND_MAY_BE_SKIPPED ? POINT_HOLDS_EITHER
                                        : POINT_HOLDS_NAMED;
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
    const Map *textures = &recorder->context->stale_bindings->textures;
    bool may_be_known = name && object_class == CLASS_texture && textures->count && !recorder->log;
    uintptr_t known = may_be_known ? (uintptr_t)map_get(textures, texture_key(target)) : 0;
    if (known)
        return (GLuint)known;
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
