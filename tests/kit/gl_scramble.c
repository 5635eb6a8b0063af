/* The context's state that has commands of its own, from the state tables of the specifications. */
#include "tests/kit/gl_scramble.h"

#define MAYBE SCRAMBLE_MAYBE
#define ANY SCRAMBLE_ANY
#define REAL scramble_real()
#define BELOW scramble_below
#define FUNCTION (GL_NEVER + BELOW(8))
#define FACTOR ANY(GL_ZERO, GL_ONE, GL_SRC_ALPHA, GL_ONE_MINUS_DST_ALPHA)
#define EQUATION ANY(GL_FUNC_ADD, GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX)
#define OPERATION ANY(GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_INVERT)
#define FACE ANY(GL_FRONT, GL_BACK, GL_FRONT_AND_BACK)

static uint32_t random_state;
static unsigned chance;

unsigned scramble_below(unsigned limit)
{
    random_state = random_state * 1664525U + 1013904223U;
    return (random_state >> 12) % limit;
}

bool scramble_wanted(void)
{
    return scramble_below(100) < chance;
}

float scramble_real(void)
{
    return (float)(1 + scramble_below(999)) / 1000;
}

const float *scramble_reals(void)
{
    static float reals[64];
    for (size_t i = 0; i < KIT_COUNT(reals); i++)
        reals[i] = scramble_real();
    return reals;
}

static void scramble_common(void)
{
    MAYBE(glViewport(BELOW(9), BELOW(9), BELOW(99), BELOW(99)));
    MAYBE(glScissor(BELOW(9), BELOW(9), BELOW(99), BELOW(99)));
    MAYBE(glDepthRangef(REAL, REAL));
    MAYBE(glClearColor(REAL, 3 * REAL, -REAL, REAL));
    MAYBE(glClearDepthf(REAL));
    MAYBE(glClearStencil(BELOW(256)));
    MAYBE(glColorMask(BELOW(2), BELOW(2), BELOW(2), BELOW(2)));
    MAYBE(glDepthMask(BELOW(2)));
    MAYBE(glDepthFunc(FUNCTION));
    MAYBE(glStencilMask(BELOW(256)));
    MAYBE(glStencilFunc(FUNCTION, BELOW(256), BELOW(256)));
    MAYBE(glStencilOp(OPERATION, OPERATION, OPERATION));
    MAYBE(glBlendFunc(FACTOR, FACTOR));
    MAYBE(glCullFace(FACE));
    MAYBE(glFrontFace(ANY(GL_CW, GL_CCW)));
    MAYBE(glLineWidth(1 + REAL));
    MAYBE(glPolygonOffset(REAL, REAL));
    MAYBE(glSampleCoverage(REAL, BELOW(2)));
    if (kit.options.profile != KIT_ES) {
        MAYBE(glLogicOp(GL_CLEAR + BELOW(16)));
        MAYBE(glPointSize(1 + REAL));
    }
}

static void scramble_programmable(void)
{
    MAYBE(glStencilMaskSeparate(FACE, BELOW(256)));
    MAYBE(glStencilFuncSeparate(FACE, FUNCTION, BELOW(256), BELOW(256)));
    MAYBE(glStencilOpSeparate(FACE, OPERATION, OPERATION, OPERATION));
    MAYBE(glBlendColor(REAL, 3 * REAL, -REAL, REAL));
    MAYBE(glBlendEquation(ANY(GL_FUNC_SUBTRACT, GL_MULTIPLY, GL_MAX)));
    MAYBE(glBlendFuncSeparate(FACTOR, FACTOR, FACTOR, FACTOR));
    MAYBE(glBlendFuncSeparatei(BELOW(8), FACTOR, FACTOR, FACTOR, FACTOR));
    MAYBE(glBlendEquationSeparatei(BELOW(8), EQUATION, EQUATION));
    MAYBE(glColorMaski(BELOW(8), BELOW(2), BELOW(2), BELOW(2), BELOW(2)));
    MAYBE((BELOW(2) ? glEnablei : glDisablei)(GL_BLEND, BELOW(8)));
    MAYBE((BELOW(2) ? glEnablei : glDisablei)(GL_SCISSOR_TEST, BELOW(16)));
    MAYBE(glViewportIndexedf(BELOW(16), REAL, REAL, 50 * REAL, 50 * REAL));
    MAYBE(glScissorIndexed(BELOW(16), BELOW(9), BELOW(9), BELOW(99), BELOW(99)));
    MAYBE(glSampleMaski(0, BELOW(16)));
    MAYBE(glMinSampleShading(REAL));
    MAYBE(glPatchParameteri(GL_PATCH_VERTICES, 1 + BELOW(16)));
    MAYBE(glPolygonOffsetClampEXT(REAL, REAL, REAL));
    MAYBE(glClipControl(ANY(GL_LOWER_LEFT, GL_UPPER_LEFT), ANY(GL_ZERO_TO_ONE, GL_NEGATIVE_ONE_TO_ONE)));

    for (GLuint i = 1; i < 16; i += 1 + BELOW(4))
        MAYBE(glVertexAttrib4fv(i, scramble_reals()));
    MAYBE(glVertexAttribI4i(1 + BELOW(15), -3, BELOW(999), 7, 1 << 30));
    if (kit.options.profile == KIT_ES) {
        MAYBE(glDepthRangeIndexedfOES(BELOW(16), REAL, REAL));
        MAYBE(glPrimitiveBoundingBox(REAL, REAL, REAL, REAL, REAL, REAL, REAL, REAL));
    }
}

