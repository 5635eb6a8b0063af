#include "capture/gl/track/lists.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/track/feedback.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/track/scopes.h"

#include <stdlib.h>

typedef struct GlOpenList {
    GLuint name;
    bool executes;
    GlLog log;
    GlRecorder recorder;
} GlOpenList;

typedef struct GlContextLists {
    bool scopes_are_unknown;
} GlContextLists;

typedef struct GlGroupLists {
    _Atomic bool split_scopes;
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
    free(context->list);
    context->list = NULL;
    gl_routes_hook_all(false);
}

const GlContextPart gl_lists_part = GL_PART(GlContext, lists, free_open_list);
const GlGroupPart gl_lists_group_part = GL_PART(GlGroup, lists, NULL);

static void finish_body(void *detail)
{
    gl_log_finish(&((GlListBody *)detail)->log);
}

void gl_lists_opened(GlCall *call)
{
    const glNewList_args *args = call->args;
    GlContext *context = call->context;
    if (context->list || context->in_primitive || context->flavour != ON_COMPAT || !gl_get_integer(GL_LIST_INDEX))
        return;
    GlOpenList *list = context->list = gl_memory_for_tracking(sizeof *list);
    if (!list)
        return;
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

static void find_split_scopes(GlContext *context, GlListBody *body)
{
    int depths[COUNT_OF(scopes)] = {0};
    bool splits = false, calls = false;
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&body->log, entry));) {
        GlCall call = call_of(context, entry);
        calls |= call.id == CMD_glCallList || call.id == CMD_glCallLists;
        for (size_t i = 0; i < COUNT_OF(scopes); i++)
            splits |= (depths[i] += step_of(&call, i)) < 0;
    }
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        splits |= depths[i] != 0;
    body->is_followed = splits || calls;
    if (splits) {
        context->group->lists->split_scopes = true;
        gl_routes_hook_traits(TRAIT_draws);
    }
}

static void follow(GlCall *call, int depth)
{
    GlContext *context = call->context;
    context->lists->scopes_are_unknown |= call->id == CMD_glCallLists;
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        if (step_of(call, i) > 0)
            scopes[i].begun(call);
        else if (step_of(call, i) < 0 && scopes[i].ended)
            scopes[i].ended(call);
    }
    if (call->id != CMD_glCallList || depth >= GL_DEEPEST_LIST_NESTING)
        return;
    const GlObject *list = gl_objects_find(context, CLASS_display_list, ((const glCallList_args *)call->args)->list);
    const GlListBody *body = list ? list->detail : NULL;
    if (!body || !body->is_followed)
        return;
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&body->log, entry));) {
        GlCall listed = call_of(context, entry);
        follow(&listed, depth + 1);
    }
}

bool gl_lists_follow(GlCall *call)
{
    GlGroup *group = call->context->group;
    if (!group->lists->split_scopes)
        return false;
    /* Keeps other threads from deleting the lists. */
    pthread_rwlock_wrlock(&group->gate);
    follow(call, 0);
    pthread_rwlock_unlock(&group->gate);
    return true;
}

bool gl_lists_scopes_are_unknown(const GlContext *context)
{
    return context->lists->scopes_are_unknown;
}

void gl_lists_define(GlContext *context, GLuint name, GlLog *log)
{
    GlListBody *body =
        gl_objects_detail(gl_objects_add(context, CLASS_display_list, name), sizeof(GlListBody), finish_body);
    if (body) {
        gl_log_finish(&body->log);
        gl_log_copy(&body->log, log);
        find_split_scopes(context, body);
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
