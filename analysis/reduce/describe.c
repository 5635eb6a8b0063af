#include "analysis/reduce/describe.h"

#include "analysis/reduce/copy.h"
#include "analysis/util/picture.h"
#include "common/project/format.h"
#include "common/util/files.h"

#include <inttypes.h>
#include <string.h>

static bool write_manifest(const Project *project, const ReduceResult *result, const char *kept, const char *folder,
                           GError **error)
{
    cJSON *manifest = cJSON_Duplicate(project->manifest, true);
    cJSON_DeleteItemFromObjectCaseSensitive(manifest, "counts");
    cJSON_DeleteItemFromObjectCaseSensitive(manifest, "reduced");
    size_t blobs = 0, shaders = 0;
    for (guint i = 0; i < result->assets->len; i++) {
        blobs += g_str_has_prefix(result->assets->pdata[i], "blobs/");
        shaders += g_str_has_prefix(result->assets->pdata[i], "shaders/") &&
                   !g_str_has_suffix(result->assets->pdata[i], FORMAT_ASSEMBLY_ENDING);
    }
    cJSON *counts = cJSON_AddObjectToObject(manifest, "counts");
    cJSON_AddNumberToObject(counts, "calls", (double)result->after.calls);
    cJSON_AddNumberToObject(counts, "actions", (double)result->after.events);
    cJSON_AddNumberToObject(counts, "objects", (double)result->after.objects);
    cJSON_AddNumberToObject(counts, "shaders", (double)shaders);
    cJSON_AddNumberToObject(counts, "blobs", (double)blobs);
    cJSON_AddStringToObject(manifest, "reduced", kept);
    char *printed = cJSON_Print(manifest);
    g_autofree char *text = g_strconcat(printed, "\n", NULL);
    cJSON_free(printed);
    cJSON_Delete(manifest);
    return copy_write(folder, FORMAT_MANIFEST, text, strlen(text), error);
}

static bool write_readme(const Project *project, const char *kept, const char *folder, GError **error)
{
    g_autofree char *path = project_file(project, "README.md"), *readme = NULL;
    files_read(path, &readme, NULL, NULL);
    g_autofree char *text = g_strdup_printf(
        "%s\n## Reduced\n\n`frame2c reduce` cut this frame down to what keeps %s. The reference and its checksum, if\n"
        "there are any, are what the reduced frame drew then, and not what the program showed.\n",
        readme ? readme : "", kept);
    return files_write(folder, "README.md", text, strlen(text), error);
}

/* The original's picture tells of the program, and the reduced frame no longer draws it. */
static bool write_reference(const char *path, const char *folder, GError **error)
{
    Picture picture;
    if (!path || !picture_load(&picture, path, NULL))
        return files_write(folder, FORMAT_CHECKSUMS, "", 0, error);
    g_autoptr(GBytes) png = picture_encode(&picture);
    g_autofree char *checksums =
        g_strdup_printf("picture %ux%u %016" PRIx64 "\n", picture.width, picture.height,
                        format_checksum(picture.rgb, (size_t)3 * picture.width * picture.height));
    picture_finish(&picture);
    return files_write(folder, FORMAT_REFERENCE, g_bytes_get_data(png, NULL), g_bytes_get_size(png), error) &&
           files_write(folder, FORMAT_CHECKSUMS, checksums, strlen(checksums), error);
}

bool describe_result(const Project *project, const ReduceResult *result, const char *kept, const char *picture,
                     const char *folder, GError **error)
{
    return write_manifest(project, result, kept, folder, error) && write_readme(project, kept, folder, error) &&
           write_reference(picture, folder, error);
}
