#include "capture/gl/hud/hud.h"

#include "capture/core/hud.h"
#include "capture/core/session.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/own_names.h"
#include "capture/gl/hud/panel.h"
#include "capture/gl/hud/saved_state.h"
#include "capture/gl/snapshot/windows.h"
#include "capture/gl/track/scopes.h"
#include "capture/os/float_mode.h"
#include "common/wire/control.h"

#include <stdlib.h>
#include <string.h>

/* How long a window's size is trusted while the program's viewport stays the same. */
enum { SIZE_LIFE_NS = 250000000 };

enum { MOST_COUNTERS = 24 };

typedef enum PanelState { PANEL_UNTRIED, PANEL_READY, PANEL_UNUSABLE } PanelState;

typedef struct GlHud {
    Hud shared;
    uint32_t *pixels; /* null until the first present */
    HudArea area;
    const GlPanel *shown;  /* the one that is on the window, or null */
    const GlPanel *filled; /* the one that has the last picture */
    bool may_be_on_front;

    GlPanel in_place;
    PanelState in_place_state;
    GlOptionalState optional;
    GLenum counters[MOST_COUNTERS]; /* the targets of the queries that the program has begun, less timers; then zeros */
    uint32_t suited_window;         /* the number of the last that was found to have the format of `in_place` */
    void *sharing_handle;           /* of a context that can reach its renderbuffer; made on first use */

    GlPanel apart;
    PanelState apart_state;
    void *handle; /* of the context that it is in */
    bool desktop;
} GlHud;

HOOK_THREAD_LOCAL bool gl_hud_watches_draws;

static void finish(GlContext *context)
{
    if (context->hud->handle)
        context->platform->destroy(context, context->hud->handle);
    if (context->hud->sharing_handle)
        context->platform->destroy(context, context->hud->sharing_handle);
    free(context->hud->pixels);
}

const GlContextPart gl_hud_part = GL_PART(GlContext, hud, finish);

/* What has been destroyed while current would end for good if it were released. */
static bool can_show(const GlContext *context)
{
    bool is_destroyed = context->destroyed || context->draw->destroyed || (context->read && context->read->destroyed);
    return !is_destroyed && !context->draw->offscreen && !context->single_buffered && !context->in_primitive;
}

static bool measure(GlWindow *window)
{
    return window->platform->measure(window, &window->hud.size[0], &window->hud.size[1]);
}

/* False if the window is gone or has a new size, which its buffers may not have yet. Binding a context to it would then
 * replace the picture with a blank. */
static bool size_is_steady(GlWindow *window)
{
    int width = window->hud.size[0], height = window->hud.size[1];
    bool is_steady = measure(window) && (!width || (width == window->hud.size[0] && height == window->hud.size[1]));
    window->hud.trusted_until = is_steady ? control_now() + SIZE_LIFE_NS : 0;
    return is_steady;
}

/* Measuring takes a round trip. Programs answer a resize with a new viewport, and the rest are found a moment later. */
static bool size_seems_steady(GlWindow *window)
{
    GLint viewport[4] = {0};
    glGetIntegerv(GL_VIEWPORT, viewport);
    bool is_same = memcmp(&viewport[2], window->hud.viewport, sizeof window->hud.viewport) == 0;
    memcpy(window->hud.viewport, &viewport[2], sizeof window->hud.viewport);
    return (is_same && control_now() < window->hud.trusted_until) || size_is_steady(window);
}

static bool paint(GlHud *hud, const GlWindow *window, const HudStatus *status)
{
    HudTarget target = {.width = window->hud.size[0],
                        .height = window->hud.size[1],
                        .layout = HUD_RGBA8,
                        .bottom_up = true,
                        .keeps_pixels = true};
    hud->area = hud_paint(&hud->shared, status, target, hud->pixels);
    return hud->area.width != 0;
}

static void draw(GlHud *hud, const GlPanel *panel)
{
    gl_panel_show(panel, hud->area, hud->filled == panel ? hud->shared.changed : (HudRows){0, hud->area.height},
                  hud->pixels);
    hud->shown = hud->filled = panel;
    hud->may_be_on_front = true;
    gl_hud_watches_draws = true;
}

/* In place. */

