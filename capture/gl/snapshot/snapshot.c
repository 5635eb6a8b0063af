#include "capture/gl/snapshot/snapshot.h"

#include "capture/core/spool_writer.h"
#include "capture/gl/driver/errors.h"
#include "capture/gl/driver/get.h"
#include "capture/gl/driver/pixels.h"
#include "capture/gl/encode/recorder.h"
#include "capture/gl/snapshot/bindings.h"
#include "capture/gl/snapshot/buffers.h"
#include "capture/gl/snapshot/egl_images.h"
#include "capture/gl/snapshot/feedback.h"
#include "capture/gl/snapshot/framebuffers.h"
#include "capture/gl/snapshot/helper.h"
#include "capture/gl/snapshot/late.h"
#include "capture/gl/snapshot/lists.h"
#include "capture/gl/snapshot/programs.h"
#include "capture/gl/snapshot/queries.h"
#include "capture/gl/snapshot/stale_bindings.h"
#include "capture/gl/snapshot/textures.h"
#include "capture/gl/snapshot/vertex_arrays.h"
#include "capture/gl/snapshot/windows.h"
#include "capture/gl/state/extension_state.h"
#include "capture/gl/state/fixed_function.h"
#include "capture/gl/state/pixel_store.h"
#include "capture/gl/state/settings.h"
#include "capture/gl/track/last_calls.h"
#include "capture/gl/track/mappings.h"
#include "capture/gl/track/objects.h"
#include "capture/gl/written/buffers.h"
#include "capture/gl/written/images.h"
#include "capture/gl/written/unflushed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the last capture that recorded the group. */
typedef struct GlGroupSnapshot {
    _Atomic uint32_t capture;
    uint32_t first_context;
} GlGroupSnapshot;

const GlGroupPart gl_snapshot_group_part = GL_PART(GlGroup, snapshot, NULL);

bool gl_snapshot_has_group(const GlGroup *group, uint32_t capture)
{
    return group->snapshot->capture == capture;
}

static void note_driver(void)
{
    static const struct {
        const char *key;
        GLenum name;
    } notes[] = {{"vendor", GL_VENDOR}, {"renderer", GL_RENDERER}, {"version", GL_VERSION}};
    for (size_t i = 0; i < COUNT_OF(notes); i++) {
        const char *value = (const char *)glGetString(notes[i].name);
        spool_note(&gl_api, notes[i].key, value ? value : "");
    }
}

/* The replay looks out for a coarser alignment, and the serializer has it require as much of a limit as the frame uses.
 */
static void note_limits(GlContext *context)
{
    static const struct {
        const char *key;
        GLenum name;
    } alignments[] = {{"uniform_alignment", GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT},
                      {"storage_alignment", GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT},
                      {"texel_alignment", GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT}};
    static const GLenum limits[] = {GL_MAX_SAMPLES,
                                    GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS,
                                    GL_MAX_IMAGE_UNITS,
                                    GL_MAX_UNIFORM_BUFFER_BINDINGS,
                                    GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
                                    GL_MAX_VERTEX_ATTRIBS,
                                    GL_MAX_TEXTURE_SIZE};
    for (size_t i = 0; i < COUNT_OF(alignments); i++) {
        char text[16];
        snprintf(text, sizeof text, "%d", gl_get_integer(alignments[i].name));
        if (strcmp(text, "0") != 0)
            spool_note(&gl_api, alignments[i].key, text);
    }
    GlRecorder recorder = {.context = context, .tag = {.context = context->number, .phase = PHASE_CREATE}};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        RECORD(&recorder, require_limit, limits[i], gl_get_integer(limits[i]));
}

/* The driver's own list, from which the serializer has the replay require the extensions that the shaders require. */
static void note_extensions(const GlContext *context)
{
    char key[32], *names = NULL;
    size_t size;
    FILE *stream = open_memstream(&names, &size);
    if (!stream)
        return;
    for (GLint i = gl_context_has(context, 30, 30) ? gl_get_integer(GL_NUM_EXTENSIONS) : 0; i-- > 0;) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i);
        fprintf(stream, "%s ", name ? name : "");
    }
    snprintf(key, sizeof key, "extensions %u", context->number);
    if (fclose(stream) == 0)
        spool_note(&gl_api, key, names);
    free(names);
}

static void snapshot_fences(GlContext *context)
{
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(gl_objects_fences(context->group), &cursor));) {
        GlRecorder recorder = gl_recorder_for(context, CLASS_sync, entry->key, PHASE_CREATE);
        RECORD(&recorder, glFenceSync, GL_SYNC_GPU_COMMANDS_COMPLETE, 0, entry->value);
    }
}

static void snapshot_group(GlReader *reader)
{
    GlContext *context = reader->context;
    gl_fixed_function_note_initial_operands();
    gl_unflushed_wait(context->group);
    snapshot_fences(context);
    gl_snapshot_buffers(reader);
    gl_snapshot_textures(reader);
    gl_snapshot_framebuffers_renderbuffers(reader, true);
    gl_snapshot_textures_samplers(context);
    gl_snapshot_programs(context);
}

static void record_context(GlContext *context, bool first)
{
    ContextInfo info = context->info;
    info.share = first ? 0 : context->group->snapshot->first_context;
    GlRecorder recorder = gl_recorder_for(context, CLASS_context, context->number, PHASE_CREATE);
    RECORD(&recorder, create_context, &info, context->number);
}

static void zero_holes(GlContext *context, uint32_t object_class, void (*zero)(GlContext *context, GlObject *object))
{
    GlObjectList list = gl_objects_list(context, object_class);
    for (size_t i = 0; i < list.count; i++)
        zero(context, list.objects[i]);
    free(list.objects);
}

