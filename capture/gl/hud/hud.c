#include "capture/gl/hud/hud.h"

#include "capture/core/hud.h"
#include "capture/core/session.h"
#include "capture/gl/driver/get.h"
#include "capture/os/float_mode.h"

#include <stdlib.h>

typedef struct GlHud {
    Hud shared;
    HudArea area;
    bool is_shown;
    bool draws_elsewhere; /* since it was shown, the context has been seen to draw to a framebuffer object */
    uint32_t *pixels;     /* null until the first present */
    void *handle;         /* of its context; null if there can be no HUD */
    bool desktop;
    GLuint panel, covered; /* framebuffers */
} GlHud;

static void finish(GlContext *context)
{
    if (context->hud->handle)
        context->platform->destroy(context, context->hud->handle);
    free(context->hud->pixels);
}

const GlContextPart gl_hud_part = GL_PART(GlContext, hud, finish);

static void create(GlHud *hud, const GlContext *context)
{
    hud->pixels = calloc(HUD_MOST_HEIGHT, HUD_MOST_WIDTH * sizeof *hud->pixels);
    if (!hud->pixels)
        return;
    GlContext unshared = *context;
    unshared.handle = NULL;
    /* Desktop OpenGL if the driver has it, since ES cannot copy into a multisampled window. */
    hud->handle = context->platform->create(&unshared, true);
    hud->desktop = hud->handle != NULL;
    if (!hud->handle && context->flavour == ON_ES)
        hud->handle = context->platform->create(&unshared, false);
}

static GLint window_attribute(const GlHud *hud, GLenum name)
{
    GLint value = 0;
    glGetFramebufferAttachmentParameteriv(GL_DRAW_FRAMEBUFFER, hud->desktop ? GL_BACK_LEFT : GL_BACK, name, &value);
    return value;
}

/* A format that holds each of the window's values exactly. */
static GLenum covered_format(const GlHud *hud)
{
    if (window_attribute(hud, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
        return GL_RGBA16F;
    if (window_attribute(hud, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE) > 8)
        return GL_RGB10_A2;
    return window_attribute(hud, GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB ? GL_SRGB8_ALPHA8 : GL_RGBA8;
}

static GLuint bind_new_framebuffer(void)
{
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static bool create_framebuffers(GlHud *hud)
{
    GLint samples = gl_get_integer(GL_SAMPLES);
    if (gl_get_integer(GL_MAJOR_VERSION) < 3 || (samples && !hud->desktop))
        return false;
    GLenum format = covered_format(hud);

    GLuint renderbuffer = 0, texture = 0;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, HUD_MOST_WIDTH, HUD_MOST_HEIGHT);
    hud->covered = bind_new_framebuffer();
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    bool can_restore =
        glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE && gl_get_integer(GL_SAMPLES) == samples;

    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format == GL_SRGB8_ALPHA8 ? GL_SRGB8_ALPHA8 : GL_RGBA8, HUD_MOST_WIDTH,
                 HUD_MOST_HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    hud->panel = bind_new_framebuffer();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    return can_restore && glGetError() == GL_NO_ERROR;
}

/* The window is framebuffer 0; ours hold the area in their corner. */
static void copy(GLuint from, GLuint to, HudArea area)
{
    GLint x = (GLint)area.x, y = (GLint)area.y, width = (GLint)area.width, height = (GLint)area.height;
    GLint from_x = from ? 0 : x, from_y = from ? 0 : y, to_x = to ? 0 : x, to_y = to ? 0 : y;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(from_x, from_y, from_x + width, from_y + height, to_x, to_y, to_x + width, to_y + height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

/* A context may have been made not to flush when it is released. */
static bool switch_to(const GlContext *context, void *handle, const GlWindow *read)
{
    glFlush();
    return context->platform->bind(context, handle, context->draw, read);
}

/* What has been destroyed while current would end for good if it were released. */
static bool can_show(const GlContext *context)
{
    bool is_destroyed = context->destroyed || context->draw->destroyed || (context->read && context->read->destroyed);
    return !is_destroyed && !context->draw->offscreen && !context->single_buffered && !context->in_primitive;
}

static bool measure(GlWindow *window)
{
    return window->platform->measure(window, &window->hud_size[0], &window->hud_size[1]);
}

bool gl_hud_show(GlContext *context)
{
    gl_hud_hide(context);
    HudStatus status;
    if (!session_hud_status(&status) || !can_show(context))
        return false;
    GlHud *hud = context->hud;
    if (!hud->pixels)
        create(hud, context);
    const int *size = context->draw->hud_size, width = size[0], height = size[1];
    /* If the window was resized while the frame was drawn, binding to it would replace the picture with a blank. */
    if (!hud->handle || !measure(context->draw) || (width && (width != size[0] || height != size[1])))
        return false;
    HudTarget target = {.width = size[0], .height = size[1], .layout = HUD_RGBA8, .bottom_up = true};
    hud->area = hud_paint(&hud->shared, &status, target, hud->pixels);
    if (!hud->area.width)
        return false;

    bool shown = switch_to(context, hud->handle, context->draw) && (hud->panel || create_framebuffers(hud));
    if (shown) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, (GLsizei)hud->area.width, (GLsizei)hud->area.height, GL_RGBA,
                        GL_UNSIGNED_BYTE, hud->pixels);
        copy(0, hud->covered, hud->area);
        copy(hud->panel, 0, hud->area);
    }
    switch_to(context, context->handle, context->read);
    if (!shown) {
        context->platform->destroy(context, hud->handle);
        hud->handle = NULL;
    }
    hud->is_shown = shown;
    hud->draws_elsewhere = false;
    return shown;
}

bool gl_hud_is_shown(const GlContext *context)
{
    return context->hud->is_shown;
}

/* A query stalls a driver that has a thread of its own, so the answer is kept for the draws that follow. */
bool gl_hud_may_be_reached(const GlCall *call)
{
    const GlContext *context = call->context;
    GlHud *hud = context->hud;
    bool only_draws =
        (call->command->traits & (TRAIT_draws | TRAIT_reads_framebuffer)) == TRAIT_draws || call->id == CMD_glBegin;
    if (!hud->is_shown || !only_draws)
        return hud->is_shown;
    if (!hud->draws_elsewhere && !context->in_primitive && gl_context_has(context, 30, 20))
        hud->draws_elsewhere = gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING) != 0;
    return !hud->draws_elsewhere;
}

/* Binding another framebuffer object cannot lead back to the window, even if it fails. */
void gl_hud_note_retargeting(const GlCall *call)
{
    if (!gl_call_number(call, FIELD_framebuffer))
        call->context->hud->draws_elsewhere = false;
}

bool gl_hud_hide_and_stay(GlContext *context)
{
    GlHud *hud = context->hud;
    bool shown = context->hud->is_shown;
    context->hud->is_shown = false;
    if (!shown || !context->draw || !can_show(context) || !measure(context->draw))
        return false;
    if (switch_to(context, hud->handle, context->draw))
        copy(hud->covered, 0, hud->area);
    glFlush();
    return true;
}

void gl_hud_hide(GlContext *context)
{
    float_mode_enter();
    if (gl_hud_hide_and_stay(context))
        gl_context_rebind(context);
    float_mode_leave();
}
