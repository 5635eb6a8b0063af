#include "capture/gl/track/last_calls.h"

#include "capture/gl/driver/get.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/track/extensions.h"

#include <string.h>

/* Marks an entry whose call was made above a glPushAttrib. A recorder drops this flag. */
enum { MAY_BE_POPPED = CALL_SELECTOR };
enum { LONGEST_TABLE = 256 };

typedef struct GlLastCalls {
    GlLog log;
} GlLastCalls;

static void finish(GlContext *context)
{
    gl_log_finish(&context->last_calls->log);
}

const GlContextPart gl_last_calls_part = GL_PART(GlContext, last_calls, finish);

static bool set_the_same(const GlLogEntry *a, const GlLogEntry *b)
{
    if (a->command != b->command)
        return false;
    const Command *command = &gl_api.commands[a->command];
    const Field *fields = command->arguments.fields;
    for (const Field *field = fields; field < fields + (*model_attribute(command, ATTRIBUTE_last_by) - '0'); field++)
        if (memcmp((const char *)(a + 1) + field->offset, (const char *)(b + 1) + field->offset, field->type->size) !=
            0)
            return false;
    return true;
}

static bool may_be_popped(const GlContext *context, const GlLogEntry *entry)
{
    return context->flavour == ON_COMPAT && !(gl_api.commands[entry->command].traits & TRAIT_sets_doubles) &&
           !context->in_primitive && gl_routes_was_called(CMD_glPushAttrib) && gl_get_integer(GL_ATTRIB_STACK_DEPTH);
}

void gl_last_calls_keep_entry(GlContext *context, const GlLogEntry *entry)
{
    GlLog *log = &context->last_calls->log;
    const GlLogEntry *earlier = NULL;
    while ((earlier = gl_log_next(log, earlier)) && !set_the_same(earlier, entry))
        continue;
    if (earlier)
        gl_log_remove(log, earlier);
    GlLogEntry head = {entry->size, entry->command, may_be_popped(context, entry) ? MAY_BE_POPPED : 0};
    gl_log_append(log, &head, sizeof head);
    gl_log_append(log, entry + 1, entry->size);
}

void gl_last_calls_keep(GlCall *call)
{
    GlLog one = {0};
    gl_recorder_add_call(&(GlRecorder){.context = call->context, .log = &one}, call);
    if (gl_log_next(&one, NULL))
        gl_last_calls_keep_entry(call->context, gl_log_next(&one, NULL));
    gl_log_finish(&one);
}

/* The commands that give an attribute other types are too frequent to hook. So the values tell: two doubles are as many
 * bits as those commands set. */
static bool attribute_has_doubles(const GlLogEntry *entry)
{
    const Command *command = &gl_api.commands[entry->command];
    const Field *first = &command->arguments.fields[1];
    size_t size = (command->parameter_count - 1) * sizeof(GLdouble);
    const void *given =
        first->shape == SHAPE_VALUE ? (const char *)(entry + 1) + first->offset : gl_log_elements(entry, &size);
    uint64_t wanted[4] = {0}, current[4] = {GL_UNANSWERED};
    if (!given || size > sizeof wanted)
        return false;
    memcpy(wanted, given, size);
    glGetVertexAttribLdv(*(const GLuint *)(entry + 1), GL_CURRENT_VERTEX_ATTRIB, (GLdouble *)current);
    return wanted[0] == current[0] && (wanted[1] == current[1] || (size == sizeof *wanted && wanted[0]));
}

/* The initial values, as the specifications give them. With these the reset undoes a setting that the frame is the
 * first to make. The snapshot has those of the current attributes already. */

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

static void record_initial_values(GlRecorder *recorder)
{
    record_viewports(recorder);
    record_coverage(recorder);
    record_combiners(recorder);
    INITIAL(glAlphaFuncQCOM, GL_ALWAYS, 0);
    INITIAL(glStencilOpValueAMD, GL_FRONT_AND_BACK, 1);
    INITIAL(glBlendParameteriNV, GL_BLEND_PREMULTIPLIED_SRC_NV, GL_TRUE);
    INITIAL(glBlendParameteriNV, GL_BLEND_OVERLAP_NV, GL_UNCORRELATED_NV);
}

void gl_last_calls_record(GlRecorder *recorder)
{
    record_initial_values(recorder);
    for (const GlLogEntry *entry = NULL; (entry = gl_log_next(&recorder->context->last_calls->log, entry));) {
        const Command *command = &gl_api.commands[entry->command];
        if (!gl_extensions_driver_has(recorder->context, command) ||
            ((command->traits & TRAIT_sets_doubles) && !attribute_has_doubles(entry)))
            continue;
        if (entry->flags & MAY_BE_POPPED)
            gl_recorder_warn(recorder, WARNING_STATE_NOT_READ,
                             "%s was called before the frame, and a glPopAttrib may have undone it", command->name);
        gl_recorder_add_entry(recorder, entry);
    }
}
