/* --print state and --draws: what an event depends on, asked of the driver. What a context lacks is left out. */
#include "core/options.h"
#include "core/stage.h"
#include "gl/pixels.h"
#include "inspect/actions.h"
#include "inspect/api.h"
#include "inspect/gl/draws.h"
#include "inspect/gl/targets.h"
#include "inspect/gl/uniforms.h"
#include "inspect/gl/vertices.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Events after these are described in less detail, unless the replay stops at them. */
enum { MOST_DETAILED_EVENTS = 4096 };

/* The kinds of event that a piece of state applies to. */
enum {
    FOR_DRAWS = 1,
    FOR_CLEARS = 2,
    FOR_BLITS = 4,
    FOR_DISPATCHES = 8,
    FOR_PIXELS = FOR_DRAWS | FOR_CLEARS | FOR_BLITS
};
/* In the place of a count of floats. */
enum { A_SWITCH = -1, AN_ENUM = -2, AN_INTEGER = -3, A_MASK = -4 };

/* A switch is listed while it is on, and so are the values that it governs, which follow it. */
#define PIECE(name) name, #name
static const struct {
    GLenum state;
    const char *name;
    int count;
    unsigned kinds; /* 0 for one that is governed */
} PIECES[] = {
    {PIECE(GL_VIEWPORT), 4, FOR_DRAWS},
    {PIECE(GL_COLOR_WRITEMASK), 4, FOR_DRAWS | FOR_CLEARS},
    {PIECE(GL_COLOR_CLEAR_VALUE), 4, FOR_CLEARS},
    {PIECE(GL_DEPTH_CLEAR_VALUE), 1, FOR_CLEARS},
    {PIECE(GL_STENCIL_CLEAR_VALUE), AN_INTEGER, FOR_CLEARS},
    {PIECE(GL_DEPTH_WRITEMASK), 1, FOR_CLEARS},
    {PIECE(GL_STENCIL_WRITEMASK), A_MASK, FOR_CLEARS},
    {PIECE(GL_FRONT_FACE), AN_ENUM, FOR_DRAWS},
    {PIECE(GL_POLYGON_MODE), AN_ENUM, FOR_DRAWS},
    {PIECE(GL_SCISSOR_TEST), A_SWITCH, FOR_PIXELS},
    {PIECE(GL_SCISSOR_BOX), 4, 0},
    {PIECE(GL_CULL_FACE), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_CULL_FACE_MODE), AN_ENUM, 0},
    {PIECE(GL_DEPTH_TEST), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_DEPTH_FUNC), AN_ENUM, 0},
    {PIECE(GL_DEPTH_WRITEMASK), 1, 0},
    {PIECE(GL_DEPTH_RANGE), 2, 0},
    {PIECE(GL_STENCIL_TEST), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_STENCIL_FUNC), AN_ENUM, 0},
    {PIECE(GL_STENCIL_REF), AN_INTEGER, 0},
    {PIECE(GL_STENCIL_VALUE_MASK), A_MASK, 0},
    {PIECE(GL_STENCIL_WRITEMASK), A_MASK, 0},
    {PIECE(GL_STENCIL_FAIL), AN_ENUM, 0},
    {PIECE(GL_STENCIL_PASS_DEPTH_FAIL), AN_ENUM, 0},
    {PIECE(GL_STENCIL_PASS_DEPTH_PASS), AN_ENUM, 0},
    {PIECE(GL_STENCIL_BACK_FUNC), AN_ENUM, 0},
    {PIECE(GL_STENCIL_BACK_REF), AN_INTEGER, 0},
    {PIECE(GL_STENCIL_BACK_VALUE_MASK), A_MASK, 0},
    {PIECE(GL_STENCIL_BACK_WRITEMASK), A_MASK, 0},
    {PIECE(GL_STENCIL_BACK_FAIL), AN_ENUM, 0},
    {PIECE(GL_STENCIL_BACK_PASS_DEPTH_FAIL), AN_ENUM, 0},
    {PIECE(GL_STENCIL_BACK_PASS_DEPTH_PASS), AN_ENUM, 0},
    {PIECE(GL_BLEND), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_BLEND_EQUATION_RGB), AN_ENUM, 0},
    {PIECE(GL_BLEND_EQUATION_ALPHA), AN_ENUM, 0},
    {PIECE(GL_BLEND_SRC_RGB), AN_ENUM, 0},
    {PIECE(GL_BLEND_DST_RGB), AN_ENUM, 0},
    {PIECE(GL_BLEND_SRC_ALPHA), AN_ENUM, 0},
    {PIECE(GL_BLEND_DST_ALPHA), AN_ENUM, 0},
    {PIECE(GL_BLEND_COLOR), 4, 0},
    {PIECE(GL_POLYGON_OFFSET_FILL), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_POLYGON_OFFSET_FACTOR), 1, 0},
    {PIECE(GL_POLYGON_OFFSET_UNITS), 1, 0},
    {PIECE(GL_ALPHA_TEST), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_ALPHA_TEST_FUNC), AN_ENUM, 0},
    {PIECE(GL_ALPHA_TEST_REF), 1, 0},
    {PIECE(GL_FOG), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_FOG_MODE), AN_ENUM, 0},
    {PIECE(GL_FOG_COLOR), 4, 0},
    {PIECE(GL_COLOR_LOGIC_OP), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_LOGIC_OP_MODE), AN_ENUM, 0},
    {PIECE(GL_LIGHTING), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_SHADE_MODEL), AN_ENUM, 0},
    {PIECE(GL_COLOR_MATERIAL), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_DEPTH_CLAMP), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_SAMPLE_ALPHA_TO_COVERAGE), A_SWITCH, FOR_DRAWS},
    {PIECE(GL_FRAMEBUFFER_SRGB), A_SWITCH, FOR_PIXELS},
    {PIECE(GL_RASTERIZER_DISCARD), A_SWITCH, FOR_DRAWS | FOR_CLEARS},
};

