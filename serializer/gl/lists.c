#include "serializer/gl/lists.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/effects.h"
#include "serializer/gl/emit.h"
#include "serializer/gl/objects.h"
#include "serializer/gl/output.h"
#include "serializer/gl/passes.h"
#include "serializer/gl/programs.h"
#include "serializer/gl/state.h"
#include "serializer/object_table.h"

enum { DEEPEST_NESTING = 64, RECENT = 4 };

typedef struct DisplayList {
    GPtrArray *body;     /* those of its calls that matter to the lowering; null if it is not defined */
    bool running;        /* a list that calls itself does nothing new the second time */
    const Call *offsets; /* the glCallLists that it stands in for, if it is a stand-in */
    int64_t base;        /* 1 + the list base that its glCallLists was last read with, if it sets none itself */
    const Call *caller;  /* the frame's last call that ran it */
} DisplayList;

struct CaptureLists {
    ObjectTable lists;
};

struct ContextLists {
    Object *open;  /* the list being compiled */
    int64_t base;  /* the one that it has set so far, or -1 */
    bool executes; /* its calls also run at once */
};

void lists_init(GlLowering *gl)
{
    gl->lists = ARENA_NEW(&gl->capture->arena, struct CaptureLists, 1);
    gl->lists->lists = OBJECT_TABLE(gl->capture, DisplayList);
}

void lists_init_context(GlLowering *gl, LoweredContext *context)
{
    context->lists = ARENA_NEW(&gl->capture->arena, struct ContextLists, 1);
}

static DisplayList *state_of(const GlLowering *gl, const Object *list)
{
    return object_table_at(&gl->lists->lists, list);
}

static void set_open_list(LoweredContext *context, Object *list)
{
    context->lists->open = list;
    programs_set_compiling(context, list != NULL);
}

