/* Breaks the rule that its variant names, and prints the words that it then reads. With "careful" it keeps the rule. */
#include "tests/vulkan/kit/vulkan.h"

#include <inttypes.h>
#include <pthread.h>

#define GENERAL VK_IMAGE_LAYOUT_GENERAL
#define COPIES (VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)
#define BUFFER_COPIES (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
#define GREEN 0xff00ff00U

static bool careful;
static KitBuffer result;

static void print_result(void)
{
    printf("%08x\n", *result.words);
}

static VkImageSubresourceRange level_of(uint32_t level)
{
    return (VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, level, 1, 0, 1};
}

static void paint(VkCommandBuffer commands, KitImage image)
{
    VkImageSubresourceRange all = {VK_IMAGE_ASPECT_COLOR_BIT, 0, image.info.mipLevels, 0, 1};
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    vkCmdClearColorImage(commands, image.image, GENERAL, &(VkClearColorValue){{0, 1, 0, 1}}, 1, &all);
    kit_barrier(commands);
}

static KitImage painted(KitImage image)
{
    VkCommandBuffer commands = kit_start();
    paint(commands, image);
    kit_run(commands);
    return image;
}

static KitImage green_image(void)
{
    return painted(
        kit_image((VkImageCreateInfo){.mipLevels = 2, .usage = COPIES | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT}));
}

static void copy_texel(VkCommandBuffer commands, KitImage image, uint32_t level, int32_t x)
{
    VkBufferImageCopy one = {.imageSubresource = {kit_aspects(image.info.format), level, 0, 1},
                             .imageOffset.x = x,
                             .imageExtent = {1, 1, 1}};
    vkCmdCopyImageToBuffer(commands, image.image, GENERAL, result.buffer, 1, &one);
    kit_barrier(commands);
}

static void print_texel(KitImage image, uint32_t level, int32_t x)
{
    VkCommandBuffer commands = kit_start();
    copy_texel(commands, image, level, x);
    kit_run(commands);
    print_result();
}

static void print_word(KitFamily family, VkBuffer buffer)
{
    VkCommandBuffer commands = kit_start_on(family);
    vkCmdCopyBuffer(commands, buffer, result.buffer, 1, &(VkBufferCopy){.size = 4});
    kit_barrier(commands);
    kit_run_on(family, commands);
    print_result();
}

static VkCommandBuffer filling(KitFamily family, VkBuffer buffer, uint32_t word)
{
    VkCommandBuffer commands = kit_start_on(family);
    vkCmdFillBuffer(commands, buffer, 0, 4, word);
    kit_barrier(commands);
    return commands;
}

static VkBuffer buffer_in(VkDeviceMemory memory)
{
    VkBuffer buffer = KIT_CREATE(Buffer, .size = 4, .usage = BUFFER_COPIES);
    KIT_VK(vkBindBufferMemory(kit.device, buffer, memory, 0));
    return buffer;
}

static KitImage image_in(VkDeviceMemory memory)
{
    KitImage image = kit_image_unbound((VkImageCreateInfo){.usage = COPIES});
    KIT_VK(vkBindImageMemory(kit.device, image.image, memory, 0));
    return image;
}

static VkDeviceMemory video_memory(void)
{
    return kit_allocate_in(KIT_VIDEO, 1 << 16, NULL);
}

static void map_video_memory(void)
{
    KIT_VK(vkMapMemory(kit.device, careful ? kit_allocate(4, NULL) : video_memory(), 0, 4, 0, &(void *){NULL}));
}

static void read_new_memory(void)
{
    VkBuffer buffer = buffer_in(video_memory());
    if (careful)
        kit_run(filling(KIT_GRAPHICS, buffer, GREEN));
    print_word(KIT_GRAPHICS, buffer);
}

static void allocate_too_little(void)
{
    buffer_in(kit_allocate(careful ? 256 : 64, NULL));
}

static void put_image_in_system_memory(void)
{
    image_in(kit_allocate_in(careful ? KIT_VIDEO : KIT_CACHED, 1 << 16, NULL));
}

static void make_24_bit_depth(void)
{
    VkFormatProperties properties;
    vkGetPhysicalDeviceFormatProperties(kit.physical, VK_FORMAT_D24_UNORM_S8_UINT, &properties);
    bool takes = !careful || properties.optimalTilingFeatures;
    kit_image((VkImageCreateInfo){.format = takes ? VK_FORMAT_D24_UNORM_S8_UINT : VK_FORMAT_D32_SFLOAT_S8_UINT});
}

