#include "capture/gl/lists.h"

#include "capture/gl/client_arrays.h"
#include "capture/gl/objects.h"
#include "capture/gl/pixels.h"

#include <stdlib.h>

enum { DEEPEST_NESTING = 64 };

typedef struct Definition {
    GlLog log;
    uint32_t capture; /* the last that recorded it */
    bool is_followed; /* it splits a scope, or calls a list that may */
} Definition;

/* The scopes that the hook tracks, because it cannot ask about them. */
static const uint32_t scopes[][2] = {
    {CMD_glBegin, CMD_glEnd},
    {CMD_glBeginConditionalRender, CMD_glEndConditionalRender},
    {CMD_glBeginTransformFeedback, CMD_glEndTransformFeedback},
};

static void finish_definition(void *detail)
{
    gl_log_finish(&((Definition *)detail)->log);
}

static Definition *definition_of(GlContext *context, uint32_t object_class, GLuint name)
{
    return gl_object_detail(gl_object_add(context, object_class, name), sizeof(Definition), finish_definition);
}

void gl_track_new_list(GlCall *call)
{
    const glNewList_args *args = call->args;
    GlContext *context = call->context;
    if (context->list || context->in_primitive || context->flavour != ON_COMPAT || !gl_integer(GL_LIST_INDEX))
        return;
    GlCompile *list = context->list = gl_tracking_alloc(sizeof *list);
    if (!list)
        return;
    *list = (GlCompile){.name = args->list, .executes = args->mode == GL_COMPILE_AND_EXECUTE};
    list->recorder = (GlRecorder){.context = context, .log = &list->log, .self_contained = true};
    gl_routes_hook_all(true);
}

void gl_list_add(GlCall *call)
{
    GlRecorder *recorder = &call->context->list->recorder;
    bool unpacks = (call->command->traits & TRAIT_unpacks) && !call->context->in_primitive;
    if (unpacks)
        gl_pixels_record_unpacking(recorder, false);
    gl_call_record_fully(call, recorder);
    if (unpacks)
        gl_pixels_record_unpacking(recorder, true);
}

static GlCall call_of(GlContext *context, const GlLogEntry *entry)
{
    return (GlCall){context, &gl_api.commands[entry->command], entry->command, (void *)(entry + 1), true};
}

/* 1 if the call begins that scope, and -1 if it ends it. */
static int step_of(const GlCall *call, size_t scope)
{
    uint32_t command = gl_call_canonical(call);
    return (command == scopes[scope][0]) - (command == scopes[scope][1]);
}

static void find_split_scopes(GlContext *context, Definition *definition)
{
    int depths[COUNT_OF(scopes)] = {0};
    bool splits = false, calls = false;
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&definition->log, entry));) {
        GlCall call = call_of(context, entry);
        calls |= call.id == CMD_glCallList || call.id == CMD_glCallLists;
        for (size_t i = 0; i < COUNT_OF(scopes); i++)
            splits |= (depths[i] += step_of(&call, i)) < 0;
    }
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        splits |= depths[i] != 0;
    definition->is_followed = splits || calls;
    if (splits) {
        context->group->splits_scopes = true;
        gl_routes_hook_traits(TRAIT_draws);
    }
}

static void follow(GlCall *call, int depth)
{
    GlContext *context = call->context;
    context->scopes_are_unknown |= call->id == CMD_glCallLists;
    for (size_t i = 0; i < COUNT_OF(scopes); i++)
        if (step_of(call, i) && gl_hooks[call->id].after)
            gl_hooks[call->id].after(call);
    if (call->id != CMD_glCallList || depth >= DEEPEST_NESTING)
        return;
    const GlObject *list = gl_object_find(context, CLASS_display_list, ((const glCallList_args *)call->args)->list);
    const Definition *definition = list ? list->detail : NULL;
    if (!definition || !definition->is_followed)
        return;
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&definition->log, entry));) {
        GlCall listed = call_of(context, entry);
        follow(&listed, depth + 1);
    }
}

void gl_lists_follow(GlCall *call, bool in_frame)
{
    GlContext *context = call->context;
    if (!call->takes_effect || (call->id != CMD_glCallList && call->id != CMD_glCallLists))
        return;
    /* Keeps other threads from deleting the lists. */
    pthread_rwlock_wrlock(&context->group->gate);
    follow(call, 0);
    pthread_rwlock_unlock(&context->group->gate);
    if (in_frame && !context->in_primitive && !context->list)
        gl_client_arrays_release(&context->frame);
}

void gl_list_define(GlContext *context, GLuint name, GlLog *log)
{
    Definition *definition = definition_of(context, CLASS_display_list, name);
    if (definition) {
        gl_log_finish(&definition->log);
        gl_log_copy(&definition->log, log);
        find_split_scopes(context, definition);
    }
    gl_log_finish(log);
}

void gl_list_abandon(GlContext *context)
{
    gl_object_release(context->fragment_shader);
    context->fragment_shader = NULL;
    if (!context->list)
        return;
    gl_log_finish(&context->list->log);
    gl_log_finish(&context->list->recorder.held);
    free(context->list);
    context->list = NULL;
    gl_routes_hook_all(false);
}

