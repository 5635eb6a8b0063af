/* Vulkan test programs. Most are two functions and a line:
 *
 *     KIT_VULKAN_CASE(.setup = setup, .draw = draw)
 *
 * The window is a grid of tiles, and a case shows each thing that it is about in a tile of its own, so that a wrong
 * picture says what was lost. The variant words xcb and headless choose the surface, v1_0 asks for Vulkan 1.0, and
 * second_gpu takes the second physical device.
 * Every function here ends the program if it fails, and what it makes is destroyed at the end. */
#pragma once

#include "tests/kit/kit.h"

#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { KIT_TILE = 16, KIT_MOST_IMAGES = 8 };
/* What a tile shows of a buffer. */
enum { KIT_WORDS = KIT_TILE * KIT_TILE, KIT_BYTES = KIT_WORDS * 4 };

#define KIT_VK(call) KIT_CHECK((call) == VK_SUCCESS)
#define KIT_LOAD(command) ((PFN_##command)kit_command(#command))
#define KIT_LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Zero is an Xlib window and a Vulkan 1.3 device with every core feature that the driver has. */
typedef struct KitCase {
    const char *const *layers, *const *extensions; /* KIT_LISTs; the test is skipped if the device lacks an extension */
    void *features;                                /* a chain, which the driver fills in and is then given */
    bool headless, depth;                          /* depth: kit.pass has a depth buffer */
    uint32_t minor;                                /* of the version, if it is above 1.3; the test may be skipped */
    const char *const *instance_extensions;
    const void *swapchain_chain;
    VkSwapchainCreateFlagsKHR swapchain_flags;
    int frames;
    const char *surface_extension; /* for another window system than X11, with this: */
    VkSurfaceKHR (*open_surface)(void);
    void (*probe)(void); /* before there is an instance */
    void (*setup)(void);
    /* Frames count from 1. The kit calls these two while it records one: before kit.pass, and within it. */
    void (*prepare)(VkCommandBuffer commands, int frame);
    void (*draw)(VkCommandBuffer commands, int frame);
    void (*frame)(int frame); /* in place of kit_frame() */
    void (*finish)(void);
} KitCase;

#define KIT_VULKAN_CASE(...)                                                                                           \
    int main(int argc, char **argv)                                                                                    \
    {                                                                                                                  \
        return kit_vulkan_main(argc, argv, (KitCase){__VA_ARGS__});                                                    \
    }

/* `set` has a storage buffer at binding 1. */
typedef struct KitBuffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    uint32_t *words; /* mapped, but for KIT_VIDEO */
    VkDescriptorSet set;
} KitBuffer;

/* `view` has every level and layer, and no stencil beside depth. `set` has it at binding 0, as KIT_READ. */
typedef struct KitImage {
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkDescriptorSet set;
    VkImageCreateInfo info;
} KitImage;

#define KIT_READ VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL
#define KIT_SCREEN_FORMAT VK_FORMAT_B8G8R8A8_UNORM

typedef struct KitWindow {
    Window x11; /* 0 if headless */
    VkSurfaceKHR surface;
    VkSwapchainKHR swapchain;
    VkExtent2D size;
    uint32_t image_count, index; /* index: of the image acquired last */
    VkImage images[KIT_MOST_IMAGES];
    VkImageView views[KIT_MOST_IMAGES];
    VkFramebuffer framebuffers[KIT_MOST_IMAGES];
    KitImage depth;
    VkSemaphore acquired, drawn;
    const void *present_chain;
} KitWindow;

/* The family that can do least beyond that. On a driver with one family, all three are the same. */
typedef enum KitFamily { KIT_GRAPHICS, KIT_COMPUTE, KIT_TRANSFER, KIT_FAMILIES } KitFamily;

typedef struct KitQueue {
    VkQueue queue;
    uint32_t family; /* the driver's index */
    VkCommandPool pool;
} KitQueue;

/* A driver that lacks the kind gives its nearest. */
typedef enum KitMemory {
    KIT_MAPPED_VIDEO, /* suits every resource; not cached */
    KIT_VIDEO,        /* cannot be mapped */
    KIT_UNCACHED,
    KIT_CACHED,
    KIT_NOT_COHERENT,
} KitMemory;

typedef struct KitVulkan {
    KitCase options;
    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue, other_queue; /* the same, unless the driver's first family has two */
    VkCommandPool pool;
    KitQueue queues[KIT_FAMILIES];
    VkDescriptorPool descriptor_pool;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout; /* that set, and a vec4 of push constants for all stages */
    VkSampler sampler;       /* unfiltered */
    VkRenderPass pass;       /* clears a window's image, and leaves it ready to present */
    KitWindow window;
} KitVulkan;

extern KitVulkan kit;

int kit_vulkan_main(int argc, char **argv, KitCase options);
/* Destroys all that the kit keeps, for a program that does not return to kit_vulkan_main(). */
void kit_close(void);
PFN_vkVoidFunction kit_command(const char *name);

