#include "capture/vulkan/objects/lifetime.h"

#include "capture/vulkan/base/payload.h"
#include "capture/vulkan/objects/frame.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SCRATCH = 65536, LEAST_SORTED_PARTS = 16 };

/* Kept from one description to the next, so that each allocates once. */
static Writer scratch, scratch_parts;

static void empty(Writer *writer)
{
    writer->size = 0;
    if (writer->failed || writer->capacity > MOST_SCRATCH)
        record_writer_finish(writer);
}

static void encode(LayerDevice *device, uint32_t command, const void *args)
{
    Writer writer = payload_writer(device);
    writer.bytes = scratch.bytes;
    writer.capacity = scratch.capacity;
    record_encode(&writer, COMMAND(command), args);
    scratch = writer;
}

/* Moves the scratch into the object's payload, with this much room after it. False if memory is out. */
static bool keep_payload(LayerObject *object, size_t room)
{
    object->payload = scratch.failed || scratch_parts.failed ? NULL : malloc(scratch.size + room);
    if (object->payload) {
        object->payload_size = scratch.size;
        payload_link(COMMAND(object->command), memcpy(object->payload, scratch.bytes, scratch.size), NULL, NULL);
    } else {
        session_lost_track("Vulkan objects");
    }
    empty(&scratch);
    return object->payload != NULL;
}

static void rename_and_list(uint64_t *handle, const Field *field, void *user)
{
    LayerObject *object = user, *part = objects_find(object->device, objects_class_of(field), *handle);
    *handle = part ? part->id : 0;
    LayerObject **room = part && part != object ? (LayerObject **)record_writer_extend(&scratch_parts, 8) : NULL;
    if (room)
        *room = part;
}

static int by_id(const void *a, const void *b)
{
    uint64_t first = (*(LayerObject *const *)a)->id, second = (*(LayerObject *const *)b)->id;
    return (first > second) - (first < second);
}

void lifetime_describe(LayerObject *object, uint32_t command, const void *args, Phase phase)
{
    if (!object)
        return;
    object->command = command;
    encode(object->device, command, args);
    if (!scratch.failed)
        payload_link(COMMAND(command), scratch.bytes, rename_and_list, object);
    if (keep_payload(object, scratch_parts.size)) {
        object->parts = (LayerObject **)((char *)object->payload + object->payload_size);
        for (size_t at = 0; at < scratch_parts.size; at += 8)
            objects_retain(object->parts[object->part_count++] = *(LayerObject **)(scratch_parts.bytes + at));
        if (object->part_count >= LEAST_SORTED_PARTS)
            qsort((void *)object->parts, object->part_count, sizeof(LayerObject *), by_id);
        if (frame_is_open())
            spool_payload(&vulkan_api, frame_tag(object, phase), command, object->payload, object->payload_size);
    }
    empty(&scratch_parts);
}

LayerObject *lifetime_part(const LayerObject *object, uint64_t id)
{
    if (object->part_count >= LEAST_SORTED_PARTS && !object->create_info) {
        LayerObject **found =
            (LayerObject **)bsearch((const void *)&(LayerObject *){&(LayerObject){.id = id}},
                                    (const void *)object->parts, object->part_count, sizeof(LayerObject *), by_id);
        return found ? *found : NULL;
    }
    for (size_t i = 0; i < object->part_count; i++)
        if (object->parts[i]->id == id)
            return object->parts[i];
    return NULL;
}

/* A part may have been destroyed since, and its handle given to another. */
static void rename_by_parts(uint64_t *handle, const Field *field, void *user)
{
    const LayerObject *object = user, *named = objects_class_of(field) == object->class_index ? object : NULL;
    for (size_t i = 0; !named && i < object->part_count; i++)
        if (object->parts[i]->handle == *handle && object->parts[i]->class_index == objects_class_of(field))
            named = object->parts[i];
    *handle = named ? named->id : 0;
}

static void describe_late(LayerObject *object)
{
    CreationArgs args = {.device = (VkDevice)(uintptr_t)object->parts[0]->handle,
                         .pCreateInfo = object->create_info,
                         .pBuffer = (VkBuffer *)&object->handle,
                         .result = VK_SUCCESS};
    encode(object->device, object->command, &args);
    if (!scratch.failed)
        payload_link(COMMAND(object->command), scratch.bytes, rename_by_parts, object);
    keep_payload(object, 0);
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

/* What the frame found is left alive, so that a reset need not make it again. Semaphores and fences are left to the
 * reset too: a driver's thread may touch them just after a wait returns, and a replay gets there sooner. */
bool lifetime_ends_in_replay(const LayerObject *object)
{
    return object && object->payload && object->copies == 0 && frame_has_made(object) && !object->outlasts_frame &&
           object->class_index != CLASS_VkSemaphore && object->class_index != CLASS_VkFence;
}

void lifetime_end(const LayerCall *call)
{
    LayerObject *object = lifetime_find_destroyed(call);
    if (frame_is_open() && lifetime_ends_in_replay(object))
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, call->args);
    objects_remove(object);
}

void lifetime_record_label(const LayerObject *object)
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
        {VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, CLASS_VkAccelerationStructureKHR},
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
#ifdef VK_EXT_shader_object
        {VK_OBJECT_TYPE_SHADER_EXT, CLASS_VkShaderEXT},
#endif
#ifdef VK_EXT_device_generated_commands
        {VK_OBJECT_TYPE_INDIRECT_COMMANDS_LAYOUT_EXT, CLASS_VkIndirectCommandsLayoutEXT},
        {VK_OBJECT_TYPE_INDIRECT_EXECUTION_SET_EXT, CLASS_VkIndirectExecutionSetEXT},
#endif
    };
    objects_lock();
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++) {
        LayerObject *object = CLASSES[i].type == info->objectType
                                  ? objects_find(call->device, CLASSES[i].class_index, info->objectHandle)
                                  : NULL;
        if (object) {
            free(object->label);
            object->label = info->pObjectName ? strdup(info->pObjectName) : NULL;
            lifetime_record_label(object);
        }
    }
    objects_unlock();
}

void lifetime_snapshot(void)
{
    for (LayerObject *object = objects_oldest(); object; object = object->newer) {
        if (object->create_info && !object->payload)
            describe_late(object);
        if (object->payload)
            spool_payload(&vulkan_api, frame_tag(object, PHASE_CREATE), object->command, object->payload,
                          object->payload_size);
        if (object->snapshot && !object->destroyed_at)
            object->snapshot(object);
        lifetime_record_label(object);
    }
}
