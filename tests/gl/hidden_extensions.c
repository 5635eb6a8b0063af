/* The driver has an extension that no registry knows and, on the desktop, one that cannot be replayed. Every way of
 * listing extensions must agree, whatever is hidden. hidden_extensions.sh compares the lists that this writes. */
// variants: compat egl+core egl+es
// reject: require\(.*(sparse|next_year)
#include "tests/kit/gl.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { UNTOUCHED = -7 };

static void check(bool holds, const char *claim)
{
    if (holds)
        return;
    fprintf(stderr, "not so: %s\n", claim);
    exit(EXIT_FAILURE);
}

static bool has_indices(void)
{
    return epoxy_gl_version() >= 30;
}

static GLint count_extensions(void)
{
    GLint count = 0;
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    return count;
}

static void check_counts(GLint count)
{
    GLint64 wide = 0;
    GLfloat single = 0;
    GLdouble twice = count;
    GLboolean any = GL_FALSE;
    glGetInteger64v(GL_NUM_EXTENSIONS, &wide);
    glGetFloatv(GL_NUM_EXTENSIONS, &single);
    glGetBooleanv(GL_NUM_EXTENSIONS, &any);
    if (epoxy_is_desktop_gl())
        glGetDoublev(GL_NUM_EXTENSIONS, &twice);
    check(wide == count && single == (GLfloat)count && twice == count && any, "every glGet gives one count");
    check(glGetError() == GL_NO_ERROR, "counting raises no error");
}

static void check_errors(GLint count)
{
    const GLuint past[] = {(GLuint)count, (GLuint)count + 1, (GLuint)count + 1000, UINT32_MAX};
    for (size_t i = 0; i < sizeof past / sizeof *past; i++)
        check(!glGetStringi(GL_EXTENSIONS, past[i]) && glGetError() == GL_INVALID_VALUE, "an index past the end fails");
    if (kit.options.profile == KIT_CORE)
        check(!glGetString(GL_EXTENSIONS) && glGetError() == GL_INVALID_ENUM, "the core profile has no single string");
    if (kit.options.profile != KIT_COMPAT || glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return;
    GLint output = UNTOUCHED;
    glBegin(GL_POINTS);
    glGetIntegerv(GL_NUM_EXTENSIONS, &output);
    const GLubyte *string = glGetString(GL_EXTENSIONS);
    glEnd();
    check(output == UNTOUCHED && !string && glGetError() == GL_INVALID_OPERATION, "a query fails within glBegin");
}

static int count_words(const char *list, const char *only)
{
    int count = 0;
    for (size_t length; *(list += strspn(list, " ")); list += length) {
        length = strcspn(list, " ");
        count += !only || (strlen(only) == length && strncmp(list, only, length) == 0);
    }
    return count;
}

static void check_lists(void)
{
    if (!has_indices())
        return;
    GLint count = count_extensions();
    check_counts(count);
    check_errors(count);
    const char *list = kit.options.profile == KIT_CORE ? NULL : (const char *)glGetString(GL_EXTENSIONS);
    check(!list || list == (const char *)glGetString(GL_EXTENSIONS), "the string stays where it is");
    check(!list || count_words(list, NULL) == count, "the string has as many names as there are indices");
    for (GLint i = 0; i < count; i++) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i);
        check(name && (!list || count_words(list, name) == 1), "each index has a name of the string");
    }
}

static void write_list(const char *path)
{
    FILE *file = fopen(path, "w");
    check(file != NULL, "the list can be written");
    for (GLint i = 0, count = has_indices() ? count_extensions() : 0; i < count; i++)
        fprintf(file, "%s ", glGetStringi(GL_EXTENSIONS, (GLuint)i));
    if (!has_indices())
        fputs((const char *)glGetString(GL_EXTENSIONS), file);
    fclose(file);
}

static void *check_on_thread(void *context)
{
    kit_make_current((KitWindow){0}, context);
    check_lists();
    kit_make_current((KitWindow){0}, NULL);
    return NULL;
}

static void check_two_threads(void)
{
    KitContext other = kit_context_create(NULL);
    pthread_t thread;
    check(pthread_create(&thread, NULL, check_on_thread, other) == 0, "a thread starts");
    check_lists();
    pthread_join(thread, NULL);
    kit_context_destroy(other);
}

static void setup(void)
{
    const char *path = getenv("EXTENSION_LIST");
    if (path)
        write_list(path);
    if (has_indices())
        check_two_threads();
    /* A loader fetches every function. Only a call is asking for the extension. */
    PFNGLBUFFERPAGECOMMITMENTARBPROC commit =
        (PFNGLBUFFERPAGECOMMITMENTARBPROC)eglGetProcAddress("glBufferPageCommitmentARB");
    for (int i = 0; i < 2 && getenv("USE_HIDDEN"); i++) {
        commit(GL_ARRAY_BUFFER, 0, 0, GL_TRUE);
        check(glGetError() != GL_NO_ERROR, "the call reaches the driver, which finds no buffer");
    }
}

static void draw(int frame)
{
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    check_lists();
    glEnable(GL_SCISSOR_TEST);
    glScissor(8, 8, 8 * frame, 16);
    glClearColor(1, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

int main(int argc, char **argv)
{
    setenv("MESA_EXTENSION_OVERRIDE", "+GL_TEST_from_next_year +GL_ARB_sparse_buffer", 1);
    return kit_gl_main(argc, argv, (KitCase){.setup = setup, .draw = draw});
}
