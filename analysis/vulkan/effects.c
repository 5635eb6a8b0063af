#include "analysis/vulkan/effects.h"

#include "analysis/reader/arguments.h"
#include "analysis/util/hash.h"
#include "analysis/vulkan/tracker.h"
#include "common/model/vulkan_formats.h"

/* A recorded call that takes effect at the submit. */
typedef struct DeferredCall {
    CallEffect *effect;
    const BindPointState *bound; /* of a draw or a dispatch; null for a transfer */
} DeferredCall;

/* What waits in one command buffer. */
typedef struct WaitingCalls {
    GArray *deferred;  /* DeferredCall */
    GPtrArray *pushes; /* CallEffect: the push constants that no draw or dispatch has used yet */
} WaitingCalls;

typedef struct VulkanEffectFinder {
    Effects *effects;
    VulkanTracker tracker;
    CallEffect *effect; /* of the statement that the tracker was last given */
    Call *call;
    GHashTable *waiting; /* command buffer to WaitingCalls */
} VulkanEffectFinder;

static uint64_t number(const VulkanEffectFinder *finder, FieldId name)
{
    return arguments_number(finder->effects->source, call_arg(finder->call, name));
}

static void free_waiting(void *element)
{
    WaitingCalls *waiting = element;
    g_array_unref(waiting->deferred);
    g_ptr_array_unref(waiting->pushes);
    g_free(waiting);
}

static WaitingCalls *waiting_in(VulkanEffectFinder *finder, const Object *commands)
{
    WaitingCalls *waiting = g_hash_table_lookup(finder->waiting, commands);
    if (!waiting) {
        waiting = g_new(WaitingCalls, 1);
        *waiting = (WaitingCalls){g_array_new(false, false, sizeof(DeferredCall)), g_ptr_array_new()};
        g_hash_table_insert(finder->waiting, (Object *)commands, waiting);
    }
    return waiting;
}

static void note_device(VulkanEffectFinder *finder)
{
    if (finder->effect->owner)
        effects_on(finder->effects, finder->effect->owner)->root = true;
}

static void note_image(VulkanEffectFinder *finder)
{
    uint64_t targets =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    if (finder->effect->owner && (arguments_member(call_arg(finder->call, FIELD_pCreateInfo), FIELD_usage) & targets))
        effects_on(finder->effects, finder->effect->owner)->drawn_over = true;
}

static void note_bind_memory(VulkanEffectFinder *finder)
{
    finder->effect->flags |= EFFECT_DEFINES;
}

/* Only the first descriptor of a binding is matched with a block. */
static void note_descriptor_writes(VulkanEffectFinder *finder)
{
    Value *writes = call_arg(finder->call, FIELD_pDescriptorWrites);
    for (uint32_t i = 0; i < arguments_count(writes); i++) {
        const Value *write = arguments_element(writes, i);
        Value *infos = value_member(write, FIELD_pBufferInfo);
        for (uint32_t j = 0; j < arguments_count(infos); j++) {
            const Value *info = arguments_element(infos, j);
            Object *buffer = value_object(value_member(info, FIELD_buffer));
            if (buffer && j == 0 && arguments_member(write, FIELD_dstArrayElement) == 0)
                effects_add_offset(finder->effects, finder->effect, buffer, value_member(info, FIELD_offset));
            else
                effects_mark_read_anywhere(finder->effects, buffer);
        }
    }
}

static void note_update_sets(VulkanEffectFinder *finder)
{
    CallEffect *effect = finder->effect;
    note_descriptor_writes(finder);
    Value *writes = call_arg(finder->call, FIELD_pDescriptorWrites);
    for (uint32_t i = 0; i < arguments_count(writes); i++) {
        const Value *write = arguments_element(writes, i);
        effect->slot = hash_mix(effect->slot, arguments_member(write, FIELD_dstBinding));
        effect->slot = hash_mix(effect->slot, arguments_member(write, FIELD_dstArrayElement));
        effect->slot = hash_mix(effect->slot, arguments_member(write, FIELD_descriptorCount));
        /* A call that writes to several sets shares its slot with no other. */
        bool to_owner = value_object(value_member(write, FIELD_dstSet)) == effect->owner;
        effect->slot = hash_pointer(effect->slot, to_owner ? NULL : effect);
    }
    effect->slot = hash_mix(effect->slot, number(finder, FIELD_count));
    effect->flags |= number(finder, FIELD_descriptorCopyCount) ? EFFECT_READS : 0;
}

