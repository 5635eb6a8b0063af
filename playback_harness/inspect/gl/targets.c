#include "inspect/gl/targets.h"

#include "core/api.h"
#include "inspect/actions.h"
#include "inspect/api.h"

#include <string.h>

static const char *event_call = "";
static bool compiling, within_begin;
static HarnessSurface named_target;
static HarnessLook waiting_look; /* from before a call whose arguments had yet to be seen */

static GLint attachment_value(GLenum point, GLenum name)
{
    GLint value = 0;
    GLenum target = epoxy_gl_version() >= 30 ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
    if (epoxy_gl_version() < 20 && !epoxy_is_desktop_gl())
        glGetFramebufferAttachmentParameterivOES(target, point, name, &value);
    else
        glGetFramebufferAttachmentParameteriv(target, point, name, &value);
    return value;
}

static HarnessSurface attached_at(GLenum point)
{
    GLint type = attachment_value(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    GLuint object = type ? (GLuint)attachment_value(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
    if (type != GL_TEXTURE)
        return (HarnessSurface){.renderbuffer = object};
    GLint face = attachment_value(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    return (HarnessSurface){
        .texture = object,
        .level = attachment_value(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
        .layer = face ? face - GL_TEXTURE_CUBE_MAP_POSITIVE_X
                      : attachment_value(point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER),
    };
}

/* The colour attachment of the first draw buffer from this one on, or else the depth attachment. */
static HarnessSurface drawn_to(GLint first_buffer)
{
    if (!harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        return (HarnessSurface){.window = harness_contexts.draw};
    GLint buffers = harness_driver_integer(GL_MAX_DRAW_BUFFERS);
    for (GLint i = first_buffer; i < buffers || i == 0; i++) {
        GLenum point = buffers ? (GLenum)harness_driver_integer(GL_DRAW_BUFFER0 + (GLenum)i) : GL_COLOR_ATTACHMENT0;
        HarnessSurface surface = point ? attached_at(point) : (HarnessSurface){0};
        if (surface.texture || surface.renderbuffer)
            return surface;
    }
    return attached_at(GL_DEPTH_ATTACHMENT);
}

static HarnessSurface in_framebuffer(GLuint framebuffer, GLenum buffer, GLint draw_buffer)
{
    GLuint bound = (GLuint)harness_driver_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    HarnessSurface surface = drawn_to(buffer == GL_COLOR ? draw_buffer : 0);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, bound);
    return surface;
}

static HarnessSurface in_bound_framebuffer(GLenum buffer, GLint draw_buffer)
{
    return drawn_to(buffer == GL_COLOR ? draw_buffer : 0);
}

static HarnessSurface in_texture(GLuint texture, GLint level, GLint layer)
{
    return (HarnessSurface){.texture = texture, .level = level, .layer = layer};
}

static HarnessSurface in_object(GLenum target, GLuint object, GLint level, GLint layer)
{
    return target == GL_RENDERBUFFER ? (HarnessSurface){.renderbuffer = object} : in_texture(object, level, layer);
}

static HarnessSurface in_bound_texture(GLenum target, GLint level, GLint layer)
{
    static const GLenum BINDINGS[][2] = {
        {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
        {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
        {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
        {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
        {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
        {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
        {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    };
    for (size_t i = 0; i < sizeof BINDINGS / sizeof *BINDINGS; i++)
        if (target == BINDINGS[i][0])
            return in_texture((GLuint)harness_driver_integer(BINDINGS[i][1]), level, layer);
    return in_texture((GLuint)harness_driver_integer(GL_TEXTURE_BINDING_CUBE_MAP), level,
                      (GLint)(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X));
}

static HarnessSurface written_by_shader(void)
{
    for (GLuint unit = 0, units = (GLuint)harness_driver_integer(GL_MAX_IMAGE_UNITS); unit < units; unit++) {
        GLint texture = 0, access = 0, level = 0, layer = 0;
        glGetIntegeri_v(GL_IMAGE_BINDING_NAME, unit, &texture);
        glGetIntegeri_v(GL_IMAGE_BINDING_ACCESS, unit, &access);
        glGetIntegeri_v(GL_IMAGE_BINDING_LEVEL, unit, &level);
        glGetIntegeri_v(GL_IMAGE_BINDING_LAYER, unit, &layer);
        if (texture && access != GL_READ_ONLY)
            return in_texture((GLuint)texture, level, layer);
    }
    return (HarnessSurface){0};
}

static void answer(const HarnessLook *look)
{
    HarnessSurface target = harness_targets_current();
    HarnessRawImage raw = {0};
    bool read = false;
    if (target.window || target.renderbuffer || target.texture) {
        /* Mesa's software drivers copy a whole window each time that its context is left. */
        bool in_place = harness_pixels_can_read_in_place(&target);
        if (!in_place)
            harness_contexts_enter_reader(harness_contexts.current, target.window);
        read = harness_pixels_read_raw(&target, look->one_pixel ? &(HarnessTexel){look->x, look->y} : NULL, &raw);
        if (!in_place)
            harness_contexts_leave_reader();
    }
    if (!read || raw.image.texels)
        harness_history_take_target(look, read ? &raw : NULL);
}

static void name_target(HarnessSurface target)
{
    named_target = target;
    if (waiting_look.event)
        answer(&waiting_look);
    waiting_look.event = 0;
}

/* clang-format off */
#define NAMING(ROW)                                                                                                     \
    ROW(glCopyTexImage2D, in_bound_texture(a, b, 0), (a, b, c, d, e, f, g, h),                                         \
        GLenum a, GLint b, GLenum c, GLint d, GLint e, GLsizei f, GLsizei g, GLint h)                                  \
    ROW(glCopyTexSubImage2D, in_bound_texture(a, b, 0), (a, b, c, d, e, f, g, h),                                      \
        GLenum a, GLint b, GLint c, GLint d, GLint e, GLint f, GLsizei g, GLsizei h)                                   \
    ROW(glCopyTexSubImage3D, in_bound_texture(a, b, e), (a, b, c, d, e, f, g, h, i),                                   \
        GLenum a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLsizei h, GLsizei i)                          \
    ROW(glCopyTextureSubImage2D, in_texture(a, b, 0), (a, b, c, d, e, f, g, h),                                        \
        GLuint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLsizei g, GLsizei h)                                   \
    ROW(glCopyTextureSubImage3D, in_texture(a, b, e), (a, b, c, d, e, f, g, h, i),                                     \
        GLuint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLsizei h, GLsizei i)                          \
    ROW(glCopyImageSubData, in_object(h, g, i, l), (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o),                      \
        GLuint a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLuint g, GLenum h, GLint i, GLint j, GLint k,         \
        GLint l, GLsizei m, GLsizei n, GLsizei o)                                                                      \
    ROW(glClearTexImage, in_texture(a, b, 0), (a, b, c, d, e), GLuint a, GLint b, GLenum c, GLenum d, const void *e)   \
    ROW(glClearTexSubImage, in_texture(a, b, e), (a, b, c, d, e, f, g, h, i, j, k),                                    \
        GLuint a, GLint b, GLint c, GLint d, GLint e, GLsizei f, GLsizei g, GLsizei h, GLenum i, GLenum j,             \
        const void *k)                                                                                                 \
    ROW(glBlitNamedFramebuffer, in_framebuffer(b, GL_COLOR, 0), (a, b, c, d, e, f, g, h, i, j, k, l),                  \
        GLuint a, GLuint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLint i, GLint j, GLbitfield k,      \
        GLenum l)                                                                                                      \
    ROW(glClearBufferfv, in_bound_framebuffer(a, b), (a, b, c), GLenum a, GLint b, const GLfloat *c)                   \
    ROW(glClearBufferiv, in_bound_framebuffer(a, b), (a, b, c), GLenum a, GLint b, const GLint *c)                     \
    ROW(glClearBufferuiv, in_bound_framebuffer(a, b), (a, b, c), GLenum a, GLint b, const GLuint *c)                   \
    ROW(glClearNamedFramebufferfv, in_framebuffer(a, b, c), (a, b, c, d), GLuint a, GLenum b, GLint c,                 \
        const GLfloat *d)                                                                                              \
    ROW(glClearNamedFramebufferiv, in_framebuffer(a, b, c), (a, b, c, d), GLuint a, GLenum b, GLint c, const GLint *d) \
    ROW(glClearNamedFramebufferuiv, in_framebuffer(a, b, c), (a, b, c, d), GLuint a, GLenum b, GLint c,                \
        const GLuint *d)                                                                                               \
    ROW(glClearNamedFramebufferfi, in_framebuffer(a, b, c), (a, b, c, d, e), GLuint a, GLenum b, GLint c, GLfloat d,   \
        GLint e)
/* clang-format on */

#define DEFINE(call, target, arguments, ...)                                                                           \
    INTERCEPTOR(epoxy_##call, (harness_watching ? name_target(target) : (void)0, epoxy_##call arguments), __VA_ARGS__)
#define INSTALL(call, ...) INTERCEPT(epoxy_##call);
#define NAME(call, ...) #call,

NAMING(DEFINE)
INTERCEPTOR(epoxy_glNewList, (compiling |= harness_watching, glNewList(list, mode)), GLuint list, GLenum mode)
INTERCEPTOR(epoxy_glEndList, (compiling = false, glEndList()), void)

void harness_targets_track(void)
{
    NAMING(INSTALL)
    INTERCEPT(epoxy_glNewList);
    INTERCEPT(epoxy_glEndList);
}

bool harness_targets_begin_primitive(void)
{
    if (compiling)
        return false;
    event_call = "glEnd";
    within_begin = true;
    return true;
}

static bool names_its_target(const char *call)
{
    static const char *const NAMES[] = {NAMING(NAME)};
    for (size_t i = 0; i < sizeof NAMES / sizeof *NAMES; i++)
        if (!strcmp(call, NAMES[i]))
            return true;
    return false;
}

bool harness_api_is_event(const char *call, void *stream)
{
    (void)stream;
    bool is_end = !strcmp(call, "glEnd");
    if (compiling || (within_begin && !is_end))
        return false;
    /* The glBegin of this one was in a display list. */
    event_call = is_end && !within_begin ? "" : call;
    within_begin = false;
    named_target = (HarnessSurface){0};
    return true;
}

HarnessSurface harness_targets_current(void)
{
    if (names_its_target(event_call) || !harness_contexts.current)
        return named_target;
    HarnessWrites writes = *event_call ? harness_actions_writes(event_call) : HARNESS_WRITES_FRAMEBUFFER;
    if (writes == HARNESS_WRITES_STORAGE)
        return written_by_shader();
    return writes == HARNESS_WRITES_FRAMEBUFFER ? drawn_to(0) : (HarnessSurface){0};
}

bool harness_api_can_look(void)
{
    return true;
}

void harness_api_look(const HarnessLook *look)
{
    if (look->before && names_its_target(event_call))
        waiting_look = *look;
    else if (!look->before || *event_call)
        answer(look);
}

void harness_api_deliver(void)
{
    harness_api_wait();
}
