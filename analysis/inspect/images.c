#include "analysis/inspect/images.h"

#include "analysis/inspect/thinning.h"
#include "analysis/util/json.h"
#include "common/util/files.h"
#include "common/util/folder.h"

#include <gio/gio.h>
#include <string.h>
#include <sys/stat.h>

/* Before compression. */
enum { MOST_SAMPLED_BYTES = 128 << 20, MOST_BYTES = 320 << 20, LONGEST_SIDE = 1 << 15 };
enum {
    IMAGE_NAME = 2,
    IMAGE_WIDTH,
    IMAGE_HEIGHT,
    IMAGE_KIND,
    IMAGE_STEP,
    IMAGE_INTEGERS,
    IMAGE_FROM_BOTTOM,
    IMAGE_FIELDS
};
enum { COPY_BY_EVENT = 2, COPY_FROM, COPY_TO, COPY_BOXES, COPY_FIELDS = COPY_BOXES + 8 };

static int number_in(char *const *record, int field)
{
    return (int)g_ascii_strtoll(record[field], NULL, 10);
}

/* The longest side with which all of the frame's images would fit. */
static int longest_side(const cJSON *resources)
{
    for (int side = LONGEST_SIDE;; side /= 2) {
        const cJSON *resource;
        double bytes = 0;
        cJSON_ArrayForEach(resource, resources)
        {
            double texels = MIN(json_number(resource, "width"), side) * MIN(json_number(resource, "height"), side);
            bytes += 4 * texels * json_number(resource, "layers") * (json_number(resource, "levels") > 1 ? 4.0 / 3 : 1);
        }
        if (bytes <= MOST_SAMPLED_BYTES || side == 1)
            return side;
    }
}

static bool write_sampled(const cJSON *data, const char *folder, GError **error)
{
    const cJSON *draws = json_item(data, "draws"), *item, *event;
    g_autoptr(GPtrArray) items = g_ptr_array_new();
    cJSON_ArrayForEach(item, json_item(draws, "items")) g_ptr_array_add(items, (cJSON *)item);
    g_autoptr(GString) plan = g_string_new("");
    int side = longest_side(json_item(data, "resources")), number = 0;
    cJSON_ArrayForEach(event, json_item(draws, "events"))
    {
        const cJSON *textures = items->pdata[(guint)json_number(event, "textures")];
        number++;
        cJSON_ArrayForEach(item, textures)
        {
            const char *name = json_string(items->pdata[item->valueint], "name");
            if (*name && !strchr(name, ' '))
                g_string_append_printf(plan, "%d\t%s\t%d\n", number, name, side);
        }
    }
    g_autofree char *path = g_build_filename(folder, "sampled.txt", NULL);
    mkdir(folder, 0777);
    return files_replace(path, plan->str, plan->len, error);
}

static cJSON *deflated_json(const char *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) in = g_file_read(file, NULL, NULL);
    if (!in)
        return cJSON_CreateNull();
    g_autoptr(GOutputStream) memory = g_memory_output_stream_new_resizable();
    g_autoptr(GZlibCompressor) zlib = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB, 3);
    g_autoptr(GOutputStream) out = g_converter_output_stream_new(memory, G_CONVERTER(zlib));
    g_output_stream_splice(out, G_INPUT_STREAM(in), G_OUTPUT_STREAM_SPLICE_CLOSE_TARGET, NULL, NULL);
    GMemoryOutputStream *bytes = G_MEMORY_OUTPUT_STREAM(memory);
    g_autofree char *text =
        g_base64_encode(g_memory_output_stream_get_data(bytes), g_memory_output_stream_get_data_size(bytes));
    return cJSON_CreateString(text);
}

typedef struct Stored {
    char **record, *path;
    int step;
    uint64_t size;
} Stored;

static void finish_stored(void *stored)
{
    g_free(((Stored *)stored)->path);
}

/* The largest image gives up three texels of four, until all fit. */
static bool fit_images(GArray *images, GError **error)
{
    for (;;) {
        Stored *largest = NULL;
        uint64_t total = 0;
        for (Stored *image = (Stored *)images->data; image < (Stored *)images->data + images->len; image++) {
            total += image->size;
            if (image->step < number_in(image->record, IMAGE_WIDTH) && (!largest || image->size > largest->size))
                largest = image;
        }
        if (total <= MOST_BYTES || !largest)
            return true;
        int columns = (number_in(largest->record, IMAGE_WIDTH) + largest->step - 1) / largest->step;
        if (!thinning_halve(largest->path, (size_t)columns, strcmp(largest->record[IMAGE_KIND], "float") ? 4 : 16,
                            error))
            return false;
        largest->step *= 2;
        largest->size = folder_size(largest->path, "");
    }
}

