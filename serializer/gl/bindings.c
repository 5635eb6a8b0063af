#include "serializer/gl/bindings.h"

#include "serializer/object_table.h"

/* What glPushAttrib or glPushClientAttrib may save. */
typedef struct BindingSet {
    GHashTable *slots; /* the object in each slot */
    unsigned unit, client_unit, list_base;
    GLenum matrix_mode;
    GLbitfield mask; /* of the push */
    bool pushed_in_frame;
} BindingSet;

struct ContextBindings {
    BindingSet now;
    unsigned unit_count;
    GPtrArray *attribute_stack, *client_stack; /* BindingSet */
};

typedef struct ObjectLinks {
    GHashTable *attachments; /* a framebuffer's, by attachment point */
    Object *active_program;  /* a program pipeline's */
    Object *storage;         /* the object whose memory a view, buffer texture or mapping shares */
    GLenum target;           /* a texture's */
    bool mapped, mapped_at_start;
} ObjectLinks;

struct CaptureBindings {
    ObjectTable links;
};

static ObjectLinks *links_of(const GlLowering *gl, const Object *object)
{
    return object_table_at(&gl->bindings->links, object);
}

/* A key for one binding point. */
static void *slot_of(const ObjectClass *object_class, GLenum target, unsigned unit)
{
    if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        target = GL_TEXTURE_CUBE_MAP;
    if (object_class == CLASS(framebuffer))
        target = target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
    else if (object_class != CLASS(texture) && object_class != CLASS(buffer) && object_class != CLASS(assembly_program))
        target = 0;
    unit = object_class == CLASS(texture) || target == GL_ELEMENT_ARRAY_BUFFER ? unit : 0;
    return GSIZE_TO_POINTER((uint64_t)unit << 32 | (uint64_t)(object_class - gl_api.classes) << 24 |
                            (target & 0xffffff));
}

static const ObjectClass *class_of_slot(const void *slot)
{
    return &gl_api.classes[GPOINTER_TO_SIZE(slot) >> 24 & 0xff];
}

/* The index buffer's binding belongs to the vertex array, whose number stands in for the unit. */
static void *slot_in(const LoweredContext *context, const ObjectClass *object_class, GLenum target, unsigned unit)
{
    if (target == GL_ELEMENT_ARRAY_BUFFER && object_class == CLASS(buffer)) {
        const Object *array = bindings_get(context, CLASS(vertex_array), 0, 0);
        unit = array ? array->index + 1 : 0;
    }
    return slot_of(object_class, target, unit);
}

Object *bindings_get(const LoweredContext *context, const ObjectClass *object_class, GLenum target, unsigned unit)
{
    Object *object = g_hash_table_lookup(context->bindings->now.slots, slot_in(context, object_class, target, unit));
    /* Deleting an object unbinds it in that context alone; and a program stays in use. */
    bool deleted = object && (tracked(object)->effects & EFFECT_DESTROYED) &&
                   tracked(object)->destroyer == context->number && object_class != CLASS(program);
    return deleted ? NULL : object;
}

Object *bindings_sampled(const LoweredContext *context, GLenum target, unsigned unit)
{
    return g_hash_table_lookup(context->bindings->now.slots, slot_of(CLASS(texture), target, unit));
}

Object *bindings_indices(const LoweredContext *context)
{
    return g_hash_table_lookup(context->bindings->now.slots,
                               slot_in(context, CLASS(buffer), GL_ELEMENT_ARRAY_BUFFER, 0));
}

unsigned bindings_unit_count(const LoweredContext *context)
{
    return context->bindings->unit_count;
}

unsigned bindings_unit(const LoweredContext *context, const Call *call)
{
    const Value *unit = call_arg(call, FIELD_texunit);
    return unit ? (unsigned)(value_bits(unit) - GL_TEXTURE0) : context->bindings->now.unit;
}

Object *bindings_program(const GlLowering *gl, const LoweredContext *context)
{
    Object *program = bindings_get(context, CLASS(program), 0, 0);
    Object *pipeline = bindings_get(context, CLASS(program_pipeline), 0, 0);
    return program || !pipeline ? program : links_of(gl, pipeline)->active_program;
}

