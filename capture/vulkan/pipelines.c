/* Pipelines, and the layouts that command buffers may outlive. */
#include "capture/vulkan/passes.h"

#include "capture/vulkan/frame.h"

#include <stdlib.h>

/* Destroyed layouts that a command buffer may still name. Finding out which is left until there are enough. */
static struct {
    Object **layouts;
    size_t count, capacity;
} departed;

/* Each pipeline gets a call of its own. The arguments of the two commands are laid out alike. */
void pipelines_create(const Invocation *call)
{
    const vkCreateGraphicsPipelines_args *args = call->args;
    frame_record_attempt(call);
    invocation_forward(call, call->args);
    size_t size = COMMAND(call->command)->arguments.fields[3].type->size;
    objects_lock();
    for (uint32_t i = 0; i < args->createInfoCount; i++) {
        vkCreateGraphicsPipelines_args one = *args;
        one.createInfoCount = 1;
        one.pCreateInfos = (const void *)((const char *)args->pCreateInfos + i * size);
        one.pPipelines += i;
        one.result = VK_SUCCESS;
        if (*one.pPipelines)
            objects_describe(objects_add(call->device, CLASS_VkPipeline, HANDLE(*one.pPipelines), sizeof(Object)),
                             call->command, &one, PHASE_FRAME);
    }
    objects_unlock();
}

static bool make_room(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < departed.count; i++) {
        Object *layout = departed.layouts[i];
        if (recording_any_ended(layout->id, layout->died))
            departed.layouts[kept++] = layout;
        else
            objects_release(layout);
    }
    departed.count = kept;
    Object **layouts = (Object **)realloc((void *)departed.layouts, (2 * kept + 16) * sizeof(Object *));
    if (!layouts)
        return false;
    departed.layouts = layouts;
    departed.capacity = 2 * kept + 16;
    return true;
}

/* Never recorded, since a replay records its commands later than the program did. */
void pipelines_destroy_layout(const Invocation *call)
{
    const vkDestroyPipelineLayout_args *args = call->args;
    objects_lock();
    Object *layout = objects_find(call->device, CLASS_VkPipelineLayout, HANDLE(args->pipelineLayout));
    if (layout && layout->copies == 0) {
        if (departed.count < departed.capacity || make_room()) {
            objects_retain(layout);
            departed.layouts[departed.count++] = layout;
        } else {
            session_lost_track("pipeline layouts");
        }
    }
    objects_remove(layout);
    objects_unlock();
    invocation_forward(call, call->args);
}

Object *pipelines_find_layout(const Recording *recording, uint64_t handle)
{
    Object *layout = objects_find(recording->device, CLASS_VkPipelineLayout, handle);
    if (layout && (!recording->ended || layout->id <= recording->ended))
        return layout;
    for (size_t i = 0; i < departed.count; i++) {
        layout = departed.layouts[i];
        if (layout->handle == handle && layout->device == recording->device && layout->id <= recording->ended &&
            recording->ended < layout->died)
            return layout;
    }
    return NULL;
}
