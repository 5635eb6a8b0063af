#include "inspect/gl/targets.h"

#include "inspect/actions.h"
#include "inspect/api.h"
#include "inspect/events.h"
#include "inspect/gl/draws.h"
#include "inspect/gl/looks.h"
#include "inspect/gl/uploads.h"

#include <string.h>

enum { EVERY_BUFFER = -1, BOUND = -1, ALL_ASPECTS = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT };

/* Two corners, from the bottom left. */
typedef struct {
    GLint x0, y0, x1, y1;
} Box;

typedef struct {
    HarnessSurface all[HARNESS_MOST_TARGETS];
    GLbitfield aspects[HARNESS_MOST_TARGETS];
    size_t count;
    bool layered; /* the event may write other layers too */
} Surfaces;

static const Box EVERYWHERE = {0, 0, INT32_MAX, INT32_MAX};

/* What the arguments of the event under way say. */
static struct {
    Surfaces surfaces;
    Box box;
    bool seen, obeys_scissor;
} named;
static bool is_conditional;

static void add_surface(Surfaces *surfaces, HarnessSurface surface, GLbitfield aspect)
{
    if ((!surface.window && !surface.texture && !surface.renderbuffer) || surfaces->count == HARNESS_MOST_TARGETS)
        return;
    surface.window_depth = surface.window && aspect == GL_DEPTH_BUFFER_BIT;
    surface.stencil = aspect == GL_STENCIL_BUFFER_BIT;
    surfaces->aspects[surfaces->count] = aspect;
    surfaces->all[surfaces->count++] = surface;
}

static GLint attachment_value(GLenum target, GLenum point, GLenum name)
{
    GLint value = 0;
    if (epoxy_gl_version() < 20 && !epoxy_is_desktop_gl())
        glGetFramebufferAttachmentParameterivOES(GL_FRAMEBUFFER, point, name, &value);
    else
        glGetFramebufferAttachmentParameteriv(epoxy_gl_version() >= 30 ? target : GL_FRAMEBUFFER, point, name, &value);
    return value;
}

