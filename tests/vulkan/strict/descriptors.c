#include "tests/vulkan/strict/descriptors.h"

#include <sys/mman.h>
#include <unistd.h>

enum { REAL_SIZE = 64, SCRAMBLE = 0x5a, TAG = 0x64650000, BINDING_ALIGNMENT = 32, SET_ALIGNMENT = 256 };
enum { MOST_BUFFERS = 3, MOST_SETS = 8, POINTS = 3, SHADOW_SIZE = 1 << 30, POLL_MICROSECONDS = 50 };
enum {
    SAMPLER_SIZE = 72,
    IMAGE_SIZE = 80,
    STORAGE_IMAGE_SIZE = 88,
    TEXELS_SIZE = 96,
    BUFFER_SIZE = 104,
    ROBUST_MORE = 16
};

typedef struct Binding {
    uint32_t number, count;
    VkDescriptorType type;
    VkDeviceSize offset, stride, real_offset;
} Binding;

typedef struct Layout {
    VkDeviceSize size, real_size;
    uint32_t count;
    Binding bindings[];
} Layout;

/* It has copies, as the set layouts may go first. */
typedef struct PipelineLayout {
    Layout *sets[MOST_SETS];
} PipelineLayout;

/* With no layout, a stop. */
typedef struct Translation {
    const Layout *layout;
    VkDeviceAddress source;
    uint8_t *shadow;
} Translation;

typedef struct Shadows {
    uint8_t *bytes;
    size_t used;
    bool has_stopped; /* since the last barrier */
    VkDeviceAddress buffers[MOST_BUFFERS];
    Translation bound[POINTS][MOST_SETS];
} Shadows;

static uint32_t most_of_a_kind(void)
{
    return (uint32_t)base_setting("STRICT_DESCRIPTOR_BUFFERS", 2);
}

void descriptors_change_properties(VkPhysicalDeviceProperties2 *properties)
{
    VkPhysicalDeviceDescriptorBufferPropertiesEXT *it =
        base_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_PROPERTIES_EXT);
    if (!it || !it->maxDescriptorBufferBindings)
        return;
    if (it->combinedImageSamplerDescriptorSize != REAL_SIZE)
        base_abort("this lavapipe's descriptors have %zu bytes", it->combinedImageSamplerDescriptorSize);
    it->combinedImageSamplerDescriptorSingleArray = it->bufferlessPushDescriptors = false;
    it->descriptorBufferOffsetAlignment = SET_ALIGNMENT;
    it->maxDescriptorBufferBindings = MOST_BUFFERS;
    it->maxResourceDescriptorBufferBindings = it->maxSamplerDescriptorBufferBindings = most_of_a_kind();
    it->samplerDescriptorSize = it->accelerationStructureDescriptorSize = SAMPLER_SIZE;
    it->sampledImageDescriptorSize = IMAGE_SIZE;
    it->combinedImageSamplerDescriptorSize = IMAGE_SIZE + SAMPLER_SIZE;
    it->storageImageDescriptorSize = it->inputAttachmentDescriptorSize = STORAGE_IMAGE_SIZE;
    it->uniformTexelBufferDescriptorSize = it->storageTexelBufferDescriptorSize = TEXELS_SIZE;
    it->robustUniformTexelBufferDescriptorSize = it->robustStorageTexelBufferDescriptorSize = TEXELS_SIZE + ROBUST_MORE;
    it->uniformBufferDescriptorSize = it->storageBufferDescriptorSize = BUFFER_SIZE;
    it->robustUniformBufferDescriptorSize = it->robustStorageBufferDescriptorSize = BUFFER_SIZE + ROBUST_MORE;
}

static size_t size_of(const Device *device, VkDescriptorType type)
{
    switch (type) {
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
        return IMAGE_SIZE + SAMPLER_SIZE;
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
        return IMAGE_SIZE;
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        return STORAGE_IMAGE_SIZE;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        return TEXELS_SIZE + device->robust_buffers * ROBUST_MORE;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
        return BUFFER_SIZE + device->robust_buffers * ROBUST_MORE;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK:
        return 1;
    default:
        return SAMPLER_SIZE;
    }
}

