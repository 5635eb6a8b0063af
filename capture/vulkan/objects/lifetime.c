#include "capture/vulkan/objects/lifetime.h"

#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/objects/frame.h"

#include <stdlib.h>
#include <string.h>

static void rename_and_retain(uint64_t *handle, const Field *field, void *user)
{
    LayerObject *object = user, *part = objects_find(object->device, objects_class_of(field), *handle);
    *handle = part ? part->id : 0;
    if (!part || part == object)
        return;
    LayerObject **parts =
        (LayerObject **)realloc((void *)object->parts, (object->part_count + 1) * sizeof(LayerObject *));
    if (!parts) {
        session_lost_track("Vulkan objects");
        return;
    }
    object->parts = parts;
    object->parts[object->part_count++] = part;
    objects_retain(part);
}

void lifetime_describe(LayerObject *object, uint32_t command, const void *args, Phase phase)
{
    if (!object)
        return;
    Writer writer = payload_writer(object->device);
    record_encode(&writer, COMMAND(command), args);
    object->payload = writer.failed ? NULL : malloc(writer.size);
    if (object->payload) {
        object->command = command;
        object->payload_size = writer.size;
        payload_link(COMMAND(command), memcpy(object->payload, writer.bytes, writer.size), rename_and_retain, object);
        if (frame_is_open())
            spool_payload(&vulkan_api, frame_tag(object, phase), command, object->payload, object->payload_size);
    } else {
        session_lost_track("Vulkan objects");
    }
    record_writer_finish(&writer);
}

LayerObject *lifetime_part(const LayerObject *object, uint64_t id)
{
    for (size_t i = 0; i < object->part_count; i++)
        if (object->parts[i]->id == id)
            return object->parts[i];
    return NULL;
}

static void *argument(const LayerCall *call, uint32_t index)
{
    return (char *)call->args + COMMAND(call->command)->arguments.fields[index].offset;
}

static bool has_succeeded(const LayerCall *call)
{
    const Command *command = COMMAND(call->command);
    const Type *type = &command->arguments;
    return type->fields[type->field_count - 1].type != &vulkan_api.types[TYPE_VkResult] ||
           *(VkResult *)argument(call, command->parameter_count) >= 0;
}

void *lifetime_add_output(const LayerCall *call, size_t size)
{
    uint32_t last = COMMAND(call->command)->parameter_count - 1;
    const Field *field = &COMMAND(call->command)->arguments.fields[last];
    if (!has_succeeded(call) || field->type->kind != KIND_HANDLE || !(field->flags & ROLE_OUTPUT))
        return NULL;
    return objects_add(call->device, objects_class_of(field), **(uint64_t **)argument(call, last), size);
}

void *lifetime_track(const LayerCall *call, size_t size)
{
    LayerObject *object = lifetime_add_output(call, size);
    lifetime_describe(object, call->command, call->args, PHASE_FRAME);
    return object;
}

void lifetime_create(const LayerCall *call)
{
    frame_record_attempt(call);
    dispatch_forward(call, call->args);
    objects_lock();
    lifetime_track(call, sizeof(LayerObject));
    objects_unlock();
}

LayerObject *lifetime_find_destroyed(const LayerCall *call)
{
    const Field *field = &COMMAND(call->command)->arguments.fields[1];
    return objects_find(call->device, objects_class_of(field), *(uint64_t *)argument(call, 1));
}

/* What the frame found is left alive, so that a reset need not make it again. Semaphores and fences are left to the
 * reset too: a driver's thread may touch them just after a wait returns, and a replay gets there sooner. */
bool lifetime_ends_in_replay(const LayerObject *object)
{
    return object && object->payload && object->copies == 0 && frame_has_made(object) &&
           object->class_index != CLASS_VkSemaphore && object->class_index != CLASS_VkFence;
}

void lifetime_end(const LayerCall *call)
{
    LayerObject *object = lifetime_find_destroyed(call);
    if (lifetime_ends_in_replay(object))
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, call->args);
    objects_remove(object);
}

static void record_label(const LayerObject *object)
{
    if (object->label && frame_is_open())
        frame_note(object, CMD_note_label, &(note_label_args){object->label});
}

void lifetime_set_label(const LayerCall *call)
{
    dispatch_forward(call, call->args);
    /* The structures of the two extensions are laid out alike, and number the core's types alike. */
    const VkDebugUtilsObjectNameInfoEXT *info = ((vkSetDebugUtilsObjectNameEXT_args *)call->args)->pNameInfo;
    static const struct {
        VkObjectType type;
        uint32_t class_index;
    } CLASSES[] = {
        {VK_OBJECT_TYPE_BUFFER, CLASS_VkBuffer},
        {VK_OBJECT_TYPE_BUFFER_VIEW, CLASS_VkBufferView},
        {VK_OBJECT_TYPE_DESCRIPTOR_SET, CLASS_VkDescriptorSet},
        {VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, CLASS_VkDescriptorSetLayout},
        {VK_OBJECT_TYPE_EVENT, CLASS_VkEvent},
        {VK_OBJECT_TYPE_FENCE, CLASS_VkFence},
        {VK_OBJECT_TYPE_FRAMEBUFFER, CLASS_VkFramebuffer},
        {VK_OBJECT_TYPE_IMAGE, CLASS_VkImage},
        {VK_OBJECT_TYPE_IMAGE_VIEW, CLASS_VkImageView},
        {VK_OBJECT_TYPE_PIPELINE, CLASS_VkPipeline},
        {VK_OBJECT_TYPE_PIPELINE_LAYOUT, CLASS_VkPipelineLayout},
        {VK_OBJECT_TYPE_QUERY_POOL, CLASS_VkQueryPool},
        {VK_OBJECT_TYPE_QUEUE, CLASS_VkQueue},
        {VK_OBJECT_TYPE_RENDER_PASS, CLASS_VkRenderPass},
        {VK_OBJECT_TYPE_SAMPLER, CLASS_VkSampler},
        {VK_OBJECT_TYPE_SEMAPHORE, CLASS_VkSemaphore},
        {VK_OBJECT_TYPE_SHADER_MODULE, CLASS_VkShaderModule},
    };
    objects_lock();
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++) {
        LayerObject *object = CLASSES[i].type == info->objectType
                                  ? objects_find(call->device, CLASSES[i].class_index, info->objectHandle)
                                  : NULL;
        if (object) {
            free(object->label);
            object->label = info->pObjectName ? strdup(info->pObjectName) : NULL;
            record_label(object);
        }
    }
    objects_unlock();
}

void lifetime_snapshot(void)
{
    for (LayerObject *object = objects_oldest(); object; object = object->newer) {
        if (object->payload)
            spool_payload(&vulkan_api, frame_tag(object, PHASE_CREATE), object->command, object->payload,
                          object->payload_size);
        if (object->snapshot && !object->destroyed_at)
            object->snapshot(object);
        record_label(object);
    }
}
