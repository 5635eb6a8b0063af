/* A partly resident texture, one that is bound by bytes, a large buffer with few pages, and two buffers that share a
 * page. Each frame moves a tile and a page, with what they hold, on a queue of their own. */
// expect: bind_image_tiles\(
// expect: bind_buffer_pages\(buf_[0-9]+, [0-9]+, [0-9]+, memory_1,
// reject: (bind_image_tiles|upload_image_region)\(img_freed
#include "tests/vulkan/kit/vulkan.h"

#define COLOUR VK_IMAGE_ASPECT_COLOR_BIT

enum { PAGE = 65536, SIDE = 128, COLUMNS = 3, LEVELS = 4, LARGE = 1 << 28, POOL_PAGES = 32 };

static KitImage texture, whole, freed;
static VkBuffer large, twins[2];
static VkDescriptorSet large_sets[3], twin_sets[2];
static VkDeviceMemory pool;
static VkDeviceSize pool_used;
static VkDeviceSize moved_tile, moved_page;
static VkSemaphore bound;
static VkPipeline resident;

static VkDeviceSize take(VkDeviceSize size)
{
    KIT_CHECK(pool_used + size <= (VkDeviceSize)POOL_PAGES * PAGE);
    return (pool_used += size) - size;
}

static void submit_binding(VkBindSparseInfo info)
{
    info.sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO;
    info.signalSemaphoreCount = 1;
    info.pSignalSemaphores = &bound;
    KIT_VK(vkQueueBindSparse(kit.queues[KIT_TRANSFER].queue, 1, &info, NULL));
    kit_submit(NULL, bound, NULL, NULL);
    KIT_VK(vkQueueWaitIdle(kit.queue));
}

static void bind_page(VkBuffer buffer, VkDeviceSize page, VkDeviceMemory memory, VkDeviceSize offset)
{
    VkSparseBufferMemoryBindInfo info = {buffer, 1, &(VkSparseMemoryBind){page * PAGE, PAGE, memory, offset, 0}};
    submit_binding((VkBindSparseInfo){.bufferBindCount = 1, .pBufferBinds = &info});
}

static void bind_tiles(int x, int y, uint32_t columns, VkDeviceMemory memory, VkDeviceSize offset)
{
    VkSparseImageMemoryBind box = {
        {COLOUR, 0, 0}, {x * SIDE, y * SIDE, 0}, {columns * SIDE, SIDE, 1}, memory, offset, 0};
    submit_binding(
        (VkBindSparseInfo){.imageBindCount = 1, .pImageBinds = &(VkSparseImageMemoryBindInfo){texture.image, 1, &box}});
}

static void bind_bytes(VkImage image, VkDeviceSize offset, VkDeviceSize size)
{
    VkSparseImageOpaqueMemoryBindInfo info = {image, 1, &(VkSparseMemoryBind){offset, size, pool, take(size), 0}};
    submit_binding((VkBindSparseInfo){.imageOpaqueBindCount = 1, .pImageOpaqueBinds = &info});
}

static VkDescriptorSet set_of(VkBuffer buffer, VkDeviceSize page)
{
    VkDescriptorSet set = kit_allocate_set(kit.set_layout);
    kit_write_buffer(set, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                     (VkDescriptorBufferInfo){buffer, page * PAGE, KIT_BYTES});
    return set;
}

