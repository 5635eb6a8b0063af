#include "capture/gl/state/settings.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/state/parameters.h"

#include <string.h>

enum { MOST_VALUES = 8 };

/* The model says what type each of the command's values has. */
typedef struct SettingRow {
    uint32_t command;
    GlFlavour flavours;
    GLenum key;      /* if set, the command's first argument */
    GLenum names[4]; /* one for each of the rest, or one that gives them all; by default the key */
    GLfloat initial[MOST_VALUES];
    int count;      /* how many values lie behind a pointer */
    bool refines;   /* its initial values are those of the row before, repeated as needed */
    GLenum indices; /* if set, there is one for each index below this limit; the index is the first argument */
} SettingRow;

/* Stands for a mask of all ones, which drivers report in more than one way. */
#define ALL_BITS (-1)
#define STENCIL_BITS 0xff
#define KEYED(command, flavours, key, ...)                                                                             \
    {                                                                                                                  \
        CMD_##command, flavours, key, {0}, .initial = { __VA_ARGS__ }                                                  \
    }
#define VECTOR(command, flavours, key, number, ...)                                                                    \
    {                                                                                                                  \
        CMD_##command, flavours, key, {0}, .initial = {__VA_ARGS__}, .count = number                                   \
    }
#define PLAIN(command, flavours, name, ...)                                                                            \
    {                                                                                                                  \
        CMD_##command, flavours, 0, {name}, .initial = { __VA_ARGS__ }                                                 \
    }
#define SEVERAL(command, flavours, key, ...)                                                                           \
    CMD_##command, flavours, key,                                                                                      \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }
#define BLEND_FACTORS GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB, GL_BLEND_SRC_ALPHA, GL_BLEND_DST_ALPHA

