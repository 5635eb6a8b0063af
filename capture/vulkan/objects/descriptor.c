#include "capture/vulkan/objects/descriptor.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/base/hash.h"

size_t descriptor_size(VkDescriptorType type)
{
    static const size_t SIZES[] = {
        [DESCRIPTOR_IMAGE] = sizeof(VkDescriptorImageInfo),
        [DESCRIPTOR_BUFFER] = sizeof(VkDescriptorBufferInfo),
        [DESCRIPTOR_TEXELS] = sizeof(VkBufferView),
        [DESCRIPTOR_BYTES] = 1,
        [DESCRIPTOR_STRUCTURE] = sizeof(VkAccelerationStructureKHR),
    };
    return SIZES[descriptor_kind(type)];
}

/* The object that had the handle when the descriptor was written, if the program still has it. */
static void *find_unchanged(const LayerDevice *device, uint32_t class_index, uint64_t handle,
                            const LayerDescriptor *descriptor)
{
    LayerObject *object = objects_find(device, class_index, handle);
    return object && object->id <= descriptor->written_at ? object : NULL;
}

static uint64_t handle_of(const LayerDescriptor *descriptor)
{
    switch (descriptor_kind(descriptor->type)) {
    case DESCRIPTOR_BUFFER:
        return HANDLE(descriptor->buffer.buffer);
    case DESCRIPTOR_TEXELS:
        return HANDLE(descriptor->texels);
    case DESCRIPTOR_STRUCTURE:
        return HANDLE(descriptor->structure);
    default:
        return descriptor->type == VK_DESCRIPTOR_TYPE_SAMPLER ? 0 : HANDLE(descriptor->image.imageView);
    }
}

bool descriptor_is_null(const LayerDescriptor *descriptor, bool immutable_sampler)
{
    return !handle_of(descriptor) && (!descriptor_has_sampler(descriptor->type) || immutable_sampler);
}

bool descriptor_equal(const LayerDescriptor *a, const LayerDescriptor *b, bool immutable_sampler)
{
    if (a->type != b->type || handle_of(a) != handle_of(b) ||
        (descriptor_has_sampler(a->type) && !immutable_sampler && a->image.sampler != b->image.sampler))
        return false;
    if (!handle_of(a))
        return true;
    if (descriptor_kind(a->type) == DESCRIPTOR_BUFFER)
        return a->buffer.offset == b->buffer.offset && a->buffer.range == b->buffer.range;
    return descriptor_kind(a->type) != DESCRIPTOR_IMAGE || a->image.imageLayout == b->image.imageLayout;
}

LayerResource *descriptor_resource(const LayerDevice *device, const LayerDescriptor *descriptor)
{
    DescriptorKind kind = descriptor_kind(descriptor->type);
    if (kind == DESCRIPTOR_STRUCTURE)
        return NULL;
    if (kind == DESCRIPTOR_BUFFER)
        return find_unchanged(device, CLASS_VkBuffer, handle_of(descriptor), descriptor);
    const LayerView *view = find_unchanged(device, kind == DESCRIPTOR_TEXELS ? CLASS_VkBufferView : CLASS_VkImageView,
                                           handle_of(descriptor), descriptor);
    return view ? view->resource : NULL;
}

LayerResource *descriptor_buffer(const LayerDevice *device, const LayerDescriptor *descriptor,
                                 VkDescriptorBufferInfo *part)
{
    *part = descriptor->buffer;
    if (descriptor_kind(descriptor->type) == DESCRIPTOR_BUFFER)
        return descriptor_resource(device, descriptor);
    const LayerView *view = find_unchanged(device, CLASS_VkBufferView, handle_of(descriptor), descriptor);
    if (!view || !view->object.payload)
        return NULL;
    const VkBufferViewCreateInfo *info = ((const vkCreateBufferView_args *)view->object.payload)->pCreateInfo;
    *part = (VkDescriptorBufferInfo){.offset = info->offset, .range = info->range};
    return view->resource;
}

static uint64_t id_of(const LayerDevice *device, uint32_t class_index, uint64_t handle)
{
    const LayerObject *object = objects_find(device, class_index, handle);
    return object ? object->id : 0;
}

