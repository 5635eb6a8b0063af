#include "common/model/model.h"

#include <stdlib.h>
#include <string.h>

const Api *const model_apis[API_COUNT] = {[API_GL] = &gl_api, [API_VULKAN] = &vulkan_api};

const Api *model_api(const char *name)
{
    for (size_t i = 0; i < API_COUNT; i++)
        if (strcmp(model_apis[i]->name, name) == 0)
            return model_apis[i];
    return NULL;
}

static int compare_command(const void *name, const void *command)
{
    return strcmp(name, ((const Command *)command)->name);
}

const Command *model_command(const Api *api, const char *name)
{
    return bsearch(name, api->commands, api->command_count, sizeof *api->commands, compare_command);
}

static int compare_type(const void *id, const void *type)
{
    return strcmp(id, ((const Type *)type)->id);
}

const Type *model_type(const Api *api, const char *id)
{
    return bsearch(id, api->types, api->type_count, sizeof *api->types, compare_type);
}

static int compare_tag(const void *tag, const void *type)
{
    uint32_t a = *(const uint32_t *)tag, b = (*(const Type *const *)type)->tag;
    return (a > b) - (a < b);
}

const Type *model_tagged(const Api *api, uint32_t tag)
{
    const Type *const *found = bsearch(&tag, api->tagged, api->tagged_count, sizeof(const Type *), compare_tag);
    return found ? *found : NULL;
}

static int compare_extension(const void *name, const void *extension)
{
    return strcmp(name, ((const Extension *)extension)->name);
}

const Extension *model_extension(const Api *api, const char *name)
{
    return bsearch(name, api->extensions, api->extension_count, sizeof *api->extensions, compare_extension);
}

bool model_offers(const Api *api, const char *name)
{
    const Extension *extension = model_extension(api, name);
    return extension && !extension->hidden;
}

int model_field(const Type *type, FieldId name)
{
    for (uint32_t i = 0; i < type->field_count; i++)
        if (type->fields[i].id == name)
            return (int)i;
    return -1;
}

int model_field_named(const Type *type, const char *name)
{
    int index = model_field(type, model_name_id(name));
    return index >= 0 && strcmp(type->fields[index].name, name) == 0 ? index : -1;
}

const char *model_attribute(const Command *command, AttributeId key)
{
    for (const Attribute *attribute = command->attributes; attribute && attribute->value; attribute++)
        if (attribute->key == key)
            return attribute->value;
    return NULL;
}

const char *model_constant_name(const Constant *constants, size_t count, uint64_t value)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (constants[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && constants[low].value == value ? constants[low].name : NULL;
}

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "scalars are kept as the low bytes of 64 bits");

const char *model_hidden_reason(const Extension *extension)
{
    const char *gap = strchr(extension->hidden, ' ');
    return gap && gap[-1] == ':' ? gap + 1 : extension->hidden;
}

uint64_t model_load(const Type *type, const void *memory)
{
    uint64_t bits = 0;
    if (type->size == sizeof(uint32_t))
        memcpy(&bits, memory, sizeof(uint32_t));
    else
        memcpy(&bits, memory, type->size < sizeof bits ? type->size : sizeof bits);
    if (type->kind != KIND_INT || type->size >= sizeof bits)
        return bits;
    uint64_t sign = UINT64_C(1) << (type->size * 8 - 1);
    return (bits ^ sign) - sign;
}
