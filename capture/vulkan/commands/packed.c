#include "capture/vulkan/commands/packed.h"

#include <string.h>

void packed_expand(const RecordingEntry *entry, VkCommandBuffer handle, uint8_t *args)
{
    const Command *command = COMMAND(entry->command);
    const Field *fields = command->arguments.fields, *end = fields + command->parameter_count;
    const uint8_t *next = (const uint8_t *)(entry + 1);

    memcpy(args, (const void *)&handle, sizeof(VkCommandBuffer));
    for (const Field *field = fields + 1; field < end; field++) {
        if (field->shape != SHAPE_VALUE)
            continue;
        memcpy(args + field->offset, next, field->type->size);
        next += PACKED_SIZE((size_t)field->type->size);
    }
    for (const Field *field = fields + 1; field < end; field++) {
        if (field->shape != SHAPE_POINTER)
            continue;
        const Field *length = field->length < 0 ? NULL : &fields[field->length];
        uint64_t count = field->count * (length ? model_load(length->type, args + length->offset) : 1);
        if (count)
            memcpy(args + field->offset, (const void *)&next, sizeof next);
        next += count * field->type->size;
    }
}
