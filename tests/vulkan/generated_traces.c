/* Generated traces select a pipeline from a set, and their stream has the regions of tables, which a replay writes
 * anew. The strict layer cannot move regions that lie in a stream. */
// driver: lavapipe
// expect: write_trace_regions\(cmd_1, buf_\w+, 120, region_of\(table_raygen
#include "tests/vulkan/kit/vulkan.h"

#include <stddef.h>

#ifdef VK_EXT_device_generated_commands

enum { STAGES = VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR, STRIDE = 64, ROOM = 1 << 16 };

typedef struct Sequence {
    uint32_t pipeline;
    VkTraceRaysIndirectCommand2KHR trace;
} Sequence;

static VkPipelineLayout layout;
static VkPipeline pipelines[2];
static KitImage image;
static VkDescriptorSet target, shown;
static KitBuffer tables, stream;
static VkBuffer room;
static VkIndirectExecutionSetEXT set;
static VkIndirectCommandsLayoutEXT tokens;

static VkPipeline make_pipeline(const char *callable)
{
    VkPipelineShaderStageCreateInfo stages[] = {kit_stage(VK_SHADER_STAGE_RAYGEN_BIT_KHR, "calls.rgen"),
                                                kit_stage(VK_SHADER_STAGE_CALLABLE_BIT_KHR, callable)};
    VkRayTracingShaderGroupCreateInfoKHR groups[2];
    for (uint32_t i = 0; i < 2; i++)
        groups[i] =
            (VkRayTracingShaderGroupCreateInfoKHR){.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                                                   .generalShader = i,
                                                   .closestHitShader = VK_SHADER_UNUSED_KHR,
                                                   .anyHitShader = VK_SHADER_UNUSED_KHR,
                                                   .intersectionShader = VK_SHADER_UNUSED_KHR};
    VkPipelineCreateFlags2CreateInfoKHR bindable = {VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO_KHR, NULL,
                                                    VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT};
    VkRayTracingPipelineCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                              .pNext = &bindable,
                                              .stageCount = 2,
                                              .pStages = stages,
                                              .groupCount = 2,
                                              .pGroups = groups,
                                              .maxPipelineRayRecursionDepth = 1,
                                              .layout = layout};
    VkPipeline made;
    KIT_VK(KIT_LOAD(vkCreateRayTracingPipelinesKHR)(kit.device, NULL, NULL, 1, &info, NULL, &made));
    return kit_keep((KitDestroyer)vkDestroyPipeline, made);
}

static void make_target(void)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayout set_layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    layout = kit_pipeline_layout(set_layout);
    image = kit_image((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_STORAGE_BIT});
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);
    kit_run(commands);
    shown = kit_image_set(image.view, VK_IMAGE_LAYOUT_GENERAL);
    target = kit_allocate_set(set_layout);
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = target,
                                  .descriptorCount = 1,
                                  .descriptorType = binding.descriptorType,
                                  .pImageInfo = &(VkDescriptorImageInfo){NULL, image.view, VK_IMAGE_LAYOUT_GENERAL}};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
}

static void make_set_and_tokens(void)
{
    const VkIndirectExecutionSetInfoTypeEXT type = VK_INDIRECT_EXECUTION_SET_INFO_TYPE_PIPELINES_EXT;
    VkIndirectExecutionSetPipelineInfoEXT first = {VK_STRUCTURE_TYPE_INDIRECT_EXECUTION_SET_PIPELINE_INFO_EXT, NULL,
                                                   pipelines[0], 2};
    set = kit_create((KitCreator)kit_command("vkCreateIndirectExecutionSetEXT"),
                     (KitDestroyer)kit_command("vkDestroyIndirectExecutionSetEXT"),
                     &(VkIndirectExecutionSetCreateInfoEXT){
                         VK_STRUCTURE_TYPE_INDIRECT_EXECUTION_SET_CREATE_INFO_EXT, NULL, type, {&first}});
    VkWriteIndirectExecutionSetPipelineEXT second = {VK_STRUCTURE_TYPE_WRITE_INDIRECT_EXECUTION_SET_PIPELINE_EXT, NULL,
                                                     1, pipelines[1]};
    KIT_LOAD(vkUpdateIndirectExecutionSetPipelineEXT)(kit.device, set, 1, &second);
    VkIndirectCommandsLayoutTokenEXT both[] = {
        {.sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT,
         .type = VK_INDIRECT_COMMANDS_TOKEN_TYPE_EXECUTION_SET_EXT,
         .data.pExecutionSet = &(VkIndirectCommandsExecutionSetTokenEXT){type, STAGES}},
        {.sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_TOKEN_EXT,
         .type = VK_INDIRECT_COMMANDS_TOKEN_TYPE_TRACE_RAYS2_EXT,
         .offset = offsetof(Sequence, trace)}};
    VkIndirectCommandsLayoutCreateInfoEXT info = {.sType = VK_STRUCTURE_TYPE_INDIRECT_COMMANDS_LAYOUT_CREATE_INFO_EXT,
                                                  .shaderStages = STAGES,
                                                  .indirectStride = sizeof(Sequence),
                                                  .tokenCount = KIT_COUNT(both),
                                                  .pTokens = both};
    tokens = kit_create((KitCreator)kit_command("vkCreateIndirectCommandsLayoutEXT"),
                        (KitDestroyer)kit_command("vkDestroyIndirectCommandsLayoutEXT"), &info);
}

