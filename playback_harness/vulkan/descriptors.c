#include "vulkan/descriptors.h"

#include "vulkan/placed/placed.h"
#include "vulkan/records.h"

typedef struct {
    HarnessRecord record;
    VkDescriptorPoolCreateFlags flags;
    uint32_t inline_blocks, count;
    VkDescriptorPoolSize sizes[];
} SetLayout;

typedef struct {
    HarnessRecord record;
    VkDescriptorPool pool;
} Set;

static PFN_vkCreateDescriptorSetLayout next_create_layout;
static PFN_vkDestroyDescriptorSetLayout next_destroy_layout;

static VkResult create_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *handle)
{
    commands_must_succeed(next_create_layout(device, info, allocator, handle), "vkCreateDescriptorSetLayout");
    SetLayout *layout = records_add(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, (uint64_t)*handle, device,
                                    sizeof *layout + (info->bindingCount + 1) * sizeof *layout->sizes);
    if (info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT)
        layout->flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT;
    for (uint32_t i = 0; i < info->bindingCount; i++) {
        const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
        if (binding->descriptorCount)
            layout->sizes[layout->count++] = (VkDescriptorPoolSize){binding->descriptorType, binding->descriptorCount};
        layout->inline_blocks += binding->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
    }
    /* A pool may not be empty. */
    if (layout->count == 0)
        layout->sizes[layout->count++] = (VkDescriptorPoolSize){VK_DESCRIPTOR_TYPE_SAMPLER, 1};
    return VK_SUCCESS;
}

static void destroy_layout(VkDevice device, VkDescriptorSetLayout handle, const VkAllocationCallbacks *allocator)
{
    if (handle)
        records_remove(records_find(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, (uint64_t)handle));
    next_destroy_layout(device, handle, allocator);
}

void descriptors_track(void)
{
    INTERCEPT(vkCreateDescriptorSetLayout, create_layout, next_create_layout);
    INTERCEPT(vkDestroyDescriptorSetLayout, destroy_layout, next_destroy_layout);
}

VkDescriptorSet allocate_descriptor_set(VkDescriptorSetLayout layout, uint32_t variable_count)
{
    const SetLayout *record = records_find(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, (uint64_t)layout);
    VkDevice device = record->record.device->handle;
    VkDescriptorPoolInlineUniformBlockCreateInfo blocks = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO,
        .maxInlineUniformBlockBindings = record->inline_blocks,
    };
    VkDescriptorPoolCreateInfo pool_info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .pNext = record->inline_blocks ? &blocks : NULL,
        .flags = record->flags,
        .maxSets = 1,
        .poolSizeCount = record->count,
        .pPoolSizes = record->sizes,
    };
    VkDescriptorSetVariableDescriptorCountAllocateInfo variable = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO,
        .descriptorSetCount = 1,
        .pDescriptorCounts = &variable_count,
    };
    VkDescriptorSetAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .pNext = variable_count ? &variable : NULL,
        .descriptorSetCount = 1,
        .pSetLayouts = &layout,
    };
    MUST(vkCreateDescriptorPool(device, &pool_info, NULL, &info.descriptorPool));
    VkDescriptorSet handle;
    MUST(vkAllocateDescriptorSets(device, &info, &handle));
    Set *set = records_add(VK_OBJECT_TYPE_DESCRIPTOR_SET, (uint64_t)handle, device, sizeof *set);
    set->pool = info.descriptorPool;
    return handle;
}

void free_descriptor_set(VkDescriptorSet set)
{
    if (placed_is_set(set)) {
        placed_free(set);
        return;
    }
    Set *record = records_find(VK_OBJECT_TYPE_DESCRIPTOR_SET, (uint64_t)set);
    vkDestroyDescriptorPool(record->record.device->handle, record->pool, NULL);
    records_remove(record);
}

void repeat_descriptor(VkDevice device, uint32_t count, const VkWriteDescriptorSet *write)
{
    enum { AT_ONCE = 256 };
    VkDescriptorImageInfo images[AT_ONCE];
    VkDescriptorBufferInfo buffers[AT_ONCE];
    VkBufferView views[AT_ONCE];
    VkAccelerationStructureKHR structures[AT_ONCE];
    const VkWriteDescriptorSetAccelerationStructureKHR *traced =
        commands_find_in_chain(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR);
    VkWriteDescriptorSetAccelerationStructureKHR all_traced = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 0, structures};
    for (size_t i = 0; i < AT_ONCE; i++) {
        structures[i] = traced ? *traced->pAccelerationStructures : VK_NULL_HANDLE;
        images[i] = write->pImageInfo ? *write->pImageInfo : (VkDescriptorImageInfo){0};
        buffers[i] = write->pBufferInfo ? *write->pBufferInfo : (VkDescriptorBufferInfo){0};
        views[i] = write->pTexelBufferView ? *write->pTexelBufferView : VK_NULL_HANDLE;
    }
    VkWriteDescriptorSet part = *write;
    part.pNext = traced ? &all_traced : NULL;
    part.pImageInfo = write->pImageInfo ? images : NULL;
    part.pBufferInfo = write->pBufferInfo ? buffers : NULL;
    part.pTexelBufferView = write->pTexelBufferView ? views : NULL;
    for (; count > 0; count -= part.descriptorCount, part.dstArrayElement += part.descriptorCount) {
        part.descriptorCount = all_traced.accelerationStructureCount = count < AT_ONCE ? count : AT_ONCE;
        if (placed_is_set(part.dstSet))
            write_descriptors(device, 1, &part);
        else
            vkUpdateDescriptorSets(device, 1, &part, 0, NULL);
    }
}
