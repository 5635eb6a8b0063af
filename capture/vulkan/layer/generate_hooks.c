/* A build-time program. Prints the layer's hooks from the model, as common/model/vulkan/capture.rules asks. */
#include "capture/vulkan/commands/packed.h"

#include <stdio.h>

#define EACH_PARAMETER(field, command)                                                                                 \
    for (const Field *(field) = (command)->arguments.fields;                                                           \
         (field) < (command)->arguments.fields + (command)->parameter_count; (field)++)

static bool is_hooked(const Command *command)
{
    return command->support != SUPPORT_IGNORABLE && dispatch_is_of_device(command);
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

static void print_head(const Command *command, const char *prefix, const char *end)
{
    printf("static %s %s_%s(", result_of(command) ? result_of(command)->c_type : "void", prefix, command->name);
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

/* Only a structure that comes alone may point to more. */
static bool can_pack_field(const Type *holder, const Field *field, bool may_point)
{
    const Type *type = field->type;
    if (field->measure)
        return false;
    if (field->shape == SHAPE_CHAIN)
        return field->offset == offsetof(VkBaseInStructure, pNext);
    if (field->shape != SHAPE_POINTER)
        return type->flat && field->shape <= SHAPE_FIXED;
    if (!may_point || !field->count || field->flags & ROLE_OUTPUT ||
        (field->length >= 0 && holder->fields[field->length].shape != SHAPE_VALUE))
        return false;
    bool is_single = field->length < 0 && field->count == 1;
    for (uint32_t i = 0; !type->flat && i < type->field_count; i++)
        if (!can_pack_field(type, &type->fields[i], is_single))
            return false;
    return type->flat || (type->tagged && type->field_count > 1 && type->fields[1].shape == SHAPE_CHAIN);
}

static bool can_be_packed(const Command *command)
{
    EACH_PARAMETER(field, command)
    if (field->shape == SHAPE_FIXED || !can_pack_field(&command->arguments, field, true))
        return false;
    return command->support != SUPPORT_UNSUPPORTED && !model_attribute(command, ATTRIBUTE_record) &&
           !result_of(command);
}

/* Declares each array's pointer and size, under names that begin with the prefix, and adds to `usual` and `arrays`. The
 * members of a structure are read by their offsets, since the headers may lack its type. */
static void print_array_sizes(const Type *type, const char *prefix)
{
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->shape != SHAPE_POINTER)
            continue;
        const Field *length = field->length < 0 ? NULL : &type->fields[field->length];
        char name[256];
        snprintf(name, sizeof name, "%s%s%s", prefix, *prefix ? "_" : "", field->name);
        printf("    uint64_t %s_size = %s;\n", name, !length ? "1" : *prefix ? "0" : length->name);
        if (*prefix) {
            printf("    const void *%s = NULL;\n    if (usual && %s)\n", name, prefix);
            printf("        memcpy(&%s, (const char *)%s + %u, sizeof(void *));\n", name, prefix, field->offset);
            if (length)
                printf("    if (%s)\n        %s_size = *(const uint%u_t *)((const char *)%s + %u);\n", name, name,
                       8 * length->type->size, prefix, length->offset);
            else
                printf("    %s_size = %s != NULL;\n", name, name);
        }
        printf("    %s_size *= %u;\n", name, field->count * field->type->size);
        printf("    usual = usual && packed_takes(%s, %s_size);\n    arrays += %s_size;\n", name, name, name);
        if (!field->type->flat) {
            printf("    usual = usual && packed_are_unchained(%s, %s_size, %u);\n", name, name, field->type->size);
            print_array_sizes(field->type, name);
        }
    }
}

static void print_array_copies(const Type *type, const char *prefix)
{
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->shape != SHAPE_POINTER)
            continue;
        char name[256];
        snprintf(name, sizeof name, "%s%s%s", prefix, *prefix ? "_" : "", field->name);
        printf("    room = packed_put(room, %s, %s_size);\n", name, name);
        if (!field->type->flat)
            print_array_copies(field->type, name);
    }
}

/* The headers have no PFN_ type for provisional commands, or those of other platforms. */
static void print_forwarding(const Command *command, const char *prefix, const char *table)
{
    if (command->traits & TRAIT_draws)
        printf("    recording->draws++;\n");
    printf("    %s((__typeof__(&%s_%s))%s[CMD_%s])(", result_of(command) ? "return " : "", prefix, command->name, table,
           command->name);
    print_names(command, "");
    printf(");\n}\n\n");
}

static void print_note(const Command *command)
{
    const char *note = model_attribute(command, ATTRIBUTE_note);
    if (note)
        printf("    Recorder %s;\n    %s(recording, CMD_%s, &args);\n", note, note, command->name);
}

static void print_general_recorder(const Command *command, const char *prefix)
{
    const char *record = model_attribute(command, ATTRIBUTE_record);
    printf("__attribute__((noinline)) ");
    print_head(command, prefix, "\n{");
    printf("    LayerRecording *recording = recording_of(commandBuffer);\n");
    if (command->support != SUPPORT_UNSUPPORTED || model_attribute(command, ATTRIBUTE_note)) {
        printf("    %s_args args;\n", command->name);
        print_arguments(command, "args =");
    }
    if (command->support == SUPPORT_UNSUPPORTED) {
        printf("    recording_add_unsupported(recording, CMD_%s);\n", command->name);
    } else {
        printf("    Recorder %s;\n", record ? record : "recording_add");
        printf("    %s(recording, CMD_%s, &args);\n", record ? record : "recording_add", command->name);
    }
    print_note(command);
    printf("    transcript_draft(recording);\n");
    print_forwarding(command, prefix, "recording_next(recording, commandBuffer)");
}

