#include "serializer/gl/reads/reads.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/reads/arrays.h"
#include "serializer/gl/reads/resources.h"
#include "serializer/object_table.h"

enum { DEEPEST_VIEW = 64, ATI_UNITS_MASK = 0x3f };

#define ALL_PLANES (~(GLbitfield)0)
#define COLOR_PLANES (~(GLbitfield)(GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT))

/* Those that the fixed-function pipeline or an assembly program can read. */
static const GLenum OLDER_TARGETS[] = {GL_TEXTURE_1D,       GL_TEXTURE_2D,        GL_TEXTURE_3D,
                                       GL_TEXTURE_CUBE_MAP, GL_TEXTURE_RECTANGLE, GL_TEXTURE_1D_ARRAY,
                                       GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BUFFER,    GL_TEXTURE_EXTERNAL_OES};
/* With one of these enabled, a draw may read any texture. */
static const GLenum UNFOLLOWED[] = {GL_TEXTURE_SHADER_NV,       GL_FRAGMENT_PROGRAM_NV,        GL_GEOMETRY_PROGRAM_NV,
                                    GL_TESS_CONTROL_PROGRAM_NV, GL_TESS_EVALUATION_PROGRAM_NV, GL_COMPUTE_PROGRAM_NV};
static const GLenum DEPTH_FORMATS[] = {
    GL_DEPTH_COMPONENT,    GL_DEPTH_COMPONENT16,     GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT32,
    GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT32F_NV, GL_DEPTH_STENCIL,     GL_DEPTH24_STENCIL8,
    GL_DEPTH32F_STENCIL8,  GL_DEPTH32F_STENCIL8_NV,  GL_STENCIL_INDEX,     GL_STENCIL_INDEX8,
};

typedef struct ObjectReads {
    bool is_used;
    GLbitfield planes;
    GLbitfield kinds; /* a texture's: the planes that its images have had; 0 if that is not known */
} ObjectReads;

struct CaptureReads {
    ObjectTable objects;
    GPtrArray *feedback_buffers; /* all that are, or were, bound for transform feedback */
    bool has_feedback, compiles_shaders;
};

struct ContextReads {
    GHashTable *points;                /* the object at each key_of() a sampler, an image unit or an indexed buffer */
    GHashTable *enabled, *was_enabled; /* the key_of() each capability, with a unit if it is a texture's */
    bool is_all_marked;                /* by read_everything(), and nothing has been bound or edited since */
};

void reads_init(GlLowering *gl)
{
    gl->reads = ARENA_NEW(&gl->capture->arena, struct CaptureReads, 1);
    gl->reads->objects = OBJECT_TABLE(gl->capture, ObjectReads);
    gl->reads->feedback_buffers = capture_new_array(gl->capture);
    resources_init(gl);
}

void reads_init_context(GlLowering *gl, LoweredContext *context)
{
    Capture *capture = gl->capture;
    context->reads = ARENA_NEW(&capture->arena, struct ContextReads, 1);
    *context->reads = (struct ContextReads){capture_new_table(capture), capture_new_table(capture),
                                            capture_new_table(capture), false};
    arrays_init_context(gl, context);
}

static bool is_among(uint64_t name, const GLenum *names, size_t count)
{
    while (count && names[count - 1] != name)
        count--;
    return count > 0;
}

static void *key_of(uint64_t name, uint64_t index)
{
    return GSIZE_TO_POINTER(index << 32 | (uint32_t)name);
}

static ObjectReads *reads_of(const GlLowering *gl, const Object *object)
{
    return object_table_at(&gl->reads->objects, object);
}

GLbitfield reads_planes(const GlLowering *gl, const Object *object)
{
    return reads_of(gl, object)->planes;
}

/* With no planes, the object is only used. Accepts null. */
static void mark(GlLowering *gl, Object *object, GLbitfield planes)
{
    for (int i = 0; object && i < DEEPEST_VIEW; i++, object = bindings_storage(gl, object)) {
        reads_of(gl, object)->is_used = true;
        reads_of(gl, object)->planes |= planes;
    }
}

