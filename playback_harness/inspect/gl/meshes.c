#include "inspect/gl/meshes.h"

#include "gl/contexts.h"
#include "inspect/api.h"
#include "inspect/gl/draws.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_ROOM = 1020, MOST_SHADERS = 64 };

static const char *const POSITION[] = {"gl_Position"};

static bool can_feed_back(void)
{
    return harness_contexts.current && epoxy_gl_version() >= 30;
}

static bool *feeds_back_itself(GLuint program)
{
    static HarnessTable programs;
    const GLuint key[] = {(GLuint)harness_contexts.current->share_group, program};
    return harness_table_get(&programs, key, sizeof key, sizeof(bool));
}

static bool has_vertex_stage(GLuint program)
{
    GLuint shaders[MOST_SHADERS];
    GLsizei count = 0;
    glGetAttachedShaders(program, MOST_SHADERS, &count, shaders);
    for (GLint i = 0, type; i < count; i++) {
        glGetShaderiv(shaders[i], GL_SHADER_TYPE, &type);
        if (type == GL_VERTEX_SHADER || type == GL_TESS_EVALUATION_SHADER || type == GL_GEOMETRY_SHADER)
            return true;
    }
    return false;
}

/* Such a link fails if no stage writes the position. */
static void link_with_position(GLuint program)
{
    PFNGLTRANSFORMFEEDBACKVARYINGSPROC choose =
        (PFNGLTRANSFORMFEEDBACKVARYINGSPROC)eglGetProcAddress("glTransformFeedbackVaryings");
    if (!can_feed_back() || *feeds_back_itself(program) || !has_vertex_stage(program)) {
        glLinkProgram(program);
        return;
    }
    GLint linked = GL_FALSE;
    choose(program, 1, POSITION, GL_INTERLEAVED_ATTRIBS);
    allow_failure();
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    choose(program, 0, NULL, GL_INTERLEAVED_ATTRIBS);
    if (linked)
        return;
    allow_failure();
    glLinkProgram(program);
}

#define CHOOSING(call)                                                                                                 \
    INTERCEPTOR(epoxy_##call, if (harness_contexts.current) * feeds_back_itself(a) = b > 0;                            \
                epoxy_##call(a, b, c, d), GLuint a, GLsizei b, const GLchar *const *c, GLenum d)
CHOOSING(glTransformFeedbackVaryings)
CHOOSING(glTransformFeedbackVaryingsEXT)
INTERCEPTOR(epoxy_glLinkProgram, link_with_position(program), GLuint program)
INTERCEPTOR(epoxy_glLinkProgramARB, glLinkProgram(program), GLhandleARB program)
INTERCEPTOR(epoxy_glDeleteProgram, if (harness_contexts.current) * feeds_back_itself(program) = false;
            glDeleteProgram(program), GLuint program)

void harness_meshes_track(void)
{
    INTERCEPT(epoxy_glTransformFeedbackVaryings);
    INTERCEPT(epoxy_glTransformFeedbackVaryingsEXT);
    INTERCEPT(epoxy_glLinkProgram);
    INTERCEPT(epoxy_glLinkProgramARB);
    INTERCEPT(epoxy_glDeleteProgram);
}

/* Returns how many primitives were written, or -1 if the draw gives another kind. */
static GLint feed_back_once(GLenum mode, int corners)
{
    GLuint query, written = 0;
    glGenQueries(1, &query);
    harness_driver_clear_errors();
    glBeginQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, query);
    glBeginTransformFeedback(corners == 3 ? GL_TRIANGLES : corners == 2 ? GL_LINES : GL_POINTS);
    harness_draws_repeat(mode);
    bool failed = glGetError() != GL_NO_ERROR;
    glEndTransformFeedback();
    glEndQuery(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &written);
    glDeleteQueries(1, &query);
    /* A display list may hold several kinds. */
    return written || !(failed || harness_draws_calls_lists()) ? (GLint)written : -1;
}

/* Into the buffer that is bound, which grows until it has room to spare. */
static bool feed_back_all(GLenum mode, size_t stride, size_t most, HarnessFedBack *caught)
{
    *caught = (HarnessFedBack){.corners = mode == GL_POINTS ? 1 : 3};
    for (size_t room = FIRST_ROOM; caught->corners;) {
        room = room < most + 3 ? room : most + 3;
        glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(room * stride), NULL, GL_STREAM_READ);
        GLint written = feed_back_once(mode, caught->corners);
        if (written < 0) {
            caught->corners--;
            continue;
        }
        caught->count = (size_t)written * (size_t)caught->corners;
        caught->cut_short = caught->count + (size_t)caught->corners > room;
        if (!caught->cut_short || room > most)
            break;
        room *= 32;
    }
    if (!caught->corners)
        return false;
    size_t size = caught->count * stride;
    const void *bytes =
        size ? glMapBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT) : "";
    if (bytes)
        caught->records = memcpy(harness_allocate(size + 1), bytes, size);
    return bytes;
}

