/* Prints docs/coverage.md from the model. */
#include "common/model/model.h"

#include <glib.h>
#include <stdio.h>

static const char introduction[] =
    "# OpenGL coverage\n"
    "\n"
    "What frame2c does with each of the %u commands in `gl.xml`. `build/capture/gl/print-coverage >docs/coverage.md`\n"
    "makes this page from the API model, and a test keeps it true. [Vulkan's coverage](coverage-vulkan.md) has a page "
    "of "
    "its own.\n"
    "\n"
    "| column | meaning |\n"
    "|---|---|\n"
    "| replayed | recorded in a frame, and printed as C |\n"
    "| passed on | cannot change a picture (queries of state, debug output), so it is left out |\n"
    "| unsupported | passed to the driver, printed as a comment and reported with a warning; listed at the end |\n"
    "\n"
    "State from before the frame is restored for every version and most extensions; [OpenGL](opengl.md#limits) has "
    "the\n"
    "exceptions.\n";

/* The commands of each version and extension, in order of name. */
static GTree *group_commands(void)
{
    GTree *groups =
        g_tree_new_full((GCompareDataFunc)(void (*)(void))g_strcmp0, NULL, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (const Command *command = gl_api.commands; command < gl_api.commands + gl_api.command_count; command++) {
        g_auto(GStrv) providers = g_strsplit(command->provided_by ? command->provided_by : "", " ", -1);
        for (char **provider = providers; *provider; provider++) {
            if (!g_tree_lookup(groups, *provider))
                g_tree_insert(groups, g_strdup(*provider), g_ptr_array_new());
            g_ptr_array_add(g_tree_lookup(groups, *provider), (void *)command);
        }
    }
    return groups;
}

static gboolean print_row(void *name, void *value, void *versions)
{
    const GPtrArray *commands = value;
    unsigned counts[SUPPORT_UNSUPPORTED + 1] = {0};
    for (unsigned i = 0; i < commands->len; i++)
        counts[((const Command *)commands->pdata[i])->support]++;
    if ((strstr(name, "VERSION_") != NULL) == *(bool *)versions)
        printf("| `%s` | %u | %u | %u |\n", (char *)name, counts[SUPPORT_GENERIC] + counts[SUPPORT_CUSTOM],
               counts[SUPPORT_IGNORABLE], counts[SUPPORT_UNSUPPORTED]);
    return FALSE;
}

static void print_table(GTree *groups, bool versions)
{
    printf("\n## %s\n\n| %s | replayed | passed on | unsupported |\n|---|--:|--:|--:|\n",
           versions ? "Versions" : "Extensions", versions ? "new in" : "extension");
    g_tree_foreach(groups, print_row, &versions);
}

static void print_unsupported(void)
{
    puts("\n## Unsupported commands\n\n| command | from | reason |\n|---|---|---|");
    for (const Command *command = gl_api.commands; command < gl_api.commands + gl_api.command_count; command++)
        if (command->support == SUPPORT_UNSUPPORTED)
            printf("| `%s` | %s | %s |\n", command->name, command->provided_by ? command->provided_by : "",
                   command->reason);
}

static void print_hidden(void)
{
    puts("\n## Hidden extensions\n\n"
         "A program is [not offered](opengl.md#hidden-extensions) these, nor any that the model does not know.\n\n"
         "| extension | reason |\n|---|---|");
    for (uint32_t i = 0; i < gl_api.extension_count; i++)
        if (gl_api.extensions[i].hidden)
            printf("| `%s` | %s |\n", gl_api.extensions[i].name, gl_api.extensions[i].hidden);
}

int main(void)
{
    unsigned count = 0;
    for (uint32_t i = 0; i < gl_api.command_count; i++)
        count += !(gl_api.commands[i].traits & TRAIT_pseudo);
    printf(introduction, count);
    g_autoptr(GTree) groups = group_commands();
    print_table(groups, true);
    print_table(groups, false);
    print_hidden();
    print_unsupported();
    return 0;
}
