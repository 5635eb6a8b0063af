/* What VK_KHR_maintenance5 adds: usage and pipeline flags of the second generation, which replace the first, a shader
 * with no module, a copy to all remaining layers, and a format with only alpha. It is skipped with headers or a driver
 * that lack it. */
// expect: VK_FORMAT_A8_UNORM
// expect: OpEntryPoint GLCompute
// reject: Flags2CreateInfo|DERIVATIVE_BIT
#include "tests/vulkan/kit/parts.h"

#ifdef VK_KHR_maintenance5

static VkPhysicalDeviceMaintenance5FeaturesKHR features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES_KHR};
static VkDescriptorSet words, alpha, last_layer;
static VkPipeline stir;
static KitBuffer staging;
static KitImage layered;

/* It is never mapped, so the layer must copy out of it and the replay into it, which its own usage does not allow. */
static void make_words(void)
{
    VkBufferUsageFlags2CreateInfoKHR usage = {VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR, NULL,
                                              VK_BUFFER_USAGE_2_STORAGE_BUFFER_BIT_KHR};
    VkBuffer buffer = KIT_CREATE(Buffer, .pNext = &usage, .size = KIT_BYTES);
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(kit.device, buffer, &needs);
    VkDeviceMemory memory = kit_allocate_in(KIT_VIDEO, needs.size, NULL);
    KIT_VK(vkBindBufferMemory(kit.device, buffer, memory, 0));
    words = kit_buffer_set(buffer);

    VkBuffer filler = KIT_CREATE(Buffer, .size = KIT_BYTES, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    KIT_VK(vkBindBufferMemory(kit.device, filler, memory, 0));
    VkCommandBuffer commands = kit_start();
    vkCmdFillBuffer(commands, filler, 0, KIT_BYTES, 0xff2080c0);
    kit_barrier(commands);
    kit_run(commands);
    kit_destroy(filler);
}

static void make_stir(void)
{
    const KitShader *shader = kit_shaders;
    while (strcmp(shader->name, "stir.comp") != 0)
        shader++;
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, shader->size, shader->code};
    VkPipelineCreateFlags2CreateInfoKHR flags = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, NULL,
                                                 VK_PIPELINE_CREATE_2_ALLOW_DERIVATIVES_BIT_KHR};
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .pNext = &flags,
                                        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .pNext = &code,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                                                  .pName = "main"},
                                        .layout = kit.layout,
                                        .basePipelineIndex = -1};
    KIT_VK(vkCreateComputePipelines(kit.device, NULL, 1, &info, NULL, &info.basePipelineHandle));
    kit_keep((KitDestroyer)vkDestroyPipeline, info.basePipelineHandle);
    /* A replay has no base pipeline, so it must lose this flag. */
    flags.flags = VK_PIPELINE_CREATE_2_DERIVATIVE_BIT_KHR;
    KIT_VK(vkCreateComputePipelines(kit.device, NULL, 1, &info, NULL, &stir));
    kit_keep((KitDestroyer)vkDestroyPipeline, stir);
}

/* `components` says which channels are shown. */
static VkDescriptorSet set_of_layer(KitImage image, uint32_t layer, VkComponentMapping components)
{
    return kit_image_set(KIT_CREATE(ImageView, .image = image.image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                    .format = image.info.format, .components = components,
                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, layer, 1}),
                         KIT_READ);
}

static void setup(void)
{
    make_words();
    make_stir();
    KitImage image =
        kit_image((VkImageCreateInfo){.format = VK_FORMAT_A8_UNORM_KHR, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(image, 1);
    alpha = set_of_layer(image, 0, (VkComponentMapping){.r = VK_COMPONENT_SWIZZLE_A});
    staging = kit_buffer(2 * KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 2);
    layered = kit_image((VkImageCreateInfo){.arrayLayers = 2, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    last_layer = set_of_layer(layered, 1, (VkComponentMapping){0});
}

static void prepare(VkCommandBuffer commands, int frame)
{
    kit_bind_stir(commands, words);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, stir);
    vkCmdDispatch(commands, KIT_WORDS / 64, 1, 1);
    kit_barrier(commands);

    kit_pattern(staging.words, 2 * KIT_BYTES, frame);
    VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, VK_REMAINING_ARRAY_LAYERS},
                              .imageExtent = layered.info.extent};
    kit_transition(commands, layered, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdCopyBufferToImage(commands, staging.buffer, layered.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    kit_transition(commands, layered, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, KIT_READ);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, words);
    kit_show_image(commands, 1, alpha, 0);
    kit_show_image(commands, 2, last_layer, 0);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_maintenance5"), .features = &features, .headless = true, .setup = setup,
                .prepare = prepare, .draw = draw)

#else

int main(void)
{
    kit_skip("the headers lack VK_KHR_maintenance5");
}

#endif