static bool create_in_place(GlContext *context, GlPanelFormat format)
{
    GlPanel *panel = &context->hud->in_place;
    if (!gl_own_names_take(context, CLASS_texture, 1, &panel->texture) ||
        !gl_own_names_take(context, CLASS_renderbuffer, 1, &panel->renderbuffer) ||
        !gl_own_names_take(context, CLASS_framebuffer, COUNT_OF(panel->framebuffers), panel->framebuffers))
        return false;
    return gl_panel_create(panel, format);
}

/* One context may draw to windows of several formats. */
static bool prepare_in_place(GlContext *context)
{
    GlHud *hud = context->hud;
    if (hud->suited_window == context->draw->number)
        return true;
    GlPanelFormat format = gl_panel_window_format(context->flavour & ON_DESKTOP);
    /* ES cannot copy into a multisampled window, though some drivers let it. */
    if (format.samples && !(context->flavour & ON_DESKTOP))
        return false;
    if (hud->in_place_state == PANEL_UNTRIED)
        hud->in_place_state = create_in_place(context, format) ? PANEL_READY : PANEL_UNUSABLE;
    if (hud->in_place_state != PANEL_READY || format.format != hud->in_place.format.format ||
        format.samples != hud->in_place.format.samples)
        return false;
    hud->suited_window = context->draw->number;
    return true;
}

static bool draw_in_place(GlContext *context, const HudStatus *status)
{
    GlHud *hud = context->hud;
    gl_own_names_lock(context);
    bool is_kept = gl_own_names_are_kept(context, CLASS_texture) && gl_own_names_are_kept(context, CLASS_framebuffer);
    if (!is_kept)
        hud->in_place_state = PANEL_UNUSABLE;
    else if (size_seems_steady(context->draw) && paint(hud, context->draw, status))
        draw(hud, &hud->in_place);
    gl_own_names_unlock(context);
    return is_kept;
}

static bool is_counting(const GlHud *hud)
{
    for (size_t i = 0; i < MOST_COUNTERS && hud->counters[i]; i++)
        if (gl_get_parameter(CMD_glGetQueryiv, hud->counters[i], GL_CURRENT_QUERY))
            return true;
    return false;
}

/* False if the HUD must be drawn apart. */
static bool show_in_place(GlContext *context, const HudStatus *status)
{
    GlHud *hud = context->hud;
    if (hud->in_place_state == PANEL_UNUSABLE || !gl_context_has(context, 30, 30) || context->read != context->draw ||
        context->list || gl_scopes_condition(context).query)
        return false;
    /* The driver would tell the program's error handler if the window were gone. */
    if (!context->draw->hud.size[0] && !size_is_steady(context->draw))
        return true;
    gl_errors_suppress(context);
    if (!hud->optional.switches)
        hud->optional = gl_saved_state_probe();
    GlSavedState saved;
    bool is_done = !is_counting(hud) && gl_saved_state_begin(&saved, context, hud->optional, true);
    if (is_done) {
        is_done = prepare_in_place(context) && draw_in_place(context, status);
        gl_saved_state_end(&saved, context);
    }
    gl_errors_restore(context);
    return is_done;
}

static void hide_in_place(GlContext *context, GLenum side)
{
    GlHud *hud = context->hud;
    GlSavedState saved;
    gl_errors_suppress(context);
    gl_own_names_lock(context);
    if (gl_own_names_are_kept(context, CLASS_framebuffer) &&
        gl_saved_state_begin(&saved, context, hud->optional, false)) {
        gl_panel_hide(&hud->in_place, hud->area, side);
        gl_saved_state_end(&saved, context);
    }
    gl_own_names_unlock(context);
    gl_errors_restore(context);
}

/* Apart. */

static void create_context(GlHud *hud, const GlContext *context)
{
    GlContext unshared = *context;
    unshared.handle = NULL;
    /* Desktop OpenGL if the driver has it, since ES cannot copy into a multisampled window. */
    hud->handle = context->platform->create(&unshared, true);
    hud->desktop = hud->handle != NULL;
    if (!hud->handle && context->flavour == ON_ES)
        hud->handle = context->platform->create(&unshared, false);
    if (!hud->handle)
        hud->apart_state = PANEL_UNUSABLE;
}

