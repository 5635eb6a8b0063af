/* Images and buffers take turns in the same memory, as in a frame graph. Each frame first shows what the frame before
 * left alive, so a transition of a dead alias spoils the picture, in the program or in a later loop of the replay. */
// driver: strict
// expect: bind_image_at\(img_scratch,
// reject: upload_image\(img_(scratch|under_copy|under_texels)
#include "tests/vulkan/kit/vulkan.h"

enum { HEAP = 65536, DESCRIPTORS = 16 };

static KitImage history, scratch, kept, shifted, under_shader, under_barrier, under_copy, under_texels, attachments[2];
static VkRenderPassBeginInfo aliasing_pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO};
static KitBuffer stirred, announced, copied, texels, source;
static VkDescriptorSet unused_set, heap;
static VkPipelineLayout heap_layout;

static KitImage image_at(VkDeviceMemory memory, VkDeviceSize offset, uint32_t side, const char *name)
{
    KitImage image = kit_image_unbound((VkImageCreateInfo){.extent = {side, side, 1},
                                                           .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                                                    VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                                                    VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT});
    KIT_VK(vkBindImageMemory(kit.device, image.image, memory, offset));
    kit_name(VK_OBJECT_TYPE_IMAGE, image.image, name);
    kit_image_finish(&image);
    return image;
}

static KitBuffer buffer_over(KitImage *image, const char *name)
{
    KitBuffer made = {.memory = kit_allocate_in(KIT_VIDEO, HEAP, NULL),
                      .buffer =
                          KIT_CREATE(Buffer, .size = KIT_BYTES,
                                     .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)};
    *image = image_at(made.memory, 0, KIT_TILE, name);
    KIT_VK(vkBindBufferMemory(kit.device, made.buffer, made.memory, 0));
    made.set = kit_buffer_set(made.buffer);
    return made;
}

static void fill(VkCommandBuffer commands, KitImage image, int seed)
{
    const VkImageLayout target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    kit_barrier(commands);
    kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, target);
    vkCmdClearColorImage(commands, image.image, target, &(VkClearColorValue){{seed % 8 / 8.0f, 0.5f, 0, 1}}, 1,
                         &(VkImageSubresourceRange){VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1});
    kit_transition(commands, image, target, KIT_READ);
}

/* The first attachment is the last to be drawn. */
static void make_aliasing_pass(void)
{
    VkDeviceMemory memory = kit_allocate_in(KIT_VIDEO, HEAP, NULL);
    VkAttachmentDescription descriptions[2];
    VkAttachmentReference references[2];
    VkSubpassDescription subpasses[2];
    for (uint32_t i = 0; i < 2; i++) {
        attachments[i] = image_at(memory, 0, KIT_TILE, i ? "scratch_target" : "last_target");
        descriptions[i] =
            (VkAttachmentDescription){.flags = VK_ATTACHMENT_DESCRIPTION_MAY_ALIAS_BIT,
                                      .format = attachments[i].info.format,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                      .storeOp = i ? VK_ATTACHMENT_STORE_OP_DONT_CARE : VK_ATTACHMENT_STORE_OP_STORE,
                                      .finalLayout = KIT_READ};
        references[i] = (VkAttachmentReference){1 - i, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
        subpasses[i] = (VkSubpassDescription){.colorAttachmentCount = 1, .pColorAttachments = &references[i]};
    }
    VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT;
    VkAccessFlags write = VK_ACCESS_MEMORY_WRITE_BIT, any = write | VK_ACCESS_MEMORY_READ_BIT;
    VkSubpassDependency order[] = {{VK_SUBPASS_EXTERNAL, 0, all, all, write, any, 0}, {0, 1, all, all, write, any, 0}};
    aliasing_pass.renderPass =
        KIT_CREATE(RenderPass, .attachmentCount = 2, .pAttachments = descriptions, .subpassCount = 2,
                   .pSubpasses = subpasses, .dependencyCount = 2, .pDependencies = order);
    aliasing_pass.framebuffer = KIT_CREATE(Framebuffer, .renderPass = aliasing_pass.renderPass, .attachmentCount = 2,
                                           .pAttachments = (VkImageView[]){attachments[0].view, attachments[1].view},
                                           .width = KIT_TILE, .height = KIT_TILE, .layers = 1);
    aliasing_pass.renderArea.extent = (VkExtent2D){KIT_TILE, KIT_TILE};
}

static void run_aliasing_pass(VkCommandBuffer commands, int frame)
{
    VkClearValue clears[] = {{.color = {{0, frame % 8 / 8.0f, 1, 1}}}, {.color = {{1, 0, 0, 1}}}};
    VkRenderPassBeginInfo begin = aliasing_pass;
    begin.clearValueCount = KIT_COUNT(clears);
    begin.pClearValues = clears;
    vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdNextSubpass(commands, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdEndRenderPass(commands);
}

static void copy_texels(VkCommandBuffer commands)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    kit_transition(commands, kept, KIT_READ, layout);
    vkCmdCopyImageToBuffer(commands, kept.image, layout, texels.buffer, 1,
                           &(VkBufferImageCopy){.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                                .imageExtent = kept.info.extent});
    kit_transition(commands, kept, layout, KIT_READ);
}

/* Only shaders write these two, which the layer cannot see. The second has a barrier that says so. */
static void stir_buffers(VkCommandBuffer commands)
{
    kit_stir(commands, stirred.set);
    kit_stir(commands, announced.set);
    VkBufferMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_SHADER_READ_BIT,
                                     .buffer = announced.buffer,
                                     .size = VK_WHOLE_SIZE};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, 0,
                         NULL, 1, &barrier, 0, NULL);
}

