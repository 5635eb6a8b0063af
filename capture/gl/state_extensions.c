/* An extension often adds a name to a core command, and no command of its own. No table could keep up with those, so
 * the driver is offered each name that the registry has only with a vendor's suffix. A name is state if its own value
 * can be set again. */
#include "capture/gl/state.h"

#include "capture/gl/snapshot.h"

#include <string.h>

enum { MOST_EXTRAS = 256 };

typedef enum Scope { OF_CONTEXT, OF_UNIT, OF_TEXTURE } Scope;

/* `setter` has the shape of glFogi or glFogf. */
static const struct Family {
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

typedef struct Extra {
    const Constant *constant;
    Scope scope;
    const struct Family *family; /* null for a capability or a texture's parameter */
    GLfloat initial;
} Extra;

typedef struct GlExtras {
    size_t count, of_textures;
    Extra at[MOST_EXTRAS];
} GlExtras;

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

static void add(GlExtras *extras, Extra extra)
{
    if (extras->count == MOST_EXTRAS)
        return;
    extras->at[extras->count++] = extra;
    extras->of_textures += extra.scope == OF_TEXTURE;
}

static void try_capability(GlExtras *extras, const Constant *constant)
{
    GLenum name = (GLenum)constant->value;
    if (gl_capability_is_listed(name) || strstr(constant->name, "_ARRAY") || name == GL_PRIMITIVE_RESTART_NV ||
        name == GL_TEXTURE_GEN_STR_OES)
        return;
    glGetError();
    glIsEnabled(name);
    bool per_unit = strncmp(constant->name, "GL_TEXTURE_", strlen("GL_TEXTURE_")) == 0;
    if (glGetError() == GL_NO_ERROR)
        add(extras, (Extra){.constant = constant, .scope = per_unit ? OF_UNIT : OF_CONTEXT});
}

static bool takes_floats(const struct Family *family)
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
    const struct Family *family = families;
    while (family < families + COUNT_OF(families) && !strstr(constant->name, family->word))
        family++;
    /* pixels.c has these two, since they bear on what the hook reads. */
    if (family == families + COUNT_OF(families) || !(family->flavours & context->flavour) || !gl_supports(name) ||
        name == GL_PACK_INVERT_MESA || name == GL_PACK_REVERSE_ROW_ORDER_ANGLE)
        return;
    GLfloat value = read_setting(name);
    glGetError();
    if (takes_floats(family))
        ((void (*)(GLenum, GLfloat))gl_driver(family->setter))(name, value);
    else
        ((void (*)(GLenum, GLint))gl_driver(family->setter))(name, gl_integer(name));
    if (glGetError() == GL_NO_ERROR)
        add(context->extras, (Extra){constant, OF_CONTEXT, family, (GLfloat)family->initial});
}

/* A new texture is bound. Tiling belongs to memory from outside OpenGL. */
static void try_texture_parameter(GlExtras *extras, const Constant *constant)
{
    GLenum name = (GLenum)constant->value;
    if (!strstr(constant->name, "TEXTURE_") || gl_texture_parameter_is_listed(name) || name == GL_TEXTURE_TILING_EXT)
        return;
    GLfloat values[16] = {0};
    glGetError();
    glGetTexParameterfv(GL_TEXTURE_2D, name, values);
    if (glGetError() != GL_NO_ERROR)
        return;
    glTexParameterfv(GL_TEXTURE_2D, name, values);
    if (glGetError() == GL_NO_ERROR)
        add(extras, (Extra){.constant = constant, .scope = OF_TEXTURE, .initial = values[0]});
}

