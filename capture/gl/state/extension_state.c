#include "capture/gl/state/extension_state.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/texture.h"
#include "capture/gl/state/parameters.h"
#include "capture/gl/state/settings.h"
#include "capture/gl/state/texture_parameters.h"
#include "common/model/gl/capabilities.h"

#include <string.h>

enum { MOST_FOUND = 256 };

typedef enum StateScope { OF_CONTEXT, OF_UNIT, OF_TEXTURE } StateScope;

/* `setter` has the shape of glFogi or glFogf. */
static const struct SetterFamily {
    const char *word;
    uint32_t setter;
    GlFlavour flavours;
    GLint initial;
} families[] = {
    {"_HINT_", CMD_glHint, ON_ALL, GL_DONT_CARE},
    {"PACK_", CMD_glPixelStorei, ON_ALL, 0},
    {"GL_FOG_DISTANCE_", CMD_glFogi, ON_COMPAT, GL_EYE_PLANE_ABSOLUTE_NV},
    {"GL_FOG_", CMD_glFogf, ON_FIXED, 0},
    {"GL_POINT_", CMD_glPointParameterf, ON_DESKTOP | ON_ES1, 0},
    {"GL_LIGHT_MODEL_", CMD_glLightModelf, ON_FIXED, 0},
};

typedef struct FoundState {
    const Constant *constant;
    StateScope scope;
    const struct SetterFamily *family; /* null for a capability or a texture's parameter */
    GLfloat initial;
} FoundState;

typedef struct GlExtensionState {
    bool is_found;
    size_t count, of_textures;
    FoundState at[MOST_FOUND];
} GlExtensionState;

const GlContextPart gl_extension_state_part = GL_PART(GlContext, extension_state, NULL);

static bool has_suffix(const char *name)
{
    static const char *const vendors[] = {"AMD", "ANGLE", "APPLE", "ARB",  "ARM",  "ATI",  "EXT", "HUAWEI", "IBM",
                                          "IMG", "INTEL", "KHR",   "MESA", "NV",   "NVX",  "OES", "OVR",    "QCOM",
                                          "SGI", "SGIS",  "SGIX",  "SUN",  "3DFX", "INGR", "PGI", "HP"};
    const char *last = strrchr(name, '_');
    for (size_t i = 0; last && i < COUNT_OF(vendors); i++)
        if (strcmp(last + 1, vendors[i]) == 0)
            return true;
    return false;
}

static void add(GlExtensionState *state, FoundState found)
{
    if (state->count == MOST_FOUND)
        return;
    state->at[state->count++] = found;
    state->of_textures += found.scope == OF_TEXTURE;
}

static void try_capability(GlExtensionState *state, const Constant *constant)
{
    GLenum name = (GLenum)constant->value;
    if (gl_settings_has_capability(name) || strstr(constant->name, "_ARRAY") || name == GL_PRIMITIVE_RESTART_NV ||
        name == GL_TEXTURE_GEN_STR_OES)
        return;
    glGetError();
    glIsEnabled(name);
    bool per_unit = gl_capabilities_is_per_unit(name);
    if (glGetError() == GL_NO_ERROR)
        add(state, (FoundState){.constant = constant, .scope = per_unit ? OF_UNIT : OF_CONTEXT});
}

static bool takes_floats(const struct SetterFamily *family)
{
    return gl_api.commands[family->setter].arguments.fields[1].type->kind == KIND_FLOAT;
}

static GLfloat read_setting(GLenum name)
{
    GLfloat values[16] = {0};
    glGetFloatv(name, values);
    return values[0];
}

static void try_setting(const GlContext *context, const Constant *constant)
{
    GLenum name = (GLenum)constant->value;
    const struct SetterFamily *family = families;
    while (family < families + COUNT_OF(families) && !strstr(constant->name, family->word))
        family++;
    /* The pixel store's own table has the last two, since they bear on what the hook reads. */
    if (family == families + COUNT_OF(families) || !(family->flavours & context->flavour) || !gl_get_supports(name) ||
        name == GL_PACK_INVERT_MESA || name == GL_PACK_REVERSE_ROW_ORDER_ANGLE)
        return;
    GLfloat value = read_setting(name);
    glGetError();
    if (takes_floats(family))
        ((void (*)(GLenum, GLfloat))gl_driver(family->setter))(name, value);
    else
        ((void (*)(GLenum, GLint))gl_driver(family->setter))(name, gl_get_integer(name));
    if (glGetError() == GL_NO_ERROR)
        add(context->extension_state, (FoundState){constant, OF_CONTEXT, family, (GLfloat)family->initial});
}

