#include "capture/vulkan/objects/pipelines.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"

/* The arguments of the two commands are laid out alike. */
void pipelines_create(const LayerCall *call)
{
    const vkCreateGraphicsPipelines_args *args = call->args;
    frame_record_attempt(call);
    dispatch_forward(call, call->args);
    size_t size = COMMAND(call->command)->arguments.fields[3].type->size;
    objects_lock();
    for (uint32_t i = 0; i < args->createInfoCount; i++) {
        vkCreateGraphicsPipelines_args one = *args;
        one.createInfoCount = 1;
        one.pCreateInfos = (const void *)((const char *)args->pCreateInfos + i * size);
        one.pPipelines += i;
        one.result = VK_SUCCESS;
        if (*one.pPipelines)
            lifetime_describe(objects_add(call->device, CLASS_VkPipeline, HANDLE(*one.pPipelines), sizeof(LayerObject)),
                              call->command, &one, PHASE_FRAME);
    }
    objects_unlock();
}
