#include "analysis/project/project.h"

#include "analysis/util/json.h"
#include "common/project/format.h"
#include "common/util/error.h"
#include "common/util/files.h"
#include "common/util/shortage.h"
#include "common/util/text.h"

#include <errno.h>
#include <string.h>
#include <zstd.h>
#include <zstd_errors.h>

#define RESTORE "Restore it from a copy of the project, or capture the frame again."

/* Reads a regular file only: a pipe or a device in its place would never end. Returns why not, or null. */
static const char *read_regular_file(const char *path, char **bytes, size_t *size)
{
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return "is missing";
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return "is not a file";
    return files_read(path, bytes, size, NULL) ? NULL : "cannot be read";
}

/* The frame's number is a string where a double could not hold it. */
static uint64_t number_at(const cJSON *object, const char *key)
{
    const cJSON *item = json_item(object, key);
    if (cJSON_IsString(item))
        return g_ascii_strtoull(item->valuestring, NULL, 10);
    return cJSON_IsNumber(item) && item->valuedouble > 0 ? (uint64_t)MIN(item->valuedouble, 0x1p63) : 0;
}

static bool parse_manifest(Project *project, GError **error)
{
    if (!g_file_test(project->path, G_FILE_TEST_IS_DIR))
        return error_set(error, "%s is not a project: %s. Name a folder that `frame2c capture` wrote.", project->shown,
                         g_file_test(project->path, G_FILE_TEST_EXISTS) ? "it is not a folder" : "no such folder");

    g_autofree char *path = project_file(project, FORMAT_MANIFEST);
    g_autofree char *text = NULL;
    size_t size = 0;
    const char *trouble = read_regular_file(path, &text, &size);
    if (trouble)
        return error_set(error,
                         "%s is not a project: its " FORMAT_MANIFEST " %s. Name a folder that `frame2c capture` wrote, "
                         "such as frames/PROGRAM-FRAME.",
                         project->shown, trouble);

    project->manifest = cJSON_ParseWithOpts(text, NULL, true);
    if (!cJSON_IsObject(project->manifest))
        return error_set(error, "%s/" FORMAT_MANIFEST " is damaged: it is not a JSON object. " RESTORE, project->shown);
    return true;
}

static bool check_format(Project *project, GError **error)
{
    uint64_t format = number_at(project->manifest, "format");
    if (format == 0)
        return error_set(error,
                         "%s is not a project: its " FORMAT_MANIFEST " has no format version. Name a folder that "
                         "`frame2c capture` wrote.",
                         project->shown);
    if (format > FORMAT_VERSION)
        return error_set(error,
                         "%s has format version %" G_GUINT64_FORMAT ", and this frame2c reads up to version %d. "
                         "Install a newer frame2c.",
                         project->shown, format, FORMAT_VERSION);

    project->api = model_api(json_string(project->manifest, "api"));
    if (project->api)
        return true;
    g_autofree char *api = text_printable(json_string(project->manifest, "api"));
    return error_set(error, "%s is for the API \"%s\", which this frame2c does not know. Install a newer frame2c.",
                     project->shown, api);
}

static void read_manifest(Project *project)
{
    const cJSON *manifest = project->manifest;
    const cJSON *driver = json_item(manifest, "driver");
    const cJSON *window = json_item(manifest, "window");
    project->program = json_string(manifest, "program");
    project->frame = number_at(manifest, "frame");
    project->incomplete = cJSON_IsTrue(json_item(manifest, "incomplete"));
    project->vendor = json_string(driver, "vendor");
    project->renderer = json_string(driver, "renderer");
    project->version = json_string(driver, "version");
    project->width = (uint32_t)number_at(window, "width");
    project->height = (uint32_t)number_at(window, "height");

    const cJSON *warnings = json_item(manifest, "warnings");
    for (const cJSON *item = warnings ? warnings->child : NULL; item; item = item->next) {
        ProjectWarning warning = {json_string(item, "code"), json_string(item, "message"), number_at(item, "count")};
        g_array_append_val(project->warnings, warning);
    }
}