static const SettingRow settings[] = {
    PLAIN(glViewport, ON_ALL, GL_VIEWPORT, GL_NO_INITIAL),
    {SEVERAL(glViewportIndexedf, ON_SHADERS, 0, GL_VIEWPORT), .refines = true, .indices = GL_MAX_VIEWPORTS},
    PLAIN(glScissor, ON_ALL, GL_SCISSOR_BOX, GL_NO_INITIAL),
    {SEVERAL(glScissorIndexed, ON_SHADERS, 0, GL_SCISSOR_BOX), .refines = true, .indices = GL_MAX_VIEWPORTS},
    PLAIN(glDepthRange, ON_DESKTOP, GL_DEPTH_RANGE, 0, 1),
    {SEVERAL(glDepthRangeIndexed, ON_DESKTOP, 0, GL_DEPTH_RANGE), .refines = true, .indices = GL_MAX_VIEWPORTS},
    PLAIN(glDepthRangef, ON_EMBEDDED, GL_DEPTH_RANGE, 0, 1),
    {SEVERAL(glDepthRangeIndexedfOES, ON_ES, 0, GL_DEPTH_RANGE), .refines = true, .indices = GL_MAX_VIEWPORTS},
    {SEVERAL(glClipControl, ON_SHADERS, 0, GL_CLIP_ORIGIN, GL_CLIP_DEPTH_MODE),
     .initial = {GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE}},
    PLAIN(glProvokingVertex, ON_DESKTOP, GL_PROVOKING_VERTEX, GL_LAST_VERTEX_CONVENTION),
    PLAIN(glPrimitiveRestartIndex, ON_DESKTOP, GL_PRIMITIVE_RESTART_INDEX, 0),
    KEYED(glPatchParameteri, ON_SHADERS, GL_PATCH_VERTICES, 3),
    VECTOR(glPatchParameterfv, ON_DESKTOP, GL_PATCH_DEFAULT_OUTER_LEVEL, 4, 1, 1, 1, 1),
    VECTOR(glPatchParameterfv, ON_DESKTOP, GL_PATCH_DEFAULT_INNER_LEVEL, 2, 1, 1),
    PLAIN(glPrimitiveBoundingBox, ON_ES, GL_PRIMITIVE_BOUNDING_BOX, -1, -1, -1, 1, 1, 1, 1, 1),

    PLAIN(glCullFace, ON_ALL, GL_CULL_FACE_MODE, GL_BACK),
    PLAIN(glFrontFace, ON_ALL, GL_FRONT_FACE, GL_CCW),
    {SEVERAL(glPolygonMode, ON_DESKTOP, GL_FRONT_AND_BACK, GL_POLYGON_MODE), .initial = {GL_FILL}},
    {SEVERAL(glPolygonOffset, ON_ALL, 0, GL_POLYGON_OFFSET_FACTOR, GL_POLYGON_OFFSET_UNITS), .initial = {0, 0}},
    PLAIN(glLineWidth, ON_ALL, GL_LINE_WIDTH, 1),
    {SEVERAL(glLineStipple, ON_COMPAT, 0, GL_LINE_STIPPLE_REPEAT, GL_LINE_STIPPLE_PATTERN), .initial = {1, 0xffff}},
    PLAIN(glPointSize, ON_DESKTOP | ON_ES1, GL_POINT_SIZE, 1),
    KEYED(glPointParameterf, ON_FIXED, GL_POINT_SIZE_MIN, 0),
    KEYED(glPointParameterf, ON_DESKTOP | ON_ES1, GL_POINT_FADE_THRESHOLD_SIZE, 1),
    VECTOR(glPointParameterfv, ON_FIXED, GL_POINT_DISTANCE_ATTENUATION, 3, 1, 0, 0),
    KEYED(glPointParameteri, ON_DESKTOP, GL_POINT_SPRITE_COORD_ORIGIN, GL_UPPER_LEFT),
    {SEVERAL(glSampleCoverage, ON_ALL, 0, GL_SAMPLE_COVERAGE_VALUE, GL_SAMPLE_COVERAGE_INVERT), .initial = {1, 0}},
    {SEVERAL(glSampleMaski, ON_SHADERS, 0, GL_SAMPLE_MASK_VALUE), .initial = {ALL_BITS},
     .indices = GL_MAX_SAMPLE_MASK_WORDS},
    PLAIN(glMinSampleShading, ON_SHADERS, GL_MIN_SAMPLE_SHADING_VALUE, 0),

    {SEVERAL(glAlphaFunc, ON_FIXED, 0, GL_ALPHA_TEST_FUNC, GL_ALPHA_TEST_REF), .initial = {GL_ALWAYS, 0}},
    {SEVERAL(glStencilFunc, ON_ALL, 0, GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK),
     .initial = {GL_ALWAYS, 0, STENCIL_BITS}},
    {SEVERAL(glStencilFuncSeparate, ON_SHADERS, GL_BACK, GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF,
             GL_STENCIL_BACK_VALUE_MASK),
     .refines = true},
    {SEVERAL(glStencilOp, ON_ALL, 0, GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS),
     .initial = {GL_KEEP, GL_KEEP, GL_KEEP}},
    {SEVERAL(glStencilOpSeparate, ON_SHADERS, GL_BACK, GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL,
             GL_STENCIL_BACK_PASS_DEPTH_PASS),
     .refines = true},
    PLAIN(glStencilMask, ON_ALL, GL_STENCIL_WRITEMASK, STENCIL_BITS),
    {SEVERAL(glStencilMaskSeparate, ON_SHADERS, GL_BACK, GL_STENCIL_BACK_WRITEMASK), .refines = true},
    PLAIN(glDepthFunc, ON_ALL, GL_DEPTH_FUNC, GL_LESS),
    PLAIN(glDepthMask, ON_ALL, GL_DEPTH_WRITEMASK, 1),
    {SEVERAL(glBlendFunc, ON_ALL, 0, GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB), .initial = {GL_ONE, GL_ZERO}},
    {SEVERAL(glBlendFuncSeparate, ON_ALL, 0, BLEND_FACTORS), .refines = true},
    {SEVERAL(glBlendFuncSeparatei, ON_SHADERS, 0, BLEND_FACTORS), .refines = true, .indices = GL_MAX_DRAW_BUFFERS},
    PLAIN(glBlendEquation, ON_ALL, GL_BLEND_EQUATION_RGB, GL_FUNC_ADD),
    {SEVERAL(glBlendEquationSeparate, ON_ALL, 0, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA), .refines = true},
    {SEVERAL(glBlendEquationSeparatei, ON_SHADERS, 0, GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA), .refines = true,
     .indices = GL_MAX_DRAW_BUFFERS},
    PLAIN(glBlendColor, ON_SHADERS, GL_BLEND_COLOR, 0),
    PLAIN(glLogicOp, ON_DESKTOP | ON_ES1, GL_LOGIC_OP_MODE, GL_COPY),
    PLAIN(glColorMask, ON_ALL, GL_COLOR_WRITEMASK, 1, 1, 1, 1),
    {SEVERAL(glColorMaski, ON_SHADERS, 0, GL_COLOR_WRITEMASK), .refines = true, .indices = GL_MAX_DRAW_BUFFERS},
    PLAIN(glIndexMask, ON_COMPAT, GL_INDEX_WRITEMASK, ALL_BITS),

    PLAIN(glClearColor, ON_ALL, GL_COLOR_CLEAR_VALUE, 0),
    PLAIN(glClearDepth, ON_DESKTOP, GL_DEPTH_CLEAR_VALUE, 1),
    PLAIN(glClearDepthf, ON_EMBEDDED, GL_DEPTH_CLEAR_VALUE, 1),
    PLAIN(glClearStencil, ON_ALL, GL_STENCIL_CLEAR_VALUE, 0),
    PLAIN(glClearAccum, ON_COMPAT, GL_ACCUM_CLEAR_VALUE, 0),
    PLAIN(glClearIndex, ON_COMPAT, GL_INDEX_CLEAR_VALUE, 0),
    KEYED(glClampColor, ON_COMPAT, GL_CLAMP_VERTEX_COLOR, GL_TRUE),
    KEYED(glClampColor, ON_DESKTOP, GL_CLAMP_READ_COLOR, GL_FIXED_ONLY),

    PLAIN(glShadeModel, ON_FIXED, GL_SHADE_MODEL, GL_SMOOTH),
    VECTOR(glLightModelfv, ON_FIXED, GL_LIGHT_MODEL_AMBIENT, 4, 0.2F, 0.2F, 0.2F, 1),
    KEYED(glLightModelf, ON_FIXED, GL_LIGHT_MODEL_TWO_SIDE, 0),
    KEYED(glLightModeli, ON_COMPAT, GL_LIGHT_MODEL_LOCAL_VIEWER, 0),
    KEYED(glLightModeli, ON_COMPAT, GL_LIGHT_MODEL_COLOR_CONTROL, GL_SINGLE_COLOR),
    {SEVERAL(glColorMaterial, ON_COMPAT, 0, GL_COLOR_MATERIAL_FACE, GL_COLOR_MATERIAL_PARAMETER),
     .initial = {GL_FRONT_AND_BACK, GL_AMBIENT_AND_DIFFUSE}},
    KEYED(glFogi, ON_COMPAT, GL_FOG_MODE, GL_EXP),
    KEYED(glFogf, ON_ES1, GL_FOG_MODE, GL_EXP),
    KEYED(glFogf, ON_FIXED, GL_FOG_DENSITY, 1),
    KEYED(glFogf, ON_FIXED, GL_FOG_START, 0),
    KEYED(glFogf, ON_FIXED, GL_FOG_END, 1),
    VECTOR(glFogfv, ON_FIXED, GL_FOG_COLOR, 4, 0),
    KEYED(glFogf, ON_COMPAT, GL_FOG_INDEX, 0),
    KEYED(glFogi, ON_COMPAT, GL_FOG_COORD_SRC, GL_FRAGMENT_DEPTH),
    PLAIN(glColor4f, ON_FIXED, GL_CURRENT_COLOR, 1, 1, 1, 1),
    PLAIN(glSecondaryColor3f, ON_COMPAT, GL_CURRENT_SECONDARY_COLOR, 0),
    PLAIN(glNormal3f, ON_FIXED, GL_CURRENT_NORMAL, 0, 0, 1),
    PLAIN(glFogCoordf, ON_COMPAT, GL_CURRENT_FOG_COORD, 0),
    PLAIN(glIndexf, ON_COMPAT, GL_CURRENT_INDEX, 1),
    PLAIN(glEdgeFlag, ON_COMPAT, GL_EDGE_FLAG, 1),
    PLAIN(glListBase, ON_COMPAT, GL_LIST_BASE, 0),
    {SEVERAL(glPixelZoom, ON_COMPAT, 0, GL_ZOOM_X, GL_ZOOM_Y), .initial = {1, 1}},

    KEYED(glHint, ON_FIXED, GL_PERSPECTIVE_CORRECTION_HINT, GL_DONT_CARE),
    KEYED(glHint, ON_FIXED, GL_POINT_SMOOTH_HINT, GL_DONT_CARE),
    KEYED(glHint, ON_DESKTOP | ON_ES1, GL_LINE_SMOOTH_HINT, GL_DONT_CARE),
    KEYED(glHint, ON_DESKTOP, GL_POLYGON_SMOOTH_HINT, GL_DONT_CARE),
    KEYED(glHint, ON_FIXED, GL_FOG_HINT, GL_DONT_CARE),
    KEYED(glHint, ON_COMPAT | ON_EMBEDDED, GL_GENERATE_MIPMAP_HINT, GL_DONT_CARE),
    KEYED(glHint, ON_DESKTOP, GL_TEXTURE_COMPRESSION_HINT, GL_DONT_CARE),
    KEYED(glHint, ON_SHADERS, GL_FRAGMENT_SHADER_DERIVATIVE_HINT, GL_DONT_CARE),
};