static void describe_floats(GLenum state, const char *name, int count)
{
    GLfloat values[4] = {NAN};
    char text[4 * 24] = "";
    glGetFloatv(state, values);
    for (int i = 0; !isnan(*values) && i < count; i++) {
        char *at = strcat(text, i ? ", " : "") + strlen(text);
        sprintf(at, "%g", values[i]);
        if (strtof(at, NULL) != values[i])
            sprintf(at, "%.9g", values[i]);
    }
    if (*text)
        harness_items_state(name, text);
}

static void describe_integer(GLenum state, const char *name, int kind)
{
    GLint values[2] = {INT32_MIN};
    char text[16];
    glGetIntegerv(state, values);
    /* Drivers differ in the bits of a mask that no stencil has. */
    snprintf(text, sizeof text, kind == A_MASK ? "0x%02x" : "%d", kind == A_MASK ? *values & 0xff : *values);
    if (*values != INT32_MIN)
        harness_items_state(name, kind == AN_ENUM ? harness_items_word(*values) : text);
}

static void describe_pieces(unsigned kind)
{
    bool is_on = false;
    for (size_t i = 0; i < COUNT_OF(PIECES); i++) {
        if (PIECES[i].kinds)
            is_on = PIECES[i].kinds & kind && (PIECES[i].count != A_SWITCH || glIsEnabled(PIECES[i].state));
        if (is_on && PIECES[i].count == A_SWITCH)
            harness_items_state(PIECES[i].name, "on");
        else if (is_on)
            (PIECES[i].count > 0 ? describe_floats : describe_integer)(PIECES[i].state, PIECES[i].name,
                                                                       PIECES[i].count);
    }
}

static void describe_binding(const char *key, const char *prefix, GLenum binding)
{
    GLint object = harness_driver_integer(binding);
    if (object)
        harness_items_state(key, harness_pixels_object_name(prefix, (GLuint)object));
}

/* A program whose shaders were detached is taken to have the stage. */
static bool lacks_stage(GLuint program, GLenum stage)
{
    GLuint shaders[64];
    GLsizei count = 0;
    if (!harness_contexts_fixed_function())
        return false;
    if (program)
        glGetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (GLint i = 0, type = 0; i < count; i++) {
        glGetShaderiv(shaders[i], GL_SHADER_TYPE, &type);
        if ((GLenum)type == stage)
            return false;
    }
    return count || !program;
}

/* Returns whether any reads OpenGL's own uniforms. */
static bool describe_programs(bool dispatches, size_t most)
{
    GLuint programs[HARNESS_STAGES] = {0};
    bool reads_built_in = false;
    describe_binding("program", "prog_", GL_CURRENT_PROGRAM);
    if (!harness_driver_integer(GL_CURRENT_PROGRAM))
        describe_binding("program pipeline", "pipeline_", GL_PROGRAM_PIPELINE_BINDING);
    for (size_t stage = 0; stage < HARNESS_STAGES; stage++) {
        if ((harness_driver_stages[stage] == GL_COMPUTE_SHADER) != dispatches)
            continue;
        bool is_new = (programs[stage] = harness_driver_program_of(harness_driver_stages[stage]));
        for (size_t earlier = 0; earlier < stage; earlier++)
            is_new &= programs[earlier] != programs[stage];
        if (is_new)
            reads_built_in |= harness_uniforms_describe(programs[stage], most);
    }
    return reads_built_in;
}

