/* The frame destroys buffers and then makes others, which the driver may give the same handles. */
// options: --frame-end submit
// picture: none
#include "tests/vulkan/kit/vulkan.h"

enum { SHORT_LIVED = 16 };

static void compute(int frame)
{
    for (int i = 0; i < SHORT_LIVED; i++)
        kit_buffer_destroy(kit_buffer(KIT_BYTES, 0, 0));
    KitBuffer words = kit_buffer(KIT_BYTES, 0, frame);
    kit_name(VK_OBJECT_TYPE_BUFFER, words.buffer, "words");
    VkCommandBuffer commands = kit_start();
    kit_stir(commands, words.set);
    kit_run(commands);
    printf("%08x\n", words.words[0]);
}

KIT_VULKAN_CASE(.frame = compute)
