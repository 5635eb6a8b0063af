#include "capture/vulkan/commands/pipeline_layouts.h"

#include "capture/core/session.h"
#include "capture/vulkan/objects/lifetime.h"

#include <stdlib.h>

/* Destroyed layouts that a command buffer may still name. Those that none does are dropped when the list is full. */
static struct {
    LayerObject **layouts;
    size_t count, capacity;
} destroyed;

static bool make_room(void)
{
    size_t kept = 0;
    for (size_t i = 0; i < destroyed.count; i++) {
        LayerObject *layout = destroyed.layouts[i];
        if (recording_any_ended(layout->id, layout->destroyed_at))
            destroyed.layouts[kept++] = layout;
        else
            objects_release(layout);
    }
    destroyed.count = kept;
    LayerObject **layouts = (LayerObject **)realloc((void *)destroyed.layouts, (2 * kept + 16) * sizeof(LayerObject *));
    if (!layouts)
        return false;
    destroyed.layouts = layouts;
    destroyed.capacity = 2 * kept + 16;
    return true;
}

/* Never recorded, since a replay records its commands later than the program did. */
void pipeline_layouts_destroy(const LayerCall *call)
{
    const vkDestroyPipelineLayout_args *args = call->args;
    objects_lock();
    LayerObject *layout = objects_find(call->device, CLASS_VkPipelineLayout, HANDLE(args->pipelineLayout));
    if (layout && layout->copies == 0) {
        if (destroyed.count < destroyed.capacity || make_room()) {
            objects_retain(layout);
            destroyed.layouts[destroyed.count++] = layout;
        } else {
            session_lost_track("pipeline layouts");
        }
    }
    objects_remove(layout);
    objects_unlock();
    dispatch_forward(call, call->args);
}

LayerObject *pipeline_layouts_find(const LayerRecording *recording, uint64_t handle)
{
    LayerObject *layout = objects_find(recording->device, CLASS_VkPipelineLayout, handle);
    if (layout && (!recording->ended || layout->id <= recording->ended))
        return layout;
    for (size_t i = 0; i < destroyed.count; i++) {
        layout = destroyed.layouts[i];
        if (layout->handle == handle && layout->device == recording->device && layout->id <= recording->ended &&
            recording->ended < layout->destroyed_at)
            return layout;
    }
    return NULL;
}

LayerSetLayout *pipeline_layouts_set(const LayerObject *layout, uint32_t number)
{
    const VkPipelineLayoutCreateInfo *info =
        layout && layout->payload ? ((const vkCreatePipelineLayout_args *)layout->payload)->pCreateInfo : NULL;
    return info && number < info->setLayoutCount
               ? (LayerSetLayout *)lifetime_part(layout, HANDLE(info->pSetLayouts[number]))
               : NULL;
}