/* What feeding back changes. Without objects for it, the first binding point is borrowed. */
typedef struct {
    GLuint object, buffer, query_buffer, program, first_buffer;
    GLint first_start, first_size;
    bool has_objects, paused, discarded;
} FeedbackState;

static FeedbackState set_feedback_aside(void)
{
    FeedbackState state = {
        .has_objects =
            !epoxy_is_desktop_gl() || epoxy_gl_version() >= 40 || epoxy_has_gl_extension("GL_ARB_transform_feedback2"),
        .object = (GLuint)harness_driver_integer(GL_TRANSFORM_FEEDBACK_BINDING),
        .buffer = (GLuint)harness_driver_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING),
        .query_buffer = (GLuint)harness_driver_integer(GL_QUERY_BUFFER_BINDING),
        .program = (GLuint)harness_driver_integer(GL_CURRENT_PROGRAM),
        .paused = harness_driver_integer(GL_TRANSFORM_FEEDBACK_ACTIVE) &&
                  !harness_driver_integer(GL_TRANSFORM_FEEDBACK_PAUSED),
        .discarded = glIsEnabled(GL_RASTERIZER_DISCARD),
    };
    glGetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, (GLint *)&state.first_buffer);
    glGetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_START, 0, &state.first_start);
    glGetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, 0, &state.first_size);
    if (state.paused)
        glPauseTransformFeedback();
    if (state.query_buffer)
        glBindBuffer(GL_QUERY_BUFFER, 0);
    glEnable(GL_RASTERIZER_DISCARD);
    return state;
}

static void restore_feedback(const FeedbackState *state)
{
    if (state->has_objects)
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, state->object);
    else if (state->first_size)
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, state->first_buffer, state->first_start, state->first_size);
    else
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, state->first_buffer);
    glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, state->buffer);
    if (state->query_buffer)
        glBindBuffer(GL_QUERY_BUFFER, state->query_buffer);
    if (!state->discarded)
        glDisable(GL_RASTERIZER_DISCARD);
    if (state->paused)
        glResumeTransformFeedback();
}

/* A program that was deleted while in use would go if another were used. */
static bool can_replace_program(void)
{
    GLint program = harness_driver_integer(GL_CURRENT_PROGRAM), deleted = GL_FALSE;
    if (program)
        glGetProgramiv((GLuint)program, GL_DELETE_STATUS, &deleted);
    return !deleted;
}

bool harness_meshes_feed_back(GLuint program, GLenum mode, size_t stride, size_t most, HarnessFedBack *caught)
{
    GLint counting = 0;
    if (!can_feed_back() || !harness_draws_can_repeat() || (program && !can_replace_program()))
        return false;
    glGetQueryiv(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_CURRENT_QUERY, &counting);
    if (counting)
        return false;
    FeedbackState state = set_feedback_aside();
    GLuint object = 0, buffer;
    if (state.has_objects) {
        glGenTransformFeedbacks(1, &object);
        glBindTransformFeedback(GL_TRANSFORM_FEEDBACK, object);
    }
    glGenBuffers(1, &buffer);
    harness_driver_clear_errors();
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    if (program)
        glUseProgram(program);
    bool done = glGetError() == GL_NO_ERROR && feed_back_all(mode, stride, most, caught);
    if (program)
        glUseProgram(state.program);
    restore_feedback(&state);
    glDeleteBuffers(1, &buffer);
    if (object)
        glDeleteTransformFeedbacks(1, &object);
    return done;
}

static GLuint fixed_function_program(void)
{
    static HarnessTable programs;
    const int *group = &harness_contexts.current->share_group;
    GLuint *program = harness_table_get(&programs, group, sizeof *group, sizeof *program);
    if (*program && glIsProgram(*program))
        return *program;
    GLuint shader = glCreateShader(GL_VERTEX_SHADER);
    glShaderSource(shader, 1, &(const GLchar *){"void main() { gl_Position = ftransform(); }\n"}, NULL);
    glCompileShader(shader);
    *program = glCreateProgram();
    glAttachShader(*program, shader);
    glDeleteShader(shader);
    glLinkProgram(*program);
    return *program;
}