static void read_whole(GlLowering *gl, Object *object)
{
    mark(gl, object, ALL_PLANES);
}

void reads_note(GlLowering *gl, Object *object, GLbitfield planes)
{
    mark(gl, object, planes);
}

static Object *bound(const LoweredContext *context, const ObjectClass *object_class, GLenum target)
{
    return bindings_get(context, object_class, target, 0);
}

/* The state that bindings.h does not follow. */

static bool is_enabled(const LoweredContext *context, GLenum capability)
{
    return g_hash_table_contains(context->reads->enabled, key_of(capability, 0));
}

static void track_capability(LoweredContext *context, const Call *call, bool enables)
{
    uint64_t capability = value_bits(call->args);
    bool is_indexed = call->command->parameter_count > 1;
    bool is_texture = is_among(capability, OLDER_TARGETS, COUNT_OF(OLDER_TARGETS));
    void *key = key_of(capability, !is_texture  ? 0
                                   : is_indexed ? value_bits(&call->args[1])
                                                : bindings_active_unit(context));
    if (enables) {
        g_hash_table_add(context->reads->enabled, key);
        g_hash_table_add(context->reads->was_enabled, key);
    } else if (is_texture || (!is_indexed && capability != GL_TEXTURE_SHADER_NV)) {
        g_hash_table_remove(context->reads->enabled, key);
    }
}

static void enable_again(void *key, G_GNUC_UNUSED void *value, void *enabled)
{
    g_hash_table_add(enabled, key);
}

/* A name that does not exist changes nothing. */
static void set_point(LoweredContext *context, uint64_t target, uint64_t index, const Value *name)
{
    if (value_object(name) || !value_bits(name))
        g_hash_table_insert(context->reads->points, key_of(target, index), value_object(name));
}

static void note_feedback_buffer(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags,
                                 void *buffers)
{
    if (value_object(value) && value->object->object_class == CLASS(buffer))
        g_ptr_array_add(buffers, value->object);
}

/* The call binds one object, or several from a first point. */
static void track_points(LoweredContext *context, const Call *call, uint64_t target, FieldId one, FieldId several)
{
    const Value *names = call_arg(call, several);
    if (!names) {
        set_point(context, target, value_bits(call_arg(call, call_arg(call, FIELD_unit) ? FIELD_unit : FIELD_index)),
                  call_arg(call, one));
        return;
    }
    uint64_t first = value_bits(call_arg(call, FIELD_first));
    for (uint64_t i = 0; i < MIN(value_bits(call_arg(call, FIELD_count)), UINT16_MAX); i++)
        set_point(context, target, first + i, i < value_length(names) ? &names->items[i] : NULL);
}

static void read_named(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *gl)
{
    read_whole(gl, value_object(value));
}

static void track_indexed_buffer(GlLowering *gl, LoweredContext *context, Call *call)
{
    uint64_t target = call_arg(call, FIELD_xfb) ? GL_TRANSFORM_FEEDBACK_BUFFER : value_bits(call->args);
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER)
        call_visit(call, note_feedback_buffer, gl->reads->feedback_buffers);
    else if (target == GL_UNIFORM_BUFFER || target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER)
        track_points(context, call, target, FIELD_buffer, FIELD_buffers);
    else
        call_visit(call, read_named, gl);
}

static void track_format(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    const Value *format = call_arg(call, FIELD_internalformat);
    const Object *texture = format ? bindings_subject(gl, context, call) : NULL;
    if (texture)
        reads_of(gl, texture)->kinds |=
            is_among(value_bits(format), DEPTH_FORMATS, COUNT_OF(DEPTH_FORMATS)) ? ALL_PLANES : COLOR_PLANES;
}

