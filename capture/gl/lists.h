/* Display lists, and the fragment shaders of ATI_fragment_shader. Neither can be read back, so their calls are logged
 * as they are made, whether or not a frame is being captured. */
#pragma once

#include "capture/gl/dispatch.h"

typedef struct GlCompile {
    GLuint name;
    bool executes;
    GlLog log;
    GlRecorder recorder;
} GlCompile;

/* Logs a call of the list that is being compiled. */
void gl_list_add(GlCall *call);
/* Drops an unfinished list or shader. */
void gl_list_abandon(GlContext *context);
/* Gives the list these calls, and empties `log`. */
void gl_list_define(GlContext *context, GLuint name, GlLog *log);
/* After each call, once a list of the group begins a primitive, a conditional render or transform feedback that it does
 * not end, or the reverse: tracks those as the lists that the call ran have left them. */
void gl_lists_follow(GlCall *call, bool in_frame);

/* Records the group's lists, each after those that it calls, and its fragment shaders. */
void gl_lists_snapshot(GlContext *context);
/* Records the context's state of ATI_fragment_shader. */
void gl_fragment_shader_record_state(GlRecorder *recorder);
