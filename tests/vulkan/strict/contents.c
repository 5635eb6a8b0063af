#include "tests/vulkan/strict/contents.h"

#define EACH_ASPECT(aspect, mask)                                                                                      \
    for (VkImageAspectFlags aspect = VK_IMAGE_ASPECT_COLOR_BIT; (aspect) <= VK_IMAGE_ASPECT_STENCIL_BIT;               \
         (aspect) <<= 1)                                                                                               \
        if ((mask) & (aspect))

/* The uses so far, and the last with which each family ran shaders. */
static uint64_t uses, shaders_ran[FAMILY_COUNT];

/* One name for the layouts that mean the same to this aspect. */
static VkImageLayout plain_layout(VkImageLayout layout, VkImageAspectFlags aspect)
{
    const VkImageLayout drawn = VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL, read = VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
    switch (layout) {
    case VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_OPTIMAL:
    case VK_IMAGE_LAYOUT_STENCIL_ATTACHMENT_OPTIMAL:
        return drawn;
    case VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_OPTIMAL:
    case VK_IMAGE_LAYOUT_STENCIL_READ_ONLY_OPTIMAL:
        return read;
    case VK_IMAGE_LAYOUT_DEPTH_ATTACHMENT_STENCIL_READ_ONLY_OPTIMAL:
        return aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? drawn : read;
    case VK_IMAGE_LAYOUT_DEPTH_READ_ONLY_STENCIL_ATTACHMENT_OPTIMAL:
        return aspect == VK_IMAGE_ASPECT_DEPTH_BIT ? read : drawn;
    default:
        return layout;
    }
}

static bool overlaps(VkDeviceSize offset, VkDeviceSize size, VkDeviceSize other_offset, VkDeviceSize other_size)
{
    return size && other_size && offset < other_offset + other_size && other_offset < offset + size;
}

static void kill_image(Slot *slot, const Image *image)
{
    if (!image->state || !image->state->live || image->info.tiling != VK_IMAGE_TILING_OPTIMAL)
        return;
    image->state->live = false;
    for (size_t i = 0; i < image->state->count; i++)
        image->state->subresources[i] = (Subresource){LAYOUT_DEAD, .owner = {NO_FAMILY, NO_FAMILY, 0}};
    /* Without hidden memory, the alias's own bytes take the place of the texels. */
    for (uint32_t level = 0; image->hidden_memory && level < image->info.mipLevels; level++)
        for (uint32_t layer = 0; layer < image->info.arrayLayers; layer++)
            EACH_ASPECT (aspect, image->aspects)
                poison_subresource(slot, image, aspect, level, layer);
}

/* The resource writes these bytes of its memory. Returns whether a resource that really lies in them overlaps them. */
static bool kill_aliases(Slot *slot, const Resource *writer, VkDeviceSize offset, VkDeviceSize size)
{
    const ImageState *own = writer->is_image ? ((const Image *)writer)->state : NULL;
    bool shared = false;
    for (Resource *other = writer->memory ? writer->memory->resources : NULL; other; other = other->next) {
        if (other == writer || !overlaps(offset, size, other->offset, other->size))
            continue;
        const Image *image = other->is_image ? (Image *)other : NULL;
        shared |= !image || !image->hidden_memory;
        if (!image)
            ((Buffer *)other)->owned_size = 0;
        else if (image->state != own)
            kill_image(slot, image);
    }
    return shared;
}

static void write_image(Slot *slot, Image *image)
{
    const Resource *resource = &image->resource;
    image->state->live = true;
    bool shared = kill_aliases(slot, resource, resource->offset, resource->size);
    if (image->hidden_memory && resource->memory && (shared || !image->bytes_poisoned)) {
        poison_bytes(slot, resource->memory, resource->offset, resource->size);
        image->bytes_poisoned = true;
    }
}

static bool hands_over(const Use *use, const Resource *resource)
{
    return (use->kind == USE_IMAGE_BARRIER || use->kind == USE_BUFFER_BARRIER) && use->giver != use->taker &&
           use->giver != NO_FAMILY && use->taker != NO_FAMILY &&
           (resource->exclusive || use->giver >= FAMILY_COUNT || use->taker >= FAMILY_COUNT);
}