typedef struct CapabilityRow {
    GLenum name;
    GlFlavour flavours;
    bool initial;
    GLenum run;     /* if set, the limit on how many of them have consecutive names */
    GLenum indices; /* if set, the limit on its indices */
} CapabilityRow;

#define OFF(capability, where)                                                                                         \
    {                                                                                                                  \
        .name = (capability), .flavours = (where)                                                                      \
    }
#define ON(capability, where)                                                                                          \
    {                                                                                                                  \
        .name = (capability), .flavours = (where), .initial = true                                                     \
    }

static const CapabilityRow capabilities[] = {
    {GL_BLEND, ON_ALL, .indices = GL_MAX_DRAW_BUFFERS},
    {GL_SCISSOR_TEST, ON_ALL, .indices = GL_MAX_VIEWPORTS},
    {GL_CLIP_DISTANCE0, ON_ALL, .run = GL_MAX_CLIP_DISTANCES},
    {GL_LIGHT0, ON_FIXED, .run = GL_MAX_LIGHTS},
    ON(GL_DITHER, ON_ALL),
    ON(GL_MULTISAMPLE, ON_DESKTOP | ON_ES1),
    ON(GL_BLEND_ADVANCED_COHERENT_KHR, ON_SHADERS),
    ON(GL_FRAMEBUFFER_SRGB, ON_ES),
    OFF(GL_FRAMEBUFFER_SRGB, ON_DESKTOP),
    OFF(GL_CULL_FACE, ON_ALL),
    OFF(GL_DEPTH_TEST, ON_ALL),
    OFF(GL_DEPTH_CLAMP, ON_SHADERS),
    OFF(GL_STENCIL_TEST, ON_ALL),
    OFF(GL_STENCIL_TEST_TWO_SIDE_EXT, ON_COMPAT),
    OFF(GL_COLOR_LOGIC_OP, ON_DESKTOP | ON_ES1),
    OFF(GL_INDEX_LOGIC_OP, ON_COMPAT),
    OFF(GL_POLYGON_OFFSET_FILL, ON_ALL),
    OFF(GL_POLYGON_OFFSET_LINE, ON_DESKTOP),
    OFF(GL_POLYGON_OFFSET_POINT, ON_DESKTOP),
    OFF(GL_POLYGON_SMOOTH, ON_DESKTOP),
    OFF(GL_POLYGON_STIPPLE, ON_COMPAT),
    OFF(GL_LINE_SMOOTH, ON_DESKTOP | ON_ES1),
    OFF(GL_LINE_STIPPLE, ON_COMPAT),
    OFF(GL_POINT_SMOOTH, ON_FIXED),
    OFF(GL_POINT_SPRITE, ON_FIXED),
    OFF(GL_PROGRAM_POINT_SIZE, ON_DESKTOP),
    OFF(GL_PRIMITIVE_RESTART, ON_DESKTOP),
    OFF(GL_PRIMITIVE_RESTART_FIXED_INDEX, ON_SHADERS),
    OFF(GL_RASTERIZER_DISCARD, ON_SHADERS),
    OFF(GL_SAMPLE_ALPHA_TO_COVERAGE, ON_ALL),
    OFF(GL_SAMPLE_ALPHA_TO_ONE, ON_DESKTOP | ON_ES1),
    OFF(GL_SAMPLE_COVERAGE, ON_ALL),
    OFF(GL_SAMPLE_MASK, ON_SHADERS),
    OFF(GL_SAMPLE_SHADING, ON_SHADERS),
    OFF(GL_TEXTURE_CUBE_MAP_SEAMLESS, ON_DESKTOP),
    OFF(GL_ALPHA_TEST, ON_FIXED),
    OFF(GL_FOG, ON_FIXED),
    OFF(GL_LIGHTING, ON_FIXED),
    OFF(GL_COLOR_MATERIAL, ON_FIXED),
    OFF(GL_NORMALIZE, ON_FIXED),
    OFF(GL_RESCALE_NORMAL, ON_FIXED),
    OFF(GL_COLOR_SUM, ON_COMPAT),
    OFF(GL_AUTO_NORMAL, ON_COMPAT),
    OFF(GL_VERTEX_PROGRAM_TWO_SIDE, ON_COMPAT),
    OFF(GL_VERTEX_PROGRAM_ARB, ON_COMPAT),
    OFF(GL_FRAGMENT_PROGRAM_ARB, ON_COMPAT),
    OFF(GL_FRAGMENT_SHADER_ATI, ON_COMPAT),
};

