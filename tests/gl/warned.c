/* One frame with several things that a replay cannot repeat. The program runs as ever, and each is named. */
// warnings: context-busy state-not-read unsupported-call
// picture: differs
// expect: glCreateMemoryObjectsEXT
#include "tests/kit/gl.h"

enum { LIST = 10 };

static KitContext other;

static void setup(void)
{
    other = kit_context_create(kit.context);
}

static void span_swap_with_list(int frame)
{
    kit_make_current(kit.window, other);
    if (frame > 1)
        glEndList();
    glNewList(LIST, GL_COMPILE);
    kit_make_current(kit.window, kit.context);
}

static void use_foreign_memory(void)
{
    GLuint memory = 0;
    ((PFNGLCREATEMEMORYOBJECTSEXTPROC)glXGetProcAddress((const GLubyte *)"glCreateMemoryObjectsEXT"))(1, &memory);
    glGetError();
}

static void draw(int frame)
{
    use_foreign_memory();
    span_swap_with_list(frame);
    glClearColor(0.2F * (float)frame, 0.4F, 0.6F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

KIT_GL_CASE(.setup = setup, .draw = draw)
