#include "tests/vulkan/strict/tails.h"

#include "tests/vulkan/strict/resources.h"

static void add_tail(Device *device, const Image *image, VkSparseImageMemoryRequirements *part)
{
    VkExtent3D tile = part->formatProperties.imageGranularity;
    uint32_t first = 0;
    for (; first < image->info.mipLevels; first++) {
        VkExtent3D size = resources_extent(image, first);
        if (size.width < tile.width && size.height < tile.height && size.depth <= tile.depth)
            break;
    }
    VkMemoryRequirements needs;
    device->GetImageMemoryRequirements(device->handle, image->handle, &needs);
    part->formatProperties.flags &= ~VK_SPARSE_IMAGE_FORMAT_SINGLE_MIPTAIL_BIT;
    part->imageMipTailFirstLod = first;
    part->imageMipTailSize = part->imageMipTailStride = (image->info.mipLevels - first) * needs.alignment;
    part->imageMipTailOffset = needs.size - image->info.arrayLayers * part->imageMipTailSize;
}

static void get_requirements(VkDevice handle, VkImage image, uint32_t *count, VkSparseImageMemoryRequirements *parts)
{
    Device *device = base_owner(handle);
    device->GetImageSparseMemoryRequirements(handle, image, count, parts);
    base_lock();
    if (parts && *count)
        add_tail(device, base_find(image), parts);
    base_unlock();
}

static void get_requirements2(VkDevice device, const VkImageSparseMemoryRequirementsInfo2 *info, uint32_t *count,
                              VkSparseImageMemoryRequirements2 *parts)
{
    *count = LEAST(*count, 1);
    get_requirements(device, info->image, count, parts ? &parts->memoryRequirements : NULL);
}

/* Moves the bindings of tails out of `opaque`. */
static VkSparseImageMemoryBindInfo split(Device *device, Arena *arena, VkSparseImageOpaqueMemoryBindInfo *opaque)
{
    const Image *image = base_find(opaque->image);
    VkSparseImageMemoryRequirements part = {0};
    uint32_t count = 1, kept = 0;
    device->GetImageSparseMemoryRequirements(device->handle, opaque->image, &count, &part);
    if (count)
        add_tail(device, image, &part);
    uint32_t levels = image->info.mipLevels - part.imageMipTailFirstLod;
    VkSparseImageMemoryBind *tiles =
        base_copy(arena, NULL, sizeof *tiles * (opaque->bindCount * levels * image->info.arrayLayers + 1));
    VkSparseImageMemoryBindInfo made = {opaque->image, 0, tiles};
    for (uint32_t i = 0; i < opaque->bindCount; i++) {
        VkSparseMemoryBind bind = opaque->pBinds[i];
        if (!part.imageMipTailSize || bind.resourceOffset < part.imageMipTailOffset) {
            ((VkSparseMemoryBind *)opaque->pBinds)[kept++] = bind;
            continue;
        }
        VkDeviceSize page = part.imageMipTailSize / levels;
        for (VkDeviceSize at = 0; at < bind.size; at += page) {
            uint32_t index = (bind.resourceOffset + at - part.imageMipTailOffset) / page;
            VkImageSubresource one = {part.formatProperties.aspectMask, part.imageMipTailFirstLod + index % levels,
                                      index / levels};
            tiles[made.bindCount++] = (VkSparseImageMemoryBind){
                one, {0}, resources_extent(image, one.mipLevel), bind.memory, bind.memoryOffset + at, 0};
        }
    }
    opaque->bindCount = kept;
    return made;
}

void tails_translate(Device *device, Arena *arena, VkBindSparseInfo *info)
{
    VkSparseImageMemoryBindInfo *all =
        base_copy(arena, NULL, sizeof *all * (info->imageBindCount + info->imageOpaqueBindCount + 1));
    for (uint32_t i = 0; i < info->imageBindCount; i++)
        all[i] = info->pImageBinds[i];
    for (uint32_t i = 0; i < info->imageOpaqueBindCount; i++)
        all[info->imageBindCount++] =
            split(device, arena, (VkSparseImageOpaqueMemoryBindInfo *)&info->pImageOpaqueBinds[i]);
    info->pImageBinds = all;
}

const Entry tails_entries[] = {
    ENTRY(GetImageSparseMemoryRequirements, get_requirements),
    ENTRY(GetImageSparseMemoryRequirements2, get_requirements2),
    {0},
};
