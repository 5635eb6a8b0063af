#include "capture/gl/snapshot.h"

#include "capture/gl/buffers.h"
#include "capture/gl/orphans.h"
#include "capture/gl/state.h"

#include <stdlib.h>

const GlTextureKind gl_texture_kinds[GL_TEXTURE_KINDS + 1] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, 2},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, 2},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D, 1},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, 3},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, 2},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY, 2},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, 3},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY, 3},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER, 0},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, 2},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, 3},
    {0},
};

const GlParameterCommands gl_texture_commands = {CMD_glGetTexParameteriv, CMD_glGetTexParameterfv, CMD_glTexParameteri,
                                                 CMD_glTexParameterf, CMD_glTexParameterfv};
const GlParameterCommands gl_sampler_commands = {CMD_glGetSamplerParameteriv, CMD_glGetSamplerParameterfv,
                                                 CMD_glSamplerParameteri, CMD_glSamplerParameterf,
                                                 CMD_glSamplerParameterfv};

static const GlParameter sampling[] = {
    {GL_TEXTURE_MIN_FILTER, ON_ALL, 0, {GL_NEAREST_MIPMAP_LINEAR}},
    {GL_TEXTURE_MAG_FILTER, ON_ALL, 0, {GL_LINEAR}},
    {GL_TEXTURE_WRAP_S, ON_ALL, 0, {GL_REPEAT}},
    {GL_TEXTURE_WRAP_T, ON_ALL, 0, {GL_REPEAT}},
    {GL_TEXTURE_WRAP_R, ON_ALL, 0, {GL_REPEAT}},
    {GL_TEXTURE_MIN_LOD, ON_SHADERS, 1, {-1000}},
    {GL_TEXTURE_MAX_LOD, ON_SHADERS, 1, {1000}},
    {GL_TEXTURE_LOD_BIAS, ON_DESKTOP, 1, {0}},
    {GL_TEXTURE_COMPARE_MODE, ON_SHADERS, 0, {GL_NONE}},
    {GL_TEXTURE_COMPARE_FUNC, ON_SHADERS, 0, {GL_LEQUAL}},
    {GL_TEXTURE_MAX_ANISOTROPY, ON_ALL, 1, {1}},
    {GL_TEXTURE_SRGB_DECODE_EXT, ON_ALL, 0, {GL_DECODE_EXT}},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, ON_DESKTOP, 0, {0}},
    {0},
};

static const GlParameter texture_parameters[] = {
    {GL_TEXTURE_BASE_LEVEL, ON_SHADERS, 0, {0}},
    {GL_TEXTURE_MAX_LEVEL, ON_ALL, 0, {1000}},
    {GL_TEXTURE_SWIZZLE_R, ON_SHADERS, 0, {GL_RED}},
    {GL_TEXTURE_SWIZZLE_G, ON_SHADERS, 0, {GL_GREEN}},
    {GL_TEXTURE_SWIZZLE_B, ON_SHADERS, 0, {GL_BLUE}},
    {GL_TEXTURE_SWIZZLE_A, ON_SHADERS, 0, {GL_ALPHA}},
    {GL_DEPTH_STENCIL_TEXTURE_MODE, ON_SHADERS, 0, {GL_DEPTH_COMPONENT}},
    {GL_DEPTH_TEXTURE_MODE, ON_COMPAT, 0, {GL_LUMINANCE}},
    {GL_TEXTURE_PRIORITY, ON_COMPAT, 1, {1}},
    {GL_GENERATE_MIPMAP, ON_FIXED, 0, {0}},
    {0},
};

bool gl_texture_parameter_is_listed(GLenum name)
{
    const GlParameter *const tables[] = {sampling, texture_parameters};
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        for (const GlParameter *row = tables[table]; row->name; row++)
            if (row->name == name)
                return true;
    return name == GL_TEXTURE_CROP_RECT_OES;
}

