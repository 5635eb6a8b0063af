#include "inspect/gl/draws.h"

#include "gl/contexts.h"
#include "inspect/events.h"
#include "inspect/targets.h"

#include <string.h>

typedef struct {
    void (*issue)(const void *arguments, GLenum mode);
    const void *arguments;
    bool has_mode;
} Repeat;

static const char *event_call = "";
static bool compiling, within_begin;
static Repeat repeat;
static struct {
    GLenum mode;
    GLuint list; /* 0 unless its vertices are being compiled */
} primitive;

static void arrive_with(const char *call, Repeat with)
{
    if (!harness_watching || repeat.issue || within_begin || strcmp(call, event_call) != 0)
        return;
    repeat = with;
    harness_events_arrive();
    repeat.issue = NULL;
}

#define UNWRAPPED(...) __VA_ARGS__
#define MODE_true mode = mode == HARNESS_OWN_MODE ? saved->mode : mode
#define MODE_false (void)mode
#define DRAW(call, has_mode, members, again, arguments, ...)                                                           \
    struct Saved_##call members;                                                                                       \
    static void issue_##call(const void *given, GLenum mode)                                                           \
    {                                                                                                                  \
        const struct Saved_##call *saved = given;                                                                      \
        MODE_##has_mode;                                                                                               \
        epoxy_##call again;                                                                                            \
    }                                                                                                                  \
    NAMED_INTERCEPTOR(                                                                                                 \
        draw_##call, epoxy_##call,                                                                                     \
        arrive_with(#call, (Repeat){issue_##call, &(struct Saved_##call){UNWRAPPED arguments}, has_mode});             \
        epoxy_##call arguments, __VA_ARGS__)
#include "call_list.h"
#undef DRAW

static void issue_primitive(const void *unused, GLenum mode)
{
    (void)unused;
    /* Past every interceptor, which would take it for another event. */
    ((PFNGLBEGINPROC)eglGetProcAddress("glBegin"))(mode == HARNESS_OWN_MODE ? primitive.mode : mode);
    glCallList(primitive.list);
    glEnd();
}

/* Nothing can be read or timed between glBegin and glEnd, so that event starts here. */
static void begin_primitive(GLenum mode)
{
    bool is_event = harness_watching && !compiling;
    if (is_event) {
        event_call = "glEnd";
        within_begin = true;
    }
    if (is_event && !harness_events_open())
        return;
    if (is_event && harness_events_will_repeat()) {
        primitive.mode = mode;
        primitive.list = glGenLists(1);
        ((PFNGLNEWLISTPROC)eglGetProcAddress("glNewList"))(primitive.list, GL_COMPILE);
        return;
    }
    if (is_event)
        harness_events_arrive();
    glBegin(mode);
}

static void end_primitive(void)
{
    if (!primitive.list) {
        glEnd();
        return;
    }
    ((PFNGLENDLISTPROC)eglGetProcAddress("glEndList"))();
    arrive_with("glEnd", (Repeat){issue_primitive, NULL, true});
    issue_primitive(NULL, HARNESS_OWN_MODE);
    glDeleteLists(primitive.list, 1);
    primitive.list = 0;
}

/* What such a list draws as it is compiled is no event. */
static void begin_list(GLenum mode)
{
    compiling |= harness_watching;
    if (harness_watching && mode == GL_COMPILE_AND_EXECUTE)
        harness_targets_disturb(NULL, HARNESS_BY_OTHER);
}

INTERCEPTOR(epoxy_glBegin, begin_primitive(mode), GLenum mode)
INTERCEPTOR(epoxy_glEnd, end_primitive(), void)
INTERCEPTOR(epoxy_glNewList, (begin_list(mode), glNewList(list, mode)), GLuint list, GLenum mode)
INTERCEPTOR(epoxy_glEndList, (compiling = false, glEndList()), void)

static HarnessTable intercepted;

void harness_draws_track(void)
{
#define DRAW(call, ...)                                                                                                \
    NAMED_INTERCEPT(draw_##call, epoxy_##call);                                                                        \
    harness_table_get(&intercepted, #call, strlen(#call), 1);
#include "call_list.h"
#undef DRAW
    INTERCEPT(epoxy_glBegin);
    INTERCEPT(epoxy_glEnd);
    INTERCEPT(epoxy_glNewList);
    INTERCEPT(epoxy_glEndList);
}

bool harness_draws_begin_event(const char *call)
{
    bool is_end = !strcmp(call, "glEnd");
    if (compiling || (within_begin && !is_end))
        return false;
    event_call = is_end && !within_begin ? "" : call;
    within_begin = false;
    return true;
}

const char *harness_draws_call(void)
{
    return event_call;
}

/* The glEnd of a display list's glBegin never arrives, since nothing may be asked before it. */
bool harness_draws_is_intercepted(void)
{
    return primitive.list || !*event_call || harness_table_find(&intercepted, event_call, strlen(event_call));
}

bool harness_draws_is_compiling(void)
{
    return compiling;
}

bool harness_draws_can_repeat(void)
{
    return repeat.issue && harness_contexts.current;
}

bool harness_draws_has_mode(void)
{
    return repeat.has_mode;
}

bool harness_draws_calls_lists(void)
{
    return !strncmp(event_call, "glCallList", strlen("glCallList"));
}

static void for_each_matrix(void (*call)(void))
{
    static const GLenum MATRICES[] = {GL_MODELVIEW, GL_PROJECTION, GL_TEXTURE};
    GLenum mode = (GLenum)harness_driver_integer(GL_MATRIX_MODE);
    for (size_t i = 0; i < COUNT_OF(MATRICES); i++) {
        glMatrixMode(MATRICES[i]);
        call();
    }
    glMatrixMode(mode);
}

static void push_matrix(void)
{
    glPushMatrix();
}

static void pop_matrix(void)
{
    glPopMatrix();
}

void harness_draws_repeat(GLenum mode)
{
    /* Vertices change the current attributes and with them the material, and a bitmap moves the raster position. */
    bool is_legacy = epoxy_is_desktop_gl() && harness_contexts_fixed_function(), lists = harness_draws_calls_lists();
    GLuint program = lists ? (GLuint)harness_driver_integer(GL_CURRENT_PROGRAM) : 0;
    if (lists)
        for_each_matrix(push_matrix);
    if (is_legacy)
        glPushAttrib(lists ? GL_ALL_ATTRIB_BITS : GL_CURRENT_BIT | GL_LIGHTING_BIT);
    repeat.issue(repeat.arguments, mode);
    if (is_legacy)
        glPopAttrib();
    if (lists)
        for_each_matrix(pop_matrix);
    if (lists && program != (GLuint)harness_driver_integer(GL_CURRENT_PROGRAM))
        glUseProgram(program);
}
