#include "capture/gl/driver/call.h"

#include <string.h>

const Field *gl_call_field(const GlCall *call, FieldId name)
{
    int index = model_field(&call->command->arguments, name);
    return index < 0 ? NULL : &call->command->arguments.fields[index];
}

int64_t gl_call_number(const GlCall *call, FieldId name)
{
    const Field *field = gl_call_field(call, name);
    if (!field || field->shape != SHAPE_VALUE)
        return 0;
    return (int64_t)model_load(field->type, (const char *)call->args + field->offset);
}

const void *gl_call_pointer(const GlCall *call, FieldId name)
{
    const Field *field = gl_call_field(call, name);
    const void *pointer = NULL;
    if (field && field->shape != SHAPE_VALUE)
        memcpy(&pointer, (const char *)call->args + field->offset, sizeof pointer);
    return pointer;
}

const Field *gl_call_pixels_field(const GlCall *call)
{
    const Field *field = gl_call_field(call, FIELD_pixels);
    field = field ? field : gl_call_field(call, FIELD_data);
    return field ? field : gl_call_field(call, FIELD_bits);
}

const void *gl_call_pixels(const GlCall *call)
{
    const Field *field = gl_call_pixels_field(call);
    return field ? gl_call_pointer(call, field->id) : NULL;
}

uint32_t gl_call_canonical(const GlCall *call)
{
    return model_index(&gl_api, call->command->canonical);
}
