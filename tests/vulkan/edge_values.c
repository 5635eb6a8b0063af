/* Null outputs and handles, empty arrays, work of no size, a one-byte buffer (Vulkan has none smaller), and pNext
 * chains that are long, with the link that matters at the end. */
// expect: VK_FORMAT_R8G8B8A8_SRGB
#include "tests/vulkan/kit/vulkan.h"

enum { LINKS = 100 };

static VkPhysicalDeviceRobustness2FeaturesEXT robustness = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT};
static VkPhysicalDeviceProvokingVertexFeaturesEXT provoking = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT, .pNext = &robustness};
static VkPhysicalDeviceCustomBorderColorFeaturesEXT borders = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_CUSTOM_BORDER_COLOR_FEATURES_EXT, .pNext = &provoking};
static VkDevicePrivateDataCreateInfo links[LINKS];

static KitBuffer tiny, words;
static VkDescriptorSet empty_set, chained, with_null;
static VkPipelineLayout empty_layout;
static VkPipeline pushed_only;

/* This is one of the few structures that a chain may repeat. */
static void lengthen_device_chain(void)
{
    for (int i = 0; i < LINKS; i++)
        links[i] = (VkDevicePrivateDataCreateInfo){VK_STRUCTURE_TYPE_DEVICE_PRIVATE_DATA_CREATE_INFO,
                                                   i + 1 < LINKS ? (void *)&links[i + 1] : &borders, 1};
}

static void make_chained(void)
{
    VkImageFormatListCreateInfo formats = {VK_STRUCTURE_TYPE_IMAGE_FORMAT_LIST_CREATE_INFO, NULL, 2,
                                           (VkFormat[]){VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB}};
    VkExternalMemoryImageCreateInfo internal = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, &formats, 0};
    KitImage image = kit_image((VkImageCreateInfo){.pNext = &internal,
                                                   .flags = VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT,
                                                   .extent = {3, 3, 1},
                                                   .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_upload(image, 1);

    VkSamplerCustomBorderColorCreateInfoEXT border = {VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT,
                                                      NULL,
                                                      {.float32 = {1, 0.5f, 0.125f, 1}},
                                                      image.info.format};
    VkSamplerReductionModeCreateInfo usual = {VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO, &border, 0};
    kit.sampler = KIT_CREATE(Sampler, .pNext = &usual, .magFilter = VK_FILTER_LINEAR, .minFilter = VK_FILTER_LINEAR,
                             .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER,
                             .borderColor = VK_BORDER_COLOR_FLOAT_CUSTOM_EXT);
    chained = kit_image_set(image.view, KIT_READ);
}

static void setup(void)
{
    tiny = kit_buffer(1, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 2);
    words = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT, 3);
    VkDescriptorSetLayoutBinding none = {.binding = 5, .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER};
    VkDescriptorSetLayout set_layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &none);
    empty_set = kit_allocate_set(set_layout);
    empty_layout = kit_pipeline_layout(set_layout);

    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", "colour.frag");
    pipeline.info.layout = empty_layout;
    pipeline.stages[1].pSpecializationInfo = &(VkSpecializationInfo){0};
    pushed_only = kit_pipeline_create(&pipeline);
    with_null = kit_image_set(NULL, KIT_READ);
    make_chained();
}

static void call_with_nothing(void)
{
    uint32_t count;
    size_t size;
    VkPipelineCache cache = KIT_CREATE(PipelineCache, .initialDataSize = 0);
    KIT_VK(vkGetPipelineCacheData(kit.device, cache, &size, NULL));
    KIT_VK(vkGetSwapchainImagesKHR(kit.device, kit.window.swapchain, &count, NULL));
    KIT_CHECK(vkGetSwapchainImagesKHR(kit.device, kit.window.swapchain, &(uint32_t){1}, &(VkImage){0}) ==
              VK_INCOMPLETE);
    printf("%u images\n", count);

    vkUpdateDescriptorSets(kit.device, 0, NULL, 0, NULL);
    KIT_VK(vkQueueSubmit(kit.queue, 0, NULL, NULL));
    KIT_VK(vkQueueSubmit2(kit.queue, 0, NULL, NULL));
    kit_submit(NULL, NULL, NULL, NULL);
    kit_run(kit_start());
    VkFence fence = KIT_CREATE(Fence, .flags = 0);
    KIT_VK(vkQueueSubmit(kit.queue, 0, NULL, fence));
    KIT_VK(vkWaitForFences(kit.device, 1, &fence, true, UINT64_MAX));

    vkDestroyBuffer(kit.device, NULL, NULL);
    vkDestroyImage(kit.device, NULL, NULL);
    vkDestroyPipeline(kit.device, NULL, NULL);
    vkDestroyPipelineLayout(kit.device, NULL, NULL);
    vkDestroyDescriptorPool(kit.device, NULL, NULL);
    vkDestroyCommandPool(kit.device, NULL, NULL);
    vkDestroySwapchainKHR(kit.device, NULL, NULL);
    vkFreeMemory(kit.device, NULL, NULL);
    vkFreeCommandBuffers(kit.device, kit.pool, 1, &(VkCommandBuffer){NULL});
    KIT_VK(vkFreeDescriptorSets(kit.device, kit.descriptor_pool, 1, &(VkDescriptorSet){NULL}));
    VkDebugUtilsObjectNameInfoEXT no_name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                             VK_OBJECT_TYPE_BUFFER, (uintptr_t)tiny.buffer, NULL};
    printf("unnamed: %d\n", KIT_LOAD(vkSetDebugUtilsObjectNameEXT)(kit.device, &no_name));
    kit_name(VK_OBJECT_TYPE_BUFFER, words.buffer, "");
}

static void prepare(VkCommandBuffer commands, int frame)
{
    call_with_nothing();
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL,
                         0, NULL);
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO});
    vkCmdCopyBuffer(commands, tiny.buffer, words.buffer, 1, &(VkBufferCopy){0, 4 * (frame % KIT_WORDS), 1});
    kit_barrier(commands);
    kit_bind_stir(commands, words.set);
    vkCmdDispatch(commands, 0, 0, 0);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_buffer(commands, 0, words.set);
    kit_show_image(commands, 1, chained, 0);
    kit_show_colour(commands, 2, frame);
    kit_show_image(commands, 2, with_null, 0);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, empty_layout, 0, 1, &empty_set, 0, NULL);
    kit_push(commands, 1, frame / 8.0f, 0, 1);
    kit_show(commands, 3, pushed_only, NULL);
    vkCmdBindVertexBuffers(commands, 0, 1, &(VkBuffer){NULL}, &(VkDeviceSize){0});
    vkCmdDraw(commands, 0, 0, 0, 0);
    vkCmdDrawIndirect(commands, words.buffer, 0, 0, 0);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_robustness2", "VK_EXT_provoking_vertex", "VK_EXT_custom_border_color"),
                .features = links, .probe = lengthen_device_chain, .setup = setup, .prepare = prepare, .draw = draw)