static Object *find_list(GlLowering *gl, const LoweredContext *context, uint64_t name)
{
    return identity_find(gl->capture, CLASS(display_list), context->scopes, name);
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

static void expand_call_lists(GlLowering *gl, LoweredContext *context, const Call *call, GLuint base, const Call *like)
{
    const Value *offsets = call_arg(call, FIELD_lists);
    uint64_t type = value_bits(call_arg(call, FIELD_type));
    size_t each = size_of_offset(type), size = offsets->kind == VALUE_DATA ? offsets->asset->size : 0;
    const uint8_t *bytes = size ? offsets->asset->bytes : NULL;
    if (offsets->kind == VALUE_LIST) {
        size = (size_t)offsets->count * offsets->type->size;
        bytes = arena_alloc(&gl->capture->arena, size);
        value_to_native(offsets, (void *)bytes);
    }
    for (size_t at = 0; each && at + each <= size; at += each) {
        Call *single = capture_new_call(gl->capture, CMD_glCallList, like);
        value_set_bits(single->args, base + read_offset(type, bytes + at));
        lists_emit(gl, context, single);
    }
}

/* Within a list that has set no base, the base is that of each later call. So the list calls a stand-in, which the
 * frame defines as it goes. One that also runs at once cannot wait for that. */
static void lower_call_lists(GlLowering *gl, LoweredContext *context, const Call *call)
{
    bool base_is_known = !context->lists->open || context->lists->base >= 0;
    if (base_is_known || context->lists->executes) {
        GLuint base =
            context->lists->open && base_is_known ? (GLuint)context->lists->base : bindings_list_base(context);
        if (!base_is_known)
            state_of(gl, context->lists->open)->base = 1 + (int64_t)base;
        expand_call_lists(gl, context, call, base, call);
        return;
    }
    Object *stand_in =
        objects_generate(gl, context, CLASS(display_list), UINT32_MAX - gl->capture->objects->len, false);
    stand_in->label = "from list base";
    state_of(gl, stand_in)->offsets = call;
    Call *single = capture_new_call(gl->capture, CMD_glCallList, call);
    value_set_bits(single->args, stand_in->name);
    lists_emit(gl, context, single);
}

static Call *new_opening(Capture *capture, const Object *list, const Call *like, const char *comment)
{
    Call *call = capture_new_call(capture, CMD_glNewList, like);
    value_set_bits(call->args, list->name);
    value_set_bits(&call->args[1], GL_COMPILE);
    call->comment = comment;
    return call;
}

static void close_list(GlLowering *gl, LoweredContext *context, const Call *like)
{
    set_open_list(context, NULL);
    lists_emit(gl, context, capture_new_call(gl->capture, CMD_glEndList, like));
}

static void delete_lists(GlLowering *gl, LoweredContext *context, const Call *call)
{
    uint64_t first = value_bits(call->args),
             count = (int64_t)value_bits(&call->args[1]) < 0 ? 0 : value_bits(&call->args[1]);
    EACH (Object, list, gl->capture->objects) {
        if (list->object_class != CLASS(display_list) || list->scope != context->scopes.shared ||
            list->name - first >= count)
            continue;
        /* To the frame a deleted list is an empty one, and this keeps its number from going to another. */
        if (!context->lists->open && state_of(gl, list)->body) {
            lists_lower(gl, context, new_opening(gl->capture, list, call, "The program deleted this list."));
            close_list(gl, context, call);
            state_of(gl, list)->body = NULL;
        }
    }
}

static void open_list(GlLowering *gl, LoweredContext *context, Call *call)
{
    lists_emit(gl, context, call);
    Object *list = value_object(call->args);
    if (!list || context->lists->open)
        return;
    set_open_list(context, list);
    context->lists->executes = value_bits(&call->args[1]) == GL_COMPILE_AND_EXECUTE;
    context->lists->base = -1;
    DisplayList *state = state_of(gl, list);
    state->body = capture_new_array(gl->capture);
    state->base = 0;
    if (gl->in_frame)
        effects_mark(gl, context, list, EFFECT_REMAKE);
}

bool lists_lower(GlLowering *gl, LoweredContext *context, Call *call)
{
    switch (command_of(call)) {
    case CMD_glGenLists:
        return gl->in_frame || find_list(gl, context, value_bits(call_arg(call, FIELD_result)));
    case CMD_glDeleteLists:
        delete_lists(gl, context, call);
        return true;
    case CMD_glCallLists:
        lower_call_lists(gl, context, call);
        return true;
    case CMD_glNewList:
        if (value_bits(call->args) && !find_list(gl, context, value_bits(call->args)))
            objects_generate(gl, context, CLASS(display_list), value_bits(call->args), false);
        open_list(gl, context, call);
        return true;
    case CMD_glEndList:
        set_open_list(context, NULL);
        return false;
    case CMD_glListBase:
        context->lists->base = (int64_t)value_bits(call->args);
        return false;
    default:
        return false;
    }
}

/* The hook records what such a pop brings back only where it is not in a list. */
static void check_pop(GlLowering *gl, const LoweredContext *context, const Call *listed)
{
    if (command_of(listed) == CMD_glPopAttrib && bindings_pops_earlier_push(gl, context, listed))
        capture_warn(gl->capture, WARNING_STATE_NOT_READ,
                     "a display list pops attributes that were pushed before the frame");
}

static void remember(GlLowering *gl, LoweredContext *context, Call *call)
{
    if (context->lists->executes)
        check_pop(gl, context, call);
    const CommandRules *rules = command_rules(call->command);
    GPtrArray *body = state_of(gl, context->lists->open)->body;
    /* A mesh is thousands of calls with the same effect, of which one is enough. */
    bool repeats = !rules->tracks && !rules->edits && rules->key < 0 &&
                   !(call->command->traits & (TRAIT_pushes | TRAIT_pops)) && command_of(call) != CMD_glCallList;
    for (unsigned i = body->len; repeats && i > 0 && body->len - i < RECENT; i--) {
        const Call *earlier = body->pdata[i - 1];
        if (earlier->command == call->command)
            return;
        repeats = !command_rules(earlier->command)->tracks && command_of(earlier) != CMD_glCallList;
    }
    g_ptr_array_add(body, call);
}

static bool is_within_primitive(const GPtrArray *frame)
{
    for (unsigned i = frame->len; i-- > 0;)
        if (command_of(frame->pdata[i]) == CMD_glBegin || command_of(frame->pdata[i]) == CMD_glEnd)
            return command_of(frame->pdata[i]) == CMD_glBegin;
    return false;
}

/* The definition goes ahead of the frame's last call, which is the glCallList that leads here. */
static void define_stand_in(GlLowering *gl, LoweredContext *context, Object *stand_in)
{
    Capture *capture = gl->capture;
    GPtrArray *frame = output_lists(gl)->frame;
    Call *caller = g_ptr_array_steal_index(frame, frame->len - 1);
    lists_lower(gl, context, new_opening(capture, stand_in, caller, "A glCallLists within the next list."));
    expand_call_lists(gl, context, state_of(gl, stand_in)->offsets, bindings_list_base(context), caller);
    close_list(gl, context, caller);
    state_of(gl, stand_in)->base = 1 + (int64_t)bindings_list_base(context);
    g_ptr_array_add(frame, caller);
}

/* In a list, a draw from arrays is kept as its vertices, and the last one's values stay current. */
static void touch_current_values(LoweredContext *context)
{
    static const char *const FAMILIES[] = {VALUE_state_color,
                                           VALUE_state_secondary_color,
                                           VALUE_state_normal,
                                           VALUE_state_index,
                                           VALUE_state_edge_flag,
                                           VALUE_state_fog_coordinate,
                                           VALUE_state_texture_coordinate,
                                           VALUE_state_attribute};
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++)
        state_touch_family(context, FAMILIES[i]);
}

