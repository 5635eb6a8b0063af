#include "gl/shaders.h"

#include "core/assets.h"
#include "core/manifest.h"
#include "core/stage.h"
#include "gl/contexts.h"
#include "gl/layouts.h"
#include "os/table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ATTACHED = 256 };

/* A shader or a program. The two have one set of numbers. */
typedef struct {
    char *files;   /* that it was made from; null if none is of shaders/ */
    char *failure; /* of its last compile or link, where that could not be judged yet */
} ShaderNote;

static bool failures_are_marked, failure_is_allowed;

static ShaderNote *note_of(GLuint object)
{
    static HarnessTable notes;
    const GLuint key[] = {(GLuint)harness_contexts.current->share_group, object};
    return harness_table_get(&notes, key, sizeof key, sizeof(ShaderNote));
}

static void replace_text(char **text, char *with)
{
    free(*text);
    *text = with;
}

/* Takes `more` over. Either may be null. */
static void append_text(char **text, const char *separator, char *more)
{
    if (more)
        replace_text(text, harness_format("%s%s%s", *text ? *text : "", *text ? separator : "", more));
    free(more);
}

static char *copy_text(const char *text)
{
    return text ? harness_format("%s", text) : NULL;
}

static char *file_of(const void *bytes)
{
    const char *name = harness_assets_shader_name(bytes);
    return name ? harness_format("shaders/%s", name) : NULL;
}

/* The harness's own contexts may have other objects of the same numbers. */
static bool is_in_frame_context(void)
{
    return harness_contexts.current && eglGetCurrentContext() == harness_contexts.current->egl;
}

static bool is_checking(void)
{
    return harness_stage != HARNESS_REPEATING && is_in_frame_context();
}

void allow_failure(void)
{
    failure_is_allowed = true;
}

/* Uses up allow_failure(). */
static bool must_succeed(void)
{
    bool allowed = failure_is_allowed;
    failure_is_allowed = false;
    return !allowed && is_checking();
}

static void stop_with(const char *failure)
{
    if (failure)
        harness_fail("%s", failure);
}

/* A log may quote the shader, so its control characters are kept from the terminal. */
static char *describe_failure(const char *subject, const char *verb, const char *log)
{
    char *text = harness_format("%s: %s %s; mend the shader, or try another driver with --device", subject,
                                (const char *)glGetString(GL_RENDERER), verb);
    for (size_t length; *(log += strspn(log, "\r\n")); log += length) {
        length = strcspn(log, "\r\n");
        append_text(&text, "\nreplay:   ", harness_format("%.*s", (int)length, log));
    }
    for (char *at = text; *at; at++)
        *at = *at == '\n' || (*at >= ' ' && *at <= '~') ? *at : '?';
    return text;
}

/* Null if the object has that status, or is not of that kind. */
static char *failure_of(GLuint object, GLenum status)
{
    const ShaderNote *note = note_of(object);
    bool is_program = status == GL_LINK_STATUS;
    GLint done = GL_TRUE, size = 0;
    if (note->files)
        (is_program ? glGetProgramiv : glGetShaderiv)(object, status, &done);
    if (done)
        return NULL;
    (is_program ? glGetProgramiv : glGetShaderiv)(object, GL_INFO_LOG_LENGTH, &size);
    char *log = harness_allocate((size_t)size + 1);
    (is_program ? glGetProgramInfoLog : glGetShaderInfoLog)(object, size, NULL, log);
    char *failure = describe_failure(note->files, is_program ? "cannot link this" : "cannot compile this", log);
    free(log);
    return failure;
}

static void note_sources(GLuint object, GLsizei count, const GLchar *const *strings)
{
    if (!is_checking())
        return;
    ShaderNote *note = note_of(object);
    replace_text(&note->files, NULL);
    for (GLsizei i = 0; strings && i < count && !note->files; i++)
        note->files = file_of(strings[i]);
}

static void note_binary(GLsizei count, const GLuint *objects, const void *binary)
{
    for (GLsizei i = 0; objects && i < count; i++)
        note_sources(objects[i], 1, &(const GLchar *){binary});
}

static void check_compile(GLuint object)
{
    if (!must_succeed())
        return;
    replace_text(&note_of(object)->failure, failure_of(object, GL_COMPILE_STATUS));
    if (failures_are_marked)
        stop_with(note_of(object)->failure);
}

/* The set-up uses a program, and any call looks a name up in one, only if it had linked. */
static void judge_by_use(GLuint program, bool had_linked)
{
    ShaderNote *note = is_checking() ? note_of(program) : NULL;
    if (!note || !note->failure)
        return;
    if (had_linked)
        stop_with(note->failure);
    fprintf(stderr, "replay: %s\n", note->failure);
    replace_text(&note->failure, NULL);
}

static GLint (*next_uniform_location)(GLuint program, const GLchar *name);
static GLint own_uniform_location(GLuint program, const GLchar *name)
{
    judge_by_use(program, true);
    epoxy_glGetUniformLocation = next_uniform_location;
    GLint location = glGetUniformLocation(program, name);
    next_uniform_location = epoxy_glGetUniformLocation;
    epoxy_glGetUniformLocation = own_uniform_location;
    return location;
}

