#include "capture/vulkan/objects.h"

#include "capture/vulkan/frame.h"
#include "capture/vulkan/payload.h"
#include "common/model/vulkan_measures.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic uint64_t clock_now;
static Object *oldest, *newest;

void objects_lock(void)
{
    pthread_mutex_lock(&lock);
}

void objects_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

uint64_t objects_now(void)
{
    return clock_now;
}

uint64_t objects_tick(void)
{
    return ++clock_now;
}

static uint32_t class_of(const Field *field)
{
    return (uint32_t)(field->type->object_class - vulkan_api.classes);
}

void *objects_find(const Device *device, uint32_t class_index, uint64_t handle)
{
    return handle ? map_get(&device->objects[class_index], handle) : NULL;
}

void *objects_next(const Device *device, uint32_t class_index, size_t *cursor)
{
    const MapEntry *entry = map_next(&device->objects[class_index], cursor);
    return entry ? entry->value : NULL;
}

void *objects_add(Device *device, uint32_t class_index, uint64_t handle, size_t size)
{
    Object *twin = objects_find(device, class_index, handle);
    if (twin) {
        twin->copies++;
        return NULL;
    }
    Object *object = calloc(1, size);
    if (!object || !map_put(&device->objects[class_index], handle, object)) {
        free(object);
        session_lost_track("Vulkan objects");
        return NULL;
    }
    *object = (Object){.id = objects_tick(),
                       .handle = handle,
                       .device = device,
                       .class_index = class_index,
                       .references = 1,
                       .older = newest};
    *(newest ? &newest->newer : &oldest) = object;
    newest = object;
    return object;
}

void objects_retain(Object *object)
{
    if (object)
        object->references++;
}

void objects_release(Object *object)
{
    if (!object || --object->references > 0)
        return;
    *(object->older ? &object->older->newer : &oldest) = object->newer;
    *(object->newer ? &object->newer->older : &newest) = object->older;
    for (size_t i = 0; i < object->part_count; i++)
        objects_release(object->parts[i]);
    free((void *)object->parts);
    free(object->payload);
    free(object->label);
    free(object);
}

void objects_remove(Object *object)
{
    if (!object)
        return;
    if (object->copies > 0) {
        object->copies--;
        return;
    }
    if (object->finish)
        object->finish(object);
    map_remove(&object->device->objects[object->class_index], object->handle);
    object->died = objects_tick();
    objects_release(object);
}

void objects_remove_all(Device *device)
{
    /* Finishing one object may remove others, so each class is searched anew until it is empty. */
    for (uint32_t i = 0; i < vulkan_api.class_count; i++) {
        for (size_t cursor = 0; device->objects[i].count > 0;) {
            Object *object = objects_next(device, i, &cursor);
            cursor = object ? cursor : 0;
            objects_remove(object);
        }
    }
    for (uint32_t i = 0; i < vulkan_api.class_count; i++)
        map_finish(&device->objects[i]);
}

void objects_rename(uint64_t *handle, const Field *field, void *device)
{
    const Object *object = objects_find(device, class_of(field), *handle);
    *handle = object ? object->id : 0;
}

static void rename_and_retain(uint64_t *handle, const Field *field, void *user)
{
    Object *object = user, *part = objects_find(object->device, class_of(field), *handle);
    *handle = part ? part->id : 0;
    if (!part || part == object)
        return;
    Object **parts = (Object **)realloc((void *)object->parts, (object->part_count + 1) * sizeof(Object *));
    if (!parts) {
        session_lost_track("Vulkan objects");
        return;
    }
    object->parts = parts;
    object->parts[object->part_count++] = part;
    objects_retain(part);
}

Writer objects_writer(Device *device)
{
    return (Writer){.api = &vulkan_api, .measures = vulkan_measures, .user = device};
}

void objects_describe(Object *object, uint32_t command, const void *args, Phase phase)
{
    if (!object)
        return;
    Writer writer = objects_writer(object->device);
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
    writer_finish(&writer);
}

