#include "capture/gl/snapshot/lists.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/encode/log.h"
#include "capture/gl/snapshot/names.h"
#include "capture/gl/track/fragment_shaders.h"
#include "capture/gl/track/lists.h"
#include "capture/gl/track/objects.h"

#include <stdlib.h>

static void snapshot_list(GlContext *context, const GlObject *list, int depth)
{
    GlListBody *body = list ? list->detail : NULL;
    if (!body || body->capture == context->capture || depth > GL_DEEPEST_LIST_NESTING)
        return;
    body->capture = context->capture;
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&body->log, entry));) {
        const glCallList_args *callee = (const glCallList_args *)(entry + 1);
        if (entry->command == CMD_glCallList)
            snapshot_list(context, gl_objects_find(context, CLASS_display_list, callee->list), depth + 1);
    }
    GlRecorder recorder = gl_recorder_for(context, CLASS_display_list, list->name, PHASE_CREATE);
    RECORD(&recorder, glGenLists, 1, list->name);
    RECORD(&recorder, glNewList, list->name, GL_COMPILE);
    gl_recorder_add_log(&recorder, &body->log);
    RECORD(&recorder, glEndList, 0);
    gl_names_record_label(&recorder, GL_DISPLAY_LIST, list->name);
}

void gl_snapshot_lists(GlContext *context)
{
    GlObjectList shaders = gl_objects_list(context, CLASS_fragment_shader);
    for (size_t i = 0; i < shaders.count; i++) {
        GLuint name = shaders.objects[i]->name;
        GlRecorder recorder = name ? gl_recorder_for(context, CLASS_fragment_shader, name, PHASE_CREATE)
                                   : gl_recorder_for(context, CLASS_context, context->number, PHASE_CONTENTS);
        if (name)
            RECORD(&recorder, glGenFragmentShadersATI, 1, name);
        RECORD(&recorder, glBindFragmentShaderATI, name);
        if (shaders.objects[i]->detail)
            gl_recorder_add_log(&recorder, shaders.objects[i]->detail);
    }
    free(shaders.objects);

    GlObjectList lists = gl_objects_list(context, CLASS_display_list);
    for (size_t i = 0; i < lists.count; i++)
        snapshot_list(context, lists.objects[i], 0);
    free(lists.objects);
}

void gl_snapshot_lists_fragment_shader_state(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    if (context->flavour != ON_COMPAT || !gl_get_supports(GL_NUM_FRAGMENT_CONSTANTS_ATI))
        return;
    GLuint bound = gl_fragment_shaders_binding(context);
    bound = gl_objects_find(context, CLASS_fragment_shader, bound) ? bound : 0;
    RECORD_STATE(recorder, !bound, glBindFragmentShaderATI, bound);
    for (GLuint i = 0; i < GL_SHADER_CONSTANTS; i++) {
        const GLfloat *value = gl_fragment_shaders_constant(context, i);
        RECORD_STATE(recorder, value[0] == 0 && value[1] == 0 && value[2] == 0 && value[3] == 0,
                     glSetFragmentShaderConstantATI, GL_CON_0_ATI + i, value);
    }
}
