#include "capture/vulkan/commands/packed.h"

#include <string.h>

/* Points the arrays of the arguments, or of a structure, at their elements. Returns where those end. */
static uint8_t *link_arrays(const Type *type, uint8_t *holder, bool is_nested, uint8_t *next)
{
    for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
        if (field->shape != SHAPE_POINTER)
            continue;
        const Field *length = field->length < 0 ? NULL : &type->fields[field->length];
        uint64_t count = field->count * (length ? model_load(length->type, holder + length->offset) : 1);
        uint8_t *given, *elements = next;
        memcpy((void *)&given, holder + field->offset, sizeof given);
        if (!count || (is_nested && !given))
            continue;
        memcpy(holder + field->offset, (const void *)&elements, sizeof elements);
        next += count * field->type->size;
        if (!field->type->flat)
            next = link_arrays(field->type, elements, true, next);
    }
    return next;
}

void packed_expand(RecordingEntry *entry, VkCommandBuffer handle, uint8_t *args)
{
    const Command *command = COMMAND(entry->command);
    const Field *fields = command->arguments.fields, *end = fields + command->parameter_count;
    uint8_t *next = (uint8_t *)(entry + 1);

    memcpy(args, (const void *)&handle, sizeof(VkCommandBuffer));
    for (const Field *field = fields + 1; field < end; field++) {
        if (field->shape != SHAPE_VALUE)
            continue;
        memcpy(args + field->offset, next, field->type->size);
        next += PACKED_SIZE((size_t)field->type->size);
    }
    link_arrays(&command->arguments, args, false, next);
}
