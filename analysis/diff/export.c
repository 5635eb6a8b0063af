/* A diff as JSON (docs/diff.md lists the keys), and as the page that shows that JSON beside the source. */
#include "analysis/diff.h"
#include "analysis/html.h"
#include "analysis/json.h"
#include "common/format.h"

#include <inttypes.h>

/* What a page holds, so that it opens quickly however large the frames are. */
enum { PAGE_CHANGES = 5000, PAGE_CHANGES_ALIKE = 200, LINES_BEFORE = 5, LINES_AFTER = 12, LINE_BYTES = 400 };

static const char *const SIDE_NAMES[SIDES] = {"a", "b"};

static void add_string(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, text ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static void add_position(cJSON *object, const char *key, uint32_t number)
{
    cJSON_AddItemToObject(object, key, number ? cJSON_CreateNumber(number) : cJSON_CreateNull());
}

static void add_sites(cJSON *object, const Site sites[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        cJSON *site = sites[side].file ? cJSON_CreateObject() : cJSON_CreateNull();
        cJSON_AddItemToObject(object, SIDE_NAMES[side], site);
        if (!sites[side].file)
            continue;
        add_string(site, "file", sites[side].file);
        add_position(site, "line", sites[side].line);
        add_string(site, "pass", sites[side].pass);
        add_position(site, "event", sites[side].event);
    }
}

static cJSON *change_to_json(const Change *change)
{
    cJSON *object = cJSON_CreateObject();
    add_string(object, "kind", diff_kind_names[change->kind]);
    add_string(object, "topic", diff_topic_names[change->topic]);
    add_string(object, "part", diff_part_names[change->part]);
    add_string(object, "what", change->what);
    add_string(object, "before", change->before);
    add_string(object, "after", change->after);
    add_string(object, "call", change->call);
    add_string(object, "object", change->subject);
    cJSON_AddNumberToObject(object, "calls", change->calls);
    cJSON_AddBoolToObject(object, "leftover", change->leftover);
    add_sites(object, change->sites);
    cJSON *details = cJSON_AddArrayToObject(object, "details");
    for (const Detail *detail = change->details; detail && detail < change->details + change->detail_count; detail++) {
        cJSON *entry = cJSON_CreateObject();
        cJSON_AddItemToArray(details, entry);
        add_string(entry, "name", detail->name);
        add_string(entry, "topic", diff_topic_names[detail->topic]);
        add_string(entry, "before", detail->before);
        add_string(entry, "after", detail->after);
        add_string(entry, "summary", detail->summary);
        add_string(entry, "patch", detail->patch);
    }
    return object;
}

static cJSON *pixels_to_json(const Picture pictures[SIDES], const PictureDifference *difference)
{
    cJSON *object = cJSON_CreateObject();
    for (int side = 0; side < SIDES; side++) {
        cJSON *size = cJSON_AddObjectToObject(object, SIDE_NAMES[side]);
        cJSON_AddNumberToObject(size, "width", pictures[side].width);
        cJSON_AddNumberToObject(size, "height", pictures[side].height);
    }
    cJSON_AddNumberToObject(object, "differing_pixels", (double)difference->pixels);
    cJSON_AddNumberToObject(object, "largest_difference", difference->largest);
    const double box[] = {difference->left, difference->top, difference->right, difference->bottom};
    cJSON_AddItemToObject(object, "box", difference->pixels ? cJSON_CreateDoubleArray(box, 4) : cJSON_CreateNull());
    return object;
}

static cJSON *rendering_to_json(const Rendering *rendering)
{
    cJSON *object = pixels_to_json(rendering->pictures, &rendering->difference);
    cJSON *first = rendering->call ? cJSON_CreateObject() : cJSON_CreateNull();
    cJSON_AddItemToObject(object, "first_event", first);
    if (rendering->call) {
        add_string(first, "call", rendering->call);
        add_string(first, "target", rendering->target);
        add_sites(first, rendering->first);
    }
    return object;
}

/* All but the changes. */
static cJSON *head_to_json(const Diff *diff)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddBoolToObject(object, "identical", diff_is_identical(diff));
    g_autofree char *summary = diff_summary(diff);
    add_string(object, "summary", summary);
    for (int side = 0; side < SIDES; side++)
        add_string(object, SIDE_NAMES[side], diff->sources[side]->project->shown);
    add_string(object, "api", diff->sources[0]->project->api->name);
    cJSON_AddNumberToObject(object, "ignored", (double)diff->ignored);
    cJSON *notes = cJSON_AddArrayToObject(object, "notes");
    for (guint i = 0; i < diff->notes->len; i++)
        cJSON_AddItemToArray(notes, cJSON_CreateString(diff->notes->pdata[i]));
    cJSON_AddItemToObject(object, "render", diff->rendering ? rendering_to_json(diff->rendering) : cJSON_CreateNull());
    return object;
}

