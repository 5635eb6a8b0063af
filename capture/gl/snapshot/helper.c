#include "capture/gl/snapshot/helper.h"

#include "capture/core/spool_writer.h"

#include <string.h>

typedef struct GlHelper {
    void *kept; /* the last helper that attached renderbuffers, or null */
} GlHelper;

static void destroy_kept(GlContext *context)
{
    if (context->helper->kept)
        context->platform->destroy(context, context->helper->kept);
    context->helper->kept = NULL;
}

const GlContextPart gl_helper_part = GL_PART(GlContext, helper, destroy_kept);

static bool enter(GlReader *reader, GlContext *context, const GlWindow *window, bool tries_desktop)
{
    const GlPlatform *platform = context->platform;
    *reader = (GlReader){.context = context};
    if (context->destroyed) {
        spool_abandon("the program has destroyed the OpenGL context that it draws with, so it cannot be read back");
        return false;
    }
    /* The helper sees only what has been carried out. */
    glFinish();
    const GlWindow *draw = window ? window : context->draw;
    for (int desktop = tries_desktop; desktop >= (context->flavour & ON_DESKTOP ? 1 : 0); desktop--) {
        void *helper = platform->create(context, desktop);
        if (helper && platform->bind(context, helper, draw, draw)) {
            *reader = (GlReader){.context = context, .helper = helper, .desktop = desktop};
            if (desktop)
                glClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
            return true;
        }
        if (helper)
            platform->destroy(context, helper);
    }
    gl_context_rebind(context);
    spool_abandon("the driver gives no second OpenGL context to read the program's objects with; try another driver");
    return false;
}

bool gl_helper_enter(GlReader *reader, GlContext *context, const GlWindow *window)
{
    return enter(reader, context, window, true);
}

bool gl_helper_enter_alike(GlReader *reader, GlContext *context)
{
    return enter(reader, context, NULL, context->flavour & ON_DESKTOP);
}

/* Releasing a context flushes it, and Mesa would then show a front buffer again merely because it was read. So the
 * helper is released with a framebuffer bound. Mesa shares the names of framebuffers, so there that one would stay
 * among the program's. On other drivers its name may be that of the program's own, which the label tells apart. */
static void release(const GlContext *context)
{
    static const char ours[] = "frame2c helper";
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, ours);
    gl_context_rebind(context);
    char label[sizeof ours + 1] = "";
    if (glIsFramebuffer(framebuffer))
        glGetObjectLabel(GL_FRAMEBUFFER, framebuffer, sizeof label, NULL, label);
    if (strcmp(label, ours) == 0)
        glDeleteFramebuffers(1, &framebuffer);
}

void gl_helper_leave(GlReader *reader)
{
    GlContext *context = reader->context;
    for (size_t i = 0; i < COUNT_OF(reader->programs); i++)
        if (reader->programs[i])
            glDeleteProgram(reader->programs[i]);
    release(context);
    /* In Mesa a renderbuffer points to the last context that attached it, and giving it new storage follows that
     * pointer. So a helper that has read some must live until another has. */
    if (reader->has_attached) {
        destroy_kept(context);
        context->helper->kept = reader->helper;
    } else {
        context->platform->destroy(context, reader->helper);
    }
    *reader = (GlReader){.context = reader->context, .desktop = context->flavour & ON_DESKTOP};
}