static bool create_apart(GlHud *hud)
{
    if (gl_get_integer(GL_MAJOR_VERSION) < 3 || (gl_get_integer(GL_SAMPLES) && !hud->desktop))
        return false;
    GlPanel *panel = &hud->apart;
    glGenTextures(1, &panel->texture);
    glGenRenderbuffers(1, &panel->renderbuffer);
    glGenFramebuffers(COUNT_OF(panel->framebuffers), panel->framebuffers);
    return gl_panel_create(panel, gl_panel_window_format(hud->desktop));
}

/* A context may have been made not to flush when it is released. */
static bool switch_to(const GlContext *context, void *handle, const GlWindow *read)
{
    glFlush();
    return context->platform->bind(context, handle, context->draw, read);
}

static void show_apart(GlContext *context, const HudStatus *status)
{
    GlHud *hud = context->hud;
    if (hud->apart_state == PANEL_UNTRIED && !hud->handle)
        create_context(hud, context);
    if (!hud->handle || !size_is_steady(context->draw) || !paint(hud, context->draw, status))
        return;
    bool works =
        switch_to(context, hud->handle, context->draw) && (hud->apart_state == PANEL_READY || create_apart(hud));
    hud->apart_state = works ? PANEL_READY : PANEL_UNUSABLE;
    if (works)
        draw(hud, &hud->apart);
    switch_to(context, context->handle, context->read);
    if (!works) {
        context->platform->destroy(context, hud->handle);
        hud->handle = NULL;
        hud->filled = NULL;
    }
}

/* Either way. */

/* If the program's own context put the pixels back before their time, that would be its one look at the window
 * (record/resize.h). Returns whether the sharing one is now current. */
static bool hide_through_sharing_context(GlContext *context, GLenum side)
{
    GlHud *hud = context->hud;
    if (!hud->sharing_handle)
        hud->sharing_handle = context->platform->create(context, context->flavour & ON_DESKTOP);
    gl_own_names_lock(context);
    bool is_current = hud->sharing_handle && gl_own_names_are_kept(context, CLASS_renderbuffer) &&
                      switch_to(context, hud->sharing_handle, context->draw);
    if (is_current)
        gl_panel_hide_shared(&hud->in_place, hud->area, side);
    gl_own_names_unlock(context);
    if (!is_current)
        hide_in_place(context, side);
    return is_current;
}

/* Returns whether a context of the HUD's own may now be current. */
static bool hide(GlContext *context, bool is_for_call, GLenum side)
{
    GlHud *hud = context->hud;
    const GlPanel *shown = hud->shown;
    hud->shown = NULL;
    gl_hud_watches_draws = false;
    if (!shown || !context->draw || !can_show(context))
        return false;
    if (shown == &hud->in_place && is_for_call) {
        hide_in_place(context, side);
        return false;
    }
    if (!measure(context->draw))
        return false;
    bool has_switched = shown != &hud->in_place || hide_through_sharing_context(context, side);
    if (shown != &hud->in_place && switch_to(context, hud->handle, context->draw))
        gl_panel_hide(shown, hud->area, side);
    glFlush();
    return has_switched;
}

static void hide_and_return(GlContext *context, bool is_for_call, GLenum side)
{
    float_mode_enter();
    if (hide(context, is_for_call, side))
        gl_context_rebind(context);
    float_mode_leave();
}

void gl_hud_hide_for_call(GlContext *context)
{
    hide_and_return(context, true, GL_BACK);
}

void gl_hud_hide(GlContext *context)
{
    hide_and_return(context, false, GL_BACK);
}

bool gl_hud_hide_and_stay(GlContext *context)
{
    return hide(context, false, GL_BACK);
}

bool gl_hud_show(GlContext *context)
{
    gl_hud_hide_for_call(context);
    GlHud *hud = context->hud;
    HudStatus status;
    if (!session_hud_status(&status) || !can_show(context))
        return false;
    if (!hud->pixels)
        hud->pixels = calloc(HUD_MOST_HEIGHT, HUD_MOST_WIDTH * sizeof *hud->pixels);
    if (hud->pixels && !show_in_place(context, &status))
        show_apart(context, &status);
    return hud->shown != NULL;
}

bool gl_hud_is_shown(const GlContext *context)
{
    return context->hud->shown != NULL;
}

