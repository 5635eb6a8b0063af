/* A project on disk: its manifest, and the blobs and shaders that its C names. Nothing here runs any of its code.
 * Every error's message names the thing, the cause and the remedy, and is safe to print. */
#pragma once

#include "common/ir/value.h"

#include <cJSON.h>

/* Text from the manifest is as it was found: pass it through common/util/text.h before showing it. */
typedef struct ProjectWarning {
    const char *code, *message;
    size_t count;
} ProjectWarning;

typedef struct Project {
    Arena arena;
    const char *path;  /* as it was given, less any final slash */
    const char *shown; /* the same, printable */
    const Api *api;
    const char *program, *vendor, *renderer, *version; /* never null */
    uint64_t frame;
    bool incomplete;
    uint32_t width, height;
    GArray *warnings;  /* ProjectWarning */
    cJSON *manifest;   /* for the keys that have no field here */
    GPtrArray *assets; /* Asset: those that project_asset() has been asked for */

    GHashTable *asset_files;
} Project;

/* Fails for a folder that is no project, a damaged manifest, an unknown API and a newer format. */
bool project_open(Project *project, const char *path, GError **error);
/* Accepts a zeroed Project, and one that failed to open. */
void project_finish(Project *project);

/* The path of a file in the project. The caller frees it. Any thread. */
char *project_file(const Project *project, const char *relative);

/* The one Asset of this kind and name. It holds no bytes. Its file need not exist. */
Asset *project_asset(Project *project, AssetKind kind, const char *name);
/* The asset's bytes, decompressed and checked, with a NUL after them; null if it is missing or damaged. Any thread. */
GBytes *project_read_asset(const Project *project, const Asset *asset, GError **error);
/* The size of those bytes, or 0 if they cannot be read. It is kept in asset->size, so the asset is read only once. */
size_t project_asset_size(const Project *project, Asset *asset);
/* Reads every file in blobs/ and keeps none, to find a damaged one without parsing the C. */
bool project_check_blobs(const Project *project, GError **error);