bool gl_settings_has_capability(GLenum name)
{
    for (const CapabilityRow *row = capabilities; row < capabilities + COUNT_OF(capabilities); row++)
        if (row->name == name)
            return true;
    return false;
}

GLenum gl_settings_unclamp(const GlContext *context)
{
    GLenum clamp = context->flavour == ON_COMPAT ? (GLenum)gl_get_integer(GL_CLAMP_FRAGMENT_COLOR) : GL_FALSE;
    if (clamp)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_FALSE);
    return clamp;
}

void gl_settings_reclamp(GLenum clamp)
{
    if (clamp)
        glClampColor(GL_CLAMP_FRAGMENT_COLOR, clamp);
}

typedef union RawSetting {
    GLint integers[16];
    GLfloat floats[16];
    GLdouble doubles[16];
} RawSetting;

/* An index of -1 is none. */
static bool read_value(const Type *type, GLenum name, int index, int component, double *value)
{
    RawSetting raw = {.integers = {GL_UNANSWERED}};
    if (type->kind != KIND_FLOAT) {
        index < 0 ? glGetIntegerv(name, raw.integers) : glGetIntegeri_v(name, (GLuint)index, raw.integers);
        *value = raw.integers[component] == INT32_MAX ? ALL_BITS : raw.integers[component];
    } else if (type->size == sizeof(GLfloat)) {
        index < 0 ? glGetFloatv(name, raw.floats) : glGetFloati_v(name, (GLuint)index, raw.floats);
        *value = raw.floats[component];
    } else {
        index < 0 ? glGetDoublev(name, raw.doubles) : glGetDoublei_v(name, (GLuint)index, raw.doubles);
        *value = raw.doubles[component];
    }
    return raw.integers[0] != GL_UNANSWERED;
}