static void scramble_desktop(void)
{
    MAYBE(glDepthRangeIndexed(BELOW(16), REAL, REAL));
    MAYBE(glPolygonMode(kit.options.profile == KIT_CORE ? GL_FRONT_AND_BACK : FACE, GL_POINT + BELOW(3)));
    MAYBE(glProvokingVertex(ANY(GL_FIRST_VERTEX_CONVENTION, GL_LAST_VERTEX_CONVENTION)));
    MAYBE(glPrimitiveRestartIndex(BELOW(999)));
    MAYBE(glPatchParameterfv(GL_PATCH_DEFAULT_OUTER_LEVEL, scramble_reals()));
    MAYBE(glPatchParameterfv(GL_PATCH_DEFAULT_INNER_LEVEL, scramble_reals()));
    MAYBE(glClampColor(GL_CLAMP_READ_COLOR, ANY(GL_TRUE, GL_FALSE, GL_FIXED_ONLY)));
}

static void scramble_matrix(GLenum mode)
{
    static const GLenum DEPTHS[][2] = {{GL_MODELVIEW, GL_MODELVIEW_STACK_DEPTH},
                                       {GL_PROJECTION, GL_PROJECTION_STACK_DEPTH},
                                       {GL_TEXTURE, GL_TEXTURE_STACK_DEPTH}};
    GLint depth = 1;
    for (size_t i = 0; i < KIT_COUNT(DEPTHS); i++)
        if (DEPTHS[i][0] == mode)
            glGetIntegerv(DEPTHS[i][1], &depth);
    if (!scramble_wanted())
        return;
    glMatrixMode(mode);
    if (BELOW(2))
        (depth > 1 ? glPopMatrix : glPushMatrix)();
    glRotatef(90 * REAL, REAL, REAL, REAL);
    glTranslatef(REAL / 8, REAL / 8, 0);
}

static void scramble_lighting(void)
{
    static const GLenum COLOURS[] = {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_SHININESS};
    bool es = kit.options.profile == KIT_ES1;
    for (GLenum light = GL_LIGHT0; light <= GL_LIGHT7; light += 1 + BELOW(3))
        for (GLenum name = GL_AMBIENT; name <= GL_QUADRATIC_ATTENUATION; name++)
            MAYBE(glLightfv(light, name, scramble_reals()));
    for (size_t i = 0; i < KIT_COUNT(COLOURS); i++)
        MAYBE(glMaterialfv(es ? GL_FRONT_AND_BACK : FACE, COLOURS[i], scramble_reals()));
    if (es)
        return;
    MAYBE(glMaterialfv(FACE, GL_COLOR_INDEXES, scramble_reals()));
    MAYBE(glColorMaterial(FACE, ANY(GL_EMISSION, GL_SPECULAR, GL_AMBIENT_AND_DIFFUSE)));
}

static void scramble_fixed_function(void)
{
    scramble_matrix(GL_MODELVIEW);
    scramble_matrix(GL_PROJECTION);
    scramble_lighting();
    MAYBE(glShadeModel(ANY(GL_FLAT, GL_SMOOTH)));
    MAYBE(glAlphaFunc(FUNCTION, REAL));
    MAYBE(glColor4f(REAL, REAL, REAL, REAL));
    MAYBE(glNormal3f(REAL, REAL, REAL));
    if (kit.options.profile == KIT_ES1) {
        MAYBE(glClipPlanef(GL_CLIP_PLANE0 + BELOW(6), scramble_reals()));
        MAYBE(glBlendFuncSeparateOES(FACTOR, FACTOR, FACTOR, FACTOR));
        MAYBE(glBlendEquationSeparateOES(EQUATION, EQUATION));
    } else
        MAYBE(glClipPlane(GL_CLIP_PLANE0 + BELOW(8), (GLdouble[]){REAL, REAL, REAL, REAL}));
}

