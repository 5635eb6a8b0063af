#include "analysis/vulkan/study.h"

static void free_state(gpointer pointer)
{
    State *state = pointer;
    g_ptr_array_unref(state->blocks);
    g_ptr_array_unref(state->pushed);
    g_array_unref(state->deferred);
}

State *vulkan_study_state(Study *study, const Object *object)
{
    static const Bindings NOTHING;
    Facts *facts = object ? reading_facts(study->reading, object) : NULL;
    if (facts && facts->state)
        return facts->state;
    State *state = ARENA_NEW(&study->reading->arena, State, 1);
    *state = (State){.blocks = g_ptr_array_new(),
                     .bindings = {&NOTHING, &NOTHING},
                     .deferred = g_array_new(false, false, sizeof(Deferred)),
                     .pushed = g_ptr_array_new()};
    g_ptr_array_add(study->states, state);
    if (facts)
        facts->state = state;
    return state;
}

void vulkan_study_expose(Object *object, G_GNUC_UNUSED unsigned flags, void *reading)
{
    if (object && object->object_class == VULKAN_CLASS(VkBuffer))
        reading_facts(reading, object)->exposed = true;
}

static void step_device(Study *study, Item *item)
{
    if (item->owner)
        reading_facts(study->reading, item->owner)->root = true;
}

static void step_define(G_GNUC_UNUSED Study *study, Item *item)
{
    item->flags |= ITEM_DEFINES;
}

static void step_keep_info(Study *study, Item *item)
{
    State *state = vulkan_study_state(study, item->owner);
    state->info = call_arg(item->call, FIELD_pCreateInfo);
    if (value_member(state->info, FIELD_pCode))
        state->sure = reading_blocks(study->reading, value_member(state->info, FIELD_pCode), state->blocks);
    uint64_t targets =
        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_STORAGE_BIT;
    if (item->owner && (field_of(state->info, FIELD_usage) & targets))
        reading_facts(study->reading, item->owner)->drawn_over = true;
}

static void step_pipeline(Study *study, Item *item)
{
    State *pipeline = vulkan_study_state(study, item->owner);
    const Value *info = call_arg(item->call, FIELD_pCreateInfos);
    Value *stages =
        value_member(info, FIELD_pStages) ? value_member(info, FIELD_pStages) : value_member(info, FIELD_stage);
    /* One that is linked from libraries has stages that are not its own. */
    pipeline->sure = count_of(stages) > 0;
    for (const Value *link = value_member(info, FIELD_pNext); count_of(link); link = value_member(link, FIELD_pNext))
        pipeline->sure = pipeline->sure && !value_member(link, FIELD_pLibraries);
    for (uint32_t i = 0; i < count_of(stages); i++) {
        const State *module = vulkan_study_state(study, value_object(value_member(item_of(stages, i), FIELD_module)));
        g_ptr_array_extend(pipeline->blocks, module->blocks, NULL, NULL);
        pipeline->sure = pipeline->sure && module->sure;
    }
}

static void step_push_constants(Study *study, Item *item)
{
    item->flags |= ITEM_UNIFORM;
    item->offset = number(study, item, FIELD_offset);
    g_ptr_array_add(vulkan_study_state(study, value_object(item->call->args))->pushed, item);
}

static void step_defer(Study *study, Item *item)
{
    g_array_append_vals(vulkan_study_state(study, value_object(item->call->args))->deferred, &(Deferred){item, NULL},
                        1);
}

static void step_shade(Study *study, Item *item)
{
    State *commands = vulkan_study_state(study, value_object(item->call->args));
    const Bindings *bindings = commands->bindings[g_str_has_prefix(item->call->command->name, "vkCmdDispatch")];
    g_array_append_vals(commands->deferred, &(Deferred){item, bindings}, 1);
    for (guint i = 0; bindings->pipeline && i < bindings->pipeline->blocks->len; i++) {
        const Block *block = bindings->pipeline->blocks->pdata[i];
        for (guint j = 0; block->kind == BLOCK_PUSH && block->root.member_count && j < commands->pushed->len; j++) {
            Item *push = commands->pushed->pdata[j];
            bool holds = push->offset >= block->root.members->offset && push->offset < block->size;
            push->block = holds && (!push->block || block->size > push->block->size) ? block : push->block;
        }
    }
    g_ptr_array_set_size(commands->pushed, 0);
}

static void run_transfer(Study *study, Item *item)
{
    const Value whole = {VALUE_STRUCT, &item->call->command->arguments, .items = item->call->args};
    const Value *info =
        value_member(&whole, FIELD_pCopyBufferInfo) ? value_member(&whole, FIELD_pCopyBufferInfo) : &whole;
    Object *buffer = value_object(value_member(info, FIELD_dstBuffer)),
           *from = value_object(value_member(info, FIELD_srcBuffer));
    Value *regions = value_member(info, FIELD_pRegions);
    if (buffer && !regions) {
        item->owner = buffer;
        buffers_write(study->reading, item, buffer, field_of(info, FIELD_dstOffset),
                      number(study, item, FIELD_dataSize), value_member(info, FIELD_pData));
        buffers_locate(study->reading, item, buffer, value_member(info, FIELD_dstOffset));
    }
    for (uint32_t i = 0; buffer && from && i < count_of(regions); i++) {
        const Value *region = item_of(regions, i);
        buffers_copy(study->reading, item, buffer, field_of(region, FIELD_dstOffset), field_of(region, FIELD_size),
                     from, field_of(region, FIELD_srcOffset));
        buffers_locate(study->reading, item, buffer, value_member(region, FIELD_dstOffset));
        buffers_locate(study->reading, item, from, value_member(region, FIELD_srcOffset));
    }
}

