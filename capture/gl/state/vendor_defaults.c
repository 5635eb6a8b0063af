#include "capture/gl/state/vendor_defaults.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/track/extensions.h"

enum { LONGEST_TABLE = 256 };

static void record_if_known(GlRecorder *recorder, uint32_t command, const void *args)
{
    if (gl_extensions_driver_has(recorder->context, &gl_api.commands[command]))
        gl_recorder_add_flagged(recorder, CALL_AT_DEFAULT, command, args);
}

#define INITIAL(name, ...) record_if_known(recorder, GL_ARGS(name, __VA_ARGS__))

static void record_viewports(GlRecorder *recorder)
{
    GLuint viewports = (GLuint)gl_get_integer(GL_MAX_VIEWPORTS);
    for (GLuint i = 0; i == 0 || i < viewports; i++) {
        INITIAL(glViewportSwizzleNV, i, GL_VIEWPORT_SWIZZLE_POSITIVE_X_NV, GL_VIEWPORT_SWIZZLE_POSITIVE_Y_NV,
                GL_VIEWPORT_SWIZZLE_POSITIVE_Z_NV, GL_VIEWPORT_SWIZZLE_POSITIVE_W_NV);
        INITIAL(glViewportPositionWScaleNV, i, 0, 0);
    }
    INITIAL(glScissorExclusiveNV, 0, 0, 0, 0);
    INITIAL(glWindowRectanglesEXT, GL_EXCLUSIVE_EXT, 0, NULL);
}

static void record_coverage(GlRecorder *recorder)
{
    INITIAL(glSubpixelPrecisionBiasNV, 0, 0);
    INITIAL(glConservativeRasterParameterfNV, GL_CONSERVATIVE_RASTER_DILATE_NV, 0);
    INITIAL(glConservativeRasterParameteriNV, GL_CONSERVATIVE_RASTER_MODE_NV, GL_CONSERVATIVE_RASTER_MODE_POST_SNAP_NV);
    INITIAL(glRasterSamplesEXT, 0, GL_FALSE);
    INITIAL(glAlphaToCoverageDitherControlNV, GL_ALPHA_TO_COVERAGE_DITHER_DEFAULT_NV);
    INITIAL(glFragmentCoverageColorNV, 0);
    INITIAL(glCoverageModulationNV, GL_NONE);
    GLfloat table[LONGEST_TABLE];
    GLint size = gl_get_integer(GL_COVERAGE_MODULATION_TABLE_SIZE_NV);
    if (size <= 0 || size > LONGEST_TABLE)
        return;
    for (GLint i = 0; i < size; i++)
        table[i] = (GLfloat)(i + 1) / (GLfloat)size;
    INITIAL(glCoverageModulationTableNV, size, table);
}

/* Each portion of a stage passes the primary colour on: A times 1, plus 0 times 0. */
static void record_combiner(GlRecorder *recorder, GLenum stage, GLenum portion)
{
    for (GLenum variable = GL_VARIABLE_A_NV; variable <= GL_VARIABLE_D_NV; variable++)
        INITIAL(glCombinerInputNV, stage, portion, variable,
                variable == GL_VARIABLE_A_NV ? GL_PRIMARY_COLOR_NV : GL_ZERO,
                variable == GL_VARIABLE_B_NV ? GL_UNSIGNED_INVERT_NV : GL_UNSIGNED_IDENTITY_NV, portion);
    INITIAL(glCombinerOutputNV, stage, portion, GL_DISCARD_NV, GL_DISCARD_NV, GL_SPARE0_NV, GL_NONE, GL_NONE, GL_FALSE,
            GL_FALSE, GL_FALSE);
}

static void record_combiners(GlRecorder *recorder)
{
    static const GLfloat black[4];
    /* The input and the components of each variable, from A. */
    static const GLenum finals[][2] = {{GL_FOG, GL_ALPHA},      {GL_SPARE0_PLUS_SECONDARY_COLOR_NV, GL_RGB},
                                       {GL_FOG, GL_RGB},        {GL_ZERO, GL_RGB},
                                       {GL_ZERO, GL_RGB},       {GL_ZERO, GL_RGB},
                                       {GL_SPARE0_NV, GL_ALPHA}};
    GLenum end = GL_COMBINER0_NV + (GLenum)gl_get_integer(GL_MAX_GENERAL_COMBINERS_NV);
    for (GLenum stage = GL_COMBINER0_NV; stage < end; stage++) {
        record_combiner(recorder, stage, GL_RGB);
        record_combiner(recorder, stage, GL_ALPHA);
        INITIAL(glCombinerStageParameterfvNV, stage, GL_CONSTANT_COLOR0_NV, black);
        INITIAL(glCombinerStageParameterfvNV, stage, GL_CONSTANT_COLOR1_NV, black);
    }
    for (GLenum i = 0; i < COUNT_OF(finals); i++)
        INITIAL(glFinalCombinerInputNV, GL_VARIABLE_A_NV + i, finals[i][0], GL_UNSIGNED_IDENTITY_NV, finals[i][1]);
    INITIAL(glCombinerParameteriNV, GL_NUM_GENERAL_COMBINERS_NV, 1);
    INITIAL(glCombinerParameteriNV, GL_COLOR_SUM_CLAMP_NV, GL_TRUE);
    INITIAL(glCombinerParameterfvNV, GL_CONSTANT_COLOR0_NV, black);
    INITIAL(glCombinerParameterfvNV, GL_CONSTANT_COLOR1_NV, black);
}

void gl_vendor_defaults_record(GlRecorder *recorder)
{
    record_viewports(recorder);
    record_coverage(recorder);
    record_combiners(recorder);
    INITIAL(glAlphaFuncQCOM, GL_ALWAYS, 0);
    INITIAL(glStencilOpValueAMD, GL_FRONT_AND_BACK, 1);
    INITIAL(glBlendParameteriNV, GL_BLEND_PREMULTIPLIED_SRC_NV, GL_TRUE);
    INITIAL(glBlendParameteriNV, GL_BLEND_OVERLAP_NV, GL_UNCORRELATED_NV);
}
