#include "serializer/vulkan/lowering.h"

#include "common/project/format.h"
#include "serializer/vulkan/address_arguments.h"
#include "serializer/vulkan/addresses.h"
#include "serializer/vulkan/clears.h"
#include "serializer/vulkan/command.h"
#include "serializer/vulkan/descriptor_buffers.h"
#include "serializer/vulkan/events.h"
#include "serializer/vulkan/gaps.h"
#include "serializer/vulkan/generated.h"
#include "serializer/vulkan/loss.h"
#include "serializer/vulkan/memory.h"
#include "serializer/vulkan/omissions.h"
#include "serializer/vulkan/passes.h"
#include "serializer/vulkan/portable.h"
#include "serializer/vulkan/queries.h"
#include "serializer/vulkan/shaders.h"
#include "serializer/vulkan/structures/build_inputs.h"
#include "serializer/vulkan/structures/structures.h"
#include "serializer/vulkan/traces.h"
#include "serializer/vulkan/uploads.h"
#include "serializer/vulkan/waits.h"

/* The minor version of the oldest headers that the harness builds with. */
enum { OLDEST_HEADERS = 3 };

/* What follows an image's name in checksums.txt. */
static const char *suffix_of(Capture *capture, const Value *part)
{
    uint64_t aspect = value_bits(value_member(part, FIELD_aspectMask));
    return arena_printf(&capture->arena, "%s.level%u.layer%u",
                        aspect == VK_IMAGE_ASPECT_DEPTH_BIT     ? ".depth"
                        : aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? ".stencil"
                        : aspect == VK_IMAGE_ASPECT_PLANE_0_BIT ? ".plane0"
                        : aspect == VK_IMAGE_ASPECT_PLANE_1_BIT ? ".plane1"
                        : aspect == VK_IMAGE_ASPECT_PLANE_2_BIT ? ".plane2"
                                                                : "",
                        (unsigned)value_bits(value_member(part, FIELD_mipLevel)),
                        (unsigned)value_bits(value_member(part, FIELD_baseArrayLayer)));
}

static Call *check_of_image(Capture *capture, const Call *note, Output *output)
{
    const Value *part = value_length(call_arg(note, FIELD_part)) ? call_arg(note, FIELD_part) : NULL;
    Call *check = capture_new_call(capture, part ? CMD_check_image_part : CMD_check_image, NULL);
    if (part) {
        output->part = suffix_of(capture, part);
        *call_arg(check, FIELD_suffix) = value_new_string(&capture->arena, output->part);
        *call_arg(check, FIELD_part) = *part;
    } else {
        value_set_bits(call_arg(check, FIELD_size), output->size);
    }
    return check;
}

static Call *check_of_buffer(Capture *capture, const Call *note, Output *output)
{
    uint64_t offset = value_bits(call_arg(note, FIELD_offset));
    if (output->size == command_buffer_size(note->owner))
        return capture_new_call(capture, CMD_check_buffer, NULL);
    output->part = arena_printf(&capture->arena, ".at%" G_GUINT64_FORMAT, offset);
    Call *check = capture_new_call(capture, CMD_check_buffer_range, NULL);
    value_set_bits(call_arg(check, FIELD_offset), offset);
    value_set_bits(call_arg(check, FIELD_size), output->size);
    return check;
}