/* The layout is that of packed.h. */
static void print_packing_recorder(const Command *command)
{
    const Field *fields = command->arguments.fields;
    size_t values = 0;
    print_general_recorder(command, "general");
    print_head(command, "hook", "\n{");
    printf("    LayerRecording *recording = recording_cached(commandBuffer);\n");
    printf("    bool usual = recording != NULL;\n    size_t arrays = 0;\n");
    for (const Field *field = fields + 1; field < fields + command->parameter_count; field++)
        values += field->shape == SHAPE_VALUE ? PACKED_SIZE((size_t)field->type->size) : 0;
    print_array_sizes(&command->arguments, "");
    printf("    uint8_t *room = usual ? packed_extend(&recording->entries, CMD_%s, %zu + arrays) : NULL;\n",
           command->name, values);
    printf("    if (__builtin_expect(!room, 0)) {\n        general_%s(", command->name);
    print_names(command, "");
    printf(");\n        return;\n    }\n");
    for (const Field *field = fields + 1; field < fields + command->parameter_count; field++)
        if (field->shape == SHAPE_VALUE)
            printf("    memcpy(room, &%s, %u);\n    room += %zu;\n", field->name, field->type->size,
                   PACKED_SIZE((size_t)field->type->size));
    print_array_copies(&command->arguments, "");
    if (model_attribute(command, ATTRIBUTE_note)) {
        printf("    %s_args args;\n", command->name);
        print_arguments(command, "args =");
        print_note(command);
    }
    print_forwarding(command, "hook", "recording->next");
}

static uint32_t subject_class(const Command *command)
{
    const ObjectClass *named = command->parameter_count > 1 ? command->arguments.fields[1].type->object_class : NULL;
    return named ? (uint32_t)(named - vulkan_api.classes) : 0;
}

static void print_invoker(const Command *command)
{
    const char *name = command->name, *handler = model_attribute(command, ATTRIBUTE_hook);
    bool returns_code = result_of(command) && result_of(command)->type == &vulkan_api.types[TYPE_VkResult];
    print_head(command, "hook", ";");
    printf("static void forward_%s(PFN_vkVoidFunction next, void *untyped)\n{\n    %s_args *args = untyped;\n", name,
           name);
    printf("    unsigned depth = float_mode_suspend();\n");
    printf("    %s((__typeof__(&hook_%s))next)(", result_of(command) ? "args->result = " : "", name);
    print_names(command, "args->");
    printf(");\n    float_mode_resume(depth);\n");
    if (returns_code)
        printf("    if (args->result == VK_ERROR_DEVICE_LOST)\n"
               "        dispatch_note_result(dispatch_device(args->%s), args->result);\n",
               command->arguments.fields[0].name);
    printf("}\n\nHandler %s;\n", handler);
    print_head(command, "hook", "\n{");
    printf("    %s_args args;\n", name);
    print_arguments(command, "args =");
    printf("    bool works = %s;\n", command->traits & TRAIT_own_work ? "true" : "frame_is_open()");
    printf("    if (works)\n        float_mode_enter();\n");
    printf("    LayerDevice *owner = dispatch_device(%s);\n", command->arguments.fields[0].name);
    printf("    %s(&(LayerCall){CMD_%s, owner, &args, forward_%s, %u});\n", handler, name, name,
           subject_class(command));
    if (returns_code)
        printf("    if (owner->loss == LOSS_MET)\n        loss_report(&vulkan_backend, owner);\n");
    printf("    if (works)\n        float_mode_leave();\n");
    printf("%s}\n\n", result_of(command) ? "    return args.result;\n" : "");
}

int main(void)
{
    const Command *end = vulkan_api.commands + vulkan_api.command_count;
    puts("/* Generated by capture/vulkan/layer/generate_hooks.c. */");
    puts("#include \"capture/os/float_mode.h\"");
    puts("#include \"capture/vulkan/layer/layer.h\"");
    puts("#include \"capture/vulkan/objects/frame.h\"");
    puts("#include \"capture/vulkan/session/backend.h\"");
    puts("#include \"capture/vulkan/session/loss.h\"");
    puts("#include \"capture/vulkan/commands/transcript.h\"\n");
    for (const Command *command = vulkan_api.commands; command < end; command++) {
        if (!is_hooked(command))
            continue;
        if (!(command->traits & TRAIT_recorded))
            print_invoker(command);
        else if (can_be_packed(command))
            print_packing_recorder(command);
        else
            print_general_recorder(command, "hook");
    }
    printf("const PFN_vkVoidFunction vulkan_hooks[%u] = {\n", vulkan_api.command_count);
    for (const Command *command = vulkan_api.commands; command < end; command++)
        if (is_hooked(command))
            printf("    [CMD_%s] = (PFN_vkVoidFunction)hook_%s,\n", command->name, command->name);
    puts("};");
    return ferror(stdout) != 0;
}
