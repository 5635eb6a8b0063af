/* Four threads empty and fill descriptor pools of their own, for the next frame, while the main thread presents and so
 * while a capture begins and ends. Each frame has more sets than the last, so the table of handles grows meanwhile. */
// frames: 2 4
#include "tests/vulkan/kit/vulkan.h"

#include <pthread.h>

enum { THREADS = 4, SETS_A_FRAME = 20, MOST_SETS = 400 };

typedef struct Job {
    pthread_t thread;
    VkDescriptorPool pool;
    VkDescriptorSet last;
    int frame, index;
} Job;

static Job jobs[2][THREADS];
static KitBuffer buffers[THREADS + 1];
static KitImage texture;
static int started;

static void *fill_pool(void *user)
{
    Job *job = user;
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, job->pool, 1,
                                        &kit.set_layout};
    KIT_VK(vkResetDescriptorPool(kit.device, job->pool, 0));
    for (int i = 0; i < job->frame * SETS_A_FRAME && i < MOST_SETS; i++) {
        if (i % 3 == 1)
            KIT_VK(vkFreeDescriptorSets(kit.device, job->pool, 1, &job->last));
        KIT_VK(vkAllocateDescriptorSets(kit.device, &info, &job->last));
        kit_write_image(job->last, 0, 0, texture.view, KIT_READ);
        VkBuffer buffer = buffers[(i + job->index + job->frame) % (THREADS + 1)].buffer;
        kit_write_buffer(job->last, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         (VkDescriptorBufferInfo){buffer, 0, VK_WHOLE_SIZE});
    }
    return NULL;
}

static void start(int frame)
{
    started = frame;
    for (Job *job = jobs[frame % 2]; job < jobs[frame % 2] + THREADS; job++) {
        job->frame = frame;
        KIT_CHECK(pthread_create(&job->thread, NULL, fill_pool, job) == 0);
    }
}

static void join(void)
{
    for (int i = 0; i < THREADS; i++)
        KIT_CHECK(pthread_join(jobs[started % 2][i].thread, NULL) == 0);
}

static void setup(void)
{
    for (unsigned i = 0; i <= THREADS; i++)
        buffers[i] = kit_buffer(KIT_BYTES, 0, 1 + i);
    texture = kit_texture(9);
    VkDescriptorPoolSize sizes[] = {{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, MOST_SETS},
                                    {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, MOST_SETS}};
    for (int i = 0; i < 2 * THREADS; i++)
        jobs[i % 2][i / 2] = (Job){
            .index = i / 2,
            .pool = KIT_CREATE(DescriptorPool, .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                               .maxSets = MOST_SETS, .poolSizeCount = 2, .pPoolSizes = sizes),
        };
    start(1);
}

static void draw(VkCommandBuffer commands, int frame)
{
    join();
    for (int i = 0; i < THREADS; i++)
        kit_show_buffer(commands, i, jobs[frame % 2][i].last);
    start(frame + 1);
}

KIT_VULKAN_CASE(.setup = setup, .draw = draw, .finish = join)
