#include "capture/vulkan/commands/rewrite.h"

#include "capture/vulkan/objects/descriptor.h"
#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/updates.h"
#include "common/model/vulkan/bind_points.h"
#include "common/util/arena.h"

#include <stdlib.h>
#include <string.h>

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

/* A program that calls a core name need not have enabled the extension, and a replay enables only what it did. */
static uint32_t push_command_for(uint32_t command)
{
    return command == dispatch_canonical(command) ? CANONICAL_vkCmdPushDescriptorSetKHR : CMD_vkCmdPushDescriptorSetKHR;
}

void rewrite_push_template(LayerRecording *recording, uint32_t command, const void *untyped)
{
    const vkCmdPushDescriptorSetWithTemplateKHR_args *args = untyped;
    objects_share();
    const LayerTemplate *template =
        recording->device
            ? objects_find(recording->device, CLASS_VkDescriptorUpdateTemplate, HANDLE(args->descriptorUpdateTemplate))
            : NULL;
    objects_unshare();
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
        recording_add(recording, push_command_for(command), &plain);
    else
        recording->entries.failed = true;
    arena_finish(&arena);
}

#ifdef VK_KHR_maintenance6

/* VK_NV_per_stage_descriptor_set lets the program chain a description in place of the layout, which the classic
 * commands cannot say. */
static bool has_layout(VkPipelineLayout layout)
{
    if (!layout)
        frame_note_unknown_command("commands that describe a pipeline layout in place");
    return layout != VK_NULL_HANDLE;
}

/* A command that names stages acts on every bind point that has one of them. */
void rewrite_bind_sets2(LayerRecording *recording, uint32_t command, const void *untyped)
{
    (void)command;
    const vkCmdBindDescriptorSets2KHR_args *args = untyped;
    const VkBindDescriptorSetsInfoKHR *info = args->pBindDescriptorSetsInfo;
    for (const BindPoint *point = bind_points; point->word; point++) {
        vkCmdBindDescriptorSets_args plain = {args->commandBuffer,
                                              point->value,
                                              info->layout,
                                              info->firstSet,
                                              info->descriptorSetCount,
                                              info->pDescriptorSets,
                                              info->dynamicOffsetCount,
                                              info->pDynamicOffsets};
        if (info->stageFlags & point->stages && has_layout(info->layout))
            recording_add(recording, CMD_vkCmdBindDescriptorSets, &plain);
    }
}

void rewrite_set_offsets2(LayerRecording *recording, uint32_t command, const void *untyped)
{
    (void)command;
    const vkCmdSetDescriptorBufferOffsets2EXT_args *args = untyped;
    const VkSetDescriptorBufferOffsetsInfoEXT *info = args->pSetDescriptorBufferOffsetsInfo;
    for (const BindPoint *point = bind_points; point->word; point++) {
        vkCmdSetDescriptorBufferOffsetsEXT_args plain = {args->commandBuffer, point->value,   info->layout,
                                                         info->firstSet,      info->setCount, info->pBufferIndices,
                                                         info->pOffsets};
        if (info->stageFlags & point->stages && has_layout(info->layout))
            recording_add(recording, CMD_vkCmdSetDescriptorBufferOffsetsEXT, &plain);
    }
}

void rewrite_embed_samplers2(LayerRecording *recording, uint32_t command, const void *untyped)
{
    (void)command;
    const vkCmdBindDescriptorBufferEmbeddedSamplers2EXT_args *args = untyped;
    const VkBindDescriptorBufferEmbeddedSamplersInfoEXT *info = args->pBindDescriptorBufferEmbeddedSamplersInfo;
    for (const BindPoint *point = bind_points; point->word; point++) {
        vkCmdBindDescriptorBufferEmbeddedSamplersEXT_args plain = {args->commandBuffer, point->value, info->layout,
                                                                   info->set};
        if (info->stageFlags & point->stages && has_layout(info->layout))
            recording_add(recording, CMD_vkCmdBindDescriptorBufferEmbeddedSamplersEXT, &plain);
    }
}

void rewrite_push_constants2(LayerRecording *recording, uint32_t command, const void *untyped)
{
    (void)command;
    const vkCmdPushConstants2KHR_args *args = untyped;
    const VkPushConstantsInfoKHR *info = args->pPushConstantsInfo;
    vkCmdPushConstants_args plain = {args->commandBuffer, info->layout, info->stageFlags,
                                     info->offset,        info->size,   info->pValues};
    if (has_layout(info->layout))
        recording_add(recording, CMD_vkCmdPushConstants, &plain);
}

void rewrite_push_set2(LayerRecording *recording, uint32_t command, const void *untyped)
{
    const vkCmdPushDescriptorSet2KHR_args *args = untyped;
    const VkPushDescriptorSetInfoKHR *info = args->pPushDescriptorSetInfo;
    for (const BindPoint *point = bind_points; point->word; point++) {
        vkCmdPushDescriptorSetKHR_args plain = {
            args->commandBuffer,        point->value,           info->layout, info->set,
            info->descriptorWriteCount, info->pDescriptorWrites};
        if (info->stageFlags & point->stages && has_layout(info->layout))
            recording_add(recording, push_command_for(command), &plain);
    }
}

void rewrite_push_template2(LayerRecording *recording, uint32_t command, const void *untyped)
{
    const vkCmdPushDescriptorSetWithTemplate2KHR_args *args = untyped;
    const VkPushDescriptorSetWithTemplateInfoKHR *info = args->pPushDescriptorSetWithTemplateInfo;
    vkCmdPushDescriptorSetWithTemplateKHR_args plain = {args->commandBuffer, info->descriptorUpdateTemplate,
                                                        info->layout, info->set, info->pData};
    if (has_layout(info->layout))
        rewrite_push_template(recording, command, &plain);
}

#endif
