/* Prints docs/coverage-vulkan.md from the model. */
#include "common/model/vulkan_model.h"

#include <glib.h>
#include <stdio.h>

enum { LINE_WIDTH = 120 };

#define EACH_COMMAND(it)                                                                                               \
    for (const Command *(it) = vulkan_api.commands; (it) < vulkan_api.commands + vulkan_api.command_count; (it)++)
#define EACH_EXTENSION(it)                                                                                             \
    for (const Extension *(it) = vulkan_api.extensions; (it) < vulkan_api.extensions + vulkan_api.extension_count;     \
         (it)++)

static const char INTRODUCTION[] =
    "# Vulkan coverage\n"
    "\n"
    "What frame2c does with Vulkan when it is built with the headers of %u.%u.%u. Older headers hide what they lack, "
    "and\n"
    "`frame2c doctor` says what is hidden of your own driver. [OpenGL](coverage.md) has a page of its own.\n"
    "\n"
    "`ninja -C build vulkan-coverage` makes this page from the API model, and a test keeps it true.\n"
    "\n"
    "| column | meaning |\n"
    "|---|---|\n"
    "| replayed | followed by the layer, and printed as C or as [what stands for "
    "it](vulkan.md#what-a-project-looks-like) "
    "|\n"
    "| passed on | cannot change a picture (queries, caches, debug output), so it is left out |\n"
    "| unsupported | passed to the driver and reported with a warning; listed at the end |\n";

static bool is_version(const Extension *extension)
{
    return extension->revision == 0;
}

static bool is_provided_by(const Command *command, const char *name)
{
    g_auto(GStrv) providers = g_strsplit(command->provided_by ? command->provided_by : "", " ", -1);
    return g_strv_contains((const char *const *)providers, name);
}

/* Adds a name to a paragraph of them, whose last line is `column` long. */
static void print_word(const char *name, size_t *column)
{
    size_t length = strlen(name) + 2;
    bool wraps = *column + length + 3 > LINE_WIDTH;
    printf("%s`%s`", !*column ? "" : wraps ? ",\n" : ", ", name);
    *column = (*column && !wraps ? *column + 2 : 0) + length;
}

/* Returns whether it has any command. */
static bool count_commands(const Extension *extension, unsigned counts[SUPPORT_UNSUPPORTED + 1])
{
    bool any = false;
    EACH_COMMAND(command)
    {
        if (command->provided_by && strstr(command->provided_by, extension->name) &&
            is_provided_by(command, extension->name)) {
            counts[command->support]++;
            any = true;
        }
    }
    return any;
}

static void print_table(const char *heading, bool versions)
{
    printf("\n| %s | replayed | passed on | unsupported |\n|---|--:|--:|--:|\n", heading);
    EACH_EXTENSION(it)
    {
        unsigned counts[SUPPORT_UNSUPPORTED + 1] = {0};
        if (!it->hidden && is_version(it) == versions && count_commands(it, counts))
            printf("| `%s` | %u | %u | %u |\n", it->name, counts[SUPPORT_GENERIC] + counts[SUPPORT_CUSTOM],
                   counts[SUPPORT_IGNORABLE], counts[SUPPORT_UNSUPPORTED]);
    }
}

static void print_offered(void)
{
    puts("\n## Offered versions");
    print_table("new in", true);
    puts("\n## Offered extensions");
    print_table("extension", false);
    puts("\nThese are offered too. They have no commands, or only those of a window system:\n");
    size_t column = 0;
    EACH_EXTENSION(it)
    if (!it->hidden && !count_commands(it, (unsigned[SUPPORT_UNSUPPORTED + 1]){0}))
        print_word(it->name, &column);
    puts(".");
}

static void print_hidden(void)
{
    puts("\n## Hidden extensions\n\n"
         "A program is [not offered](vulkan.md#what-the-program-is-offered) these, nor any that is newer than the "
         "headers.\n\n| extension | reason |\n|---|---|");
    EACH_EXTENSION(it)
    if (it->hidden)
        printf("| `%s` | %s |\n", it->name, model_hidden_reason(it));
}

static void print_hidden_features(void)
{
    puts("\n## Hidden features\n\nThese cannot be replayed, and read as false though their structures are offered:\n");
    g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
    size_t column = 0;
    for (const Type *type = vulkan_api.types; type < vulkan_api.types + vulkan_api.type_count; type++) {
        bool has_features =
            type->traits & STRUCTURE_TRAIT_features || type == &vulkan_api.types[TYPE_VkPhysicalDeviceFeatures];
        for (uint32_t i = 0; has_features && !type->hidden && i < type->field_count; i++)
            if (type->fields[i].traits & FIELD_TRAIT_hidden && g_hash_table_add(printed, (char *)type->fields[i].name))
                print_word(type->fields[i].name, &column);
    }
    puts(".");
}

static void print_unsupported(const char *heading, bool hidden)
{
    printf("\n## %s\n", heading);
    g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
    EACH_COMMAND(first)
    {
        if (first->support != SUPPORT_UNSUPPORTED || first->hidden != hidden ||
            !g_hash_table_add(printed, (char *)first->reason))
            continue;
        printf("\n**%c%s:**\n", g_ascii_toupper(first->reason[0]), first->reason + 1);
        size_t column = 0;
        EACH_COMMAND(it)
        if (it->support == SUPPORT_UNSUPPORTED && it->hidden == hidden && g_str_equal(it->reason, first->reason))
            print_word(it->name, &column);
        puts(".");
    }
}

/* Writes to the file that it is given, or else to standard output. */
int main(int argc, char **argv)
{
    if (argc > 1 && !freopen(argv[1], "w", stdout)) {
        perror(argv[1]);
        return 1;
    }
    printf(INTRODUCTION, VK_API_VERSION_MAJOR(VK_HEADER_VERSION_COMPLETE),
           VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE), VK_HEADER_VERSION);
    print_offered();
    print_hidden();
    print_hidden_features();
    print_unsupported("Unsupported commands of what is offered", false);
    print_unsupported("Unsupported commands of hidden extensions", true);
    return fflush(stdout) != 0;
}
