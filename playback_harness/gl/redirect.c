#include "gl/redirect.h"

#include <stdio.h>

enum { MOST_DRAW_BUFFERS = 32 };

static HarnessRedirection windows; /* of the current context; zero while commands are left alone */
static HarnessRedirection *current;
static HarnessWindowImages *read_images;

static GLuint to_draw(GLuint framebuffer)
{
    return framebuffer ? framebuffer : windows.draw;
}

static GLuint to_read(GLuint framebuffer)
{
    return framebuffer ? framebuffer : windows.read;
}

static bool is_window(GLuint framebuffer)
{
    return framebuffer && (framebuffer == windows.draw || framebuffer == windows.read);
}

static bool is_redirecting(void)
{
    return windows.draw || windows.read;
}

static bool has_read_binding(void)
{
    return epoxy_is_desktop_gl() || epoxy_gl_version() >= 30;
}

/* Leaves commands alone, until the caller puts what this returns back in `windows`. */
static HarnessRedirection suspend(void)
{
    HarnessRedirection kept = windows;
    harness_redirect_end();
    return kept;
}

/* What is really bound. */
static GLuint binding(GLenum target)
{
    HarnessRedirection kept = suspend();
    bool read = target == GL_READ_FRAMEBUFFER && has_read_binding();
    GLuint bound = (GLuint)harness_driver_integer(read ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
    windows = kept;
    return bound;
}

static void bind_both(GLuint draw, GLuint read)
{
    HarnessRedirection kept = suspend();
    glBindFramebuffer(GL_FRAMEBUFFER, draw);
    if (read != draw && has_read_binding())
        glBindFramebuffer(GL_READ_FRAMEBUFFER, read);
    windows = kept;
}

/* After a call that may have bound framebuffer 0. */
static void replace_zero(void)
{
    if (!is_redirecting())
        return;
    GLuint draw = binding(GL_DRAW_FRAMEBUFFER), read = binding(GL_READ_FRAMEBUFFER);
    if (to_draw(draw) != draw || to_read(read) != read)
        bind_both(to_draw(draw), to_read(read));
}

static bool is_compatibility_profile(void)
{
    return epoxy_is_desktop_gl() && (epoxy_gl_version() < 32 || harness_driver_integer(GL_CONTEXT_PROFILE_MASK) &
                                                                    GL_CONTEXT_COMPATIBILITY_PROFILE_BIT);
}

static bool is_compiling(void)
{
    return is_compatibility_profile() && harness_driver_integer(GL_LIST_INDEX);
}

/* A display list may run with any framebuffer bound, and then a buffer's own name tells which kind is meant. */
#define EITHER_KIND UINT32_MAX

static GLuint bound_for(GLenum target)
{
    return !is_redirecting() ? 0 : is_compiling() ? EITHER_KIND : binding(target);
}

/* Mesa's pbuffers have only a front buffer. It answers to GL_BACK, but not for glClearBuffer; to GL_BACK_LEFT, always.
 */
static GLenum back_buffer(void)
{
    return epoxy_is_desktop_gl() ? GL_BACK_LEFT : GL_BACK;
}

/* A name that a window refuses becomes one that a framebuffer object refuses. */
static GLenum buffer_of(GLuint framebuffer, GLenum buffer)
{
    if (buffer == GL_NONE || (framebuffer != EITHER_KIND && !is_window(framebuffer)))
        return buffer == GL_BACK ? back_buffer() : buffer;
    if (buffer == GL_BACK || buffer == GL_FRONT || buffer == GL_BACK_LEFT || buffer == GL_FRONT_LEFT ||
        buffer == GL_LEFT || buffer == GL_FRONT_AND_BACK)
        return GL_COLOR_ATTACHMENT0;
    return framebuffer == EITHER_KIND ? buffer : GL_BACK;
}

static const GLenum *buffers_of(GLuint framebuffer, GLsizei count, const GLenum *buffers)
{
    static GLenum changed[MOST_DRAW_BUFFERS];
    if (!buffers || count > MOST_DRAW_BUFFERS)
        return buffers;
    for (GLsizei i = 0; i < count; i++)
        changed[i] = buffer_of(framebuffer, buffers[i]);
    return changed;
}

/* Nothing can be attached to a window. The call fails all the same, on its target. */
static GLenum unless_window(GLenum target)
{
    return is_redirecting() && is_window(binding(target)) ? GL_NONE : target;
}

static void bind_to_read(GLuint framebuffer)
{
    glBindFramebuffer(has_read_binding() ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER, framebuffer);
}

/* A multisampled window can be read, and such a framebuffer object cannot. Returns whether a copy now stands in. */
static bool begin_read(HarnessWindowRead read)
{
    if (!windows.read || !harness_window_images_describe(read_images).samples)
        return false;
    static bool told;
    if (is_compiling() && !told) {
        told = true;
        fputs("replay: on this driver a display list cannot copy from a multisampled window, so pixels may differ\n",
              stderr);
    }
    if (binding(GL_READ_FRAMEBUFFER) != windows.read)
        return false;
    HarnessRedirection kept = suspend();
    bind_to_read(harness_window_images_resolved(read_images, read));
    windows = kept;
    return true;
}

static void end_read(bool began)
{
    if (began)
        bind_to_read(windows.read);
}

static uint32_t top_attribute_level(void)
{
    return 1U << (harness_driver_integer(GL_ATTRIB_STACK_DEPTH) & 31);
}

static void note_push(void)
{
    if (!is_redirecting() || is_compiling())
        return;
    uint32_t level = top_attribute_level();
    current->pushed_on_window &= ~level;
    current->pushed_on_window |= is_window(binding(GL_DRAW_FRAMEBUFFER)) ? level : 0;
}

/* The draw and read buffers that were pushed on a window are refused by a framebuffer object, and the reverse. */
static void pop_attributes(void)
{
    bool crosses = is_redirecting() && !is_compiling() &&
                   is_window(binding(GL_DRAW_FRAMEBUFFER)) != !!(current->pushed_on_window & top_attribute_level());
    GLenum buffers[MOST_DRAW_BUFFERS], read = crosses ? (GLenum)harness_driver_integer(GL_READ_BUFFER) : GL_NONE;
    GLint count = crosses ? harness_driver_integer(GL_MAX_DRAW_BUFFERS) : 0;
    count = count < MOST_DRAW_BUFFERS ? count : MOST_DRAW_BUFFERS;
    for (GLint i = 0; i < count; i++)
        buffers[i] = (GLenum)harness_driver_integer(GL_DRAW_BUFFER0 + (GLenum)i);
    glPopAttrib();
    if (!crosses)
        return;
    HarnessRedirection kept = suspend();
    if (harness_driver_integer(GL_DRAW_BUFFER0) != GL_NONE || harness_driver_integer(GL_DRAW_BUFFER1) != GL_NONE)
        glDrawBuffers(count, buffers);
    if (harness_driver_integer(GL_READ_BUFFER) != GL_NONE)
        glReadBuffer(read);
    windows = kept;
}

/* With these, Mesa copies pixels by reading them. */
static bool transfers_pixels(void)
{
    static const GLenum CHANNELS[][2] = {{GL_RED_SCALE, GL_RED_BIAS},
                                         {GL_GREEN_SCALE, GL_GREEN_BIAS},
                                         {GL_BLUE_SCALE, GL_BLUE_BIAS},
                                         {GL_ALPHA_SCALE, GL_ALPHA_BIAS}};
    if (!windows.read || !is_compatibility_profile())
        return false;
    bool changed = harness_driver_integer(GL_MAP_COLOR);
    for (size_t i = 0; i < COUNT_OF(CHANNELS); i++) {
        GLfloat scale = 1, bias = 0;
        glGetFloatv(CHANNELS[i][0], &scale);
        glGetFloatv(CHANNELS[i][1], &bias);
        changed |= scale != 1 || bias != 0;
    }
    return changed;
}

static void hide_binding(GLenum name, GLint *value)
{
    if ((name == GL_DRAW_FRAMEBUFFER_BINDING || name == GL_READ_FRAMEBUFFER_BINDING) && is_window((GLuint)*value))
        *value = 0;
}

/* clang-format off */
/* Commands whose arguments are changed. */
#define EACH_CHANGED(ROW) \
    ROW(glClearNamedFramebufferfv, (to_draw(a), b, c, d), GLuint a, GLenum b, GLint c, const GLfloat *d) \
    ROW(glClearNamedFramebufferiv, (to_draw(a), b, c, d), GLuint a, GLenum b, GLint c, const GLint *d) \
    ROW(glClearNamedFramebufferuiv, (to_draw(a), b, c, d), GLuint a, GLenum b, GLint c, const GLuint *d) \
    ROW(glClearNamedFramebufferfi, (to_draw(a), b, c, d, e), GLuint a, GLenum b, GLint c, GLfloat d, GLint e) \
    ROW(glBlitNamedFramebuffer, (to_read(a), to_draw(b), c, d, e, f, g, h, i, j, k, l), \
        GLuint a, GLuint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLint i, GLint j, GLbitfield k, GLenum l) \
    ROW(glDrawBuffer, (buffer_of(bound_for(GL_DRAW_FRAMEBUFFER), a)), GLenum a) \
    ROW(glReadBuffer, (buffer_of(bound_for(GL_READ_FRAMEBUFFER), a)), GLenum a) \
    ROW(glDrawBuffers, (a, buffers_of(bound_for(GL_DRAW_FRAMEBUFFER), a, b)), GLsizei a, const GLenum *b) \
    ROW(glDrawBuffersARB, (a, buffers_of(bound_for(GL_DRAW_FRAMEBUFFER), a, b)), GLsizei a, const GLenum *b) \
    ROW(glDrawBuffersATI, (a, buffers_of(bound_for(GL_DRAW_FRAMEBUFFER), a, b)), GLsizei a, const GLenum *b) \
    ROW(glDrawBuffersEXT, (a, buffers_of(bound_for(GL_DRAW_FRAMEBUFFER), a, b)), GLsizei a, const GLenum *b) \
    ROW(glNamedFramebufferDrawBuffer, (to_draw(a), buffer_of(to_draw(a), b)), GLuint a, GLenum b) \
    ROW(glFramebufferDrawBufferEXT, (to_draw(a), buffer_of(to_draw(a), b)), GLuint a, GLenum b) \
    ROW(glNamedFramebufferReadBuffer, (to_read(a), buffer_of(to_read(a), b)), GLuint a, GLenum b) \
    ROW(glFramebufferReadBufferEXT, (to_read(a), buffer_of(to_read(a), b)), GLuint a, GLenum b) \
    ROW(glNamedFramebufferDrawBuffers, (to_draw(a), b, buffers_of(to_draw(a), b, c)), \
        GLuint a, GLsizei b, const GLenum *c) \
    ROW(glFramebufferDrawBuffersEXT, (to_draw(a), b, buffers_of(to_draw(a), b, c)), \
        GLuint a, GLsizei b, const GLenum *c) \
    ROW(glFramebufferRenderbuffer, (unless_window(a), b, c, d), GLenum a, GLenum b, GLenum c, GLuint d) \
    ROW(glFramebufferRenderbufferEXT, (unless_window(a), b, c, d), GLenum a, GLenum b, GLenum c, GLuint d) \
    ROW(glFramebufferRenderbufferOES, (unless_window(a), b, c, d), GLenum a, GLenum b, GLenum c, GLuint d) \
    ROW(glFramebufferTexture2D, (unless_window(a), b, c, d, e), GLenum a, GLenum b, GLenum c, GLuint d, GLint e) \
    ROW(glFramebufferTexture2DEXT, (unless_window(a), b, c, d, e), GLenum a, GLenum b, GLenum c, GLuint d, GLint e) \
    ROW(glFramebufferTexture2DOES, (unless_window(a), b, c, d, e), GLenum a, GLenum b, GLenum c, GLuint d, GLint e) \
    ROW(glFramebufferParameteri, (b == GL_FRAMEBUFFER_FLIP_Y_MESA ? unless_window(a) : a, b, c), \
        GLenum a, GLenum b, GLint c) \
    ROW(glFramebufferTexture, (unless_window(a), b, c, d), GLenum a, GLenum b, GLuint c, GLint d) \
    ROW(glFramebufferTexture1D, (unless_window(a), b, c, d, e), GLenum a, GLenum b, GLenum c, GLuint d, GLint e) \
    ROW(glFramebufferTexture3D, (unless_window(a), b, c, d, e, f), \
        GLenum a, GLenum b, GLenum c, GLuint d, GLint e, GLint f) \
    ROW(glFramebufferTextureLayer, (unless_window(a), b, c, d, e), GLenum a, GLenum b, GLuint c, GLint d, GLint e)

/* Commands that read pixels into memory. */
#define EACH_READING(ROW) \
    ROW(glReadPixels, (a, b, c, d, e, f, g), GLint a, GLint b, GLsizei c, GLsizei d, GLenum e, GLenum f, void *g) \
    ROW(glReadnPixels, (a, b, c, d, e, f, g, h), \
        GLint a, GLint b, GLsizei c, GLsizei d, GLenum e, GLenum f, GLsizei g, void *h) \
    ROW(glReadnPixelsARB, (a, b, c, d, e, f, g, h), \
        GLint a, GLint b, GLsizei c, GLsizei d, GLenum e, GLenum f, GLsizei g, void *h) \
    ROW(glReadnPixelsEXT, (a, b, c, d, e, f, g, h), \
        GLint a, GLint b, GLsizei c, GLsizei d, GLenum e, GLenum f, GLsizei g, void *h) \
    ROW(glReadnPixelsKHR, (a, b, c, d, e, f, g, h), \
        GLint a, GLint b, GLsizei c, GLsizei d, GLenum e, GLenum f, GLsizei g, void *h)

/* Commands that copy pixels from the framebuffer into a texture. */
#define EACH_COPYING(ROW) \
    ROW(glCopyTexImage1D, (a, b, c, d, e, f, g), GLenum a, GLint b, GLenum c, GLint d, GLint e, GLsizei f, GLint g) \
    ROW(glCopyTexImage2D, (a, b, c, d, e, f, g, h), \
        GLenum a, GLint b, GLenum c, GLint d, GLint e, GLsizei f, GLsizei g, GLint h) \
    ROW(glCopyTexSubImage1D, (a, b, c, d, e, f), GLenum a, GLint b, GLint c, GLint d, GLint e, GLsizei f) \
    ROW(glCopyTexSubImage2D, (a, b, c, d, e, f, g, h), \
        GLenum a, GLint b, GLint c, GLint d, GLint e, GLint f, GLsizei g, GLsizei h) \
    ROW(glCopyTexSubImage3D, (a, b, c, d, e, f, g, h, i), \
        GLenum a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLsizei h, GLsizei i) \
    ROW(glCopyTextureImage1DEXT, (a, b, c, d, e, f, g, h), \
        GLuint a, GLenum b, GLint c, GLenum d, GLint e, GLint f, GLsizei g, GLint h) \
    ROW(glCopyTextureImage2DEXT, (a, b, c, d, e, f, g, h, i), \
        GLuint a, GLenum b, GLint c, GLenum d, GLint e, GLint f, GLsizei g, GLsizei h, GLint i) \
    ROW(glCopyTextureSubImage1DEXT, (a, b, c, d, e, f, g), \
        GLuint a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLsizei g) \
    ROW(glCopyTextureSubImage2DEXT, (a, b, c, d, e, f, g, h, i), \
        GLuint a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLint g, GLsizei h, GLsizei i) \
    ROW(glCopyTextureSubImage3DEXT, (a, b, c, d, e, f, g, h, i, j), \
        GLuint a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLsizei i, GLsizei j) \
    ROW(glCopyMultiTexImage1DEXT, (a, b, c, d, e, f, g, h), \
        GLenum a, GLenum b, GLint c, GLenum d, GLint e, GLint f, GLsizei g, GLint h) \
    ROW(glCopyMultiTexImage2DEXT, (a, b, c, d, e, f, g, h, i), \
        GLenum a, GLenum b, GLint c, GLenum d, GLint e, GLint f, GLsizei g, GLsizei h, GLint i) \
    ROW(glCopyMultiTexSubImage1DEXT, (a, b, c, d, e, f, g), \
        GLenum a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLsizei g) \
    ROW(glCopyMultiTexSubImage2DEXT, (a, b, c, d, e, f, g, h, i), \
        GLenum a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLint g, GLsizei h, GLsizei i) \
    ROW(glCopyMultiTexSubImage3DEXT, (a, b, c, d, e, f, g, h, i, j), \
        GLenum a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLsizei i, GLsizei j) \
    ROW(glCopyTextureSubImage1D, (a, b, c, d, e, f), GLuint a, GLint b, GLint c, GLint d, GLint e, GLsizei f) \
    ROW(glCopyTextureSubImage2D, (a, b, c, d, e, f, g, h), \
        GLuint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLsizei g, GLsizei h) \
    ROW(glCopyTextureSubImage3D, (a, b, c, d, e, f, g, h, i), \
        GLuint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLsizei h, GLsizei i)

/* Commands that may leave framebuffer 0 bound. */
#define EACH_UNBINDING(ROW) \
    ROW(glBindFramebuffer, (a, b), GLenum a, GLuint b) \
    ROW(glBindFramebufferEXT, (a, b), GLenum a, GLuint b) \
    ROW(glBindFramebufferOES, (a, b), GLenum a, GLuint b) \
    ROW(glDeleteFramebuffers, (a, b), GLsizei a, const GLuint *b) \
    ROW(glDeleteFramebuffersEXT, (a, b), GLsizei a, const GLuint *b) \
    ROW(glDeleteFramebuffersOES, (a, b), GLsizei a, const GLuint *b)
/* clang-format on */

#define CHANGED(call, arguments, ...) INTERCEPTOR(epoxy_##call, epoxy_##call arguments, __VA_ARGS__)
#define READING(call, arguments, ...)                                                                                  \
    INTERCEPTOR(epoxy_##call, bool began = begin_read(HARNESS_READ_PIXELS); epoxy_##call arguments;                    \
                end_read(began), __VA_ARGS__)
#define COPYING(call, arguments, ...)                                                                                  \
    INTERCEPTOR(epoxy_##call,                                                                                          \
                bool began = begin_read(transfers_pixels() ? HARNESS_READ_PIXELS : HARNESS_COPY_TO_TEXTURE);           \
                epoxy_##call arguments; end_read(began), __VA_ARGS__)
#define UNBINDING(call, arguments, ...) INTERCEPTOR(epoxy_##call, epoxy_##call arguments; replace_zero(), __VA_ARGS__)

EACH_CHANGED(CHANGED)
EACH_READING(READING)
EACH_COPYING(COPYING)
EACH_UNBINDING(UNBINDING)
INTERCEPTOR(epoxy_glCopyPixels, bool began = begin_read(HARNESS_COPY_PIXELS); glCopyPixels(x, y, width, height, type);
            end_read(began), GLint x, GLint y, GLsizei width, GLsizei height, GLenum type)
INTERCEPTOR(epoxy_glGetIntegerv, glGetIntegerv(name, values); hide_binding(name, values), GLenum name, GLint *values)
INTERCEPTOR(epoxy_glPopAttrib, pop_attributes(), void)
INTERCEPTOR(epoxy_glPushAttrib, glPushAttrib(mask); note_push(), GLbitfield mask)

static void intercept_once(void)
{
    static bool done;
    if (done)
        return;
    done = true;
    EACH_CHANGED(INTERCEPT_ROW)
    EACH_READING(INTERCEPT_ROW)
    EACH_COPYING(INTERCEPT_ROW)
    EACH_UNBINDING(INTERCEPT_ROW)
    INTERCEPT(epoxy_glCopyPixels);
    INTERCEPT(epoxy_glGetIntegerv);
    INTERCEPT(epoxy_glPushAttrib);
    INTERCEPT(epoxy_glPopAttrib);
}

static bool draws_nowhere(GLuint framebuffer)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return harness_driver_integer(GL_DRAW_BUFFER0) == GL_NONE;
}

/* A framebuffer object has a draw buffer of its own, where a context has one for all its windows. */
static void carry_draw_buffer(const HarnessRedirection *before, HarnessRedirection *now)
{
    if (!has_read_binding())
        return;
    if (before->draw || (before->has_window && now->has_window))
        now->draws_nowhere = draws_nowhere(before->draw);
    if (!now->has_window || draws_nowhere(now->draw) == now->draws_nowhere)
        return;
    GLenum buffer = now->draws_nowhere ? GL_NONE : now->draw ? GL_COLOR_ATTACHMENT0 : back_buffer();
    epoxy_is_desktop_gl() ? glDrawBuffer(buffer) : glDrawBuffers(1, &buffer);
}

void harness_redirect_begin(HarnessRedirection *redirection, bool has_window, HarnessWindowImages *draw,
                            HarnessWindowImages *read)
{
    HarnessRedirection before = *redirection;
    redirection->has_window = has_window;
    intercept_once();
    if (!draw && !read && !before.draw && !before.read && !before.draws_nowhere)
        return;
    redirection->draw = draw ? harness_window_images_framebuffer(draw) : 0;
    redirection->read = read ? harness_window_images_framebuffer(read) : 0;
    GLuint drawn = binding(GL_DRAW_FRAMEBUFFER), being_read = binding(GL_READ_FRAMEBUFFER);
    carry_draw_buffer(&before, redirection);
    bind_both(!drawn || drawn == before.draw ? redirection->draw : drawn,
              !being_read || being_read == before.read ? redirection->read : being_read);
    windows = *redirection;
    current = redirection;
    read_images = read;
}

void harness_redirect_end(void)
{
    windows = (HarnessRedirection){0};
}
