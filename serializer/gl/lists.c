#include "serializer/gl/lists.h"

#include "common/model/gl/list_offsets.h"
#include "serializer/gl/effects.h"
#include "serializer/gl/emit.h"
#include "serializer/gl/objects.h"
#include "serializer/gl/passes.h"
#include "serializer/gl/programs.h"
#include "serializer/gl/reads/reads.h"
#include "serializer/gl/state.h"
#include "serializer/object_table.h"

enum { RECENT = 4 };

typedef struct DisplayList {
    GPtrArray *body; /* those of its calls that matter to the lowering; null if it is not defined */
    bool running;    /* a list that calls itself does nothing new the second time */
} DisplayList;

struct CaptureLists {
    ObjectTable lists;
};

struct ContextLists {
    Object *open;  /* the list being compiled */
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

void lists_open(GlLowering *gl, LoweredContext *context, const Object *list, const Call *like, const char *comment)
{
    Call *call = capture_new_call(gl->capture, CMD_glNewList, like);
    value_set_bits(call->args, list->name);
    value_set_bits(&call->args[1], GL_COMPILE);
    call->comment = comment;
    lists_lower(gl, context, call);
}

void lists_close(GlLowering *gl, LoweredContext *context, const Call *like)
{
    set_open_list(context, NULL);
    lists_emit(gl, context, capture_new_call(gl->capture, CMD_glEndList, like));
}

bool lists_is_open(const LoweredContext *context)
{
    return context->lists->open;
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
            lists_open(gl, context, list, call, "The program deleted this list.");
            lists_close(gl, context, call);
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
    state_of(gl, list)->body = capture_new_array(gl->capture);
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
    case CMD_glNewList:
        if (value_bits(call->args) && !find_list(gl, context, value_bits(call->args)))
            objects_generate(gl, context, CLASS(display_list), value_bits(call->args), false);
        open_list(gl, context, call);
        return true;
    case CMD_glEndList:
        set_open_list(context, NULL);
        return false;
    default:
        return false;
    }
}

/* After such a call, the same draw may read or write other objects. */
static bool redirects_draws(const Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    return rules->tracks || rules->edits || command_of(call) == CMD_glCallList;
}

static void remember(GlLowering *gl, LoweredContext *context, Call *call)
{
    GPtrArray *body = state_of(gl, context->lists->open)->body;
    /* A mesh is thousands of calls with the same effect, of which one is enough. */
    bool repeats = !redirects_draws(call) && command_rules(call->command)->key < 0 &&
                   !(call->command->traits & (TRAIT_pushes | TRAIT_pops | TRAIT_reads_framebuffer));
    for (unsigned i = body->len; repeats && i > 0 && body->len - i < RECENT; i--) {
        const Call *earlier = body->pdata[i - 1];
        if (earlier->command == call->command)
            return;
        repeats = !redirects_draws(earlier);
    }
    g_ptr_array_add(body, call);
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

static void execute(GlLowering *gl, LoweredContext *context, const Call *call, unsigned depth)
{
    Object *list = value_object(call->args);
    DisplayList *state = list ? state_of(gl, list) : NULL;
    if (!state || !state->body || state->running || depth >= GL_DEEPEST_LIST_NESTING)
        return;
    state->running = true;
    EACH (Call, listed, state->body) {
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
    if (compiled && gl->in_frame)
        reads_follow_compiled(gl, context, call);
    if (compiled && !context->lists->executes)
        return;
    if (gl->in_frame)
        passes_follow(gl, context, call);
    if (command_of(call) == CMD_glCallList)
        execute(gl, context, call, 0);
    else
        emit_run(gl, context, call);
}