static int part_of(const char *name, const char *word)
{
    const char *found = strstr(name, word);
    return found ? (int)g_ascii_strtoll(found + strlen(word), NULL, 10) : 0;
}

static cJSON *image_json(const Stored *image)
{
    const char *name = image->record[IMAGE_NAME], *kind = image->record[IMAGE_KIND];
    g_autofree char *object = g_strndup(name, strcspn(name, "."));
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", name);
    cJSON_AddStringToObject(json, "object", object);
    cJSON_AddNumberToObject(json, "level", part_of(name, ".level"));
    cJSON_AddNumberToObject(json, "layer", part_of(name, ".layer"));
    cJSON_AddNumberToObject(json, "width", number_in(image->record, IMAGE_WIDTH));
    cJSON_AddNumberToObject(json, "height", number_in(image->record, IMAGE_HEIGHT));
    cJSON_AddStringToObject(json, "kind", strcmp(kind, "none") ? kind : "rgba8");
    cJSON_AddStringToObject(json, "integers", image->record[IMAGE_INTEGERS]);
    cJSON_AddBoolToObject(json, "from_bottom", number_in(image->record, IMAGE_FROM_BOTTOM));
    cJSON_AddNumberToObject(json, "step", image->step);
    cJSON_AddItemToObject(json, "data", deflated_json(image->path));
    return json;
}

static bool add_images(cJSON *data, FrameOutline *outline, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) records = replay_records(&outline->replay, "image", IMAGE_FIELDS);
    g_autoptr(GArray) images = g_array_new(false, false, sizeof(Stored));
    g_array_set_clear_func(images, finish_stored);
    for (guint i = 0; i < records->len; i++) {
        Stored image = {records->pdata[i], g_strdup_printf("%s/%u", folder, i),
                        number_in(records->pdata[i], IMAGE_STEP), 0};
        image.size = folder_size(image.path, "");
        g_array_append_val(images, image);
    }
    if (!fit_images(images, error))
        return false;
    cJSON *list = cJSON_AddArrayToObject(data, "images");
    for (guint i = 0; i < images->len; i++) {
        outline_progress(outline, "packing the images", i, images->len);
        cJSON_AddItemToArray(list, image_json(&g_array_index(images, Stored, i)));
    }
    return true;
}

static cJSON *numbers_json(char *const *fields, guint count)
{
    cJSON *numbers = cJSON_CreateArray();
    for (guint i = 0; i < count; i++)
        cJSON_AddItemToArray(numbers, cJSON_CreateNumber(number_in(fields, (int)i)));
    return numbers;
}

static void add_targets_and_copies(cJSON *data, const Replay *replay)
{
    g_autoptr(GPtrArray) written = replay_records(replay, "targets", 2),
                         copied = replay_records(replay, "copy", COPY_FIELDS);
    cJSON *targets = cJSON_AddArrayToObject(data, "targets"), *copies = cJSON_AddArrayToObject(data, "copies");
    for (guint i = 0; i < written->len; i++) {
        char **record = written->pdata[i];
        cJSON_AddItemToArray(targets, numbers_json(record + 2, g_strv_length(record) - 2));
    }
    for (guint i = 0; i < copied->len; i++) {
        char **record = copied->pdata[i];
        cJSON *copy = cJSON_CreateObject();
        cJSON_AddNumberToObject(copy, "event", number_in(record, 1));
        cJSON_AddBoolToObject(copy, "by_event", number_in(record, COPY_BY_EVENT));
        cJSON_AddNumberToObject(copy, "from", number_in(record, COPY_FROM));
        cJSON_AddNumberToObject(copy, "to", number_in(record, COPY_TO));
        cJSON_AddItemToObject(copy, "from_box", numbers_json(record + COPY_BOXES, 4));
        cJSON_AddItemToObject(copy, "to_box", numbers_json(record + COPY_BOXES + 4, 4));
        cJSON_AddItemToArray(copies, copy);
    }
}

bool images_gather(cJSON *data, FrameOutline *outline, GError **error)
{
    g_autofree char *folder = replay_file(&outline->replay, "values"),
                    *meshes = replay_file(&outline->replay, "meshes");
    outline_progress(outline, "reading the targets", 0, 0);
    if (!write_sampled(data, folder, error) ||
        !outline_run(outline, (const char *[]){"--values", folder, "--meshes", meshes, NULL}, error) ||
        !add_images(data, outline, folder, error))
        return false;
    add_targets_and_copies(data, &outline->replay);
    cJSON_AddItemToObject(data, "meshes", deflated_json(meshes));
    return true;
}
