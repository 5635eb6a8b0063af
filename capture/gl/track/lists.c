#include "capture/gl/track/lists.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/track/feedback.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/track/scopes.h"

#include <stdlib.h>

enum { MOST_ATTRIBUTE_LEVELS = 64 };

/* When the hook must know that a list has run a call. */
typedef enum GlListWatch { LISTS_UNWATCHED, LISTS_WATCHED_IN_FRAME, LISTS_WATCHED_ALWAYS } GlListWatch;

typedef struct GlOpenList {
    GLuint name;
    bool executes;
    GlLog log;
    GlRecorder recorder;
} GlOpenList;

typedef struct GlContextLists {
    GLuint base; /* by gl_lists_note_base() */
} GlContextLists;

typedef struct GlGroupLists {
    _Atomic unsigned watches; /* a bit for each GlListWatch that a list has needed */
} GlGroupLists;

/* The scopes that the hook tracks, because it cannot ask about them. */
static const struct {
    uint32_t begin, end;
    GlHandler *begun, *ended;
} scopes[] = {
    {CMD_glBegin, CMD_glEnd, gl_scopes_primitive_begun, gl_scopes_primitive_ended},
    {CMD_glBeginConditionalRender, CMD_glEndConditionalRender, gl_scopes_condition_set, gl_scopes_condition_set},
    {CMD_glBeginTransformFeedback, CMD_glEndTransformFeedback, gl_feedback_begun, NULL},
};

static void free_open_list(GlContext *context)
{
    if (!context->list)
        return;
    gl_log_finish(&context->list->log);
    gl_log_finish(&context->list->recorder.held);
    free(__atomic_exchange_n(&context->list, NULL, __ATOMIC_RELEASE));
    gl_routes_hook_all(false);
}

const GlContextPart gl_lists_part = GL_PART(GlContext, lists, free_open_list);
const GlGroupPart gl_lists_group_part = GL_PART(GlGroup, lists, NULL);

static void finish_body(void *detail)
{
    GlListBody *body = detail;
    gl_log_finish(&body->log);
    free(body->walked);
    body->walked = NULL;
    body->walked_count = 0;
}

void gl_lists_opened(GlCall *call)
{
    const glNewList_args *args = call->args;
    GlContext *context = call->context;
    if (context->list || context->in_primitive || context->flavour != ON_COMPAT || !gl_get_integer(GL_LIST_INDEX))
        return;
    GlOpenList *list = gl_memory_for_tracking(sizeof *list);
    if (!list)
        return;
    __atomic_store_n(&context->list, list, __ATOMIC_RELEASE);
    *list = (GlOpenList){.name = args->list, .executes = args->mode == GL_COMPILE_AND_EXECUTE};
    list->recorder = (GlRecorder){.context = context, .log = &list->log, .self_contained = true};
    gl_routes_hook_all(true);
}

GlRecorder *gl_lists_recorder(const GlContext *context)
{
    return &context->list->recorder;
}

bool gl_lists_also_execute(const GlContext *context)
{
    return context->list->executes;
}

void gl_lists_close(GlContext *context)
{
    gl_lists_define(context, context->list->name, &context->list->log);
    free_open_list(context);
}

static GlCall call_of(GlContext *context, const GlLogEntry *entry)
{
    return (GlCall){context, &gl_api.commands[entry->command], entry->command, (void *)(entry + 1), true};
}

/* 1 if the call begins that scope, and -1 if it ends it. */
static int step_of(const GlCall *call, size_t scope)
{
    uint32_t command = gl_call_canonical(call);
    return (command == scopes[scope].begin) - (command == scopes[scope].end);
}

static bool is_scope_command(const GlCall *call)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        found |= step_of(call, i) != 0;
    return found;
}