/* Objects: KIT_CREATE(Fence, .flags = VK_FENCE_CREATE_SIGNALED_BIT) */

#define KIT_CREATE(Type, ...)                                                                                          \
    ((Vk##Type)kit_create((KitCreator)vkCreate##Type, (KitDestroyer)vkDestroy##Type,                                   \
                          &(Vk##Type##CreateInfo){.sType = KIT_TYPE_##Type, __VA_ARGS__}))
#define KIT_TYPE_Buffer VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO
#define KIT_TYPE_BufferView VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO
#define KIT_TYPE_CommandPool VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO
#define KIT_TYPE_DescriptorPool VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO
#define KIT_TYPE_DescriptorSetLayout VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO
#define KIT_TYPE_DescriptorUpdateTemplate VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO
#define KIT_TYPE_Event VK_STRUCTURE_TYPE_EVENT_CREATE_INFO
#define KIT_TYPE_Fence VK_STRUCTURE_TYPE_FENCE_CREATE_INFO
#define KIT_TYPE_Framebuffer VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO
#define KIT_TYPE_ImageView VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO
#define KIT_TYPE_PipelineCache VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO
#define KIT_TYPE_PipelineLayout VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO
#define KIT_TYPE_QueryPool VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO
#define KIT_TYPE_RenderPass VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO
#define KIT_TYPE_Sampler VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO
#define KIT_TYPE_Semaphore VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO
#define KIT_TYPE_ShaderModule VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO

typedef VkResult (*KitCreator)(VkDevice device, const void *info, const VkAllocationCallbacks *allocator, void *made);
typedef void (*KitDestroyer)(VkDevice device, void *handle, const VkAllocationCallbacks *allocator);

/* These three are for the main thread. kit_keep() adopts an object that was made some other way. */
void *kit_create(KitCreator create, KitDestroyer destroy, const void *info);
void *kit_keep(KitDestroyer destroy, void *handle);
void kit_destroy(void *handle);
void kit_name(VkObjectType type, void *handle, const char *name);
VkSemaphore kit_timeline(uint64_t value);

/* Commands */

VkCommandBuffer kit_allocate_commands(VkCommandPool pool, VkCommandBufferLevel level);
void kit_begin(VkCommandBuffer commands);
/* For a secondary command buffer within kit.pass. */
void kit_begin_secondary(VkCommandBuffer commands);
/* Submits an ended command buffer, or none. Any of the others may be null too. */
void kit_submit(VkCommandBuffer commands, VkSemaphore wait, VkSemaphore signal, VkFence fence);
/* A new command buffer, begun; kit_run() ends it, submits it, waits, and frees it. */
VkCommandBuffer kit_start(void);
void kit_run(VkCommandBuffer commands);
/* The same three, on another family's queue. */
void kit_submit_on(KitFamily family, VkCommandBuffer commands, VkSemaphore wait, VkSemaphore signal, VkFence fence);
VkCommandBuffer kit_start_on(KitFamily family);
void kit_run_on(KitFamily family, VkCommandBuffer commands);
/* Everything before, against everything after and the host. */
void kit_barrier(VkCommandBuffer commands);
void kit_transition(VkCommandBuffer commands, KitImage image, VkImageLayout from, VkImageLayout to);
void kit_transition_range(VkCommandBuffer commands, VkImage image, VkImageSubresourceRange range, VkImageLayout from,
                          VkImageLayout to);
/* One half of a transfer of ownership. Record it for the giver and then for the taker; `half` says which. */
void kit_hand_over(VkCommandBuffer commands, KitFamily half, KitImage image, VkImageLayout from, VkImageLayout to,
                   KitFamily giver, KitFamily taker);
void kit_hand_over_buffer(VkCommandBuffer commands, VkBuffer buffer, KitFamily giver, KitFamily taker);

/* Windows and frames */

void kit_window_open(KitWindow *window, int width, int height);
/* Makes a new swapchain, retiring and destroying the old one. */
void kit_window_resize(KitWindow *window, int width, int height);
void kit_window_close(KitWindow *window);
/* Signals window->acquired. */
void kit_acquire(KitWindow *window);
void kit_begin_screen(VkCommandBuffer commands, const KitWindow *window, VkSubpassContents contents);
/* Calls the case's prepare() and draw(), for kit.window. */
void kit_record(VkCommandBuffer commands, int frame);
/* Waits on window->drawn, and saves the picture under the number of this present among all the program's. */
void kit_present(KitWindow *window);
/* Acquires, records, submits, waits and presents. */
void kit_frame(int frame);

/* Buffers and images */

/* `next` extends the VkMemoryAllocateInfo. Without a kind, memory is KIT_MAPPED_VIDEO. */
VkDeviceMemory kit_allocate(VkDeviceSize size, const void *next);
VkDeviceMemory kit_allocate_in(KitMemory kind, VkDeviceSize size, const void *next);
/* A storage buffer too, whatever its other usage. It is filled with kit_pattern(), and flushed. One in KIT_VIDEO is
 * filled by a copy, on the graphics queue. */
KitBuffer kit_buffer(VkDeviceSize size, VkBufferUsageFlags usage, unsigned seed);
KitBuffer kit_buffer_in(KitMemory kind, VkDeviceSize size, VkBufferUsageFlags usage, unsigned seed);
/* All of some mapped memory. */
void kit_flush(VkDeviceMemory memory);
void kit_invalidate(VkDeviceMemory memory);
void kit_buffer_destroy(KitBuffer buffer);
VkDeviceAddress kit_address(VkBuffer buffer, VkDeviceSize offset);
/* Fields left zero give a 2D RGBA8 image of one tile, which is sampled too, whatever its other usage. Its memory is
 * KIT_VIDEO, unless it is linear. */
KitImage kit_image(VkImageCreateInfo info);
/* The two halves of that, for a case that binds the memory itself. */
KitImage kit_image_unbound(VkImageCreateInfo info);
void kit_image_finish(KitImage *image);
void kit_image_destroy(KitImage image);
/* Fills every level and layer of a colour image with kit_pattern(), and leaves it as KIT_READ. */
void kit_upload(KitImage image, unsigned seed);
/* A default image, so filled. */
KitImage kit_texture(unsigned seed);
/* A default image in VK_IMAGE_LAYOUT_GENERAL. `storage` gets a set of kit_storage_layout(), with it at binding 0. */
KitImage kit_storage_image(VkDescriptorSet *storage);
VkDescriptorSetLayout kit_storage_layout(void);
VkImageAspectFlags kit_aspects(VkFormat format);
VkDescriptorSet kit_allocate_set(VkDescriptorSetLayout layout);
VkDescriptorSet kit_buffer_set(VkBuffer buffer);
VkDescriptorSet kit_image_set(VkImageView view, VkImageLayout layout);
void kit_write_image(VkDescriptorSet set, uint32_t binding, uint32_t element, VkImageView view, VkImageLayout layout);
void kit_write_buffer(VkDescriptorSet set, uint32_t binding, VkDescriptorType type, VkDescriptorBufferInfo buffer);

/* Pipelines and drawing. Shaders go by their file names in tests/vulkan/shaders/. */

/* `info` points at the other members, so this is edited in place and never copied. */
typedef struct KitPipeline {
    VkGraphicsPipelineCreateInfo info;
    VkPipelineShaderStageCreateInfo stages[2];
    VkPipelineVertexInputStateCreateInfo input;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineViewportStateCreateInfo viewport;
    VkPipelineRasterizationStateCreateInfo raster;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineDepthStencilStateCreateInfo depth;
    VkPipelineColorBlendAttachmentState attachment;
    VkPipelineColorBlendStateCreateInfo blend;
    VkDynamicState dynamic_states[24];
    VkPipelineDynamicStateCreateInfo dynamic;
} KitPipeline;

VkPipelineShaderStageCreateInfo kit_stage(VkShaderStageFlagBits stage, const char *name);
/* For kit.pass and kit.layout, with a dynamic viewport and scissor. points.vert gets a vec2 from vertex buffer 0. */
void kit_pipeline_init(KitPipeline *pipeline, const char *vertex, const char *fragment);
VkPipeline kit_pipeline_create(const KitPipeline *pipeline);
/* Those two, for cover.vert. */
VkPipeline kit_pipeline(const char *fragment, VkPipelineLayout layout);
VkPipeline kit_compute_pipeline(const char *shader, VkPipelineLayout layout);
VkPipelineLayout kit_pipeline_layout(VkDescriptorSetLayout set_layout);
/* One subpass, which draws to attachment 0 and has attachment 1, if there are two, for depth. */
VkRenderPass kit_render_pass(uint32_t count, const VkAttachmentDescription *attachments, const void *next);

/* Sets the viewport and scissor. Tiles count from 0, in rows of six. */
void kit_tile(VkCommandBuffer commands, int tile);
void kit_push(VkCommandBuffer commands, float x, float y, float z, float w);
/* Draws over a tile. The set is of kit.set_layout, or null to leave what is bound. */
void kit_show(VkCommandBuffer commands, int tile, VkPipeline pipeline, VkDescriptorSet set);
void kit_show_buffer(VkCommandBuffer commands, int tile, VkDescriptorSet set);
void kit_show_image(VkCommandBuffer commands, int tile, VkDescriptorSet set, int level);
/* A gradient in a colour that differs with the seed. */
void kit_show_colour(VkCommandBuffer commands, int tile, unsigned seed);
/* A compute shader changes each of KIT_WORDS words to a value that depends on what it was. A barrier follows. */
void kit_stir(VkCommandBuffer commands, VkDescriptorSet set);
/* The binding part of that. The shader has 64 words to a group. */
void kit_bind_stir(VkCommandBuffer commands, VkDescriptorSet set);
/* A compute shader copies an even number of words from one set's buffer to another's. A barrier follows. */
void kit_gather(VkCommandBuffer commands, VkDescriptorSet source, VkDescriptorSet target, uint32_t words);
