#include "capture/vulkan/objects/pipelines.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"

static void track(const LayerCall *call, VkPipeline pipeline, const void *args)
{
    if (pipeline)
        lifetime_describe(objects_add(call->device, CLASS_VkPipeline, HANDLE(pipeline), sizeof(LayerObject)),
                          call->command, args, PHASE_FRAME);
}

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
        track(call, *one.pPipelines, &one);
    }
    objects_unlock();
}

void pipelines_create_ray_tracing(const LayerCall *call)
{
    vkCreateRayTracingPipelinesKHR_args *args = call->args, at_once = *args;
    at_once.deferredOperation = VK_NULL_HANDLE;
    frame_record_attempt(call);
    dispatch_forward(call, &at_once);
    args->result =
        at_once.result == VK_SUCCESS && args->deferredOperation ? VK_OPERATION_NOT_DEFERRED_KHR : at_once.result;
    objects_lock();
    for (uint32_t i = 0; i < args->createInfoCount; i++) {
        vkCreateRayTracingPipelinesKHR_args one = at_once;
        one.createInfoCount = 1;
        one.pCreateInfos += i;
        one.pPipelines += i;
        one.result = VK_SUCCESS;
        track(call, *one.pPipelines, &one);
    }
    objects_unlock();
}