uint64_t descriptor_hash(const LayerDevice *device, const LayerDescriptor *it)
{
    switch (descriptor_kind(it->type)) {
    case DESCRIPTOR_BUFFER:
        return HASH(it->type, id_of(device, CLASS_VkBuffer, handle_of(it)), it->buffer.offset, it->buffer.range);
    case DESCRIPTOR_TEXELS:
        return HASH(it->type, id_of(device, CLASS_VkBufferView, handle_of(it)));
    case DESCRIPTOR_STRUCTURE:
        return HASH(it->type, id_of(device, CLASS_VkAccelerationStructureKHR, handle_of(it)));
    default:
        return HASH(it->type, id_of(device, CLASS_VkImageView, handle_of(it)),
                    id_of(device, CLASS_VkSampler, HANDLE(it->image.sampler)), it->image.imageLayout);
    }
}

struct LayerStructure *descriptor_structure(const LayerDevice *device, const LayerDescriptor *descriptor)
{
    if (descriptor_kind(descriptor->type) != DESCRIPTOR_STRUCTURE)
        return NULL;
    return find_unchanged(device, CLASS_VkAccelerationStructureKHR, handle_of(descriptor), descriptor);
}

bool descriptor_is_valid(const LayerDevice *device, const LayerDescriptor *descriptor, bool immutable_sampler)
{
    bool needs_sampler = descriptor_has_sampler(descriptor->type) && !immutable_sampler;
    if (!descriptor->written_at || (descriptor->type == VK_DESCRIPTOR_TYPE_SAMPLER && immutable_sampler) ||
        (needs_sampler && !find_unchanged(device, CLASS_VkSampler, HANDLE(descriptor->image.sampler), descriptor)))
        return false;
    return !handle_of(descriptor) || resource_is_usable(descriptor_resource(device, descriptor)) ||
           descriptor_structure(device, descriptor);
}

void descriptor_note_use(const LayerDevice *device, const LayerDescriptor *descriptor, uint64_t submission)
{
    uint32_t view_class =
        descriptor_kind(descriptor->type) == DESCRIPTOR_TEXELS ? CLASS_VkBufferView : CLASS_VkImageView;
    LayerObject *view = descriptor_kind(descriptor->type) == DESCRIPTOR_BUFFER
                            ? NULL
                            : find_unchanged(device, view_class, handle_of(descriptor), descriptor);
    LayerObject *sampler = descriptor_has_sampler(descriptor->type)
                               ? find_unchanged(device, CLASS_VkSampler, HANDLE(descriptor->image.sampler), descriptor)
                               : NULL;
    if (view)
        view->needed_by = submission;
    if (sampler)
        sampler->needed_by = submission;
}

const void *descriptor_entry_of_write(const VkWriteDescriptorSet *write, VkDescriptorUpdateTemplateEntry *entry)
{
    *entry = (VkDescriptorUpdateTemplateEntry){write->dstBinding,
                                               write->dstArrayElement,
                                               write->descriptorCount,
                                               write->descriptorType,
                                               0,
                                               descriptor_size(write->descriptorType)};
    const VkWriteDescriptorSetInlineUniformBlock *block;
    const VkWriteDescriptorSetAccelerationStructureKHR *structures;
    switch (descriptor_kind(write->descriptorType)) {
    case DESCRIPTOR_IMAGE:
        return write->pImageInfo;
    case DESCRIPTOR_BUFFER:
        return write->pBufferInfo;
    case DESCRIPTOR_TEXELS:
        return (const void *)write->pTexelBufferView;
    case DESCRIPTOR_STRUCTURE:
        structures = chain_find(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR);
        return structures ? (const void *)structures->pAccelerationStructures : NULL;
    default:
        block = chain_find(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
        return block ? block->pData : NULL;
    }
}

/* The measures pick the one pointer that the type calls for. */
void descriptor_point_write(VkWriteDescriptorSet *write, const void *data,
                            VkWriteDescriptorSetInlineUniformBlock *block)
{
    *block = (VkWriteDescriptorSetInlineUniformBlock){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK, NULL,
                                                      write->descriptorCount, data};
    write->sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    DescriptorKind kind = descriptor_kind(write->descriptorType);
    if (kind == DESCRIPTOR_STRUCTURE)
        block->sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR;
    write->pNext = kind == DESCRIPTOR_BYTES || kind == DESCRIPTOR_STRUCTURE ? block : NULL;
    write->pImageInfo = data;
    write->pBufferInfo = data;
    write->pTexelBufferView = (const VkBufferView *)data;
}