static void skip_flush(void)
{
    KitBuffer buffer = kit_buffer_in(KIT_NOT_COHERENT, 4, BUFFER_COPIES, 1);
    *buffer.words = 1;
    kit_flush(buffer.memory);
    kit_run(filling(KIT_GRAPHICS, buffer.buffer, 2));
    /* The host writes the same value again. */
    *buffer.words = 1;
    if (careful)
        kit_flush(buffer.memory);
    print_word(KIT_GRAPHICS, buffer.buffer);
}

static void skip_invalidation(void)
{
    KitBuffer buffer = kit_buffer_in(KIT_NOT_COHERENT, 4, BUFFER_COPIES, 1);
    kit_run(filling(KIT_GRAPHICS, buffer.buffer, GREEN));
    /* The host has written nothing, so this must change nothing. */
    kit_flush(buffer.memory);
    if (careful)
        kit_invalidate(buffer.memory);
    puts(*buffer.words == GREEN ? "fresh" : "stale");
}

static void read_uncached_memory(void)
{
    enum { SIZE = 1 << 20 };
    static char copy[SIZE];
    KitBuffer buffer = kit_buffer_in(careful ? KIT_CACHED : KIT_UNCACHED, SIZE, 0, 1);
    printf("%d\n", ((char *)memcpy(copy, buffer.words, SIZE))[SIZE - 1] == ((char *)buffer.words)[SIZE - 1]);
}

static void print_address(void)
{
    VkBufferDeviceAddressInfo info = {VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, NULL,
                                      kit_buffer(4, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 1).buffer};
    printf("%" PRIx64 "\n", vkGetBufferDeviceAddress(kit.device, &info));
}

/* The barrier is in a secondary command buffer, and names the second level alone. */
static void transition_from(VkImageLayout layout)
{
    KitImage image = green_image();
    VkCommandBuffer inner = kit_allocate_commands(kit.pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY), commands = kit_start();
    VkCommandBufferInheritanceInfo inherited = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
    KIT_VK(vkBeginCommandBuffer(
        inner, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, NULL, 0, &inherited}));
    kit_transition_range(inner, image.image, level_of(1), careful ? GENERAL : layout, KIT_READ);
    kit_transition_range(inner, image.image, level_of(1), KIT_READ, GENERAL);
    KIT_VK(vkEndCommandBuffer(inner));
    vkCmdExecuteCommands(commands, 1, &inner);
    copy_texel(commands, image, 1, 0);
    kit_run(commands);
    print_result();
    print_texel(image, 0, 0);
}

static void transition_from_undefined(void)
{
    transition_from(VK_IMAGE_LAYOUT_UNDEFINED);
}

static void transition_from_wrong_layout(void)
{
    transition_from(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
}

static void discard_depth(void)
{
    KitImage image = kit_image((VkImageCreateInfo){.format = VK_FORMAT_D32_SFLOAT, .usage = COPIES});
    VkImageMemoryBarrier2 barrier = {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                                     .oldLayout = careful ? GENERAL : VK_IMAGE_LAYOUT_UNDEFINED,
                                     .newLayout = GENERAL,
                                     .image = image.image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 1, 0, 1}};
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, GENERAL);
    vkCmdClearDepthStencilImage(commands, image.image, GENERAL, &(VkClearDepthStencilValue){1, 0}, 1,
                                &barrier.subresourceRange);
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                        .imageMemoryBarrierCount = 1,
                                                        .pImageMemoryBarriers = &barrier});
    kit_run(commands);
    print_texel(image, 0, 0);
}

