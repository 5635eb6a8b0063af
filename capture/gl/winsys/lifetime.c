#include "capture/gl/winsys/lifetime.h"

#include "capture/core/session.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/memory.h"
#include "capture/gl/driver/own_names.h"
#include "capture/gl/driver/routes.h"
#include "capture/gl/hud/hud.h"
#include "capture/gl/record/accumulation.h"
#include "capture/gl/record/attribute_stacks.h"
#include "capture/gl/record/client_arrays.h"
#include "capture/gl/record/deleted_vertices.h"
#include "capture/gl/record/feedback.h"
#include "capture/gl/record/front.h"
#include "capture/gl/record/maps.h"
#include "capture/gl/record/resize.h"
#include "capture/gl/record/results.h"
#include "capture/gl/snapshot/deleted_textures.h"
#include "capture/gl/snapshot/helper.h"
#include "capture/gl/snapshot/snapshot.h"
#include "capture/gl/snapshot/stale_bindings.h"
#include "capture/gl/state/extension_state.h"
#include "capture/gl/track/buffers.h"
#include "capture/gl/track/contexts.h"
#include "capture/gl/track/deleted_buffers.h"
#include "capture/gl/track/deleted_names.h"
#include "capture/gl/track/extensions.h"
#include "capture/gl/track/fragment_shaders.h"
#include "capture/gl/track/holes.h"
#include "capture/gl/track/last_calls.h"
#include "capture/gl/track/lists.h"
#include "capture/gl/track/mappings.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/track/programs.h"
#include "capture/gl/track/scopes.h"
#include "capture/gl/winsys/frame.h"
#include "capture/gl/winsys/no_error.h"
#include "capture/gl/written/unflushed.h"
#include "capture/os/float_mode.h"

#include <stdlib.h>
#include <string.h>

/* In the order in which they are finished. */
static const GlContextPart *const context_parts[] = {
    &gl_frame_joining_part,
    &gl_frame_recorder_part,
    &gl_hud_part,
    &gl_client_arrays_part,
    &gl_accumulation_part,
    &gl_attribute_stacks_part,
    &gl_deleted_vertices_part,
    &gl_record_feedback_part,
    &gl_front_part,
    &gl_maps_part,
    &gl_resize_part,
    &gl_results_part,
    &gl_helper_part,
    &gl_stale_bindings_part,
    &gl_extension_state_part,
    &gl_extensions_part,
    &gl_last_calls_part,
    &gl_lists_part,
    &gl_fragment_shaders_part,
    &gl_unflushed_part,
    &gl_scopes_part,
    &gl_deleted_buffers_part,
    &gl_buffers_part,
    &gl_objects_part,
    &gl_own_names_part,
    &gl_errors_part,
};

static const GlGroupPart *const group_parts[] = {
    &gl_snapshot_group_part, &gl_deleted_textures_part, &gl_unflushed_group_part, &gl_mappings_part,
    &gl_lists_group_part,    &gl_programs_group_part,   &gl_objects_group_part,   &gl_deleted_names_part,
    &gl_holes_part,          &gl_own_names_group_part,
};

/* The HUD's context is current in place of the program's, until the driver's call that leaves that. */
static HOOK_THREAD_LOCAL bool hud_is_current;

static bool allocate_part(void *owner, size_t offset, size_t size)
{
    void *part = gl_memory_for_tracking(size);
    memcpy((char *)owner + offset, &part, sizeof part);
    return part != NULL;
}

static void *part_at(const void *owner, size_t offset)
{
    void *part;
    memcpy(&part, (const char *)owner + offset, sizeof part);
    return part;
}

static void group_destroy(GlGroup *group)
{
    for (size_t i = 0; i < COUNT_OF(group_parts); i++) {
        void *part = part_at(group, group_parts[i]->offset);
        if (part && group_parts[i]->finish)
            group_parts[i]->finish(group);
        free(part);
    }
    pthread_mutex_destroy(&group->lock);
    pthread_rwlock_destroy(&group->gate);
    free(group);
}

static GlGroup *group_create(void)
{
    GlGroup *group = gl_memory_for_tracking(sizeof *group);
    if (!group)
        return NULL;
    pthread_mutex_init(&group->lock, NULL);
    pthread_rwlock_init(&group->gate, NULL);
    for (size_t i = 0; i < COUNT_OF(group_parts); i++) {
        if (!allocate_part(group, group_parts[i]->offset, group_parts[i]->size)) {
            group_destroy(group);
            return NULL;
        }
    }
    return group;
}

static void context_destroy(GlContext *context)
{
    for (size_t i = 0; i < COUNT_OF(context_parts); i++) {
        void *part = part_at(context, context_parts[i]->offset);
        if (part && context_parts[i]->finish)
            context_parts[i]->finish(context);
        free(part);
    }
    if (context->group)
        group_destroy(context->group);
    if (context->owns_config)
        free(context->config);
    free(context);
}

/* Takes over the config, even if it fails. */
static GlContext *context_create(const GlContext *like)
{
    GlContext *context = gl_memory_for_tracking(sizeof *context);
    if (!context) {
        free(like->owns_config ? like->config : NULL);
        return NULL;
    }
    *context = *like;
    for (size_t i = 0; i < COUNT_OF(context_parts); i++) {
        if (!allocate_part(context, context_parts[i]->offset, context_parts[i]->size)) {
            context_destroy(context);
            return NULL;
        }
    }
    return context;
}

