#include "analysis/diff/output/page.h"

#include "analysis/diff/output/export.h"
#include "analysis/diff/output/regions.h"
#include "analysis/pages/html.h"
#include "analysis/util/json.h"
#include "common/project/format.h"
#include "common/util/files.h"

#include <inttypes.h>

/* What a page holds, so that it opens quickly however large the frames are. */
enum { MOST_CHANGE_BYTES = 24 << 20, LINES_BEFORE = 5, LINES_AFTER = 12, LINE_BYTES = 400 };
/* The coarse map is no wider or higher than the smallest frame that shows it. */
enum { MOST_REGIONS = 12, COARSE_SIDE = 256 };

/* The lines of one project that its page shows: {"src/frame.c": {"12": "text"}}. */
typedef struct Excerpts {
    const Project *project;
    cJSON *files;
    GHashTable *texts; /* a file's name to its lines, of which those that were taken are null */
} Excerpts;

static GPtrArray *lines_of(Excerpts *excerpts, const char *file)
{
    GPtrArray *lines = g_hash_table_lookup(excerpts->texts, file);
    if (lines)
        return lines;
    lines = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(excerpts->texts, (char *)file, lines);
    /* A page is for passing on, so it quotes nothing from outside the project. */
    if (file[0] == '/')
        return lines;
    cJSON_AddObjectToObject(excerpts->files, file);
    g_autofree char *path = project_file(excerpts->project, file);
    g_autofree char *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !files_read(path, &text, NULL, NULL))
        return lines;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        g_ptr_array_add(lines, g_strdelimit(g_strchomp(g_strndup(line, MIN(strlen(line), LINE_BYTES))), "\t", ' '));
    return lines;
}

static void add_excerpt(Excerpts *excerpts, const ChangeSite *site)
{
    if (!site->file || !site->line)
        return;
    GPtrArray *lines = lines_of(excerpts, site->file);
    cJSON *file = cJSON_GetObjectItemCaseSensitive(excerpts->files, site->file);
    for (guint line = MAX(site->line, LINES_BEFORE + 1) - LINES_BEFORE;
         line <= MIN(site->line + LINES_AFTER, lines->len); line++) {
        g_autofree char *text = g_steal_pointer(&lines->pdata[line - 1]), *key = g_strdup_printf("%u", line);
        if (text)
            json_add_text(file, key, text);
    }
}

/* Roughly, with its share of the source. */
static size_t bytes_of(const Change *change)
{
    return 600 + 2 * (strlen(change->before ? change->before : "") + strlen(change->after ? change->after : ""));
}

/* Once the page is full, it takes only the first of each group of like changes. */
static void add_changes(const Diff *diff, cJSON *data)
{
    cJSON *changes = cJSON_AddArrayToObject(data, "changes"), *sources = cJSON_AddObjectToObject(data, "sources");
    cJSON *sizes = cJSON_AddObjectToObject(data, "groups");
    Excerpts excerpts[SIDES];
    for (int side = 0; side < SIDES; side++)
        excerpts[side] =
            (Excerpts){diff->sources[side]->project, cJSON_AddObjectToObject(sources, export_side_names[side]),
                       g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    size_t bytes = 0;
    for (guint i = 0; i < diff->changes->len; i++) {
        const Change *change = &g_array_index(diff->changes, Change, i);
        g_autofree char *group = g_strdup_printf("%" PRIx64, result_likeness(change));
        cJSON *size = g_hash_table_lookup(groups, group);
        if (!size) {
            size = cJSON_AddNumberToObject(sizes, group, 0);
            g_hash_table_insert(groups, size->string, size);
        }
        double count = cJSON_SetNumberHelper(size, size->valuedouble + 1);
        if (count > 1 && bytes >= MOST_CHANGE_BYTES)
            continue;
        bytes += bytes_of(change);
        cJSON *entry = export_change(change, true);
        cJSON_AddNumberToObject(entry, "number", i + 1);
        cJSON_AddStringToObject(entry, "group", group);
        cJSON_AddItemToArray(changes, entry);
        for (int side = 0; side < SIDES; side++)
            add_excerpt(&excerpts[side], &change->sites[side]);
    }
    for (int side = 0; side < SIDES; side++)
        g_hash_table_unref(excerpts[side].texts);
}

static void add_picture(cJSON *object, const char *key, const Picture *picture)
{
    g_autoptr(GBytes) png = picture_encode(picture);
    cJSON_AddItemToObject(object, key, html_png(g_bytes_get_data(png, NULL), g_bytes_get_size(png)));
}

static void add_regions(cJSON *object, const Picture *heat)
{
    g_autoptr(GArray) regions = regions_find(heat, MOST_REGIONS);
    cJSON *list = cJSON_AddArrayToObject(object, "regions");
    for (guint i = 0; i < regions->len; i++) {
        const PictureDifference *region = &g_array_index(regions, PictureDifference, i);
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(list, entry);
        cJSON_AddNumberToObject(entry, "pixels", (double)region->pixels);
        cJSON_AddItemToObject(entry, "box", export_box(region));
    }
}

/* A browser that shrinks the heat map drops whole rows of it. Its size here is that of the pixels that it covers. */
static void add_coarse_map(cJSON *object, const Picture *heat)
{
    uint32_t side = (MAX(heat->width, heat->height) + COARSE_SIDE - 1) / COARSE_SIDE;
    Picture coarse = regions_coarse_map(heat, side);
    cJSON *entry = cJSON_AddObjectToObject(object, "coarse");
    cJSON_AddNumberToObject(entry, "width", coarse.width * side);
    cJSON_AddNumberToObject(entry, "height", coarse.height * side);
    add_picture(entry, "image", &coarse);
    picture_finish(&coarse);
}

/* Without a rendering, they are the pictures that the programs showed. */
static void add_pictures(const Diff *diff, cJSON *data)
{
    Picture references[SIDES] = {0};
    for (int side = 0; !diff->rendering && side < SIDES; side++) {
        g_autofree char *path = project_file(diff->sources[side]->project, FORMAT_REFERENCE);
        picture_load(&references[side], path, NULL);
    }
    const Picture *pictures = diff->rendering ? diff->rendering->pictures : references;
    if (pictures[0].rgb && pictures[1].rgb) {
        PictureDifference difference = picture_compare(&pictures[0], &pictures[1], 0);
        Picture heat = picture_heat_map(&pictures[0], &pictures[1], 0);
        cJSON *object = export_pixels(pictures, &difference);
        cJSON_AddItemToObject(data, "pictures", object);
        add_picture(object, "before", &pictures[0]);
        add_picture(object, "after", &pictures[1]);
        add_picture(object, "heat", &heat);
        add_coarse_map(object, &heat);
        add_regions(object, &heat);
        picture_finish(&heat);
    }
    for (int side = 0; side < SIDES; side++)
        picture_finish(&references[side]);
}

bool page_write_diff(const Diff *diff, const char *path, GError **error)
{
    cJSON *data = export_head(diff, true);
    add_changes(diff, data);
    add_pictures(diff, data);
    g_autofree char *title = g_strdup_printf("%s against %s", json_string(data, "a"), json_string(data, "b"));
    HtmlPage page = {title, "diff", data};
    bool written = html_write(path, &page, error);
    cJSON_Delete(data);
    return written;
}
