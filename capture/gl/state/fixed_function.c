#include "capture/gl/state/fixed_function.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/encode/measures.h"
#include "capture/gl/state/extension_state.h"
#include "capture/gl/state/parameters.h"
#include "capture/gl/state/settings.h"

#include <stdlib.h>

static const GLfloat identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

static const GLfloat origin[4] = {0, 0, 0, 1};

static const GlParameterCommands light_commands = {CMD_glGetLightiv, CMD_glGetLightfv, CMD_glLighti, CMD_glLightf,
                                                   CMD_glLightfv};
static const GlParameter light_parameters[] = {
    {GL_AMBIENT, ON_FIXED, 4, {0, 0, 0, 1}},
    {GL_POSITION, ON_FIXED, 4, {0, 0, 1, 0}},
    {GL_SPOT_DIRECTION, ON_FIXED, 3, {0, 0, -1}},
    {GL_SPOT_EXPONENT, ON_FIXED, 1, {0}},
    {GL_SPOT_CUTOFF, ON_FIXED, 1, {180}},
    {GL_CONSTANT_ATTENUATION, ON_FIXED, 1, {1}},
    {GL_LINEAR_ATTENUATION, ON_FIXED, 1, {0}},
    {GL_QUADRATIC_ATTENUATION, ON_FIXED, 1, {0}},
    {0},
};

static const GlParameter material_parameters[] = {
    {GL_AMBIENT, ON_FIXED, 4, {0.2F, 0.2F, 0.2F, 1}},
    {GL_DIFFUSE, ON_FIXED, 4, {0.8F, 0.8F, 0.8F, 1}},
    {GL_SPECULAR, ON_FIXED, 4, {0, 0, 0, 1}},
    {GL_EMISSION, ON_FIXED, 4, {0, 0, 0, 1}},
    {GL_SHININESS, ON_FIXED, 1, {0}},
    {GL_COLOR_INDEXES, ON_COMPAT, 3, {0, 1, 1}},
};

static const GlParameterCommands environment_commands = {CMD_glGetTexEnviv, CMD_glGetTexEnvfv, CMD_glTexEnvi,
                                                         CMD_glTexEnvf, CMD_glTexEnvfv};
static const GlParameter environment_parameters[] = {
    {GL_TEXTURE_ENV_MODE, ON_FIXED, 0, {GL_MODULATE}},
    {GL_TEXTURE_ENV_COLOR, ON_FIXED, 4, {0}},
    {GL_COMBINE_RGB, ON_FIXED, 0, {GL_MODULATE}},
    {GL_COMBINE_ALPHA, ON_FIXED, 0, {GL_MODULATE}},
    {GL_SRC0_RGB, ON_FIXED, 0, {GL_TEXTURE}},
    {GL_SRC1_RGB, ON_FIXED, 0, {GL_PREVIOUS}},
    {GL_SRC2_RGB, ON_FIXED, 0, {GL_CONSTANT}},
    {GL_SRC0_ALPHA, ON_FIXED, 0, {GL_TEXTURE}},
    {GL_SRC1_ALPHA, ON_FIXED, 0, {GL_PREVIOUS}},
    {GL_SRC2_ALPHA, ON_FIXED, 0, {GL_CONSTANT}},
    {GL_OPERAND0_RGB, ON_FIXED, 0, {GL_SRC_COLOR}},
    {GL_OPERAND1_RGB, ON_FIXED, 0, {GL_SRC_COLOR}},
    {GL_OPERAND2_RGB, ON_FIXED, 0, {GL_SRC_ALPHA}},
    {GL_OPERAND0_ALPHA, ON_FIXED, 0, {GL_SRC_ALPHA}},
    {GL_OPERAND1_ALPHA, ON_FIXED, 0, {GL_SRC_ALPHA}},
    {GL_OPERAND2_ALPHA, ON_FIXED, 0, {GL_SRC_ALPHA}},
    {GL_RGB_SCALE, ON_FIXED, 1, {1}},
    {GL_ALPHA_SCALE, ON_FIXED, 1, {1}},
    {0},
};

/* Drivers disagree about the initial values of NV_texture_env_combine4. */
static const GLenum fourth_operands[] = {GL_SOURCE3_RGB_NV, GL_SOURCE3_ALPHA_NV, GL_OPERAND3_RGB_NV,
                                         GL_OPERAND3_ALPHA_NV};
static _Atomic GLint initial_operands[COUNT_OF(fourth_operands)];