static void setup(void)
{
    make_target();
    pipelines[0] = make_pipeline("plain.rcall");
    pipelines[1] = make_pipeline("colour.rcall");
    make_set_and_tokens();
    VkBufferUsageFlags addressed = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    tables = kit_buffer(4 * STRIDE, VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | addressed, 0);
    stream = kit_buffer(2 * sizeof(Sequence), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | addressed, 0);
    VkBufferUsageFlags2CreateInfoKHR usage = {VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR, NULL,
                                              VK_BUFFER_USAGE_2_PREPROCESS_BUFFER_BIT_EXT | addressed};
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    room = KIT_CREATE(Buffer, .pNext = &usage, .size = ROOM);
    KIT_VK(vkBindBufferMemory(kit.device, room, kit_allocate_in(KIT_VIDEO, ROOM, &flags), 0));
}

/* Each record has a handle of 32 bytes, and then a word of data. The second trace covers half of the first. */
static void write_sequence(uint32_t index, int frame)
{
    uint32_t *records = tables.words + 2 * index * STRIDE / 4;
    for (uint32_t group = 0; group < 2; group++)
        KIT_VK(KIT_LOAD(vkGetRayTracingShaderGroupHandlesKHR)(kit.device, pipelines[index], group, 1, 32,
                                                              records + group * STRIDE / 4));
    memcpy(records + 8, &(float){(float)frame / 16}, sizeof(float));
    records[STRIDE / 4 + 8] = 0x1f2b37U * (uint32_t)frame;
    VkDeviceAddress address = kit_address(tables.buffer, 2 * index * STRIDE);
    ((Sequence *)stream.words)[index] = (Sequence){index,
                                                   {.raygenShaderRecordAddress = address,
                                                    .raygenShaderRecordSize = STRIDE,
                                                    .callableShaderBindingTableAddress = address + STRIDE,
                                                    .callableShaderBindingTableSize = STRIDE,
                                                    .callableShaderBindingTableStride = STRIDE,
                                                    .width = KIT_TILE,
                                                    .height = KIT_TILE >> index,
                                                    .depth = 1}};
}

static void prepare(VkCommandBuffer commands, int frame)
{
    write_sequence(0, frame);
    write_sequence(1, frame);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipelines[0]);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, layout, 0, 1, &target, 0, NULL);
    vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_ALL, 0, 2 * sizeof(uint32_t), (uint32_t[]){1, 1});
    VkGeneratedCommandsInfoEXT info = {.sType = VK_STRUCTURE_TYPE_GENERATED_COMMANDS_INFO_EXT,
                                       .shaderStages = STAGES,
                                       .indirectExecutionSet = set,
                                       .indirectCommandsLayout = tokens,
                                       .indirectAddress = kit_address(stream.buffer, 0),
                                       .indirectAddressSize = 2 * sizeof(Sequence),
                                       .preprocessAddress = kit_address(room, 0),
                                       .preprocessSize = ROOM,
                                       .maxSequenceCount = 2};
    KIT_LOAD(vkCmdExecuteGeneratedCommandsEXT)(commands, false, &info);
    kit_barrier(commands);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_image(commands, 0, shown, 0);
}

#define FEATURES(name, next)                                                                                           \
    {                                                                                                                  \
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name, .pNext = (next)                                             \
    }
static VkPhysicalDeviceRayTracingPipelineFeaturesKHR rays = FEATURES(RAY_TRACING_PIPELINE_FEATURES_KHR, NULL);
static VkPhysicalDeviceRayTracingMaintenance1FeaturesKHR more_rays =
    FEATURES(RAY_TRACING_MAINTENANCE_1_FEATURES_KHR, &rays);
static VkPhysicalDeviceMaintenance5FeaturesKHR maintenance = FEATURES(MAINTENANCE_5_FEATURES_KHR, &more_rays);
static VkPhysicalDeviceDeviceGeneratedCommandsFeaturesEXT generated =
    FEATURES(DEVICE_GENERATED_COMMANDS_FEATURES_EXT, &maintenance);

KIT_VULKAN_CASE(.extensions = KIT_LIST("VK_KHR_ray_tracing_pipeline", "VK_KHR_ray_tracing_maintenance1",
                                       "VK_KHR_acceleration_structure", "VK_KHR_deferred_host_operations",
                                       "VK_KHR_maintenance5", "VK_EXT_device_generated_commands"),
                .features = &generated, .setup = setup, .prepare = prepare, .draw = draw)

#else

int main(void)
{
    kit_skip("the headers lack VK_EXT_device_generated_commands");
}

#endif
