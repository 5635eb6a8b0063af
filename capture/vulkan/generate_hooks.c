/* A build-time program. Prints the layer's hooks from the model, as common/vulkan/capture.rules asks. */
#include "common/vulkan_model.h"

#include <stdio.h>
#include <string.h>

#define EACH_PARAMETER(field, command)                                                                                 \
    for (const Field *(field) = (command)->arguments.fields;                                                           \
         (field) < (command)->arguments.fields + (command)->parameter_count; (field)++)

static bool takes(const Command *command, uint32_t type)
{
    return command->parameter_count && command->arguments.fields[0].type == &vulkan_api.types[type];
}

static bool is_hooked(const Command *command)
{
    return command->support != SUPPORT_IGNORABLE && !(command->traits & TRAIT_pseudo) &&
           (takes(command, TYPE_VkDevice) || takes(command, TYPE_VkQueue) || takes(command, TYPE_VkCommandBuffer));
}

static const Field *result_of(const Command *command)
{
    const Type *type = &command->arguments;
    return type->field_count > command->parameter_count ? &type->fields[command->parameter_count] : NULL;
}

static void print_names(const Command *command, const char *prefix)
{
    EACH_PARAMETER(field, command)
    printf("%s%s%s", field == command->arguments.fields ? "" : ", ", prefix, field->name);
}

static void print_head(const Command *command, const char *end)
{
    printf("static %s hook_%s(", result_of(command) ? result_of(command)->c_type : "void", command->name);
    EACH_PARAMETER(field, command)
    printf("%s%s %s", field == command->arguments.fields ? "" : ", ", field->c_type, field->name);
    printf(")%s\n", end);
}

static void print_arguments(const Command *command, const char *start)
{
    printf("    %s (%s_args){", start, command->name);
    EACH_PARAMETER(field, command)
    printf(".%s = %s, ", field->name, field->name);
    printf("};\n");
}

/* Whether all that the command points to is arrays of flat elements, so that its payload can be written in line. */
static bool is_simple(const Command *command)
{
    EACH_PARAMETER(field, command)
    {
        bool array = field->shape == SHAPE_POINTER && field->count && !(field->flags & FIELD_OUTPUT);
        if (field->measure || !field->type->flat || !(array || field->shape == SHAPE_VALUE))
            return false;
    }
    return true;
}

static void print_inline_encoder(const Command *command)
{
    const Field *fields = command->arguments.fields;
    EACH_PARAMETER(field, command)
    if (field->shape == SHAPE_POINTER)
        printf("    size_t %s_count = %s ? (size_t)%s * %u : 0;\n", field->name, field->name,
               field->length < 0 ? "1" : fields[field->length].name, field->count);
    printf("    uint8_t *room = recording_extend(recording, CMD_%s, PADDED(sizeof(%s_args))", command->name,
           command->name);
    EACH_PARAMETER(field, command)
    if (field->shape == SHAPE_POINTER)
        printf(" + sizeof(Tail) + PADDED(%s_count * %u)", field->name, field->type->size);
    printf(");\n    if (room) {\n        %s_args *args = (void *)room;\n", command->name);
    EACH_PARAMETER(field, command)
    printf("        args->%s = %s;\n", field->name, field->name);
    if (!command->arguments.flat)
        printf("        room += PADDED(sizeof *args);\n");
    EACH_PARAMETER(field, command)
    if (field->shape == SHAPE_POINTER)
        printf("        room = recording_put(room, TYPE_%s, %s, %s_count, %u);\n", field->type->id, field->name,
               field->name, field->type->size);
    printf("    }\n");
}

static void print_recorder(const Command *command)
{
    const char *record = model_attribute(command, "record"), *note = model_attribute(command, "note");
    print_head(command, "\n{");
    printf("    Recording *recording = recording_of(commandBuffer);\n");
    if (command->support == SUPPORT_UNSUPPORTED) {
        printf("    recording_add_unsupported(recording, CMD_%s);\n", command->name);
    } else if (record || note || !is_simple(command)) {
        printf("    %s_args args;\n", command->name);
        print_arguments(command, "args =");
        printf("    Recorder %s;\n", record ? record : "recording_add");
        printf("    %s(recording, CMD_%s, &args);\n", record ? record : "recording_add", command->name);
        if (note)
            printf("    Recorder %s;\n    %s(recording, CMD_%s, &args);\n", note, note, command->name);
    } else {
        print_inline_encoder(command);
    }
    if (command->traits & TRAIT_draws)
        printf("    recording->draws++;\n");
    printf("    %s((PFN_%s)recording_next(recording, commandBuffer)[CMD_%s])(", result_of(command) ? "return " : "",
           command->name, command->name);
    print_names(command, "");
    printf(");\n}\n\n");
}

static const char *handler_of(const Command *command)
{
    if (command->support == SUPPORT_UNSUPPORTED)
        return "objects_pass_unsupported";
    if (model_attribute(command, "hook"))
        return model_attribute(command, "hook");
    if (strncmp(command->name, "vkCreate", strlen("vkCreate")) == 0)
        return "objects_create";
    return strncmp(command->name, "vkDestroy", strlen("vkDestroy")) == 0 ? "objects_destroy" : "objects_pass";
}

static void print_invoker(const Command *command)
{
    const char *name = command->name;
    /* The headers have no PFN_ type for the commands of other platforms. */
    print_head(command, ";");
    printf("static void forward_%s(PFN_vkVoidFunction next, void *untyped)\n{\n    %s_args *args = untyped;\n", name,
           name);
    printf("    %s((__typeof__(&hook_%s))next)(", result_of(command) ? "args->result = " : "", name);
    print_names(command, "args->");
    printf(");\n}\n\nHandler %s;\n", handler_of(command));
    print_head(command, "\n{");
    printf("    %s_args args;\n", name);
    print_arguments(command, "args =");
    printf("    %s(&(Invocation){CMD_%s, layer_device(%s), &args, forward_%s});\n", handler_of(command), name,
           command->arguments.fields[0].name, name);
    printf("%s}\n\n", result_of(command) ? "    return args.result;\n" : "");
}

int main(void)
{
    const Command *end = vulkan_api.commands + vulkan_api.command_count;
    puts("/* Generated by capture/vulkan/generate_hooks.c. */\n#include \"capture/vulkan/recording.h\"\n");
    for (const Command *command = vulkan_api.commands; command < end; command++) {
        if (is_hooked(command) && strncmp(command->name, "vkCmd", strlen("vkCmd")) == 0)
            print_recorder(command);
        else if (is_hooked(command))
            print_invoker(command);
    }
    printf("const PFN_vkVoidFunction vulkan_hooks[%u] = {\n", vulkan_api.command_count);
    for (const Command *command = vulkan_api.commands; command < end; command++)
        if (is_hooked(command))
            printf("    [CMD_%s] = (PFN_vkVoidFunction)hook_%s,\n", command->name, command->name);
    puts("};");
    return ferror(stdout) != 0;
}