/* A stand-in can have only one base in each of the frame's calls. */
static void follow_base(GlLowering *gl, LoweredContext *context, Object *list)
{
    DisplayList *state = state_of(gl, list);
    const Call *caller = output_last_in_frame(gl);
    bool fits = state->base - 1 == bindings_list_base(context) || (!state->base && !state->offsets);
    if (!fits && state->offsets && gl->in_frame && state->caller != caller && !context->lists->open &&
        !is_within_primitive(output_lists(gl)->frame))
        define_stand_in(gl, context, list);
    else if (!fits)
        capture_warn(gl->capture, WARNING_LIST_BASE,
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
static void check_local_names(GlLowering *gl, const LoweredContext *context, Call *listed)
{
    const Value *name = NULL;
    call_visit(listed, find_local_name, (void *)&name);
    if (name && (!value_object(name) || listed->tag.context != context->number))
        capture_warn(gl->capture, WARNING_INEXACT_CALL,
                     "%s in a display list names an object that the list was not compiled with", listed->command->name);
    else if (name && command_of(listed) == CMD_glBeginConditionalRender && listed->tag.phase != PHASE_FRAME &&
             !(tracked(name->object)->effects & EFFECT_REMAKE))
        capture_warn(gl->capture, WARNING_STATE_NOT_READ,
                     "a display list draws on the condition of a query from before the frame");
}

static void execute(GlLowering *gl, LoweredContext *context, const Call *call, unsigned depth)
{
    Object *list = value_object(call->args);
    DisplayList *state = list ? state_of(gl, list) : NULL;
    if (state)
        follow_base(gl, context, list);
    if (!state || !state->body || state->running || depth >= DEEPEST_NESTING)
        return;
    state->running = true;
    EACH (Call, listed, state->body) {
        check_local_names(gl, context, listed);
        check_pop(gl, context, listed);
        if (command_of(listed) == CMD_glCallList)
            execute(gl, context, listed, depth + 1);
        else
            emit_run(gl, context, listed);
        if (listed->command->traits & TRAIT_vertices)
            touch_current_values(context);
    }
    state->running = false;
}

void lists_emit(GlLowering *gl, LoweredContext *context, Call *call)
{
    if (!emit_add(gl, context, call))
        return;
    bool compiled = context->lists->open && !(call->command->traits & (TRAIT_immediate | TRAIT_pseudo));
    if (compiled)
        remember(gl, context, call);
    if (compiled && !context->lists->executes)
        return;
    if (gl->in_frame)
        passes_follow(gl, context, call);
    if (command_of(call) == CMD_glCallList)
        execute(gl, context, call, 0);
    else
        emit_run(gl, context, call);
}