static void add_attached(Surfaces *surfaces, GLenum target, GLenum point, GLbitfield aspect)
{
    GLint type = point ? attachment_value(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) : 0;
    GLuint object = type ? (GLuint)attachment_value(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
    HarnessSurface surface = {.renderbuffer = object};
    if (type == GL_TEXTURE) {
        GLint face = attachment_value(target, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
        surface = (HarnessSurface){
            .texture = object,
            .level = attachment_value(target, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL),
            .layer = face ? face - GL_TEXTURE_CUBE_MAP_POSITIVE_X
                          : attachment_value(target, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER),
        };
        surfaces->layered |= attachment_value(target, point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED) ||
                             attachment_value(target, point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_NUM_VIEWS_OVR) > 1;
    }
    add_surface(surfaces, surface, aspect);
}

static Surfaces in_window(ReplayWindow window)
{
    Surfaces surfaces = {0};
    add_surface(&surfaces, (HarnessSurface){.window = window}, GL_COLOR_BUFFER_BIT);
    if (window && window->info.depth_bits)
        add_surface(&surfaces, *surfaces.all, GL_DEPTH_BUFFER_BIT);
    if (window && window->info.stencil_bits)
        add_surface(&surfaces, *surfaces.all, GL_STENCIL_BUFFER_BIT);
    return surfaces;
}

/* What is read from a framebuffer, or what is drawn to: one draw buffer, or all of them with depth and stencil. */
static Surfaces in_framebuffer(GLenum target, GLint64 framebuffer, GLint draw_buffer)
{
    bool reads = target == GL_READ_FRAMEBUFFER;
    GLuint bound = (GLuint)harness_driver_integer(reads && epoxy_gl_version() >= 30 ? GL_READ_FRAMEBUFFER_BINDING
                                                                                    : GL_DRAW_FRAMEBUFFER_BINDING);
    if (!(framebuffer == BOUND ? bound : framebuffer))
        return in_window(reads ? harness_contexts.read : harness_contexts.draw);
    if (framebuffer != BOUND)
        glBindFramebuffer(target, (GLuint)framebuffer);
    Surfaces surfaces = {0};
    GLint buffers = harness_driver_integer(GL_MAX_DRAW_BUFFERS);
    for (GLint i = 0; i < (reads || !buffers ? 1 : buffers); i++) {
        GLenum point = buffers ? (GLenum)harness_driver_integer(reads ? GL_READ_BUFFER : GL_DRAW_BUFFER0 + (GLenum)i)
                               : GL_COLOR_ATTACHMENT0;
        if (draw_buffer == EVERY_BUFFER || draw_buffer == i)
            add_attached(&surfaces, target, point, GL_COLOR_BUFFER_BIT);
    }
    if (draw_buffer == EVERY_BUFFER) {
        add_attached(&surfaces, target, GL_DEPTH_ATTACHMENT, GL_DEPTH_BUFFER_BIT);
        add_attached(&surfaces, target, GL_STENCIL_ATTACHMENT, GL_STENCIL_BUFFER_BIT);
    }
    if (framebuffer != BOUND)
        glBindFramebuffer(target, bound);
    return surfaces;
}

/* Its stencil is dropped later if it has none. */
static Surfaces in_object(GLenum target, GLuint object, GLint level, GLint layer, bool layered)
{
    Surfaces surfaces = {.layered = layered};
    HarnessSurface surface = {.texture = object, .level = level, .layer = layer};
    surface = target == GL_RENDERBUFFER ? (HarnessSurface){.renderbuffer = object} : surface;
    add_surface(&surfaces, surface, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    add_surface(&surfaces, surface, GL_STENCIL_BUFFER_BIT);
    return surfaces;
}

static Surfaces in_bound_texture(GLenum target, GLint level, GLint layer)
{
    GLenum binding = harness_pixels_binding_of(target);
    if (binding == GL_TEXTURE_BINDING_CUBE_MAP)
        layer = (GLint)(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
    return in_object(target, binding ? (GLuint)harness_driver_integer(binding) : 0, level, layer, false);
}

static Surfaces in_image_units(void)
{
    Surfaces surfaces = {0};
    for (GLuint unit = 0, units = (GLuint)harness_driver_integer(GL_MAX_IMAGE_UNITS); unit < units; unit++) {
        GLint texture = 0, access = 0, level = 0, layer = 0, layered = 0;
        glGetIntegeri_v(GL_IMAGE_BINDING_NAME, unit, &texture);
        if (texture)
            glGetIntegeri_v(GL_IMAGE_BINDING_ACCESS, unit, &access);
        if (!texture || access == GL_READ_ONLY)
            continue;
        glGetIntegeri_v(GL_IMAGE_BINDING_LEVEL, unit, &level);
        glGetIntegeri_v(GL_IMAGE_BINDING_LAYER, unit, &layer);
        glGetIntegeri_v(GL_IMAGE_BINDING_LAYERED, unit, &layered);
        add_surface(&surfaces,
                    (HarnessSurface){.texture = (GLuint)texture, .level = level, .layer = layered ? 0 : layer},
                    GL_COLOR_BUFFER_BIT);
        surfaces.layered |= layered;
    }
    return surfaces;
}

static HarnessWrites event_writes(void)
{
    return *harness_draws_call() ? harness_actions_writes(harness_draws_call()) : HARNESS_WRITES_FRAMEBUFFER;
}

static Surfaces event_surfaces(void)
{
    if (harness_targets_are_named() || !harness_contexts.current)
        return named.surfaces;
    if (event_writes() == HARNESS_WRITES_STORAGE)
        return in_image_units();
    return event_writes() == HARNESS_WRITES_FRAMEBUFFER ? in_framebuffer(GL_DRAW_FRAMEBUFFER, BOUND, EVERY_BUFFER)
                                                        : (Surfaces){0};
}

HarnessSurface harness_targets_first(void)
{
    return *event_surfaces().all;
}

size_t harness_api_targets(HarnessTarget targets[HARNESS_MOST_TARGETS])
{
    Surfaces surfaces = event_surfaces();
    size_t count = 0;
    for (size_t i = 0; i < surfaces.count; i++)
        if (harness_looks_target(&surfaces.all[i], &targets[count]))
            targets[count++].layered = surfaces.layered;
    return count;
}

void harness_targets_end_event(void)
{
    Surfaces written = event_surfaces();
    for (size_t i = 0; i < written.count; i++)
        harness_uploads_note_event(written.all[i].texture, written.layered);
    bool draws =
        harness_contexts.current && !harness_targets_are_named() && event_writes() == HARNESS_WRITES_FRAMEBUFFER;
    Surfaces stored = draws && harness_driver_program_of(GL_FRAGMENT_SHADER) ? in_image_units() : (Surfaces){0};
    for (size_t i = 0; i < stored.count; i++)
        harness_uploads_note_event(stored.all[i].texture, true);
}

static Box scissor_box(void)
{
    GLint box[4];
    if (!glIsEnabled(GL_SCISSOR_TEST))
        return EVERYWHERE;
    glGetIntegerv(GL_SCISSOR_BOX, box);
    return (Box){box[0], box[1], box[0] + box[2], box[1] + box[3]};
}

static bool box_holds(Box box, GLint x, GLint y)
{
    return (x >= box.x0) != (x >= box.x1) && (y >= box.y0) != (y >= box.y1);
}

bool harness_targets_scissored(GLint x, GLint y)
{
    return !box_holds(scissor_box(), x, y);
}

HarnessOutcome harness_targets_outcome(GLint x, GLint y)
{
    if (!named.seen)
        return HARNESS_UNKNOWN;
    if (!box_holds(named.box, x, y))
        return HARNESS_MISSED;
    if (!named.obeys_scissor)
        return HARNESS_WRITTEN;
    /* Drivers differ on whether a blit obeys this, as a clear does. */
    if (is_conditional || glIsEnabled(GL_RASTERIZER_DISCARD))
        return HARNESS_UNKNOWN;
    return harness_targets_scissored(x, y) ? HARNESS_SCISSORED : HARNESS_WRITTEN;
}

static void name_targets(Surfaces surfaces, Box box, bool obeys_scissor)
{
    named.surfaces = surfaces;
    named.box = box;
    named.obeys_scissor = obeys_scissor;
    named.seen = true;
    harness_events_arrive();
}

/* Puts the destination's two edges in order and within the limits, and moves the source's with them. */
static void fit_edges(int *from, int *to, GLint least, GLint most)
{
    double start = to[0], source = from[0], scale = (double)(from[2] - from[0]) / (to[2] - to[0]);
    const int edges[] = {to[0] < to[2] ? to[0] : to[2], to[0] < to[2] ? to[2] : to[0]};
    for (size_t i = 0; i < 2; i++) {
        to[2 * i] = edges[i] < least ? least : edges[i] > most ? most : edges[i];
        from[2 * i] = (int)lround(source + (to[2 * i] - start) * scale);
    }
}

static void note_copy(const HarnessSurface *source, Box from, const HarnessSurface *destination, Box to, Box limit)
{
    HarnessCopy copy = {.by_event = true};
    if (to.x0 == to.x1 || to.y0 == to.y1 || !harness_looks_target(source, &copy.from) ||
        !harness_looks_target(destination, &copy.to) || copy.from.aspect != copy.to.aspect)
        return;
    int from_height = copy.from.height, to_height = copy.to.height;
    memcpy(copy.from_box, (int[]){from.x0, from_height - from.y0, from.x1, from_height - from.y1},
           sizeof copy.from_box);
    memcpy(copy.to_box, (int[]){to.x0, to_height - to.y0, to.x1, to_height - to.y1}, sizeof copy.to_box);
    fit_edges(copy.from_box, copy.to_box, limit.x0, limit.x1);
    fit_edges(copy.from_box + 1, copy.to_box + 1, to_height - limit.y1, to_height - limit.y0);
    if (copy.to_box[0] < copy.to_box[2] && copy.to_box[1] < copy.to_box[3])
        harness_targets_take_copy(&copy);
}

static struct {
    Surfaces surfaces;
    Box box;
    GLbitfield aspects;
} copied;

static void name_copy(Surfaces source, Box from, Surfaces destination, Box to, GLbitfield aspects, bool obeys_scissor)
{
    copied.surfaces = source;
    copied.box = from;
    copied.aspects = aspects;
    name_targets(destination, to, obeys_scissor);
}

/* A texture that the call is yet to define takes the first aspect that there is. */
size_t harness_targets_sources(HarnessTarget sources[HARNESS_MOST_TARGETS])
{
    HarnessTarget targets[HARNESS_MOST_TARGETS];
    size_t count = 0, target_count = harness_api_targets(targets);
    for (size_t i = 0; i < copied.surfaces.count; i++) {
        if (!(copied.surfaces.aspects[i] & copied.aspects) ||
            !harness_looks_target(&copied.surfaces.all[i], &sources[count]))
            continue;
        bool is_read = !target_count && !count;
        for (size_t j = 0; j < target_count; j++)
            is_read |= targets[j].aspect == sources[count].aspect;
        count += is_read;
    }
    return count;
}

/* After the call, which may be what gives the destination its size. */
static void note_copies(void)
{
    const Surfaces *from = &copied.surfaces, *to = &named.surfaces;
    Box limit = named.obeys_scissor ? scissor_box() : (Box){INT32_MIN / 2, INT32_MIN / 2, INT32_MAX / 2, INT32_MAX / 2};
    for (size_t i = 0; i < to->count; i++)
        for (size_t j = 0; j < from->count; j++)
            if (to->aspects[i] & from->aspects[j] & copied.aspects)
                note_copy(&from->all[j], copied.box, &to->all[i], named.box, limit);
    copied.surfaces.count = 0;
}

static Box box_at(GLint x, GLint y, GLsizei width, GLsizei height)
{
    return (Box){x, y, x + width, y + height};
}

static void copy_to_texture(Surfaces texture, GLint x, GLint y, Box from)
{
    name_copy(in_framebuffer(GL_READ_FRAMEBUFFER, BOUND, EVERY_BUFFER), from, texture,
              box_at(x, y, from.x1 - from.x0, from.y1 - from.y0), ALL_ASPECTS, false);
}

static void blit(GLint64 read, GLint64 draw, Box from, Box to, GLbitfield aspects)
{
    name_copy(in_framebuffer(GL_READ_FRAMEBUFFER, read, EVERY_BUFFER), from,
              in_framebuffer(GL_DRAW_FRAMEBUFFER, draw, EVERY_BUFFER), to, aspects, true);
}

static void clear_buffer(GLint64 framebuffer, GLenum buffer, GLint draw_buffer)
{
    name_targets(in_framebuffer(GL_DRAW_FRAMEBUFFER, framebuffer, buffer == GL_COLOR ? draw_buffer : EVERY_BUFFER),
                 EVERYWHERE, true);
}

/* clang-format off */
#define BLIT(ROW, ending)                                                                                                \
    ROW(glBlitFramebuffer##ending, blit(BOUND, BOUND, (Box){a, b, c, d}, (Box){e, f, g, h}, i), (a, b, c, d, e, f, g, h, i, j),             \
        GLint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLbitfield i, GLenum j)
#define COPY_IMAGE(ROW, ending)                                                                                          \
    ROW(glCopyImageSubData##ending, name_copy(in_object(b, a, c, f, false), box_at(d, e, m, n), in_object(h, g, i, l, o > 1),                \
                        box_at(j, k, m, n), ALL_ASPECTS, false), (a, b, c, d, e, f, g, h, i, j, k, l, m, n, o),        \
        GLuint a, GLenum b, GLint c, GLint d, GLint e, GLint f, GLuint g, GLenum h, GLint i, GLint j, GLint k,         \
        GLint l, GLsizei m, GLsizei n, GLsizei o)
#define CLEAR_BUFFER(ROW, letters, type)                                                                               \
    ROW(glClearBuffer##letters, clear_buffer(BOUND, a, b), (a, b, c), GLenum a, GLint b, const type *c)                \
    ROW(glClearNamedFramebuffer##letters, clear_buffer(a, b, c), (a, b, c, d), GLuint a, GLenum b, GLint c,            \
        const type *d)
#define CLEAR_TEXTURE(ROW, ending)                                                                                     \
    ROW(glClearTexImage##ending, name_targets(in_object(0, a, b, 0, true), EVERYWHERE, false), (a, b, c, d, e),        \
        GLuint a, GLint b, GLenum c, GLenum d, const void *e)                                                          \
    ROW(glClearTexSubImage##ending, name_targets(in_object(0, a, b, e, h > 1), box_at(c, d, f, g), false),             \
        (a, b, c, d, e, f, g, h, i, j, k), GLuint a, GLint b, GLint c, GLint d, GLint e, GLsizei f, GLsizei g,         \
        GLsizei h, GLenum i, GLenum j, const void *k)
#define COPY_TEXTURE(ROW, ending)                                                                                      \
    ROW(glCopyTexImage2D##ending, copy_to_texture(in_bound_texture(a, b, 0), 0, 0, box_at(d, e, f, g)),                \
        (a, b, c, d, e, f, g, h), GLenum a, GLint b, GLenum c, GLint d, GLint e, GLsizei f, GLsizei g, GLint h)        \
    ROW(glCopyTexSubImage2D##ending, copy_to_texture(in_bound_texture(a, b, 0), c, d, box_at(e, f, g, h)),             \
        (a, b, c, d, e, f, g, h), GLenum a, GLint b, GLint c, GLint d, GLint e, GLint f, GLsizei g, GLsizei h)         \
    ROW(glCopyTexSubImage3D##ending, copy_to_texture(in_bound_texture(a, b, e), c, d, box_at(f, g, h, i)),             \
        (a, b, c, d, e, f, g, h, i), GLenum a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLsizei h, GLsizei i)
#define NAMING(ROW)                                                                                                    \
    COPY_TEXTURE(ROW, ) COPY_TEXTURE(ROW, EXT) CLEAR_TEXTURE(ROW, ) CLEAR_TEXTURE(ROW, EXT)                            \
    CLEAR_BUFFER(ROW, fv, GLfloat) CLEAR_BUFFER(ROW, iv, GLint) CLEAR_BUFFER(ROW, uiv, GLuint)                         \
    BLIT(ROW, ) BLIT(ROW, EXT) BLIT(ROW, NV)                        \
    COPY_IMAGE(ROW, ) COPY_IMAGE(ROW, EXT) COPY_IMAGE(ROW, OES)  \
    COPY_IMAGE(ROW, NV)                                                                              \
    ROW(glCopyTextureSubImage2D, copy_to_texture(in_object(0, a, b, 0, false), c, d, box_at(e, f, g, h)),              \
        (a, b, c, d, e, f, g, h), GLuint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLsizei g, GLsizei h)         \
    ROW(glCopyTextureSubImage3D, copy_to_texture(in_object(0, a, b, e, false), c, d, box_at(f, g, h, i)),              \
        (a, b, c, d, e, f, g, h, i), GLuint a, GLint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLsizei h, GLsizei i) \
    ROW(glBlitNamedFramebuffer, blit(a, b, (Box){c, d, e, f}, (Box){g, h, i, j}, k), (a, b, c, d, e, f, g, h, i, j, k, l), \
        GLuint a, GLuint b, GLint c, GLint d, GLint e, GLint f, GLint g, GLint h, GLint i, GLint j, GLbitfield k, GLenum l) \
    ROW(glClear, clear_buffer(BOUND, GL_NONE, 0), (a), GLbitfield a)                                                   \
    ROW(glClearBufferfi, clear_buffer(BOUND, a, b), (a, b, c, d), GLenum a, GLint b, GLfloat c, GLint d)               \
    ROW(glClearNamedFramebufferfi, clear_buffer(a, b, c), (a, b, c, d, e), GLuint a, GLenum b, GLint c, GLfloat d, GLint e)
/* clang-format on */

/* The harness's own clears and copies pass through here too. */
static bool is_awaited(const char *call)
{
    return harness_watching && !named.seen && harness_contexts.current && !strcmp(call, harness_draws_call());
}

#define DEFINE(call, name, arguments, ...)                                                                             \
    static void name_##call(__VA_ARGS__)                                                                               \
    {                                                                                                                  \
        bool is_event = is_awaited(#call);                                                                             \
        if (is_event)                                                                                                  \
            name;                                                                                                      \
        epoxy_##call arguments;                                                                                        \
        if (is_event)                                                                                                  \
            note_copies();                                                                                             \
    }                                                                                                                  \
    INTERCEPTOR(epoxy_##call, name_##call arguments, __VA_ARGS__)
#define NAME(call, ...) #call,

NAMING(DEFINE)

#define CONDITION(ending)                                                                                              \
    INTERCEPTOR(epoxy_glBeginConditionalRender##ending, is_conditional = true;                                         \
                epoxy_glBeginConditionalRender##ending(query, mode), GLuint query, GLenum mode)                        \
    INTERCEPTOR(epoxy_glEndConditionalRender##ending, is_conditional = false;                                          \
                epoxy_glEndConditionalRender##ending(), void)
CONDITION()
CONDITION(NV)

void harness_targets_track(void)
{
    NAMING(INTERCEPT_ROW)
    INTERCEPT(epoxy_glBeginConditionalRender);
    INTERCEPT(epoxy_glEndConditionalRender);
    INTERCEPT(epoxy_glBeginConditionalRenderNV);
    INTERCEPT(epoxy_glEndConditionalRenderNV);
}

bool harness_targets_are_named(void)
{
    static const char *const NAMES[] = {NAMING(NAME)};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++)
        if (!strcmp(harness_draws_call(), NAMES[i]))
            return true;
    return false;
}

void harness_targets_begin_event(void)
{
    named.seen = false;
    named.surfaces = (Surfaces){0};
}