/* A border colour is four words, which the texture's format makes floats or integers. */
static void record_border(GlRecorder *recorder, bool sampler, GLuint subject)
{
    const GlParameterCommands *commands = sampler ? &gl_sampler_commands : &gl_texture_commands;
    union {
        GLint integers[4];
        GLfloat floats[4];
    } color = {0};
    bool in_range = true;
    if (sampler)
        glGetSamplerParameterIiv(subject, GL_TEXTURE_BORDER_COLOR, color.integers);
    else
        glGetTexParameterIiv(subject, GL_TEXTURE_BORDER_COLOR, color.integers);
    for (int i = 0; i < 4; i++)
        in_range &= color.floats[i] >= 0 && color.floats[i] <= 1;
    if (gl_floats_are_integers(color.floats))
        gl_record(recorder, sampler ? CMD_glSamplerParameterIiv : CMD_glTexParameterIiv,
                  &(glTexParameterIiv_args){subject, GL_TEXTURE_BORDER_COLOR, color.integers});
    else if (!in_range) /* asked for as floats, it may come back clamped */
        gl_record(recorder, commands->set_floats,
                  &(glTexParameterfv_args){subject, GL_TEXTURE_BORDER_COLOR, color.floats});
    else
        gl_record_parameter(recorder, commands, subject, (GlParameter){GL_TEXTURE_BORDER_COLOR, ON_SHADERS, 4, {0}});
}

bool gl_is_multisample(const GlTextureKind *kind)
{
    return kind->target == GL_TEXTURE_2D_MULTISAMPLE || kind->target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

/* A view begins with its origin's parameters, so none of its own can be taken for granted. */
void gl_record_texture_parameters(GlRecorder *recorder, const GlTextureKind *kind, bool is_view)
{
    const GlParameter *const tables[] = {sampling, texture_parameters};
    for (size_t table = gl_is_multisample(kind); kind->dimensions && table < COUNT_OF(tables); table++) {
        for (const GlParameter *row = tables[table]; row->name; row++) {
            GlParameter own = *row;
            /* It has one level, and Mesa refuses even the initial value. */
            if (kind->target == GL_TEXTURE_RECTANGLE && row->name == GL_TEXTURE_MAX_LEVEL)
                continue;
            if (kind->target == GL_TEXTURE_RECTANGLE && row->initial[0] == GL_REPEAT)
                own.initial[0] = GL_CLAMP_TO_EDGE;
            if (kind->target == GL_TEXTURE_RECTANGLE && row->name == GL_TEXTURE_MIN_FILTER)
                own.initial[0] = GL_LINEAR;
            if (is_view && row->name != GL_TEXTURE_CUBE_MAP_SEAMLESS && row->name != GL_TEXTURE_SRGB_DECODE_EXT &&
                row->name != GL_TEXTURE_MAX_ANISOTROPY)
                own.initial[0] = GL_NO_INITIAL;
            gl_record_parameter(recorder, &gl_texture_commands, kind->target, own);
        }
    }
    if (kind->dimensions && !gl_is_multisample(kind))
        record_border(recorder, false, kind->target);
}

const GlTextureKind *gl_texture_bind(GLuint name)
{
    GLenum known = (GLenum)gl_parameter(CMD_glGetTextureParameteriv, name, GL_TEXTURE_TARGET);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        if (known && known != kind->target)
            continue;
        glBindTexture(kind->target, name);
        if ((GLuint)gl_integer(kind->binding) == name)
            return kind;
    }
    return NULL;
}

static GlObject *origin_of(const GlObject *texture)
{
    return texture->detail ? ((const GlImage *)texture->detail)->origin : NULL;
}

static void record_view(GlRecorder *recorder, const GlTextureKind *kind, const GlObject *view)
{
    static const GLenum names[] = {GL_TEXTURE_VIEW_MIN_LEVEL, GL_TEXTURE_VIEW_NUM_LEVELS, GL_TEXTURE_VIEW_MIN_LAYER,
                                   GL_TEXTURE_VIEW_NUM_LAYERS};
    GLuint range[COUNT_OF(names)];
    for (size_t i = 0; i < COUNT_OF(names); i++)
        range[i] = (GLuint)gl_parameter(CMD_glGetTexParameteriv, kind->target, names[i]);
    GLenum face = kind->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : kind->target;
    GLenum format = (GLenum)gl_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_INTERNAL_FORMAT);
    RECORD(recorder, glTextureView, view->name, kind->target, origin_of(view)->name, format, range[0], range[1],
           range[2], range[3]);
}