static void set_stipple(void)
{
    GLubyte pattern[4096];
    GLint buffer;
    kit_pattern(pattern, sizeof pattern, BELOW(999));
    glGetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    glPolygonStipple(pattern);
    for (GLenum map = GL_PIXEL_MAP_I_TO_I; map <= GL_PIXEL_MAP_A_TO_A; map++)
        MAYBE(glPixelMapfv(map, 2 << BELOW(3), scramble_reals()));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
}

static void scramble_evaluators(void)
{
    glActiveTexture(GL_TEXTURE0);
    MAYBE(glMap1f(GL_MAP1_COLOR_4 + BELOW(9), REAL, 1 + REAL, 4, 1 + BELOW(4), scramble_reals()));
    MAYBE(glMap2f(GL_MAP2_COLOR_4 + BELOW(9), REAL, 1 + REAL, 4, 3, REAL, 2, 12, 2, scramble_reals()));
    MAYBE(glMapGrid1f(1 + BELOW(9), REAL, REAL));
    MAYBE(glMapGrid2f(1 + BELOW(9), REAL, REAL, 1 + BELOW(9), REAL, REAL));
}

static void scramble_compatibility(void)
{
    scramble_matrix(GL_MATRIX0_ARB + BELOW(2));
    MAYBE(glSecondaryColor3f(REAL, REAL, REAL));
    MAYBE(glFogCoordf(REAL));
    MAYBE(glIndexf(REAL));
    MAYBE(glEdgeFlag(BELOW(2)));
    MAYBE(glWindowPos3f(50 * REAL, 50 * REAL, REAL));
    MAYBE(glRasterPos3f(REAL / 4, REAL / 4, 0));
    MAYBE(glClearAccum(REAL, REAL, REAL, REAL));
    MAYBE(glClearIndex(REAL));
    MAYBE(glIndexMask(BELOW(256)));
    MAYBE(glLineStipple(1 + BELOW(9), BELOW(65536)));
    MAYBE(glPixelZoom(REAL, -REAL));
    MAYBE(set_stipple());
    MAYBE(glClampColor(ANY(GL_CLAMP_VERTEX_COLOR, GL_CLAMP_FRAGMENT_COLOR), ANY(GL_TRUE, GL_FALSE, GL_FIXED_ONLY)));
    for (GLuint i = 0; i < 16; i += 1 + BELOW(6))
        MAYBE(glProgramEnvParameter4fvARB(ANY(GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB), i, scramble_reals()));
    if (scramble_wanted()) {
        glActiveStencilFaceEXT(GL_BACK);
        glStencilFunc(FUNCTION, BELOW(256), BELOW(256));
        glStencilOp(OPERATION, OPERATION, OPERATION);
        glStencilMask(BELOW(256));
        glActiveStencilFaceEXT(ANY(GL_FRONT, GL_BACK));
    }
    MAYBE(scramble_evaluators());
}

static void scramble_units(bool fixed_function)
{
    for (GLenum unit = GL_TEXTURE0; unit < GL_TEXTURE8; unit += 1 + BELOW(3)) {
        if (!scramble_wanted())
            continue;
        glActiveTexture(unit);
        scramble_textures();
        if (!fixed_function)
            continue;
        glClientActiveTexture(unit);
        scramble_parameters(SCRAMBLE_UNIT, 0);
        scramble_matrix(GL_TEXTURE);
        MAYBE(glMultiTexCoord4f(unit, REAL, REAL, REAL, REAL));
    }
}

void kit_scramble(unsigned percent)
{
    KitProfile profile = kit.options.profile;
    bool fixed_function = profile == KIT_COMPAT || profile == KIT_ES1;
    chance = percent;
    scramble_parameters(SCRAMBLE_CONTEXT, 0);
    scramble_common();
    if (profile != KIT_ES1)
        scramble_programmable();
    if (profile < KIT_ES)
        scramble_desktop();
    if (fixed_function)
        scramble_fixed_function();
    if (profile == KIT_COMPAT)
        scramble_compatibility();
    scramble_units(fixed_function);
    scramble_objects();
    MAYBE(glActiveTexture(GL_TEXTURE0 + BELOW(8)));
    if (fixed_function) {
        MAYBE(glClientActiveTexture(GL_TEXTURE0 + BELOW(8)));
        MAYBE(glMatrixMode(GL_MODELVIEW + BELOW(3)));
    }
    KIT_CHECK(glGetError() == GL_NO_ERROR);
}

void kit_scramble_prepare(unsigned seed)
{
    random_state = seed * 2654435761U;
    KitContext scratch = kit_context_create(NULL);
    kit_make_current(kit.window, scratch);
    scramble_learn_parameters();
    kit_make_current(kit.window, kit.context);
    kit_context_destroy(scratch);
    scramble_make_objects();
}
