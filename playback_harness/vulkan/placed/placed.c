#include "vulkan/placed/placed.h"

#include "vulkan/placed/offsets.h"
#include "vulkan/resources.h"

#include <string.h>

void (*placed_watcher)(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes);
void (*placed_copy_watcher)(VkDevice device, VkDescriptorSet original, VkDescriptorSet copy);

#ifdef VK_EXT_descriptor_buffer

enum { MOST_BUFFERS = 2, FIRST_SIZE = 16 << 10, LARGEST_DESCRIPTOR = 1024 };

typedef struct {
    HarnessRecord record;
    PlacedLayout *layout; /* null once it is freed, while sets above it are not */
    uint32_t buffer, variable_count;
    VkDeviceSize offset, size;
} PlacedSet;

typedef struct SetBuffer {
    const HarnessBuffer *buffer;
    VkDeviceSize size, start; /* start: the first offset whose address is aligned */
    const struct SetBuffer *earlier;
} SetBuffer;

typedef struct {
    const SetBuffer *current;
    PlacedSet **sets; /* by offset */
    size_t count, capacity;
} SetStack;

typedef struct {
    HarnessRecord record;
    uint32_t count;
    SetStack stacks[MOST_BUFFERS];
    VkDescriptorBufferBindingInfoEXT infos[MOST_BUFFERS];
    VkDescriptorBufferBindingPushDescriptorBufferHandleEXT pushed;
} DeviceBuffers;

typedef struct {
    HarnessRecord record;
    VkBufferViewCreateInfo info;
} TexelView;

static PFN_vkCreateBufferView next_create_view;

/* A descriptor of texels is made from what the view was. */
static VkResult create_view(VkDevice device, const VkBufferViewCreateInfo *info, const VkAllocationCallbacks *allocator,
                            VkBufferView *handle)
{
    VkResult result = next_create_view(device, info, allocator, handle);
    ((TexelView *)records_add(PLACED(VK_OBJECT_TYPE_BUFFER_VIEW), (uint64_t)*handle, device, sizeof(TexelView)))->info =
        *info;
    return result;
}

static PFN_vkDestroyBufferView next_destroy_view;
static void destroy_view(VkDevice device, VkBufferView handle, const VkAllocationCallbacks *allocator)
{
    if (handle)
        records_remove(records_find(PLACED(VK_OBJECT_TYPE_BUFFER_VIEW), (uint64_t)handle));
    next_destroy_view(device, handle, allocator);
}

void placed_track(void)
{
    offsets_track();
    INTERCEPT(vkCreateBufferView, create_view, next_create_view);
    INTERCEPT(vkDestroyBufferView, destroy_view, next_destroy_view);
}

/* Buffers */

static DeviceBuffers *buffers_of(VkDevice device)
{
    DeviceBuffers *it = records_lookup(PLACED(VK_OBJECT_TYPE_DEVICE), (uint64_t)device);
    if (it)
        return it;
    it = records_add(PLACED(VK_OBJECT_TYPE_DEVICE), (uint64_t)device, device, sizeof *it);
    const VkPhysicalDeviceDescriptorBufferPropertiesEXT *limits = offsets_properties(it->record.device);
    it->count = limits->maxDescriptorBufferBindings > 1 && limits->maxResourceDescriptorBufferBindings > 1 ? 2 : 1;
    return it;
}

/* The first buffer takes samplers, and the last takes pushed descriptors on a device that needs room for them. */
static VkBufferUsageFlags usage_of(const DeviceBuffers *buffers, uint32_t index)
{
    bool takes_pushed = index == buffers->count - 1 && offsets_any_pushed &&
                        !offsets_properties(buffers->record.device)->bufferlessPushDescriptors;
    return VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT |
           (index == 0 ? VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT : 0) |
           (takes_pushed ? VK_BUFFER_USAGE_PUSH_DESCRIPTORS_DESCRIPTOR_BUFFER_BIT_EXT : 0);
}

static VkDeviceSize aligned(const HarnessDevice *device, VkDeviceSize offset)
{
    VkDeviceSize alignment = offsets_properties(device)->descriptorBufferOffsetAlignment;
    return (offset + alignment - 1) / alignment * alignment;
}

static uint8_t *bytes_of(const SetBuffer *it)
{
    return it->buffer->backing.mapped + it->start;
}

