#include "cli/doctor/withheld.h"

static int by_text(const void *first, const void *second, G_GNUC_UNUSED void *user)
{
    return strcmp(first, second);
}

GTree *withheld_new(void)
{
    return g_tree_new_full(by_text, NULL, NULL, (GDestroyNotify)g_tree_unref);
}

void withheld_add(GTree *hidden, const char *name, const char *reason)
{
    if (!g_tree_lookup(hidden, reason))
        g_tree_insert(hidden, (char *)reason, g_tree_new_full(by_text, NULL, g_free, NULL));
    g_tree_insert(g_tree_lookup(hidden, reason), g_strdup(name), NULL);
}

void withheld_check(GTree *hidden, const Api *api, const char *name)
{
    const Extension *extension = model_extension(api, name);
    if (!extension)
        withheld_add(hidden, name, "not in the registry that frame2c was built with");
    else if (extension->hidden)
        withheld_add(hidden, name, model_hidden_reason(extension));
}

void withheld_describe(GTree *hidden, GString *text)
{
    for (GTreeNode *reason = g_tree_node_first(hidden); reason; reason = g_tree_node_next(reason)) {
        const char *gap = "\n";
        for (GTreeNode *name = g_tree_node_first(g_tree_node_value(reason)); name; name = g_tree_node_next(name)) {
            g_string_append_printf(text, "%s%s", gap, (const char *)g_tree_node_key(name));
            gap = ", ";
        }
        g_string_append_printf(text, ": %s", (const char *)g_tree_node_key(reason));
    }
}
