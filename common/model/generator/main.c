/* Turns a Khronos registry into the API model's tables (docs/architecture.md). */
#include "common/model/generator/allowlist.h"
#include "common/model/generator/emit_formats.h"
#include "common/model/generator/emit_header.h"
#include "common/model/generator/emit_tables.h"
#include "common/model/generator/read.h"
#include "common/model/generator/resolve.h"
#include "common/model/generator/rules.h"

enum { NAME = 1, FOLDER, HEADER, INCLUDE, REGISTRY, OUR_FILES };

/* An unchanged file keeps its time, so that a change to one rule does not rebuild all that includes the header. */
static void write_if_changed(char **argv, const char *ending, const GString *text)
{
    const char *path = g_strdup_printf("%s/%s_%s", argv[FOLDER], argv[NAME], ending);
    char *old = NULL;
    GError *error = NULL;
    if (g_file_get_contents(path, &old, NULL, NULL) && g_str_equal(old, text->str))
        return;
    if (!g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &error))
        die("%s", error->message);
}

int main(int argc, char **argv)
{
    static Registry registry;
    if (argc < OUR_FILES)
        die("usage: generate-model API FOLDER HEADER INCLUDE|- REGISTRY.xml [PSEUDO.xml | FILE.rules]...");
    registry_init(&registry, argv[NAME], argv[HEADER]);
    read_registry(&registry, argv[REGISTRY], false);
    for (int i = OUR_FILES; i < argc; i++)
        if (g_str_has_suffix(argv[i], ".xml"))
            read_registry(&registry, argv[i], true);
    registry_link_aliases(&registry);
    for (int i = OUR_FILES; i < argc; i++)
        if (!g_str_has_suffix(argv[i], ".xml"))
            rules_apply(&registry, argv[i]);
    resolve_registry(&registry);
    allowlist_settle(&registry);

    write_if_changed(argv, "model.h", emit_header(&registry, g_str_equal(argv[INCLUDE], "-") ? NULL : argv[INCLUDE]));
    write_if_changed(argv, "model.c", emit_tables(&registry));
    write_if_changed(argv, "measures.h", emit_header_of_measures(&registry));
    write_if_changed(argv, "measures.c", emit_tables_of_measures(&registry));
    if (registry.formats)
        write_if_changed(argv, "formats.h", emit_formats(&registry));
    return 0;
}
