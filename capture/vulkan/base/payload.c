#include "capture/vulkan/base/payload.h"

#include "common/model/vulkan_measures.h"

#include <string.h>

typedef struct PayloadWalk {
    uint8_t *next;
    TypeKind wanted;
    HandleVisitor *visitor;
    void *user;
} PayloadWalk;

static void *take(PayloadWalk *walk, size_t size)
{
    void *start = walk->next;
    walk->next += (size + 7) & ~(size_t)7;
    return start;
}

static void walk_field(PayloadWalk *walk, const Field *field, uint8_t *holder);

static void walk_elements(PayloadWalk *walk, const Field *field, const Type *type, uint8_t *elements, uint64_t count)
{
    if (type->kind != walk->wanted && type->kind != KIND_STRUCT && type->kind != KIND_UNION)
        return;
    for (uint8_t *element = elements; count-- > 0; element += type->size) {
        if (type->kind == walk->wanted && walk->visitor && *(uint64_t *)element)
            walk->visitor((uint64_t *)element, field, walk->user);
        else if (type->kind == KIND_UNION && !type->flat)
            take(walk, sizeof(Tail));
        else if (type->kind == KIND_UNION && type->fields->type->kind == KIND_ADDRESS)
            walk_elements(walk, field, type->fields->type, element, 1);
        for (uint32_t i = 0; type->kind == KIND_STRUCT && i < type->field_count; i++)
            walk_field(walk, &type->fields[i], element);
    }
}

static void *walk_pointer(PayloadWalk *walk, const Field *field, bool to_pointers)
{
    const Tail *tail = take(walk, sizeof *tail);
    while (tail->kind == TAIL_SKIPPED || tail->kind == TAIL_BIAS)
        tail = take(walk, sizeof *tail);
    if (tail->kind != TAIL_ELEMENTS)
        return NULL;
    if (to_pointers) {
        for (uint64_t i = 0; i < tail->count; i++)
            walk_pointer(walk, field, false);
        return NULL;
    }
    const Type *type = &vulkan_api.types[tail->type];
    void *elements = take(walk, tail->count * type->size);
    walk_elements(walk, field, type, elements, tail->count);
    return type->kind == KIND_CHAR ? NULL : elements;
}

static void walk_field(PayloadWalk *walk, const Field *field, uint8_t *holder)
{
    uint8_t *value = holder + field->offset;
    if (field->shape > SHAPE_FIXED) {
        void *pointer = walk_pointer(walk, field, field->shape == SHAPE_POINTERS);
        memcpy(value, (const void *)&pointer, sizeof pointer);
    } else if (field->type->kind == KIND_UNION && field->shape == SHAPE_VALUE &&
               (field->measure || !field->type->flat)) {
        const Tail *tail = take(walk, sizeof *tail);
        if (tail->kind == TAIL_MEMBER)
            walk_field(walk, &field->type->fields[tail->count], value);
    } else {
        walk_elements(walk, field, field->type, value, field->shape == SHAPE_FIXED ? field->count : 1);
    }
}

static void walk_payload(const Command *command, PayloadWalk walk)
{
    uint8_t *payload = walk.next;
    take(&walk, command->arguments.size);
    for (uint32_t i = 0; i < command->arguments.field_count; i++)
        walk_field(&walk, &command->arguments.fields[i], payload);
}

void payload_link(const Command *command, void *payload, HandleVisitor *visitor, void *user)
{
    walk_payload(command, (PayloadWalk){payload, KIND_HANDLE, visitor, user});
}

void payload_visit_addresses(const Command *command, void *payload, HandleVisitor *visitor, void *user)
{
    walk_payload(command, (PayloadWalk){payload, KIND_ADDRESS, visitor, user});
}

Writer payload_writer(LayerDevice *device)
{
    return (Writer){.api = &vulkan_api, .measures = vulkan_measures, .user = device};
}
