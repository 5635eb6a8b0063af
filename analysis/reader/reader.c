/* Finds a project's files, has them parsed on every core, links them, and follows its three functions. */
#include "analysis/reader/reader.h"

#include "analysis/reader/interpreter.h"
#include "analysis/reader/parse.h"
#include "common/util/error.h"
#include "common/util/text.h"

#include <string.h>

static const char *const ENTRIES[PART_COUNT] = {"setup", "frame", "reset"};

static bool refuse_size(const Project *project, GError **error)
{
    return error_set(error,
                     "%s makes more than %d million calls, which is more than frame2c reads. Capture a smaller frame.",
                     project->shown, READER_MOST_CALLS / 1000000);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* Each statement ends in ");", and finding those is a thousand times quicker than parsing. */
static uint64_t count_statements(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);
    const char *text = file ? g_mapped_file_get_contents(file) : NULL;
    size_t size = text ? g_mapped_file_get_length(file) : 0;
    uint64_t count = 0;
    for (const char *at = text; size && (at = memchr(at, ';', size - (size_t)(at - text))); at++)
        count += at > text && at[-1] == ')';
    return count;
}

static void list_files(const Project *project, Arena *arena, GPtrArray *files)
{
    g_autofree char *folder = project_file(project, "src");
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (name[0] != '.' && g_str_has_suffix(name, ".c") && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(files, arena_printf(arena, "src/%s", name));
    }
    g_ptr_array_sort(files, compare_names);
}

bool reader_check_size(const Project *project, GError **error)
{
    Arena arena = {0};
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    list_files(project, &arena, files);
    uint64_t statements = 0;
    for (guint i = 0; i < files->len && statements <= READER_MOST_CALLS; i++) {
        g_autofree char *path = project_file(project, files->pdata[i]);
        statements += count_statements(path);
    }
    arena_finish(&arena);
    return statements <= READER_MOST_CALLS || refuse_size(project, error);
}

static bool parse_one(void *item, void *project, GError **error)
{
    ParsedFile *unit = item;
    parse_file(unit, project);
    if (!unit->failure)
        return true;
    g_autofree char *failure = text_printable(unit->failure);
    if (strstr(failure, "' file not found"))
        return error_set(error, "%s\nRestore that header, or install the packages that %s/README.md lists.", failure,
                         ((const Project *)project)->shown);
    return error_set(error, "%s\nCorrect the C, and try again.", failure);
}

static bool parse_all(Source *source, ParsedFile *units, Progress progress, GError **error)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < source->files->len; i++) {
        units[i].file = source->files->pdata[i];
        g_ptr_array_add(all, &units[i]);
    }
    return parallel_each(all, parse_one, source->project, "reading", progress, error);
}

/* Fills `globals` with the one symbol of each external name: its definition, if the project has one. */
static bool choose_globals(const Source *source, const ParsedFile *unit, GHashTable *globals, GError **error)
{
    for (guint i = 0; i < unit->symbols->len; i++) {
        SyntaxSymbol *symbol = unit->symbols->pdata[i];
        const SyntaxSymbol *other = symbol->external ? g_hash_table_lookup(globals, symbol->name) : NULL;
        if (other && other->function && symbol->function) {
            g_autofree char *both = g_strdup_printf("%s() is defined in both %s and %s", symbol->name,
                                                    other->function->place.file, symbol->function->place.file);
            g_autofree char *shown = text_printable(both);
            return error_set(error, "%s: %s. Every .c file in src/ is read: move the spare one out of it.",
                             source->project->shown, shown);
        }
        if (symbol->external && (!other || symbol->definition))
            g_hash_table_insert(globals, (char *)symbol->name, symbol);
    }
    return true;
}

static void link_unit(Source *source, const ParsedFile *unit, GHashTable *globals, const char *prefix)
{
    const Api *api = source->project->api;
    for (guint i = 0; i < unit->symbols->len; i++) {
        SyntaxSymbol *symbol = unit->symbols->pdata[i];
        symbol->linked = symbol->external ? g_hash_table_lookup(globals, symbol->name) : symbol;
        if (symbol->function)
            g_ptr_array_add(source->functions, symbol->function);
        else
            symbol->command =
                model_command(api, symbol->name + (g_str_has_prefix(symbol->name, prefix) ? strlen(prefix) : 0));
    }
}

/* The calls that a run of the node makes, without making them. */
static uint64_t count_calls(const SyntaxNode *node, unsigned depth)
{
    uint64_t count = 0;
    if (node->kind == NODE_CALL) {
        SyntaxSymbol *callee = node->symbol->linked;
        if (!callee->cost) {
            callee->cost = 1;
            callee->cost += callee->function && depth < 64 ? count_calls(callee->definition, depth + 1) : 0;
        }
        count = callee->cost;
    }
    for (uint32_t i = 0; !node->settled && i < node->count; i++)
        count += count_calls(&node->children[i], depth);
    return MIN(count, READER_MOST_CALLS + 1);
}

static bool follow_entries(Source *source, GHashTable *globals, GError **error)
{
    SyntaxSymbol *entries[PART_COUNT];
    uint64_t calls = 0;
    for (Part part = 0; part < PART_COUNT; part++) {
        entries[part] = g_hash_table_lookup(globals, ENTRIES[part]);
        if (!entries[part] || !entries[part]->function)
            return error_set(error, "%s: no file in src/ defines %s(). Restore it, or capture the frame again.",
                             source->project->shown, ENTRIES[part]);
        calls += count_calls(entries[part]->definition, 0);
    }
    if (calls > READER_MOST_CALLS)
        return refuse_size(source->project, error);

    return interpreter_run(source, entries) || refuse_size(source->project, error);
}

static bool find_assets(const Project *project, GError **error)
{
    for (guint i = 0; i < project->assets->len; i++) {
        const Asset *asset = project->assets->pdata[i];
        g_autofree char *file = asset_file(asset);
        g_autofree char *path = project_file(project, file);
        /* Reading one that is not there gives the message. */
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            g_autoptr(GBytes) bytes = project_read_asset(project, asset, error);
            if (!bytes)
                return false;
        }
    }
    return true;
}

bool reader_read(Source *source, Project *project, const char *callee_prefix, Progress progress, GError **error)
{
    *source = (Source){
        .project = project,
        .objects = g_ptr_array_new(),
        .functions = g_ptr_array_new(),
        .files = g_ptr_array_new(),
    };
    for (Part part = 0; part < PART_COUNT; part++)
        source->parts[part] = g_array_new(false, false, sizeof(Statement));
    list_files(project, &source->arena, source->files);
    if (!source->files->len)
        return error_set(error, "%s has no C files in src/. Restore them, or capture the frame again.", project->shown);
    if (!reader_check_size(project, error))
        return false;

    guint count = source->files->len;
    g_autofree ParsedFile *units = g_new0(ParsedFile, count);
    g_autoptr(GHashTable) globals = g_hash_table_new(g_str_hash, g_str_equal);
    bool ok = parse_all(source, units, progress, error);
    for (guint i = 0; ok && i < count; i++)
        ok = choose_globals(source, &units[i], globals, error);
    for (guint i = 0; ok && i < count; i++)
        link_unit(source, &units[i], globals, callee_prefix);
    ok = ok && follow_entries(source, globals, error) && find_assets(project, error);

    for (guint i = 0; i < count; i++) {
        arena_adopt(&source->arena, &units[i].arena);
        parse_finish(&units[i]);
    }
    return ok;
}
