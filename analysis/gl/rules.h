/* What common/model/gl/analysis.rules and effects.rules say of a command, with their words turned into numbers. */
#pragma once

#include "common/model/gl_model.h"

#define GL_CLASS(name) (&gl_api.classes[CLASS_##name])

/* The `step` attribute: the case of the tracker and of effects.c that handles the command. */
typedef enum GlStep {
    GL_STEP_NONE,
    GL_STEP_ATTACH_IMAGE,
    GL_STEP_ATTACH_SHADER,
    GL_STEP_BIND,
    GL_STEP_BIND_IMAGE,
    GL_STEP_BIND_INDEXED,
    GL_STEP_BIND_UNKNOWN_TEXTURES,
    GL_STEP_BLOCK_BINDING,
    GL_STEP_CLEAR,
    GL_STEP_COPY,
    GL_STEP_DEFINE,
    GL_STEP_DETACH_SHADER,
    GL_STEP_END_LIST,
    GL_STEP_FLUSH,
    GL_STEP_LINK,
    GL_STEP_LOOKUP,
    GL_STEP_MAKE_CURRENT,
    GL_STEP_MAP,
    GL_STEP_MATRIX,
    GL_STEP_NEW_LIST,
    GL_STEP_PIXEL_STORE,
    GL_STEP_POINTER,
    GL_STEP_RESET_TRANSFER,
    GL_STEP_SELECTOR,
    GL_STEP_SOURCE,
    GL_STEP_UNIFORM,
    GL_STEP_WRITE,
    GL_STEP_WRITE_MAPPED,
    GL_STEP_COUNT,
} GlStep;

/* The `scope` attribute: the selector that also says which piece of state the command means. */
typedef enum GlScope { GL_SCOPE_NONE, GL_SCOPE_UNIT, GL_SCOPE_CLIENT_UNIT, GL_SCOPE_MATRIX } GlScope;

typedef struct GlRules {
    GlStep step;
    GlScope scope;
    const char *replaces;     /* the name of the family of state, or null */
    unsigned by;              /* how many of the first arguments say which piece of that family */
    const char *initially;    /* the other arguments in a new context, as numbers with commas; or null */
    const ObjectClass *edits; /* or null */
    int subject;              /* the parameter that names the edited object or its target, or -1 if no rule says */
} GlRules;

/* Any thread. The result lasts for the life of the process. */
const GlRules *gl_rules_of(const Command *command);
