#include "analysis/gl/study.h"
#include "analysis/util/hash.h"

/* What is followed of one object. */
typedef struct State {
    GPtrArray *parts;  /* a shader's sources, as Value; what is attached to a program or a framebuffer, as Object */
    Item *latest;      /* the last call to edit a shader */
    GPtrArray *blocks; /* a program's, as of its link */
    bool sure;         /* that it has no others */
    unsigned stages;   /* the shaders that it was linked from */
    uint64_t units;    /* that a program may sample, but for the first */
    Object *buffer;    /* that a mapping is of */
    uint64_t offset;   /* and where it begins */
} State;

static State *state_of(Study *study, const Object *object)
{
    Facts *facts = reading_facts(study->reading, object);
    if (!facts->state) {
        State *state = facts->state = ARENA_NEW(&study->reading->arena, State, 1);
        g_ptr_array_add(study->lists, state->parts = g_ptr_array_new());
        g_ptr_array_add(study->lists, state->blocks = g_ptr_array_new());
    }
    return facts->state;
}

void resources_expose(Study *study, const Object *buffer)
{
    if (buffer)
        reading_facts(study->reading, buffer)->exposed = true;
}

void resources_read_textures(Study *study, uint64_t units)
{
    for (guint i = 0; study->item->part == PART_FRAME && i < study->first_textures->len; i++) {
        const Setting *binding = study->first_textures->pdata[i];
        binding->item->flags |= units >> MIN(binding->number, 63) & 1 ? ITEM_NEEDED : 0;
    }
}

static uint64_t number(const Study *study, const Item *item, FieldId name)
{
    return reading_number(study->reading, call_arg(item->call, name));
}

static Object *owned(const Item *item, const ObjectClass *object_class)
{
    return item->owner && item->owner->object_class == object_class ? item->owner : NULL;
}

static void step_write(Study *study, Item *item)
{
    Object *buffer = owned(item, GL_CLASS(buffer));
    Value *offset = call_arg(item->call, FIELD_offset);
    if (!buffer)
        return;
    if (!offset)
        item->flags |= ITEM_REDEFINES;
    else if (item->part == PART_SETUP)
        item->flags |= ITEM_HOST_WRITE;
    item->flags |= ITEM_CONTENTS;

    buffers_write(study->reading, item, buffer, value_bits(offset), number(study, item, FIELD_size),
                  call_arg(item->call, FIELD_data));
    if (offset)
        buffers_locate(study->reading, item, buffer, offset);
}

static void step_copy(Study *study, Item *item)
{
    const Value *named = call_arg(item->call, FIELD_readBuffer);
    Object *from =
        named ? value_object(named) : study_bound(study, GL_CLASS(buffer), number(study, item, FIELD_readTarget));
    Object *buffer = owned(item, GL_CLASS(buffer));
    if (buffer && from)
        buffers_copy(study->reading, item, buffer, number(study, item, FIELD_writeOffset),
                     number(study, item, FIELD_size), from, number(study, item, FIELD_readOffset));
    else
        resources_expose(study, buffer ? buffer : from);
}

static void step_map(Study *study, Item *item)
{
    const Object *mapping = value_object(call_arg(item->call, FIELD_result));
    Object *buffer = owned(item, GL_CLASS(buffer));
    if (!mapping || !buffer)
        return;
    state_of(study, mapping)->buffer = buffer;
    state_of(study, mapping)->offset = number(study, item, FIELD_offset);
    if (call_arg(item->call, FIELD_offset))
        buffers_locate(study->reading, item, buffer, call_arg(item->call, FIELD_offset));
}

static void step_flush(Study *study, Item *item)
{
    const Value *named = call_arg(item->call, FIELD_buffer);
    Object *buffer =
        named ? value_object(named) : study_bound(study, GL_CLASS(buffer), number(study, item, FIELD_target));
    if (buffer) {
        item->owner = buffer;
        buffers_locate(study->reading, item, buffer, call_arg(item->call, FIELD_offset));
    }
}