static void note_dynamic_offsets(VulkanEffectFinder *finder, const TrackedBinding *bound)
{
    Value *bindings = value_member(bound->set->layout, FIELD_pBindings);
    for (uint32_t i = 0; i < arguments_count(bindings); i++) {
        if (!descriptor_set_is_dynamic(arguments_element(bindings, i)))
            continue;
        uint32_t binding = (uint32_t)arguments_member(arguments_element(bindings, i), FIELD_binding);
        Object *buffer = descriptor_set_buffer(descriptor_set_find(bound->set, binding, 0));
        Value *offset = vulkan_tracker_dynamic_offset(bound, binding);
        if (buffer && offset)
            effects_add_offset(finder->effects, finder->effect, buffer, offset);
    }
}

static void note_bind_sets(VulkanEffectFinder *finder)
{
    uint32_t count = vulkan_tracker_set_count(finder->call);
    uint64_t first = value_bits(call_arg(finder->call, FIELD_firstSet));
    for (uint32_t i = 0; i < count; i++)
        note_dynamic_offsets(finder, vulkan_tracker_binding(finder->tracker.last.bound, first + i));
}

static void note_push_constants(VulkanEffectFinder *finder)
{
    finder->effect->flags |= EFFECT_UNIFORM;
    finder->effect->offset = number(finder, FIELD_offset);
    g_ptr_array_add(waiting_in(finder, finder->tracker.last.commands)->pushes, finder->effect);
}

static void defer(VulkanEffectFinder *finder)
{
    const VulkanTrackedCall *last = &finder->tracker.last;
    g_array_append_vals(waiting_in(finder, last->commands)->deferred, &(DeferredCall){finder->effect, last->bound}, 1);
}

/* Push constants take their members' names from the next pipeline to run: from its largest block that holds them. */
static void name_push_constants(VulkanEffectFinder *finder)
{
    GPtrArray *pushes = waiting_in(finder, finder->tracker.last.commands)->pushes;
    const GPtrArray *blocks = vulkan_tracker_blocks(&finder->tracker, finder->tracker.last.bound, NULL);
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = blocks->pdata[i];
        for (guint j = 0; block->kind == BLOCK_PUSH && block->root.member_count && j < pushes->len; j++) {
            CallEffect *push = pushes->pdata[j];
            bool holds = push->offset >= block->root.members->offset && push->offset < block->size;
            if (holds && (!push->block || block->size > push->block->size))
                push->block = block;
        }
    }
    g_ptr_array_set_size(pushes, 0);
}

static void run_transfer(Effects *effects, CallEffect *effect)
{
    const Call *call = effect->statement->call;
    const Value parameters = {VALUE_STRUCT, &call->command->arguments, .items = call->args};
    const Value *info = call_arg(call, FIELD_pCopyBufferInfo) ? call_arg(call, FIELD_pCopyBufferInfo) : &parameters;
    Object *buffer = value_object(value_member(info, FIELD_dstBuffer)),
           *from = value_object(value_member(info, FIELD_srcBuffer));
    Value *regions = value_member(info, FIELD_pRegions);
    if (buffer && !regions) {
        effect->owner = buffer;
        effects_add_write(effects, effect, buffer, arguments_member(info, FIELD_dstOffset),
                          arguments_number(effects->source, call_arg(call, FIELD_dataSize)),
                          value_member(info, FIELD_pData));
        effects_add_offset(effects, effect, buffer, value_member(info, FIELD_dstOffset));
    }
    for (uint32_t i = 0; buffer && from && i < arguments_count(regions); i++) {
        const Value *region = arguments_element(regions, i);
        effects_add_copy(effects, effect, buffer, arguments_member(region, FIELD_dstOffset),
                         arguments_member(region, FIELD_size), from, arguments_member(region, FIELD_srcOffset));
        effects_add_offset(effects, effect, buffer, value_member(region, FIELD_dstOffset));
        effects_add_offset(effects, effect, from, value_member(region, FIELD_srcOffset));
    }
}

