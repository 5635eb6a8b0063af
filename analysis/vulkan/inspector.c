#include "analysis/vulkan/inspector.h"

#include <string.h>

typedef struct Creation {
    const Value *info;
    const Object *object;
} Creation;

static void find_creation(Value *value, const Field *field, unsigned flags, void *user)
{
    (void)field;
    Creation *creation = user;
    if (value->kind == VALUE_OBJECT && flags & (ROLE_OUTPUT | ROLE_RESULT))
        creation->object = value->object;
    else if (value->kind == VALUE_STRUCT &&
             (!strcmp(value->type->name, "VkImageCreateInfo") || !strcmp(value->type->name, "VkBufferCreateInfo")))
        creation->info = value;
}

static void note_creation(Resources *resources, const Creation *creation)
{
    const Value *info = creation->info, *extent = value_member(info, FIELD_extent);
    if (!extent) {
        inspector_resource(resources, creation->object, "buffer")->bytes = value_bits(value_member(info, FIELD_size));
        return;
    }
    Resource *image = inspector_resource(resources, creation->object, "image");
    image->format = value_member(info, FIELD_format);
    image->width = value_bits(value_member(extent, FIELD_width));
    image->height = value_bits(value_member(extent, FIELD_height));
    image->layers = value_bits(value_member(extent, FIELD_depth)) * value_bits(value_member(info, FIELD_arrayLayers));
    image->levels = value_bits(value_member(info, FIELD_mipLevels));
    image->samples = value_bits(value_member(info, FIELD_samples));
}

static void find_resources(const Source *source, Resources *resources)
{
    for (Part part = PART_SETUP; part <= PART_FRAME; part++)
        for (guint i = 0; i < source->parts[part]->len; i++) {
            Call *call = g_array_index(source->parts[part], Statement, i).call;
            Creation creation = {0};
            if (call && call->command->traits & TRAIT_outputs)
                call_visit(call, find_creation, &creation);
            if (creation.info && creation.object)
                note_creation(resources, &creation);
        }
}

typedef struct Gathering {
    const char *class_name;
    GPtrArray *objects;
} Gathering;

static void gather(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    const Gathering *gathering = user;
    const ObjectClass *object_class = value->kind == VALUE_OBJECT ? value->object->object_class : NULL;
    if (object_class && !strcmp(object_class->name, gathering->class_name))
        g_ptr_array_add(gathering->objects, value->object);
}

void vulkan_objects_named(Call *call, const char *class_name, GPtrArray *objects)
{
    call_visit(call, gather, &(Gathering){class_name, objects});
}

Call **vulkan_creations(const Source *source)
{
    Call **creations = g_new0(Call *, source->objects->len + 1);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++)
        for (guint i = 0; i < source->parts[part]->len; i++) {
            Call *call = inspector_statement(source, part, i)->call;
            Creation creation = {0};
            if (call && call->command->traits & TRAIT_outputs)
                call_visit(call, find_creation, &creation);
            if (creation.object)
                creations[creation.object->index] = call;
        }
    return creations;
}

char *vulkan_state_key(const Call *call)
{
    static const char *const SELECTORS[] = {
        "pipelineBindPoint",
        "firstSet",
        "descriptorSetCount",
        "set",
        "firstBinding",
        "bindingCount",
        "firstViewport",
        "viewportCount",
        "firstScissor",
        "scissorCount",
        "faceMask",
        "firstAttachment",
        "attachmentCount",
        "stageFlags",
        "firstDiscardRectangle",
        "discardRectangleCount",
    };
    const char *name = call->command->canonical->name;
    bool pushes = g_str_has_prefix(name, "vkCmdPush");
    if (!pushes && !g_str_has_prefix(name, "vkCmdBind") &&
        (!g_str_has_prefix(name, "vkCmdSet") || strstr(name, "Event")))
        return NULL;
    GString *key = g_string_new(name + strlen("vkCmd"));
    for (uint32_t i = 1; i < call->command->parameter_count; i++) {
        const char *parameter = call->command->arguments.fields[i].name;
        bool selects = pushes && (!strcmp(parameter, "offset") || !strcmp(parameter, "size"));
        for (size_t j = 0; !selects && j < COUNT_OF(SELECTORS); j++)
            selects = !strcmp(parameter, SELECTORS[j]);
        if (selects)
            g_string_append_printf(key, " %" G_GUINT64_FORMAT, value_bits(&call->args[i]));
    }
    return g_string_free(key, false);
}

static bool checks_for(const Call *call, const Uses *uses)
{
    const Value *names = call_arg(call, FIELD_names);
    if (call->command != &vulkan_api.commands[CMD_require_extension] || names->kind != VALUE_STRING)
        return false;
    for (const Command *command = vulkan_api.commands; command < vulkan_api.commands + CMD_COUNT; command++)
        if (g_strcmp0(command->provided_by, names->text) == 0 && g_hash_table_contains(uses->commands, command))
            return true;
    return false;
}

const Inspector vulkan_inspector = {
    .advise = vulkan_advise,
    .checks_for = checks_for,
    .follow_state = vulkan_follow_state,
    .find_resources = find_resources,
};