/* A query stalls a driver that has a thread of its own, so the answer is kept for the draws and clears that follow. */
bool gl_hud_may_be_reached(const GlCall *call)
{
    const GlContext *context = call->context;
    if (!context->hud->shown)
        return false;
    uint64_t traits = call->command->traits;
    if ((traits & TRAIT_reads_framebuffer) || gl_call_field(call, FIELD_framebuffer))
        return true;
    if (!(traits & (TRAIT_draws | TRAIT_renders)) && call->id != CMD_glBegin)
        return false;
    if (gl_hud_watches_draws && !context->in_primitive && gl_context_has(context, 30, 20))
        gl_hud_watches_draws = !gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    return gl_hud_watches_draws;
}

static bool is_of_panel(const GlPanel *panel, GLuint name)
{
    return name == panel->framebuffers[GL_PANEL_PICTURE] || name == panel->framebuffers[GL_PANEL_COVERED];
}

void gl_hud_before_retargeting(const GlCall *call)
{
    GlHud *hud = call->context->hud;
    if (!hud->shown)
        return;
    /* Binding another framebuffer object cannot lead back to the window, even if it fails. */
    GLuint bound = (GLuint)gl_call_number(call, FIELD_framebuffer);
    if (!bound && gl_call_number(call, FIELD_target) != GL_READ_FRAMEBUFFER)
        gl_hud_watches_draws = true;
    if (hud->shown != &hud->in_place)
        return;
    const GLuint *deleted = gl_call_pointer(call, FIELD_framebuffers);
    bool takes_name = is_of_panel(&hud->in_place, bound);
    for (int64_t i = 0; deleted && i < gl_call_number(call, FIELD_n); i++)
        takes_name |= is_of_panel(&hud->in_place, deleted[i]);
    if (takes_name)
        gl_hud_hide(call->context);
}

static void note_counter(GlHud *hud, GLenum target)
{
    size_t i = 0;
    while (i < MOST_COUNTERS && hud->counters[i] && hud->counters[i] != target)
        i++;
    if (i < MOST_COUNTERS)
        hud->counters[i] = target;
}

/* A list would take in the copy that hides the HUD, a conditional render might skip it, and some drivers count it in
 * queries. */
void gl_hud_before_scope(const GlCall *call)
{
    GlHud *hud = call->context->hud;
    GLenum query = (GLenum)gl_call_number(call, FIELD_target);
    if (query == GL_TIME_ELAPSED || call->context->in_primitive)
        return;
    if (query)
        note_counter(hud, query);
    /* Draws follow at once in the other scopes, but a list may be compiled long before the next frame. */
    if (hud->shown == &hud->in_place)
        hide_and_return(call->context, call->id != CMD_glNewList, GL_BACK);
}

/* Some drivers keep a front buffer that no swap changes, and another context may have swapped since. */
static bool is_on_front(GlContext *context)
{
    enum { SLACK = 8 }; /* for a window with 5 bits a channel */
    const GlHud *hud = context->hud;
    HudArea area = hud->area;
    size_t size = (size_t)area.width * area.height * 4;
    uint8_t *found = calloc(1, size);
    if (!found)
        return false;
    GlWindowReading reading;
    gl_windows_begin_reading(context, context->draw, &reading);
    glReadBuffer(GL_FRONT);
    glReadPixels((GLint)area.x, (GLint)area.y, (GLsizei)area.width, (GLsizei)area.height, GL_RGBA, GL_UNSIGNED_BYTE,
                 found);
    gl_windows_end_reading(context, &reading);
    bool is_same = true;
    for (size_t i = 0; i < size; i++)
        is_same &= i % 4 == 3 || abs(found[i] - ((const uint8_t *)hud->pixels)[i]) <= SLACK;
    free(found);
    return is_same;
}

bool gl_hud_may_be_on_front(const GlContext *context)
{
    return context->hud->may_be_on_front && !context->list && context->read == context->draw;
}

void gl_hud_hide_from_front(GlContext *context)
{
    GlHud *hud = context->hud;
    hud->may_be_on_front = false;
    gl_hud_hide_for_call(context);
    if (!is_on_front(context))
        return;
    gl_errors_suppress(context);
    bool has_scope = gl_scopes_condition(context).query || is_counting(hud);
    gl_errors_restore(context);
    hud->shown = hud->filled;
    hide_and_return(context, !has_scope, GL_FRONT);
}