static void store(const Type *type, double value, void *where)
{
    GLfloat single = (GLfloat)value;
    int64_t integer = type->kind == KIND_FLOAT ? 0 : (int64_t)value;
    memcpy(where,
           type->kind != KIND_FLOAT      ? (void *)&integer
           : type->size == sizeof single ? (void *)&single
                                         : &value,
           type->size);
}

/* The values of a row. */
typedef struct SettingValues {
    int count;
    double at[MOST_VALUES];
} SettingValues;

static SettingValues record_setting(GlRecorder *recorder, const SettingRow *row, int index, const SettingValues *before)
{
    const Command *command = &gl_api.commands[row->command];
    const Field *fields = command->arguments.fields;
    int leading = row->key || index >= 0;
    SettingValues values = {.count = row->count ? row->count : (int)command->parameter_count - leading};
    uint64_t args[MOST_VALUES + 1] = {0};
    GLfloat vector[4];
    bool initial = true;
    if (leading)
        store(fields->type, index >= 0 ? (GLuint)index : row->key, args);
    for (int i = 0; i < values.count; i++) {
        const Field *field = &fields[leading + (row->count ? 0 : i)];
        GLenum name = row->names[1] ? row->names[i] : row->names[0] ? row->names[0] : row->key;
        if (!read_value(field->type, name, index, row->names[1] ? 0 : i, &values.at[i]))
            return (SettingValues){0};
        store(field->type, values.at[i], row->count ? (void *)&vector[i] : (char *)args + field->offset);
        initial &= values.at[i] == (row->refines ? before->at[i % before->count] : row->initial[i]);
    }
    if (row->count)
        memcpy((char *)args + fields[leading].offset, &(GLfloat *){vector}, sizeof(GLfloat *));
    /* The row that it refines has already set it so, and the reset needs only that one. */
    if (!initial || !row->refines)
        gl_recorder_add_flagged(recorder, initial ? CALL_AT_DEFAULT : 0, row->command, args);
    return values;
}