static void make_images(void)
{
    const VkImageCreateFlags sparse = VK_IMAGE_CREATE_SPARSE_BINDING_BIT;
    texture = kit_image_unbound(
        (VkImageCreateInfo){.flags = sparse | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT | VK_IMAGE_CREATE_SPARSE_ALIASED_BIT,
                            .extent = {COLUMNS * SIDE, 3 * SIDE, 1},
                            .mipLevels = LEVELS,
                            .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkSparseImageMemoryRequirements part;
    vkGetImageSparseMemoryRequirements(kit.device, texture.image, &(uint32_t){1}, &part);
    bind_tiles(0, 0, COLUMNS, pool, take((VkDeviceSize)COLUMNS * PAGE));
    bind_tiles(1, 1, 1, pool, take(PAGE));
    bind_tiles(0, 2, 1, pool, moved_tile = take(PAGE));
    VkSparseImageMemoryBind last = {
        {COLOUR, LEVELS - 1, 0}, {0}, {COLUMNS * SIDE / 8, 3 * SIDE / 8, 1}, pool, take(PAGE), 0};
    if (part.imageMipTailFirstLod < LEVELS)
        bind_bytes(texture.image, part.imageMipTailOffset, part.imageMipTailSize);
    else
        submit_binding((VkBindSparseInfo){.imageBindCount = 1,
                                          .pImageBinds = &(VkSparseImageMemoryBindInfo){texture.image, 1, &last}});
    kit_image_finish(&texture);
    kit_upload(texture, 1);

    whole = kit_image_unbound((VkImageCreateInfo){.flags = sparse, .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    VkMemoryRequirements needs;
    vkGetImageMemoryRequirements(kit.device, whole.image, &needs);
    bind_bytes(whole.image, 0, needs.size);
    kit_image_finish(&whole);
    kit_upload(whole, 2);
}

/* Its memory is freed while it is bound, so nothing may touch it, though a set that the frame binds has it. */
static void make_freed_image(void)
{
    freed = kit_image_unbound(
        (VkImageCreateInfo){.flags = VK_IMAGE_CREATE_SPARSE_BINDING_BIT | VK_IMAGE_CREATE_SPARSE_RESIDENCY_BIT,
                            .extent = {SIDE, SIDE, 1},
                            .usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT});
    kit_name(VK_OBJECT_TYPE_IMAGE, freed.image, "freed");
    VkSparseImageMemoryBind tile = {{COLOUR, 0, 0}, {0}, {SIDE, SIDE, 1}, kit_allocate_in(KIT_VIDEO, PAGE, NULL), 0, 0};
    submit_binding(
        (VkBindSparseInfo){.imageBindCount = 1, .pImageBinds = &(VkSparseImageMemoryBindInfo){freed.image, 1, &tile}});
    kit_image_finish(&freed);
    kit_upload(freed, 3);
    kit_destroy(tile.memory);
}

static void make_buffers(void)
{
    const VkBufferCreateFlags flags = VK_BUFFER_CREATE_SPARSE_BINDING_BIT | VK_BUFFER_CREATE_SPARSE_RESIDENCY_BIT;
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    large = KIT_CREATE(Buffer, .flags = flags, .size = LARGE, .usage = usage);
    bind_page(large, 1000, pool, take(PAGE));
    bind_page(large, 0, pool, moved_page = take(PAGE));
    large_sets[0] = set_of(large, 0);
    large_sets[1] = set_of(large, 1);
    large_sets[2] = set_of(large, 1000);
    VkDeviceSize shared = take(PAGE);
    for (VkDeviceSize i = 0; i < 2; i++) {
        twins[i] =
            KIT_CREATE(Buffer, .flags = flags | VK_BUFFER_CREATE_SPARSE_ALIASED_BIT, .size = 2 * PAGE, .usage = usage);
        bind_page(twins[i], i, pool, shared);
        twin_sets[i] = set_of(twins[i], i);
    }
    VkCommandBuffer commands = kit_start();
    vkCmdFillBuffer(commands, large, 0, PAGE, 0x204060);
    vkCmdFillBuffer(commands, large, (VkDeviceSize)1000 * PAGE, PAGE, 0x806040);
    vkCmdFillBuffer(commands, twins[0], 0, PAGE, 0x10c030);
    kit_barrier(commands);
    kit_run(commands);
}

static void setup(void)
{
    VkPhysicalDeviceFeatures has;
    vkGetPhysicalDeviceFeatures(kit.physical, &has);
    if (!has.sparseResidencyImage2D || !has.sparseResidencyBuffer || !has.sparseResidencyAliased)
        kit_skip("sparse resources");
    bound = KIT_CREATE(Semaphore, .flags = 0);
    pool = kit_allocate_in(KIT_VIDEO, (VkDeviceSize)POOL_PAGES * PAGE, NULL);
    make_images();
    make_freed_image();
    make_buffers();
    resident = kit_pipeline("resident.frag", kit.layout);
}

static void prepare(VkCommandBuffer commands, int frame)
{
    bind_tiles((frame - 1) % COLUMNS, 2, 1, NULL, 0);
    bind_tiles(frame % COLUMNS, 2, 1, pool, moved_tile);
    bind_page(large, (frame - 1) % 2, NULL, 0);
    bind_page(large, frame % 2, pool, moved_page);
    kit_stir(commands, large_sets[frame % 2]);
    kit_stir(commands, large_sets[2]);
    kit_stir(commands, twin_sets[0]);
}

static void draw(VkCommandBuffer commands, int frame)
{
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, kit.layout, 0, 1, &freed.set, 0, NULL);
    kit_push(commands, 0, 0, 0, 0);
    kit_show(commands, 0, resident, texture.set);
    kit_show_image(commands, 1, texture.set, LEVELS - 1);
    kit_show_image(commands, 2, whole.set, 0);
    kit_show_buffer(commands, 3, large_sets[frame % 2]);
    kit_show_buffer(commands, 4, large_sets[2]);
    kit_show_buffer(commands, 5, twin_sets[1]);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw)