static VkDeviceSize top_of(const SetStack *stack)
{
    return stack->count ? stack->sets[stack->count - 1]->offset + stack->sets[stack->count - 1]->size : 0;
}

static void make_room(DeviceBuffers *buffers, uint32_t index, VkDeviceSize size)
{
    const HarnessDevice *device = buffers->record.device;
    const VkPhysicalDeviceDescriptorBufferPropertiesEXT *limits = offsets_properties(device);
    SetStack *stack = &buffers->stacks[index];
    const SetBuffer *earlier = stack->current;
    VkBufferUsageFlags usage = usage_of(buffers, index);
    if (earlier && size <= earlier->size && usage == buffers->infos[index].usage)
        return;
    VkDeviceSize most = limits->maxResourceDescriptorBufferRange;
    most =
        index == 0 && limits->maxSamplerDescriptorBufferRange < most ? limits->maxSamplerDescriptorBufferRange : most;
    if (size > most)
        harness_fail("this frame has more descriptors than the device can bind; choose another with --device");
    size += size / 2 + FIRST_SIZE;
    SetBuffer *made = harness_allocate(sizeof *made);
    *made = (SetBuffer){.size = size < most ? size : most, .earlier = earlier};
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = made->size + limits->descriptorBufferOffsetAlignment,
                               .usage = usage};
    VkBuffer handle;
    MUST(vkCreateBuffer(device->handle, &info, NULL, &handle));
    bind_buffer_memory(handle, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                   VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    made->buffer = resources_find_buffer(handle);
    VkDeviceAddress address = address_of(handle, 0);
    made->start = aligned(device, address) - address;
    if (earlier)
        memcpy(bytes_of(made), bytes_of(earlier), top_of(stack));
    stack->current = made;
    buffers->infos[index] =
        (VkDescriptorBufferBindingInfoEXT){.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_INFO_EXT,
                                           .address = address + made->start,
                                           .usage = usage};
    if (usage & VK_BUFFER_USAGE_PUSH_DESCRIPTORS_DESCRIPTOR_BUFFER_BIT_EXT) {
        buffers->pushed.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_BUFFER_BINDING_PUSH_DESCRIPTOR_BUFFER_HANDLE_EXT;
        buffers->pushed.buffer = handle;
        buffers->infos[index].pNext = &buffers->pushed;
    }
}

uint32_t descriptor_buffer_count(VkDevice device)
{
    return buffers_of(device)->count;
}

const VkDescriptorBufferBindingInfoEXT *descriptor_buffers(VkDevice device)
{
    DeviceBuffers *buffers = buffers_of(device);
    for (uint32_t i = 0; i < buffers->count; i++)
        make_room(buffers, i, top_of(&buffers->stacks[i]));
    return buffers->infos;
}

/* Sets */

bool placed_is_set(VkDescriptorSet set)
{
    return records_lookup(PLACED(VK_OBJECT_TYPE_DESCRIPTOR_SET), (uint64_t)set) != NULL;
}

static PlacedSet *find_set(VkDescriptorSet handle)
{
    PlacedSet *set = records_lookup(PLACED(VK_OBJECT_TYPE_DESCRIPTOR_SET), (uint64_t)handle);
    if (!set || !set->layout)
        harness_fail("a call needs a set from place_descriptor_set(), and names one that is not, or was freed");
    return set;
}

static SetStack *stack_of(const PlacedSet *set)
{
    return &buffers_of(set->record.device->handle)->stacks[set->buffer];
}

static PlacedSet *add_set(HarnessDevice *device, PlacedLayout *layout, uint32_t variable_count)
{
    /* No driver has handles such as these. */
    static uint64_t last_handle = UINT64_C(0xf2c0000000000000);
    DeviceBuffers *buffers = buffers_of(device->handle);
    const PlacedBinding *variable = layout->variable;
    PlacedSet *set = records_add(PLACED(VK_OBJECT_TYPE_DESCRIPTOR_SET), ++last_handle, device->handle, sizeof *set);
    set->layout = layout;
    set->variable_count = variable && variable_count > variable->count ? variable->count : variable_count;
    set->buffer = layout->has_samplers ? 0 : buffers->count - 1;
    SetStack *stack = &buffers->stacks[set->buffer];
    set->offset = top_of(stack);
    VkDeviceSize size =
        variable && !variable->split_at ? variable->offset + set->variable_count * variable->stride : layout->size;
    set->size = aligned(device, size ? size : 1);
    make_room(buffers, set->buffer, set->offset + set->size);
    if (stack->count == stack->capacity)
        stack->sets = (PlacedSet **)harness_resize((void *)stack->sets,
                                                   (stack->capacity = 2 * stack->count + 16) * sizeof(PlacedSet *));
    return stack->sets[stack->count++] = set;
}