static void step_write_mapped(Study *study, Item *item)
{
    const Object *mapping = value_object(item->call->args);
    const State *state = mapping ? state_of(study, mapping) : NULL;
    if (!state || !state->buffer)
        return;
    item->owner = state->buffer;
    item->flags |= ITEM_HOST_WRITE;
    buffers_write(study->reading, item, state->buffer, state->offset + number(study, item, FIELD_offset),
                  number(study, item, FIELD_size), call_arg(item->call, FIELD_data));
}

/* Any integer may be a sampler's unit. */
static void note_unit(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *program)
{
    if (value->kind == VALUE_DATA || (value->kind == VALUE_NUMBER && value->type->kind != KIND_FLOAT))
        ((State *)program)->units |= value->kind == VALUE_DATA ? UINT64_MAX : UINT64_C(1) << MIN(value->bits, 63);
}

static void step_uniform(Study *study, Item *item)
{
    const Object *location = value_object(call_arg(item->call, FIELD_location));
    item->flags |= ITEM_UNIFORM;
    if (owned(item, GL_CLASS(program)) && strstr(item->call->command->name, "Uniform1i"))
        call_visit(item->call, note_unit, state_of(study, item->owner));
    if (location)
        item->slot = hash_mix(hash_text(0, location->label ? location->label : location->c_name),
                              MAX(number(study, item, FIELD_count), 1));
}

/* A lookup is the member's own set-up, so that it comes and goes with the member's uses. */
static void step_lookup(G_GNUC_UNUSED Study *study, Item *item)
{
    const Call *call = item->call;
    Object *member = value_object(call_arg(call, FIELD_result));
    const Value *name = &call->args[call->command->parameter_count - 1];
    if (member && member->parent && name->kind == VALUE_STRING) {
        member->label = name->text;
        item->owner = member;
    }
}

static void step_source(Study *study, Item *item)
{
    const Call *call = item->call;
    const Object *made = value_object(call_arg(call, FIELD_result)),
                 *shader = made ? made : owned(item, GL_CLASS(shader));
    Value *texts = call_arg(call, made ? FIELD_strings : call_arg(call, FIELD_binary) ? FIELD_binary : FIELD_string);
    if (!shader)
        return;
    State *state = state_of(study, shader);
    g_ptr_array_set_size(state->parts, 0);
    /* A block may be split between several strings. */
    if (texts->kind != VALUE_LIST || texts->count == 1)
        g_ptr_array_add(state->parts, texts->kind == VALUE_LIST ? texts->items : texts);
}

static void step_attach_shader(Study *study, Item *item)
{
    Object *shader = value_object(&item->call->args[1]);
    if (!shader || !owned(item, GL_CLASS(program)))
        return;
    GPtrArray *attached = state_of(study, item->owner)->parts;
    if (model_index(&gl_api, item->call->command->canonical) == CMD_glAttachShader)
        g_ptr_array_add(attached, shader);
    else
        g_ptr_array_remove(attached, shader);
}

static void step_link(Study *study, Item *item)
{
    if (!owned(item, GL_CLASS(program)))
        return;
    State *program = state_of(study, item->owner);
    g_ptr_array_set_size(program->blocks, 0);
    program->sure = true;
    program->stages = program->parts->len;
    item->flags |= ITEM_DEFINES;
    for (guint i = 0; i < program->parts->len; i++) {
        order_rely(study->reading, item, state_of(study, program->parts->pdata[i])->latest);
        const GPtrArray *sources = state_of(study, program->parts->pdata[i])->parts;
        if (!sources->len || !reading_blocks(study->reading, sources->pdata[0], program->blocks))
            program->sure = false;
        /* A shader may choose its own units. */
        g_autoptr(GBytes) text = sources->len ? reading_bytes(study->reading, sources->pdata[0]) : NULL;
        size_t size = 0;
        const void *bytes = text ? g_bytes_get_data(text, &size) : NULL;
        if (!bytes || layout_is_spirv(bytes, size) || memmem(bytes, size, "binding", strlen("binding")))
            program->units = UINT64_MAX;
    }
    /* Stages declare the same block. */
    for (guint i = program->blocks->len; i-- > 0;) {
        for (guint j = 0; j < i; j++) {
            const Block *later = program->blocks->pdata[i], *earlier = program->blocks->pdata[j];
            if (*later->root.name && g_str_equal(later->root.name, earlier->root.name) &&
                later->size == earlier->size) {
                g_ptr_array_remove_index(program->blocks, i);
                break;
            }
        }
    }
}

