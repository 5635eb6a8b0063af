/* What common/model/gl/effects.rules says of each command, in a form that is quick to ask. Any thread. */
#pragma once

#include "common/model/gl_model.h"
#include "serializer/capture.h"

#define CLASS(name) (&gl_api.classes[CLASS_##name])

/* The values of `tracks=`. */
typedef enum Tracks {
    TRACKS_NOTHING,
    TRACKS_ACTIVE_PROGRAM,
    TRACKS_ACTIVE_TEXTURE,
    TRACKS_ATTACH,
    TRACKS_BIND,
    TRACKS_BUFFER,
    TRACKS_CLIENT_ACTIVE_TEXTURE,
    TRACKS_CREATED_TEXTURE,
    TRACKS_EGL_IMAGE,
    TRACKS_ELEMENT_BUFFER,
    TRACKS_FRAMEBUFFER,
    TRACKS_LIMITS,
    TRACKS_LIST_BASE,
    TRACKS_MAP,
    TRACKS_MATRIX_MODE,
    TRACKS_POP,
    TRACKS_POP_CLIENT,
    TRACKS_PUSH,
    TRACKS_PUSH_CLIENT,
    TRACKS_STORAGE,
    TRACKS_TEXTURE,
    TRACKS_TEXTURES,
    TRACKS_WRITABLE,
    TRACKS_WRITE_MAPPED,
    TRACKS_COUNT,
} Tracks;

typedef struct CommandRules {
    const ObjectClass *edits; /* may be null */
    unsigned effect;          /* on what it edits */
    int subject;              /* the parameter that names or targets what it edits, or -1 */
    int key;                  /* the parameter that tells its family's members apart, or -1 */
    int slot;                 /* the parameter that does so as a texture unit does, or -1 */
    GLenum fills;             /* a buffer target, or 0 */
    GQuark family, also;
    bool first_unit; /* it acts on texture unit 0, which stands in place of a key */
    Tracks tracks;
} CommandRules;

const CommandRules *command_rules(const Command *command);

/* CMD_name of the call's command under its newest name. Compare an extension's command as CANONICAL_name. */
static inline unsigned command_of(const Call *call)
{
    return model_index(&gl_api, call->command->canonical);
}

/* The command must have a parameter. */
static inline Value *command_last_argument(const Call *call)
{
    return &call->args[call->command->parameter_count - 1];
}