INTERCEPTOR(epoxy_glUseProgram, judge_by_use(program, harness_stage == HARNESS_SETTING_UP);
            glUseProgram(program), GLuint program)

/* Few frames need this, and the others are spared a call for each glUseProgram. */
static void watch_uses(void)
{
    static bool done;
    if (done)
        return;
    done = true;
    INTERCEPT(epoxy_glUseProgram);
    next_uniform_location = epoxy_glGetUniformLocation;
    epoxy_glGetUniformLocation = own_uniform_location;
}

static void check_link(GLuint program)
{
    if (is_in_frame_context())
        harness_layouts_forget(program);
    if (!must_succeed())
        return;
    GLuint attached[MOST_ATTACHED];
    GLsizei count = 0;
    glGetAttachedShaders(program, MOST_ATTACHED, &count, attached);
    ShaderNote *note = note_of(program);
    replace_text(&note->files, NULL);
    replace_text(&note->failure, NULL);
    for (GLsizei i = 0; i < count; i++) {
        append_text(&note->files, ", ", copy_text(note_of(attached[i])->files));
        append_text(&note->failure, "\nreplay: ", copy_text(note_of(attached[i])->failure));
    }
    if (!note->failure)
        note->failure = failure_of(program, GL_LINK_STATUS);
    if (failures_are_marked)
        stop_with(note->failure);
    else if (note->failure)
        watch_uses();
}

/* A set-up has only the assembly that the driver had accepted. */
static void check_assembly(const void *text)
{
    char *file = must_succeed() && !harness_driver_integer(GL_LIST_INDEX) ? file_of(text) : NULL;
    if (file && harness_driver_integer(GL_PROGRAM_ERROR_POSITION_ARB) != -1) {
        const char *log = (const char *)glGetString(GL_PROGRAM_ERROR_STRING_ARB);
        char *failure = describe_failure(file, "cannot assemble this", log ? log : "");
        if (failures_are_marked || harness_stage == HARNESS_SETTING_UP)
            stop_with(failure);
        fprintf(stderr, "replay: %s\n", failure);
        free(failure);
    }
    free(file);
}

void check_pipeline(GLuint pipeline)
{
    GLint valid = GL_TRUE, size = 0;
    if (is_checking()) {
        glValidateProgramPipeline(pipeline);
        glGetProgramPipelineiv(pipeline, GL_VALIDATE_STATUS, &valid);
    }
    char *files = NULL;
    for (size_t i = 0; !valid && i < HARNESS_STAGES; i++) {
        GLint program = 0;
        glGetProgramPipelineiv(pipeline, harness_driver_stages[i], &program);
        append_text(&files, ", ", copy_text(note_of((GLuint)program)->files));
    }
    if (!files)
        return;
    glGetProgramPipelineiv(pipeline, GL_INFO_LOG_LENGTH, &size);
    char *log = harness_allocate((size_t)size + 1);
    glGetProgramPipelineInfoLog(pipeline, size, NULL, log);
    stop_with(describe_failure(files, "cannot use these in one pipeline", log));
}

/* clang-format off */
#define EACH_CHECKED(ROW) \
    ROW(glShaderSource, (a, b, c, d), note_sources(a, b, c), GLuint a, GLsizei b, const GLchar *const *c, const GLint *d) \
    ROW(glShaderSourceARB, (a, b, c, d), note_sources(a, b, c), GLhandleARB a, GLsizei b, const GLchar **c, const GLint *d) \
    ROW(glShaderBinary, (a, b, c, d, e), note_binary(a, b, d), GLsizei a, const GLuint *b, GLenum c, const void *d, GLsizei e) \
    ROW(glCompileShader, (a), check_compile(a), GLuint a) \
    ROW(glCompileShaderARB, (a), check_compile(a), GLhandleARB a) \
    ROW(glCompileShaderIncludeARB, (a, b, c, d), check_compile(a), GLuint a, GLsizei b, const GLchar *const *c, const GLint *d) \
    ROW(glSpecializeShader, (a, b, c, d, e), check_compile(a), \
        GLuint a, const GLchar *b, GLuint c, const GLuint *d, const GLuint *e) \
    ROW(glSpecializeShaderARB, (a, b, c, d, e), check_compile(a), \
        GLuint a, const GLchar *b, GLuint c, const GLuint *d, const GLuint *e) \
    ROW(glLinkProgram, (a), check_link(a), GLuint a) \
    ROW(glLinkProgramARB, (a), check_link(a), GLhandleARB a) \
    ROW(glProgramStringARB, (a, b, c, d), check_assembly(d), GLenum a, GLenum b, GLsizei c, const void *d) \
    ROW(glNamedProgramStringEXT, (a, b, c, d, e), check_assembly(e), GLuint a, GLenum b, GLenum c, GLsizei d, const void *e)
/* clang-format on */

#define CHECKED(call, arguments, check, ...) INTERCEPTOR(epoxy_##call, epoxy_##call arguments; check, __VA_ARGS__)
#define INSTALL_CHECK(call, ...) INTERCEPT(epoxy_##call);

EACH_CHECKED(CHECKED)

void harness_shaders_track(void)
{
    char *marked = harness_manifest_find("failures_marked", "failures_marked");
    failures_are_marked = marked && !strcmp(marked, "true");
    free(marked);
    EACH_CHECKED(INSTALL_CHECK)
}