/* Descriptors */

static void encode(const Device *device, VkDescriptorGetInfoEXT info, VkDescriptorType type, uint8_t *bytes)
{
    uint64_t real[REAL_SIZE / sizeof(uint64_t)] = {0};
    info.type = type;
    device->GetDescriptorEXT(device->handle, &info, sizeof real, real);
    for (size_t i = 0; i < REAL_SIZE; i++)
        bytes[i] = ((uint8_t *)real)[i] ^ SCRAMBLE;
    memcpy(bytes + REAL_SIZE, &(uint32_t){TAG + type}, sizeof(uint32_t));
}

static void get_descriptor(VkDevice handle, const VkDescriptorGetInfoEXT *given, size_t size, void *bytes)
{
    const Device *device = base_owner(handle);
    VkDescriptorGetInfoEXT info = *given;
    if (size != size_of(device, info.type)) {
        base_complain("descriptor-size", "a descriptor of type %d does not have %zu bytes", info.type, size);
    } else if (info.type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) {
        encode(device, info, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, bytes);
        info.data.pSampler =
            given->data.pCombinedImageSampler->sampler ? &given->data.pCombinedImageSampler->sampler : NULL;
        encode(device, info, VK_DESCRIPTOR_TYPE_SAMPLER, (uint8_t *)bytes + IMAGE_SIZE);
    } else {
        encode(device, info, info.type, bytes);
    }
}

/* lavapipe's images and samplers take different bytes of a descriptor, so the two can be added together. */
static bool decode(const uint8_t *bytes, VkDescriptorType type, uint8_t *real)
{
    uint32_t tag;
    memcpy(&tag, bytes + REAL_SIZE, sizeof tag);
    bool fits = type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT ? tag - TAG <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT
                                                       : tag == TAG + (uint32_t)type;
    for (size_t i = 0; fits && i < REAL_SIZE; i++)
        real[i] |= bytes[i] ^ SCRAMBLE;
    return fits;
}

