#include "serializer/vulkan/lowering.h"

#include "common/project/format.h"

Facts *facts_of(Capture *capture, Object *object)
{
    /* A damaged spool may name no object where one must be. */
    if (!object)
        return ARENA_NEW(&capture->arena, Facts, 1);
    if (!tracked(object)->state)
        tracked(object)->state = ARENA_NEW(&capture->arena, Facts, 1);
    return tracked(object)->state;
}

Value *creation_info(Capture *capture, const Value *handle)
{
    const Call *creation = facts_of(capture, value_object(handle))->creation;
    return creation ? call_arg(creation, FIELD_pCreateInfo) : NULL;
}

uint32_t core_command(const Call *call)
{
    return model_index(&vulkan_api, call->command->canonical);
}

Value *chained(const Value *holder, const Type *type)
{
    Value *link = value_member(holder, FIELD_pNext);
    while (list_length(link) && link->items->type != type)
        link = value_member(link, FIELD_pNext);
    return list_length(link) ? link->items : NULL;
}

uint32_t list_length(const Value *list)
{
    return list && list->kind == VALUE_LIST ? list->count : 0;
}

static bool is_of(const Object *object, uint32_t class_index)
{
    return object->object_class == &vulkan_api.classes[class_index];
}

static void note_creation(Capture *capture, Call *call)
{
    const Type *arguments = &call->command->arguments;
    for (uint32_t i = 0; i < arguments->field_count; i++) {
        const Value *value = &call->args[i];
        Object *object = value_object(list_length(value) ? value->items : value);
        if (object && arguments->fields[i].flags & ROLE_OUTPUT)
            facts_of(capture, object)->creation = call;
    }
}

static Call *check_output(Capture *capture, const Call *note)
{
    const Value *data = call_arg(note, FIELD_data);
    if (capture->pixels || data->kind != VALUE_DATA)
        return NULL;
    Output output = {.object = note->owner,
                     .size = data->asset->size,
                     .checksum = format_checksum(data->asset->bytes, data->asset->size)};
    g_array_append_val(capture->outputs, output);
    bool image = is_of(note->owner, CLASS_VkImage);
    Call *check = capture_new_call(capture, image ? CMD_check_image : CMD_check_buffer, NULL);
    check->tag.phase = PHASE_FRAME;
    value_set_object(&check->args[0], note->owner);
    if (image)
        value_set_bits(call_arg(check, FIELD_size), output.size);
    return check;
}

static void note_change(Object *object, uint64_t phase)
{
    if (phase < PHASE_FRAME)
        tracked(object)->effects |= 1U << phase;
    /* Filling an image leaves it in another layout. */
    if (phase == PHASE_CONTENTS)
        tracked(object)->effects |= EFFECT_STATE;
}

/* Returns the call that takes its place, if any. */
static Call *absorb_note(Capture *capture, Call *call)
{
    const Value *text = call_arg(call, FIELD_text);
    switch (call->owner ? core_command(call) : UINT32_MAX) {
    case CMD_note_label:
        call->owner->label = text->kind == VALUE_STRING ? text->text : NULL;
        return NULL;
    case CMD_note_alias:
        facts_of(capture, call->owner)->aliased = true;
        return NULL;
    case CMD_note_change:
        note_change(call->owner, value_bits(call_arg(call, FIELD_phase)));
        return NULL;
    case CMD_note_output:
        return check_output(capture, call);
    default:
        return call;
    }
}

static void resolve(Capture *capture)
{
    unsigned kept = 0;
    EACH (Call, call, capture->calls) {
        identity_resolve(capture, call, (Scopes){0}, NULL);
        note_creation(capture, call);
        Call *replacement = absorb_note(capture, call);
        if (replacement)
            capture->calls->pdata[kept++] = replacement;
    }
    g_ptr_array_set_size(capture->calls, (int)kept);
}

/* Everything is made, in the order in which the program made it; then each object is filled and set up. */
static uint64_t rank_of(const Call *call)
{
    if (call->tag.phase == PHASE_FRAME)
        return UINT64_MAX;
    if (!call->owner || is_of(call->owner, CLASS_SharedMemory))
        return 0;
    return (uint64_t)(call->tag.phase != PHASE_CREATE) << 48 | (uint64_t)(call->owner->index + 1) << 2 |
           call->tag.phase;
}

