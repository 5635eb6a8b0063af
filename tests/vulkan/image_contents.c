/* Images that were filled at start-up: compressed, of odd sizes and texels, layered and deep; and linear ones, which
 * the host writes through a map, one of them in each frame. */
#include "tests/vulkan/kit/vulkan.h"

static const VkImageCreateInfo FLAT[] = {
    {.format = VK_FORMAT_BC1_RGBA_UNORM_BLOCK, .extent = {18, 10, 1}, .mipLevels = 4},
    {.format = VK_FORMAT_BC7_SRGB_BLOCK, .mipLevels = 4},
    {.format = VK_FORMAT_R8_UNORM, .extent = {13, 7, 1}, .mipLevels = 4},
    {.format = VK_FORMAT_R5G6B5_UNORM_PACK16, .extent = {5, 9, 1}, .mipLevels = 4},
    {.format = VK_FORMAT_R16G16B16A16_UNORM, .mipLevels = 4},
    {.format = VK_FORMAT_A2B10G10R10_UNORM_PACK32, .mipLevels = 4},
};

static KitImage flat[KIT_COUNT(FLAT)], compressed_layers, deep, untouched, early, streamed;
static VkPipeline layers, volume;
static uint8_t *streamed_bytes;

static KitImage uploaded(VkImageCreateInfo info, unsigned seed)
{
    info.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT;
    KitImage image = kit_image(info);
    kit_upload(image, seed);
    return image;
}

static void write_rows(KitImage image, uint8_t *bytes, int first, int count, unsigned seed)
{
    VkSubresourceLayout layout;
    vkGetImageSubresourceLayout(kit.device, image.image, &(VkImageSubresource){VK_IMAGE_ASPECT_COLOR_BIT, 0, 0},
                                &layout);
    for (int y = first; y < first + count; y++)
        kit_pattern(bytes + layout.offset + y * layout.rowPitch, 4 * image.info.extent.width, 100 * seed + y);
}

/* The width leaves padding in each row. */
static KitImage linear(uint8_t **bytes, unsigned seed)
{
    KitImage image = kit_image((VkImageCreateInfo){.extent = {11, KIT_TILE, 1},
                                                   .tiling = VK_IMAGE_TILING_LINEAR,
                                                   .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED});
    KIT_VK(vkMapMemory(kit.device, image.memory, 0, VK_WHOLE_SIZE, 0, (void **)bytes));
    write_rows(image, *bytes, 0, KIT_TILE, seed);
    return image;
}

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(FLAT); i++)
        flat[i] = uploaded(FLAT[i], i);
    compressed_layers = uploaded((VkImageCreateInfo){.flags = VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT,
                                                     .format = VK_FORMAT_BC3_UNORM_BLOCK,
                                                     .arrayLayers = 6},
                                 7);
    deep = uploaded((VkImageCreateInfo){.extent = {9, 7, 4}}, 8);
    layers = kit_pipeline("layers.frag", kit.layout);
    volume = kit_pipeline("volume.frag", kit.layout);

    uint8_t *bytes;
    untouched = linear(&bytes, 9);
    early = linear(&bytes, 10);
    vkUnmapMemory(kit.device, early.memory);
    streamed = linear(&streamed_bytes, 11);
    streamed.set = kit_image_set(streamed.view, VK_IMAGE_LAYOUT_GENERAL);
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, early, VK_IMAGE_LAYOUT_PREINITIALIZED, KIT_READ);
    kit_transition(commands, streamed, VK_IMAGE_LAYOUT_PREINITIALIZED, VK_IMAGE_LAYOUT_GENERAL);
    kit_run(commands);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    write_rows(streamed, streamed_bytes, frame % 4 * 4, 4, 20 + frame);
    if (frame == 3)
        kit_transition(commands, untouched, VK_IMAGE_LAYOUT_PREINITIALIZED, KIT_READ);
}

static void draw(VkCommandBuffer commands, int frame)
{
    for (size_t i = 0; i < KIT_COUNT(FLAT); i++) {
        kit_show_image(commands, i, flat[i].set, 0);
        kit_show_image(commands, 6 + i, flat[i].set, 1);
        kit_show_image(commands, 12 + i, flat[i].set, 3);
    }
    kit_show(commands, 18, layers, compressed_layers.set);
    kit_show(commands, 19, volume, deep.set);
    kit_show_image(commands, 20, early.set, 0);
    kit_show_image(commands, 21, streamed.set, 0);
    if (frame >= 3)
        kit_show_image(commands, 22, untouched.set, 0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
