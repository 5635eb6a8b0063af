/* What engines do besides drawing. The variant names a row of SHAPES, and CROWD is how often it is done in a frame.
 * There are more objects than the kit can keep, so the program ends without destroying them. */
#include "tests/benchmark/meter.h"
#include "tests/vulkan/kit/vulkan.h"

#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, RING_BYTES = 256 << 20, SLOT_BYTES = 4096, OBJECTS_A_PIPELINE = 50 };

static KitImage texture;
static KitBuffer target;

static VkImageView create_view(VkImage image)
{
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                  .format = texture.info.format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    VkImageView view;
    KIT_VK(vkCreateImageView(kit.device, &info, NULL, &view));
    return view;
}

static VkBuffer create_buffer(void)
{
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = KIT_BYTES,
                               .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT};
    VkBuffer buffer;
    KIT_VK(vkCreateBuffer(kit.device, &info, NULL, &buffer));
    return buffer;
}

static VkDescriptorPool create_pool(void)
{
    uint32_t sets = (uint32_t)meter_crowd();
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, sets},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets}};
    return KIT_CREATE(DescriptorPool, .maxSets = sets, .poolSizeCount = KIT_COUNT(sizes), .pPoolSizes = sizes);
}

static VkDescriptorSet allocate_set(VkDescriptorPool pool)
{
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &kit.set_layout};
    VkDescriptorSet set;
    KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &set));
    return set;
}

static void churn_views(VkCommandBuffer commands, int frame)
{
    (void)commands, (void)frame;
    for (int left = meter_crowd(); left > 0; left--)
        vkDestroyImageView(kit.device, create_view(texture.image), NULL);
}

static void churn_objects(VkCommandBuffer commands, int frame)
{
    (void)commands, (void)frame;
    for (int left = meter_crowd(); left > 0; left--) {
        VkBuffer buffer = create_buffer();
        KIT_VK(vkBindBufferMemory(kit.device, buffer, target.memory, 0));
        vkDestroyBuffer(kit.device, buffer, NULL);
        kit_destroy(KIT_CREATE(Sampler, .maxLod = 1));
        kit_destroy(KIT_CREATE(Fence, .flags = 0));
    }
}

static VkDescriptorPool pools[THREADS];

static void create_pools(void)
{
    for (int i = 0; i < THREADS; i++)
        pools[i] = create_pool();
}

static void *refill_pool(void *pool)
{
    KIT_VK(vkResetDescriptorPool(kit.device, pool, 0));
    for (int left = meter_crowd(); left > 0; left--)
        allocate_set(pool);
    meter_count_thread();
    return NULL;
}

