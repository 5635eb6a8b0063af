/* Frames with a call that frame2c leaves out. The variant names the call, and what depends on it. */
#include "tests/vulkan/kit/parts.h"

enum { GROUPS = KIT_WORDS / 64, ROOM = 1 << 16 };

static KitBuffer words, room;
static VkDeviceAddress room_address;
static VkPipelineLayout layout;

static VkDeviceAddress address_of(VkBuffer buffer)
{
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL, buffer};
    return vkGetBufferDeviceAddress(kit.device, &info);
}

static void make_room(VkBufferUsageFlags usage)
{
    room = kit_buffer(ROOM, usage | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 1);
    room_address = address_of(room.buffer);
}

static VkAccelerationStructureKHR structure;

static void setup_acceleration_structure(void)
{
    make_room(VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR);
    VkAccelerationStructureCreateInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR, .buffer = room.buffer, .size = ROOM};
    KIT_VK(KIT_LOAD(vkCreateAccelerationStructureKHR)(kit.device, &info, NULL, &structure));
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, 1, VK_SHADER_STAGE_ALL,
                                            NULL};
    layout = kit_pipeline_layout(KIT_CREATE(DescriptorSetLayout,
                                            .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                            .bindingCount = 1, .pBindings = &binding));
}

static void use_acceleration_structure(VkCommandBuffer commands)
{
    VkWriteDescriptorSetAccelerationStructureKHR structures = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, &structure};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .pNext = &structures,
                                  .descriptorCount = 1,
                                  .descriptorType = VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR};
    KIT_LOAD(vkCmdPushDescriptorSetKHR)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &write);
}

static KitImage unbound;

static void setup_unbound_image(void)
{
    unbound = kit_image_unbound((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
}

/* It stands for an image whose memory came by a call that the layer does not follow. The clear has no range, so that
 * the driver touches nothing. */
static void use_unbound_image(VkCommandBuffer commands)
{
    vkCmdClearColorImage(commands, unbound.image, VK_IMAGE_LAYOUT_GENERAL, &(VkClearColorValue){0}, 0, NULL);
}

typedef struct Omission {
    const char *variant;
    const char *extensions[5];
    VkStructureType features; /* of the last extension */
    void (*setup)(void);
    void (*use)(VkCommandBuffer commands);
} Omission;

#define FEATURES(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
#define RAY_EXTENSIONS "VK_KHR_deferred_host_operations", "VK_KHR_acceleration_structure"

static const Omission OMISSIONS[] = {
    {"acceleration_structure",
     {"VK_KHR_push_descriptor", RAY_EXTENSIONS},
     FEATURES(ACCELERATION_STRUCTURE_FEATURES_KHR),
     setup_acceleration_structure,
     use_acceleration_structure},
    {"unbound_image", .setup = setup_unbound_image, .use = use_unbound_image},
};

static const Omission *omission;

static void setup(void)
{
    words = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 2);
    omission->setup();
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    omission->use(commands);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_buffer(commands, 0, words.set);
    kit_show_colour(commands, 1, frame);
}

int main(int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < sizeof OMISSIONS / sizeof *OMISSIONS; i++)
        if (strncmp(argv[1], OMISSIONS[i].variant, strlen(OMISSIONS[i].variant)) == 0)
            omission = &OMISSIONS[i];
    if (!omission)
        kit_skip("these headers have no such extension");
    struct {
        VkBaseOutStructure head;
        VkBool32 flags[8];
    } own = {.head.sType = omission->features};
    VkPhysicalDeviceBufferDeviceAddressFeatures addresses = {.sType = FEATURES(BUFFER_DEVICE_ADDRESS_FEATURES),
                                                             .pNext = omission->features ? &own : NULL};
    return kit_vulkan_main(argc, argv,
                           (KitCase){.extensions = omission->extensions,
                                     .features = &addresses,
                                     .setup = setup,
                                     .prepare = prepare,
                                     .draw = draw});
}