static uint32_t length_of(const PlacedSet *set, const PlacedBinding *binding)
{
    return binding == set->layout->variable ? set->variable_count : binding->count;
}

/* Work that is still waiting may have bound an earlier buffer. */
static void store(const PlacedSet *set, VkDeviceSize offset, const void *bytes, size_t size)
{
    for (const SetBuffer *it = stack_of(set)->current; it && set->offset + set->size <= it->size; it = it->earlier)
        memcpy(bytes_of(it) + set->offset + offset, bytes, size);
}

static void store_descriptor(const PlacedSet *set, const PlacedBinding *binding, uint32_t element,
                             VkDescriptorType type, VkDescriptorDataEXT data)
{
    const HarnessDevice *device = set->record.device;
    bool fills_stride = binding->type == type && !binding->split_at;
    size_t size = fills_stride ? binding->stride : offsets_descriptor_size(device, type);
    if (size > (binding->split_at ? LARGEST_DESCRIPTOR : binding->stride) || size > LARGEST_DESCRIPTOR)
        harness_fail("write_descriptors() was given a type that binding %u cannot hold", binding->number);
    uint64_t bytes[LARGEST_DESCRIPTOR / sizeof(uint64_t)];
    VkDescriptorGetInfoEXT info = {VK_STRUCTURE_TYPE_DESCRIPTOR_GET_INFO_EXT, NULL, type, data};
    vkGetDescriptorEXT(device->handle, &info, size, memset(bytes, 0, size));
    store(set, binding->offset + element * binding->stride, bytes, binding->split_at ? binding->stride : size);
    if (binding->split_at) {
        size = offsets_descriptor_size(device, VK_DESCRIPTOR_TYPE_SAMPLER);
        store(set, binding->split_at + element * size, (uint8_t *)bytes + binding->stride, size);
    }
}

VkDescriptorSet place_descriptor_set(VkDescriptorSetLayout handle, uint32_t variable_count)
{
    HarnessDevice *device;
    PlacedLayout *layout = offsets_take_layout(handle, &device);
    const PlacedSet *set = add_set(device, layout, variable_count);
    memset(bytes_of(stack_of(set)->current) + set->offset, 0, set->size);
    for (const PlacedBinding *it = layout->bindings; it < layout->bindings + layout->count; it++)
        for (uint32_t i = 0; it->type == VK_DESCRIPTOR_TYPE_SAMPLER && it->immutable && i < length_of(set, it); i++)
            store_descriptor(set, it, i, it->type, (VkDescriptorDataEXT){.pSampler = &it->immutable[i]});
    return (VkDescriptorSet)set->record.handle;
}

VkDescriptorSet duplicate_descriptor_set(VkDescriptorSet handle)
{
    const PlacedSet *original = find_set(handle);
    original->layout->users++;
    const PlacedSet *set = add_set(original->record.device, original->layout, original->variable_count);
    uint8_t *bytes = bytes_of(stack_of(set)->current);
    memcpy(bytes + set->offset, bytes + original->offset, set->size);
    if (placed_copy_watcher)
        placed_copy_watcher(set->record.device->handle, handle, (VkDescriptorSet)set->record.handle);
    return (VkDescriptorSet)set->record.handle;
}

void placed_free(VkDescriptorSet handle)
{
    PlacedSet *set = find_set(handle);
    SetStack *stack = stack_of(set);
    offsets_drop_layout(set->layout);
    set->layout = NULL;
    while (stack->count && !stack->sets[stack->count - 1]->layout)
        records_remove(stack->sets[--stack->count]);
}

uint32_t placed_buffer(VkDescriptorSet set)
{
    return find_set(set)->buffer;
}

VkDeviceSize placed_offset(VkDescriptorSet set)
{
    return find_set(set)->offset;
}