static void translate(const Translation *it, VkDeviceSize size)
{
    const uint8_t *source = (const uint8_t *)(uintptr_t)it->source;
    for (const Binding *binding = it->layout->bindings; binding < it->layout->bindings + it->layout->count; binding++) {
        bool is_combined = binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        for (VkDeviceSize i = 0; i < binding->count; i++) {
            VkDeviceSize at = binding->offset + i * binding->stride;
            VkDeviceSize sampler = binding->offset + binding->count * binding->stride + i * SAMPLER_SIZE;
            uint8_t real[REAL_SIZE] = {0};
            if ((is_combined ? sampler + SAMPLER_SIZE : at + binding->stride) > size)
                break;
            if (binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
                it->shadow[binding->real_offset + i] = source[at];
            else if (is_combined ? decode(source + at, VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, real) &&
                                       decode(source + sampler, VK_DESCRIPTOR_TYPE_SAMPLER, real)
                                 : decode(source + at, binding->type, real))
                memcpy(it->shadow + binding->real_offset + i * REAL_SIZE, real, REAL_SIZE);
        }
    }
}

/* Layouts */

static size_t layout_bytes(uint32_t count)
{
    return sizeof(Layout) + count * sizeof(Binding);
}

static VkDeviceSize stride_of(const Device *device, const VkDescriptorSetLayoutCreateInfo *info, uint32_t index)
{
    VkDescriptorType type = info->pBindings[index].descriptorType;
    const VkMutableDescriptorTypeCreateInfoEXT *lists =
        base_in_chain(info->pNext, VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT);
    if (type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        return type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ? IMAGE_SIZE : size_of(device, type);
    const VkMutableDescriptorTypeListEXT *list = &lists->pMutableDescriptorTypeLists[index];
    VkDeviceSize stride = 0;
    for (uint32_t i = 0; i < list->descriptorTypeCount; i++)
        stride = MOST(stride, size_of(device, list->pDescriptorTypes[i]));
    return stride;
}

/* The highest binding may have a variable count, so it lies last. The others are in reverse. */
static int by_place(const void *first, const void *second)
{
    uint32_t a = ((const Binding *)first)->number, b = ((const Binding *)second)->number;
    return (a < b) - (a > b);
}

static VkResult create_layout(VkDevice handle, const VkDescriptorSetLayoutCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *made)
{
    const Device *device = base_owner(handle);
    VkResult result = device->CreateDescriptorSetLayout(handle, info, allocator, made);
    if (result != VK_SUCCESS || !(info->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT))
        return result;
    Layout *layout = base_allocate(layout_bytes(info->bindingCount));
    layout->count = info->bindingCount;
    device->GetDescriptorSetLayoutSizeEXT(handle, *made, &layout->real_size);
    for (uint32_t i = 0; i < layout->count; i++) {
        const VkDescriptorSetLayoutBinding *given = &info->pBindings[i];
        Binding *binding = &layout->bindings[i];
        *binding = (Binding){given->binding, given->descriptorCount, given->descriptorType,
                             .stride = stride_of(device, info, i)};
        device->GetDescriptorSetLayoutBindingOffsetEXT(handle, *made, binding->number, &binding->real_offset);
    }
    qsort(layout->bindings, layout->count, sizeof(Binding), by_place);
    for (uint32_t i = 1; i <= layout->count; i++) {
        Binding *binding = &layout->bindings[i % layout->count];
        bool is_combined = binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
        binding->offset = (layout->size + BINDING_ALIGNMENT - 1) & -(VkDeviceSize)BINDING_ALIGNMENT;
        layout->size = binding->offset + binding->count * (binding->stride + is_combined * SAMPLER_SIZE);
    }
    base_lock();
    base_put(*made, layout);
    base_unlock();
    return result;
}

static void destroy_layout(VkDevice handle, VkDescriptorSetLayout layout, const VkAllocationCallbacks *allocator)
{
    base_forget(layout);
    ((Device *)base_owner(handle))->DestroyDescriptorSetLayout(handle, layout, allocator);
}

static void get_size(VkDevice device, VkDescriptorSetLayout handle, VkDeviceSize *size)
{
    (void)device;
    base_lock();
    *size = ((const Layout *)base_find(handle))->size;
    base_unlock();
}

static void get_offset(VkDevice device, VkDescriptorSetLayout handle, uint32_t number, VkDeviceSize *offset)
{
    (void)device;
    base_lock();
    const Layout *layout = base_find(handle);
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->bindings[i].number == number)
            *offset = layout->bindings[i].offset;
    base_unlock();
}

static VkResult create_pipeline_layout(VkDevice handle, const VkPipelineLayoutCreateInfo *info,
                                       const VkAllocationCallbacks *allocator, VkPipelineLayout *made)
{
    VkResult result = ((Device *)base_owner(handle))->CreatePipelineLayout(handle, info, allocator, made);
    base_lock();
    PipelineLayout *whole = result == VK_SUCCESS ? base_add(*made, sizeof *whole) : NULL;
    for (uint32_t i = 0; whole && i < LEAST(info->setLayoutCount, MOST_SETS); i++) {
        const Layout *layout = base_find(info->pSetLayouts[i]);
        if (layout)
            whole->sets[i] = memcpy(base_allocate(layout_bytes(layout->count)), layout, layout_bytes(layout->count));
    }
    base_unlock();
    return result;
}

static void destroy_pipeline_layout(VkDevice handle, VkPipelineLayout layout, const VkAllocationCallbacks *allocator)
{
    base_lock();
    PipelineLayout *whole = base_remove(layout);
    base_unlock();
    for (size_t i = 0; whole && i < MOST_SETS; i++)
        free(whole->sets[i]);
    free(whole);
    ((Device *)base_owner(handle))->DestroyPipelineLayout(handle, layout, allocator);
}

/* Commands */

static void add_stop(Recording *recording)
{
    const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    Device *device = recording->device;
    VkEventCreateInfo info = {.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
    if (!device->stopped) {
        MUST(device->CreateEvent(device->handle, &info, NULL, &device->stopped));
        MUST(device->CreateEvent(device->handle, &info, NULL, &device->translated));
    }
    device->CmdPipelineBarrier(recording->handle, all, all, 0, 0, NULL, 0, NULL, 0, NULL);
    device->CmdSetEvent(recording->handle, device->stopped, all);
    device->CmdWaitEvents(recording->handle, 1, &device->translated, VK_PIPELINE_STAGE_HOST_BIT, all, 0, NULL, 0, NULL,
                          0, NULL);
    device->CmdResetEvent(recording->handle, device->translated, all);
    recording_add_translation(recording, base_copy(&recording->arena, NULL, sizeof(Translation)));
    recording->shadows->has_stopped = true;
}

static void add_translation(Recording *recording, const Translation *translation)
{
    if (!recording->shadows->has_stopped)
        add_stop(recording);
    recording_add_translation(recording, base_copy(&recording->arena, translation, sizeof *translation));
}

void descriptors_note_barrier(Recording *recording)
{
    Shadows *shadows = recording->shadows;
    if (!shadows)
        return;
    shadows->has_stopped = false;
    for (size_t point = 0; point < POINTS; point++)
        for (size_t set = 0; set < MOST_SETS; set++)
            if (shadows->bound[point][set].layout)
                add_translation(recording, &shadows->bound[point][set]);
}

static void drop_shadows(Recording *recording)
{
    if (recording->shadows)
        munmap(recording->shadows->bytes, SHADOW_SIZE);
    recording->shadows = NULL;
}

static void bind_buffers(VkCommandBuffer handle, uint32_t count, const VkDescriptorBufferBindingInfoEXT *infos)
{
    Recording *recording = recording_open(handle);
    if (!recording->shadows) {
        recording->on_reset = drop_shadows;
        recording->shadows = base_copy(&recording->arena, NULL, sizeof(Shadows));
        recording->shadows->bytes =
            mmap(NULL, SHADOW_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    }
    Shadows *shadows = recording->shadows;
    if (shadows->bytes == MAP_FAILED || count > MOST_BUFFERS)
        base_abort("%u descriptor buffers cannot be bound", count);
    uint32_t samplers = 0, resources = 0;
    for (uint32_t i = 0; i < count; i++) {
        shadows->buffers[i] = infos[i].address;
        samplers += !!(infos[i].usage & VK_BUFFER_USAGE_SAMPLER_DESCRIPTOR_BUFFER_BIT_EXT);
        resources += !!(infos[i].usage & VK_BUFFER_USAGE_RESOURCE_DESCRIPTOR_BUFFER_BIT_EXT);
    }
    if (MOST(samplers, resources) > most_of_a_kind())
        base_complain("descriptor-buffers", "%u buffers of samplers and %u of resources are bound", samplers,
                      resources);
    /* What a secondary command buffer has done since the last stop is not known either. */
    memset(shadows->bound, 0, sizeof shadows->bound);
    shadows->has_stopped = false;
    VkDescriptorBufferBindingInfoEXT own = {
        .sType = infos->sType, .address = (uintptr_t)shadows->bytes, .usage = infos->usage};
    recording_close(recording)->CmdBindDescriptorBuffersEXT(handle, 1, &own);
}

static void set_offsets(VkCommandBuffer handle, VkPipelineBindPoint point, VkPipelineLayout whole, uint32_t first,
                        uint32_t count, const uint32_t *indices, const VkDeviceSize *offsets)
{
    Recording *recording = recording_open(handle);
    Shadows *shadows = recording->shadows;
    for (uint32_t i = 0; i < count; i++) {
        const Layout *layout = ((const PipelineLayout *)base_find(whole))->sets[first + i];
        if (!shadows || indices[i] >= MOST_BUFFERS || layout->real_size > SHADOW_SIZE - shadows->used)
            base_abort("a set's descriptor buffer is not bound, or a command buffer has too many descriptors");
        Translation *it = &shadows->bound[LEAST((uint32_t)point, POINTS - 1)][first + i];
        *it = (Translation){base_copy(&recording->arena, layout, layout_bytes(layout->count)),
                            shadows->buffers[indices[i]] + offsets[i], shadows->bytes + shadows->used};
        if (it->source % SET_ALIGNMENT)
            base_complain("descriptor-alignment", "a set in a descriptor buffer is not aligned");
        add_translation(recording, it);
        recording->device->CmdSetDescriptorBufferOffsetsEXT(handle, point, whole, first + i, 1, &(uint32_t){0},
                                                            &(VkDeviceSize){shadows->used});
        shadows->used += (layout->real_size + REAL_SIZE - 1) & -(VkDeviceSize)REAL_SIZE;
    }
    recording_close(recording);
}

#ifdef VK_KHR_maintenance6
static void set_offsets2(VkCommandBuffer handle, const VkSetDescriptorBufferOffsetsInfoEXT *info)
{
    const VkShaderStageFlags drawing =
        VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT;
    const VkShaderStageFlags stages[POINTS] = {drawing, VK_SHADER_STAGE_COMPUTE_BIT,
                                               ~(drawing | VK_SHADER_STAGE_COMPUTE_BIT)};
    const VkPipelineBindPoint points[POINTS] = {VK_PIPELINE_BIND_POINT_GRAPHICS, VK_PIPELINE_BIND_POINT_COMPUTE,
                                                VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR};
    for (size_t i = 0; i < POINTS; i++)
        if (info->stageFlags & stages[i])
            set_offsets(handle, points[i], info->layout, info->firstSet, info->setCount, info->pBufferIndices,
                        info->pOffsets);
}
#endif

/* Running */

static void serve(Device *device, const Translation *it, bool *is_stopped)
{
    if (it->layout) {
        translate(it, memory_bytes_from(it->source));
        return;
    }
    if (*is_stopped)
        MUST(device->SetEvent(device->handle, device->translated));
    base_unlock();
    while (device->GetEventStatus(device->handle, device->stopped) == VK_EVENT_RESET)
        usleep(POLL_MICROSECONDS);
    base_lock();
    MUST(device->ResetEvent(device->handle, device->stopped));
    *is_stopped = true;
}

void descriptors_serve(const Recording *recording)
{
    Device *device = recording->device;
    bool is_stopped = false;
    recording_visit_translations(recording, serve, &is_stopped);
    if (is_stopped)
        MUST(device->SetEvent(device->handle, device->translated));
}

void descriptors_finish(Device *device)
{
    device->DestroyEvent(device->handle, device->stopped, NULL);
    device->DestroyEvent(device->handle, device->translated, NULL);
}

const Entry descriptors_entries[] = {
    ENTRY(GetDescriptorEXT, get_descriptor),
    ENTRY(CreateDescriptorSetLayout, create_layout),
    ENTRY(DestroyDescriptorSetLayout, destroy_layout),
    ENTRY(GetDescriptorSetLayoutSizeEXT, get_size),
    ENTRY(GetDescriptorSetLayoutBindingOffsetEXT, get_offset),
    ENTRY(CreatePipelineLayout, create_pipeline_layout),
    ENTRY(DestroyPipelineLayout, destroy_pipeline_layout),
    ENTRY(CmdBindDescriptorBuffersEXT, bind_buffers),
    ENTRY(CmdSetDescriptorBufferOffsetsEXT, set_offsets),
#ifdef VK_KHR_maintenance6
    ENTRY(CmdSetDescriptorBufferOffsets2EXT, set_offsets2),
#endif
    {0},
};