Object *bindings_subject(const GlLowering *gl, const LoweredContext *context, const Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    const Value *subject = rules->edits && rules->subject >= 0 ? &call->args[rules->subject] : NULL;
    if (!rules->edits || (subject && subject->type->kind == KIND_HANDLE))
        return value_object(subject);
    if (rules->edits == CLASS(program))
        return bindings_program(gl, context);
    GLenum target = command_of(call) == CMD_glReadBuffer ? GL_READ_FRAMEBUFFER : (GLenum)value_bits(subject);
    return bindings_get(context, rules->edits, target, bindings_unit(context, call));
}

static Object *framebuffer_of(const LoweredContext *context, const Call *call, FieldId parameter, GLenum target)
{
    const Value *named = call_arg(call, parameter) ? call_arg(call, parameter) : call_arg(call, FIELD_framebuffer);
    return named ? value_object(named) : bindings_get(context, CLASS(framebuffer), target, 0);
}

Object *bindings_draw_framebuffer(const LoweredContext *context, const Call *call)
{
    bool targeted = !(call->command->traits & TRAIT_action) && call_arg(call, FIELD_target);
    return framebuffer_of(context, call, FIELD_drawFramebuffer,
                          targeted ? (GLenum)value_bits(call_arg(call, FIELD_target)) : GL_DRAW_FRAMEBUFFER);
}

Object *bindings_read_framebuffer(const LoweredContext *context, const Call *call)
{
    return framebuffer_of(context, call, FIELD_readFramebuffer, GL_READ_FRAMEBUFFER);
}

GHashTable *bindings_all(const LoweredContext *context)
{
    return context->bindings->now.slots;
}

GLenum bindings_matrix_mode(const LoweredContext *context)
{
    return context->bindings->now.matrix_mode;
}

unsigned bindings_active_unit(const LoweredContext *context)
{
    return context->bindings->now.unit;
}

unsigned bindings_client_unit(const LoweredContext *context)
{
    return context->bindings->now.client_unit;
}

GLuint bindings_list_base(const LoweredContext *context)
{
    return context->bindings->now.list_base;
}

bool bindings_pops_earlier_push(const GlLowering *gl, const LoweredContext *context, const Call *call)
{
    Tracks tracks = command_rules(call->command)->tracks;
    const GPtrArray *stack = tracks == TRACKS_POP          ? context->bindings->attribute_stack
                             : tracks == TRACKS_POP_CLIENT ? context->bindings->client_stack
                                                           : NULL;
    return gl->in_frame && stack && stack->len && !((BindingSet *)stack->pdata[stack->len - 1])->pushed_in_frame;
}

GLenum bindings_texture_target(const GlLowering *gl, const Object *texture)
{
    return links_of(gl, texture)->target;
}

GHashTable *bindings_attachments(const GlLowering *gl, const Object *framebuffer)
{
    ObjectLinks *links = links_of(gl, framebuffer);
    if (!links->attachments)
        links->attachments = capture_new_table(gl->capture);
    return links->attachments;
}

Object *bindings_storage(const GlLowering *gl, const Object *object)
{
    return links_of(gl, object)->storage;
}

void bindings_share_storage(GlLowering *gl, const Object *object, Object *storage)
{
    links_of(gl, object)->storage = storage;
}

bool bindings_is_mapped_at_either_end(const GlLowering *gl, const Object *buffer)
{
    return links_of(gl, buffer)->mapped || links_of(gl, buffer)->mapped_at_start;
}

static void set(LoweredContext *context, const ObjectClass *object_class, uint64_t target, uint64_t unit,
                Object *object)
{
    g_hash_table_insert(context->bindings->now.slots, slot_in(context, object_class, (GLenum)target, (unsigned)unit),
                        object);
}

/* Whether the argument is an object or 0: binding a name that does not exist changes nothing. */
static bool is_bindable(const Value *value)
{
    return value->kind == VALUE_OBJECT || !value_bits(value);
}

static void track_bind(G_GNUC_UNUSED GlLowering *gl, LoweredContext *context, Call *call)
{
    if (is_bindable(command_last_argument(call)))
        set(context, command_last_argument(call)->type->object_class,
            call->command->parameter_count > 1 ? value_bits(call->args) : 0, 0,
            value_object(command_last_argument(call)));
}