/* A new texture is bound. Tiling belongs to memory from outside OpenGL. */
static void try_texture_parameter(GlExtensionState *state, const Constant *constant)
{
    GLenum name = (GLenum)constant->value;
    if (!strstr(constant->name, "TEXTURE_") || gl_texture_parameters_has(name) || name == GL_TEXTURE_TILING_EXT)
        return;
    GLfloat values[16] = {0};
    glGetError();
    glGetTexParameterfv(GL_TEXTURE_2D, name, values);
    if (glGetError() != GL_NO_ERROR)
        return;
    glTexParameterfv(GL_TEXTURE_2D, name, values);
    if (glGetError() == GL_NO_ERROR)
        add(state, (FoundState){.constant = constant, .scope = OF_TEXTURE, .initial = values[0]});
}

void gl_extension_state_find(GlContext *context)
{
    if (context->extension_state->is_found)
        return;
    context->extension_state->is_found = true;
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    GLuint texture = 0;
    if (gl_texture_select_default(&gl_texture_kinds[0])) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
    }
    const Constant *const first = gl_api.constants, *const end = first + gl_api.constant_count;
    for (const Constant *constant = first; texture && constant < end; constant++)
        if ((constant == first || constant[-1].value != constant->value) && has_suffix(constant->name))
            try_texture_parameter(context->extension_state, constant);
    glDeleteTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0);
    for (const Constant *constant = first; constant < end; constant++) {
        /* Smaller values are bits and counts. */
        if (constant->value < GL_ALPHA4 || constant->value > INT32_MAX || constant[-1].value == constant->value ||
            !has_suffix(constant->name))
            continue;
        try_capability(context->extension_state, constant);
        try_setting(context, constant);
    }
    glActiveTexture(active);
}

/* The first of the scope after `found`, or the first of all for null; null at the end. */
static const FoundState *next_found(const GlRecorder *recorder, StateScope scope, const FoundState *found)
{
    const GlExtensionState *state = recorder->context->extension_state;
    for (size_t i = found ? (size_t)(found - state->at) + 1 : 0; i < state->count; i++)
        if (state->at[i].scope == scope)
            return &state->at[i];
    return NULL;
}

static void record_setting(GlRecorder *recorder, const FoundState *found)
{
    GLenum name = (GLenum)found->constant->value;
    GLfloat value = read_setting(name);
    unsigned flags = value == found->initial ? CALL_AT_DEFAULT : 0;
    if (takes_floats(found->family))
        gl_recorder_add_flagged(recorder, flags, found->family->setter, &(glFogf_args){name, value});
    else
        gl_recorder_add_flagged(recorder, flags, found->family->setter, &(glFogi_args){name, gl_get_integer(name)});
}

void gl_extension_state_record(GlRecorder *recorder)
{
    for (const FoundState *found = NULL; (found = next_found(recorder, OF_CONTEXT, found));) {
        if (found->family)
            record_setting(recorder, found);
        else
            gl_parameters_record_capability(recorder, (GLenum)found->constant->value, false);
    }
}

/* A unit's capabilities from extensions are kinds of texture and of texture environment, with state that nothing here
 * reads. */
void gl_extension_state_record_unit(GlRecorder *recorder)
{
    for (const FoundState *found = NULL; (found = next_found(recorder, OF_UNIT, found));) {
        gl_parameters_record_capability(recorder, (GLenum)found->constant->value, false);
        if (glIsEnabled((GLenum)found->constant->value))
            gl_recorder_warn(recorder, WARNING_STATE_NOT_READ,
                             "%s is enabled, and what goes with it cannot be read back", found->constant->name);
    }
}

bool gl_extension_state_has_texture_parameters(const GlContext *context)
{
    return context->flavour == ON_ES1 || context->extension_state->of_textures;
}

static void record_parameters(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject)
{
    for (const FoundState *found = NULL; (found = next_found(recorder, OF_TEXTURE, found));) {
        GLenum name = (GLenum)found->constant->value;
        GLfloat values[16] = {0};
        ((void (*)(GLuint, GLenum, GLfloat *))gl_driver(commands->get_floats))(subject, name, values);
        bool is_whole = values[0] == (GLfloat)(GLint)values[0];
        gl_parameters_record_one(recorder, commands, subject, (GlParameter){name, ON_ALL, !is_whole, {found->initial}});
    }
}

void gl_extension_state_record_texture(GlRecorder *recorder, GLenum target)
{
    if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        return;
    record_parameters(recorder, &gl_texture_parameters_commands, target);
    GLint crop[4] = {GL_UNANSWERED};
    if (recorder->context->flavour == ON_ES1)
        glGetTexParameteriv(target, GL_TEXTURE_CROP_RECT_OES, crop);
    if (crop[0] != GL_UNANSWERED)
        RECORD_STATE(recorder, !(crop[0] | crop[1] | crop[2] | crop[3]), glTexParameteriv, target,
                     GL_TEXTURE_CROP_RECT_OES, crop);
}

void gl_extension_state_record_sampler(GlRecorder *recorder, GLuint sampler)
{
    record_parameters(recorder, &gl_texture_parameters_sampler_commands, sampler);
}
