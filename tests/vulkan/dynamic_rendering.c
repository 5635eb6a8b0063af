/* Dynamic rendering and synchronization2, with no render pass: a multisampled pass, resolved, that is suspended and
 * then resumed in another command buffer with a secondary one; and events that the host cannot see, one of which
 * the next frame waits for. */
// expect: vkCmdBeginRendering
// expect: vkCmdPipelineBarrier2
#include "tests/vulkan/kit/vulkan.h"

#define ATTACHED VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL

static const VkFormat FORMAT = KIT_SCREEN_FORMAT;
static KitImage many, resolved;
static VkPipeline per_sample, show;
static VkCommandBuffer secondary;
static VkEvent event, handed_on;

static VkPipeline make_pipeline(const char *fragment, VkSampleCountFlagBits samples)
{
    KitPipeline pipeline;
    kit_pipeline_init(&pipeline, "cover.vert", fragment);
    pipeline.info.renderPass = NULL;
    pipeline.info.pNext = &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                           .colorAttachmentCount = 1,
                                                           .pColorAttachmentFormats = &FORMAT};
    pipeline.multisample.rasterizationSamples = samples;
    return kit_pipeline_create(&pipeline);
}

static void draw_row(VkCommandBuffer commands, int row, float shade)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, per_sample);
    kit_tile(commands, 0);
    vkCmdSetScissor(commands, 0, 1, &(VkRect2D){{0, 2 * row}, {KIT_TILE, 2}});
    kit_push(commands, shade, 0.5f, 0.25f, 0.5f);
    vkCmdDraw(commands, 3, 1, 0, 0);
}

static void setup(void)
{
    VkImageCreateInfo info = {.format = FORMAT, .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    resolved = kit_image(info);
    info.samples = VK_SAMPLE_COUNT_4_BIT;
    many = kit_image(info);
    per_sample = make_pipeline("per_sample.frag", info.samples);
    show = make_pipeline("image.frag", VK_SAMPLE_COUNT_1_BIT);
    event = KIT_CREATE(Event, .flags = VK_EVENT_CREATE_DEVICE_ONLY_BIT);
    handed_on = KIT_CREATE(Event, .flags = VK_EVENT_CREATE_DEVICE_ONLY_BIT);

    VkCommandBufferInheritanceRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .flags = VK_RENDERING_RESUMING_BIT,
        .colorAttachmentCount = 1,
        .pColorAttachmentFormats = &FORMAT,
        .rasterizationSamples = info.samples};
    VkCommandBufferInheritanceInfo inherited = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
                                                .pNext = &rendering};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL,
                                      VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT, &inherited};
    secondary = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY);
    KIT_VK(vkBeginCommandBuffer(secondary, &begin));
    draw_row(secondary, 7, 0.9f);
    KIT_VK(vkEndCommandBuffer(secondary));
}

static const VkDependencyInfo *transition(VkImage image, VkImageLayout from, VkImageLayout to)
{
    static VkImageMemoryBarrier2 barrier;
    static const VkDependencyInfo DEPENDENCY = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1, .pImageMemoryBarriers = &barrier};
    barrier = (VkImageMemoryBarrier2){.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                      .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                      .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                                      .dstStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                                      .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                                      .oldLayout = from,
                                      .newLayout = to,
                                      .image = image,
                                      .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    return &DEPENDENCY;
}

static void begin(VkCommandBuffer commands, VkRenderingFlags flags, VkExtent2D size, VkRenderingAttachmentInfo colour)
{
    colour.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO;
    colour.imageLayout = colour.resolveImageLayout = ATTACHED;
    VkRenderingInfo info = {.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                            .flags = flags,
                            .renderArea.extent = size,
                            .layerCount = 1,
                            .colorAttachmentCount = 1,
                            .pColorAttachments = &colour};
    vkCmdBeginRendering(commands, &info);
}

/* Each frame adds a row to those of the frames before. */
static void accumulate(VkCommandBuffer first, VkCommandBuffer second, int frame)
{
    VkExtent2D size = {KIT_TILE, KIT_TILE};
    VkRenderingAttachmentInfo colour = {.imageView = many.view,
                                        .resolveMode = VK_RESOLVE_MODE_AVERAGE_BIT,
                                        .resolveImageView = resolved.view,
                                        .loadOp =
                                            frame == 1 ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD};
    if (frame == 1) {
        vkCmdPipelineBarrier2(first, transition(many.image, VK_IMAGE_LAYOUT_UNDEFINED, ATTACHED));
    } else {
        vkCmdWaitEvents2(first, 1, &handed_on, transition(many.image, ATTACHED, ATTACHED));
        vkCmdResetEvent2(first, handed_on, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    }
    vkCmdPipelineBarrier2(first,
                          transition(resolved.image, frame == 1 ? VK_IMAGE_LAYOUT_UNDEFINED : KIT_READ, ATTACHED));
    begin(first, VK_RENDERING_SUSPENDING_BIT, size, colour);
    draw_row(first, frame % 7, frame / 8.0f);
    vkCmdEndRendering(first);
    begin(second, VK_RENDERING_RESUMING_BIT | VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT, size, colour);
    vkCmdExecuteCommands(second, 1, &secondary);
    vkCmdEndRendering(second);
    vkCmdSetEvent2(second, event, transition(resolved.image, ATTACHED, KIT_READ));
    vkCmdWaitEvents2(second, 1, &event, transition(resolved.image, ATTACHED, KIT_READ));
    vkCmdResetEvent2(second, event, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT);
    vkCmdSetEvent2(second, handed_on, transition(many.image, ATTACHED, ATTACHED));
}

static void draw_frame(int frame)
{
    KitWindow *window = &kit.window;
    VkCommandBuffer first = kit_start(), second = kit_start();
    accumulate(first, second, frame);
    kit_acquire(window);
    VkImage image = window->images[window->index];
    vkCmdPipelineBarrier2(second, transition(image, VK_IMAGE_LAYOUT_UNDEFINED, ATTACHED));
    begin(
        second, 0, window->size,
        (VkRenderingAttachmentInfo){.imageView = window->views[window->index], .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR});
    kit_push(second, 0, 0, 0, 0);
    kit_show(second, 0, show, resolved.set);
    vkCmdEndRendering(second);
    vkCmdPipelineBarrier2(second, transition(image, ATTACHED, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR));
    KIT_VK(vkEndCommandBuffer(first));
    KIT_VK(vkEndCommandBuffer(second));

    VkSemaphoreSubmitInfo wait = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                  .semaphore = window->acquired,
                                  .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkSemaphoreSubmitInfo signal = wait;
    signal.semaphore = window->drawn;
    VkCommandBufferSubmitInfo both[] = {{VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL, first, 0},
                                        {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL, second, 0}};
    VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, NULL, 0, 1, &wait, 2, both, 1, &signal};
    KIT_VK(vkQueueSubmit2(kit.queue, 1, &info, NULL));
    KIT_VK(vkQueueWaitIdle(kit.queue));
    kit_present(window);
}

KIT_VULKAN_CASE(.setup = setup, .frame = draw_frame)
