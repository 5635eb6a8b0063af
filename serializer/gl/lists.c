/* Display lists. A list names others by number and finds them only when it runs, so each number is one object for the
 * whole capture, generated in the set-up, however often the frame deletes and redefines it. glCallLists adds offsets to
 * a base, which no variable can express, so it is printed as a glCallList for each. */
#include "serializer/gl/lowering.h"

enum { DEEPEST_NESTING = 64, RECENT = 4 };

static Object *find_list(Lowerer *lowerer, const Context *context, uint64_t name)
{
    return identity_find(lowerer->capture, GL_CLASS(display_list), context->scopes, name);
}

static size_t size_of_offset(uint64_t type)
{
    static const size_t SIZES[] = {1, 1, 2, 2, 4, 4, 4, 2, 3, 4};
    return type >= GL_BYTE && type <= GL_4_BYTES ? SIZES[type - GL_BYTE] : 0;
}

static GLuint read_offset(uint64_t type, const uint8_t *bytes)
{
    GLuint offset = 0;
    size_t size = size_of_offset(type);
    for (size_t i = 0; i < size; i++)
        offset = offset << 8 | bytes[type >= GL_2_BYTES ? i : size - 1 - i];
    float real;
    memcpy(&real, &offset, sizeof real);
    if (type == GL_FLOAT)
        return real > -2e9F && real < 2e9F ? (GLuint)(GLint)real : 0;
    return type == GL_BYTE ? (GLuint)(GLbyte)offset : type == GL_SHORT ? (GLuint)(GLshort)offset : offset;
}

static void expand_call_lists(Lowerer *lowerer, Context *context, const Call *call, GLuint base, const Call *like)
{
    const Value *offsets = call_arg(call, FIELD_lists);
    uint64_t type = value_bits(call_arg(call, FIELD_type));
    size_t each = size_of_offset(type), size = offsets->kind == VALUE_DATA ? offsets->asset->size : 0;
    const uint8_t *bytes = size ? offsets->asset->bytes : NULL;
    if (offsets->kind == VALUE_LIST) {
        size = (size_t)offsets->count * offsets->type->size;
        bytes = arena_alloc(&lowerer->capture->arena, size);
        value_to_native(offsets, (void *)bytes);
    }
    for (size_t at = 0; each && at + each <= size; at += each) {
        Call *single = capture_new_call(lowerer->capture, CMD_glCallList, like);
        value_set_bits(single->args, base + read_offset(type, bytes + at));
        gl_emit(lowerer, context, single);
    }
}

/* Within a list that has set no base, the base is that of each later call. So the list calls a stand-in, which the
 * frame defines as it goes. One that also runs at once cannot wait for that. */
static void lower_call_lists(Lowerer *lowerer, Context *context, const Call *call)
{
    bool base_is_known = !context->list || context->list_base >= 0;
    if (base_is_known || context->list_executes) {
        GLuint base = context->list && base_is_known ? (GLuint)context->list_base : context->bindings.list_base;
        if (!base_is_known)
            gl_state(lowerer, context->list)->base = 1 + (int64_t)base;
        expand_call_lists(lowerer, context, call, base, call);
        return;
    }
    Object *stand_in =
        objects_generate(lowerer, context, GL_CLASS(display_list), UINT32_MAX - lowerer->capture->objects->len, false);
    stand_in->label = "from list base";
    gl_state(lowerer, stand_in)->offsets = call;
    Call *single = capture_new_call(lowerer->capture, CMD_glCallList, call);
    value_set_bits(single->args, stand_in->name);
    gl_emit(lowerer, context, single);
}

static Call *new_opening(Capture *capture, const Object *list, const Call *like, const char *comment)
{
    Call *call = capture_new_call(capture, CMD_glNewList, like);
    value_set_bits(call->args, list->name);
    value_set_bits(&call->args[1], GL_COMPILE);
    call->comment = comment;
    return call;
}

static void close_list(Lowerer *lowerer, Context *context, const Call *like)
{
    context->list = NULL;
    gl_emit(lowerer, context, capture_new_call(lowerer->capture, CMD_glEndList, like));
}