static void record_capability_row(GlRecorder *recorder, const CapabilityRow *row)
{
    for (GLint i = 0, count = row->run ? gl_get_integer(row->run) : 1; i < count; i++)
        gl_parameters_record_capability(recorder, row->name + i, row->initial);
    for (GLint i = 1, count = row->indices ? gl_get_integer(row->indices) : 0; i < count; i++) {
        glGetError();
        bool enabled = glIsEnabledi(row->name, (GLuint)i);
        if (glGetError() == GL_NO_ERROR && enabled != glIsEnabled(row->name))
            gl_recorder_add(recorder, enabled ? CMD_glEnablei : CMD_glDisablei,
                            &(glEnablei_args){row->name, (GLuint)i});
    }
}

/* The settings that do not fit the table. */
static void record_exceptions(GlRecorder *recorder)
{
    GlFlavour flavour = recorder->context->flavour;
    GLint modes[2] = {0};
    glGetIntegerv(GL_POLYGON_MODE, modes);
    if (flavour == ON_COMPAT && modes[1] != modes[0])
        RECORD(recorder, glPolygonMode, GL_BACK, (GLenum)modes[1]);

    GLfloat offset[3] = {0};
    glGetFloatv(GL_POLYGON_OFFSET_FACTOR, &offset[0]);
    glGetFloatv(GL_POLYGON_OFFSET_UNITS, &offset[1]);
    glGetFloatv(GL_POLYGON_OFFSET_CLAMP, &offset[2]);
    if (offset[2] != 0)
        RECORD(recorder, glPolygonOffsetClampEXT, offset[0], offset[1], offset[2]);

    GLenum clamp = (GLenum)gl_get_integer(GL_CLAMP_FRAGMENT_COLOR);
    if (flavour == ON_COMPAT && gl_get_supports(GL_CLAMP_FRAGMENT_COLOR))
        RECORD_STATE(recorder, clamp == GL_FIXED_ONLY, glClampColor, GL_CLAMP_FRAGMENT_COLOR, clamp);

    /* The depth bounds begin at 0 and 0 in Mesa, and mean nothing until the test is on. */
    GLfloat bounds[2] = {0};
    glGetFloatv(GL_DEPTH_BOUNDS_EXT, bounds);
    if ((flavour & ON_DESKTOP) && gl_get_supports(GL_DEPTH_BOUNDS_EXT))
        RECORD_STATE(recorder,
                     bounds[0] == 0 && (bounds[1] == 1 || (bounds[1] == 0 && !glIsEnabled(GL_DEPTH_BOUNDS_TEST_EXT))),
                     glDepthBoundsEXT, bounds[0], bounds[1]);

    GLfloat largest = 0, ranges[2][2] = {0};
    glGetFloatv(GL_POINT_SIZE_MAX, &largest);
    glGetFloatv(GL_ALIASED_POINT_SIZE_RANGE, ranges[0]);
    glGetFloatv(GL_SMOOTH_POINT_SIZE_RANGE, ranges[1]);
    if (flavour & ON_FIXED)
        RECORD_STATE(recorder, largest >= ranges[0][1] && largest >= ranges[1][1], glPointParameterf, GL_POINT_SIZE_MAX,
                     largest);
}

static bool read_unclamped(GLenum name, int count, GLdouble values[2])
{
    bool is_outside = false;
    values[0] = values[1] = 0;
    glGetDoublev(name, values);
    for (int i = 0; i < count; i++)
        is_outside |= values[i] < 0 || values[i] > 1;
    return is_outside;
}

/* NV_depth_buffer_float sets the same state as the core commands, which would clamp it. */
static void record_unclamped_depths(GlRecorder *recorder)
{
    GLdouble values[2];
    if (read_unclamped(GL_DEPTH_RANGE, 2, values))
        RECORD(recorder, glDepthRangedNV, values[0], values[1]);
    if (read_unclamped(GL_DEPTH_CLEAR_VALUE, 1, values))
        RECORD(recorder, glClearDepthdNV, values[0]);
    if (read_unclamped(GL_DEPTH_BOUNDS_EXT, 2, values))
        RECORD(recorder, glDepthBoundsdNV, values[0], values[1]);
}