/* Entering the helper is slow, so one entry serves for the group's objects, the window, and whatever else needs it. */
static void snapshot_through_helper(GlContext *context, bool first, bool window_is_new)
{
    bool has_stand_ins = gl_snapshot_framebuffers_make_stand_ins(context), embedded = context->flavour & ON_EMBEDDED;
    gl_extension_state_find(context);
    if (first) {
        gl_snapshot_textures_note_extension_state(context);
        zero_holes(context, CLASS_buffer, gl_written_buffers_zero);
        zero_holes(context, CLASS_texture, gl_written_images_zero_surface);
        zero_holes(context, CLASS_renderbuffer, gl_written_images_zero_surface);
    }
    GlReader reader;
    bool is_late = !first && gl_unflushed_has_any(context);
    if (!(first || is_late || window_is_new || has_stand_ins || embedded) || !gl_helper_enter(&reader, context, NULL))
        return;
    if (window_is_new)
        gl_windows_record_contents(&reader, context->draw);
    if (first)
        snapshot_group(&reader);
    else if (has_stand_ins)
        gl_snapshot_framebuffers_renderbuffers(&reader, false);
    if (is_late)
        gl_late_record(&reader);
    /* ES cannot read texture 0 at all, but in Mesa the helper shares it. */
    if (embedded)
        gl_snapshot_textures_default_images(&reader);
    gl_helper_leave(&reader);
}

/* Returns whether the context is the first of its group to join. */
static bool snapshot_shared(GlContext *context)
{
    GlGroup *group = context->group;
    bool first = group->snapshot->capture != context->capture;
    if (first) {
        gl_mappings_clear(group);
        group->snapshot->capture = context->capture;
        group->snapshot->first_context = context->number;
        gl_objects_reset_spare_names(group);
    }
    record_context(context, first);
    bool window_is_new = gl_windows_claim(context, context->draw);
    gl_windows_record(context, context->read);
    GlRecorder recorder = gl_recorder_for(context, CLASS_context, context->number, PHASE_CREATE);
    RECORD(&recorder, make_current, context->number, gl_context_window_number(context->draw),
           gl_context_window_number(context->read));
    snapshot_through_helper(context, first, window_is_new);
    if (first)
        gl_snapshot_egl_images_external_textures(context);
    return first;
}

/* What the attribute stacks hold cannot be asked for. The replay's hold nothing, and record/attribute_stacks.h makes up
 * for that. */
static void record_attribute_stacks(GlRecorder *recorder)
{
    GlContext *context = recorder->context;
    for (int side = GL_SERVER_STACK; side <= GL_CLIENT_STACK; side++) {
        for (int level = gl_fixed_function_stack_depth(context, side); level > 0; level--)
            gl_recorder_add(recorder, side == GL_SERVER_STACK ? CMD_glPushAttrib : CMD_glPushClientAttrib,
                            &(glPushAttrib_args){0});
    }
    for (GLint level = 1; level < gl_get_integer(GL_DEBUG_GROUP_STACK_DEPTH); level++)
        RECORD(recorder, glPushDebugGroup, GL_DEBUG_SOURCE_APPLICATION, 0, -1, "");
}

static void snapshot_state(GlContext *context, GlSnapshotResult *result)
{
    GlRecorder recorder = gl_recorder_for(context, CLASS_context, context->number, PHASE_STATE);
    gl_fixed_function_record(&recorder);
    gl_fixed_function_record_matrices(&recorder);
    gl_settings_record(&recorder);
    gl_extension_state_record(&recorder);
    gl_last_calls_record(&recorder);
    gl_snapshot_textures_default_state(&recorder);
    gl_snapshot_egl_images_bindings(&recorder);
    gl_bindings_record_units(&recorder);
    gl_snapshot_framebuffers_state(&recorder);
    gl_snapshot_programs_state(&recorder);
    gl_snapshot_lists_fragment_shader_state(&recorder);
    result->has_client_arrays |= gl_snapshot_vertex_arrays_state(&recorder);
    gl_snapshot_feedback_state(&recorder);
    gl_bindings_record_buffers(&recorder);
    gl_pixel_store_record(&recorder);
    record_attribute_stacks(&recorder);
    gl_snapshot_queries_begin_open(&recorder);
    result->has_open_feedback = gl_snapshot_feedback_begin_open(&recorder);
    gl_settings_record_render_mode(&recorder);
}

GlSnapshotResult gl_snapshot(GlContext *context)
{
    gl_errors_suppress(context);
    note_driver();
    note_extensions(context);
    pthread_rwlock_wrlock(&context->group->gate);
    bool first = snapshot_shared(context);
    note_limits(context);

    GlPacking packing;
    gl_pixels_reset_packing(context, &packing);
    if (context->flavour & ON_DESKTOP)
        gl_snapshot_textures_default_images(&(GlReader){.context = context, .desktop = true});
    gl_stale_bindings_begin(context);
    gl_pixels_restore_packing(context, &packing);
    GlSnapshotResult result = {.has_client_arrays = gl_snapshot_vertex_arrays(context)};
    gl_snapshot_framebuffers(context);
    gl_snapshot_queries(context);
    gl_snapshot_feedback(context);
    gl_snapshot_programs_pipelines(context);
    /* Last of the objects, since a list may name any of them. */
    if (first)
        gl_snapshot_lists(context);
    snapshot_state(context, &result);
    pthread_rwlock_unlock(&context->group->gate);
    gl_errors_restore(context);
    return result;
}
