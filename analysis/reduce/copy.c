#include "analysis/reduce/copy.h"

#include "analysis/reduce/tidy.h"
#include "common/project/format.h"
#include "common/util/error.h"
#include "common/util/files.h"
#include "common/util/folder.h"
#include "common/util/shortage.h"
#include "common/util/text.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

enum { LEAST_PIECE = 1024, FINAL_LEVEL = 12 };

static GString *read_file(const Project *project, const char *name, GError **error)
{
    g_autofree char *path = project_file(project, name), *bytes = NULL;
    g_autoptr(GError) cause = NULL;
    gsize size;
    if (files_read(path, &bytes, &size, &cause))
        return g_string_new_len(bytes, (gssize)size);
    g_autofree char *why = text_printable(cause->message);
    error_set(error, "%s. Restore it, or check its permissions.", why);
    return NULL;
}

Texts *copy_read_sources(const Project *project, GError **error)
{
    g_autoptr(GHashTable) texts = edit_new_texts();
    g_autoptr(GPtrArray) files = folder_list(project->path, "src");
    for (guint i = 0; i < files->len; i++) {
        if (!g_str_has_suffix(files->pdata[i], ".c") && !g_str_has_suffix(files->pdata[i], ".h"))
            continue;
        GString *text = read_file(project, files->pdata[i], error);
        if (!text)
            return NULL;
        g_hash_table_insert(texts, g_strdup(files->pdata[i]), text);
    }
    return g_steal_pointer(&texts);
}

bool copy_write(const char *folder, const char *name, const void *bytes, size_t size, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    mkdir(folder, 0777);
    unlink(path);
    return files_write(folder, name, bytes, size, error);
}

bool copy_write_sources(const char *folder, Texts *texts, GError **error)
{
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, texts);
    for (void *file, *text; g_hash_table_iter_next(&walk, &file, &text);)
        if (!copy_write(folder, file, ((GString *)text)->str, ((GString *)text)->len, error))
            return false;
    return true;
}

bool copy_item(const Project *project, const char *name, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) files = folder_list(project->path, name);
    for (guint i = 0; i < files->len; i++) {
        g_autoptr(GString) bytes = read_file(project, files->pdata[i], error);
        if (!bytes || !copy_write(folder, files->pdata[i], bytes->str, bytes->len, error))
            return false;
    }
    return true;
}

size_t copy_piece_size(size_t size)
{
    return ((size + BLOB_PIECES - 1) / BLOB_PIECES / LEAST_PIECE + 1) * LEAST_PIECE;
}

bool copy_blob(const Project *project, const Asset *asset, const Choice *pieces, int level, const char *folder,
               GError **error)
{
    g_autofree char *file = asset_file(asset);
    if (!memchr(pieces, true, BLOB_PIECES))
        return copy_item(project, file, folder, error);
    GBytes *original = project_read_asset(project, asset, error);
    if (!original)
        return false;
    gsize size;
    g_autofree uint8_t *bytes = g_bytes_unref_to_data(original, &size);
    for (size_t piece = 0, length = copy_piece_size(size); piece * length < size; piece++)
        if (pieces[piece])
            memset(bytes + piece * length, 0, MIN(length, size - piece * length));

    g_autofree void *packed = g_malloc(ZSTD_compressBound(size));
    ZSTD_CCtx *context = ZSTD_createCCtx();
    if (!context)
        shortage_exit();
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t packed_size = ZSTD_compress2(context, packed, ZSTD_compressBound(size), bytes, size);
    ZSTD_freeCCtx(context);
    return ZSTD_isError(packed_size) ? error_set(error, "cannot compress a blob: %s", ZSTD_getErrorName(packed_size))
                                     : copy_write(folder, file, packed, packed_size, error);
}

static bool is_named_shader(const char *file, GHashTable *literals)
{
    g_autofree char *name = g_strdup(file + strlen("shaders/"));
    if (!g_hash_table_contains(literals, name) && g_str_has_suffix(name, FORMAT_ASSEMBLY_ENDING))
        name[strlen(name) - strlen(FORMAT_ASSEMBLY_ENDING)] = '\0';
    return g_hash_table_contains(literals, name);
}

