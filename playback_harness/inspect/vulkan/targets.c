#include "inspect/vulkan/targets.h"

#include "inspect/api.h"
#include "inspect/vulkan/features.h"
#include "inspect/vulkan/local_reads.h"
#include "inspect/vulkan/passes.h"
#include "inspect/vulkan/programs.h"
#include "inspect/vulkan/storage.h"

#include <string.h>

typedef struct {
    size_t target; /* HARNESS_MOST_TARGETS for a surface that is none */
    const HarnessVkImage *image;
    VkRect2D area;
} Region;

static struct {
    const char *call; /* null once it is claimed */
    HarnessWrites kind;
    bool listed;
    size_t count, region_count;
} event;
static HarnessVkSurface surfaces[HARNESS_MOST_TARGETS];
static Region *regions;
static size_t region_room;

bool harness_api_is_event(const char *call, void *stream)
{
    recordings_set_current(stream);
    memset(&event, 0, sizeof event);
    event.call = call;
    event.kind = harness_actions_writes(call);
    return true;
}

bool harness_api_arrives_later(void)
{
    return event.kind == HARNESS_WRITES_ARGUMENT;
}

HarnessWrites targets_kind(void)
{
    return event.kind;
}

bool targets_claim(VkCommandBuffer commands, const char *call)
{
    bool own = harness_watching && event.call && commands == recordings_commands(recordings_current()) &&
               !strcmp(event.call, call);
    event.call = own ? NULL : event.call;
    return own;
}

static void add_region(size_t target, const HarnessVkImage *image, VkRect2D area)
{
    if (event.region_count == region_room) {
        region_room = 2 * region_room + 64;
        regions = harness_resize(regions, region_room * sizeof *regions);
    }
    regions[event.region_count++] = (Region){target, image, area};
}

void targets_add_region(HarnessVkSurface surface, VkRect2D area)
{
    if (!surface.image)
        return;
    size_t i = 0;
    while (i < event.count && (surfaces[i].image != surface.image || surfaces[i].aspect != surface.aspect ||
                               surfaces[i].level != surface.level || surfaces[i].layer != surface.layer))
        i++;
    if (i == event.count && i < HARNESS_MOST_TARGETS)
        surfaces[event.count++] = surface;
    add_region(i, surface.image, area);
}

static void add_other_write(const HarnessVkImage *image)
{
    if (image)
        add_region(HARNESS_MOST_TARGETS, image, (VkRect2D){0});
}

static void add_storage(VkImageView view)
{
    uint32_t layers;
    HarnessVkSurface surface = surfaces_of_view(view, VK_IMAGE_ASPECT_COLOR_BIT, &layers);
    bool draws = recordings_current()->pass.kind != OUTSIDE_PASS;
    if (!draws)
        targets_add_region(surface, (VkRect2D){0});
    if (draws || layers > 1)
        add_other_write(surface.image);
}

static void add_storage_at(HarnessBindPoint point)
{
    HarnessStores stores = programs_bound(recordings_current(), point).stores;
    /* Generated commands may bind other shaders. */
    if (event.kind == HARNESS_WRITES_EITHER)
        memset(stores.images, 0xff, sizeof stores.images);
    storage_visit(recordings_current(), point, &stores, add_storage);
}

static void add_attachments(const HarnessOpenPass *pass)
{
    for (size_t i = 0; i < COUNT_OF(pass->attachments); i++) {
        uint32_t layers;
        if (!pass->attachments[i].imageView || !local_reads_is_output(pass, i))
            continue;
        HarnessVkSurface surface = surfaces_of_view(pass->attachments[i].imageView, passes_aspect(i), &layers);
        surface.layer += pass->rendering.viewMask ? (uint32_t)__builtin_ctz(pass->rendering.viewMask) : 0;
        targets_add_region(surface, pass->rendering.renderArea);
        if (passes_is_layered(pass))
            add_other_write(surface.image);
    }
}

static void list_targets(void)
{
    if (event.listed || event.kind == HARNESS_WRITES_ARGUMENT || event.kind == HARNESS_WRITES_NO_IMAGE)
        return;
    event.listed = true;
    if (recordings_current()->pass.kind != OUTSIDE_PASS) {
        add_attachments(&recordings_current()->pass);
        add_storage_at(POINT_GRAPHICS);
        return;
    }
    if (event.kind != HARNESS_WRITES_RAY_STORAGE)
        add_storage_at(POINT_COMPUTE);
    if (event.kind != HARNESS_WRITES_STORAGE)
        add_storage_at(POINT_RAYS);
}

static bool has_other_write(const HarnessVkImage *image)
{
    for (const Region *it = regions; it < regions + event.region_count; it++)
        if (it->target == HARNESS_MOST_TARGETS && it->image == image)
            return true;
    return false;
}

size_t harness_api_targets(HarnessTarget targets[HARNESS_MOST_TARGETS])
{
    size_t count = 0;
    list_targets();
    for (VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT; aspect <= VK_IMAGE_ASPECT_STENCIL_BIT; aspect <<= 1)
        for (size_t i = 0; i < event.count; i++)
            if (surfaces[i].aspect == aspect) {
                targets[count] = surfaces_target(surfaces[i]);
                targets[count++].layered = has_other_write(surfaces[i].image);
            }
    return count;
}

HarnessOutcome targets_outcome_at(int x, int y)
{
    uint64_t has_pixel = 0, written = 0;
    for (const Region *it = regions; it < regions + event.region_count; it++) {
        if (it->target == HARNESS_MOST_TARGETS)
            continue;
        VkExtent3D size = resources_image_extent(it->image, surfaces[it->target].level);
        has_pixel |= (uint64_t)((uint32_t)x < size.width && (uint32_t)y < size.height) << it->target;
        written |= (uint64_t)((uint32_t)(x - it->area.offset.x) < it->area.extent.width &&
                              (uint32_t)(y - it->area.offset.y) < it->area.extent.height)
                   << it->target;
    }
    return !written ? HARNESS_MISSED : written == has_pixel ? HARNESS_WRITTEN : HARNESS_UNKNOWN;
}

void harness_api_end_event(void)
{
    if (!features_for_looks())
        return;
    list_targets();
    for (const Region *it = regions; it < regions + event.region_count; it++) {
        if (it->target == HARNESS_MOST_TARGETS)
            surfaces_disturb(it->image, HARNESS_BY_OTHER);
        else
            surfaces_disturb_aliases(it->image);
    }
}
