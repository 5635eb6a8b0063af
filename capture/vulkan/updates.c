/* Descriptor update templates. Their data is opaque in C, so they are recorded as the plain writes that they stand for.
 */
#include "capture/vulkan/descriptors.h"
#include "capture/vulkan/recording.h"

typedef struct Template {
    Object object;
    VkPipelineBindPoint bind_point;
    uint32_t count;
    VkDescriptorUpdateTemplateEntry entries[];
} Template;

void updates_create_template(const Invocation *call)
{
    const vkCreateDescriptorUpdateTemplate_args *args = call->args;
    const VkDescriptorUpdateTemplateCreateInfo *info = args->pCreateInfo;
    invocation_forward(call, call->args);
    if (args->result != VK_SUCCESS)
        return;
    size_t size = info->descriptorUpdateEntryCount * sizeof *info->pDescriptorUpdateEntries;
    objects_lock();
    Template *template = objects_add(call->device, CLASS_VkDescriptorUpdateTemplate,
                                     HANDLE(*args->pDescriptorUpdateTemplate), sizeof *template + size);
    if (template && size) {
        template->bind_point = info->pipelineBindPoint;
        template->count = info->descriptorUpdateEntryCount;
        memcpy(template->entries, info->pDescriptorUpdateEntries, size);
    }
    objects_unlock();
}

void updates_apply_template(const Invocation *call)
{
    const vkUpdateDescriptorSetWithTemplate_args *args = call->args;
    invocation_forward(call, call->args);
    objects_lock();
    const Template *template =
        objects_find(call->device, CLASS_VkDescriptorUpdateTemplate, HANDLE(args->descriptorUpdateTemplate));
    Set *set = objects_find(call->device, CLASS_VkDescriptorSet, HANDLE(args->descriptorSet));
    for (uint32_t i = 0; template && i < template->count; i++)
        descriptors_store(set, &template->entries[i], args->pData);
    objects_unlock();
}

static bool unpack(Arena *arena, const VkDescriptorUpdateTemplateEntry *entry, const uint8_t *data,
                   VkWriteDescriptorSet *write)
{
    size_t size = descriptor_size(entry->descriptorType), stride = size == 1 ? 1 : entry->stride;
    VkWriteDescriptorSetInlineUniformBlock *block =
        arena_try_alloc(arena, sizeof *block + entry->descriptorCount * size);
    if (!block)
        return false;
    uint8_t *packed = (uint8_t *)(block + 1);
    for (size_t i = 0; i < entry->descriptorCount; i++)
        memcpy(packed + i * size, data + entry->offset + i * stride, size);
    write->dstBinding = entry->dstBinding;
    write->dstArrayElement = entry->dstArrayElement;
    write->descriptorCount = entry->descriptorCount;
    write->descriptorType = entry->descriptorType;
    descriptors_point_write(write, packed, block);
    return true;
}

void updates_push_template(Recording *recording, uint32_t command, const void *untyped)
{
    (void)command;
    const vkCmdPushDescriptorSetWithTemplateKHR_args *args = untyped;
    objects_lock();
    const Template *template = recording->device ? objects_find(recording->device, CLASS_VkDescriptorUpdateTemplate,
                                                                HANDLE(args->descriptorUpdateTemplate))
                                                 : NULL;
    objects_unlock();
    if (!template || template->count == 0)
        return;
    Arena arena = {0};
    VkWriteDescriptorSet *writes = arena_try_alloc(&arena, template->count * sizeof *writes);
    bool whole = writes != NULL;
    for (uint32_t i = 0; whole && i < template->count; i++)
        whole = unpack(&arena, &template->entries[i], args->pData, &writes[i]);
    vkCmdPushDescriptorSetKHR_args plain = {args->commandBuffer, template->bind_point, args->layout,
                                            args->set,           template->count,      writes};
    if (whole)
        recording_add(recording, CMD_vkCmdPushDescriptorSetKHR, &plain);
    else
        recording->entries.failed = true;
    arena_finish(&arena);
}
