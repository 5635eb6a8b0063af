/* The frame that tests/kit/tiles.sh describes, on Vulkan. */
#include "tests/vulkan/kit/vulkan.h"

enum { TILES = KIT_WIDTH / KIT_TILE * (KIT_HEIGHT / KIT_TILE) };

static KitImage secret, glow;
static KitBuffer counts;
static VkPipeline flat;
static VkQueryPool queries;

static void setup(void)
{
    secret = kit_texture(1);
    glow = kit_image(
        (VkImageCreateInfo){.format = VK_FORMAT_R16G16B16A16_SFLOAT, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    counts = kit_buffer(KIT_BYTES, 0, 1);
    flat = kit_pipeline("colour.frag", kit.layout);
    queries = KIT_CREATE(QueryPool, .queryType = VK_QUERY_TYPE_OCCLUSION, .queryCount = 1);
    kit_name(VK_OBJECT_TYPE_IMAGE, secret.image, "secret");
    kit_name(VK_OBJECT_TYPE_IMAGE, glow.image, "glow");
    kit_name(VK_OBJECT_TYPE_BUFFER, counts.buffer, "counts");
    kit_name(VK_OBJECT_TYPE_PIPELINE, flat, "flat");
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_transition(commands, glow, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    vkCmdClearColorImage(commands, glow.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                         &(VkClearColorValue){.float32 = {2, 0.5F, 0.25F, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    kit_transition(commands, glow, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, KIT_READ);
    kit_stir(commands, counts.set);
    vkCmdResetQueryPool(commands, queries, 0, 1);
}

static void draw_colour(VkCommandBuffer commands, int tile, float red, float green)
{
    kit_push(commands, red, green, 0, 1);
    kit_show(commands, tile, flat, NULL);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    VkClearAttachment blue = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = {.float32 = {0, 0, 1, 1}}}};
    vkCmdClearAttachments(commands, 1, &blue, 1, &(VkClearRect){{{0, 0}, {KIT_WIDTH, KIT_HEIGHT}}, 0, 1});
    kit_show_image(commands, 0, secret.set, 0);
    kit_show_image(commands, 1, glow.set, 0);
    vkCmdBeginQuery(commands, queries, 0, 0);
    for (int tile = 2; tile < TILES; tile++) {
        draw_colour(commands, tile, 0, (float)tile / TILES);
        if (tile == 3)
            vkCmdEndQuery(commands, queries, 0);
    }
    /* The shader darkens towards one corner; this is full red all over. */
    draw_colour(commands, 3, 2, 0);
}

KIT_VULKAN_CASE(.depth = true, .setup = setup, .prepare = prepare, .draw = draw)
