/* A dispatch relies on a shader object that was bound before a copy of 24-bit depth. shader_stand_in.sh replays it on a
 * device that lacks the format, where the harness converts the copy with a pipeline of its own. */
// environment: STRICT_ALL_FORMATS=1
#include "tests/vulkan/kit/shading.h"

#ifdef VK_EXT_shader_object

static KitImage depth;
static KitBuffer copied, stirred;
static VkShaderEXT stir;

static void setup(void)
{
    const VkFormat format = VK_FORMAT_D24_UNORM_S8_UINT;
    VkFormatProperties has;
    vkGetPhysicalDeviceFormatProperties(kit.physical, format, &has);
    if (!has.optimalTilingFeatures)
        kit_skip("24-bit depth");
    depth = kit_image((VkImageCreateInfo){.format = format, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    copied = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 1);
    stirred = kit_buffer(KIT_BYTES, 0, 2);
    stir = kit_shader("stir.comp", 0);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    KIT_LOAD(vkCmdBindShadersEXT)(commands, 1, &(VkShaderStageFlagBits){VK_SHADER_STAGE_COMPUTE_BIT}, &stir);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kit.layout, 0, 1, &stirred.set, 0, NULL);
    kit_transition(commands, depth, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    VkBufferImageCopy all = {.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                             .imageExtent = depth.info.extent};
    vkCmdCopyBufferToImage(commands, copied.buffer, depth.image, VK_IMAGE_LAYOUT_GENERAL, 1, &all);
    vkCmdDispatch(commands, KIT_WORDS / 64, 1, 1);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_buffer(commands, 0, stirred.set);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_shader_object", "VK_EXT_mesh_shader"),
                .features = kit_shading_features(NULL), .setup = setup, .prepare = prepare, .draw = draw)

#else

int main(void)
{
    kit_skip("the headers lack VK_EXT_shader_object");
}

#endif