VkDescriptorSet placed_set_at(const HarnessDevice *device, uint32_t buffer, VkDeviceSize offset)
{
    const SetStack *stack = &buffers_of(device->handle)->stacks[buffer % MOST_BUFFERS];
    size_t low = 0, high = stack->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (stack->sets[middle]->offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < stack->count && stack->sets[low]->offset == offset ? (VkDescriptorSet)stack->sets[low]->record.handle
                                                                    : VK_NULL_HANDLE;
}

/* Writes */

/* Null for a null descriptor. */
static const VkDescriptorAddressInfoEXT *describe_range(VkDescriptorAddressInfoEXT *info, VkBufferViewCreateInfo part)
{
    if (!part.buffer)
        return NULL;
    VkDeviceSize range =
        part.range == VK_WHOLE_SIZE ? resources_find_buffer(part.buffer)->size - part.offset : part.range;
    *info = (VkDescriptorAddressInfoEXT){VK_STRUCTURE_TYPE_DESCRIPTOR_ADDRESS_INFO_EXT, NULL,
                                         address_of(part.buffer, part.offset), range, part.format};
    return info;
}

static VkDeviceAddress address_of_structure(const VkWriteDescriptorSet *write, uint32_t index)
{
    const VkWriteDescriptorSetAccelerationStructureKHR *list =
        commands_find_in_chain(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR);
    return list && list->pAccelerationStructures[index] ? structure_address(list->pAccelerationStructures[index]) : 0;
}

/* The members of VkDescriptorDataEXT that point to the same structure are written as one. */
static void write_descriptor(const PlacedSet *set, const PlacedBinding *binding, const VkWriteDescriptorSet *write,
                             uint32_t index)
{
    uint32_t element = write->dstArrayElement + index;
    VkDescriptorImageInfo image;
    VkDescriptorAddressInfoEXT range;
    VkDescriptorDataEXT data = {0};
    switch (write->descriptorType) {
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR:
        data.accelerationStructure = address_of_structure(write, index);
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER: {
        const VkDescriptorBufferInfo *it = &write->pBufferInfo[index];
        data.pUniformBuffer = describe_range(
            &range, (VkBufferViewCreateInfo){.buffer = it->buffer, .offset = it->offset, .range = it->range});
        break;
    }
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER: {
        VkBufferView handle = write->pTexelBufferView[index];
        const TexelView *view = handle ? records_find(PLACED(VK_OBJECT_TYPE_BUFFER_VIEW), (uint64_t)handle) : NULL;
        data.pUniformTexelBuffer = view ? describe_range(&range, view->info) : NULL;
        break;
    }
    default:
        image = write->pImageInfo[index];
        image.sampler = binding->immutable ? binding->immutable[element] : image.sampler;
        if (write->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER)
            data.pSampler = &image.sampler;
        else if (image.imageView || write->descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
            data.pSampledImage = &image;
    }
    store_descriptor(set, binding, element, write->descriptorType, data);
}

void write_descriptors(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes)
{
    for (const VkWriteDescriptorSet *write = writes; write < writes + count; write++) {
        const PlacedSet *set = find_set(write->dstSet);
        const PlacedBinding *binding = set->layout->bindings, *end = binding + set->layout->count;
        while (binding < end && binding->number != write->dstBinding)
            binding++;
        if (binding == end || (uint64_t)write->dstArrayElement + write->descriptorCount > length_of(set, binding))
            harness_fail("write_descriptors() needs elements within binding %u; if its count is variable, give a "
                         "greater one to place_descriptor_set()",
                         write->dstBinding);
        const VkWriteDescriptorSetInlineUniformBlock *block =
            commands_find_in_chain(write->pNext, VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
        if (block)
            store(set, binding->offset + write->dstArrayElement, block->pData, write->descriptorCount);
        for (uint32_t i = 0; !block && i < write->descriptorCount; i++)
            write_descriptor(set, binding, write, i);
    }
    if (placed_watcher)
        placed_watcher(device, count, writes);
}

#else

void placed_track(void)
{
}

bool placed_is_set(VkDescriptorSet set)
{
    (void)set;
    return false;
}

void placed_free(VkDescriptorSet set)
{
    (void)set;
}

void write_descriptors(VkDevice device, uint32_t count, const VkWriteDescriptorSet *writes)
{
    (void)device, (void)count, (void)writes;
    harness_fail("this frame needs VK_EXT_descriptor_buffer; build it with newer Vulkan headers");
}

#endif