static void delete_lists(Lowerer *lowerer, Context *context, const Call *call)
{
    uint64_t first = value_bits(call->args),
             count = (int64_t)value_bits(&call->args[1]) < 0 ? 0 : value_bits(&call->args[1]);
    EACH (Object, list, lowerer->capture->objects) {
        if (list->object_class != GL_CLASS(display_list) || list->scope != context->scopes.shared ||
            list->name - first >= count)
            continue;
        /* To the frame a deleted list is an empty one, and this keeps its number from going to another. */
        if (!context->list && gl_state(lowerer, list)->body) {
            lists_lower(lowerer, context, new_opening(lowerer->capture, list, call, "The program deleted this list."));
            close_list(lowerer, context, call);
            g_clear_pointer(&gl_state(lowerer, list)->body, g_ptr_array_unref);
        }
    }
}

static void open_list(Lowerer *lowerer, Context *context, Call *call)
{
    gl_emit(lowerer, context, call);
    Object *list = value_object(call->args);
    if (!list || context->list)
        return;
    context->list = list;
    context->list_executes = value_bits(&call->args[1]) == GL_COMPILE_AND_EXECUTE;
    context->list_program = NULL;
    context->list_base = -1;
    ObjectState *state = gl_state(lowerer, list);
    g_clear_pointer(&state->body, g_ptr_array_unref);
    state->body = g_ptr_array_new();
    state->base = 0;
    if (lowerer->in_frame)
        effects_mark(lowerer, context, list, EFFECT_REMAKE);
}

bool lists_lower(Lowerer *lowerer, Context *context, Call *call)
{
    switch (gl_command(call)) {
    case CMD_glGenLists:
        return lowerer->in_frame || find_list(lowerer, context, value_bits(call_arg(call, FIELD_result)));
    case CMD_glDeleteLists:
        delete_lists(lowerer, context, call);
        return true;
    case CMD_glCallLists:
        lower_call_lists(lowerer, context, call);
        return true;
    case CMD_glNewList:
        if (value_bits(call->args) && !find_list(lowerer, context, value_bits(call->args)))
            objects_generate(lowerer, context, GL_CLASS(display_list), value_bits(call->args), false);
        open_list(lowerer, context, call);
        return true;
    case CMD_glEndList:
        context->list = NULL;
        return false;
    case CMD_glListBase:
        context->list_base = (int64_t)value_bits(call->args);
        return false;
    default:
        return false;
    }
}

/* The hook records what such a pop brings back only where it is not in a list. */
static void check_pop(Lowerer *lowerer, const Context *context, const Call *listed)
{
    const Bindings *top = context->attribute_stack ? context->attribute_stack->data : NULL;
    if (lowerer->in_frame && gl_command(listed) == CMD_glPopAttrib && top && !top->pushed_in_frame)
        capture_warn(lowerer->capture, WARNING_STATE_NOT_READ,
                     "a display list pops attributes that were pushed before the frame");
}

void lists_remember(Lowerer *lowerer, Context *context, Call *call)
{
    if (context->list_executes)
        check_pop(lowerer, context, call);
    const Facts *facts = gl_facts(lowerer, call->command);
    GPtrArray *body = gl_state(lowerer, context->list)->body;
    /* A mesh is thousands of calls that all tell the same. */
    bool repeats = !facts->track && !facts->edits && facts->key < 0 &&
                   !(call->command->traits & (TRAIT_pushes | TRAIT_pops)) && gl_command(call) != CMD_glCallList;
    for (unsigned i = body->len; repeats && i > 0 && body->len - i < RECENT; i--) {
        const Call *earlier = body->pdata[i - 1];
        if (earlier->command == call->command)
            return;
        repeats = !gl_facts(lowerer, earlier->command)->track && gl_command(earlier) != CMD_glCallList;
    }
    g_ptr_array_add(body, call);
}