static void run_deferred(VulkanEffectFinder *finder, GArray *deferred)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) reads = g_array_new(false, false, sizeof(BufferRead));
    for (guint i = 0; i < deferred->len; i++) {
        const DeferredCall *call = &g_array_index(deferred, DeferredCall, i);
        if (!call->bound) {
            run_transfer(finder->effects, call->effect);
            continue;
        }
        g_array_set_size(reads, 0);
        vulkan_tracker_find_reads(&finder->tracker, call->bound, listed, reads);
        effects_add_reads(finder->effects, call->effect, reads);
    }
    g_array_set_size(deferred, 0);
}

static void note_submit(VulkanEffectFinder *finder)
{
    g_autoptr(GPtrArray) submitted = g_ptr_array_new();
    arguments_find_objects(finder->call, VULKAN_CLASS(VkCommandBuffer), submitted);
    for (guint i = 0; i < submitted->len; i++)
        run_deferred(finder, waiting_in(finder, submitted->pdata[i])->deferred);
    if (finder->effect->statement->part == PART_FRAME)
        finder->effects->device_has_read = true;
}

static void note_write_buffer(VulkanEffectFinder *finder)
{
    CallEffect *effect = finder->effect;
    effect->owner = value_object(finder->call->args);
    effect->flags |= EFFECT_HOST_WRITE;
    if (effect->owner)
        effects_add_write(finder->effects, effect, effect->owner, number(finder, FIELD_offset),
                          number(finder, FIELD_size), call_arg(finder->call, FIELD_data));
}

static void note_write_image(VulkanEffectFinder *finder)
{
    CallEffect *effect = finder->effect;
    effect->owner = value_object(finder->call->args);
    effect->flags |= EFFECT_HOST_WRITE;
    const Value *info = vulkan_tracker_info(&finder->tracker, effect->owner);
    const Value *extent = value_member(info, FIELD_extent);
    for (uint32_t axis = 0; extent && extent->kind == VALUE_STRUCT && axis < extent->count; axis++)
        effect->extent[axis] = MAX((uint32_t)value_bits(&extent->items[axis]) >> number(finder, FIELD_level) % 32, 1);
    if (!call_arg(finder->call, FIELD_layer))
        effect->extent[2] *=
            (uint32_t)(arguments_member(info, FIELD_arrayLayers) * arguments_member(info, FIELD_samples));
    const Value *box = value_member(call_arg(finder->call, FIELD_region), FIELD_imageExtent);
    for (uint32_t axis = 0; box && box->kind == VALUE_STRUCT && axis < box->count; axis++)
        effect->extent[axis] = (uint32_t)value_bits(&box->items[axis]);
    const VulkanFormat *format = vulkan_format((uint32_t)arguments_member(info, FIELD_format));
    VulkanPlane plane = vulkan_format_plane(format->format, (uint32_t)number(finder, FIELD_aspect));
    effect->extent[0] /= plane.width_divisor;
    effect->extent[1] /= plane.height_divisor;
    effect->flags |= format->block_height > 1 ? EFFECT_COMPRESSED : 0;
}

static void note_set_record(VulkanEffectFinder *finder)
{
    finder->effect->slot = hash_mix(VULKAN_STEP_SET_RECORD, number(finder, FIELD_index));
}

