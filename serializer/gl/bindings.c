/* Follows what is bound where, and which objects share memory. */
#include "serializer/gl/lowering.h"

/* A key for one binding point. */
static void *slot_of(const ObjectClass *object_class, GLenum target, unsigned unit)
{
    if (target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        target = GL_TEXTURE_CUBE_MAP;
    if (object_class == GL_CLASS(framebuffer))
        target = target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
    else if (object_class != GL_CLASS(texture) && object_class != GL_CLASS(buffer) &&
             object_class != GL_CLASS(assembly_program))
        target = 0;
    unit = object_class == GL_CLASS(texture) || target == GL_ELEMENT_ARRAY_BUFFER ? unit : 0;
    return GSIZE_TO_POINTER((uint64_t)unit << 32 | (uint64_t)(object_class - gl_api.classes) << 24 |
                            (target & 0xffffff));
}

static const ObjectClass *class_of_slot(const void *slot)
{
    return &gl_api.classes[GPOINTER_TO_SIZE(slot) >> 24 & 0xff];
}

/* The index buffer's binding belongs to the vertex array, whose number stands in for the unit. */
static void *slot_in(const Context *context, const ObjectClass *object_class, GLenum target, unsigned unit)
{
    if (target == GL_ELEMENT_ARRAY_BUFFER && object_class == GL_CLASS(buffer)) {
        const Object *array = bindings_get(context, GL_CLASS(vertex_array), 0, 0);
        unit = array ? array->index + 1 : 0;
    }
    return slot_of(object_class, target, unit);
}

Object *bindings_get(const Context *context, const ObjectClass *object_class, GLenum target, unsigned unit)
{
    Object *object = g_hash_table_lookup(context->bindings.slots, slot_in(context, object_class, target, unit));
    /* Deleting an object unbinds it, but for a program, which stays in use. */
    bool deleted = object && (tracked(object)->effects & EFFECT_DESTROYED) && object_class != GL_CLASS(program);
    return deleted ? NULL : object;
}

static void set(Context *context, const ObjectClass *object_class, uint64_t target, uint64_t unit, Object *object)
{
    g_hash_table_insert(context->bindings.slots, slot_in(context, object_class, (GLenum)target, (unsigned)unit),
                        object);
}

void bindings_init(Bindings *bindings)
{
    *bindings = (Bindings){.slots = g_hash_table_new(NULL, NULL), .matrix_mode = GL_MODELVIEW};
}

void bindings_free(void *bindings)
{
    g_hash_table_unref(((Bindings *)bindings)->slots);
    g_free(bindings);
}

static Value *last_of(const Call *call)
{
    return &call->args[call->command->parameter_count - 1];
}

/* Whether the argument is an object or 0: binding a name that does not exist changes nothing. */
static bool is_bindable(const Value *value)
{
    return value->kind == VALUE_OBJECT || !value_bits(value);
}

static void track_bind(G_GNUC_UNUSED Lowerer *lowerer, Context *context, Call *call)
{
    if (is_bindable(last_of(call)))
        set(context, last_of(call)->type->object_class, call->command->parameter_count > 1 ? value_bits(call->args) : 0,
            0, value_object(last_of(call)));
}

static void track_framebuffer(Lowerer *lowerer, Context *context, Call *call)
{
    track_bind(lowerer, context, call);
    if (value_bits(call->args) == GL_FRAMEBUFFER && is_bindable(last_of(call)))
        set(context, GL_CLASS(framebuffer), GL_READ_FRAMEBUFFER, 0, value_object(last_of(call)));
}

static void track_active_texture(G_GNUC_UNUSED Lowerer *lowerer, Context *context, Call *call)
{
    context->bindings.unit = (unsigned)(value_bits(call->args) - GL_TEXTURE0);
}

static void track_texture(Lowerer *lowerer, Context *context, Call *call)
{
    Object *texture = value_object(last_of(call));
    uint64_t target = value_bits(call_arg(call, FIELD_target));
    if (texture && !gl_state(lowerer, texture)->target)
        gl_state(lowerer, texture)->target = (GLenum)target;
    if (is_bindable(last_of(call)) && (!texture || gl_state(lowerer, texture)->target == target))
        set(context, GL_CLASS(texture), target, bindings_unit(context, call), texture);
}

unsigned bindings_unit(const Context *context, const Call *call)
{
    const Value *unit = call_arg(call, FIELD_texunit);
    return unit ? (unsigned)(value_bits(unit) - GL_TEXTURE0) : context->bindings.unit;
}

static gboolean is_on_unit(void *slot, G_GNUC_UNUSED void *object, void *unit)
{
    return class_of_slot(slot) == GL_CLASS(texture) && GPOINTER_TO_SIZE(slot) >> 32 == GPOINTER_TO_SIZE(unit);
}

/* glBindTextures and glBindTextureUnit take each texture's own target. */
static void track_textures(Lowerer *lowerer, Context *context, Call *call)
{
    const Value *textures = last_of(call);
    uint64_t count = call->command->parameter_count == 2 ? 1 : MIN(value_bits(&call->args[1]), UINT16_MAX);
    for (uint64_t i = 0, unit = value_bits(call->args); i < count; i++, unit++) {
        Object *texture =
            value_object(textures->kind == VALUE_LIST && i < textures->count ? &textures->items[i] : textures);
        if (texture)
            set(context, GL_CLASS(texture), gl_state(lowerer, texture)->target, unit, texture);
        else
            g_hash_table_foreach_remove(context->bindings.slots, is_on_unit, GSIZE_TO_POINTER(unit));
    }
}

static void track_created_texture(Lowerer *lowerer, G_GNUC_UNUSED Context *context, Call *call)
{
    const Value *names = last_of(call);
    if (names->kind == VALUE_LIST && names->count && value_object(names->items))
        gl_state(lowerer, names->items->object)->target = (GLenum)value_bits(call->args);
}

static void note_writable(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *context)
{
    if (value_object(value) && value->object->object_class != GL_CLASS(transform_feedback))
        g_hash_table_add(((Context *)context)->writable, value->object);
    ((Context *)context)->writable_is_marked = false;
}

static void track_writable(G_GNUC_UNUSED Lowerer *lowerer, Context *context, Call *call)
{
    if (value_bits(call_arg(call, FIELD_access)) != GL_READ_ONLY)
        call_visit(call, note_writable, context);
}

static void track_buffer(Lowerer *lowerer, Context *context, Call *call)
{
    uint64_t target = value_bits(call->args);
    const Value *buffer = call_arg(call, FIELD_buffer);
    bool indexed = call->command->parameter_count > 2;
    if (buffer && is_bindable(buffer))
        set(context, GL_CLASS(buffer), target, 0, value_object(buffer));
    if (indexed && (target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER ||
                    target == GL_TRANSFORM_FEEDBACK_BUFFER))
        track_writable(lowerer, context, call);
    if (lowerer->in_frame && target == GL_ELEMENT_ARRAY_BUFFER)
        effects_mark(lowerer, context, bindings_get(context, GL_CLASS(vertex_array), 0, 0), EFFECT_STATE);
    if (lowerer->in_frame && target == GL_TRANSFORM_FEEDBACK_BUFFER)
        effects_mark(lowerer, context, bindings_get(context, GL_CLASS(transform_feedback), 0, 0), EFFECT_STATE);
}

static void track_element_buffer(G_GNUC_UNUSED Lowerer *lowerer, Context *context, Call *call)
{
    const Object *array = value_object(call->args);
    g_hash_table_insert(context->bindings.slots,
                        slot_of(GL_CLASS(buffer), GL_ELEMENT_ARRAY_BUFFER, array ? array->index + 1 : 0),
                        value_object(last_of(call)));
    state_touch_family(context, "bind_buffer");
}

static void track_attach(Lowerer *lowerer, Context *context, Call *call)
{
    Object *framebuffer = effects_subject(lowerer, context, call);
    const Value *image =
        call_arg(call, FIELD_texture) ? call_arg(call, FIELD_texture) : call_arg(call, FIELD_renderbuffer);
    uint64_t point = value_bits(call_arg(call, FIELD_attachment));
    if (!framebuffer || !image || !is_bindable(image))
        return;
    GHashTable *attachments = gl_related(lowerer, framebuffer);
    if (point == GL_DEPTH_STENCIL_ATTACHMENT)
        g_hash_table_insert(attachments, GSIZE_TO_POINTER(GL_STENCIL_ATTACHMENT), value_object(image));
    g_hash_table_insert(attachments,
                        GSIZE_TO_POINTER(point == GL_DEPTH_STENCIL_ATTACHMENT ? GL_DEPTH_ATTACHMENT : point),
                        value_object(image));
}

static void track_storage(Lowerer *lowerer, Context *context, Call *call)
{
    Object *texture = effects_subject(lowerer, context, call);
    const Value *original = call_arg(call, FIELD_origtexture);
    if (!texture)
        return;
    gl_state(lowerer, texture)->storage = value_object(original ? original : call_arg(call, FIELD_buffer));
    if (original)
        gl_state(lowerer, texture)->target = (GLenum)value_bits(call_arg(call, FIELD_target));
}

static void track_map(Lowerer *lowerer, Context *context, Call *call)
{
    Object *buffer = effects_subject(lowerer, context, call);
    if (!buffer)
        return;
    ObjectState *state = gl_state(lowerer, buffer);
    state->mapped = value_object(call_arg(call, FIELD_result)) != NULL;
    state->mapped_at_start |= state->mapped && !lowerer->in_frame;
    state->mapped_at_start &= state->mapped || lowerer->in_frame;
}

static void track_write_mapped(Lowerer *lowerer, Context *context, Call *call)
{
    if (lowerer->in_frame && value_object(call->args))
        effects_mark(lowerer, context, gl_state(lowerer, call->args->object)->storage, EFFECT_CONTENTS);
}

static void track_active_program(Lowerer *lowerer, G_GNUC_UNUSED Context *context, Call *call)
{
    if (value_object(call->args))
        g_hash_table_insert(gl_related(lowerer, call->args->object), NULL, value_object(last_of(call)));
}

static void track_list_base(G_GNUC_UNUSED Lowerer *lowerer, Context *context, Call *call)
{
    context->bindings.list_base = (unsigned)value_bits(call->args);
}

static void track_matrix_mode(G_GNUC_UNUSED Lowerer *lowerer, Context *context, Call *call)
{
    context->bindings.matrix_mode = (GLenum)value_bits(call->args);
}

static void copy_slot(void *slot, void *object, void *slots)
{
    g_hash_table_insert(slots, slot, object);
}

static void push(const Context *context, GSList **stack, const Call *call)
{
    Bindings *saved = g_memdup2(&context->bindings, sizeof *saved);
    saved->mask = (GLbitfield)value_bits(call->args);
    saved->slots = g_hash_table_new(NULL, NULL);
    g_hash_table_foreach(context->bindings.slots, copy_slot, saved->slots);
    *stack = g_slist_prepend(*stack, saved);
}

/* Returns what was saved, for the caller to free, or null. */
static Bindings *pop(const Lowerer *lowerer, Context *context, GSList **stack)
{
    Bindings *saved = *stack ? (*stack)->data : NULL;
    *stack = g_slist_delete_link(*stack, *stack);
    context->touches_all |= lowerer->in_frame && saved && !saved->pushed_in_frame;
    return saved;
}

static void restore_class(Context *context, const Bindings *saved, const ObjectClass *object_class, GLenum target)
{
    GHashTableIter iterator;
    void *slot, *object;
    for (int pass = 0; pass < 2; pass++)
        for (g_hash_table_iter_init(&iterator, pass ? saved->slots : context->bindings.slots);
             g_hash_table_iter_next(&iterator, &slot, &object);) {
            if (class_of_slot(slot) != object_class || (target && (GPOINTER_TO_SIZE(slot) & 0xffffff) != target))
                continue;
            if (pass)
                g_hash_table_insert(context->bindings.slots, slot, object);
            else
                g_hash_table_iter_remove(&iterator);
        }
}

static void track_push(Lowerer *lowerer, Context *context, Call *call)
{
    push(context, &context->attribute_stack, call);
    ((Bindings *)context->attribute_stack->data)->pushed_in_frame = lowerer->in_frame;
}

static void track_push_client(Lowerer *lowerer, Context *context, Call *call)
{
    push(context, &context->client_stack, call);
    ((Bindings *)context->client_stack->data)->pushed_in_frame = lowerer->in_frame;
}

static void track_pop(Lowerer *lowerer, Context *context, G_GNUC_UNUSED Call *call)
{
    Bindings *saved = pop(lowerer, context, &context->attribute_stack);
    if (!saved)
        return;
    if (saved->mask & GL_TEXTURE_BIT) {
        restore_class(context, saved, GL_CLASS(texture), 0);
        context->bindings.unit = saved->unit;
    }
    if (saved->mask & GL_TRANSFORM_BIT)
        context->bindings.matrix_mode = saved->matrix_mode;
    if (saved->mask & GL_LIST_BIT)
        context->bindings.list_base = saved->list_base;
    context->bindings.limits |= saved->limits;
    bindings_free(saved);
}

static void track_pop_client(Lowerer *lowerer, Context *context, G_GNUC_UNUSED Call *call)
{
    Bindings *saved = pop(lowerer, context, &context->client_stack);
    if (!saved)
        return;
    if (saved->mask & GL_CLIENT_PIXEL_STORE_BIT) {
        restore_class(context, saved, GL_CLASS(buffer), GL_PIXEL_PACK_BUFFER);
        restore_class(context, saved, GL_CLASS(buffer), GL_PIXEL_UNPACK_BUFFER);
    }
    if (saved->mask & GL_CLIENT_VERTEX_ARRAY_BIT) {
        restore_class(context, saved, GL_CLASS(vertex_array), 0);
        restore_class(context, saved, GL_CLASS(buffer), GL_ARRAY_BUFFER);
        restore_class(context, saved, GL_CLASS(buffer), GL_ELEMENT_ARRAY_BUFFER);
    }
    bindings_free(saved);
}

Tracker *bindings_tracker(const char *name)
{
    static const struct {
        const char *name;
        Tracker *track;
    } TRACKERS[] = {
        {"active_program", track_active_program},
        {"active_texture", track_active_texture},
        {"attach", track_attach},
        {"bind", track_bind},
        {"buffer", track_buffer},
        {"created_texture", track_created_texture},
        {"element_buffer", track_element_buffer},
        {"framebuffer", track_framebuffer},
        {"limits", limits_track},
        {"list_base", track_list_base},
        {"map", track_map},
        {"matrix_mode", track_matrix_mode},
        {"pop", track_pop},
        {"pop_client", track_pop_client},
        {"push", track_push},
        {"push_client", track_push_client},
        {"storage", track_storage},
        {"texture", track_texture},
        {"textures", track_textures},
        {"writable", track_writable},
        {"write_mapped", track_write_mapped},
    };
    for (size_t i = 0; name && i < COUNT_OF(TRACKERS); i++)
        if (g_str_equal(TRACKERS[i].name, name))
            return TRACKERS[i].track;
    g_assert(!name);
    return NULL;
}