static void track_framebuffer(GlLowering *gl, LoweredContext *context, Call *call)
{
    track_bind(gl, context, call);
    if (value_bits(call->args) == GL_FRAMEBUFFER && is_bindable(command_last_argument(call)))
        set(context, CLASS(framebuffer), GL_READ_FRAMEBUFFER, 0, value_object(command_last_argument(call)));
}

/* The snapshot selects each unit in turn. Selecting any other is an error, and changes nothing. */
static void track_active_texture(GlLowering *gl, LoweredContext *context, Call *call)
{
    struct ContextBindings *bindings = context->bindings;
    unsigned unit = (unsigned)(value_bits(call->args) - GL_TEXTURE0);
    if (!gl->in_frame)
        bindings->unit_count = MAX(bindings->unit_count, unit + 1);
    if (unit < bindings->unit_count)
        bindings->now.unit = unit;
}

static void track_client_active_texture(G_GNUC_UNUSED GlLowering *gl, LoweredContext *context, Call *call)
{
    context->bindings->now.client_unit = (unsigned)(value_bits(call->args) - GL_TEXTURE0);
}

static void track_texture(GlLowering *gl, LoweredContext *context, Call *call)
{
    Object *texture = value_object(command_last_argument(call));
    uint64_t target = value_bits(call_arg(call, FIELD_target));
    if (texture && !links_of(gl, texture)->target)
        links_of(gl, texture)->target = (GLenum)target;
    if (is_bindable(command_last_argument(call)) && (!texture || links_of(gl, texture)->target == target))
        set(context, CLASS(texture), target, bindings_unit(context, call), texture);
}

static gboolean is_on_unit(void *slot, G_GNUC_UNUSED void *object, void *unit)
{
    return class_of_slot(slot) == CLASS(texture) && GPOINTER_TO_SIZE(slot) >> 32 == GPOINTER_TO_SIZE(unit);
}

/* glBindTextures and glBindTextureUnit take each texture's own target. */
static void track_textures(GlLowering *gl, LoweredContext *context, Call *call)
{
    const Value *textures = command_last_argument(call);
    uint64_t count = call->command->parameter_count == 2 ? 1 : MIN(value_bits(&call->args[1]), UINT16_MAX);
    for (uint64_t i = 0, unit = value_bits(call->args); i < count; i++, unit++) {
        const Value *name = textures->kind == VALUE_LIST && i < textures->count ? &textures->items[i] : textures;
        Object *texture = value_object(name);
        if (texture)
            set(context, CLASS(texture), links_of(gl, texture)->target, unit, texture);
        else if (is_bindable(name))
            g_hash_table_foreach_remove(context->bindings->now.slots, is_on_unit, GSIZE_TO_POINTER(unit));
    }
}

static void track_created_texture(GlLowering *gl, G_GNUC_UNUSED LoweredContext *context, Call *call)
{
    const Value *names = command_last_argument(call);
    if (names->kind == VALUE_LIST && names->count && value_object(names->items))
        links_of(gl, names->items->object)->target = (GLenum)value_bits(call->args);
}

static void track_buffer(G_GNUC_UNUSED GlLowering *gl, LoweredContext *context, Call *call)
{
    const Value *buffer = call_arg(call, FIELD_buffer);
    if (buffer && is_bindable(buffer))
        set(context, CLASS(buffer), value_bits(call->args), 0, value_object(buffer));
}

static void track_element_buffer(G_GNUC_UNUSED GlLowering *gl, LoweredContext *context, Call *call)
{
    const Object *array = value_object(call->args);
    g_hash_table_insert(context->bindings->now.slots,
                        slot_of(CLASS(buffer), GL_ELEMENT_ARRAY_BUFFER, array ? array->index + 1 : 0),
                        value_object(command_last_argument(call)));
}

