#include "capture/vulkan/shading/shaders.h"

#include "capture/vulkan/objects/frame.h"
#include "capture/vulkan/objects/lifetime.h"
#include "capture/vulkan/shading/binaries.h"
#include "common/model/vulkan/bind_points.h"

#include <stdlib.h>
#include <string.h>

#ifdef VK_EXT_shader_object

typedef struct LayerShader {
    LayerObject object;
    const VkShaderCreateInfoEXT *info; /* in its own payload, or that of its LinkedShaders; may be null */
    char entry_point[];                /* a payload's strings cannot be read back */
} LayerShader;

static bool is_linked(const VkShaderCreateInfoEXT *info)
{
    return info->flags & VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
}

/* Returns how many of the first shaders can be made. Linked ones are made all together or not at all. */
static uint32_t translate_binaries(VkShaderCreateInfoEXT *infos, uint32_t count)
{
    uint32_t known = 0;
    objects_lock();
    while (known < count &&
           (infos[known].codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT || binaries_translate(&infos[known])))
        known++;
    objects_unlock();
    for (uint32_t i = 0; known < count && i < known; i++)
        if (is_linked(&infos[i]))
            return i;
    return known;
}

static LayerShader *add_shader(LayerDevice *device, VkShaderEXT handle, const VkShaderCreateInfoEXT *info)
{
    size_t size = strlen(info->pName) + 1;
    LayerShader *shader = objects_add(device, CLASS_VkShaderEXT, HANDLE(handle), sizeof *shader + size);
    if (shader)
        memcpy(shader->entry_point, info->pName, size);
    return shader;
}

static void track_single(LayerDevice *device, const VkShaderCreateInfoEXT *info, VkShaderEXT handle)
{
    LayerShader *shader = add_shader(device, handle, info);
    if (!shader)
        return;
    lifetime_describe(&shader->object, CMD_vkCreateShadersEXT,
                      &(vkCreateShadersEXT_args){device->handle, 1, info, NULL, &handle, VK_SUCCESS}, PHASE_FRAME);
    const vkCreateShadersEXT_args *kept = shader->object.payload;
    shader->info = kept ? kept->pCreateInfos : NULL;
}

static void track_linked(LayerDevice *device, uint32_t count, const VkShaderCreateInfoEXT *infos,
                         const VkShaderEXT *handles)
{
    LayerObject *linked = objects_add(device, CLASS_LinkedShaders, objects_tick(), sizeof *linked);
    if (!linked)
        return;
    LinkedShaders name = (LinkedShaders)(uintptr_t)linked->handle;
    lifetime_describe(linked, CMD_link_shaders, &(link_shaders_args){device->handle, count, infos, name}, PHASE_FRAME);
    const link_shaders_args *kept = linked->payload;
    for (uint32_t i = 0; i < count; i++) {
        LayerShader *shader = add_shader(device, handles[i], &infos[i]);
        if (!shader)
            continue;
        lifetime_describe(&shader->object, CMD_linked_shader,
                          &(linked_shader_args){device->handle, name, infos[i].stage, handles[i]}, PHASE_FRAME);
        shader->info = kept ? &kept->pCreateInfos[i] : NULL;
    }
    objects_remove(linked);
}

/* A call that fails may still have made some. */
static void track(LayerDevice *device, const vkCreateShadersEXT_args *args)
{
    VkShaderCreateInfoEXT linked[SHADER_STAGE_COUNT];
    VkShaderEXT handles[SHADER_STAGE_COUNT];
    uint32_t count = 0;
    objects_lock();
    for (uint32_t i = 0; i < args->createInfoCount; i++) {
        if (!args->pShaders[i])
            continue;
        if (is_linked(&args->pCreateInfos[i]) && count < SHADER_STAGE_COUNT) {
            linked[count] = args->pCreateInfos[i];
            handles[count++] = args->pShaders[i];
        } else {
            track_single(device, &args->pCreateInfos[i], args->pShaders[i]);
        }
    }
    if (count == 1)
        track_single(device, linked, handles[0]);
    else if (count)
        track_linked(device, count, linked, handles);
    objects_unlock();
}

void shaders_create(const LayerCall *call)
{
    vkCreateShadersEXT_args *args = call->args, given = *args, replayed = *args;
    size_t size = args->createInfoCount * sizeof *args->pCreateInfos;
    for (uint32_t i = 0; i < args->createInfoCount; i++)
        args->pShaders[i] = VK_NULL_HANDLE;
    VkShaderCreateInfoEXT *infos = malloc(size + 1);
    if (!infos) {
        args->result = VK_ERROR_OUT_OF_HOST_MEMORY;
        return;
    }
    replayed.pCreateInfos = memcpy(infos, args->pCreateInfos, size);
    given.createInfoCount = replayed.createInfoCount = translate_binaries(infos, args->createInfoCount);
    given.result = VK_SUCCESS;
    if (given.createInfoCount) {
        frame_record_attempt(&(LayerCall){.command = call->command, .device = call->device, .args = &replayed});
        dispatch_forward(call, &given);
        track(call->device, &replayed);
    }
    free(infos);
    bool is_refused = given.result == VK_SUCCESS && given.createInfoCount < args->createInfoCount;
    args->result = is_refused ? VK_ERROR_INCOMPATIBLE_SHADER_BINARY_EXT : given.result;
}

void shaders_get_binary(const LayerCall *call)
{
    const vkGetShaderBinaryDataEXT_args *args = call->args;
    dispatch_forward(call, call->args);
    if (args->result != VK_SUCCESS || !args->pData)
        return;
    objects_lock();
    const LayerShader *shader = objects_find(call->device, CLASS_VkShaderEXT, HANDLE(args->shader));
    if (shader && shader->info) {
        VkShaderCreateInfoEXT source = *shader->info;
        source.pName = shader->entry_point;
        binaries_add(args->pData, *args->pDataSize, &source);
    }
    objects_unlock();
}

#endif