static void track(GlLowering *gl, LoweredContext *context, Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    const char *points = model_attribute(call->command, ATTRIBUTE_points);
    unsigned command = command_of(call);
    if (command == CMD_glEnable || command == CMD_glEnablei || command == CMD_glDisable || command == CMD_glDisablei)
        track_capability(context, call, command == CMD_glEnable || command == CMD_glEnablei);
    else if (rules->tracks == TRACKS_POP)
        g_hash_table_foreach(context->reads->was_enabled, enable_again, context->reads->enabled);
    else if (rules->edits == CLASS(texture))
        track_format(gl, context, call);
    else if (g_strcmp0(points, VALUE_points_buffer) == 0)
        track_indexed_buffer(gl, context, call);
    else if (g_strcmp0(points, VALUE_points_image) == 0)
        track_points(context, call, GL_IMAGE_BINDING_NAME, FIELD_texture, FIELD_textures);
    else if (g_strcmp0(points, VALUE_points_sampler) == 0)
        track_points(context, call, GL_SAMPLER_BINDING, FIELD_sampler, FIELD_samplers);
    if (rules->tracks || rules->edits || (call->command->traits & TRAIT_selects))
        context->reads->is_all_marked = false;
    arrays_follow(gl, context, call);
    resources_follow(gl, context, call);
}

/* What a call reads. */

/* A null framebuffer is the window's. */
static void read_framebuffer(GlLowering *gl, Object *framebuffer, Object *window, GLbitfield planes)
{
    mark(gl, framebuffer ? framebuffer : window, planes);
    if (!framebuffer)
        return;
    GHashTableIter iterator;
    void *key, *image;
    for (g_hash_table_iter_init(&iterator, bindings_attachments(gl, framebuffer));
         g_hash_table_iter_next(&iterator, &key, &image);) {
        GLenum point = (GLenum)GPOINTER_TO_SIZE(key);
        mark(gl, image,
             planes & (point == GL_DEPTH_ATTACHMENT     ? GL_DEPTH_BUFFER_BIT
                       : point == GL_STENCIL_ATTACHMENT ? GL_STENCIL_BUFFER_BIT
                                                        : COLOR_PLANES));
    }
}

static void read_bound(G_GNUC_UNUSED void *key, void *object, void *gl)
{
    if (object && ((const Object *)object)->object_class == CLASS(framebuffer))
        read_framebuffer(gl, object, NULL, ALL_PLANES);
    read_whole(gl, object);
}

static void read_everything(GlLowering *gl, LoweredContext *context)
{
    read_whole(gl, context->now.draw);
    read_whole(gl, context->now.read);
    if (context->reads->is_all_marked)
        return;
    context->reads->is_all_marked = true;
    g_hash_table_foreach(bindings_all(context), read_bound, gl);
    g_hash_table_foreach(context->reads->points, read_bound, gl);
    arrays_visit(gl, context, UINT32_MAX, read_whole);
}

static void read_unit(GlLowering *gl, const LoweredContext *context, GLenum target, unsigned unit)
{
    read_whole(gl, bindings_sampled(context, target, unit));
    mark(gl, g_hash_table_lookup(context->reads->points, key_of(GL_SAMPLER_BINDING, unit)), 0);
}

/* `units` has a bit for each. */
static void read_units(GlLowering *gl, LoweredContext *context, uint32_t units)
{
    if (units == UINT32_MAX)
        read_everything(gl, context);
    for (unsigned unit = 0; units; units >>= 1, unit++)
        for (size_t i = 0; (units & 1) && i < COUNT_OF(OLDER_TARGETS); i++)
            read_unit(gl, context, OLDER_TARGETS[i], unit);
}

/* Returns the generic attributes that it may read. */
static uint32_t read_by_program(GlLowering *gl, LoweredContext *context, Object *program)
{
    const ProgramResources *resources = resources_of(gl, program);
    if (!resources->is_known) {
        read_everything(gl, context);
        return UINT32_MAX;
    }
    for (unsigned i = 0; resources->list && i < resources->list->len; i++) {
        const ProgramResource *resource = resources->list->pdata[i];
        read_whole(gl, g_hash_table_lookup(context->reads->points, key_of(resource->target, resource->point)));
        if (resources_is_sampler(resource))
            read_unit(gl, context, resource->target, resource->point);
    }
    return resources->attributes;
}

