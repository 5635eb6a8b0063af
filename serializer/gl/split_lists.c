#include "serializer/gl/split_lists.h"

#include "common/model/gl/list_offsets.h"
#include "serializer/gl/bindings.h"
#include "serializer/gl/lists.h"
#include "serializer/gl/objects.h"

struct CaptureSplitLists {
    GHashTable *names; /* of the lists that are ever split, in any share group */
    GHashTable *steps; /* by key_of(): what a call of the list does now, as an array of unresolved Call */
};

/* The split list that is being compiled. */
struct ContextSplitLists {
    GLuint name; /* 0 if there is none */
    bool executes;
    GPtrArray *steps;
    unsigned steps_run, parts;
    const Call *part_opening; /* has the tag and owner of the open part's calls; null if no part is open */
};

static void *key_of(const LoweredContext *context, uint64_t name)
{
    return GSIZE_TO_POINTER((uint64_t)context->scopes.shared << 32 | (GLuint)name);
}

static void *name_in(const Call *call)
{
    return GUINT_TO_POINTER((GLuint)value_bits(call->args));
}

static bool is_compiled(const Call *call)
{
    return !(call->command->traits & (TRAIT_immediate | TRAIT_pseudo));
}

static bool splits_its_list(const Call *call)
{
    unsigned command = command_of(call);
    for (uint32_t i = 0; i < call->command->parameter_count; i++) {
        const ObjectClass *object_class = call->command->arguments.fields[i].type->object_class;
        if (object_class && object_class->local)
            return true;
    }
    return command == CMD_glCallLists || (call->command->traits & TRAIT_reads_framebuffer) ||
           (command == CMD_glClear && (value_bits(call->args) & GL_ACCUM_BUFFER_BIT));
}

void split_lists_init(GlLowering *gl, const GPtrArray *recorded)
{
    Capture *capture = gl->capture;
    gl->split_lists = ARENA_NEW(&capture->arena, struct CaptureSplitLists, 1);
    *gl->split_lists = (struct CaptureSplitLists){capture_new_table(capture), capture_new_table(capture)};
    g_autoptr(GHashTable) open = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) callers = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) split = g_ptr_array_new();
    EACH (Call, call, recorded) {
        void *context = GUINT_TO_POINTER(call->tag.context), *list = g_hash_table_lookup(open, context);
        if (command_of(call) == CMD_glNewList && !list) {
            g_hash_table_insert(open, context, name_in(call));
        } else if (command_of(call) == CMD_glEndList) {
            g_hash_table_remove(open, context);
        } else if (list && command_of(call) == CMD_glCallList) {
            if (!g_hash_table_contains(callers, name_in(call)))
                g_hash_table_insert(callers, name_in(call), g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(callers, name_in(call)), list);
        } else if (list && is_compiled(call) && splits_its_list(call)) {
            g_ptr_array_add(split, list);
        }
    }
    for (unsigned i = 0; i < split->len; i++)
        if (g_hash_table_add(gl->split_lists->names, split->pdata[i]) &&
            g_hash_table_contains(callers, split->pdata[i]))
            g_ptr_array_extend(split, g_hash_table_lookup(callers, split->pdata[i]), NULL, NULL);
}

void split_lists_init_context(GlLowering *gl, LoweredContext *context)
{
    context->split_lists = ARENA_NEW(&gl->capture->arena, struct ContextSplitLists, 1);
}

static bool names_split_list(const GlLowering *gl, const Call *call)
{
    return g_hash_table_contains(gl->split_lists->names, name_in(call));
}

static bool is_step(const GlLowering *gl, const Call *call)
{
    return splits_its_list(call) || (command_of(call) == CMD_glCallList && names_split_list(gl, call));
}

static Call *new_list_call(Capture *capture, GLuint name, const Call *like)
{
    Call *call = capture_new_call(capture, CMD_glCallList, like);
    value_set_bits(call->args, name);
    return call;
}

static void run(GlLowering *gl, LoweredContext *context, Call *call, unsigned depth);

static void run_steps(GlLowering *gl, LoweredContext *context, const GPtrArray *steps, unsigned first,
                      const Call *caller, unsigned depth)
{
    for (unsigned i = first; steps && i < steps->len && depth < GL_DEEPEST_LIST_NESTING; i++) {
        Call *step = call_copy(&gl->capture->arena, steps->pdata[i]);
        step->tag = caller->tag;
        step->owner = NULL;
        run(gl, context, step, depth + 1);
    }
}