/* Makes the family the owner, or has it release. Returns whether the contents survive that. */
static bool take(Ownership *owner, const Use *use, const Resource *resource, uint32_t family)
{
    bool acquires = hands_over(use, resource) && use->taker == family;
    bool releases = hands_over(use, resource) && !acquires;
    bool rewritten = resource->shaders_write && shaders_ran[family] > owner->since;
    bool kept = owner->family == NO_FAMILY;
    if (acquires)
        kept |= use->giver >= FAMILY_COUNT || (owner->family == use->giver && owner->released_to == family);
    else
        kept |= rewritten || (owner->family == family && owner->released_to == NO_FAMILY);
    if (!resource->exclusive || (releases && use->taker >= FAMILY_COUNT))
        *owner = (Ownership){NO_FAMILY, NO_FAMILY, uses};
    else
        *owner = (Ownership){family, releases ? use->taker : NO_FAMILY, uses};
    return kept;
}

typedef enum Fault { FAULT_NONE, FAULT_LOCATIONS, FAULT_FAMILY, FAULT_LAYOUT, FAULT_ALIAS } Fault;

/* Each transition must name the sample locations with which the depth was last drawn, so all until it is next drawn
 * must name the same. */
static bool keeps_locations(Subresource *it, const Use *use, bool discards)
{
    if (use->is_attachment || use->kind == USE_IMAGE_WRITE || discards) {
        it->is_drawn = use->is_attachment;
        it->locations = 0;
        return true;
    }
    if (!it->is_drawn || use->kind != USE_IMAGE_BARRIER || use->from == use->to)
        return true;
    it->locations = it->locations ? it->locations : use->locations;
    return it->locations == use->locations;
}

static Fault use_subresource(const Use *use, const Image *image, VkImageSubresource which, uint32_t family)
{
    Subresource *it = resources_subresource(image, which.aspectMask, which.mipLevel, which.arrayLayer);
    VkImageLayout from = plain_layout(use->from, which.aspectMask), to = plain_layout(use->to, which.aspectMask);
    bool barrier = use->kind == USE_IMAGE_BARRIER, transition = barrier && use->from != use->to;
    bool transfer = hands_over(use, &image->resource), acquires = transfer && use->taker == family;
    bool discards = transition && from == VK_IMAGE_LAYOUT_UNDEFINED;
    /* The two halves of a transfer name one transition, which the release has made. */
    VkImageLayout wanted = acquires && it->owner.released_to == family ? to : from;

    Fault fault = take(&it->owner, use, &image->resource, family) ? FAULT_NONE : FAULT_FAMILY;
    if (image->info.flags & VK_IMAGE_CREATE_SAMPLE_LOCATIONS_COMPATIBLE_DEPTH_BIT_EXT &&
        which.aspectMask == VK_IMAGE_ASPECT_DEPTH_BIT && !keeps_locations(it, use, discards) && !fault)
        fault = FAULT_LOCATIONS;
    if (it->layout == LAYOUT_DEAD)
        fault = FAULT_ALIAS;
    else if (!fault && (transition || !barrier) && it->layout != LAYOUT_UNKNOWN && it->layout != wanted)
        fault = FAULT_LAYOUT;
    /* A read harms no alias, and a dead image with hidden memory is poison already. */
    if (fault == FAULT_ALIAS && !transition && use->kind != USE_IMAGE_WRITE)
        return fault;
    if (fault || discards)
        poison_subresource(use->slot, image, which.aspectMask, which.mipLevel, which.arrayLayer);
    if (transfer && !acquires && use->taker >= FAMILY_COUNT)
        it->layout = LAYOUT_UNKNOWN;
    else if (transition || !barrier)
        it->layout = barrier ? to : from;
    return discards ? FAULT_NONE : fault;
}

static void complain(Fault fault, const Use *use, const Image *image, uint32_t family)
{
    static const struct {
        const char *id, *reason;
    } FAULTS[] = {
        [FAULT_LOCATIONS] = {"wrong-locations", "was drawn with other sample locations"},
        [FAULT_FAMILY] = {"wrong-family", "does not own"},
        [FAULT_LAYOUT] = {"wrong-layout", "is in another layout"},
        [FAULT_ALIAS] = {"dead-alias", "an alias has overwritten"},
    };
    const char *verb = use->kind == USE_IMAGE_BARRIER ? "has a barrier for" : "uses";
    base_complain(FAULTS[fault].id, "family %u %s an image that %s%s: %ux%u, format %d, level %u, as layout %d", family,
                  verb, fault == FAULT_FAMILY ? "it " : "", FAULTS[fault].reason, image->info.extent.width,
                  image->info.extent.height, image->info.format, use->range.baseMipLevel, use->from);
}

