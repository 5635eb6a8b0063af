/* All that the commands ask of an API's folder, as one table with a row for each API. */
#pragma once

#include "analysis/reader/reader.h"
#include "analysis/tracking/cuts.h"
#include "analysis/tracking/draw_data.h"
#include "analysis/tracking/effects.h"
#include "analysis/tracking/event_shaders.h"
#include "analysis/tracking/resource.h"

typedef struct Analyzer {
    const char *title;         /* "OpenGL" */
    const char *callee_prefix; /* what the API's header puts before the name of a command */
    /* Replaces the newer forms of commands with the one that the tracker follows. May be null. */
    void (*rewrite)(Source *source);
    /* Whether an action runs where it stands, and is not stored for later or part of another. It is given each call of
     * a part in turn, and `nesting` starts at 0. Null if every action does. */
    bool (*runs_now)(const Call *call, unsigned *nesting);

    /* For diff. Fills in effects that effects_init() has made. */
    void (*find_effects)(Effects *effects);
    /* For info. Fills in zeroed summaries, which are indexed by Object.index. */
    void (*find_resources)(const Source *source, ResourceSummary *resources);
    /* For info --event and report. Fills in the answer of data that draw_data_init() has made, and runs the replay. */
    bool (*describe_draws)(DrawData *data, GError **error);
    /* For reduce. `hints` has an entry for each statement of the part. */
    void (*find_cuts)(const Source *source, Part part, CutHint *hints);
    /* For reduce: whether the call checks the driver for a version or an extension that one of these uses needs. */
    bool (*is_needed_check)(const Call *call, const DriverUses *uses);
    /* For profile. */
    void (*find_shaders)(const Source *source, EventShaderVisitor *visit, void *user);
} Analyzer;

const Analyzer *analyzer_of(const Api *api);

/* As reader_read(), and then rewrites the commands and numbers the events. */
bool analyzer_read(Source *source, Project *project, Progress progress, GError **error);
