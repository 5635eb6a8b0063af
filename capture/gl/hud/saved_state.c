#include "capture/gl/hud/saved_state.h"

#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/track/objects.h"

typedef struct Switch {
    GLenum name;
    bool is_per_viewport;
    GlFlavour starts_on;
} Switch;

static const Switch switches[] = {
    {.name = GL_SCISSOR_TEST, .is_per_viewport = true},
    {.name = GL_SCISSOR_TEST_EXCLUSIVE_NV, .is_per_viewport = true},
    {.name = GL_RASTERIZER_DISCARD},
    {.name = GL_FRAMEBUFFER_SRGB, .starts_on = ON_ES},
    {.name = GL_HISTOGRAM},
    {.name = GL_MINMAX},
};

static const struct {
    GLenum name;
    GLint initial;
} stores[GL_SAVED_STORES] = {
    {GL_UNPACK_ALIGNMENT, 4}, {GL_UNPACK_ROW_LENGTH, 0}, {GL_UNPACK_SKIP_PIXELS, 0}, {GL_UNPACK_SKIP_ROWS, 0}};

GlOptionalState gl_saved_state_probe(void)
{
    GlOptionalState optional = {.has_viewport_array = gl_get_supports(GL_MAX_VIEWPORTS),
                                .has_window_rectangles = gl_get_supports(GL_NUM_WINDOW_RECTANGLES_EXT)};
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        gl_errors_clear();
        glIsEnabled(switches[i].name);
        optional.switches |= (glGetError() == GL_NO_ERROR) << i;
    }
    return optional;
}

/* If another context has deleted what is bound, the binding is all that keeps it, and its name no longer leads to it.
 */
static bool save_binding(GlContext *context, GLenum binding, uint32_t object_class, GLuint *name)
{
    *name = (GLuint)gl_get_integer(binding);
    if (!*name || !context->group->shared)
        return true;
    const GlObject *object = gl_objects_find(context, object_class, *name);
    return object && !gl_objects_may_be_stale(context, object);
}

static bool save_for_showing(GlSavedState *saved, GlContext *context)
{
    /* These clip a copy to a framebuffer object, though none to the window. */
    if (saved->optional.has_window_rectangles && (gl_get_integer(GL_NUM_WINDOW_RECTANGLES_EXT) ||
                                                  gl_get_integer(GL_WINDOW_RECTANGLE_MODE_EXT) != GL_EXCLUSIVE_EXT))
        return false;
    for (size_t i = 0; i < GL_SAVED_STORES; i++)
        saved->stores[i] = gl_get_integer(stores[i].name);
    saved->renderbuffer = (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING);
    return save_binding(context, GL_TEXTURE_BINDING_2D, CLASS_texture, &saved->texture) &&
           save_binding(context, GL_PIXEL_UNPACK_BUFFER_BINDING, CLASS_buffer, &saved->unpack_buffer);
}

static void save_window_and_switches(GlSavedState *saved, const GlContext *context)
{
    saved->read_buffer = (GLenum)gl_get_integer(GL_READ_BUFFER);
    saved->draw_buffers[0] = (GLenum)gl_get_integer(GL_DRAW_BUFFER0);
    /* GL_BACK is never one of several. */
    for (GLenum i = 1; saved->draw_buffers[0] != GL_BACK && i < GL_WINDOW_COLOUR_BUFFERS; i++)
        saved->draw_buffers[i] = (GLenum)gl_get_integer(GL_DRAW_BUFFER0 + i);
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (saved->optional.switches >> i & 1)
            saved->flipped |= (!glIsEnabled(switches[i].name) != !(switches[i].starts_on & context->flavour)) << i;
}

static void set_draw_buffers(const GlContext *context, const GLenum *buffers)
{
    GLsizei count = GL_WINDOW_COLOUR_BUFFERS;
    while (count > 1 && buffers[count - 1] == GL_NONE)
        count--;
    if (count == 1 && (context->flavour & ON_DESKTOP))
        glDrawBuffer(buffers[0]);
    else
        glDrawBuffers(count, buffers);
}

/* A copy heeds the first viewport's switch alone, and the others may differ from it. */
static void set_switch(const GlSavedState *saved, const Switch *which, bool on)
{
    bool is_indexed = which->is_per_viewport && saved->optional.has_viewport_array;
    if (is_indexed && on)
        glEnablei(which->name, 0);
    else if (is_indexed)
        glDisablei(which->name, 0);
    else if (on)
        glEnable(which->name);
    else
        glDisable(which->name);
}

/* Sets what differs from its initial value to that, or back. The window must be bound. */
static void set_state(const GlSavedState *saved, const GlContext *context, bool to_initial)
{
    if (saved->read_buffer != GL_BACK)
        glReadBuffer(to_initial ? GL_BACK : saved->read_buffer);
    if (saved->draw_buffers[0] != GL_BACK)
        set_draw_buffers(context, to_initial ? (GLenum[GL_WINDOW_COLOUR_BUFFERS]){GL_BACK} : saved->draw_buffers);
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (saved->flipped >> i & 1)
            set_switch(saved, &switches[i], to_initial == !!(switches[i].starts_on & context->flavour));
    for (size_t i = 0; saved->shows && i < GL_SAVED_STORES; i++)
        if (saved->stores[i] != stores[i].initial)
            glPixelStorei(stores[i].name, to_initial ? stores[i].initial : saved->stores[i]);
    if (saved->unpack_buffer)
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, to_initial ? 0 : saved->unpack_buffer);
}

bool gl_saved_state_begin(GlSavedState *saved, GlContext *context, GlOptionalState optional, bool shows)
{
    *saved = (GlSavedState){.optional = optional,
                            .shows = shows,
                            .draw_framebuffer = (GLuint)gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING),
                            .read_framebuffer = (GLuint)gl_get_integer(GL_READ_FRAMEBUFFER_BINDING)};
    if (shows && !save_for_showing(saved, context))
        return false;
    /* Some states, such as pixel local storage, forbid any change of framebuffer. */
    gl_errors_clear();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (glGetError() != GL_NO_ERROR)
        return false;
    save_window_and_switches(saved, context);
    set_state(saved, context, true);
    return true;
}

void gl_saved_state_end(const GlSavedState *saved, const GlContext *context)
{
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    set_state(saved, context, false);
    gl_context_notice_resize();
    if (saved->draw_framebuffer)
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, saved->draw_framebuffer);
    if (saved->read_framebuffer)
        glBindFramebuffer(GL_READ_FRAMEBUFFER, saved->read_framebuffer);
    if (saved->shows)
        glBindTexture(GL_TEXTURE_2D, saved->texture);
    if (saved->shows && (GLuint)gl_get_integer(GL_RENDERBUFFER_BINDING) != saved->renderbuffer)
        glBindRenderbuffer(GL_RENDERBUFFER, saved->renderbuffer);
}
