/* The tiles of ../crowd.c, on Vulkan, in one pass. Fences, buffers and the window's images take turns. */
#include "tests/vulkan/kit/vulkan.h"

enum { TILES = 24, TURNS = 2, SLICE = 256, SLICES = 3 * TILES };

typedef struct Tile {
    float tint[4], corners[2][4], glow;
} Tile;

static KitBuffer buffers[TURNS];
static VkDescriptorSet sets[TURNS];
static VkFence fences[TURNS];
static VkCommandBuffer recordings[TURNS];
static VkPipelineLayout layout;
static VkPipeline pipeline;

static void setup(void)
{
    VkDescriptorSetLayoutBinding binding = {2, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayout set_layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    layout = kit_pipeline_layout(set_layout);
    pipeline = kit_pipeline("block.frag", layout);
    for (int turn = 0; turn < TURNS; turn++) {
        int i = kit_variant("renumbered") ? TURNS - 1 - turn : turn;
        buffers[i] = kit_buffer((VkDeviceSize)SLICES * SLICE, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, (unsigned)i);
        sets[i] = kit_allocate_set(set_layout);
        kit_write_buffer(sets[i], 2, binding.descriptorType, (VkDescriptorBufferInfo){buffers[i].buffer, 0, SLICE});
        fences[i] = KIT_CREATE(Fence, .flags = VK_FENCE_CREATE_SIGNALED_BIT);
        recordings[i] = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY);
        kit_name(VK_OBJECT_TYPE_BUFFER, buffers[i].buffer, i ? "odd" : "even");
    }
}

static void draw(VkCommandBuffer commands, int frame)
{
    float time = kit_variant("still") ? 0 : (float)frame / 16;
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    for (int turn = 0; turn < TILES; turn++) {
        int i = kit_variant("reordered") && turn / 2 == 1 ? turn ^ 1 : turn;
        Tile tile = {{1, (float)i / TILES, 1, 1}, {{0}, {0, 0, 1}}, i == 4 ? time : 0};
        uint32_t offset = (uint32_t)(frame % 3 * TILES + i) * SLICE;
        memcpy((char *)buffers[frame % TURNS].words + offset, &tile, sizeof tile);
        kit_tile(commands, i);
        vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &sets[frame % TURNS], 1,
                                &offset);
        kit_push(commands, 0.5F, 0.5F, (float)i / 64, i == 8 || kit_variant("drifting") ? time : 0);
        vkCmdDraw(commands, 3, 1, 0, 0);
    }
}

static void run_frame(int frame)
{
    VkFence fence = fences[frame % TURNS];
    KIT_VK(vkResetFences(kit.device, 1, &fence));
    kit_acquire(&kit.window);
    kit_begin(recordings[frame % TURNS]);
    kit_record(recordings[frame % TURNS], frame);
    KIT_VK(vkEndCommandBuffer(recordings[frame % TURNS]));
    kit_submit(recordings[frame % TURNS], kit.window.acquired, kit.window.drawn, fence);
    KIT_VK(vkWaitForFences(kit.device, 1, &fence, VK_TRUE, UINT64_MAX));
    kit_present(&kit.window);
}

KIT_VULKAN_CASE(.frames = 8, .setup = setup, .draw = draw, .frame = run_frame)
