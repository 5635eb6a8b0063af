/* A barrier says that a buffer was written, but not when, nor always which bytes. Each image here lies under a buffer
 * that has had such a barrier since the image was filled, and is alive all the same. */
#include "tests/vulkan/kit/vulkan.h"

enum { HEAP = 65536, DESCRIPTORS = 16 };

static KitImage shown, moved, in_chunk, still;
static VkBuffer retired[3], chunk;
static VkDescriptorSet heap;
static VkPipelineLayout heap_layout;
static VkPipeline from_heap;

static VkBuffer buffer_over(KitImage *image, VkDeviceSize offset, VkDeviceSize size)
{
    VkDeviceMemory memory = kit_allocate_in(KIT_VIDEO, HEAP, NULL);
    VkBuffer buffer = KIT_CREATE(Buffer, .size = size,
                                 .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    KIT_VK(vkBindBufferMemory(kit.device, buffer, memory, 0));
    *image = kit_image_unbound((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    KIT_VK(vkBindImageMemory(kit.device, image->image, memory, offset));
    kit_image_finish(image);
    return buffer;
}

static void end_writes(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset)
{
    VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
                                     .buffer = buffer,
                                     .offset = offset,
                                     .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 1,
                         &barrier, 0, NULL);
}

static void setup(void)
{
    retired[0] = buffer_over(&shown, 0, KIT_BYTES);
    retired[1] = buffer_over(&moved, 0, KIT_BYTES);
    retired[2] = buffer_over(&still, 0, KIT_BYTES);
    chunk = buffer_over(&in_chunk, HEAP / 2, HEAP);
    kit_upload(shown, 1);
    kit_upload(moved, 2);
    kit_upload(in_chunk, 3);
    kit_upload(still, 4);

    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, DESCRIPTORS,
                                            VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayout layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    heap = kit_allocate_set(layout);
    for (uint32_t i = 0; i < DESCRIPTORS; i++)
        kit_write_image(heap, 0, i, i > 1 ? still.view : i ? in_chunk.view : moved.view, KIT_READ);
    heap_layout = kit_pipeline_layout(layout);
    from_heap = kit_pipeline("heap.frag", heap_layout);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_transition(commands, moved, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
    kit_transition(commands, moved, VK_IMAGE_LAYOUT_GENERAL, KIT_READ);
    /* As an engine does that ends each frame by giving every buffer its usual state. */
    for (size_t i = 0; i < KIT_COUNT(retired); i++)
        end_writes(commands, retired[i], 0);
    vkCmdFillBuffer(commands, chunk, 256, 256, 0);
    end_writes(commands, chunk, 256);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_image(commands, 0, shown.set, 0);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, heap_layout, 0, 1, &heap, 0, NULL);
    for (int i = 0; i < 3; i++) {
        kit_push(commands, i, 0, 0, 0);
        kit_show(commands, 1 + i, from_heap, NULL);
    }
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