static void track_attach(GlLowering *gl, LoweredContext *context, Call *call)
{
    Object *framebuffer = bindings_subject(gl, context, call);
    const Value *image =
        call_arg(call, FIELD_texture) ? call_arg(call, FIELD_texture) : call_arg(call, FIELD_renderbuffer);
    uint64_t point = value_bits(call_arg(call, FIELD_attachment));
    if (!framebuffer || !image || !is_bindable(image))
        return;
    GHashTable *attachments = bindings_attachments(gl, framebuffer);
    if (point == GL_DEPTH_STENCIL_ATTACHMENT)
        g_hash_table_insert(attachments, GSIZE_TO_POINTER(GL_STENCIL_ATTACHMENT), value_object(image));
    g_hash_table_insert(attachments,
                        GSIZE_TO_POINTER(point == GL_DEPTH_STENCIL_ATTACHMENT ? GL_DEPTH_ATTACHMENT : point),
                        value_object(image));
}

static void track_storage(GlLowering *gl, LoweredContext *context, Call *call)
{
    Object *texture = bindings_subject(gl, context, call);
    const Value *original = call_arg(call, FIELD_origtexture);
    if (!texture)
        return;
    links_of(gl, texture)->storage = value_object(original ? original : call_arg(call, FIELD_buffer));
    if (original)
        links_of(gl, texture)->target = (GLenum)value_bits(call_arg(call, FIELD_target));
}

static void track_map(GlLowering *gl, LoweredContext *context, Call *call)
{
    Object *buffer = bindings_subject(gl, context, call);
    if (!buffer)
        return;
    ObjectLinks *links = links_of(gl, buffer);
    links->mapped = value_object(call_arg(call, FIELD_result)) != NULL;
    links->mapped_at_start |= links->mapped && !gl->in_frame;
    links->mapped_at_start &= links->mapped || gl->in_frame;
}

static void track_active_program(GlLowering *gl, G_GNUC_UNUSED LoweredContext *context, Call *call)
{
    if (value_object(call->args))
        links_of(gl, call->args->object)->active_program = value_object(command_last_argument(call));
}

static void track_list_base(G_GNUC_UNUSED GlLowering *gl, LoweredContext *context, Call *call)
{
    context->bindings->now.list_base = (unsigned)value_bits(call->args);
}

static void track_matrix_mode(G_GNUC_UNUSED GlLowering *gl, LoweredContext *context, Call *call)
{
    context->bindings->now.matrix_mode = (GLenum)value_bits(call->args);
}

static void restore_class(LoweredContext *context, const BindingSet *saved, const ObjectClass *object_class,
                          GLenum target)
{
    GHashTableIter iterator;
    void *slot, *object;
    for (int pass = 0; pass < 2; pass++)
        for (g_hash_table_iter_init(&iterator, pass ? saved->slots : context->bindings->now.slots);
             g_hash_table_iter_next(&iterator, &slot, &object);) {
            if (class_of_slot(slot) != object_class || (target && (GPOINTER_TO_SIZE(slot) & 0xffffff) != target))
                continue;
            if (pass)
                g_hash_table_insert(context->bindings->now.slots, slot, object);
            else
                g_hash_table_iter_remove(&iterator);
        }
}

static void copy_slot(void *slot, void *object, void *slots)
{
    g_hash_table_insert(slots, slot, object);
}

static void free_saved(BindingSet *saved)
{
    g_hash_table_unref(saved->slots);
    g_free(saved);
}

static void track_push(GlLowering *gl, LoweredContext *context, Call *call)
{
    struct ContextBindings *bindings = context->bindings;
    BindingSet *saved = g_memdup2(&bindings->now, sizeof *saved);
    saved->mask = (GLbitfield)value_bits(call->args);
    saved->pushed_in_frame = gl->in_frame;
    saved->slots = g_hash_table_new(NULL, NULL);
    g_hash_table_foreach(bindings->now.slots, copy_slot, saved->slots);
    bool client = command_rules(call->command)->tracks == TRACKS_PUSH_CLIENT;
    g_ptr_array_add(client ? bindings->client_stack : bindings->attribute_stack, saved);
}

/* Returns what was saved, for the caller to free, or null. */
static BindingSet *pop(GPtrArray *stack)
{
    return stack->len ? g_ptr_array_steal_index(stack, stack->len - 1) : NULL;
}

