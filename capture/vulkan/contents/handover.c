#include "capture/vulkan/contents/handover.h"

static const char *run_on(uint32_t family, const LayerResource *resource, const Barrier *barrier)
{
    LayerDevice *device = resource->object.device;
    Staging staging;
    const char *failure = transfer_begin_on(queues_of_family(device, family), 0, &staging);
    if (failure)
        return failure;
    transfer_resource_barrier(resource, barrier);
    return transfer_end(device);
}

static Barrier reversed(Barrier barrier)
{
    return (Barrier){barrier.range, barrier.offset,    barrier.size,       barrier.to,
                     barrier.from,  barrier.to_family, barrier.from_family};
}

/* What went to another process or API comes back, and goes out again, in the layout that it was given. */
static Barrier without_transition(Barrier release)
{
    release.from = release.to;
    return release;
}

static bool can_repeat(const Barrier *release)
{
    return release->from == release->to || image_layout_holds_texels(release->from);
}

static const char *acquire(const LayerResource *resource, const Barrier *release)
{
    if (!ownership_is_external(release->to_family))
        return run_on(release->to_family, resource, release);
    Barrier inward = reversed(without_transition(*release));
    return run_on(release->from_family, resource, &inward);
}

static void release_again(const LayerResource *resource, const Barrier *release)
{
    Barrier back = reversed(*release), outward = without_transition(*release);
    if (ownership_is_external(release->to_family))
        run_on(release->from_family, resource, &outward);
    else if (!run_on(release->to_family, resource, &back) && !run_on(release->from_family, resource, &back))
        run_on(release->from_family, resource, release);
}

/* `part` is null for all of an image. */
static const char *settle_releases(LayerResource *resource, const Barrier *part, bool back)
{
    const char *failure = NULL;
    EACH_TWIN (twin, resource) {
        for (size_t i = 0; i < twin->ownership.release_count; i++) {
            const Barrier *release = &twin->ownership.releases[i];
            if (!can_repeat(release) || (part && !ownership_overlaps(release, part)))
                continue;
            if (back)
                release_again(twin, release);
            else
                failure = failure ? failure : acquire(twin, release);
        }
    }
    return failure;
}

const char *handover_borrow_buffer(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size)
{
    return settle_releases(buffer, &(Barrier){.offset = offset, .size = size}, false);
}

void handover_return_buffer(LayerResource *buffer, VkDeviceSize offset, VkDeviceSize size)
{
    settle_releases(buffer, &(Barrier){.offset = offset, .size = size}, true);
}

/* A bit for each family that owns texels of the image. */
static uint64_t owners_of(const LayerImage *image)
{
    uint64_t owners = 0;
    for (const Subresource *it = image->subresources; it < image->subresources + image_subresource_count(image); it++)
        owners |= image_is_readable(it) && it->family < MOST_FAMILIES ? UINT64_C(1) << it->family : 0;
    return owners;
}

/* Runs, on one of the two families, its half of the transfer of all that `owner` has. */
static const char *run_half(LayerImage *image, uint32_t owner, uint32_t from, uint32_t to, bool releases)
{
    LayerDevice *device = image->resource.object.device;
    Staging staging;
    const char *failure = transfer_begin_on(queues_of_family(device, releases ? from : to), 0, &staging);
    if (failure)
        return failure;
    EACH_SUBRESOURCE (it, image, image_whole_range(image)) {
        VkImageLayout layout = it.state->layout;
        Barrier barrier = {image_barrier_range(image, &it), 0, 0, layout, layout, from, to};
        if (barrier.range.aspectMask && image_is_readable(it.state) && it.state->family == owner)
            transfer_resource_barrier(&image->resource, &barrier);
    }
    return transfer_end(device);
}

static const char *move_others(LayerImage *image, uint32_t reader, bool back)
{
    const char *failure = NULL;
    uint64_t others = image->resource.ownership.concurrent ? 0 : owners_of(image) & ~(UINT64_C(1) << reader);
    for (; others && !failure; others &= others - 1) {
        uint32_t owner = (uint32_t)__builtin_ctzll(others), from = back ? reader : owner, to = back ? owner : reader;
        failure = run_half(image, owner, from, to, true);
        failure = failure ? failure : run_half(image, owner, from, to, false);
    }
    return failure;
}

const char *handover_borrow_image(LayerImage *image, VkQueueFlags needs, LayerQueue **reader)
{
    LayerDevice *device = image->resource.object.device;
    *reader = NULL;
    for (uint64_t owners = owners_of(image); owners && !*reader; owners &= owners - 1) {
        LayerQueue *queue = queues_of_family(device, (uint32_t)__builtin_ctzll(owners));
        *reader = queue && (queue->abilities & needs) == needs ? queue : NULL;
    }
    if (!*reader && device->queue && (device->queue->abilities & needs) == needs)
        *reader = device->queue;
    if (!*reader)
        return "the program has no queue that can read it";
    const char *failure = settle_releases(&image->resource, NULL, false);
    return failure ? failure : move_others(image, (*reader)->family, false);
}

void handover_return_image(LayerImage *image, const LayerQueue *reader)
{
    if (reader && !move_others(image, reader->family, true))
        settle_releases(&image->resource, NULL, true);
}