static void run_offsets(GlLowering *gl, LoweredContext *context, const Call *call, unsigned depth)
{
    const Value *offsets = call_arg(call, FIELD_lists);
    uint64_t type = value_bits(call_arg(call, FIELD_type));
    size_t each = gl_list_offsets_size(type), size = offsets->kind == VALUE_DATA ? offsets->asset->size : 0;
    const uint8_t *bytes = size ? offsets->asset->bytes : NULL;
    if (offsets->kind == VALUE_LIST) {
        size = (size_t)offsets->count * offsets->type->size;
        bytes = arena_alloc(&gl->capture->arena, size);
        value_to_native(offsets, (void *)bytes);
    }
    GLuint base = bindings_list_base(context);
    for (size_t at = 0; each && at + each <= size; at += each)
        run(gl, context, new_list_call(gl->capture, base + gl_list_offsets_read(type, bytes + at), call), depth);
}

static void run(GlLowering *gl, LoweredContext *context, Call *call, unsigned depth)
{
    if (command_of(call) == CMD_glCallLists)
        run_offsets(gl, context, call, depth);
    else if (command_of(call) == CMD_glCallList && names_split_list(gl, call))
        run_steps(gl, context, g_hash_table_lookup(gl->split_lists->steps, key_of(context, value_bits(call->args))), 0,
                  call, depth);
    else
        lists_emit(gl, context, call);
}

/* In the set-up a part owns its calls, so that it is left out if the frame does not call it. Returns the step
 * that calls it. */
static const Call *open_part(GlLowering *gl, LoweredContext *context, const Call *like)
{
    struct ContextSplitLists *open = context->split_lists;
    Object *part = objects_generate(gl, context, CLASS(display_list), UINT32_MAX - gl->capture->objects->len, false);
    part->label = arena_printf(&gl->capture->arena, "%u part %u", open->name, ++open->parts);
    Call *step = new_list_call(gl->capture, (GLuint)part->name, like);
    step->owner = gl->in_frame ? NULL : part;
    g_ptr_array_add(open->steps, step);
    lists_open(gl, context, part, step, NULL);
    return step;
}

static void close_part(GlLowering *gl, LoweredContext *context)
{
    if (context->split_lists->part_opening)
        lists_close(gl, context, context->split_lists->part_opening);
    context->split_lists->part_opening = NULL;
}

/* No part can be opened or closed within a primitive. So with GL_COMPILE_AND_EXECUTE the steps are run late: before the
 * next call that is not compiled, none of which can be within one. */
static void catch_up(GlLowering *gl, LoweredContext *context, const Call *next)
{
    struct ContextSplitLists *open = context->split_lists;
    close_part(gl, context);
    if (open->executes)
        run_steps(gl, context, open->steps, open->steps_run, next, 0);
    open->steps_run = open->steps->len;
}

static bool compile(GlLowering *gl, LoweredContext *context, Call *call)
{
    struct ContextSplitLists *open = context->split_lists;
    if (command_of(call) == CMD_glNewList)
        return true;
    if (command_of(call) == CMD_glEndList) {
        catch_up(gl, context, call);
        g_hash_table_insert(gl->split_lists->steps, key_of(context, open->name), open->steps);
        open->name = 0;
        return true;
    }
    if (is_compiled(call) && is_step(gl, call)) {
        close_part(gl, context);
        g_ptr_array_add(open->steps, call);
        return true;
    }
    /* A list in the set-up has the pixel store and arrays that its calls need among them. */
    bool is_in_set_up = call->tag.owner_class == CLASS_display_list + 1;
    if (is_in_set_up || is_compiled(call)) {
        if (!open->part_opening)
            open->part_opening = open_part(gl, context, call);
        call->owner = open->part_opening->owner;
    } else if (open->executes && gl->in_frame) {
        catch_up(gl, context, call);
    }
    return false;
}

static void delete_steps(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    GLuint first = (GLuint)value_bits(call->args);
    int64_t count = (int64_t)value_bits(&call->args[1]);
    GHashTableIter iterator;
    void *name;
    for (g_hash_table_iter_init(&iterator, gl->split_lists->names); g_hash_table_iter_next(&iterator, &name, NULL);)
        if (GPOINTER_TO_UINT(name) - first < count)
            g_hash_table_remove(gl->split_lists->steps, key_of(context, GPOINTER_TO_UINT(name)));
}

bool split_lists_lower(GlLowering *gl, LoweredContext *context, Call *call)
{
    unsigned command = command_of(call);
    if (context->split_lists->name && compile(gl, context, call))
        return true;
    if (command == CMD_glDeleteLists)
        delete_steps(gl, context, call);
    if (lists_is_open(context))
        return false;
    if (command == CMD_glNewList && names_split_list(gl, call)) {
        *context->split_lists = (struct ContextSplitLists){
            .name = (GLuint)value_bits(call->args),
            .executes = value_bits(&call->args[1]) == GL_COMPILE_AND_EXECUTE,
            .steps = capture_new_array(gl->capture),
        };
        return true;
    }
    if (command != CMD_glCallList && command != CMD_glCallLists)
        return false;
    run(gl, context, call, 0);
    return true;
}
