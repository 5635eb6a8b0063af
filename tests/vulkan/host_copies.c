/* The host copies to images and changes their layouts, before the frame and in it, by the commands of Vulkan 1.4 or of
 * the extension. Each tile shows one image. */
// variants: core extension
// expect: vkCopyMemoryToImage(EXT)?\(
// expect: vkDeviceWaitIdle
// reject: MEMCPY|memoryRowLength|write_image|vkCopyImageToMemory
// environment: STRICT_HOLD_MS=20
#include "tests/vulkan/kit/vulkan.h"

#ifdef VK_VERSION_1_4

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

#define HOST(command) ((PFN_##command)kit_command(kit_variant("core") ? #command : #command "EXT"))
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

/* lavapipe pads rows of this many texels, so its own tiling differs from plain texels. */
enum { NARROW = 10 };

static const VkImageSubresourceLayers FIRST = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
static const VkExtent3D TILE = {KIT_TILE, KIT_TILE, 1};
static KitImage fixed, patched, previous, narrow, tiled, layered, linear, polled, polled_copy, fresh;
static VkDescriptorSet last_layer;
static KitBuffer marker;
static uint8_t *pages;

static void transition(KitImage image, VkImageLayout from, VkImageLayout to)
{
    VkHostImageLayoutTransitionInfo info = {
        VK_STRUCTURE_TYPE_HOST_IMAGE_LAYOUT_TRANSITION_INFO,
        NULL,
        image.image,
        from,
        to,
        {VK_IMAGE_ASPECT_COLOR_BIT, 0, VK_REMAINING_MIP_LEVELS, 0, VK_REMAINING_ARRAY_LAYERS}};
    KIT_VK(HOST(vkTransitionImageLayout)(kit.device, 1, &info));
}

static void copy_in(KitImage image, VkImageLayout layout, VkHostImageCopyFlags flags, VkMemoryToImageCopy region)
{
    region.sType = VK_STRUCTURE_TYPE_MEMORY_TO_IMAGE_COPY;
    VkCopyMemoryToImageInfo info = {
        VK_STRUCTURE_TYPE_COPY_MEMORY_TO_IMAGE_INFO, NULL, flags, image.image, layout, 1, &region};
    KIT_VK(HOST(vkCopyMemoryToImage)(kit.device, &info));
}

static void fill(KitImage image, unsigned seed)
{
    uint32_t texels[2 * KIT_WORDS];
    kit_pattern(texels, sizeof texels, seed);
    copy_in(image, KIT_READ, 0,
            (VkMemoryToImageCopy){.pHostPointer = texels,
                                  .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, VK_REMAINING_ARRAY_LAYERS},
                                  .imageExtent = image.info.extent});
}

static KitImage blank(VkImageCreateInfo info)
{
    info.usage |= VK_IMAGE_USAGE_HOST_TRANSFER_BIT;
    return kit_image(info);
}

static KitImage filled(VkImageCreateInfo info, unsigned seed)
{
    KitImage image = blank(info);
    transition(image, VK_IMAGE_LAYOUT_UNDEFINED, KIT_READ);
    fill(image, seed);
    return image;
}

static void setup(void)
{
    fixed = filled((VkImageCreateInfo){.format = VK_FORMAT_A1B5G5R5_UNORM_PACK16}, 1);
    patched = filled((VkImageCreateInfo){0}, 2);
    previous = filled((VkImageCreateInfo){0}, 3);
    narrow = filled((VkImageCreateInfo){.extent = {NARROW, NARROW, 1}}, 4);
    tiled = filled(narrow.info, 5);
    layered = filled((VkImageCreateInfo){.arrayLayers = 2}, 6);
    last_layer = kit_image_set(KIT_CREATE(ImageView, .image = layered.image, .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                          .format = layered.info.format,
                                          .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 1, 1}),
                               KIT_READ);
    linear = filled((VkImageCreateInfo){.tiling = VK_IMAGE_TILING_LINEAR}, 7);
    KIT_VK(vkMapMemory(kit.device, linear.memory, 0, VK_WHOLE_SIZE, 0, &(void *){NULL}));
    polled = filled((VkImageCreateInfo){.usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT}, 8);
    polled_copy = kit_texture(9);
    kit_name(VK_OBJECT_TYPE_IMAGE, patched.image, "patched");
    marker = kit_buffer_in(KIT_CACHED, 4, VK_BUFFER_USAGE_TRANSFER_DST_BIT, 1);

    size_t page = sysconf(_SC_PAGESIZE);
    pages = mmap(NULL, 4 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    KIT_CHECK(pages != MAP_FAILED && mprotect(pages + page, page, PROT_NONE) == 0);
}

/* A loop that did not put `patched` back would show its new rows in `previous`. What lies between them is unreadable.
 */
static void patch(int frame)
{
    VkImageCopy2 whole = {VK_STRUCTURE_TYPE_IMAGE_COPY_2, NULL, FIRST, {0}, FIRST, {0}, TILE};
    VkCopyImageToImageInfo info = {.sType = VK_STRUCTURE_TYPE_COPY_IMAGE_TO_IMAGE_INFO,
                                   .flags = VK_HOST_IMAGE_COPY_MEMCPY,
                                   .srcImage = patched.image,
                                   .srcImageLayout = KIT_READ,
                                   .dstImage = previous.image,
                                   .dstImageLayout = KIT_READ,
                                   .regionCount = 1,
                                   .pRegions = &whole};
    KIT_VK(HOST(vkCopyImageToImage)(kit.device, &info));

    size_t pitch = 2 * sysconf(_SC_PAGESIZE);
    kit_pattern(pages, 32, frame);
    kit_pattern(pages + pitch, 32, 10 + frame);
    transition(patched, KIT_READ, GENERAL);
    copy_in(patched, GENERAL, 0,
            (VkMemoryToImageCopy){.pHostPointer = pages,
                                  .memoryRowLength = pitch / 4,
                                  .imageSubresource = FIRST,
                                  .imageOffset = {4, 2 * (frame % 8), 0},
                                  .imageExtent = {8, 2, 1}});
    transition(patched, GENERAL, KIT_READ);
}