static void step_block_binding(Study *study, Item *item)
{
    const Object *named = value_object(&item->call->args[1]);
    if (!owned(item, GL_CLASS(program)))
        return;
    State *program = state_of(study, item->owner);
    bool found = false;
    for (guint i = 0; i < program->blocks->len; i++) {
        if (!named || g_strcmp0(((Block *)program->blocks->pdata[i])->root.name, named->label) != 0)
            continue;
        /* Earlier draws keep the block as it was. */
        Block *block = ARENA_NEW(&study->reading->arena, Block, 1);
        *block = *(Block *)program->blocks->pdata[i];
        block->binding = (uint32_t)value_bits(&item->call->args[2]);
        program->blocks->pdata[i] = block;
        found = true;
    }
    program->sure = program->sure && found;
    /* A bare number may mean any of them. */
    if (!named)
        g_ptr_array_set_size(program->blocks, 0);
}

static void step_attach(Study *study, Item *item)
{
    const Value *texture = call_arg(item->call, FIELD_texture);
    Object *image = value_object(texture ? texture : call_arg(item->call, FIELD_renderbuffer));
    if (image && owned(item, GL_CLASS(framebuffer)))
        g_ptr_array_add(state_of(study, item->owner)->parts, image);
}

static void step_bind_image(Study *study, Item *item)
{
    const Object *texture = value_object(call_arg(item->call, FIELD_texture));
    if (texture && number(study, item, FIELD_access) != GL_READ_ONLY)
        reading_facts(study->reading, texture)->drawn_over = true;
}

static void step_define(G_GNUC_UNUSED Study *study, Item *item)
{
    item->flags |= ITEM_DEFINES;
}

static void step_pixel_store(Study *study, Item *item)
{
    study_setting(study, "pixel_store", 0, 0)->item = item;
}

Step *resources_step(const char *name)
{
    static const struct {
        const char *name;
        Step *step;
    } STEPS[] = {
        {"attach", step_attach},
        {"bind_image", step_bind_image},
        {"attach_shader", step_attach_shader},
        {"copy", step_copy},
        {"block_binding", step_block_binding},
        {"define", step_define},
        {"flush", step_flush},
        {"link", step_link},
        {"lookup", step_lookup},
        {"map", step_map},
        {"pixel_store", step_pixel_store},
        {"source", step_source},
        {"uniform", step_uniform},
        {"write", step_write},
        {"write_mapped", step_write_mapped},
    };
    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        if (g_str_equal(STEPS[i].name, name))
            return STEPS[i].step;
    }
    g_assert_not_reached();
}

static void read_blocks(Study *study, Item *action)
{
    const Object *program = study_bound(study, GL_CLASS(program), 0);
    const State *state = program ? state_of(study, program) : NULL;
    for (guint i = 0; state && i < state->blocks->len; i++) {
        const Block *block = state->blocks->pdata[i];
        GLenum target = block->kind == BLOCK_STORAGE ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER;
        const Setting *bound = study_setting(study, "indexed", target, block->binding);
        uint64_t size = bound->object ? number(study, bound->item, FIELD_size) : 0;
        if (bound->item)
            bound->item->flags |= ITEM_NEEDED;
        if (bound->object)
            buffers_read(study->reading, action, bound->object, number(study, bound->item, FIELD_offset),
                         size ? size : UINT64_MAX, block);
    }
    /* A program pipeline, or a shader that could not be read, may use whatever is bound. */
    for (guint i = 0; (!state || !state->sure) && i < study->indexed->len; i++) {
        const Setting *bound = study->indexed->pdata[i];
        bound->item->flags |= ITEM_NEEDED;
        resources_expose(study, bound->object);
    }
    /* So may the fixed function, which stands in for a stage that a program lacks. */
    bool known = state && state->sure && state->stages > 1 && !action->statement->conditional &&
                 model_index(&gl_api, action->call->command) != CMD_glCallList;
    resources_read_textures(study, known ? state->units | 1 : UINT64_MAX);
}