static void refill_pools(VkCommandBuffer commands, int frame)
{
    (void)commands, (void)frame;
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        KIT_CHECK(pthread_create(&threads[i], NULL, refill_pool, pools[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void update_descriptors(VkCommandBuffer commands, int frame)
{
    (void)commands, (void)frame;
    for (int left = meter_crowd(); left > 0; left--) {
        kit_write_image(target.set, 0, 0, texture.view, KIT_READ);
        kit_write_buffer(target.set, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         (VkDescriptorBufferInfo){target.buffer, 0, KIT_BYTES});
    }
}

static void record_barriers(VkCommandBuffer commands, int frame)
{
    (void)frame;
    for (int left = meter_crowd(); left > 0; left--) {
        kit_transition(commands, texture, KIT_READ, VK_IMAGE_LAYOUT_GENERAL);
        kit_transition(commands, texture, VK_IMAGE_LAYOUT_GENERAL, KIT_READ);
    }
}

static KitBuffer ring;

static void map_ring(void)
{
    ring = kit_buffer(RING_BYTES, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 1);
}

static void submit_from_ring(VkCommandBuffer unused, int frame)
{
    (void)unused;
    for (int i = 0, count = meter_crowd(); i < count; i++) {
        VkDeviceSize offset = (VkDeviceSize)(frame * count + i) * SLOT_BYTES % RING_BYTES;
        kit_pattern((char *)ring.words + offset, KIT_BYTES, (unsigned)(frame + i));
        VkCommandBuffer commands = kit_start();
        vkCmdCopyBuffer(commands, ring.buffer, target.buffer, 1, &(VkBufferCopy){offset, 0, KIT_BYTES});
        kit_barrier(commands);
        kit_run(commands);
    }
}

static struct {
    VkBuffer buffer;
    VkDescriptorSet set;
    VkPipeline pipeline;
} * things;

/* Side by side in one allocation that stays mapped, as an allocator places them. */
static void place_buffers(void)
{
    size_t count = (size_t)meter_crowd();
    VkDeviceMemory memory = kit_allocate(count * SLOT_BYTES, NULL);
    void *mapped;
    KIT_VK(vkMapMemory(kit.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    things = calloc(count, sizeof *things);
    KIT_CHECK(things);
    for (size_t i = 0; i < count; i++) {
        kit_pattern((char *)mapped + i * SLOT_BYTES, SLOT_BYTES, (unsigned)i);
        things[i].buffer = create_buffer();
        KIT_VK(vkBindBufferMemory(kit.device, things[i].buffer, memory, i * SLOT_BYTES));
    }
}

static void read_buffers(VkCommandBuffer commands, int frame)
{
    for (int i = 0, count = meter_crowd(); i < count; i++) {
        VkDeviceSize word = (VkDeviceSize)(i + frame) % KIT_WORDS;
        vkCmdCopyBuffer(commands, things[i].buffer, target.buffer, 1, &(VkBufferCopy){0, 4 * word, 4});
        kit_barrier(commands);
    }
}

static void create_things(void)
{
    place_buffers();
    VkDescriptorPool pool = create_pool();
    VkDeviceMemory memory = kit_allocate((VkDeviceSize)meter_crowd() * SLOT_BYTES, NULL);
    VkCommandBuffer commands = kit_start();
    for (int i = 0; i < meter_crowd(); i++) {
        KitImage image = texture;
        KIT_VK(vkCreateImage(kit.device, &image.info, NULL, &image.image));
        KIT_VK(vkBindImageMemory(kit.device, image.image, memory, (VkDeviceSize)i * SLOT_BYTES));
        kit_transition(commands, image, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        VkBufferImageCopy copy = {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                  .imageExtent = image.info.extent};
        vkCmdCopyBufferToImage(commands, things[i].buffer, image.image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
        kit_transition(commands, image, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, KIT_READ);
        things[i].set = allocate_set(pool);
        kit_write_image(things[i].set, 0, 0, create_view(image.image), KIT_READ);
        things[i].pipeline = i % OBJECTS_A_PIPELINE ? things[i - 1].pipeline : kit_pipeline("image.frag", kit.layout);
    }
    kit_run(commands);
}

static void show_things(VkCommandBuffer commands, int frame)
{
    kit_push(commands, 0, 0, 0, 0);
    for (int i = 0, count = meter_crowd(); i < count; i++)
        kit_show(commands, 1 + (i + frame) % 20, things[i].pipeline, things[i].set);
}

/* `setup` and `draw` may be null. */
static const struct Shape {
    const char *name;
    void (*setup)(void);
    void (*prepare)(VkCommandBuffer commands, int frame), (*draw)(VkCommandBuffer commands, int frame);
} SHAPES[] = {
    {"views", NULL, churn_views, NULL},
    {"objects", NULL, churn_objects, NULL},
    {"sets", create_pools, refill_pools, NULL},
    {"updates", NULL, update_descriptors, NULL},
    {"barriers", NULL, record_barriers, NULL},
    {"ring", map_ring, submit_from_ring, NULL},
    {"placed", place_buffers, read_buffers, NULL},
    {"things", create_things, read_buffers, show_things},
};

static const struct Shape *shape;

static void setup(void)
{
    for (size_t i = 0; i < KIT_COUNT(SHAPES); i++)
        shape = kit_variant(SHAPES[i].name) ? &SHAPES[i] : shape;
    if (!shape)
        kit_fail("the argument must name a shape");
    texture = kit_texture(0);
    target = kit_buffer(KIT_BYTES, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    if (shape->setup)
        shape->setup();
}

static void prepare(VkCommandBuffer commands, int frame)
{
    meter_tick();
    shape->prepare(commands, frame);
}

static void draw(VkCommandBuffer commands, int frame)
{
    kit_show_buffer(commands, 0, target.set);
    if (shape->draw)
        shape->draw(commands, frame);
}

static void finish(void)
{
    meter_report();
    KIT_VK(vkDeviceWaitIdle(kit.device));
    fflush(stdout);
    _Exit(0);
}

KIT_VULKAN_CASE(.setup = setup, .prepare = prepare, .draw = draw, .finish = finish)