static void run_commands(Object *object, G_GNUC_UNUSED unsigned flags, void *study)
{
    if (object->object_class != VULKAN_CLASS(VkCommandBuffer))
        return;
    GArray *all = vulkan_study_state(study, object)->deferred;
    for (guint i = 0; i < all->len; i++) {
        const Deferred *deferred = &g_array_index(all, Deferred, i);
        if (deferred->bindings)
            vulkan_bindings_read(study, deferred);
        else
            run_transfer(study, deferred->item);
    }
    g_array_set_size(all, 0);
}

static void step_submit(Study *study, Item *item)
{
    item_visit_objects(item, run_commands, study);
    if (item->part == PART_FRAME)
        buffers_consume(study->reading);
}

static void step_write(Study *study, Item *item)
{
    item->owner = value_object(item->call->args);
    item->flags |= ITEM_HOST_WRITE;
    if (item->owner)
        buffers_write(study->reading, item, item->owner, number(study, item, FIELD_offset),
                      number(study, item, FIELD_size), call_arg(item->call, FIELD_data));
}

static void step_texels(Study *study, Item *item)
{
    item->owner = value_object(item->call->args);
    item->flags |= ITEM_HOST_WRITE;
    const Value *info = vulkan_study_state(study, item->owner)->info, *format = value_member(info, FIELD_format);
    const Value *extent = value_member(info, FIELD_extent);
    for (uint32_t axis = 0; extent && extent->kind == VALUE_STRUCT && axis < extent->count; axis++)
        item->extent[axis] =
            MAX((uint32_t)value_bits(&extent->items[axis]) >> number(study, item, FIELD_level) % 32, 1);
    if (!call_arg(item->call, FIELD_layer))
        item->extent[2] *= (uint32_t)(field_of(info, FIELD_arrayLayers) * field_of(info, FIELD_samples));
    const char *name =
        format ? model_constant_name(format->type->constants, format->type->constant_count, value_bits(format)) : NULL;
    item->flags |= name && strstr(name, "_BLOCK") ? ITEM_COMPRESSED : 0;
}

static void take_step(Study *study, Item *item, const char *name)
{
    static const struct {
        const char *name;
        void (*step)(Study *study, Item *item);
    } STEPS[] = {
        {"allocate_set", vulkan_bindings_allocate_set},
        {"bind_pipeline", vulkan_bindings_bind_pipeline},
        {"bind_sets", vulkan_bindings_bind_sets},
        {"defer", step_defer},
        {"define", step_define},
        {"device", step_device},
        {"keep_info", step_keep_info},
        {"pipeline", step_pipeline},
        {"push_constants", step_push_constants},
        {"push_set", vulkan_bindings_push_set},
        {"submit", step_submit},
        {"texels", step_texels},
        {"update_sets", vulkan_bindings_update_sets},
        {"write", step_write},
    };
    for (size_t i = 0; name && i < COUNT_OF(STEPS); i++) {
        if (g_str_equal(STEPS[i].name, name))
            STEPS[i].step(study, item);
    }
}

static void lose_track_of_set(Object *object, G_GNUC_UNUSED unsigned flags, void *study)
{
    if (object && object->object_class == VULKAN_CLASS(VkDescriptorSet))
        ((Study *)study)->lost = true;
}

static void study_call(Study *study, Item *item)
{
    const Command *command = item->call->command;
    const char *step = model_attribute(command, ATTRIBUTE_step);
    bool recorded = g_str_has_prefix(command->name, "vkCmd");
    if (item->part == PART_SETUP || (command->traits & TRAIT_outputs) || !recorded)
        item->owner = item_default_owner(item, VULKAN_CLASS(VkDevice));
    /* Nothing reads a descriptor before it is bound, and a bound set cannot change. */
    item->flags |= (command->traits & TRAIT_shades ? ITEM_READS : 0) |
                   (command->traits & TRAIT_begins_pass ? ITEM_PASS : 0) |
                   (command->traits & TRAIT_derived ? ITEM_SKIP : 0);
    if (!(command->traits & TRAIT_names_buffer))
        item_visit_objects(item, vulkan_study_expose, study->reading);
    if (command->traits & TRAIT_shades)
        step_shade(study, item);
    if (recorded && !step)
        item_visit_objects(item, lose_track_of_set, study);
    take_step(study, item, step);
}

void vulkan_study(Reading *reading)
{
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(free_state);
    Study study = {.reading = reading, .states = states};
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (Item *item = reading->items[part]; item < reading->items[part] + reading->counts[part]; item++) {
            if (item->call)
                study_call(&study, item);
        }
    }
    if (study.lost)
        buffers_expose_all(reading);
}
