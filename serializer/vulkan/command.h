/* How the Vulkan passes read a call. */
#pragma once

#include "common/model/vulkan_model.h"
#include "serializer/capture.h"

#define TYPE(name) (&vulkan_api.types[TYPE_##name])
#define CLASS(name) (&vulkan_api.classes[CLASS_##name])

/* CMD_name of the call's command under its newest name. Compare an extension's command as CANONICAL_name. */
static inline uint32_t command_of(const Call *call)
{
    return model_index(&vulkan_api, call->command->canonical);
}

/* The pCreateInfo of the command that made the object which this value names, or null. */
static inline Value *command_create_info(const Value *handle)
{
    const Call *creation = value_object(handle) ? tracked(handle->object)->creation : NULL;
    return creation ? call_arg(creation, FIELD_pCreateInfo) : NULL;
}

/* The object that the call returns, or else the first in its last parameter; or null. */
static inline Object *command_made_object(const Call *call)
{
    Object *result = value_object(call_arg(call, FIELD_result));
    const Value *last = &call->args[call->command->parameter_count - 1];
    return result || !value_length(last) ? result : value_object(last->items);
}

/* The size that a VkBuffer was made with, or 0. */
static inline uint64_t command_buffer_size(Object *buffer)
{
    const Call *creation = buffer ? tracked(buffer)->creation : NULL;
    return creation ? value_bits(value_member(call_arg(creation, FIELD_pCreateInfo), FIELD_size)) : 0;
}