static void take_turns(int frame)
{
    VkCommandBuffer commands = kit_start();
    fill(commands, scratch, 0);
    fill(commands, history, frame);
    run_aliasing_pass(commands, frame);
    fill(commands, shifted, 0);
    fill(commands, kept, frame + 1);
    fill(commands, under_copy, 0);
    kit_barrier(commands);
    vkCmdCopyBuffer(commands, source.buffer, copied.buffer, 1, &(VkBufferCopy){.size = KIT_BYTES});
    fill(commands, under_texels, 0);
    fill(commands, under_shader, 0);
    fill(commands, under_barrier, 0);
    kit_barrier(commands);
    copy_texels(commands);
    stir_buffers(commands);
    kit_run(commands);
}

/* A large array with dead images in it, which the frame binds. */
static void make_heap(void)
{
    VkDescriptorSetLayoutBinding binding = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, DESCRIPTORS,
                                            VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayout layout = KIT_CREATE(DescriptorSetLayout, .bindingCount = 1, .pBindings = &binding);
    const VkImageView views[] = {kept.view, under_copy.view, under_texels.view, under_barrier.view, under_shader.view};
    heap = kit_allocate_set(layout);
    for (uint32_t i = 0; i < DESCRIPTORS; i++)
        kit_write_image(heap, 0, i, views[i % KIT_COUNT(views)], KIT_READ);
    heap_layout = kit_pipeline_layout(layout);
}

static void setup(void)
{
    VkDeviceMemory first = kit_allocate_in(KIT_VIDEO, HEAP, NULL), second = kit_allocate_in(KIT_VIDEO, HEAP, NULL);
    history = image_at(first, 0, KIT_TILE, "history");
    scratch = image_at(first, 0, 4 * KIT_TILE, "scratch");
    kept = image_at(second, 8192, KIT_TILE, "kept");
    shifted = image_at(second, 0, 4 * KIT_TILE, "scratch_shifted");
    stirred = buffer_over(&under_shader, "under_shader");
    copied = buffer_over(&under_copy, "under_copy");
    announced = buffer_over(&under_barrier, "under_barrier");
    texels = buffer_over(&under_texels, "under_texels");
    source = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 1);
    unused_set = kit_buffer_set(copied.buffer);
    kit_write_image(unused_set, 0, 0, under_shader.view, KIT_READ);
    make_heap();
    make_aliasing_pass();
    take_turns(0);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    kit_show_image(commands, 0, history.set, 0);
    kit_show_image(commands, 1, kept.set, 0);
    kit_show_image(commands, 3, attachments[0].set, 0);
    /* The set has a dead image too, which no shader reads. */
    kit_show_buffer(commands, 2, unused_set);
    kit_show_buffer(commands, 4, texels.set);
    kit_show_buffer(commands, 5, stirred.set);
    kit_show_buffer(commands, 6, announced.set);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, heap_layout, 0, 1, &heap, 0, NULL);
}

static void draw_frame(int frame)
{
    kit_acquire(&kit.window);
    VkCommandBuffer commands = kit_start();
    kit_record(commands, frame);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, kit.window.acquired, kit.window.drawn, NULL);
    take_turns(frame);
    kit_present(&kit.window);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw, .frame = draw_frame)