void gl_track_end_list(GlCall *call)
{
    GlContext *context = call->context;
    if (!context->list || context->in_primitive)
        return;
    gl_client_arrays_release(&context->list->recorder);
    gl_list_define(context, context->list->name, &context->list->log);
    gl_list_abandon(context);
}

void gl_frame_end_list(GlCall *call)
{
    if (!call->context->in_primitive)
        gl_client_arrays_release(&call->context->frame);
    gl_call_record(call, &call->context->frame);
    gl_execute(call);
}

void gl_track_delete_lists(GlCall *call)
{
    enum { SHORT_RANGE = 4096 };
    const glDeleteLists_args *args = call->args;
    if (args->range <= SHORT_RANGE) {
        for (GLsizei i = 0; i < args->range; i++)
            gl_object_remove(call->context, CLASS_display_list, args->list + i);
        return;
    }
    GlObjectList lists = gl_objects_list(call->context, CLASS_display_list);
    for (size_t i = 0; i < lists.count; i++)
        if (lists.objects[i]->name - args->list < (GLuint)args->range)
            gl_object_remove(call->context, CLASS_display_list, lists.objects[i]->name);
    free(lists.objects);
}

static void snapshot_list(GlContext *context, const GlObject *list, int depth)
{
    Definition *definition = list ? list->detail : NULL;
    if (!definition || definition->capture == context->capture || depth > DEEPEST_NESTING)
        return;
    definition->capture = context->capture;
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&definition->log, entry));) {
        const glCallList_args *callee = (const glCallList_args *)(entry + 1);
        if (entry->command == CMD_glCallList)
            snapshot_list(context, gl_object_find(context, CLASS_display_list, callee->list), depth + 1);
    }
    GlRecorder recorder = gl_recorder(context, CLASS_display_list, list->name, PHASE_CREATE);
    RECORD(&recorder, glGenLists, 1, list->name);
    RECORD(&recorder, glNewList, list->name, GL_COMPILE);
    gl_record_log(&recorder, &definition->log);
    RECORD(&recorder, glEndList, 0);
    gl_record_label(&recorder, GL_DISPLAY_LIST, list->name);
}

void gl_track_bind_fragment_shader(GlCall *call)
{
    call->context->bound_fragment_shader = ((const glBindFragmentShaderATI_args *)call->args)->id;
}

void gl_track_fragment_shader(GlCall *call)
{
    GlContext *context = call->context;
    if (call->id == CMD_glBeginFragmentShaderATI && !context->fragment_shader &&
        definition_of(context, CLASS_fragment_shader, context->bound_fragment_shader)) {
        context->fragment_shader =
            gl_object_hold(gl_object_find(context, CLASS_fragment_shader, context->bound_fragment_shader));
        finish_definition(context->fragment_shader->detail);
    }
    if (!context->fragment_shader) {
        const glSetFragmentShaderConstantATI_args *args = call->args;
        if (call->id == CMD_glSetFragmentShaderConstantATI && args->dst - GL_CON_0_ATI < GL_SHADER_CONSTANTS)
            for (int i = 0; i < 4; i++)
                context->shader_constants[args->dst - GL_CON_0_ATI][i] = args->value[i];
        return;
    }
    gl_call_record(call,
                   &(GlRecorder){.context = context, .log = &((Definition *)context->fragment_shader->detail)->log});
    if (call->id == CMD_glEndFragmentShaderATI) {
        gl_object_release(context->fragment_shader);
        context->fragment_shader = NULL;
    }
}

void gl_lists_snapshot(GlContext *context)
{
    GlObjectList shaders = gl_objects_list(context, CLASS_fragment_shader);
    for (size_t i = 0; i < shaders.count; i++) {
        GLuint name = shaders.objects[i]->name;
        GlRecorder recorder = name ? gl_recorder(context, CLASS_fragment_shader, name, PHASE_CREATE)
                                   : gl_recorder(context, CLASS_context, context->number, PHASE_CONTENTS);
        if (name)
            RECORD(&recorder, glGenFragmentShadersATI, 1, name);
        RECORD(&recorder, glBindFragmentShaderATI, name);
        if (shaders.objects[i]->detail)
            gl_record_log(&recorder, &((const Definition *)shaders.objects[i]->detail)->log);
    }
    free(shaders.objects);

    GlObjectList lists = gl_objects_list(context, CLASS_display_list);
    for (size_t i = 0; i < lists.count; i++)
        snapshot_list(context, lists.objects[i], 0);
    free(lists.objects);
}

void gl_fragment_shader_record_state(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    if (context->flavour != ON_COMPAT || !gl_supports(GL_NUM_FRAGMENT_CONSTANTS_ATI))
        return;
    GLuint bound = context->bound_fragment_shader;
    bound = gl_object_find(context, CLASS_fragment_shader, bound) ? bound : 0;
    RECORD_STATE(recorder, !bound, glBindFragmentShaderATI, bound);
    for (GLuint i = 0; i < GL_SHADER_CONSTANTS; i++) {
        const GLfloat *value = context->shader_constants[i];
        RECORD_STATE(recorder, value[0] == 0 && value[1] == 0 && value[2] == 0 && value[3] == 0,
                     glSetFragmentShaderConstantATI, GL_CON_0_ATI + i, value);
    }
}