static void discard_area(const Use *use, const Image *image)
{
    VkImageSubresourceRange range = use->range;
    for (uint32_t layer = range.baseArrayLayer; layer < range.baseArrayLayer + range.layerCount; layer++)
        EACH_ASPECT (aspect, range.aspectMask & image->aspects)
            poison_area(use->slot, image, aspect, range.baseMipLevel, layer, use->area);
}

static void use_image(const Use *use, Image *image, uint32_t family)
{
    VkImageSubresourceRange range = use->range;
    if (use->kind == USE_IMAGE_DISCARD) {
        discard_area(use, image);
        return;
    }
    if (use->kind == USE_IMAGE_BARRIER && use->from == use->to && !hands_over(use, &image->resource))
        return;
    /* The slices of a 3D image are one subresource. */
    if (image->info.imageType == VK_IMAGE_TYPE_3D)
        range.baseArrayLayer = 0;
    uint32_t levels = LEAST(range.levelCount, image->info.mipLevels - range.baseMipLevel);
    uint32_t layers = LEAST(range.layerCount, image->info.arrayLayers - range.baseArrayLayer);
    if (use->kind == USE_IMAGE_WRITE || (use->kind == USE_IMAGE_BARRIER && use->from != use->to))
        write_image(use->slot, image);
    image->state->live |= use->kind == USE_IMAGE_LAYOUT;

    Fault worst = FAULT_NONE;
    for (uint32_t i = 0; i < levels * layers; i++) {
        uint32_t level = range.baseMipLevel + i / layers, layer = range.baseArrayLayer + i % layers;
        EACH_ASPECT (aspect, range.aspectMask & image->aspects) {
            Fault fault = FAULT_NONE;
            if (use->kind == USE_IMAGE_LAYOUT)
                resources_subresource(image, aspect, level, layer)->layout = plain_layout(use->to, aspect);
            else
                fault = use_subresource(use, image, (VkImageSubresource){aspect, level, layer}, family);
            worst = MOST(worst, fault);
        }
    }
    if (worst)
        complain(worst, use, image, family);
}

static void use_buffer(const Use *use, Buffer *buffer, uint32_t family)
{
    const Resource *resource = &buffer->resource;
    VkDeviceSize size = LEAST(use->size, buffer->size - use->offset);
    if (use->kind == USE_BUFFER_WRITE)
        kill_aliases(use->slot, resource, resource->offset + use->offset, size);
    /* Where the host can write, the contents may be newer than the owner. */
    if (!resource->exclusive || !resource->memory || resource->memory->type != MEMORY_VIDEO ||
        (use->kind == USE_BUFFER_BARRIER && !hands_over(use, resource)))
        return;
    bool known = overlaps(use->offset, size, buffer->owned_offset, buffer->owned_size);
    Ownership owner = known ? buffer->owner : (Ownership){NO_FAMILY, NO_FAMILY, 0};
    if (!take(&owner, use, resource, family) && use->kind != USE_BUFFER_WRITE) {
        VkDeviceSize start = MOST(use->offset, buffer->owned_offset);
        VkDeviceSize end = LEAST(use->offset + size, buffer->owned_offset + buffer->owned_size);
        base_complain("wrong-family", "family %u uses a buffer that it does not own", family);
        poison_bytes(use->slot, resource->memory, resource->offset + start, end - start);
    }
    buffer->owner = owner;
    buffer->owned_offset = use->offset;
    buffer->owned_size = size;
}

void contents_apply(const Use *use, uint32_t family)
{
    uses++;
    if (use->kind == USE_SHADERS) {
        shaders_ran[family] = uses;
        return;
    }
    Resource *resource = base_find(use->image ? (void *)use->image : (void *)use->buffer);
    if (!resource)
        base_abort("a buffer or image was destroyed before the work that uses it had run");
    if (!use->image)
        use_buffer(use, (Buffer *)resource, family);
    else if (((Image *)resource)->state)
        use_image(use, (Image *)resource, family);
}