static void track_pop(G_GNUC_UNUSED GlLowering *gl, LoweredContext *context, G_GNUC_UNUSED Call *call)
{
    BindingSet *saved = pop(context->bindings->attribute_stack);
    if (!saved)
        return;
    if (saved->mask & GL_TEXTURE_BIT) {
        restore_class(context, saved, CLASS(texture), 0);
        context->bindings->now.unit = saved->unit;
    }
    if (saved->mask & GL_TRANSFORM_BIT)
        context->bindings->now.matrix_mode = saved->matrix_mode;
    if (saved->mask & GL_LIST_BIT)
        context->bindings->now.list_base = saved->list_base;
    free_saved(saved);
}

static void track_pop_client(G_GNUC_UNUSED GlLowering *gl, LoweredContext *context, G_GNUC_UNUSED Call *call)
{
    BindingSet *saved = pop(context->bindings->client_stack);
    if (!saved)
        return;
    if (saved->mask & GL_CLIENT_PIXEL_STORE_BIT) {
        restore_class(context, saved, CLASS(buffer), GL_PIXEL_PACK_BUFFER);
        restore_class(context, saved, CLASS(buffer), GL_PIXEL_UNPACK_BUFFER);
    }
    if (saved->mask & GL_CLIENT_VERTEX_ARRAY_BIT) {
        restore_class(context, saved, CLASS(vertex_array), 0);
        restore_class(context, saved, CLASS(buffer), GL_ARRAY_BUFFER);
        /* The other vertex arrays keep their index buffers. */
        void *indices = slot_in(context, CLASS(buffer), GL_ELEMENT_ARRAY_BUFFER, 0);
        g_hash_table_insert(context->bindings->now.slots, indices, g_hash_table_lookup(saved->slots, indices));
        context->bindings->now.client_unit = saved->client_unit;
    }
    free_saved(saved);
}

void bindings_follow(GlLowering *gl, LoweredContext *context, Call *call)
{
    static void (*const TRACKERS[TRACKS_COUNT])(GlLowering * gl, LoweredContext * context, Call * call) = {
        [TRACKS_ACTIVE_PROGRAM] = track_active_program,
        [TRACKS_ACTIVE_TEXTURE] = track_active_texture,
        [TRACKS_ATTACH] = track_attach,
        [TRACKS_BIND] = track_bind,
        [TRACKS_BUFFER] = track_buffer,
        [TRACKS_CLIENT_ACTIVE_TEXTURE] = track_client_active_texture,
        [TRACKS_CREATED_TEXTURE] = track_created_texture,
        [TRACKS_ELEMENT_BUFFER] = track_element_buffer,
        [TRACKS_FRAMEBUFFER] = track_framebuffer,
        [TRACKS_LIST_BASE] = track_list_base,
        [TRACKS_MAP] = track_map,
        [TRACKS_MATRIX_MODE] = track_matrix_mode,
        [TRACKS_POP] = track_pop,
        [TRACKS_POP_CLIENT] = track_pop_client,
        [TRACKS_PUSH] = track_push,
        [TRACKS_PUSH_CLIENT] = track_push,
        [TRACKS_STORAGE] = track_storage,
        [TRACKS_TEXTURE] = track_texture,
        [TRACKS_TEXTURES] = track_textures,
    };
    Tracks tracks = command_rules(call->command)->tracks;
    if (TRACKERS[tracks])
        TRACKERS[tracks](gl, context, call);
}

void bindings_init(GlLowering *gl)
{
    gl->bindings = ARENA_NEW(&gl->capture->arena, struct CaptureBindings, 1);
    gl->bindings->links = OBJECT_TABLE(gl->capture, ObjectLinks);
}

void bindings_init_context(GlLowering *gl, LoweredContext *context)
{
    Capture *capture = gl->capture;
    context->bindings = ARENA_NEW(&capture->arena, struct ContextBindings, 1);
    *context->bindings = (struct ContextBindings){
        .now = {.slots = capture_new_table(capture), .matrix_mode = GL_MODELVIEW},
        .attribute_stack = capture_new_array(capture),
        .client_stack = capture_new_array(capture),
    };
    g_ptr_array_set_free_func(context->bindings->attribute_stack, (GDestroyNotify)free_saved);
    g_ptr_array_set_free_func(context->bindings->client_stack, (GDestroyNotify)free_saved);
}