bool project_open(Project *project, const char *path, GError **error)
{
    *project = (Project){
        .warnings = g_array_new(false, false, sizeof(ProjectWarning)),
        .assets = g_ptr_array_new(),
        .asset_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    project->path = arena_strndup(&project->arena, path, length);
    project->shown = arena_printable(&project->arena, project->path);
    if (!parse_manifest(project, error) || !check_format(project, error))
        return false;
    read_manifest(project);
    return true;
}

void project_finish(Project *project)
{
    g_clear_pointer(&project->warnings, g_array_unref);
    g_clear_pointer(&project->assets, g_ptr_array_unref);
    g_clear_pointer(&project->asset_files, g_hash_table_unref);
    cJSON_Delete(project->manifest);
    arena_finish(&project->arena);
    *project = (Project){0};
}

char *project_file(const Project *project, const char *relative)
{
    return g_build_filename(project->path, relative, NULL);
}

Asset *project_asset(Project *project, AssetKind kind, const char *name)
{
    g_autofree char *file = asset_file(&(Asset){.kind = kind, .name = name});
    Asset *asset = g_hash_table_lookup(project->asset_files, file);
    if (!asset) {
        asset = ARENA_NEW(&project->arena, Asset, 1);
        *asset = (Asset){.kind = kind, .name = arena_strndup(&project->arena, name, strlen(name))};
        g_hash_table_insert(project->asset_files, g_steal_pointer(&file), asset);
        g_ptr_array_add(project->assets, asset);
    }
    return asset;
}

/* The size in a frame's header is not trusted: the room grows with what really comes out. */
static const char *decompress(ZSTD_DCtx *context, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
    for (;;) {
        if (out->pos == out->size) {
            size_t room = MAX(out->size * 2, in->size * 2 + 256);
            out->dst = g_realloc(out->dst, room + 1);
            out->size = room;
        }
        size_t left = ZSTD_decompressStream(context, out, in);
        if (ZSTD_getErrorCode(left) == ZSTD_error_memory_allocation)
            shortage_exit();
        if (ZSTD_isError(left))
            return ZSTD_getErrorName(left);
        if (in->pos == in->size && left == 0)
            return NULL;
        if (in->pos == in->size && out->pos < out->size)
            return "it is cut short";
    }
}

/* The message gives only the cause. */
static GBytes *decode_blob(const void *packed, size_t size, GError **error)
{
    ZSTD_DCtx *context = ZSTD_createDCtx();
    if (!context)
        shortage_exit();
    ZSTD_outBuffer out = {0};
    const char *trouble = decompress(context, &(ZSTD_inBuffer){packed, size, 0}, &out);
    ZSTD_freeDCtx(context);
    if (trouble) {
        g_free(out.dst);
        error_set(error, "%s", trouble);
        return NULL;
    }
    char *bytes = g_realloc(out.dst, out.pos + 1);
    bytes[out.pos] = '\0';
    return g_bytes_new_take(bytes, out.pos);
}

GBytes *project_read_asset(const Project *project, const Asset *asset, GError **error)
{
    g_autofree char *file = asset_file(asset);
    g_autofree char *path = project_file(project, file);
    g_autofree char *shown = text_printable(path);
    /* A project from someone else must not get the files around it shown in a diff or a report. */
    if (strchr(asset->name, '/')) {
        error_set(error, "%s lies outside its folder. Name blobs and shaders without a path.", shown);
        return NULL;
    }

    g_autofree char *stored = NULL;
    size_t size = 0;
    const char *trouble = read_regular_file(path, &stored, &size);
    if (trouble) {
        error_set(error, "%s %s. " RESTORE, shown, trouble);
        return NULL;
    }
    if (asset->kind == ASSET_SHADER)
        return g_bytes_new_take(g_steal_pointer(&stored), size);

    g_autoptr(GError) cause = NULL;
    GBytes *bytes = decode_blob(stored, size, &cause);
    if (!bytes)
        error_set(error, "%s is damaged (%s). " RESTORE, shown, cause->message);
    return bytes;
}

size_t project_asset_size(const Project *project, Asset *asset)
{
    g_autoptr(GBytes) bytes = asset->size ? NULL : project_read_asset(project, asset, NULL);
    if (bytes)
        asset->size = g_bytes_get_size(bytes);
    return asset->size;
}

bool project_check_blobs(const Project *project, GError **error)
{
    g_autofree char *folder = project_file(project, "blobs");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *file; dir && (file = g_dir_read_name(dir));) {
        if (!g_str_has_suffix(file, FORMAT_BLOB_SUFFIX))
            continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(FORMAT_BLOB_SUFFIX));
        g_autoptr(GBytes) bytes = project_read_asset(project, &(Asset){.kind = ASSET_BLOB, .name = name}, error);
        if (!bytes)
            return false;
    }
    return true;
}