static int by_rank(const void *first, const void *second)
{
    uint64_t a = rank_of(*(Call *const *)first), b = rank_of(*(Call *const *)second);
    return (a > b) - (a < b);
}

static void lower(Capture *capture)
{
    resolve(capture);
    vulkan_make_portable(capture);
    vulkan_place_resources(capture);
    vulkan_relocate_addresses(capture);
    vulkan_settle_events(capture);
    vulkan_order_waits(capture);
    vulkan_number_queries(capture);
    vulkan_type_clears(capture);
    vulkan_mark_passes(capture);
    vulkan_extract_shaders(capture);
    g_ptr_array_sort(capture->calls, by_rank);
    /* Numbered afresh within each class, they are the same from one frame to the next. */
    EACH (Object, object, capture->objects)
        object->name = 0;
}

static bool needs_device_extension(const Call *call)
{
    const char *providers = call->command->provided_by;
    return !call->disabled && !(call->command->traits & TRAIT_pseudo) && providers &&
           !strstr(providers, "VK_VERSION") && !strstr(providers, "VK_EXT_debug_utils");
}

/* A replay's devices share the instance that the first one makes, which must be as new as any of them. */
static void raise_first_version(Capture *capture)
{
    Value *first = NULL;
    EACH (Call, call, capture->calls) {
        if (core_command(call) != CMD_create_device)
            continue;
        first = first ? first : call_arg(call, FIELD_minor);
        value_set_bits(first, MAX(value_bits(first), value_bits(call_arg(call, FIELD_minor))));
    }
}

static void finish(Capture *capture)
{
    raise_first_version(capture);
    g_autoptr(GPtrArray) needs = g_ptr_array_new();
    unsigned devices = 0, position = 0;
    for (unsigned i = 0; i < capture->calls->len; i++) {
        const Call *call = capture->calls->pdata[i];
        if (core_command(call) == CMD_create_device) {
            devices++;
            position = i;
        }
        if (needs_device_extension(call) &&
            !g_ptr_array_find_with_equal_func(needs, call->command->provided_by, g_str_equal, NULL))
            g_ptr_array_add(needs, (void *)call->command->provided_by);
    }
    for (unsigned i = 0; devices > 0 && i < needs->len; i++) {
        const Call *creation = capture->calls->pdata[position];
        Call *require = capture_new_call(capture, CMD_require_extension, creation);
        value_set_object(call_arg(require, FIELD_device), creation->owner);
        *call_arg(require, FIELD_names) = value_new_string(&capture->arena, needs->pdata[i]);
        g_ptr_array_insert(capture->calls, (int)(position + 1 + i), require);
    }
}

static void destroy(Capture *capture, Object *object, GPtrArray *out)
{
    const Call *creation = facts_of(capture, object)->creation;
    if (is_of(object, CLASS_VkDescriptorSet)) {
        Call *call = capture_new_call(capture, CMD_free_descriptor_set, NULL);
        value_set_object(call_arg(call, FIELD_set), object);
        g_ptr_array_add(out, call);
        return;
    }
    const char *ending =
        creation && is_of(object, CLASS_VkSamplerYcbcrConversion) && g_str_has_suffix(creation->command->name, "KHR")
            ? "KHR"
            : "";
    g_autofree char *name = g_strconcat("vkDestroy", object->object_class->name + strlen("Vk"), ending, NULL);
    const Command *command = model_command(&vulkan_api, name);
    if (!creation || !command || command->parameter_count != 3)
        return;
    Call *call = capture_new_call(capture, model_index(&vulkan_api, command), NULL);
    call->args[0] = creation->args[0];
    value_set_object(&call->args[1], object);
    g_ptr_array_add(out, call);
}

static void begin_reset(Capture *capture, G_GNUC_UNUSED bool restores, GPtrArray *out)
{
    g_ptr_array_add(out, capture_new_call(capture, CMD_wait_for_devices, NULL));
}

const Lowering vulkan_lowering = {
    .api = &vulkan_api,
    .title = "Vulkan",
    .packages = "libvulkan-dev",
    .lower = lower,
    .finish = finish,
    .destroy = destroy,
    .begin_reset = begin_reset,
    .write_beside_shaders = vulkan_write_assembly,
};