static void snapshot_texture(GlReader *reader, GlObject *object, bool is_view)
{
    GlContext *context = reader->context;
    GLuint name = object->name, store = gl_orphans_record_store(context, object);
    GlRecorder recorder = gl_recorder(context, CLASS_texture, name, PHASE_CREATE);
    RECORD(&recorder, glGenTextures, 1, &name);
    if (!glIsTexture(name))
        return;
    const GlTextureKind *kind = gl_texture_bind(name);
    if (!kind) {
        gl_record_problem(&recorder, WARNING_SHARED_MEMORY, "texture %u takes its pixels from outside OpenGL", name);
        return;
    }
    if (is_view)
        record_view(&recorder, kind, object);
    RECORD(&recorder, glBindTexture, kind->target, name);
    if (!is_view)
        gl_texture_record_storage(&recorder, kind, store);
    gl_record_label(&recorder, GL_TEXTURE, name);
    if (!is_view && origin_of(object) && origin_of(object)->references > 1)
        gl_record_problem(&recorder, WARNING_DELETED_OBJECT,
                          "texture %u is a view of a deleted one, and no longer shares its storage", name);

    recorder.tag.phase = PHASE_CONTENTS;
    if (!is_view && kind->dimensions) {
        RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, kind->target, name);
        gl_texture_record_images(reader, &recorder, kind, name);
    }
    recorder.tag.phase = PHASE_STATE;
    RECORD_AS(&recorder, CALL_PREAMBLE, glBindTexture, kind->target, name);
    gl_record_texture_parameters(&recorder, kind, is_view);
    GlImage *image = gl_image_of(object);
    if (image) {
        image->kind = kind->target;
        gl_record_log(&recorder, &image->extras);
        gl_log_finish(&image->extras);
    }
    glBindTexture(kind->target, 0);
}

void gl_snapshot_textures(GlReader *reader)
{
    GlObjectList textures = gl_objects_list(reader->context, CLASS_texture);
    for (int views = 0; views <= 1; views++) {
        for (size_t i = 0; i < textures.count; i++) {
            const GlObject *origin = origin_of(textures.objects[i]);
            if ((origin && !origin->deleted) == views)
                snapshot_texture(reader, textures.objects[i], views);
        }
    }
    free(textures.objects);
}

void gl_snapshot_samplers(GlContext *context)
{
    GlObjectList samplers = gl_objects_list(context, CLASS_sampler);
    for (size_t i = 0; i < samplers.count; i++) {
        GLuint name = samplers.objects[i]->name;
        GlRecorder recorder = gl_recorder(context, CLASS_sampler, name, PHASE_CREATE);
        RECORD(&recorder, glGenSamplers, 1, &name);
        gl_record_label(&recorder, GL_SAMPLER, name);
        recorder.tag.phase = PHASE_STATE;
        gl_record_parameters(&recorder, &gl_sampler_commands, name, sampling);
        record_border(&recorder, true, name);
        gl_record_sampler_extras(&recorder, name);
    }
    free(samplers.objects);
}

bool gl_select_default_texture(const GlTextureKind *kind)
{
    GLint units = gl_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS);
    for (GLint unit = (units ? units : gl_integer(GL_MAX_TEXTURE_UNITS)) - 1; unit >= 0 && gl_supports(kind->binding);
         unit--) {
        glActiveTexture(GL_TEXTURE0 + unit);
        if (!gl_integer(kind->binding))
            return true;
    }
    return false;
}

void gl_snapshot_default_images(GlReader *reader)
{
    GlContext *context = reader->context;
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    GlRecorder recorder = gl_recorder(context, CLASS_context, context->number, PHASE_CONTENTS);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        GLenum face = kind->target == GL_TEXTURE_CUBE_MAP ? GL_TEXTURE_CUBE_MAP_POSITIVE_X : kind->target;
        if (!gl_select_default_texture(kind) ||
            !gl_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_WIDTH) ||
            (!kind->dimensions &&
             !gl_parameter_at(CMD_glGetTexLevelParameteriv, face, 0, GL_TEXTURE_BUFFER_DATA_STORE_BINDING)))
            continue;
        RECORD(&recorder, glBindTexture, kind->target, 0);
        gl_texture_record_storage(&recorder, kind, 0);
        if (kind->dimensions)
            gl_texture_record_images(reader, &recorder, kind, 0);
    }
    glActiveTexture(active);
}

void gl_record_default_textures(GlRecorder *recorder)
{
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    RECORD_AS(recorder, CALL_SELECTOR, glActiveTexture, GL_TEXTURE0);
    for (const GlTextureKind *kind = gl_texture_kinds; kind->target; kind++) {
        glActiveTexture(GL_TEXTURE0);
        bool displaced = gl_integer(kind->binding);
        if (!kind->dimensions || !gl_select_default_texture(kind))
            continue;
        RECORD_STATE(recorder, !displaced, glBindTexture, kind->target, 0);
        gl_record_texture_parameters(recorder, kind, false);
        gl_record_texture_extras(recorder, kind->target);
    }
    glActiveTexture(active);
}