void gl_extras_find(GlContext *context)
{
    if (context->extras || !(context->extras = gl_capture_alloc(sizeof *context->extras)))
        return;
    context->extras->count = context->extras->of_textures = 0;
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    GLuint texture = 0;
    if (gl_select_default_texture(&gl_texture_kinds[0])) {
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_2D, texture);
    }
    const Constant *const first = gl_api.constants, *const end = first + gl_api.constant_count;
    for (const Constant *constant = first; texture && constant < end; constant++)
        if ((constant == first || constant[-1].value != constant->value) && has_suffix(constant->name))
            try_texture_parameter(context->extras, constant);
    glDeleteTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0);
    for (const Constant *constant = first; constant < end; constant++) {
        /* Smaller values are bits and counts. */
        if (constant->value < GL_ALPHA4 || constant->value > INT32_MAX || constant[-1].value == constant->value ||
            !has_suffix(constant->name))
            continue;
        try_capability(context->extras, constant);
        try_setting(context, constant);
    }
    glActiveTexture(active);
}

/* The first of the scope after `extra`, or the first of all for null; null at the end. */
static const Extra *next_extra(const GlRecorder *recorder, Scope scope, const Extra *extra)
{
    const GlExtras *extras = recorder->context->extras;
    for (size_t i = extra ? (size_t)(extra - extras->at) + 1 : 0; extras && i < extras->count; i++)
        if (extras->at[i].scope == scope)
            return &extras->at[i];
    return NULL;
}

static void record_setting(GlRecorder *recorder, const Extra *extra)
{
    GLenum name = (GLenum)extra->constant->value;
    GLfloat value = read_setting(name);
    unsigned flags = value == extra->initial ? CALL_AT_DEFAULT : 0;
    if (takes_floats(extra->family))
        gl_record_flagged(recorder, flags, extra->family->setter, &(glFogf_args){name, value});
    else
        gl_record_flagged(recorder, flags, extra->family->setter, &(glFogi_args){name, gl_integer(name)});
}

void gl_record_context_extras(GlRecorder *recorder)
{
    for (const Extra *extra = NULL; (extra = next_extra(recorder, OF_CONTEXT, extra));) {
        if (extra->family)
            record_setting(recorder, extra);
        else
            gl_record_capability(recorder, (GLenum)extra->constant->value, false);
    }
}

/* These are kinds of texture and of texture environment, with state that nothing here reads. */
void gl_record_unit_extras(GlRecorder *recorder)
{
    for (const Extra *extra = NULL; (extra = next_extra(recorder, OF_UNIT, extra));) {
        gl_record_capability(recorder, (GLenum)extra->constant->value, false);
        if (glIsEnabled((GLenum)extra->constant->value))
            gl_record_problem(recorder, WARNING_STATE_NOT_READ,
                              "%s is enabled, and what goes with it cannot be read back", extra->constant->name);
    }
}

bool gl_has_texture_extras(const GlContext *context)
{
    return context->flavour == ON_ES1 || (context->extras && context->extras->of_textures);
}

static void record_parameters(GlRecorder *recorder, const GlParameterCommands *commands, GLuint subject)
{
    for (const Extra *extra = NULL; (extra = next_extra(recorder, OF_TEXTURE, extra));) {
        GLenum name = (GLenum)extra->constant->value;
        GLfloat values[16] = {0};
        ((void (*)(GLuint, GLenum, GLfloat *))gl_driver(commands->get_floats))(subject, name, values);
        bool is_whole = values[0] == (GLfloat)(GLint)values[0];
        gl_record_parameter(recorder, commands, subject, (GlParameter){name, ON_ALL, !is_whole, {extra->initial}});
    }
}

void gl_record_texture_extras(GlRecorder *recorder, GLenum target)
{
    if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        return;
    record_parameters(recorder, &gl_texture_commands, target);
    GLint crop[4] = {GL_UNANSWERED};
    if (recorder->context->flavour == ON_ES1)
        glGetTexParameteriv(target, GL_TEXTURE_CROP_RECT_OES, crop);
    if (crop[0] != GL_UNANSWERED)
        RECORD_STATE(recorder, !(crop[0] | crop[1] | crop[2] | crop[3]), glTexParameteriv, target,
                     GL_TEXTURE_CROP_RECT_OES, crop);
}

void gl_record_sampler_extras(GlRecorder *recorder, GLuint sampler)
{
    record_parameters(recorder, &gl_sampler_commands, sampler);
}