/* A copy by the host. The layer gives each region a call of its own, with no gaps between its rows. */
static void note_copy_texels(VulkanEffectFinder *finder)
{
    CallEffect *effect = finder->effect;
    Value *regions = value_member(&finder->call->args[1], FIELD_pRegions);
    if (arguments_count(regions) != 1)
        return;
    const Value *region = arguments_element(regions, 0), *image = vulkan_tracker_info(&finder->tracker, effect->owner);
    const Value *extent = value_member(region, FIELD_imageExtent), *offset = value_member(region, FIELD_imageOffset);
    const Value *part = value_member(region, FIELD_imageSubresource);
    static const FieldId SIZES[] = {FIELD_width, FIELD_height, FIELD_depth}, PLACES[] = {FIELD_x, FIELD_y, FIELD_z};
    for (size_t axis = 0; axis < COUNT_OF(SIZES); axis++) {
        effect->extent[axis] = (uint32_t)arguments_member(extent, SIZES[axis]);
        effect->corner[axis] = (uint32_t)arguments_member(offset, PLACES[axis]);
    }
    uint64_t first = arguments_member(part, FIELD_baseArrayLayer);
    effect->corner[2] += (uint32_t)first;
    effect->extent[2] *=
        (uint32_t)MIN(arguments_member(part, FIELD_layerCount), arguments_member(image, FIELD_arrayLayers) - first);
    if (vulkan_format((uint32_t)arguments_member(image, FIELD_format))->block_height > 1)
        effect->flags |= EFFECT_COMPRESSED;
}

static void (*const NOTES[VULKAN_STEP_COUNT])(VulkanEffectFinder *finder) = {
    [VULKAN_STEP_BIND_MEMORY] = note_bind_memory,
    [VULKAN_STEP_BIND_SETS] = note_bind_sets,
    [VULKAN_STEP_COPY_TEXELS] = note_copy_texels,
    [VULKAN_STEP_CREATE_DEVICE] = note_device,
    [VULKAN_STEP_CREATE_IMAGE] = note_image,
    [VULKAN_STEP_PUSH_CONSTANTS] = note_push_constants,
    [VULKAN_STEP_PUSH_SET] = note_descriptor_writes,
    [VULKAN_STEP_SET_RECORD] = note_set_record,
    [VULKAN_STEP_SUBMIT] = note_submit,
    [VULKAN_STEP_TRANSFER] = defer,
    [VULKAN_STEP_UPDATE_SETS] = note_update_sets,
    [VULKAN_STEP_WRITE_BUFFER] = note_write_buffer,
    [VULKAN_STEP_WRITE_IMAGE] = note_write_image,
};

static void note_call(VulkanEffectFinder *finder, CallEffect *effect)
{
    finder->effect = effect;
    finder->call = effect->statement->call;
    uint64_t traits = finder->call->command->traits;
    const VulkanRules *rules = vulkan_rules_of(finder->call->command);
    vulkan_tracker_follow(&finder->tracker, effect->statement);
    if (effect->statement->part == PART_SETUP || (traits & TRAIT_outputs) || !(traits & TRAIT_in_command_buffer))
        effect->owner = arguments_main_object(finder->call, VULKAN_CLASS(VkDevice));
    /* Nothing reads a descriptor before it is bound, and a bound set cannot change. */
    effect->flags |= (finder->tracker.last.runs ? EFFECT_READS : 0) | (traits & TRAIT_begins_pass ? EFFECT_PASS : 0) |
                     (traits & TRAIT_derived ? EFFECT_SKIP : 0);
    if (!(traits & TRAIT_names_buffer))
        effects_mark_named_read_anywhere(finder->effects, finder->call, VULKAN_CLASS(VkBuffer));
    if (finder->tracker.last.runs) {
        defer(finder);
        name_push_constants(finder);
    }
    if (NOTES[rules->step])
        NOTES[rules->step](finder);
}

void vulkan_effects_find(Effects *effects)
{
    g_autoptr(GHashTable) waiting = g_hash_table_new_full(NULL, NULL, NULL, free_waiting);
    VulkanEffectFinder finder = {.effects = effects, .waiting = waiting};
    vulkan_tracker_init(&finder.tracker, effects->source, &effects->arena);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < effects->source->parts[part]->len; i++) {
            if (effects->parts[part][i].statement->call)
                note_call(&finder, &effects->parts[part][i]);
        }
    }
    if (finder.tracker.bindings_hidden)
        effects_mark_all_read_anywhere(effects);
    vulkan_tracker_finish(&finder.tracker);
}