static void destroy_ended(GlContext *ended)
{
    for (GlContext *next; ended; ended = next) {
        next = ended->next;
        float_mode_enter();
        context_destroy(ended);
        float_mode_leave();
    }
}

bool gl_lifetime_is_wanted(void)
{
    if (gl_thread.depth || !session_wants(&gl_api))
        return false;
    session_attach(&gl_frame_backend);
    if (session_hud_wanted())
        gl_routes_hook_for_hud(TRAIT_draws | TRAIT_renders | TRAIT_reads_framebuffer | TRAIT_retargets);
    return true;
}

void gl_lifetime_context_created(const GlContext *like, void *share)
{
    GlContext *context = context_create(like);
    GlGroup *alone = context ? group_create() : NULL;
    if (!alone) {
        if (context)
            context_destroy(context);
        return;
    }
    gl_contexts_add(context, share, alone);
    gl_objects_join_group(context);
    if (context->group != alone) {
        group_destroy(alone);
        gl_routes_hook_traits(TRAIT_gated);
    }
}

void gl_lifetime_destroy_context(const GlPlatform *platform, void *display, void *handle)
{
    gl_results_before_leaving();
    destroy_ended(gl_contexts_remove(platform, display, handle));
}

void gl_lifetime_destroy_window(const GlPlatform *platform, uintptr_t handle)
{
    destroy_ended(gl_contexts_remove_window(platform, handle));
}

void gl_lifetime_before_bind(const GlPlatform *platform, void *handle, uintptr_t draw, uintptr_t read)
{
    gl_results_before_leaving();
    GlContext *context = gl_thread.context;
    if (!context || gl_thread.depth || context->platform != platform ||
        gl_context_is_bound_to(context, handle, draw, read))
        return;
    gl_frame_before_foreign_flush();
    if (!gl_hud_is_shown(context))
        return;
    gl_thread.depth++;
    float_mode_enter();
    hud_is_current = gl_hud_hide_and_stay(context);
    float_mode_leave();
    gl_thread.depth--;
}

void gl_lifetime_bind_failed(void)
{
    const GlContext *context = gl_thread.context;
    if (!hud_is_current)
        return;
    hud_is_current = false;
    gl_thread.depth++;
    float_mode_enter();
    gl_context_rebind(context);
    float_mode_leave();
    gl_thread.depth--;
}

static GlFlavour find_flavour(const GlContext *context, const char *version)
{
    if (strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0)
        return context->version < 20 ? ON_ES1 : ON_ES;
    if (context->version >= 32)
        return gl_get_integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT ? ON_CORE : ON_COMPAT;
    for (GLint i = 0; context->version == 31 && i < gl_get_integer(GL_NUM_EXTENSIONS); i++)
        if (strcmp((const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i), "GL_ARB_compatibility") == 0)
            return ON_COMPAT;
    return context->version < 31 ? ON_COMPAT : ON_CORE;
}

/* The project asks for the version that the program asked for, so that it runs wherever the program does. */
static void identify(GlContext *context)
{
    const char *text = (const char *)glGetString(GL_VERSION);
    const char *digits = text ? strpbrk(text, "123456789") : NULL;
    context->version = digits && digits[1] == '.' ? (digits[0] - '0') * 10 + digits[2] - '0' : 10;
    context->flavour = find_flavour(context, text ? text : "");
    gl_extensions_hide(context);
    gl_no_error_identify(context);
    glGetError();

    ContextInfo *info = &context->info;
    info->profile = context->flavour == ON_COMPAT ? PROFILE_COMPATIBILITY
                    : context->flavour == ON_CORE ? PROFILE_CORE
                                                  : PROFILE_ES;
    if (context->flavour == ON_CORE && info->major * 10 + info->minor < 32) {
        info->major = 3;
        info->minor = 2;
    }
    if (context->flavour != ON_CORE)
        gl_routes_hook_traits(TRAIT_binds);
}

static void find_buffering(GlContext *context)
{
    context->single_buffered = !context->platform->is_egl && (context->flavour & ON_DESKTOP) &&
                               !(context->version >= 30 && gl_get_integer(GL_DRAW_FRAMEBUFFER_BINDING)) &&
                               !gl_get_integer(GL_DOUBLEBUFFER);
    context->buffering_known = true;
    if (context->single_buffered)
        gl_front_watch(context);
}

void gl_lifetime_bound(const GlPlatform *platform, void *display, void *handle, uintptr_t draw, uintptr_t read)
{
    hud_is_current = false;
    bool is_same = gl_thread.context && gl_context_is_bound_to(gl_thread.context, handle, draw, read);
    GlContext *context;
    destroy_ended(gl_contexts_bind(platform, display, handle, draw, read, &context));
    if (!context)
        return;
    if (!is_same)
        gl_resize_set_window_use(context, WINDOW_UNUSED);
    gl_thread.depth++;
    float_mode_enter();
    if (!context->flavour)
        identify(context);
    if (context->draw && !context->draw->offscreen && !context->buffering_known)
        find_buffering(context);
    gl_frame_bound(context);
    float_mode_leave();
    gl_thread.depth--;
}
