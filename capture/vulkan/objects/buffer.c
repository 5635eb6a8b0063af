#include "capture/vulkan/objects/buffer.h"

#include "capture/vulkan/base/chain.h"
#include "capture/vulkan/objects/aliases.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/objects/sparse.h"

/* A chained structure of the second generation takes the place of `usage`. */
static VkBufferCreateInfo with_transfer(__attribute__((unused)) Arena *arena, const VkBufferCreateInfo *given)
{
    VkBufferCreateInfo info = *given;
    info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
#ifdef VK_KHR_maintenance5
    VkBufferUsageFlags2CreateInfoKHR *second =
        info.pNext ? chain_edit(arena, &info.pNext, VK_STRUCTURE_TYPE_BUFFER_USAGE_FLAGS_2_CREATE_INFO_KHR) : NULL;
    if (second)
        second->usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
#endif
    return info;
}

static bool can_shaders_write(const VkBufferCreateInfo *info)
{
    const uint64_t followed = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                              VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                              VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                              VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT;
    /* The chain may hold the usage instead. */
    return info->pNext || info->usage & ~followed;
}

void buffer_create(const LayerCall *call)
{
    vkCreateBuffer_args *args = call->args;
    const VkBufferCreateInfo *given = args->pCreateInfo;
    Arena arena = {0};
    VkBufferCreateInfo info = with_transfer(&arena, given);
    args->pCreateInfo = &info;
    dispatch_forward(call, args);
    args->pCreateInfo = given;
    if (given->pNext)
        arena_finish(&arena);
    objects_lock();
    LayerResource *buffer = info.sharingMode == VK_SHARING_MODE_EXCLUSIVE
                                ? lifetime_track_later(call, CLASS_VkBuffer, sizeof *buffer, sizeof info, 0)
                                : lifetime_track(call, sizeof *buffer);
    if (buffer) {
        resource_init(buffer, true, info.sharingMode);
        buffer->size = info.size;
        buffer->shaders_write = can_shaders_write(args->pCreateInfo);
        if (info.flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT)
            sparse_add(buffer, info.flags & VK_BUFFER_CREATE_SPARSE_ALIASED_BIT);
    }
    objects_unlock();
}

void buffer_create_view(const LayerCall *call)
{
    vkCreateBufferView_args *args = call->args;
    dispatch_forward(call, args);
    objects_lock();
    LayerView *view = lifetime_track_later(call, CLASS_VkBufferView, sizeof *view, sizeof *args->pCreateInfo, 1);
    if (view) {
        view->resource = objects_find(call->device, CLASS_VkBuffer, HANDLE(args->pCreateInfo->buffer));
        lifetime_add_part(&view->object, (LayerObject *)view->resource);
    }
    objects_unlock();
}

static void bind_one(LayerDevice *device, VkBuffer handle, VkDeviceMemory memory, VkDeviceSize offset)
{
    LayerResource *buffer = objects_find(device, CLASS_VkBuffer, HANDLE(handle));
    resource_bind(buffer, memory, offset);
    aliases_note_bind(buffer);
}

void buffer_bind(const LayerCall *call)
{
    dispatch_forward(call, call->args);
    objects_lock();
    if (call->command == CMD_vkBindBufferMemory) {
        const vkBindBufferMemory_args *args = call->args;
        if (args->result == VK_SUCCESS)
            bind_one(call->device, args->buffer, args->memory, args->memoryOffset);
    } else {
        const vkBindBufferMemory2_args *args = call->args;
        for (uint32_t i = 0; i < args->bindInfoCount; i++) {
            const VkBindBufferMemoryInfo *info = &args->pBindInfos[i];
            if (chain_is_bound(info->pNext, args->result))
                bind_one(call->device, info->buffer, info->memory, info->memoryOffset);
        }
    }
    objects_unlock();
}

void buffer_get_requirements(const LayerCall *call)
{
    vkGetDeviceBufferMemoryRequirements_args changed = *(vkGetDeviceBufferMemoryRequirements_args *)call->args;
    VkDeviceBufferMemoryRequirements question = *changed.pInfo;
    Arena arena = {0};
    VkBufferCreateInfo info = with_transfer(&arena, question.pCreateInfo);
    question.pCreateInfo = &info;
    changed.pInfo = &question;
    dispatch_forward(call, &changed);
    arena_finish(&arena);
}

void buffer_get_address(const LayerCall *call)
{
    vkGetBufferDeviceAddress_args *args = call->args;
    dispatch_forward(call, args);
    objects_lock();
    resource_set_address(objects_find(call->device, CLASS_VkBuffer, HANDLE(args->pInfo->buffer)), args->result);
    objects_unlock();
}