static Call *check_output(Capture *capture, const Call *note)
{
    const Value *data = call_arg(note, FIELD_data);
    if (capture->pixels || data->kind != VALUE_DATA)
        return NULL;
    Output output = {.object = note->owner,
                     .size = data->asset->size,
                     .checksum = format_checksum(data->asset->bytes, data->asset->size)};
    Call *check = note->owner->object_class == CLASS(VkImage) ? check_of_image(capture, note, &output)
                                                              : check_of_buffer(capture, note, &output);
    g_array_append_val(capture->outputs, output);
    check->tag.phase = PHASE_FRAME;
    value_set_object(&check->args[0], note->owner);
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

/* Acts on one of the layer's notes. Returns the call to keep in its place, if any. */
static Call *absorb_note(Capture *capture, Call *call)
{
    const Value *text = call_arg(call, FIELD_text);
    switch (call->owner ? command_of(call) : UINT32_MAX) {
    case CMD_note_label:
        call->owner->label = text->kind == VALUE_STRING ? text->text : NULL;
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
        /* The layer learns that a resource's bytes matter to another only when that reads them, which may be after the
         * first is destroyed. */
        if (call->tag.owner_class && (command_of(call) == CMD_note_alias || command_of(call) == CMD_note_change))
            call->owner = identity_find_last(capture, &capture->api->classes[call->tag.owner_class - 1], (Scopes){0},
                                             call->tag.owner);
        identity_resolve(capture, call, (Scopes){0}, omissions_add_object);
        Call *replacement = absorb_note(capture, call);
        if (replacement)
            capture->calls->pdata[kept++] = replacement;
    }
    g_ptr_array_set_size(capture->calls, (int)kept);
}

/* Everything is made, in the order in which the program made it; then each object is filled and set up. Acceleration
 * structures need only their device and one another, so they are made and built first. */
static uint64_t rank_of(const Call *call)
{
    if (call->tag.phase == PHASE_FRAME)
        return UINT64_MAX;
    if (!call->owner || call->owner->object_class == CLASS(SharedMemory))
        return 0;
    enum { DEVICES, BOTTOM_LEVELS, TOP_LEVELS, CREATION, FILLING };
    uint64_t stage = call->tag.phase == PHASE_CREATE ? CREATION : FILLING;
    if (stage == CREATION && call->owner->object_class == CLASS(VkDevice))
        stage = DEVICES;
    if (call->owner->object_class == CLASS(VkAccelerationStructureKHR))
        stage = structures_is_top_level(call->owner) ? TOP_LEVELS : BOTTOM_LEVELS;
    return stage << 48 | (uint64_t)(call->owner->index + 1) << 2 | call->tag.phase;
}

static int by_rank(const void *first, const void *second)
{
    uint64_t a = rank_of(*(Call *const *)first), b = rank_of(*(Call *const *)second);
    return (a > b) - (a < b);
}

static void lower(Capture *capture)
{
    gaps_fill(capture);
    resolve(capture);
    descriptor_buffers_name_sets(capture);
    traces_name_tables(capture);
    build_inputs_place(capture);
    address_arguments_name(capture);
    structures_prepare(capture);
    loss_mark(capture);
    portable_rewrite_calls(capture);
    memory_place_resources(capture);
    uploads_join(capture);
    addresses_relocate(capture);
    generated_drop_preprocessing(capture);
    events_rewrite_waits(capture);
    waits_reorder(capture);
    queries_renumber(capture);
    clears_choose_members(capture);
    passes_mark(capture);
    shaders_extract(capture);
    g_ptr_array_sort(capture->calls, by_rank);
    /* Objects are then numbered afresh within each class, and so are the same from one frame to the next. */
    EACH (Object, object, capture->objects)
        object->name = 0;
}

static bool needs_device_extension(const Call *call)
{
    if (call->disabled || (call->command->traits & TRAIT_pseudo) || !call->command->provided_by)
        return false;
    g_auto(GStrv) providers = g_strsplit(call->command->provided_by, " ", -1);
    for (char **name = providers; *name; name++) {
        const Extension *provider = model_extension(&vulkan_api, *name);
        /* Only a version has no revision. */
        if (provider && (provider->of_instance || !provider->revision))
            return false;
    }
    return true;
}

/* A replay's devices share the instance that the first one makes, which must be as new as any of them. */
static void raise_first_version(Capture *capture)
{
    Value *first = NULL;
    EACH (Call, call, capture->calls) {
        if (command_of(call) != CMD_create_device)
            continue;
        first = first ? first : call_arg(call, FIELD_minor);
        value_set_bits(first, MAX(value_bits(first), value_bits(call_arg(call, FIELD_minor))));
    }
    unsigned minor = first ? (unsigned)value_bits(first) : 0;
    if (minor > OLDEST_HEADERS)
        capture->header_check = arena_printf(
            &capture->arena,
            "\n#ifndef VK_VERSION_1_%u\n#error \"this frame needs the headers of Vulkan 1.%u; install a newer "
            "libvulkan-dev, or the Vulkan SDK\"\n#endif\n",
            minor, minor);
}

static void require_extensions(Capture *capture)
{
    bool seen[CMD_COUNT] = {0};
    g_autoptr(GPtrArray) needs = g_ptr_array_new();
    unsigned devices = 0, position = 0;
    for (unsigned i = 0; i < capture->calls->len; i++) {
        const Call *call = capture->calls->pdata[i];
        if (command_of(call) == CMD_create_device) {
            devices++;
            position = i;
        }
        uint32_t command = model_index(&vulkan_api, call->command);
        if (!seen[command] && needs_device_extension(call) &&
            !g_ptr_array_find_with_equal_func(needs, call->command->provided_by, g_str_equal, NULL))
            g_ptr_array_add(needs, (void *)call->command->provided_by);
        seen[command] |= !call->disabled;
    }
    for (unsigned i = 0; devices > 0 && i < needs->len; i++) {
        const Call *creation = capture->calls->pdata[position];
        Call *require = capture_new_call(capture, CMD_require_extension, creation);
        value_set_object(call_arg(require, FIELD_device), creation->owner);
        *call_arg(require, FIELD_names) = value_new_string(&capture->arena, needs->pdata[i]);
        g_ptr_array_insert(capture->calls, (int)(position + 1 + i), require);
    }
}

static void finish(Capture *capture)
{
    raise_first_version(capture);
    require_extensions(capture);
    omissions_add_stops(capture);
}

/* A device that has the creating command only through an extension may lack the destroying one's core name too. */
static const Command *destroyer_of(const Object *object, const Command *creator)
{
    const Command *found = NULL;
    for (const Command *command = vulkan_api.commands; command < vulkan_api.commands + CMD_COUNT; command++) {
        const Field *field = command->parameter_count == 3 ? &command->arguments.fields[1] : NULL;
        if (!field || !(field->flags & ROLE_DESTROYS) || field->type->object_class != object->object_class)
            continue;
        if (g_strcmp0(command->provided_by, creator->provided_by) == 0)
            return command;
        found = command->canonical;
    }
    return found;
}

static void destroy(Capture *capture, Object *object, GPtrArray *out)
{
    const Call *creation = tracked(object)->creation;
    /* The harness makes and frees these. */
    static const uint32_t FREED_BY[][2] = {{CLASS_VkDescriptorSet, CMD_free_descriptor_set},
                                           {CLASS_ShaderTable, CMD_destroy_shader_table},
                                           {CLASS_LinkedShaders, CMD_free_linked_shaders}};
    for (size_t i = 0; i < COUNT_OF(FREED_BY); i++) {
        if (object->object_class != &vulkan_api.classes[FREED_BY[i][0]])
            continue;
        Call *call = capture_new_call(capture, FREED_BY[i][1], NULL);
        value_set_object(&call->args[0], object);
        g_ptr_array_add(out, call);
        return;
    }
    const Command *command = creation ? destroyer_of(object, creation->command) : NULL;
    if (!command)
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
    .write_beside_shaders = shaders_write_assembly,
};