static void *argument(const Invocation *call, uint32_t index)
{
    return (char *)call->args + COMMAND(call->command)->arguments.fields[index].offset;
}

static bool has_succeeded(const Invocation *call)
{
    const Command *command = COMMAND(call->command);
    const Type *type = &command->arguments;
    return type->fields[type->field_count - 1].type != &vulkan_api.types[TYPE_VkResult] ||
           *(VkResult *)argument(call, command->parameter_count) >= 0;
}

static void *add_output(const Invocation *call, size_t size)
{
    uint32_t last = COMMAND(call->command)->parameter_count - 1;
    const Field *field = &COMMAND(call->command)->arguments.fields[last];
    if (!has_succeeded(call) || field->type->kind != KIND_HANDLE || !(field->flags & ROLE_OUTPUT))
        return NULL;
    return objects_add(call->device, class_of(field), **(uint64_t **)argument(call, last), size);
}

void *objects_adopt(const Invocation *call, size_t size)
{
    Object *object = add_output(call, size);
    objects_describe(object, call->command, call->args, PHASE_FRAME);
    return object;
}

void objects_create(const Invocation *call)
{
    frame_record_attempt(call);
    invocation_forward(call, call->args);
    objects_lock();
    objects_adopt(call, sizeof(Object));
    objects_unlock();
}

void objects_retire(const Invocation *call)
{
    const Field *field = &COMMAND(call->command)->arguments.fields[1];
    Object *object = objects_find(call->device, class_of(field), *(uint64_t *)argument(call, 1));
    /* What the frame found is left alive, so that a reset need not make it again. Semaphores and fences are left to the
     * reset too: a driver's thread may touch them just after a wait returns, and a replay gets there sooner. */
    bool orders_work = class_of(field) == CLASS_VkSemaphore || class_of(field) == CLASS_VkFence;
    if (object && object->payload && object->copies == 0 && frame_has_made(object) && !orders_work)
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, call->args);
    objects_remove(object);
}

void objects_destroy(const Invocation *call)
{
    objects_lock();
    objects_retire(call);
    objects_unlock();
    invocation_forward(call, call->args);
}

void objects_pass(const Invocation *call)
{
    objects_lock();
    invocation_forward(call, call->args);
    if (frame_is_open())
        frame_record(call->device, frame_tag(NULL, PHASE_FRAME), call->command, call->args);
    objects_unlock();
}

void objects_pass_unsupported(const Invocation *call)
{
    const char *name = COMMAND(call->command)->name;
    bool destroys = strncmp(name, "vkDestroy", strlen("vkDestroy")) == 0;
    if (destroys) {
        objects_destroy(call);
        return;
    }
    invocation_forward(call, call->args);
    objects_lock();
    frame_report_unsupported(call->command);
    /* With no payload, any use of it in a frame is reported. */
    add_output(call, sizeof(Object));
    objects_unlock();
}

/* What it did may matter to any later frame, so each is warned. */
void objects_pass_unforeseen(const Invocation *call)
{
    frame_note_unknown_command(COMMAND(call->command)->name);
    invocation_forward(call, call->args);
    objects_lock();
    add_output(call, sizeof(Object));
    objects_unlock();
}

static void record_label(const Object *object)
{
    if (object->label && frame_is_open())
        frame_note(object, CMD_note_label, &(note_label_args){object->label});
}

void objects_set_label(const Invocation *call)
{
    invocation_forward(call, call->args);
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
        Object *object = CLASSES[i].type == info->objectType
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

void objects_snapshot(void)
{
    for (Object *object = oldest; object; object = object->newer) {
        if (object->payload)
            spool_payload(&vulkan_api, frame_tag(object, PHASE_CREATE), object->command, object->payload,
                          object->payload_size);
        if (object->snapshot && !object->died)
            object->snapshot(object);
        record_label(object);
    }
}
