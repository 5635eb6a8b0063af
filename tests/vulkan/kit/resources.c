/* Memory, buffers, images, and the descriptor sets that show them. */
#include "tests/vulkan/kit/parts.h"

enum { MOST_SETS = 256, LARGEST_TEXEL = 16 };

/* lavapipe reads every image descriptor of a set that is bound, used or not. */
static VkImageView filler;

void kit_open_descriptors(void)
{
    VkDescriptorPoolSize sizes[VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT + 1];
    for (uint32_t type = 0; type < KIT_COUNT(sizes); type++)
        sizes[type] = (VkDescriptorPoolSize){type, MOST_SETS};
    kit.descriptor_pool = KIT_CREATE(DescriptorPool, .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                     .maxSets = MOST_SETS, .poolSizeCount = KIT_COUNT(sizes), .pPoolSizes = sizes);
    VkDescriptorSetLayoutBinding bindings[] = {
        {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, NULL},
        {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL, NULL},
    };
    kit.set_layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = KIT_COUNT(bindings), .pBindings = bindings);
    kit.sampler = KIT_CREATE(Sampler, .maxLod = VK_LOD_CLAMP_NONE);
    filler = kit_texture(0).view;
}

VkDescriptorSet kit_allocate_set(VkDescriptorSetLayout layout)
{
    VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                        .descriptorPool = kit.descriptor_pool,
                                        .descriptorSetCount = 1,
                                        .pSetLayouts = &layout};
    VkDescriptorSet set;
    KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &set));
    return set;
}

void kit_write_image(VkDescriptorSet set, uint32_t binding, uint32_t element, VkImageView view, VkImageLayout layout)
{
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = binding,
                                  .dstArrayElement = element,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                  .pImageInfo = &(VkDescriptorImageInfo){kit.sampler, view, layout}};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
}

void kit_write_buffer(VkDescriptorSet set, uint32_t binding, VkDescriptorType type, VkDescriptorBufferInfo buffer)
{
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = set,
                                  .dstBinding = binding,
                                  .descriptorCount = 1,
                                  .descriptorType = type,
                                  .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
}

VkDescriptorSet kit_buffer_set(VkBuffer buffer)
{
    VkDescriptorSet set = kit_allocate_set(kit.set_layout);
    kit_write_buffer(set, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, (VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE});
    if (filler)
        kit_write_image(set, 0, 0, filler, KIT_READ);
    return set;
}

VkDescriptorSet kit_image_set(VkImageView view, VkImageLayout layout)
{
    VkDescriptorSet set = kit_allocate_set(kit.set_layout);
    kit_write_image(set, 0, 0, view, layout);
    return set;
}

static uint32_t memory_type(KitMemory kind)
{
    const VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                                visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT,
                                coherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
                                cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    const VkMemoryPropertyFlags wanted[] = {
        [KIT_MAPPED_VIDEO] = local | visible | coherent,
        [KIT_VIDEO] = local,
        [KIT_UNCACHED] = visible | coherent,
        [KIT_CACHED] = visible | coherent | cached,
        [KIT_NOT_COHERENT] = visible | cached,
    };
    /* A driver lists a type before those that have more properties. */
    const VkMemoryPropertyFlags choices[] = {wanted[kind], visible | coherent};
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(kit.physical, &memory);
    for (size_t i = 0; i < KIT_COUNT(choices); i++)
        for (uint32_t type = 0; type < memory.memoryTypeCount; type++)
            if ((memory.memoryTypes[type].propertyFlags & choices[i]) == choices[i])
                return type;
    kit_fail("the driver has no coherent memory");
}

VkDeviceMemory kit_allocate_in(KitMemory kind, VkDeviceSize size, const void *next)
{
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, next, size, memory_type(kind)};
    return kit_create((KitCreator)vkAllocateMemory, (KitDestroyer)vkFreeMemory, &info);
}

VkDeviceMemory kit_allocate(VkDeviceSize size, const void *next)
{
    return kit_allocate_in(KIT_MAPPED_VIDEO, size, next);
}

void kit_flush(VkDeviceMemory memory)
{
    VkMappedMemoryRange all = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, memory, 0, VK_WHOLE_SIZE};
    KIT_VK(vkFlushMappedMemoryRanges(kit.device, 1, &all));
}

void kit_invalidate(VkDeviceMemory memory)
{
    VkMappedMemoryRange all = {VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, NULL, memory, 0, VK_WHOLE_SIZE};
    KIT_VK(vkInvalidateMappedMemoryRanges(kit.device, 1, &all));
}

static void fill_by_copy(VkBuffer buffer, VkDeviceSize size, unsigned seed)
{
    KitBuffer staging = kit_buffer(size, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, seed);
    VkCommandBuffer commands = kit_start();
    vkCmdCopyBuffer(commands, staging.buffer, buffer, 1, &(VkBufferCopy){.size = size});
    kit_barrier(commands);
    kit_run(commands);
    kit_buffer_destroy(staging);
}

KitBuffer kit_buffer_in(KitMemory kind, VkDeviceSize size, VkBufferUsageFlags usage, unsigned seed)
{
    usage |= VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | (kind == KIT_VIDEO ? VK_BUFFER_USAGE_TRANSFER_DST_BIT : 0);
    KitBuffer made = {.buffer = KIT_CREATE(Buffer, .size = size, .usage = usage)};
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(kit.device, made.buffer, &needs);
    VkMemoryAllocateFlagsInfo addressed = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                           .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    made.memory =
        kit_allocate_in(kind, needs.size, usage & VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT ? &addressed : NULL);
    KIT_VK(vkBindBufferMemory(kit.device, made.buffer, made.memory, 0));
    if (kind == KIT_VIDEO) {
        fill_by_copy(made.buffer, size, seed);
    } else {
        KIT_VK(vkMapMemory(kit.device, made.memory, 0, VK_WHOLE_SIZE, 0, (void **)&made.words));
        kit_pattern(made.words, size, seed);
    }
    if (kind == KIT_NOT_COHERENT)
        kit_flush(made.memory);
    made.set = kit_buffer_set(made.buffer);
    return made;
}

