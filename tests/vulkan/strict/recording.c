#include "tests/vulkan/strict/recording.h"

typedef struct Step {
    struct Step *next;
    const struct Translation *translation; /* or else: */
    VkCommandBuffer secondary;             /* or else: */
    Use use;
} Step;

typedef struct Pool {
    uint32_t family;
    Recording *recordings;
} Pool;

Recording *recording_open(VkCommandBuffer handle)
{
    base_lock();
    return base_find(handle);
}

Device *recording_close(Recording *recording)
{
    Device *device = recording->device;
    recording->slot = NULL;
    base_unlock();
    return device;
}

static void append(Recording *recording, Step step)
{
    *recording->end = base_copy(&recording->arena, &step, sizeof step);
    recording->end = &(*recording->end)->next;
}

void recording_add(Recording *recording, Use use)
{
    if (!recording->slot && use.kind != USE_SHADERS) {
        if (!*recording->free_slot)
            *recording->free_slot = poison_create_slot(recording->device);
        recording->slot = *recording->free_slot;
        recording->free_slot = &recording->slot->next;
        recording->device->CmdExecuteCommands(recording->handle, 1, &recording->slot->commands);
    }
    use.slot = recording->slot;
    append(recording, (Step){.use = use});
}

void recording_add_after_pass(Recording *recording, Use use)
{
    Step step = {.next = recording->after_pass, .use = use};
    recording->after_pass = base_copy(&recording->arena, &step, sizeof step);
}

void recording_end_pass(Recording *recording)
{
    for (const Step *step = recording->after_pass; step; step = step->next)
        recording_add(recording, step->use);
    recording->after_pass = NULL;
}

void recording_add_translation(Recording *recording, const struct Translation *translation)
{
    append(recording, (Step){.translation = translation});
}

void recording_visit_translations(const Recording *recording, TranslationVisitor *visitor, bool *is_stopped)
{
    for (const Step *step = recording->steps; step; step = step->next) {
        if (step->secondary)
            recording_visit_translations(base_find(step->secondary), visitor, is_stopped);
        else if (step->translation)
            visitor(recording->device, step->translation, is_stopped);
    }
}

bool recording_apply(const Recording *recording)
{
    bool survives = !recording->hangs;
    for (const Step *step = recording->steps; step; step = step->next) {
        const Recording *secondary = base_find(step->secondary);
        if (step->secondary && !secondary)
            base_abort("a secondary command buffer was freed before it had run");
        if (secondary)
            survives &= recording_apply(secondary);
        else if (!step->translation)
            contents_apply(&step->use, recording->family);
    }
    return survives;
}

static void reset(Recording *recording)
{
    if (recording->pending && !recording->device->lost)
        base_abort("a command buffer is reset or freed before it has run");
    if (recording->on_reset)
        recording->on_reset(recording);
    arena_finish(&recording->arena);
    recording->arena = (Arena){0};
    recording->steps = recording->after_pass = NULL;
    recording->end = &recording->steps;
    recording->free_slot = &recording->slots;
    recording->hangs = false;
}

static void destroy(Recording *recording)
{
    reset(recording);
    for (Slot *slot = recording->slots, *next; slot; slot = next) {
        next = slot->next;
        poison_destroy_slot(slot);
    }
    *recording->link = recording->next;
    if (recording->next)
        recording->next->link = recording->link;
    free(base_remove(recording->handle));
}

static VkResult create_pool(VkDevice handle, const VkCommandPoolCreateInfo *given,
                            const VkAllocationCallbacks *allocator, VkCommandPool *made)
{
    VkCommandPoolCreateInfo info = *given;
    info.queueFamilyIndex = 0;
    if (given->queueFamilyIndex >= FAMILY_COUNT)
        base_abort("there is no family %u", given->queueFamilyIndex);
    VkResult result = ((Device *)base_owner(handle))->CreateCommandPool(handle, &info, allocator, made);
    base_lock();
    if (result == VK_SUCCESS)
        ((Pool *)base_add(*made, sizeof(Pool)))->family = given->queueFamilyIndex;
    base_unlock();
    return result;
}

static VkResult reset_pool(VkDevice handle, VkCommandPool pool, VkCommandPoolResetFlags flags)
{
    base_lock();
    for (Recording *recording = ((Pool *)base_find(pool))->recordings; recording; recording = recording->next)
        reset(recording);
    base_unlock();
    return ((Device *)base_owner(handle))->ResetCommandPool(handle, pool, flags);
}

static void destroy_pool(VkDevice handle, VkCommandPool destroyed, const VkAllocationCallbacks *allocator)
{
    base_lock();
    Pool *pool = base_remove(destroyed);
    while (pool && pool->recordings)
        destroy(pool->recordings);
    base_unlock();
    free(pool);
    ((Device *)base_owner(handle))->DestroyCommandPool(handle, destroyed, allocator);
}

static VkResult allocate_buffers(VkDevice handle, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *made)
{
    Device *device = base_owner(handle);
    VkResult result = device->AllocateCommandBuffers(handle, info, made);
    base_lock();
    Pool *pool = base_find(info->commandPool);
    for (uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; i++) {
        Recording *recording = base_add(made[i], sizeof *recording);
        *recording = (Recording){.next = pool->recordings,
                                 .link = &pool->recordings,
                                 .device = device,
                                 .handle = made[i],
                                 .family = pool->family};
        if (recording->next)
            recording->next->link = &recording->next;
        pool->recordings = recording;
    }
    base_unlock();
    return result;
}

static void free_buffers(VkDevice handle, VkCommandPool pool, uint32_t count, const VkCommandBuffer *freed)
{
    base_lock();
    for (uint32_t i = 0; i < count; i++)
        if (freed[i])
            destroy(base_find(freed[i]));
    base_unlock();
    ((Device *)base_owner(handle))->FreeCommandBuffers(handle, pool, count, freed);
}

static VkResult begin_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
    Recording *recording = recording_open(handle);
    reset(recording);
    return recording_close(recording)->BeginCommandBuffer(handle, info);
}

static VkResult reset_buffer(VkCommandBuffer handle, VkCommandBufferResetFlags flags)
{
    Recording *recording = recording_open(handle);
    reset(recording);
    return recording_close(recording)->ResetCommandBuffer(handle, flags);
}

static void execute_commands(VkCommandBuffer handle, uint32_t count, const VkCommandBuffer *secondaries)
{
    Recording *recording = recording_open(handle);
    for (uint32_t i = 0; i < count; i++)
        append(recording, (Step){.secondary = secondaries[i]});
    recording_close(recording)->CmdExecuteCommands(handle, count, secondaries);
}

const Entry recording_entries[] = {
    ENTRY(CreateCommandPool, create_pool),
    ENTRY(ResetCommandPool, reset_pool),
    ENTRY(DestroyCommandPool, destroy_pool),
    ENTRY(AllocateCommandBuffers, allocate_buffers),
    ENTRY(FreeCommandBuffers, free_buffers),
    ENTRY(BeginCommandBuffer, begin_buffer),
    ENTRY(ResetCommandBuffer, reset_buffer),
    ENTRY(CmdExecuteCommands, execute_commands),
    {0},
};
