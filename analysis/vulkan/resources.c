#include "analysis/vulkan/resources.h"

#include "analysis/reader/arguments.h"
#include "analysis/vulkan/tracker.h"

static ResourceSummary summarize(const Value *info)
{
    const Type *type = arguments_count(info) ? info->type : NULL;
    if (type == &vulkan_api.types[TYPE_VkBufferCreateInfo])
        return (ResourceSummary){.kind = "buffer", .is_buffer = true, .bytes = arguments_member(info, FIELD_size)};
    if (type != &vulkan_api.types[TYPE_VkImageCreateInfo])
        return (ResourceSummary){0};
    const Value *extent = value_member(info, FIELD_extent);
    return (ResourceSummary){
        .kind = "image",
        .format = value_member(info, FIELD_format),
        .width = arguments_member(extent, FIELD_width),
        .height = arguments_member(extent, FIELD_height),
        .layers = arguments_member(extent, FIELD_depth) * arguments_member(info, FIELD_arrayLayers),
        .levels = arguments_member(info, FIELD_mipLevels),
        .samples = arguments_member(info, FIELD_samples),
    };
}

void vulkan_resources_find(const Source *source, ResourceSummary *resources)
{
    VulkanTracker tracker;
    vulkan_tracker_init(&tracker, source, NULL);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < source->parts[part]->len; i++)
            vulkan_tracker_follow(&tracker, source_statement(source, part, i));
    }
    for (guint i = 0; i < source->objects->len; i++)
        resources[i] = summarize(vulkan_tracker_info(&tracker, source->objects->pdata[i]));
    vulkan_tracker_finish(&tracker);
}