/* Sets `program` to what must stand in for the frame's own, or to 0. */
static bool feeds_back_position(GLuint *program)
{
    static const GLenum LAST_FIRST[] = {GL_GEOMETRY_SHADER, GL_TESS_EVALUATION_SHADER, GL_VERTEX_SHADER};
    GLuint last = 0;
    for (size_t i = 0; !last && i < COUNT_OF(LAST_FIRST); i++)
        last = harness_driver_program_of(LAST_FIRST[i]);
    if (!last) {
        bool is_fixed =
            epoxy_is_desktop_gl() && harness_contexts_fixed_function() && !glIsEnabled(GL_VERTEX_PROGRAM_ARB);
        return (*program = is_fixed ? fixed_function_program() : 0);
    }
    GLint count = 0, size;
    GLenum type;
    char name[16] = "";
    glGetProgramiv(last, GL_TRANSFORM_FEEDBACK_VARYINGS, &count);
    if (count == 1)
        glGetTransformFeedbackVarying(last, 0, sizeof name, NULL, &size, &type, name);
    return !strcmp(name, *POSITION);
}

/* A display list may hold bitmaps and clears, and a shader may choose the viewport or the size of a point. */
static float reach_of(int corners, const GLfloat viewport[4])
{
    GLfloat other[4], width = 1;
    GLint fill[2] = {GL_FILL, GL_FILL}, scissor[4], other_scissor[4];
    glGetIntegerv(GL_SCISSOR_BOX, scissor);
    glGetIntegerv(GL_POLYGON_MODE, fill);
    glGetFloatv(GL_LINE_WIDTH, &width);
    for (GLint i = 1; epoxy_is_desktop_gl() && i < harness_driver_integer(GL_MAX_VIEWPORTS); i++) {
        glGetFloati_v(GL_VIEWPORT, (GLuint)i, other);
        glGetIntegeri_v(GL_SCISSOR_BOX, (GLuint)i, other_scissor);
        if (memcmp((const void *)other, (const void *)viewport, sizeof other) != 0 ||
            memcmp(other_scissor, scissor, sizeof scissor) != 0 ||
            glIsEnabledi(GL_SCISSOR_TEST, (GLuint)i) != glIsEnabled(GL_SCISSOR_TEST))
            return INFINITY;
    }
    if (harness_draws_calls_lists() || corners == 1 || fill[0] == GL_POINT || fill[1] == GL_POINT)
        return INFINITY;
    return corners == 2 || fill[0] != GL_FILL || fill[1] != GL_FILL ? width : 0;
}

bool harness_meshes_catch(HarnessMesh *mesh)
{
    bool has_vertices =
        harness_draws_has_mode() || harness_draws_calls_lists() || !strncmp(harness_draws_call(), "glRect", 6);
    GLuint program = 0;
    HarnessFedBack caught;
    if (!can_feed_back() || !harness_draws_can_repeat() || !has_vertices || !feeds_back_position(&program) ||
        !harness_meshes_feed_back(program, HARNESS_OWN_MODE, sizeof *mesh->positions, harness_meshes_most(), &caught))
        return false;
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    size_t count = harness_api_targets(targets);
    GLfloat viewport[4];
    glGetFloatv(GL_VIEWPORT, viewport);
    float bottom = (count ? (float)targets->height : viewport[3]) - viewport[1];
    bool flipped = harness_driver_integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
    *mesh = (HarnessMesh){
        .corners = caught.corners,
        .count = caught.count,
        .positions = (const float(*)[4])caught.records,
        .cut_short = caught.cut_short,
        .x = viewport[0],
        .y = flipped ? bottom - viewport[3] : bottom,
        .width = viewport[2],
        .height = flipped ? viewport[3] : -viewport[3],
        .reach = reach_of(caught.corners, viewport),
    };
    mesh->scissor = (HarnessArea){0, 0, INT32_MAX, INT32_MAX};
    if (count && glIsEnabled(GL_SCISSOR_TEST)) {
        GLint box[4];
        glGetIntegerv(GL_SCISSOR_BOX, box);
        mesh->scissor = (HarnessArea){box[0], (int)((int64_t)targets->height - box[1] - box[3]), box[2], box[3]};
    }
    /* Attachments of several sizes meet at their bottom rows. */
    for (size_t i = 1; i < count; i++)
        mesh->reach = targets[i].height == targets->height ? mesh->reach : INFINITY;
    return true;
}

void harness_api_catch_mesh(int event)
{
    HarnessMesh mesh;
    if (!harness_meshes_catch(&mesh))
        return;
    mesh.event = event;
    harness_meshes_take(&mesh);
    free((void *)mesh.positions);
}
