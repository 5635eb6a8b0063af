/* Images of two and three planes, as video players have: in one memory and disjoint, tiled and written through a map.
 * The frame replaces one plane of each, and the planes of a disjoint image rest in different layouts. */
// expect: upload_image\(img_[0-9]+, VK_IMAGE_ASPECT_PLANE_2_BIT
// expect: write_image_plane\(
#include "tests/vulkan/kit/vulkan.h"

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define PLANE(index) (VK_IMAGE_ASPECT_PLANE_0_BIT << (index))

typedef struct Picture {
    VkFormat format;
    uint32_t planes;
    bool disjoint, linear;
    VkImage image;
    uint8_t *mapped[3];
    VkPipelineLayout layout;
    VkPipeline pipeline;
    VkDescriptorSet set;
} Picture;

static Picture pictures[] = {
    {.format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, .planes = 2},
    {.format = VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM, .planes = 3, .disjoint = true},
    {.format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, .planes = 2, .linear = true},
    {.format = VK_FORMAT_G8_B8_R8_3PLANE_420_UNORM, .planes = 3, .disjoint = true, .linear = true},
};
static KitBuffer source;

static void move(VkCommandBuffer commands, const Picture *picture, uint32_t plane, VkImageLayout from, VkImageLayout to)
{
    VkImageAspectFlags aspect = picture->disjoint ? (VkImageAspectFlags)PLANE(plane) : VK_IMAGE_ASPECT_COLOR_BIT;
    kit_transition_range(commands, picture->image, (VkImageSubresourceRange){aspect, 0, 1, 0, 1}, from, to);
}

static void bind_memory(Picture *picture)
{
    VkBindImagePlaneMemoryInfo planes[3];
    VkBindImageMemoryInfo binds[3];
    uint32_t count = picture->disjoint ? picture->planes : 1;
    for (uint32_t i = 0; i < count; i++) {
        VkImagePlaneMemoryRequirementsInfo plane = {VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO, NULL,
                                                    PLANE(i)};
        VkImageMemoryRequirementsInfo2 question = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2,
                                                   picture->disjoint ? &plane : NULL, picture->image};
        VkMemoryRequirements2 needs = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
        vkGetImageMemoryRequirements2(kit.device, &question, &needs);
        VkDeviceMemory memory = kit_allocate(needs.memoryRequirements.size, NULL);
        planes[i] = (VkBindImagePlaneMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO, NULL, PLANE(i)};
        binds[i] = (VkBindImageMemoryInfo){VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO,
                                           picture->disjoint ? &planes[i] : NULL, picture->image, memory, 0};
        if (picture->linear)
            KIT_VK(vkMapMemory(kit.device, memory, 0, VK_WHOLE_SIZE, 0, (void **)&picture->mapped[i]));
    }
    KIT_VK(vkBindImageMemory2(kit.device, count, binds));
}

static void fill(VkCommandBuffer commands, const Picture *picture, uint32_t plane, unsigned seed)
{
    uint32_t side = plane ? KIT_TILE / 2 : KIT_TILE;
    if (!picture->linear) {
        VkBufferImageCopy all = {4 * seed, 0, 0, {PLANE(plane), 0, 0, 1}, {0}, {side, side, 1}};
        vkCmdCopyBufferToImage(commands, source.buffer, picture->image, GENERAL, 1, &all);
        return;
    }
    VkSubresourceLayout rows;
    vkGetImageSubresourceLayout(kit.device, picture->image, &(VkImageSubresource){PLANE(plane), 0, 0}, &rows);
    uint8_t *start = picture->mapped[picture->disjoint ? plane : 0] + rows.offset;
    for (uint32_t y = 0; y < side; y++)
        memcpy(start + y * rows.rowPitch, source.words + seed + 4 * y, picture->planes == 2 ? KIT_TILE : side);
}

static void make_sampler(Picture *picture)
{
    VkSamplerYcbcrConversionCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO,
                                               .format = picture->format};
    VkSamplerYcbcrConversionInfo conversion = {
        VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, NULL,
        kit_create((KitCreator)vkCreateSamplerYcbcrConversion, (KitDestroyer)vkDestroySamplerYcbcrConversion, &info)};
    const VkSamplerAddressMode clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    VkSampler sampler =
        KIT_CREATE(Sampler, .pNext = &conversion, .addressModeU = clamp, .addressModeV = clamp, .addressModeW = clamp);
    VkImageView view =
        KIT_CREATE(ImageView, .pNext = &conversion, .image = picture->image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                   .format = picture->format, .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                            VK_SHADER_STAGE_FRAGMENT_BIT, &sampler};
    VkDescriptorSetLayout layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    picture->set = kit_allocate_set(layout);
    kit_write_image(picture->set, 0, 0, view, GENERAL);
    picture->layout = kit_pipeline_layout(layout);
    picture->pipeline = kit_pipeline("planes.frag", picture->layout);
}

static void setup(void)
{
    source = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);
    for (Picture *it = pictures; it < pictures + KIT_COUNT(pictures); it++) {
        VkFormatProperties has;
        vkGetPhysicalDeviceFormatProperties(kit.physical, it->format, &has);
        if (!(has.optimalTilingFeatures & has.linearTilingFeatures & VK_FORMAT_FEATURE_DISJOINT_BIT))
            kit_skip("images with several planes");
        it->image = kit_image_unbound(
                        (VkImageCreateInfo){.flags = it->disjoint ? VK_IMAGE_CREATE_DISJOINT_BIT : 0,
                                            .format = it->format,
                                            .tiling = it->linear ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL,
                                            .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT})
                        .image;
        bind_memory(it);
        make_sampler(it);
        VkCommandBuffer commands = kit_start();
        for (uint32_t plane = 0; plane < (it->disjoint ? it->planes : 1); plane++)
            move(commands, it, plane, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
        kit_run(commands);
        commands = kit_start();
        for (uint32_t plane = 0; plane < it->planes; plane++) {
            fill(commands, it, plane, 10 * plane + it->planes);
            kit_barrier(commands);
        }
        kit_run(commands);
    }
}

static void prepare(VkCommandBuffer commands, int frame)
{
    if (frame > 1)
        move(commands, &pictures[1], 2, KIT_READ, GENERAL);
    for (const Picture *it = pictures; it < pictures + KIT_COUNT(pictures); it++)
        fill(commands, it, (uint32_t)frame % 2, 30 + (unsigned)frame);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (const Picture *it = pictures; it < pictures + KIT_COUNT(pictures); it++) {
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, it->layout, 0, 1, &it->set, 0, NULL);
        kit_show(commands, (int)(it - pictures), it->pipeline, NULL);
    }
}

static void run_frame(int frame)
{
    VkCommandBuffer commands = kit_start();
    for (size_t i = 2; i < KIT_COUNT(pictures); i++) {
        VkBufferImageCopy row = {i * KIT_TILE, 0, 0, {PLANE(0), 0, 0, 1}, {0}, {KIT_TILE, 1, 1}};
        vkCmdCopyImageToBuffer(commands, pictures[i].image, GENERAL, source.buffer, 1, &row);
    }
    kit_barrier(commands);
    kit_run(commands);

    kit_acquire(&kit.window);
    commands = kit_start();
    kit_record(commands, frame);
    move(commands, &pictures[1], 2, GENERAL, KIT_READ);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));
    kit_present(&kit.window);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw, .frame = run_frame)
