#include "capture/vulkan/commands/events.h"

#include "capture/vulkan/commands/transitions.h"
#include "capture/vulkan/objects/sync.h"

typedef struct EventUse {
    VkEvent event;
    bool sets; /* else it waits, and says that the host may be the one to set it */
} EventUse;

static void add(LayerRecording *recording, VkEvent event, bool sets)
{
    EventUse *use = record_writer_extend(&recording->events, sizeof *use);
    if (use)
        *use = (EventUse){event, sets};
}

static VkPipelineStageFlags2 source_stages(const VkDependencyInfo *info)
{
    VkPipelineStageFlags2 stages = 0;
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++)
        stages |= info->pMemoryBarriers[i].srcStageMask;
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++)
        stages |= info->pBufferMemoryBarriers[i].srcStageMask;
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++)
        stages |= info->pImageMemoryBarriers[i].srcStageMask;
    return stages;
}

/* The two forms of vkCmdWaitEvents have the same first three parameters, as those of vkCmdSetEvent have two. */
void events_note_wait(LayerRecording *recording, uint32_t command, const void *args)
{
    const vkCmdWaitEvents_args *first = args;
    const vkCmdWaitEvents2_args *second = args;
    for (uint32_t i = 0; i < first->eventCount; i++) {
        VkPipelineStageFlags2 stages =
            command == CMD_vkCmdWaitEvents ? first->srcStageMask : source_stages(&second->pDependencyInfos[i]);
        if (stages & VK_PIPELINE_STAGE_HOST_BIT)
            add(recording, first->pEvents[i], false);
    }
    transitions_note(recording, command, args);
}

void events_note_set(LayerRecording *recording, uint32_t command, const void *args)
{
    (void)command;
    add(recording, ((const vkCmdSetEvent_args *)args)->event, true);
}

void events_note_submission(const LayerRecording *recording)
{
    LayerDevice *device = recording->device;
    const EventUse *uses = (const EventUse *)recording->events.bytes;
    for (size_t i = 0; i < recording->events.size / sizeof *uses; i++) {
        LayerEvent *event = objects_find(device, CLASS_VkEvent, HANDLE(uses[i].event));
        if (!event)
            continue;
        event->set_by_command |= uses[i].sets;
        sync_set_awaited(event, !event->set_by_command &&
                                    NEXT(device, vkGetEventStatus)(device->handle, uses[i].event) == VK_EVENT_RESET);
    }
}
