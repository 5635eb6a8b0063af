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

/* As C: how many vertices a draw reads, if its arguments say so. */
static const char *vertices_of(const Command *command)
{
    const Type *arguments = &command->arguments;
    if (model_field(arguments, FIELD_instanceCount) >= 0 && model_field(arguments, FIELD_vertexCount) >= 0)
        return "(uint64_t)vertexCount * instanceCount";
    if (model_field(arguments, FIELD_instanceCount) >= 0 && model_field(arguments, FIELD_indexCount) >= 0)
        return "(uint64_t)indexCount * instanceCount";
    return "UINT64_MAX";
}

/* SHADING(name, vertices, (arguments), parameters...), for each event that runs shaders. */
static void print_shading(void)
{
    puts("#ifdef SHADING");
    for (const Command *command = vulkan_api.commands; command < vulkan_api.commands + vulkan_api.command_count;
         command++) {
        const char *provider = command->provided_by, *target = model_attribute(command, ATTRIBUTE_target);
        if (!provider || !*provider || !(command->traits & TRAIT_action) || !target || !strcmp(target, "ARGUMENT"))
            continue;
        const Field *fields = command->arguments.fields;
        printf("#ifdef %.*s\nSHADING(%s, %s, (", (int)strcspn(provider, " "), provider, command->name,
               vertices_of(command));
        for (uint32_t i = 0; i < command->parameter_count; i++)
            printf("%s%s", i ? ", " : "", fields[i].name);
        putchar(')');
        for (uint32_t i = 0; i < command->parameter_count; i++)
            printf(", %s %s", fields[i].c_type, fields[i].name);
        puts(")\n#endif");
    }
    puts("#undef SHADING\n#endif");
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
    puts("/* Made from the Vulkan registry. Define COMMAND, SHADING, FEATURES or STRUCTURE, and include it. */");
    print_commands();
    print_shading();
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
