/* Addresses reach the shader that follows them by way of other shaders, and of buffers that hold another address by
 * then. The variants are apart because a writer that knows the type would cover for one that does not. On the strict
 * layer, the floats beside each address look like one too. */
// variants: typed opaque floats
// environment: STRICT_ADDRESSES=0x3f800000
#include "tests/vulkan/kit/vulkan.h"

enum { ADDRESSED = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, DESCRIPTORS = 12 };

typedef struct Entry {
    VkDeviceAddress address;
    float scale[2];
} Entry;

static KitBuffer tables[3], roots[3], source, blocks[2], heap_root;
static VkDescriptorSet heap;
static VkPipelineLayout two_sets, heap_layout;
static VkPipeline show, pass_on, through_heap;

static Entry entry_for(KitBuffer buffer)
{
    return (Entry){kit_address(buffer.buffer, 0), {1, 0}};
}

static void make_heap(void)
{
    VkDescriptorSetLayoutBinding binding = {1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, DESCRIPTORS,
                                            VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayout layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    heap = kit_allocate_set(layout);
    heap_root = kit_buffer(sizeof(Entry), VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    VkDescriptorBufferInfo all[DESCRIPTORS];
    for (int i = 0; i < DESCRIPTORS; i++)
        all[i] = (VkDescriptorBufferInfo){heap_root.buffer, 0, sizeof(Entry)};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstSet = heap,
                                  .dstBinding = binding.binding,
                                  .descriptorCount = DESCRIPTORS,
                                  .descriptorType = binding.descriptorType,
                                  .pBufferInfo = all};
    vkUpdateDescriptorSets(kit.device, 1, &write, 0, NULL);
    heap_layout = kit_pipeline_layout(layout);
    through_heap = kit_compute_pipeline("roots.comp", heap_layout);
    for (size_t i = 0; i < KIT_COUNT(blocks); i++)
        blocks[i] = kit_buffer(KIT_BYTES, ADDRESSED, i);
}

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(tables); i++) {
        float values[2][4] = {{1, 0.25f * i, 0.5f, 1}, {0.5f, 1, 0.25f * i, 0}};
        KitBuffer colours = kit_buffer(sizeof values, ADDRESSED, 0);
        memcpy(colours.words, values, sizeof values);
        Entry entries[] = {entry_for(colours), entry_for(colours)};
        tables[i] = kit_buffer(sizeof entries, ADDRESSED, 0);
        memcpy(tables[i].words, entries, sizeof entries);
        roots[i] = kit_buffer(sizeof(Entry), 0, 0);
    }
    source = kit_buffer(sizeof(Entry), VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    two_sets = KIT_CREATE(PipelineLayout, .setLayoutCount = 2,
                          .pSetLayouts = (VkDescriptorSetLayout[]){kit.set_layout, kit.set_layout});
    show = kit_pipeline("table.frag", kit.layout);
    pass_on = kit_compute_pipeline(kit_variant("opaque")   ? "pass_opaque.comp"
                                   : kit_variant("floats") ? "pass_floats.comp"
                                                           : "pass_on.comp",
                                   two_sets);
    make_heap();
}

static void update(VkCommandBuffer commands, KitBuffer buffer, KitBuffer pointee)
{
    Entry entry = entry_for(pointee);
    vkCmdUpdateBuffer(commands, buffer.buffer, 0, sizeof entry, &entry);
    kit_barrier(commands);
}

static void pass_to(VkCommandBuffer commands, KitBuffer root)
{
    /* So that no earlier frame's address lies there. */
    memset(root.words, 0, sizeof(Entry));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pass_on);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, two_sets, 0, 2,
                            (VkDescriptorSet[]){source.set, root.set}, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    kit_barrier(commands);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    (void)frame;
    Entry first = entry_for(tables[0]);
    memcpy(source.words, &first, sizeof first);
    VkCommandBuffer earlier = kit_start();
    pass_to(earlier, roots[0]);
    kit_run(earlier);
    for (size_t i = 1; i < KIT_COUNT(roots); i++) {
        update(commands, source, tables[i]);
        pass_to(commands, roots[i]);
    }

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, through_heap);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, heap_layout, 0, 1, &heap, 0, NULL);
    for (size_t i = 0; i < KIT_COUNT(blocks); i++) {
        update(commands, heap_root, blocks[i]);
        vkCmdDispatch(commands, 1, 1, 1);
        kit_barrier(commands);
    }
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (size_t i = 0; i < KIT_COUNT(roots); i++)
        kit_show(commands, i, show, roots[i].set);
    for (size_t i = 0; i < KIT_COUNT(blocks); i++)
        kit_show_buffer(commands, KIT_COUNT(roots) + i, blocks[i].set);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