static void read_by_older_stages(GlLowering *gl, LoweredContext *context, bool has_fragment_shader)
{
    GHashTableIter iterator;
    void *key;
    for (g_hash_table_iter_init(&iterator, context->reads->enabled); g_hash_table_iter_next(&iterator, &key, NULL);) {
        GLenum capability = (GLenum)GPOINTER_TO_SIZE(key);
        if (capability == GL_VERTEX_PROGRAM_ARB || capability == GL_FRAGMENT_PROGRAM_ARB) {
            Object *program = bound(context, CLASS(assembly_program), capability);
            mark(gl, program, 0);
            read_units(gl, context, resources_of(gl, program)->units);
        } else if (capability == GL_FRAGMENT_SHADER_ATI) {
            read_units(gl, context, ATI_UNITS_MASK);
        } else if (is_among(capability, UNFOLLOWED, COUNT_OF(UNFOLLOWED))) {
            read_everything(gl, context);
        } else if (!has_fragment_shader && is_among(capability, OLDER_TARGETS, COUNT_OF(OLDER_TARGETS))) {
            read_unit(gl, context, capability, (unsigned)(GPOINTER_TO_SIZE(key) >> 32));
        }
    }
}

static void use_programs(GlLowering *gl, const LoweredContext *context)
{
    mark(gl, bound(context, CLASS(program), 0), 0);
    mark(gl, bound(context, CLASS(program_pipeline), 0), 0);
}

/* Returns the generic attributes that the shaders may read. */
static uint32_t read_by_shaders(GlLowering *gl, LoweredContext *context)
{
    Object *program = bound(context, CLASS(program), 0), *pipeline = bound(context, CLASS(program_pipeline), 0);
    const GPtrArray *stages = pipeline && !program ? resources_of(gl, pipeline)->programs : NULL;
    uint32_t attributes = program ? read_by_program(gl, context, program) : UINT32_MAX;
    mark(gl, program ? program : pipeline, 0);
    for (unsigned i = 0; stages && i < stages->len; i++)
        read_by_program(gl, context, stages->pdata[i]);
    if (context->profile != PROFILE_CORE)
        read_by_older_stages(gl, context, program && resources_of(gl, program)->has_fragment_shader);
    return attributes;
}

static void read_buffers(GlLowering *gl, const LoweredContext *context, const Call *call, uint32_t attributes)
{
    uint64_t traits = call->command->traits;
    if ((traits & TRAIT_vertices) || command_of(call) == CMD_glArrayElement) {
        mark(gl, bound(context, CLASS(vertex_array), 0), 0);
        arrays_visit(gl, context, attributes, read_whole);
    }
    if ((traits & TRAIT_vertices) && call_arg(call, FIELD_type))
        read_whole(gl, bindings_indices(context));
    if (call_arg(call, FIELD_indirect))
        read_whole(gl, bound(context, CLASS(buffer),
                             traits & TRAIT_vertices ? GL_DRAW_INDIRECT_BUFFER : GL_DISPATCH_INDIRECT_BUFFER));
    if (call_arg(call, FIELD_maxdrawcount))
        read_whole(gl, bound(context, CLASS(buffer), GL_PARAMETER_BUFFER));
    if (traits & TRAIT_unpacks)
        read_whole(gl, bound(context, CLASS(buffer), GL_PIXEL_UNPACK_BUFFER));
}

void reads_follow_compiled(GlLowering *gl, LoweredContext *context, const Call *call)
{
    read_buffers(gl, context, call, UINT32_MAX);
}

