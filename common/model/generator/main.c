/* Turns a Khronos registry into the API model's tables (docs/architecture.md). */
#include "common/model/generator/registry.h"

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
    registry_read(&registry, argv[REGISTRY], false);
    for (int i = OUR_FILES; i < argc; i++)
        if (g_str_has_suffix(argv[i], ".xml"))
            registry_read(&registry, argv[i], true);
    registry_link_aliases(&registry);
    for (int i = OUR_FILES; i < argc; i++)
        if (!g_str_has_suffix(argv[i], ".xml"))
            registry_apply_rules(&registry, argv[i]);
    registry_resolve(&registry);

    write_if_changed(argv, "model.h", emit_header(&registry, g_str_equal(argv[INCLUDE], "-") ? NULL : argv[INCLUDE]));
    write_if_changed(argv, "model.c", emit_tables(&registry));
    write_if_changed(argv, "measures.h", emit_measure_header(&registry));
    write_if_changed(argv, "measures.c", emit_measure_table(&registry));
    return 0;
}