/* EXT_stencil_two_side has a back face of its own, which the plain commands reach while it is the active one. */
static void record_second_stencil_face(GlRecorder *recorder, GLenum active)
{
    glActiveStencilFaceEXT(GL_BACK);
    bool unused = active == GL_FRONT && !glIsEnabled(GL_STENCIL_TEST_TWO_SIDE_EXT);
    RECORD_STATE(recorder, unused, glActiveStencilFaceEXT, GL_BACK);
    for (const SettingRow *row = settings; row < settings + COUNT_OF(settings) && !unused; row++)
        if (row->command == CMD_glStencilFunc || row->command == CMD_glStencilOp || row->command == CMD_glStencilMask)
            record_setting(recorder, row, -1, NULL);
    glActiveStencilFaceEXT(active);
    RECORD_STATE(recorder, unused, glActiveStencilFaceEXT, active);
}

static void record_attributes(GlRecorder *recorder)
{
    static const GLfloat initial[4] = {0, 0, 0, 1};
    GlFlavour flavour = recorder->context->flavour;
    for (GLint i = flavour == ON_COMPAT; (flavour & ON_SHADERS) && i < gl_get_integer(GL_MAX_VERTEX_ATTRIBS); i++) {
        RawSetting value = {.floats = {0, 0, 0, 1}};
        glGetVertexAttribfv((GLuint)i, GL_CURRENT_VERTEX_ATTRIB, value.floats);
        const GLfloat *v = value.floats;
        if (gl_parameters_are_integers(v))
            RECORD(recorder, glVertexAttribI4iv, (GLuint)i, value.integers);
        else
            RECORD_STATE(recorder, gl_parameters_equal(v, initial, 4), glVertexAttrib4f, (GLuint)i, v[0], v[1], v[2],
                         v[3]);
    }
}

void gl_settings_record(GlRecorder *recorder)
{
    GlFlavour flavour = recorder->context->flavour;
    GLenum face = flavour == ON_COMPAT ? (GLenum)gl_get_integer(GL_ACTIVE_STENCIL_FACE_EXT) : 0;
    if (face) {
        glActiveStencilFaceEXT(GL_FRONT);
        RECORD_STATE(recorder, face == GL_FRONT, glActiveStencilFaceEXT, GL_FRONT);
    }
    SettingValues before = {0};
    GLenum clamp = gl_settings_unclamp(recorder->context);
    for (const SettingRow *row = settings; row < settings + COUNT_OF(settings); row++) {
        if (!(row->flavours & flavour) || (row->refines && !before.count))
            continue;
        for (GLint index = 0, count = row->indices ? gl_get_integer(row->indices) : 0; index < count; index++)
            record_setting(recorder, row, index, &before);
        if (!row->indices)
            before = record_setting(recorder, row, -1, &before);
    }
    gl_settings_reclamp(clamp);
    record_exceptions(recorder);
    if (flavour & ON_DESKTOP)
        record_unclamped_depths(recorder);
    if (face)
        record_second_stencil_face(recorder, face);
    record_attributes(recorder);
    for (const CapabilityRow *row = capabilities; row < capabilities + COUNT_OF(capabilities); row++)
        if (row->flavours & flavour)
            record_capability_row(recorder, row);
}

void gl_settings_record_mode_buffer(GlRecorder *recorder, GLenum mode)
{
    void *buffer = NULL;
    if (mode == GL_SELECT || mode == GL_FEEDBACK)
        glGetPointerv(mode == GL_SELECT ? GL_SELECTION_BUFFER_POINTER : GL_FEEDBACK_BUFFER_POINTER, &buffer);
    if (buffer && mode == GL_SELECT)
        RECORD(recorder, give_select_buffer, gl_get_integer(GL_SELECTION_BUFFER_SIZE));
    else if (buffer)
        RECORD(recorder, give_feedback_buffer, gl_get_integer(GL_FEEDBACK_BUFFER_SIZE),
               (GLenum)gl_get_integer(GL_FEEDBACK_BUFFER_TYPE));
}

/* What these modes write goes to the program alone, so the name stack and the hits so far do not matter. */
void gl_settings_record_render_mode(GlRecorder *recorder)
{
    GLenum mode = recorder->context->flavour == ON_COMPAT ? (GLenum)gl_get_integer(GL_RENDER_MODE) : GL_RENDER;
    if (mode != GL_SELECT && mode != GL_FEEDBACK)
        return;
    gl_settings_record_mode_buffer(recorder, mode);
    RECORD(recorder, glRenderMode, mode, 0);
}