/* The pass covers the left half of the image. */
static void run_empty_pass(VkAttachmentLoadOp load, VkAttachmentStoreOp store)
{
    KitImage image = green_image();
    VkImageView view = KIT_CREATE(ImageView, .image = image.image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = image.info.format, .subresourceRange = level_of(0));
    VkRect2D half = {.extent = {KIT_TILE / 2, KIT_TILE}};
    VkCommandBuffer commands = kit_start();
    if (kit_variant("dynamic")) {
        VkRenderingAttachmentInfo colour = {.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                            .imageView = view,
                                            .imageLayout = GENERAL,
                                            .loadOp = load,
                                            .storeOp = store};
        vkCmdBeginRendering(commands,
                            &(VkRenderingInfo){VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea = half, .layerCount = 1,
                                               .colorAttachmentCount = 1, .pColorAttachments = &colour});
        vkCmdEndRendering(commands);
    } else {
        VkAttachmentDescription colour = {0,      image.info.format, VK_SAMPLE_COUNT_1_BIT, load, store, 0, 0, GENERAL,
                                          GENERAL};
        VkRenderPassBeginInfo info = {VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                      .renderPass = kit_render_pass(1, &colour, NULL), .renderArea = half};
        info.framebuffer = KIT_CREATE(Framebuffer, .renderPass = info.renderPass, .attachmentCount = 1,
                                      .pAttachments = &view, .width = KIT_TILE, .height = KIT_TILE, .layers = 1);
        vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
        vkCmdEndRenderPass(commands);
    }
    kit_barrier(commands);
    kit_run(commands);
    print_texel(image, 0, 0);
    print_texel(image, 0, KIT_TILE - 1);
}

static void skip_load(void)
{
    run_empty_pass(careful ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                   VK_ATTACHMENT_STORE_OP_STORE);
}

static void skip_store(void)
{
    run_empty_pass(VK_ATTACHMENT_LOAD_OP_LOAD,
                   careful ? VK_ATTACHMENT_STORE_OP_STORE : VK_ATTACHMENT_STORE_OP_DONT_CARE);
}

/* Reading the dead one must leave the live one as it is. */
static void read_dead_alias(void)
{
    VkDeviceMemory memory = video_memory();
    KitImage first = painted(image_in(memory)), second = painted(image_in(careful ? video_memory() : memory));
    print_texel(first, 0, 0);
    print_texel(second, 0, 0);
}

static void read_buffer_under_image(void)
{
    VkDeviceMemory memory = video_memory();
    VkBuffer buffer = buffer_in(memory);
    kit_run(filling(KIT_GRAPHICS, buffer, GREEN));
    painted(image_in(careful ? video_memory() : memory));
    print_word(KIT_GRAPHICS, buffer);
}

static void read_image_under_buffer(void)
{
    VkDeviceMemory memory = video_memory();
    KitImage image = painted(image_in(memory));
    kit_run(filling(KIT_GRAPHICS, buffer_in(careful ? video_memory() : memory), GREEN));
    print_texel(image, 0, 0);
}

/* With "released" it leaves out only the second half of the transfer. */
static void read_image_on_other_family(void)
{
    KitImage image = green_image();
    VkCommandBuffer commands = kit_start();
    if (careful || kit_variant("released"))
        kit_hand_over(commands, KIT_GRAPHICS, image, GENERAL, GENERAL, KIT_GRAPHICS, KIT_COMPUTE);
    kit_run(commands);
    commands = kit_start_on(KIT_COMPUTE);
    if (careful)
        kit_hand_over(commands, KIT_COMPUTE, image, GENERAL, GENERAL, KIT_GRAPHICS, KIT_COMPUTE);
    copy_texel(commands, image, 0, 0);
    kit_run_on(KIT_COMPUTE, commands);
    print_result();
}

static void read_buffer_on_other_family(void)
{
    VkBuffer buffer = buffer_in(video_memory());
    kit_run(filling(KIT_GRAPHICS, buffer, GREEN));
    for (int half = 0; careful && half < 2; half++) {
        KitFamily family = half ? KIT_TRANSFER : KIT_GRAPHICS;
        VkCommandBuffer commands = kit_start_on(family);
        kit_hand_over_buffer(commands, buffer, KIT_GRAPHICS, KIT_TRANSFER);
        kit_run_on(family, commands);
    }
    print_word(KIT_TRANSFER, buffer);
}

/* The reader is recorded and submitted first, and waits for the writer. */
static void wait_before_signal(void)
{
    KitImage image = kit_image((VkImageCreateInfo){.usage = COPIES});
    VkCommandBuffer commands[] = {kit_start(), kit_start()};
    copy_texel(commands[0], image, 0, 0);
    paint(commands[1], image);
    VkSemaphoreSubmitInfo order = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, kit_timeline(0), 1,
                                   VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,    0};
    for (uint32_t i = 0; i < 2; i++) {
        KIT_VK(vkEndCommandBuffer(commands[i]));
        VkCommandBufferSubmitInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO, NULL, commands[i], 0};
        VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, NULL, 0, careful && !i, &order, 1, &one, i, &order};
        KIT_VK(vkQueueSubmit2(i ? kit.other_queue : kit.queue, 1, &info, NULL));
    }
    KIT_VK(vkQueueWaitIdle(kit.queue));
    print_result();
}