static const GlParameterCommands generation_commands = {CMD_glGetTexGeniv, CMD_glGetTexGenfv, CMD_glTexGeni,
                                                        CMD_glTexGenf, CMD_glTexGenfv};

static GLint coordinate_units(const GlContext *context)
{
    return gl_get_integer(gl_context_has(context, 20, 0) ? GL_MAX_TEXTURE_COORDS : GL_MAX_TEXTURE_UNITS);
}

static void select_unit(GlRecorder *recorder, GLenum unit)
{
    glActiveTexture(unit);
    RECORD_AS(recorder, CALL_SELECTOR, glActiveTexture, unit);
}

static void record_lights(GlRecorder *recorder)
{
    for (GLint i = 0; i < gl_get_integer(GL_MAX_LIGHTS); i++) {
        GLfloat level = i == 0 ? 1 : 0;
        gl_parameters_record_one(recorder, &light_commands, GL_LIGHT0 + i,
                                 (GlParameter){GL_DIFFUSE, ON_FIXED, 4, {level, level, level, 1}});
        gl_parameters_record_one(recorder, &light_commands, GL_LIGHT0 + i,
                                 (GlParameter){GL_SPECULAR, ON_FIXED, 4, {level, level, level, 1}});
        gl_parameters_record(recorder, &light_commands, GL_LIGHT0 + i, light_parameters);
    }
}

static void record_materials(GlRecorder *recorder)
{
    for (const GlParameter *row = material_parameters; row < material_parameters + COUNT_OF(material_parameters);
         row++) {
        if (!(row->flavours & recorder->context->flavour))
            continue;
        GLfloat front[4] = {0}, back[4] = {0};
        glGetMaterialfv(GL_FRONT, row->name, front);
        glGetMaterialfv(GL_BACK, row->name, back);
        bool alike = gl_parameters_equal(front, back, row->floats);
        RECORD_STATE(recorder, gl_parameters_equal(front, row->initial, row->floats), glMaterialfv,
                     alike ? GL_FRONT_AND_BACK : GL_FRONT, row->name, front);
        if (!alike)
            RECORD_STATE(recorder, gl_parameters_equal(back, row->initial, row->floats), glMaterialfv, GL_BACK,
                         row->name, back);
    }
}

static void record_clip_planes(GlRecorder *recorder)
{
    for (GLint i = 0; i < gl_get_integer(GL_MAX_CLIP_PLANES); i++) {
        GLdouble d[4] = {0};
        GLfloat f[4] = {0};
        if (recorder->context->flavour == ON_ES1) {
            glGetClipPlanef(GL_CLIP_PLANE0 + i, f);
            RECORD_STATE(recorder, f[0] == 0 && f[1] == 0 && f[2] == 0 && f[3] == 0, glClipPlanef, GL_CLIP_PLANE0 + i,
                         f);
        } else {
            glGetClipPlane(GL_CLIP_PLANE0 + i, d);
            RECORD_STATE(recorder, d[0] == 0 && d[1] == 0 && d[2] == 0 && d[3] == 0, glClipPlane, GL_CLIP_PLANE0 + i,
                         d);
        }
    }
}

static void record_generation(GlRecorder *recorder)
{
    if (recorder->context->flavour == ON_ES1) {
        gl_parameters_record_one(recorder, &generation_commands, GL_TEXTURE_GEN_STR_OES,
                                 (GlParameter){GL_TEXTURE_GEN_MODE, ON_ES1, 0, {GL_EYE_LINEAR}});
        gl_parameters_record_capability(recorder, GL_TEXTURE_GEN_STR_OES, false);
        return;
    }
    for (GLenum i = 0; i < 4; i++) {
        const GlParameter rows[] = {{GL_TEXTURE_GEN_MODE, ON_COMPAT, 0, {GL_EYE_LINEAR}},
                                    {GL_OBJECT_PLANE, ON_COMPAT, 4, {i == 0, i == 1}},
                                    {GL_EYE_PLANE, ON_COMPAT, 4, {i == 0, i == 1}},
                                    {0}};
        gl_parameters_record(recorder, &generation_commands, GL_S + i, rows);
        gl_parameters_record_capability(recorder, GL_TEXTURE_GEN_S + i, false);
    }
}

void gl_fixed_function_note_initial_operands(void)
{
    for (size_t i = 0; i < COUNT_OF(fourth_operands); i++) {
        GLint value = initial_operands[i];
        glGetTexEnviv(GL_TEXTURE_ENV, fourth_operands[i], &value);
        initial_operands[i] = value;
    }
}

