#include "capture/vulkan/commands/rewrite.h"

#include "capture/vulkan/objects/descriptor.h"
#include "capture/vulkan/objects/updates.h"
#include "common/util/arena.h"

#include <stdlib.h>
#include <string.h>

/* Closes the gaps that a stride leaves between the draws. */
void rewrite_multi_draw(LayerRecording *recording, uint32_t command, const void *args)
{
    bool indexed = command == CMD_vkCmdDrawMultiIndexedEXT;
    vkCmdDrawMultiIndexedEXT_args packed = {0};
    memcpy(&packed, args, COMMAND(command)->arguments.size);
    size_t size = indexed ? sizeof(VkMultiDrawIndexedInfoEXT) : sizeof(VkMultiDrawInfoEXT);
    uint8_t *draws = malloc(packed.drawCount * size + 1);
    if (!draws) {
        recording->entries.failed = true;
        return;
    }
    for (size_t i = 0; i < packed.drawCount; i++)
        memcpy(draws + i * size, (const uint8_t *)packed.pIndexInfo + i * packed.stride, size);
    packed.pIndexInfo = (const void *)draws;
    packed.stride = (uint32_t)size;
    recording_add(recording, command, &packed);
    free(draws);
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
    descriptor_point_write(write, packed, block);
    return true;
}

void rewrite_push_template(LayerRecording *recording, uint32_t command, const void *untyped)
{
    (void)command;
    const vkCmdPushDescriptorSetWithTemplateKHR_args *args = untyped;
    objects_lock();
    const LayerTemplate *template =
        recording->device
            ? objects_find(recording->device, CLASS_VkDescriptorUpdateTemplate, HANDLE(args->descriptorUpdateTemplate))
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