static void submit_fill(KitFamily family, uint32_t word, VkSemaphore wait, VkSemaphore signal)
{
    VkCommandBuffer commands = filling(family, result.buffer, word);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit_on(family, commands, wait, signal, NULL);
}

static void wait_for_other_queue(void)
{
    *result.words = 0;
    submit_fill(KIT_GRAPHICS, GREEN, NULL, NULL);
    submit_fill(KIT_COMPUTE, 1, NULL, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queues[KIT_COMPUTE].queue));
    if (careful)
        KIT_VK(vkQueueWaitIdle(kit.queue));
    print_result();
}

static void skip_semaphore(void)
{
    VkSemaphore order = careful ? KIT_CREATE(Semaphore, .flags = 0) : NULL;
    submit_fill(KIT_GRAPHICS, 1, NULL, order);
    submit_fill(KIT_COMPUTE, 2, order, NULL);
    KIT_VK(vkDeviceWaitIdle(kit.device));
    print_result();
}

static void poll_memory(void)
{
    submit_fill(KIT_GRAPHICS, GREEN, NULL, NULL);
    while (*(volatile uint32_t *)result.words != GREEN)
        sched_yield();
    print_result();
}

static void reuse_pending_commands(void)
{
    VkCommandBuffer commands = kit_start();
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, NULL, NULL, NULL);
    if (careful)
        KIT_VK(vkQueueWaitIdle(kit.queue));
    kit_begin(commands);
}

static void *wait_for_queue(void *queue)
{
    KIT_VK(vkQueueWaitIdle(queue));
    return NULL;
}

/* The work never runs, so whichever thread comes first is still in the queue when the other does. */
static void share_queue(void)
{
    VkSemaphoreSubmitInfo never = {VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO, NULL, kit_timeline(0), !careful,
                                   VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,    0};
    VkSubmitInfo2 info = {VK_STRUCTURE_TYPE_SUBMIT_INFO_2, .waitSemaphoreInfoCount = 1, .pWaitSemaphoreInfos = &never};
    KIT_VK(vkQueueSubmit2(kit.queue, 1, &info, NULL));
    pthread_t thread;
    KIT_CHECK(pthread_create(&thread, NULL, wait_for_queue, careful ? kit.other_queue : kit.queue) == 0);
    wait_for_queue(kit.queue);
    pthread_join(thread, NULL);
}

static void break_rule(int frame)
{
    static const struct {
        const char *variant;
        void (*run)(void);
    } RULES[] = {
        {"map", map_video_memory},
        {"new_memory", read_new_memory},
        {"size", allocate_too_little},
        {"memory_type", put_image_in_system_memory},
        {"format", make_24_bit_depth},
        {"flush", skip_flush},
        {"invalidate", skip_invalidation},
        {"uncached", read_uncached_memory},
        {"address", print_address},
        {"undefined", transition_from_undefined},
        {"layout", transition_from_wrong_layout},
        {"depth", discard_depth},
        {"load", skip_load},
        {"store", skip_store},
        {"alias", read_dead_alias},
        {"under_image", read_buffer_under_image},
        {"under_buffer", read_image_under_buffer},
        {"image_family", read_image_on_other_family},
        {"buffer_family", read_buffer_on_other_family},
        {"execution", wait_before_signal},
        {"wait", wait_for_other_queue},
        {"semaphore", skip_semaphore},
        {"poll", poll_memory},
        {"pending", reuse_pending_commands},
        {"threads", share_queue},
    };
    (void)frame;
    careful = kit_variant("careful");
    result = kit_buffer_in(KIT_CACHED, 4, BUFFER_COPIES, 0);
    for (size_t i = 0; i < KIT_COUNT(RULES); i++) {
        if (kit_variant(RULES[i].variant)) {
            RULES[i].run();
            return;
        }
    }
    kit_fail("the variant names no rule");
}

KIT_VULKAN_CASE(.frames = 1, .frame = break_rule)