static void record_fourth_operands(GlRecorder *recorder)
{
    bool used = gl_get_parameter(CMD_glGetTexEnviv, GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE) == GL_COMBINE4_NV;
    for (size_t i = 0; i < COUNT_OF(fourth_operands); i++)
        gl_parameters_record_one(
            recorder, &environment_commands, GL_TEXTURE_ENV,
            (GlParameter){fourth_operands[i], ON_COMPAT, 0, {used ? GL_NO_INITIAL : (GLfloat)initial_operands[i]}});
}

static void record_unit(GlRecorder *recorder, GLenum unit)
{
    static const GLenum targets[] = {GL_TEXTURE_1D, GL_TEXTURE_2D, GL_TEXTURE_3D, GL_TEXTURE_CUBE_MAP,
                                     GL_TEXTURE_RECTANGLE};
    select_unit(recorder, unit);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        gl_parameters_record_capability(recorder, targets[i], false);
    gl_parameters_record(recorder, &environment_commands, GL_TEXTURE_ENV, environment_parameters);
    gl_parameters_record_one(recorder, &environment_commands, GL_TEXTURE_FILTER_CONTROL,
                             (GlParameter){GL_TEXTURE_LOD_BIAS, ON_FIXED, 1, {0}});
    gl_parameters_record_one(recorder, &environment_commands, GL_POINT_SPRITE,
                             (GlParameter){GL_COORD_REPLACE, ON_FIXED, 0, {0}});
    record_fourth_operands(recorder);
    gl_extension_state_record_unit(recorder);
    record_generation(recorder);
    GLfloat v[4] = {0, 0, 0, 1};
    glGetFloatv(GL_CURRENT_TEXTURE_COORDS, v);
    RECORD_STATE(recorder, gl_parameters_equal(v, origin, 4), glMultiTexCoord4f, unit, v[0], v[1], v[2], v[3]);
}

/* Records the raster texture coordinates that are not at the origin: as they are, or at the origin. Returns whether
 * there are any. The recorder may be null. */
static bool record_raster_coordinates(const GlContext *context, GlRecorder *recorder, bool as_they_are)
{
    bool found = false;
    for (GLint unit = coordinate_units(context) - 1; unit >= 0; unit--) {
        GLfloat coordinates[4] = {0, 0, 0, 1};
        glActiveTexture(GL_TEXTURE0 + unit);
        glGetFloatv(GL_CURRENT_RASTER_TEXTURE_COORDS, coordinates);
        if (gl_parameters_equal(coordinates, origin, 4))
            continue;
        found = true;
        if (recorder)
            RECORD(recorder, glMultiTexCoord4fv, GL_TEXTURE0 + unit, as_they_are ? coordinates : origin);
    }
    return found;
}

/* glWindowPos takes the rest of a raster position from the current values, which are therefore set later. */
static void record_raster_position(GlRecorder *recorder)
{
    static const GLfloat white[4] = {1, 1, 1, 1};
    GLfloat position[4] = {0}, color[4] = {0}, secondary[4] = {0}, distance = 0;
    glGetFloatv(GL_CURRENT_RASTER_POSITION, position);
    glGetFloatv(GL_CURRENT_RASTER_COLOR, color);
    glGetFloatv(GL_CURRENT_RASTER_SECONDARY_COLOR, secondary);
    glGetFloatv(GL_CURRENT_RASTER_DISTANCE, &distance);
    bool valid = gl_get_integer(GL_CURRENT_RASTER_POSITION_VALID),
         has_secondary = !gl_parameters_equal(secondary, origin, 3);
    bool initial = !record_raster_coordinates(recorder->context, NULL, true) && valid &&
                   gl_parameters_equal(position, origin, 3) && gl_parameters_equal(color, white, 4) && !has_secondary &&
                   distance == 0;
    RECORD_STATE(recorder, initial, reset_raster_position, 0);
    if (initial)
        return;
    record_raster_coordinates(recorder->context, recorder, true);
    RECORD(recorder, glColor4fv, color);
    if (has_secondary)
        RECORD(recorder, glSecondaryColor3fv, secondary);
    if (distance != 0) {
        RECORD(recorder, glFogi, GL_FOG_COORD_SRC, GL_FOG_COORD);
        RECORD(recorder, glFogCoordf, distance);
    }
    RECORD(recorder, glWindowPos3fv, position);
    RECORD(recorder, glColor4fv, white);
    record_raster_coordinates(recorder->context, recorder, false);
    if (has_secondary)
        RECORD(recorder, glSecondaryColor3fv, origin);
    if (distance != 0) {
        RECORD(recorder, glFogi, GL_FOG_COORD_SRC, GL_FRAGMENT_DEPTH);
        RECORD(recorder, glFogCoordf, 0);
    }
    /* Far outside any view volume. */
    if (!valid)
        RECORD(recorder, glRasterPos4f, 1e30F, 1e30F, 1e30F, -1);
}