static void copy_in_own_tiling(int frame)
{
    static uint8_t bytes[1 << 16];
    VkSubresourceHostMemcpySize size = {.sType = VK_STRUCTURE_TYPE_SUBRESOURCE_HOST_MEMCPY_SIZE};
    HOST(vkGetImageSubresourceLayout2)
    (kit.device, narrow.image,
     &(VkImageSubresource2){VK_STRUCTURE_TYPE_IMAGE_SUBRESOURCE_2, NULL, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0}},
     &(VkSubresourceLayout2){.sType = VK_STRUCTURE_TYPE_SUBRESOURCE_LAYOUT_2, .pNext = &size});
    KIT_CHECK(size.size <= sizeof bytes);
    fill(narrow, 20 + frame);
    VkImageToMemoryCopy out = {
        VK_STRUCTURE_TYPE_IMAGE_TO_MEMORY_COPY, NULL, bytes, 0, 0, FIRST, {0}, narrow.info.extent};
    VkCopyImageToMemoryInfo info = {
        VK_STRUCTURE_TYPE_COPY_IMAGE_TO_MEMORY_INFO, NULL, VK_HOST_IMAGE_COPY_MEMCPY, narrow.image, KIT_READ, 1, &out};
    KIT_VK(HOST(vkCopyImageToMemory)(kit.device, &info));
    copy_in(tiled, KIT_READ, VK_HOST_IMAGE_COPY_MEMCPY,
            (VkMemoryToImageCopy){.pHostPointer = bytes, .imageSubresource = FIRST, .imageExtent = tiled.info.extent});
}

/* The program learns from a word that the device has read the image, and then writes over it. */
static void overwrite_after_poll(int frame)
{
    VkCommandBuffer commands = kit_start();
    kit_transition(commands, polled, KIT_READ, GENERAL);
    kit_transition(commands, polled_copy, KIT_READ, GENERAL);
    vkCmdCopyImage(commands, polled.image, GENERAL, polled_copy.image, GENERAL, 1,
                   &(VkImageCopy){FIRST, {0}, FIRST, {0}, TILE});
    kit_transition(commands, polled_copy, GENERAL, KIT_READ);
    kit_transition(commands, polled, GENERAL, KIT_READ);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, NULL, NULL, NULL);
    commands = kit_start();
    kit_barrier(commands);
    vkCmdFillBuffer(commands, marker.buffer, 0, 4, frame);
    kit_barrier(commands);
    KIT_VK(vkEndCommandBuffer(commands));
    kit_submit(commands, NULL, NULL, NULL);
    while (__atomic_load_n(marker.words, __ATOMIC_ACQUIRE) != (uint32_t)frame)
        sched_yield();
    fill(polled, 30 + frame);
}

static void *fill_fresh(void *frame)
{
    transition(fresh, VK_IMAGE_LAYOUT_UNDEFINED, KIT_READ);
    fill(fresh, 40 + *(int *)frame);
    return NULL;
}

static void draw_frame(int frame)
{
    pthread_t thread;
    fresh = blank((VkImageCreateInfo){0});
    KIT_CHECK(pthread_create(&thread, NULL, fill_fresh, &frame) == 0);
    patch(frame);
    copy_in_own_tiling(frame);
    fill(layered, 50 + frame);
    fill(linear, 60 + frame);
    KIT_CHECK(pthread_join(thread, NULL) == 0);
    overwrite_after_poll(frame);
    kit_frame(frame);
    kit_image_destroy(fresh);
}

static void draw(VkCommandBuffer commands, int frame)
{
    (void)frame;
    VkDescriptorSet sets[] = {fixed.set,  patched.set, previous.set,    tiled.set, last_layer,
                              linear.set, polled.set,  polled_copy.set, fresh.set};
    for (size_t i = 0; i < KIT_COUNT(sets); i++)
        kit_show_image(commands, (int)i, sets[i], 0);
}

int main(int argc, char **argv)
{
    VkPhysicalDeviceVulkan14Features core = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_4_FEATURES};
    VkPhysicalDeviceMaintenance5Features formats = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_5_FEATURES};
    VkPhysicalDeviceHostImageCopyFeatures copies = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_IMAGE_COPY_FEATURES,
                                                    .pNext = &formats};
    const char *const *extensions = KIT_LIST("VK_EXT_host_image_copy", "VK_KHR_maintenance5");
    bool is_core = argc > 1 && strstr(argv[1], "core");
    return kit_vulkan_main(argc, argv,
                           (KitCase){.minor = is_core ? 4 : 0,
                                     .extensions = is_core ? NULL : extensions,
                                     .features = is_core ? (void *)&core : &copies,
                                     .setup = setup,
                                     .frame = draw_frame,
                                     .draw = draw});
}

#else

int main(void)
{
    kit_skip("the headers lack Vulkan 1.4");
}

#endif