/* Those files are listed one a line, by their paths or, for shaders, their names. */
static bool copy_build_file(const Project *project, GHashTable *dropped, const char *folder, GError **error)
{
    g_autoptr(GString) text = read_file(project, "meson.build", error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    g_string_truncate(text, 0);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) entry = g_regex_split_simple("^\\s*'([^']*)'(?::.*)?,\\s*$", *line, G_REGEX_RAW, 0);
        if (g_strv_length(entry) < 2 || !g_hash_table_contains(dropped, entry[1]))
            g_string_append_printf(text, "%s%s", *line, line[1] ? "\n" : "");
    }
    return copy_write(folder, "meson.build", text->str, text->len, error);
}

static bool copy_shaders(const Project *project, GHashTable *literals, GHashTable *dropped, const char *folder,
                         GPtrArray *assets, GError **error)
{
    g_autoptr(GPtrArray) files = folder_list(project->path, "shaders");
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (is_named_shader(file, literals)) {
            g_ptr_array_add(assets, g_strdup(file));
            if (!copy_item(project, file, folder, error))
                return false;
        } else {
            g_hash_table_add(dropped, g_strdup(file));
            g_hash_table_add(dropped, g_strdup(file + strlen("shaders/")));
        }
    }
    return true;
}

/* Without the names of the blobs that are gone. */
static bool copy_blob_sizes(const Project *project, GHashTable *literals, const char *folder, GError **error)
{
    g_autoptr(GString) text = read_file(project, FORMAT_BLOB_SIZES, NULL);
    if (!text)
        return true;
    g_auto(GStrv) lines = g_strsplit_set(text->str + text_mark_length(text->str), "\r\n", -1);
    g_string_truncate(text, 0);
    for (char **line = lines; *line; line++) {
        g_autofree char *name = g_strndup(*line, strcspn(g_strstrip(*line), " \t"));
        if (g_hash_table_contains(literals, name))
            g_string_append_printf(text, "%s\n", *line);
    }
    return copy_write(folder, FORMAT_BLOB_SIZES, text->str, text->len, error);
}

/* A source file that is empty now but is not listed on a line of its own has to stay. */
static bool drop_empty_sources(const Units *units, Texts *texts, GHashTable *dropped, const char *folder,
                               GError **error)
{
    const Project *project = units->source->project;
    for (guint i = 0; i < units->source->files->len; i++)
        if (!g_hash_table_contains(texts, units->source->files->pdata[i]))
            g_hash_table_add(dropped, g_strdup(units->source->files->pdata[i]));
    if (!copy_build_file(project, dropped, folder, error))
        return false;
    g_autoptr(GString) build = read_file(&(Project){.path = folder}, "meson.build", error);
    for (guint i = 0; build && i < units->source->files->len; i++) {
        const char *file = units->source->files->pdata[i];
        if (!g_hash_table_contains(texts, file) && strstr(build->str, file))
            g_hash_table_insert(texts, g_strdup(file), g_string_new("#include \"objects.h\"\n"));
    }
    return build;
}

bool copy_reduced(const Units *units, Texts *original, const Choice *choices, const char *folder, GPtrArray *assets,
                  GError **error)
{
    const Project *project = units->source->project;
    g_autofree bool *gone = units_sweep(units, choices);
    g_autoptr(GHashTable) texts = edit_cut(original, units, gone);
    tidy_texts(texts);
    g_autoptr(GHashTable) literals = edit_literals(texts);
    g_autoptr(GHashTable) dropped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!copy_shaders(project, literals, dropped, folder, assets, error) ||
        !copy_blob_sizes(project, literals, folder, error))
        return false;
    for (guint i = 0; i < project->assets->len; i++) {
        const Asset *asset = project->assets->pdata[i];
        if (asset->kind != ASSET_BLOB || !g_hash_table_contains(literals, asset->name))
            continue;
        g_ptr_array_add(assets, asset_file(asset));
        if (!copy_blob(project, asset, choices + choice_of_piece(units, i, 0), FINAL_LEVEL, folder, error))
            return false;
    }
    return drop_empty_sources(units, texts, dropped, folder, error) && copy_write_sources(folder, texts, error) &&
           copy_item(project, "harness", folder, error);
}

uint64_t copy_size(const char *folder)
{
    return folder_size(folder, "src") + folder_size(folder, "shaders") + folder_size(folder, "blobs");
}