static void record_evaluator(GlRecorder *recorder, GLenum target)
{
    GLint order[2] = {1, 1};
    GLfloat domain[4] = {0};
    glGetMapiv(target, GL_ORDER, order);
    glGetMapfv(target, GL_DOMAIN, domain);
    int size = gl_measure_evaluator_components(target);
    GLfloat *points = gl_memory_for_capture(sizeof *points * size * order[0] * order[1]);
    if (!points)
        return;
    glGetMapfv(target, GL_COEFF, points);
    bool unused = order[0] * order[1] == 1 && !glIsEnabled(target);
    if (target < GL_MAP2_COLOR_4)
        RECORD_STATE(recorder, unused, glMap1f, target, domain[0], domain[1], size, order[0], points);
    else
        RECORD_STATE(recorder, unused, glMap2f, target, domain[0], domain[1], size * order[1], order[0], domain[2],
                     domain[3], size, order[1], points);
    gl_parameters_record_capability(recorder, target, false);
    free(points);
}

static void record_evaluators(GlRecorder *recorder)
{
    static const GLfloat unit[4] = {0, 1, 0, 1};
    for (GLenum target = GL_MAP1_COLOR_4; target <= GL_MAP1_VERTEX_4; target++) {
        record_evaluator(recorder, target);
        record_evaluator(recorder, target - GL_MAP1_COLOR_4 + GL_MAP2_COLOR_4);
    }
    GLfloat d[4] = {0};
    GLint n[2] = {gl_get_integer(GL_MAP1_GRID_SEGMENTS)};
    glGetFloatv(GL_MAP1_GRID_DOMAIN, d);
    RECORD_STATE(recorder, n[0] == 1 && gl_parameters_equal(d, unit, 2), glMapGrid1f, n[0], d[0], d[1]);
    glGetIntegerv(GL_MAP2_GRID_SEGMENTS, n);
    glGetFloatv(GL_MAP2_GRID_DOMAIN, d);
    RECORD_STATE(recorder, n[0] == 1 && n[1] == 1 && gl_parameters_equal(d, unit, 4), glMapGrid2f, n[0], d[0], d[1],
                 n[1], d[2], d[3]);
}

static void record_tables(GlRecorder *recorder)
{
    GlPacking packing;
    gl_pixels_reset_packing(recorder->context, &packing);
    GLubyte stipple[128], all = 0xff;
    glGetPolygonStipple(stipple);
    for (size_t i = 0; i < sizeof stipple; i++)
        all &= stipple[i];
    Extent extent = gl_recorder_extent(sizeof stipple);
    recorder->extent = &extent;
    RECORD_STATE(recorder, all == 0xff, glPolygonStipple, stipple);
    for (GLenum map = GL_PIXEL_MAP_I_TO_I; map <= GL_PIXEL_MAP_A_TO_A; map++) {
        GLint size = gl_get_integer(map - GL_PIXEL_MAP_I_TO_I + GL_PIXEL_MAP_I_TO_I_SIZE);
        GLfloat *values = size > 0 ? gl_memory_for_capture(size * sizeof *values) : NULL;
        if (!values)
            continue;
        values[0] = 0;
        glGetPixelMapfv(map, values);
        extent.count = (uint64_t)size;
        RECORD_STATE(recorder, size == 1 && values[0] == 0, glPixelMapfv, map, size, values);
        free(values);
    }
    recorder->extent = NULL;
    gl_pixels_restore_packing(recorder->context, &packing);
}