static GLbitfield planes_tested(const LoweredContext *context)
{
    return (is_enabled(context, GL_DEPTH_TEST) || is_enabled(context, GL_DEPTH_BOUNDS_TEST_EXT) ? GL_DEPTH_BUFFER_BIT
                                                                                                : 0) |
           (is_enabled(context, GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0);
}

/* Of the read framebuffer. */
static GLbitfield planes_copied(const GlLowering *gl, const LoweredContext *context, const Call *call)
{
    const Value *mask = call_arg(call, FIELD_mask), *format = call_arg(call, FIELD_format);
    if (mask)
        return (GLbitfield)value_bits(mask);
    if (format)
        return is_among(value_bits(format), DEPTH_FORMATS, COUNT_OF(DEPTH_FORMATS)) ? ~COLOR_PLANES : COLOR_PLANES;
    if (command_of(call) == CMD_glCopyPixels)
        return value_bits(call_arg(call, FIELD_type)) == GL_COLOR ? COLOR_PLANES : ALL_PLANES;
    if (command_rules(call->command)->edits != CLASS(texture))
        return COLOR_PLANES;
    const Object *texture = bindings_subject(gl, context, call);
    return texture && reads_of(gl, texture)->kinds ? reads_of(gl, texture)->kinds : ALL_PLANES;
}

static void read_framebuffers(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    uint64_t traits = call->command->traits;
    if (traits & TRAIT_reads_framebuffer)
        read_framebuffer(gl, bindings_read_framebuffer(context, call), context->now.read,
                         planes_copied(gl, context, call));
    if (traits & TRAIT_renders)
        read_framebuffer(gl, bindings_draw_framebuffer(context, call), context->now.draw,
                         traits & TRAIT_shades ? COLOR_PLANES | planes_tested(context) : 0);
}

static void use_named(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *gl)
{
    mark(gl, value_object(value), 0);
}

bool reads_orphans(const Call *call)
{
    uint64_t usage = value_bits(call_arg(call, FIELD_usage));
    return command_rules(call->command)->edits == CLASS(buffer) && usage >= GL_STREAM_DRAW &&
           usage <= GL_DYNAMIC_COPY && (int64_t)value_bits(call_arg(call, FIELD_size)) >= 0;
}

/* The objects that the call names, edits, or reaches through a target. */
static void read_operands(GlLowering *gl, const LoweredContext *context, Call *call)
{
    static const FieldId TARGETS[] = {FIELD_target, FIELD_readTarget, FIELD_writeTarget};
    const CommandRules *rules = command_rules(call->command);
    uint64_t traits = call->command->traits;
    bool leaves_contents = (traits & (TRAIT_selects | TRAIT_typed_by_identifier | TRAIT_ends_storage)) ||
                           rules->effect == EFFECT_STATE || reads_restored_plane(call) || reads_orphans(call);
    GLbitfield planes = leaves_contents ? 0 : ALL_PLANES;
    call_visit(call, leaves_contents ? use_named : read_named, gl);
    mark(gl, bindings_subject(gl, context, call), planes);
    if (rules->edits == CLASS(program) && rules->subject < 0)
        use_programs(gl, context);
    if (rules->fills)
        read_whole(gl, bound(context, CLASS(buffer), rules->fills));
    if (rules->tracks == TRACKS_BUFFER && value_bits(call->args) == GL_ELEMENT_ARRAY_BUFFER)
        mark(gl, bound(context, CLASS(vertex_array), 0), 0);
    for (size_t i = 0; i < COUNT_OF(TARGETS) && !(traits & TRAIT_selects); i++) {
        GLenum target = (GLenum)value_bits(call_arg(call, TARGETS[i]));
        if (target) {
            mark(gl, bound(context, CLASS(buffer), target), planes);
            mark(gl, bindings_sampled(context, target, bindings_unit(context, call)), planes);
        }
    }
}

static void follow_frame(GlLowering *gl, LoweredContext *context, Call *call)
{
    const Command *command = call->command;
    const Object *program = command_of(call) == CMD_glUseProgram ? value_object(call->args) : NULL;
    /* The command of an extension that the hook does not know may read anything. And a program that may not have been
     * linked may leave the one before in use. */
    if (!((command->traits | command->canonical->traits) & (TRAIT_read_back | TRAIT_pseudo)) ||
        (program && !resources_of(gl, program)->is_known))
        read_everything(gl, context);
    read_operands(gl, context, call);
    bool runs_shaders = command->traits & (TRAIT_shades | TRAIT_runs_vertex_stage);
    read_buffers(gl, context, call, runs_shaders ? read_by_shaders(gl, context) : UINT32_MAX);
    read_framebuffers(gl, context, call);
    gl->reads->compiles_shaders |= command_rules(command)->edits == CLASS(shader);
}

void reads_follow(GlLowering *gl, LoweredContext *context, Call *call)
{
    /* A list of the set-up puts back the arrays that it is compiled with. */
    if (!gl->in_frame && call->owner && call->owner->object_class == CLASS(display_list))
        return;
    if (!(call->tag.flags & CALL_REFUSED))
        track(gl, context, call);
    unsigned command = command_of(call);
    bool begins_feedback = command == CMD_glBeginTransformFeedback || command == CMD_glResumeTransformFeedback;
    gl->reads->has_feedback |= begins_feedback;
    if (gl->in_frame)
        follow_frame(gl, context, call);
    else if (call->owner != context->object)
        return;
    /* These need what is bound, in the context's own set-up too. */
    if (begins_feedback || command == CMD_glUniformSubroutinesuiv)
        use_programs(gl, context);
    if (command_rules(call->command)->edits == CLASS(vertex_array) && call_arg(call, FIELD_pointer))
        mark(gl, bound(context, CLASS(buffer), GL_ARRAY_BUFFER), 0);
}

/* What is left out. */

GLbitfield reads_restored_plane(const Call *call)
{
    unsigned command = command_of(call);
    if (command != CMD_restore_window && command != CMD_restore_renderbuffer && command != CMD_restore_texture)
        return 0;
    uint64_t buffer = value_bits(call_arg(call, FIELD_buffer));
    return buffer == GL_DEPTH     ? GL_DEPTH_BUFFER_BIT
           : buffer == GL_STENCIL ? GL_STENCIL_BUFFER_BIT
                                  : GL_COLOR_BUFFER_BIT;
}

static void unbind_unused(const GlLowering *gl, Call *call)
{
    for (uint32_t i = 0; i < call->command->parameter_count; i++) {
        const Object *object = value_object(&call->args[i]);
        if (!object || reads_of(gl, object)->is_used || object->object_class == CLASS(transform_feedback) ||
            object->object_class == CLASS(fragment_shader))
            continue;
        value_set_object(&call->args[i], NULL);
        call->tag.flags |= CALL_AT_DEFAULT;
    }
}

/* A window that is resized in the frame has its new contents given there. A program has the named strings that it was
 * compiled with in its own set-up. */
static bool is_needless(const GlLowering *gl, const Call *call)
{
    const Object *window = reads_restored_plane(call) ? value_object(call_arg(call, FIELD_window)) : NULL;
    if (window)
        return !(reads_planes(gl, window) & reads_restored_plane(call)) && !call->section;
    return call->tag.phase != PHASE_FRAME && !gl->reads->compiles_shaders &&
           (command_of(call) == CANONICAL_glNamedStringARB || command_of(call) == CANONICAL_glDeleteNamedStringARB);
}

static void drop_needless(const GlLowering *gl, GPtrArray *calls)
{
    unsigned kept = 0;
    EACH (Call, call, calls)
        if (!is_needless(gl, call))
            calls->pdata[kept++] = call;
    g_ptr_array_set_size(calls, (int)kept);
}

void reads_settle(GlLowering *gl, GPtrArray *context_state, GPtrArray *frame)
{
    EACH (Object, buffer, gl->reads->feedback_buffers)
        if (gl->reads->has_feedback)
            read_whole(gl, buffer);
    EACH (Call, call, context_state)
        if (call->command->traits & TRAIT_selects)
            unbind_unused(gl, call);
    drop_needless(gl, context_state);
    drop_needless(gl, frame);
}
