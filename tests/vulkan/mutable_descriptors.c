/* As vkd3d-proton does: a descriptor of a mutable type is written into a set that only the host can use, and copied
 * from there, in the frame, to one that is bound. It is skipped with a driver that lacks the extension. */
// expect: VK_DESCRIPTOR_TYPE_MUTABLE
// reject: HOST_ONLY
#include "tests/vulkan/kit/vulkan.h"

static VkPhysicalDeviceMutableDescriptorTypeFeaturesEXT features = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT};
static KitBuffer buffers[2];
static VkDescriptorSet staged, bound;
static VkPipelineLayout layout;
static VkPipeline pipeline;

static VkDescriptorSetLayout make_set(bool host_only, VkDescriptorSet *set)
{
    VkDescriptorType types[] = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE};
    VkMutableDescriptorTypeListEXT each[] = {{KIT_COUNT(types), types}, {KIT_COUNT(types), types}};
    VkMutableDescriptorTypeCreateInfoEXT lists = {VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, NULL, 2,
                                                  each};
    VkDescriptorSetLayoutBinding bindings[] = {{0, VK_DESCRIPTOR_TYPE_MUTABLE_EXT, 1, VK_SHADER_STAGE_ALL, NULL},
                                               {1, VK_DESCRIPTOR_TYPE_MUTABLE_EXT, 1, VK_SHADER_STAGE_ALL, NULL}};
    VkDescriptorSetLayout set_layout =
        KIT_CREATE(DescriptorSetLayout, .pNext = &lists, .bindingCount = 2, .pBindings = bindings,
                   .flags = host_only ? VK_DESCRIPTOR_SET_LAYOUT_CREATE_HOST_ONLY_POOL_BIT_EXT : 0);
    VkDescriptorPoolSize size = {VK_DESCRIPTOR_TYPE_MUTABLE_EXT, 2};
    VkDescriptorPool pool = KIT_CREATE(DescriptorPool, .maxSets = 1, .poolSizeCount = 1, .pPoolSizes = &size,
                                       .flags = host_only ? VK_DESCRIPTOR_POOL_CREATE_HOST_ONLY_BIT_EXT : 0);
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &set_layout};
    KIT_VK(vkAllocateDescriptorSets(kit.device, &info, set));
    return set_layout;
}

static void setup(void)
{
    for (unsigned i = 0; i < KIT_COUNT(buffers); i++)
        buffers[i] = kit_buffer(KIT_BYTES, 0, 1 + i);
    make_set(true, &staged);
    layout = kit_pipeline_layout(make_set(false, &bound));
    pipeline = kit_pipeline("words.frag", layout);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_write_buffer(staged, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     (VkDescriptorBufferInfo){buffers[frame % 2].buffer, 0, VK_WHOLE_SIZE});
    VkCopyDescriptorSet copy = {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET, NULL, staged, 1, 0, bound, 1, 0, 1};
    vkUpdateDescriptorSets(kit.device, 0, NULL, 1, &copy);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &bound, 0, NULL);
    kit_show(commands, 0, pipeline, NULL);
}

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_EXT_mutable_descriptor_type"), .features = &features, .setup = setup,
                .draw = draw)