void gl_fixed_function_record(GlRecorder *recorder)
{
    const GlContext *context = recorder->context;
    if (!(context->flavour & ON_FIXED))
        return;
    GLenum active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    /* For the reset: while colour material is on, materials cannot be set, and a colour overwrites them. */
    RECORD_STATE(recorder, true, glDisable, GL_COLOR_MATERIAL);
    /* A frame may leave it on throughout, and only choose another material to follow the colour. */
    if (context->flavour == ON_COMPAT && glIsEnabled(GL_COLOR_MATERIAL))
        RECORD_STATE(recorder, true, glColorMaterial, (GLenum)gl_get_integer(GL_COLOR_MATERIAL_FACE),
                     (GLenum)gl_get_integer(GL_COLOR_MATERIAL_PARAMETER));
    GLfloat modelview[16];
    glGetFloatv(GL_MODELVIEW_MATRIX, modelview);
    RECORD_AS(recorder, CALL_SELECTOR, glMatrixMode, GL_MODELVIEW);
    RECORD_STATE(recorder,
                 gl_parameters_equal(modelview, identity, 16) && gl_get_integer(GL_MODELVIEW_STACK_DEPTH) == 1,
                 glLoadIdentity, 0);
    record_lights(recorder);
    record_clip_planes(recorder);
    if (context->flavour == ON_COMPAT) {
        glActiveTexture(GL_TEXTURE0);
        record_raster_position(recorder);
        record_evaluators(recorder);
        record_tables(recorder);
    }
    record_materials(recorder);
    GLenum clamp = gl_settings_unclamp(context);
    for (GLint unit = 0; unit < coordinate_units(context); unit++)
        record_unit(recorder, GL_TEXTURE0 + unit);
    gl_settings_reclamp(clamp);
    glActiveTexture(active);
}

static void record_matrix(GlRecorder *recorder, GLenum mode, const GLfloat *matrix, bool from_identity)
{
    if (gl_parameters_equal(matrix, identity, 12) && matrix[15] == 1) {
        if (!from_identity)
            RECORD(recorder, glLoadIdentity, 0);
        RECORD(recorder, glTranslatef, matrix[12], matrix[13], matrix[14]);
        return;
    }
    RECORD(recorder, glLoadMatrixf, matrix);
    if (mode == GL_MODELVIEW)
        RECORD(recorder, classify_modelview, 0);
}

/* The lower levels can be seen only by popping. Loading the upper ones again puts back the very same numbers. */
static void record_stack(GlRecorder *recorder, GLenum mode, GLenum matrix_name, GLenum depth_name, bool is_identity)
{
    glMatrixMode(mode);
    GLint depth = gl_get_integer(depth_name);
    GLfloat(*levels)[16] = depth > 0 ? gl_memory_for_capture(depth * sizeof *levels) : NULL;
    if (!levels)
        return;
    for (GLint level = depth - 1; level >= 0; level--) {
        glGetFloatv(matrix_name, levels[level]);
        if (level > 0)
            glPopMatrix();
    }
    RECORD_AS(recorder, CALL_SELECTOR, glMatrixMode, mode);
    for (GLint level = 0; level < depth; level++) {
        if (level > 0) {
            glPushMatrix();
            glLoadMatrixf(levels[level]);
            RECORD(recorder, glPushMatrix, 0);
        }
        if (!gl_parameters_equal(levels[level], identity, 16))
            record_matrix(recorder, mode, levels[level], level == 0 && is_identity);
        else if (level > 0 || !is_identity)
            RECORD_STATE(recorder, depth == 1, glLoadIdentity, 0);
    }
    free(levels);
}

void gl_fixed_function_record_matrices(GlRecorder *recorder)
{
    const GlContext *context = recorder->context;
    if (!(context->flavour & ON_FIXED))
        return;
    GLenum mode = (GLenum)gl_get_integer(GL_MATRIX_MODE), active = (GLenum)gl_get_integer(GL_ACTIVE_TEXTURE);
    for (GLint unit = 0; unit < coordinate_units(context); unit++) {
        select_unit(recorder, GL_TEXTURE0 + unit);
        record_stack(recorder, GL_TEXTURE, GL_TEXTURE_MATRIX, GL_TEXTURE_STACK_DEPTH, false);
    }
    for (GLint i = 0; i < gl_get_integer(GL_MAX_PROGRAM_MATRICES_ARB); i++)
        record_stack(recorder, GL_MATRIX0_ARB + i, GL_CURRENT_MATRIX_ARB, GL_CURRENT_MATRIX_STACK_DEPTH_ARB, false);
    record_stack(recorder, GL_PROJECTION, GL_PROJECTION_MATRIX, GL_PROJECTION_STACK_DEPTH, false);
    record_stack(recorder, GL_MODELVIEW, GL_MODELVIEW_MATRIX, GL_MODELVIEW_STACK_DEPTH, true);
    glActiveTexture(active);
    glMatrixMode(mode);
    RECORD_AS(recorder, CALL_SELECTOR, glMatrixMode, mode);
}

int gl_fixed_function_stack_depth(const GlContext *context, int side)
{
    if (context->flavour != ON_COMPAT)
        return 0;
    return gl_get_integer(side == GL_SERVER_STACK ? GL_ATTRIB_STACK_DEPTH : GL_CLIENT_ATTRIB_STACK_DEPTH);
}