static void mark_targets(Study *study, const Item *action)
{
    const Value *named = call_arg(action->call, FIELD_drawFramebuffer);
    named = named ? named : call_arg(action->call, FIELD_framebuffer);
    const Object *framebuffer = named ? value_object(named) : study_bound(study, GL_CLASS(framebuffer), 0);
    /* Each is taken off the list, which would otherwise grow with every attachment that the frame makes. */
    GPtrArray *images = framebuffer ? state_of(study, framebuffer)->parts : NULL;
    while (images && images->len)
        reading_facts(study->reading, g_ptr_array_remove_index(images, images->len - 1))->drawn_over = true;
    if (!framebuffer && study->window)
        reading_facts(study->reading, study->window)->drawn_over = true;
}

static void measure_texels(const Study *study, Item *item)
{
    static const FieldId EXTENTS[] = {FIELD_width, FIELD_height, FIELD_depth},
                         CORNERS[] = {FIELD_xoffset, FIELD_yoffset, FIELD_zoffset};
    const Command *command = item->call->command;
    bool partial = call_arg(item->call, FIELD_xoffset);
    item->slot = hash_mix(hash_mix(0, number(study, item, FIELD_target)), number(study, item, FIELD_level));
    for (size_t i = 0; i < COUNT_OF(EXTENTS); i++) {
        item->extent[i] = (uint32_t)number(study, item, EXTENTS[i]);
        item->corner[i] = (uint32_t)number(study, item, CORNERS[i]);
        item->slot = hash_mix(hash_mix(item->slot, item->extent[i]), item->corner[i]);
    }

    item->flags |= partial ? 0 : ITEM_ALLOCATES;
    item->flags |= ITEM_CONTENTS | (strstr(command->name, "Compressed") ? ITEM_COMPRESSED : 0) |
                   (partial && item->part == PART_SETUP ? ITEM_HOST_WRITE : 0);
}

/* An upload reads its pixel buffer at once, whatever is written there before the next draw. */
static void read_unpack_buffer(Study *study, const Item *upload)
{
    const Object *buffer =
        upload->part == PART_FRAME ? study_bound(study, GL_CLASS(buffer), GL_PIXEL_UNPACK_BUFFER) : NULL;
    if (!buffer)
        return;
    Facts *facts = reading_facts(study->reading, buffer);
    facts->live = facts->live || !facts->rewritten;
    buffers_consume(study->reading);
}

static void rely_on_unpacking(Study *study, Item *upload)
{
    order_rely(study->reading, upload, study_setting(study, "pixel_store", 0, 0)->item);
    const Setting *source = study_setting(study, GL_CLASS(buffer)->name, GL_PIXEL_UNPACK_BUFFER, 0);
    if (source->object && source->item) {
        source->item->flags |= ITEM_NEEDED;
        order_rely(study->reading, upload, source->item);
    }
}

static void expose_buffer(Object *object, G_GNUC_UNUSED unsigned flags, void *study)
{
    if (object->object_class == GL_CLASS(buffer))
        resources_expose(study, object);
}

void resources_follow(Study *study, Item *item, bool followed)
{
    const Command *command = item->call->command;
    if (owned(item, GL_CLASS(shader)))
        state_of(study, item->owner)->latest = item;
    if (!followed) {
        item_visit_objects(item, expose_buffer, study);
        resources_expose(study, owned(item, GL_CLASS(buffer)));
    }
    if (item->part == PART_FRAME && (command->traits & (TRAIT_shades | TRAIT_action))) {
        if (command->traits & TRAIT_renders || model_index(&gl_api, command) == CMD_glCallList)
            mark_targets(study, item);
        if (command->traits & TRAIT_shades || model_index(&gl_api, command) == CMD_glCallList)
            read_blocks(study, item);
        if (item->flags & ITEM_READS)
            buffers_consume(study->reading);
    } else if (command->parameter_count && !(command->traits & TRAIT_outputs) && call_arg(item->call, FIELD_width) &&
               command->arguments.fields[command->parameter_count - 1].type->kind == KIND_VOID) {
        measure_texels(study, item);
        read_unpack_buffer(study, item);
        rely_on_unpacking(study, item);
    }
}