static GlListWatch watch_for(const GlCall *call, bool splits)
{
    uint32_t command = gl_call_canonical(call);
    if ((splits && is_scope_command(call)) || (call->command->traits & (TRAIT_chooses_buffer | TRAIT_binds_point)) ||
        model_attribute(call->command, ATTRIBUTE_last_by))
        return LISTS_WATCHED_ALWAYS;
    if (command == CMD_glPopAttrib || command == CMD_glAccum ||
        (is_scope_command(call) && command != CMD_glBegin && command != CMD_glEnd) ||
        ((call->command->traits & TRAIT_vertices) && gl_call_field(call, FIELD_id)))
        return LISTS_WATCHED_IN_FRAME;
    return LISTS_UNWATCHED;
}

static bool leads_on(const GlCall *call)
{
    return call->id == CMD_glCallList || call->id == CMD_glCallLists || call->id == CMD_glListBase ||
           call->id == CMD_glPushAttrib;
}

/* Commands that were found to matter to no walk, each plus one at a place that its number gives. Most of a list is a
 * few such commands, for its vertices. */
typedef struct PlainCommands {
    uint32_t seen[61];
} PlainCommands;

static const GlLogEntry *next_notable(GlContext *context, const GlLog *log, const GlLogEntry *entry,
                                      PlainCommands *plain)
{
    while ((entry = gl_log_next(log, entry))) {
        uint32_t *seen = &plain->seen[entry->command % COUNT_OF(plain->seen)];
        if (*seen == entry->command + 1U)
            continue;
        GlCall call = call_of(context, entry);
        if (watch_for(&call, true) || leads_on(&call) || (call.command->traits & TRAIT_action))
            break;
        *seen = entry->command + 1U;
    }
    return entry;
}

static bool splits_scope(GlContext *context, const GlLog *log, PlainCommands *plain)
{
    int depths[COUNT_OF(scopes)] = {0};
    bool splits = false;
    for (const GlLogEntry *entry = NULL; (entry = next_notable(context, log, entry, plain));) {
        GlCall call = call_of(context, entry);
        for (size_t i = 0; i < COUNT_OF(scopes); i++)
            splits |= (depths[i] += step_of(&call, i)) < 0;
    }
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        splits |= depths[i] != 0;
    return splits;
}

/* Returns how many calls a walk visits. They are listed too, if the body has room for them. */
static size_t find_walked(GlContext *context, GlListBody *body, bool splits, PlainCommands *plain)
{
    GlGroupLists *group = context->group->lists;
    size_t count = 0;
    bool has_acted = false;
    for (const GlLogEntry *entry = NULL; (entry = next_notable(context, &body->log, entry, plain));) {
        GlCall call = call_of(context, entry);
        GlListWatch watch = watch_for(&call, splits);
        bool acts = (call.command->traits & TRAIT_action) && !leads_on(&call);
        bool is_walked = watch || leads_on(&call) || (acts && !has_acted);
        if (is_walked && body->walked)
            body->walked[count] = entry;
        count += is_walked;
        has_acted = (has_acted || acts) && call.id != CMD_glPopAttrib;
        if (watch)
            group->watches |= 1U << watch;
        if (watch == LISTS_WATCHED_ALWAYS)
            gl_routes_hook_traits(TRAIT_draws);
    }
    return count;
}

static void list_walked(GlContext *context, GlListBody *body)
{
    PlainCommands plain = {0};
    bool splits = splits_scope(context, &body->log, &plain);
    size_t count = find_walked(context, body, splits, &plain);
    if (count && (body->walked = gl_memory_for_tracking(count * sizeof *body->walked)))
        body->walked_count = find_walked(context, body, splits, &plain);
}

bool gl_lists_are_watched(const GlContext *context, bool in_frame)
{
    return context->group->lists->watches >> (in_frame ? LISTS_WATCHED_IN_FRAME : LISTS_WATCHED_ALWAYS);
}

void gl_lists_note_base(GlContext *context, bool in_frame)
{
    if (gl_lists_are_watched(context, in_frame) && context->flavour == ON_COMPAT && !context->in_primitive)
        context->lists->base = (GLuint)gl_get_integer(GL_LIST_BASE);
}