KitBuffer kit_buffer(VkDeviceSize size, VkBufferUsageFlags usage, unsigned seed)
{
    return kit_buffer_in(KIT_MAPPED_VIDEO, size, usage, seed);
}

VkDeviceAddress kit_address(VkBuffer buffer, VkDeviceSize offset)
{
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer};
    return vkGetBufferDeviceAddress(kit.device, &info) + offset;
}

void kit_buffer_destroy(KitBuffer buffer)
{
    KIT_VK(vkFreeDescriptorSets(kit.device, kit.descriptor_pool, 1, &buffer.set));
    kit_destroy(buffer.buffer);
    kit_destroy(buffer.memory);
}

VkImageAspectFlags kit_aspects(VkFormat format)
{
    if (format >= VK_FORMAT_D16_UNORM && format <= VK_FORMAT_D32_SFLOAT)
        return VK_IMAGE_ASPECT_DEPTH_BIT;
    if (format >= VK_FORMAT_D16_UNORM_S8_UINT && format <= VK_FORMAT_D32_SFLOAT_S8_UINT)
        return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    return VK_IMAGE_ASPECT_COLOR_BIT;
}

KitImage kit_image_unbound(VkImageCreateInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
    info.imageType = info.extent.depth > 1 ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D;
    info.format = info.format ? info.format : VK_FORMAT_R8G8B8A8_UNORM;
    info.extent = info.extent.width ? info.extent : (VkExtent3D){KIT_TILE, KIT_TILE, 1};
    info.mipLevels = info.mipLevels ? info.mipLevels : 1;
    info.arrayLayers = info.arrayLayers ? info.arrayLayers : 1;
    info.samples = info.samples ? info.samples : VK_SAMPLE_COUNT_1_BIT;
    info.usage |= VK_IMAGE_USAGE_SAMPLED_BIT;
    return (KitImage){.image = kit_create((KitCreator)vkCreateImage, (KitDestroyer)vkDestroyImage, &info),
                      .info = info};
}

void kit_image_finish(KitImage *image)
{
    const VkImageCreateInfo *info = &image->info;
    VkImageViewType flat = info->arrayLayers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
    VkImageSubresourceRange all = {kit_aspects(info->format) & ~VK_IMAGE_ASPECT_STENCIL_BIT, 0, info->mipLevels, 0,
                                   info->arrayLayers};
    image->view = KIT_CREATE(ImageView, .image = image->image, .format = info->format, .subresourceRange = all,
                             .viewType = info->imageType == VK_IMAGE_TYPE_3D ? VK_IMAGE_VIEW_TYPE_3D : flat);
    image->set = kit_image_set(image->view, KIT_READ);
}

KitImage kit_image(VkImageCreateInfo info)
{
    KitImage image = kit_image_unbound(info);
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(kit.device, image.image, &needs);
    image.memory =
        kit_allocate_in(info.tiling == VK_IMAGE_TILING_LINEAR ? KIT_MAPPED_VIDEO : KIT_VIDEO, needs.size, NULL);
    KIT_VK(vkBindImageMemory(kit.device, image.image, image.memory, 0));
    kit_image_finish(&image);
    return image;
}

VkDescriptorSetLayout kit_storage_layout(void)
{
    static VkDescriptorSetLayout layout;
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_ALL, NULL};
    if (!layout)
        layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    return layout;
}

KitImage kit_storage_image(VkDescriptorSet *storage)
{
    KitImage image = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_STORAGE_BIT});
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    kit_run(commands);
    kit_write_image(image.set, 0, 0, image.view, VK_IMAGE_LAYOUT_GENERAL);
    *storage = kit_allocate_set(kit_storage_layout());
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = *storage,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                                  .pImageInfo = &(VkDescriptorImageInfo){NULL, image.view, VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
    return image;
}

void kit_image_destroy(KitImage image)
{
    KIT_VK(vkFreeDescriptorSets(kit.device, kit.descriptor_pool, 1, &image.set));
    kit_destroy(image.view);
    kit_destroy(image.image);
    kit_destroy(image.memory);
}

static uint32_t shrink(uint32_t length, uint32_t level)
{
    return length >> level ? length >> level : 1;
}

void kit_upload(KitImage image, unsigned seed)
{
    VkExtent3D size = image.info.extent;
    uint32_t texels = size.width * size.height * size.depth * image.info.arrayLayers;
    /* Each level reads from a start of its own. Three times the largest texel is a multiple of every other. */
    uint32_t step = 3 * LARGEST_TEXEL;
    KitBuffer staging =
        kit_buffer(texels * LARGEST_TEXEL + image.info.mipLevels * step, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, seed);
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    for (uint32_t level = 0; level < image.info.mipLevels; level++) {
        VkBufferImageCopy copy = {
            .bufferOffset = level * step,
            .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, level, 0, image.info.arrayLayers},
            .imageExtent = {shrink(size.width, level), shrink(size.height, level), shrink(size.depth, level)}};
        vkCmdCopyBufferToImage(commands, staging.buffer, image.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    }
    kit_transition(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, KIT_READ);
    kit_run(commands);
    kit_buffer_destroy(staging);
}

KitImage kit_texture(unsigned seed)
{
    KitImage image = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(image, seed);
    return image;
}