cJSON *diff_to_json(const Diff *diff)
{
    cJSON *object = head_to_json(diff), *changes = cJSON_AddArrayToObject(object, "changes");
    for (guint i = 0; i < diff->changes->len; i++)
        cJSON_AddItemToArray(changes, change_to_json(&g_array_index(diff->changes, Change, i)));
    return object;
}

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
    cJSON_AddObjectToObject(excerpts->files, file);
    g_autofree char *path = project_file(excerpts->project, file);
    g_autofree char *text = NULL;
    /* A page is for passing on, so it quotes nothing from outside the project. */
    if (file[0] == '/' || !g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return lines;
    for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
        g_ptr_array_add(lines, g_strdelimit(g_strchomp(g_strndup(line, MIN(strlen(line), LINE_BYTES))), "\t", ' '));
    return lines;
}

static void add_excerpt(Excerpts *excerpts, const Site *site)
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

static void add_changes(const Diff *diff, cJSON *data)
{
    cJSON *changes = cJSON_AddArrayToObject(data, "changes"), *sources = cJSON_AddObjectToObject(data, "sources");
    cJSON *sizes = cJSON_AddObjectToObject(data, "groups");
    Excerpts excerpts[SIDES];
    for (int side = 0; side < SIDES; side++)
        excerpts[side] =
            (Excerpts){diff->sources[side]->project, cJSON_AddObjectToObject(sources, SIDE_NAMES[side]),
                       g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    g_autoptr(GHashTable) groups = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0, kept = 0; i < diff->changes->len; i++) {
        const Change *change = &g_array_index(diff->changes, Change, i);
        g_autofree char *group = g_strdup_printf("%" PRIx64, diff_likeness(change));
        cJSON *size = g_hash_table_lookup(groups, group);
        if (!size) {
            size = cJSON_AddNumberToObject(sizes, group, 0);
            g_hash_table_insert(groups, size->string, size);
        }
        double count = cJSON_SetNumberHelper(size, size->valuedouble + 1);
        if (count > PAGE_CHANGES_ALIKE || (count > 1 && kept >= PAGE_CHANGES))
            continue;
        kept++;
        cJSON *entry = change_to_json(change);
        add_string(entry, "group", group);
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
        cJSON *object = pixels_to_json(pictures, &difference);
        cJSON_AddItemToObject(data, "pictures", object);
        add_picture(object, "before", &pictures[0]);
        add_picture(object, "after", &pictures[1]);
        add_picture(object, "heat", &heat);
        picture_finish(&heat);
    }
    for (int side = 0; side < SIDES; side++)
        picture_finish(&references[side]);
}

bool diff_write_page(const Diff *diff, const char *path, GError **error)
{
    cJSON *data = head_to_json(diff);
    add_changes(diff, data);
    add_pictures(diff, data);
    g_autofree char *title =
        g_strdup_printf("%s against %s", diff->sources[0]->project->path, diff->sources[1]->project->path);
    HtmlPage page = {title, html_file("diff.css"), html_file("diff.html"), html_file("diff.js"), data};
    bool written = html_write(path, &page, error);
    cJSON_Delete(data);
    return written;
}