typedef struct ListWalk {
    GlContext *context;
    GlListVisitor *visit;
    void *user;
    GLuint base;
    size_t levels; /* that the walk has pushed, and not yet popped */
    struct {
        bool has_base;
        GLuint base;
    } pushed[MOST_ATTRIBUTE_LEVELS];
} ListWalk;

static void follow_base(ListWalk *walk, const GlCall *call)
{
    if (call->id == CMD_glListBase) {
        walk->base = ((const glListBase_args *)call->args)->base;
    } else if (call->id == CMD_glPushAttrib && walk->levels < COUNT_OF(walk->pushed)) {
        walk->pushed[walk->levels].has_base = ((const glPushAttrib_args *)call->args)->mask & GL_LIST_BIT;
        walk->pushed[walk->levels++].base = walk->base;
    } else if (call->id == CMD_glPopAttrib && walk->levels && walk->pushed[--walk->levels].has_base) {
        walk->base = walk->pushed[walk->levels].base;
    }
}

static void walk_callees(ListWalk *walk, const GlCall *call, const uint8_t *offsets, int depth);

static void walk_list(ListWalk *walk, GLuint name, int depth)
{
    const GlObject *list = gl_objects_find(walk->context, CLASS_display_list, name);
    const GlListBody *body = list ? list->detail : NULL;
    for (size_t i = 0; body && i < body->walked_count; i++) {
        GlCall call = call_of(walk->context, body->walked[i]);
        follow_base(walk, &call);
        if (call.id == CMD_glCallList || call.id == CMD_glCallLists)
            walk_callees(walk, &call, gl_log_elements(body->walked[i], &(size_t){0}), depth + 1);
        else
            walk->visit(&call, body->walked[i], walk->user);
    }
}

static void walk_callees(ListWalk *walk, const GlCall *call, const uint8_t *offsets, int depth)
{
    if (depth >= GL_DEEPEST_LIST_NESTING)
        return;
    if (call->id == CMD_glCallList) {
        walk_list(walk, ((const glCallList_args *)call->args)->list, depth);
        return;
    }
    const glCallLists_args *args = call->args;
    size_t each = gl_list_offsets_size(args->type);
    GLuint base = walk->base;
    for (GLsizei i = 0; offsets && each && i < args->n; i++)
        walk_list(walk, base + gl_list_offsets_read(args->type, offsets + (size_t)i * each), depth);
}

void gl_lists_walk(const GlCall *call, GlListVisitor *visit, void *user)
{
    GlContext *context = call->context;
    ListWalk walk = {.context = context, .visit = visit, .user = user, .base = context->lists->base};
    /* Keeps other threads from deleting the lists. */
    pthread_rwlock_wrlock(&context->group->gate);
    walk_callees(&walk, call, gl_call_pointer(call, FIELD_lists), 0);
    pthread_rwlock_unlock(&context->group->gate);
}

void gl_lists_track_scope(GlCall *listed)
{
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        if (step_of(listed, i) > 0)
            scopes[i].begun(listed);
        else if (step_of(listed, i) < 0 && scopes[i].ended)
            scopes[i].ended(listed);
    }
}

void gl_lists_define(GlContext *context, GLuint name, GlLog *log)
{
    GlListBody *body =
        gl_objects_detail(gl_objects_add(context, CLASS_display_list, name), sizeof(GlListBody), finish_body);
    if (body) {
        finish_body(body);
        gl_log_copy(&body->log, log);
        list_walked(context, body);
    }
    gl_log_finish(log);
}

void gl_lists_delete(GlCall *call)
{
    enum { SHORT_RANGE = 4096 };
    const glDeleteLists_args *args = call->args;
    if (args->range <= SHORT_RANGE) {
        for (GLsizei i = 0; i < args->range; i++)
            gl_objects_remove(call->context, CLASS_display_list, args->list + i);
        return;
    }
    GlObjectList lists = gl_objects_list(call->context, CLASS_display_list);
    for (size_t i = 0; i < lists.count; i++)
        if (lists.objects[i]->name - args->list < (GLuint)args->range)
            gl_objects_remove(call->context, CLASS_display_list, lists.objects[i]->name);
    free(lists.objects);
}
