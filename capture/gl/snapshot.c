#include "capture/gl/snapshot.h"

#include "capture/gl/lists.h"
#include "capture/gl/maps.h"
#include "capture/gl/pixels.h"
#include "capture/gl/state.h"

#include <stdio.h>
#include <stdlib.h>

/* In all, for fences that another thread has set and not yet flushed. */
#define FENCE_PATIENCE_NS UINT64_C(200000000)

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

/* For the serializer, which has the replay require those that the shaders do. */
static void note_extensions(const GlContext *context)
{
    char key[32], *names = NULL;
    size_t size;
    FILE *stream = open_memstream(&names, &size);
    if (!stream)
        return;
    for (GLint i = gl_context_has(context, 30, 30) ? gl_integer(GL_NUM_EXTENSIONS) : 0; i-- > 0;) {
        const char *name = (const char *)glGetStringi(GL_EXTENSIONS, (GLuint)i);
        fprintf(stream, "%s ", name ? name : "");
    }
    snprintf(key, sizeof key, "extensions %u", context->number);
    if (fclose(stream) == 0)
        spool_note(&gl_api, key, names);
    free(names);
}

/* What a fence stands behind may still be on its way into the objects that are about to be read. */
static void snapshot_fences(GlContext *context)
{
    GLuint64 patience = FENCE_PATIENCE_NS;
    size_t cursor = 0;
    for (const MapEntry *entry; (entry = map_next(&context->group->syncs, &cursor));) {
        if (glClientWaitSync(entry->value, 0, patience) == GL_TIMEOUT_EXPIRED)
            patience = 0;
        GlRecorder recorder = gl_recorder(context, CLASS_sync, entry->key, PHASE_CREATE);
        RECORD(&recorder, glFenceSync, GL_SYNC_GPU_COMMANDS_COMPLETE, 0, entry->value);
    }
}

static void snapshot_group(GlReader *reader)
{
    GlContext *context = reader->context;
    gl_note_initial_operands();
    snapshot_fences(context);
    gl_snapshot_buffers(reader);
    gl_snapshot_textures(reader);
    gl_snapshot_renderbuffers(reader, true);
    gl_snapshot_samplers(context);
    gl_snapshot_programs(context);
}

static void record_context(GlContext *context, bool first)
{
    ContextInfo info = context->info;
    info.share = first ? 0 : context->group->first_context;
    GlRecorder recorder = gl_recorder(context, CLASS_context, context->number, PHASE_CREATE);
    RECORD(&recorder, create_context, &info, context->number);
}

/* One visit to the helper serves for the group's objects, the window, and whatever else needs it. */
static void snapshot_through_helper(GlContext *context, bool first, bool window_is_new)
{
    bool has_stand_ins = gl_stand_ins_make(context), embedded = context->flavour & ON_EMBEDDED;
    gl_extras_find(context);
    if (first)
        gl_note_texture_extras(context);
    GlReader reader;
    if (!(first || window_is_new || has_stand_ins || embedded) || !gl_helper_enter(&reader, context, NULL))
        return;
    if (window_is_new)
        gl_window_record_contents(&reader, NULL, context->draw);
    if (first)
        snapshot_group(&reader);
    else if (has_stand_ins)
        gl_snapshot_renderbuffers(&reader, false);
    /* ES cannot read texture 0 at all, but in Mesa the helper shares it. */
    if (embedded)
        gl_snapshot_default_images(&reader);
    gl_helper_leave(&reader);
}

/* Returns whether the context is the first of its group to join. */
static bool snapshot_shared(GlContext *context)
{
    GlGroup *group = context->group;
    bool first = group->capture != context->capture;
    if (first) {
        gl_maps_finish(group);
        group->capture = context->capture;
        group->first_context = context->number;
        group->spare_name = 0;
    }
    record_context(context, first);
    bool window_is_new = gl_window_claim(context, context->draw);
    gl_snapshot_window(context, context->read);
    GlRecorder recorder = gl_recorder(context, CLASS_context, context->number, PHASE_CREATE);
    RECORD(&recorder, make_current, context->number, gl_window_handle(context->draw), gl_window_handle(context->read));
    snapshot_through_helper(context, first, window_is_new);
    return first;
}

void gl_snapshot(GlContext *context)
{
    gl_quiet_begin(context);
    note_driver();
    note_extensions(context);
    pthread_rwlock_wrlock(&context->group->gate);
    bool first = snapshot_shared(context);

    GlPacking packing;
    gl_packing_reset(context, &packing);
    if (context->flavour & ON_DESKTOP)
        gl_snapshot_default_images(&(GlReader){.context = context, .desktop = true});
    gl_packing_restore(context, &packing);
    context->has_client_arrays = false;
    context->doubt_count = 0;
    gl_snapshot_vertex_arrays(context);
    gl_snapshot_framebuffers(context);
    gl_snapshot_queries(context);
    gl_snapshot_feedbacks(context);
    gl_snapshot_pipelines(context);
    /* Last of the objects, since a list may name any of them. */
    if (first)
        gl_lists_snapshot(context);
    gl_snapshot_state(context);
    pthread_rwlock_unlock(&context->group->gate);
    gl_quiet_end(context);
}