static bool is_within_primitive(const GPtrArray *frame)
{
    for (unsigned i = frame->len; i-- > 0;)
        if (gl_command(frame->pdata[i]) == CMD_glBegin || gl_command(frame->pdata[i]) == CMD_glEnd)
            return gl_command(frame->pdata[i]) == CMD_glBegin;
    return false;
}

/* Goes ahead of the frame's last call, which is the glCallList that leads here. */
static void define_stand_in(Lowerer *lowerer, Context *context, Object *stand_in)
{
    Capture *capture = lowerer->capture;
    Call *caller = g_ptr_array_steal_index(lowerer->frame, lowerer->frame->len - 1);
    lists_lower(lowerer, context, new_opening(capture, stand_in, caller, "A glCallLists within the next list."));
    expand_call_lists(lowerer, context, gl_state(lowerer, stand_in)->offsets, context->bindings.list_base, caller);
    close_list(lowerer, context, caller);
    gl_state(lowerer, stand_in)->base = 1 + (int64_t)context->bindings.list_base;
    g_ptr_array_add(lowerer->frame, caller);
}

/* In a list, a draw from arrays is kept as its vertices, and the last one's values stay current. */
static void touch_current_values(Context *context)
{
    static const char *const FAMILIES[] = {"color",          "secondary_color",    "normal",   "index", "edge_flag",
                                           "fog_coordinate", "texture_coordinate", "attribute"};
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        state_touch_family(context, FAMILIES[i]);
}

/* A stand-in can have only one base in each of the frame's calls. */
static void follow_base(Lowerer *lowerer, Context *context, Object *list)
{
    ObjectState *state = gl_state(lowerer, list);
    const Call *caller = lowerer->frame->len ? lowerer->frame->pdata[lowerer->frame->len - 1] : NULL;
    bool fits = state->base - 1 == context->bindings.list_base || (!state->base && !state->offsets);
    if (!fits && state->offsets && lowerer->in_frame && state->caller != caller && !context->list &&
        !is_within_primitive(lowerer->frame))
        define_stand_in(lowerer, context, list);
    else if (!fits)
        capture_warn(lowerer->capture, WARNING_LIST_BASE,
                     "a display list calls others from a list base that it does not set");
    state->caller = caller;
}

static void find_local_name(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *found)
{
    const ObjectClass *object_class = value->type->object_class;
    if (object_class && object_class->local && (value_object(value) || value_bits(value)))
        *(const Value **)found = value;
}

/* A list holds numbers, which mean the objects of whichever context calls it. And the hook cannot see an older
 * list ask for a query's result, so the frame must have counted that itself. */
static void check_local_names(Lowerer *lowerer, const Context *context, Call *listed)
{
    const Value *name = NULL;
    call_visit(listed, find_local_name, (void *)&name);
    if (name && (!value_object(name) || listed->tag.context != context->number))
        capture_warn(lowerer->capture, WARNING_INEXACT_CALL,
                     "%s in a display list names an object that the list was not compiled with", listed->command->name);
    else if (name && gl_command(listed) == CMD_glBeginConditionalRender && listed->tag.phase != PHASE_FRAME &&
             !(tracked(name->object)->effects & EFFECT_REMAKE))
        capture_warn(lowerer->capture, WARNING_STATE_NOT_READ,
                     "a display list draws on the condition of a query from before the frame");
}

void lists_execute(Lowerer *lowerer, Context *context, const Call *call, unsigned depth)
{
    Object *list = value_object(call->args);
    ObjectState *state = list ? gl_state(lowerer, list) : NULL;
    if (state)
        follow_base(lowerer, context, list);
    if (!state || !state->body || state->running || depth >= DEEPEST_NESTING)
        return;
    state->running = true;
    EACH (Call, listed, state->body) {
        check_local_names(lowerer, context, listed);
        check_pop(lowerer, context, listed);
        if (gl_command(listed) == CMD_glCallList)
            lists_execute(lowerer, context, listed, depth + 1);
        else
            gl_execute(lowerer, context, listed);
        if (listed->command->traits & TRAIT_vertices)
            touch_current_values(context);
    }
    state->running = false;
}
