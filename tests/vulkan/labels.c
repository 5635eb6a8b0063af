/* Objects go by their labels and passes by the debug group around them. Groups may nest, stay open, or span frames.
 * Labels that are awkward in C stay text. */
// expect: VkImage \w*brick_wall
// expect: void \w*[Ss]ky_box\w*\(void\)
// expect: "within the pass"
// reject: first_name
#include "tests/vulkan/kit/vulkan.h"

static const char *const AWKWARD[] = {"while", "vkCmdDraw", "twin", "twin", "*/ \"\\\n?\?/ ../<script>", "caf\xc3\xa9"};
static KitImage wall, others[KIT_COUNT(AWKWARD)];

static VkDebugUtilsLabelEXT *label(const char *name)
{
    static VkDebugUtilsLabelEXT made = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .color = {1, 0.5f, 0, 1}};
    made.pLabelName = name;
    return &made;
}

static void setup(void)
{
    wall = kit_texture(1);
    kit_name(VK_OBJECT_TYPE_IMAGE, wall.image, "first name");
    kit_name(VK_OBJECT_TYPE_IMAGE, wall.image, "brick wall");
    kit_name(VK_OBJECT_TYPE_QUEUE, kit.queue, "main queue");
    /* With their prefixes, these would be natural names for functions of the harness. */
    kit_name(VK_OBJECT_TYPE_DEVICE, kit.device, "end");
    kit_name(VK_OBJECT_TYPE_RENDER_PASS, kit.pass, "target");
    for (size_t i = 0; i < KIT_COUNT(others); i++) {
        others[i] = kit_texture(2 + i);
        kit_name(VK_OBJECT_TYPE_IMAGE, others[i].image, AWKWARD[i]);
        kit_name(VK_OBJECT_TYPE_IMAGE_VIEW, others[i].view, AWKWARD[i]);
        kit_name(VK_OBJECT_TYPE_DESCRIPTOR_SET, others[i].set, AWKWARD[i]);
    }
}

static void prepare(VkCommandBuffer commands, int frame)
{
    if (frame > 1)
        KIT_LOAD(vkQueueEndDebugUtilsLabelEXT)(kit.queue);
    KIT_LOAD(vkQueueBeginDebugUtilsLabelEXT)(kit.queue, label("on the queue"));
    KIT_LOAD(vkCmdBeginDebugUtilsLabelEXT)(commands, label("Sky box"));
}

static void draw(VkCommandBuffer commands, int frame)
{
    KIT_LOAD(vkCmdBeginDebugUtilsLabelEXT)(commands, label("within the pass"));
    kit_show_image(commands, 0, wall.set, 0);
    KIT_LOAD(vkCmdInsertDebugUtilsLabelEXT)(commands, label("half way"));
    kit_show_colour(commands, 1, frame);
    KIT_LOAD(vkCmdEndDebugUtilsLabelEXT)(commands);
    for (size_t i = 0; i < KIT_COUNT(others); i++) {
        KIT_LOAD(vkCmdBeginDebugUtilsLabelEXT)(commands, label(AWKWARD[i]));
        kit_show_image(commands, 6 + i, others[i].set, 0);
        KIT_LOAD(vkCmdEndDebugUtilsLabelEXT)(commands);
    }
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
