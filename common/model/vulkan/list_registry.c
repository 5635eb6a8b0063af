/* A build-time program. Prints registry.h for the Vulkan harness: every command, feature and chained size. */
#include "common/model/vulkan_model.h"

#include <stdio.h>
#include <string.h>

/* Each is guarded by its version or extension, so that a project builds with older headers too. HAS_name says that both
 * they and the registry have it. */
static void print_commands(void)
{
    puts("#ifdef COMMAND");
    for (const Command *command = vulkan_api.commands; command < vulkan_api.commands + vulkan_api.command_count;
         command++) {
        const char *provider = command->provided_by;
        if (provider && *provider && !(command->traits & TRAIT_pseudo))
            printf("#ifdef %.*s\n#define HAS_%s\nCOMMAND(%s)\n#endif\n", (int)strcspn(provider, " "), provider,
                   command->name, command->name);
    }
    puts("#undef COMMAND\n#endif");
}

static void print_features(uint32_t tag, const Field *fields, uint32_t count)
{
    printf("FEATURES(%u, \"", tag);
    for (uint32_t i = 0; i < count; i++)
        printf("%s%s", i ? " " : "", fields[i].name);
    puts("\")");
}

int main(void)
{
    puts("/* Made from the Vulkan registry. Define COMMAND, FEATURES or STRUCTURE, and include it. */");
    print_commands();
    puts("#ifdef FEATURES");
    const Type *core = &vulkan_api.types[TYPE_VkPhysicalDeviceFeatures];
    print_features(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, core->fields, core->field_count);
    for (uint32_t i = 0; i < vulkan_api.tagged_count; i++) {
        const Type *type = vulkan_api.tagged[i];
        if (type->traits & STRUCTURE_TRAIT_features)
            print_features(type->tag, type->fields + 2, type->field_count - 2);
    }
    puts("#undef FEATURES\n#endif");
    puts("#ifdef STRUCTURE");
    for (uint32_t i = 0; i < vulkan_api.tagged_count; i++)
        printf("STRUCTURE(%u, %u)\n", vulkan_api.tagged[i]->tag, vulkan_api.tagged[i]->size);
    puts("#undef STRUCTURE\n#endif");
    return ferror(stdout) != 0;
}
