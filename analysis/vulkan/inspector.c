#include "analysis/inspector.h"

#include <string.h>

typedef struct Creation {
    const Value *info;
    const Object *object;
} Creation;

static void find_creation(Value *value, const Field *field, unsigned flags, void *user)
{
    (void)field;
    Creation *creation = user;
    if (value->kind == VALUE_OBJECT && flags & (FIELD_OUTPUT | FIELD_RESULT))
        creation->object = value->object;
    else if (value->kind == VALUE_STRUCT &&
             (!strcmp(value->type->name, "VkImageCreateInfo") || !strcmp(value->type->name, "VkBufferCreateInfo")))
        creation->info = value;
}

static void note_creation(Resources *resources, const Creation *creation)
{
    const Value *info = creation->info, *extent = value_member(info, "extent");
    if (!extent) {
        inspector_resource(resources, creation->object, "buffer")->bytes = value_bits(value_member(info, "size"));
        return;
    }
    Resource *image = inspector_resource(resources, creation->object, "image");
    image->format = value_member(info, "format");
    image->width = value_bits(value_member(extent, "width"));
    image->height = value_bits(value_member(extent, "height"));
    image->layers = value_bits(value_member(extent, "depth")) * value_bits(value_member(info, "arrayLayers"));
    image->levels = value_bits(value_member(info, "mipLevels"));
    image->samples = value_bits(value_member(info, "samples"));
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

const Inspector vulkan_inspector = {
    .find_resources = find_resources,
};