static void describe_draw(bool reads_built_in, size_t most_vertices)
{
    const char *call = harness_draws_call();
    GLuint vertex = harness_driver_program_of(GL_VERTEX_SHADER);
    bool is_fixed = lacks_stage(vertex, GL_VERTEX_SHADER);
    bool has_assembly = harness_contexts_fixed_function() && epoxy_is_desktop_gl();
    bool vertex_assembly = is_fixed && has_assembly && glIsEnabled(GL_VERTEX_PROGRAM_ARB), fragment_assembly = false;
    if (lacks_stage(harness_driver_program_of(GL_FRAGMENT_SHADER), GL_FRAGMENT_SHADER)) {
        fragment_assembly =
            has_assembly && (glIsEnabled(GL_FRAGMENT_PROGRAM_ARB) || glIsEnabled(GL_FRAGMENT_SHADER_ATI));
        if (!fragment_assembly)
            harness_uniforms_describe_fixed_fragment();
    }
    if (vertex_assembly || fragment_assembly)
        harness_items_add(
            NULL, 0,
            "missing\twhat an assembly program reads: its parameters, textures and attributes are not asked for");
    if (harness_draws_calls_lists())
        harness_items_add(NULL, 0,
                          "missing\twhat the display list itself sets: the values here are those that it finds. Its "
                          "vertices are the corners of its triangles, or else of its lines or points");
    describe_binding("vertex array", "vao_", GL_VERTEX_ARRAY_BINDING);
    if (strstr(call, "Element"))
        describe_binding("indices", "buf_", GL_ELEMENT_ARRAY_BUFFER_BINDING);
    bool has_vertices = harness_draws_has_mode() || harness_draws_calls_lists() || !strcmp(call, "glEnd") ||
                        strstr(call, "glRect") || strstr(call, "EvalMesh");
    if (has_vertices && !vertex_assembly && (vertex || is_fixed))
        reads_built_in |= harness_vertices_describe(is_fixed ? 0 : vertex, most_vertices);
    if (harness_contexts_fixed_function() && (is_fixed || reads_built_in))
        harness_uniforms_describe_fixed_vertex();
}

static void describe_sources(void)
{
    static const char *const ASPECTS[] = {"colour", "depth", "stencil"};
    HarnessTarget sources[HARNESS_MOST_TARGETS];
    size_t count = harness_targets_sources(sources);
    for (const HarnessTarget *source = sources; source < sources + count; source++)
        harness_items_add(NULL, 0, "texture\t%.*s\tsource\t%s\t%d\t1\t%d\t1", (int)strcspn(source->name, "."),
                          source->name, ASPECTS[source->aspect], source->level, source->layer);
    if (!count && !strstr(harness_draws_call(), "Clear"))
        harness_items_add(NULL, 0, "missing\tthe source: it is no image, or is not followed for this command");
}

static unsigned kind_of_event(const char *call)
{
    HarnessWrites writes = harness_actions_writes(call);
    if (writes != HARNESS_WRITES_FRAMEBUFFER)
        return writes == HARNESS_WRITES_STORAGE ? FOR_DISPATCHES : 0;
    return strstr(call, "Clear") ? FOR_CLEARS : strstr(call, "Blit") || strstr(call, "Accum") ? FOR_BLITS : FOR_DRAWS;
}

void harness_api_describe(int event)
{
    bool is_alone = harness_options.draws && harness_options.stop_at, is_early = event <= MOST_DETAILED_EVENTS;
    if (!harness_contexts.current || (is_alone && event < harness_options.stop_at))
        return;
    unsigned kind = kind_of_event(harness_draws_call());
    if (kind & FOR_PIXELS && !strstr(harness_draws_call(), "Named"))
        describe_binding("framebuffer", "fbo_", GL_DRAW_FRAMEBUFFER_BINDING);
    bool reads_built_in = false;
    if (kind & (FOR_DRAWS | FOR_DISPATCHES))
        reads_built_in = describe_programs(kind == FOR_DISPATCHES, is_alone ? 65536 : is_early ? 1024 : 64);
    else if (harness_options.draws)
        describe_sources();
    describe_pieces(kind);
    if (kind == FOR_DRAWS)
        describe_draw(reads_built_in, is_alone ? SIZE_MAX : is_early ? 16 : 0);
    harness_items_end_event(event);
}
