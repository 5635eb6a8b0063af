#include "analysis/gl/study.h"

#include "analysis/util/hash.h"

/* A command's rules, looked up once. */
typedef struct Rules {
    bool known;
    const char *replaces, *scope, *subject, *initially;
    const ObjectClass *edits;
    unsigned by;
    Step *step;
} Rules;

Setting *study_setting(Study *study, const char *name, uint64_t first, uint64_t second)
{
    uint64_t key = hash_mix(hash_mix(hash_text((uintptr_t)study->context, name), first), second);
    Setting *setting = g_hash_table_lookup(study->settings, &key);
    if (!setting) {
        setting = ARENA_NEW(&study->reading->arena, Setting, 1);
        setting->key = key;
        g_hash_table_add(study->settings, setting);
    }
    return setting;
}

static const Setting *consult(const Item *reader, const Setting *setting)
{
    if (setting->item && reader->part == PART_FRAME)
        setting->item->flags |= ITEM_NEEDED;
    return setting;
}

static uint64_t selector(Study *study, const char *command, uint64_t otherwise)
{
    const Setting *setting = consult(study->item, study_setting(study, command, 0, 0));
    return setting->number ? setting->number : otherwise;
}

static uint64_t active_unit(Study *study)
{
    return selector(study, "glActiveTexture", GL_TEXTURE0) - GL_TEXTURE0;
}

static Setting *binding_of(Study *study, const ObjectClass *object_class, uint64_t target)
{
    uint64_t within = 0;
    if (object_class == GL_CLASS(texture)) {
        bool face = target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
        target = face ? GL_TEXTURE_CUBE_MAP : target;
        within = hash_mix(active_unit(study), study->forgotten);
    } else if (object_class == GL_CLASS(framebuffer)) {
        target = target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
    } else if (object_class != GL_CLASS(buffer) && object_class != GL_CLASS(assembly_program)) {
        target = 0;
    } else if (target == GL_ELEMENT_ARRAY_BUFFER) {
        within = (uintptr_t)study_bound(study, GL_CLASS(vertex_array), 0);
    }
    return study_setting(study, object_class->name, target, within);
}

Object *study_bound(Study *study, const ObjectClass *object_class, uint64_t target)
{
    return consult(study->item, binding_of(study, object_class, target))->object;
}

/* Of the set-up's selectors and binds only the last is state; the others chose what the calls after them edit. */
static void set(Study *study, Setting *setting, Object *object, uint64_t number)
{
    Item *earlier = setting->item;
    if (earlier && earlier != study->item && study->item->part == PART_SETUP && !(earlier->flags & ITEM_NEEDED))
        earlier->flags |= ITEM_SKIP;
    *setting = (Setting){setting->key, study->item, object, number};
}

static void step_selector(Study *study, Item *item)
{
    set(study, study_setting(study, item->call->command->canonical->name, 0, 0), NULL, value_bits(item->call->args));
}

static void step_bind(Study *study, Item *item)
{
    const Value *name = &item->call->args[item->call->command->parameter_count - 1];
    const ObjectClass *object_class = name->type->object_class;
    uint64_t target = name == item->call->args ? 0 : value_bits(item->call->args);
    if (!object_class)
        return;
    Setting *binding = binding_of(study, object_class, target);
    if (object_class == GL_CLASS(texture) && item->part == PART_SETUP && !binding->item)
        g_ptr_array_add(study->first_textures, binding);
    /* A bind of both framebuffers still holds for reading after one for drawing. */
    if (target == GL_DRAW_FRAMEBUFFER && binding->item && value_bits(binding->item->call->args) == GL_FRAMEBUFFER &&
        item->part == PART_SETUP)
        binding->item = NULL;
    set(study, binding, value_object(name), object_class == GL_CLASS(texture) ? active_unit(study) : 0);
    if (target == GL_FRAMEBUFFER)
        binding_of(study, object_class, GL_READ_FRAMEBUFFER)->object = value_object(name);
    item->flags |= object_class == GL_CLASS(renderbuffer) || object_class == GL_CLASS(texture) ? ITEM_IDLE : 0;
    if (object_class != GL_CLASS(buffer))
        return;
    if (target == GL_ELEMENT_ARRAY_BUFFER) {
        Object *array = study_bound(study, GL_CLASS(vertex_array), 0);
        item->owner = array ? array : item->owner;
    }
    if (target != GL_ARRAY_BUFFER && target != GL_UNIFORM_BUFFER && target != GL_SHADER_STORAGE_BUFFER &&
        target != GL_COPY_READ_BUFFER && target != GL_COPY_WRITE_BUFFER)
        resources_expose(study, value_object(name));
    else
        item->flags |= ITEM_IDLE;
}

static void step_bind_indexed(Study *study, Item *item)
{
    uint64_t target = value_bits(item->call->args);
    Object *buffer = value_object(call_arg(item->call, FIELD_buffer));
    Setting *setting = study_setting(study, "indexed", target, value_bits(&item->call->args[1]));
    if (!setting->item)
        g_ptr_array_add(study->indexed, setting);
    *setting = (Setting){setting->key, item, buffer, 0};
    Setting *general = binding_of(study, GL_CLASS(buffer), target);
    general->object = buffer;
    general->item = item->part == PART_FRAME ? NULL : general->item;
    item->flags |= target == GL_UNIFORM_BUFFER || target == GL_SHADER_STORAGE_BUFFER ? ITEM_IDLE : 0;
    if (target != GL_UNIFORM_BUFFER && target != GL_SHADER_STORAGE_BUFFER)
        resources_expose(study, buffer);
    else if (buffer && call_arg(item->call, FIELD_offset))
        buffers_locate(study->reading, item, buffer, call_arg(item->call, FIELD_offset));
}

/* The buffer that is bound becomes part of the vertex array, and so does the call that bound it. */
static void step_pointer(Study *study, Item *item)
{
    const Setting *buffer = consult(item, binding_of(study, GL_CLASS(buffer), GL_ARRAY_BUFFER));
    resources_expose(study, buffer->object);
    if (buffer->item && item->part == PART_SETUP) {
        buffer->item->owner = item->owner;
        buffer->item->slot = 0;
        buffer->item->flags |= ITEM_NEEDED;
    }
}

static void step_matrix(Study *study, Item *item)
{
    consult(item, study_setting(study, "replaced", hash_text(hash_text(0, "matrix"), item->scope), 0));
}

/* What is bound where is no longer known; that costs only the names of textures, but buffers may be read anywhere. */
static void step_forget(Study *study, Item *item)
{
    study->forgotten++;
    resources_read_textures(study, UINT64_MAX);
    if (model_index(&gl_api, item->call->command) == CMD_glPopClientAttrib)
        study->lost = true;
}

static void step_lose_track(Study *study, G_GNUC_UNUSED Item *item)
{
    study->lost = true;
}

static void step_clear(Study *study, G_GNUC_UNUSED Item *item)
{
    study->cleared = true;
}

static void step_list(Study *study, Item *item)
{
    bool opens = item->call->command->parameter_count > 0;
    item->owner = opens ? value_object(item->call->args) : study->list;
    study->list = opens ? item->owner : NULL;
}

static void step_make_current(Study *study, Item *item)
{
    if (study->made_current && item->part == PART_SETUP)
        study->made_current->flags |= ITEM_SKIP;
    study->made_current = item;
    study->context = value_object(item->call->args);
    study->window = value_object(&item->call->args[1]);
    item->owner = NULL;
    item->flags |= ITEM_PASS;
    if (study->context)
        reading_facts(study->reading, study->context)->root = true;
}

static void step_reset_transfer(Study *study, G_GNUC_UNUSED Item *item)
{
    set(study, study_setting(study, "glActiveTexture", 0, 0), NULL, 0);
}

static Step *find_step(const char *name)
{
    static const struct {
        const char *name;
        Step *step;
    } STEPS[] = {
        {"bind", step_bind},         {"bind_indexed", step_bind_indexed},
        {"clear", step_clear},       {"forget", step_forget},
        {"list", step_list},         {"lose_track", step_lose_track},
        {"matrix", step_matrix},     {"make_current", step_make_current},
        {"pointer", step_pointer},   {"reset_transfer", step_reset_transfer},
        {"selector", step_selector},
    };
    for (size_t i = 0; name && i < COUNT_OF(STEPS); i++) {
        if (g_str_equal(STEPS[i].name, name))
            return STEPS[i].step;
    }
    return name ? resources_step(name) : NULL;
}

static Rules rules_of(const Command *command)
{
    Rules rules = {
        .known = true,
        .replaces = model_attribute(command, ATTRIBUTE_replaces),
        .scope = model_attribute(command, ATTRIBUTE_scope),
        .initially = model_attribute(command, ATTRIBUTE_initially),
        .subject = model_attribute(command, ATTRIBUTE_subject),
        .step = find_step(model_attribute(command, ATTRIBUTE_step)),
    };
    const char *by = model_attribute(command, ATTRIBUTE_by), *edits = model_attribute(command, ATTRIBUTE_edits);
    rules.by = by ? (unsigned)g_ascii_strtoull(by, NULL, 10) : 0;
    if (g_strcmp0(rules.replaces, "own") == 0)
        rules.replaces = command->canonical->name;
    for (uint32_t i = 0; edits && i < gl_api.class_count; i++)
        rules.edits = g_str_equal(gl_api.classes[i].name, edits) ? &gl_api.classes[i] : rules.edits;
    return rules;
}

static Object *edited_by(Study *study, const Call *call, const Rules *rules)
{
    const Value *subject = rules->subject ? call_arg(call, model_name_id(rules->subject)) : NULL;
    for (uint32_t i = 0; !subject && i < call->command->parameter_count; i++) {
        const Object *object = value_object(&call->args[i]);
        if (object && object->parent && object->parent->object_class == rules->edits)
            return object->parent;
        if (call->command->arguments.fields[i].type->object_class == rules->edits)
            subject = call->args[i].kind == VALUE_LIST && call->args[i].count ? call->args[i].items : &call->args[i];
    }
    if (subject && subject->type->kind != KIND_ENUM)
        return value_object(subject);
    if (call_arg(call, FIELD_texunit)) {
        resources_read_textures(study, UINT64_MAX);
        return NULL;
    }
    return study_bound(study, rules->edits, value_bits(subject ? subject : call_arg(call, FIELD_target)));
}

static bool is_texture_switch(uint64_t cap)
{
    return cap == GL_TEXTURE_1D || cap == GL_TEXTURE_2D || cap == GL_TEXTURE_3D || cap == GL_TEXTURE_CUBE_MAP ||
           cap == GL_TEXTURE_RECTANGLE || cap == GL_TEXTURE_EXTERNAL_OES || cap == GL_TEXTURE_GEN_STR_OES ||
           (cap >= GL_TEXTURE_GEN_S && cap <= GL_TEXTURE_GEN_Q);
}

/* Which unit or matrix a call means, in words; null for the only one, and for the first unit. */
static const char *scope_of(Study *study, const Call *call, const Rules *rules)
{
    uint64_t first = call->command->parameter_count ? value_bits(call->args) : 0, unit = 0;
    const char *matrix = NULL;
    if (g_str_equal(rules->scope, "matrix")) {
        uint64_t mode = selector(study, "glMatrixMode", GL_MODELVIEW);
        matrix = mode == GL_MODELVIEW    ? "modelview"
                 : mode == GL_PROJECTION ? "projection"
                 : mode == GL_TEXTURE    ? "texture matrix"
                                         : arena_printf(&study->reading->arena, "matrix 0x%04X", (unsigned)mode);
        unit = mode == GL_TEXTURE ? active_unit(study) : 0;
    } else if (g_str_equal(rules->scope, "client_unit")) {
        bool applies = !rules->by || first == GL_TEXTURE_COORD_ARRAY;
        unit = applies ? selector(study, "glClientActiveTexture", GL_TEXTURE0) - GL_TEXTURE0 : 0;
    } else if (g_strcmp0(rules->replaces, "enable") != 0 || is_texture_switch(first)) {
        unit = active_unit(study);
    }
    if (!unit)
        return matrix;
    return arena_printf(&study->reading->arena, "%s%sunit %u", matrix ? matrix : "", matrix ? ", " : "",
                        (unsigned)unit);
}

static bool is_read_by_clear(const Call *call, const Rules *rules)
{
    uint64_t cap = g_str_equal(rules->replaces, "enable") ? value_bits(call->args) : GL_DITHER;
    return (call->command->traits & TRAIT_clears_with) &&
           (cap == GL_DITHER || cap == GL_SCISSOR_TEST || cap == GL_FRAMEBUFFER_SRGB || cap == GL_RASTERIZER_DISCARD);
}

static void find_slot(Study *study, Item *item, const Rules *rules)
{
    item->slot = hash_text(hash_text(0, rules->replaces), item->scope);
    for (unsigned i = 0; i < rules->by; i++)
        item->slot = hash_mix(item->slot, value_bits(&item->call->args[i]));
    Setting *setting = study_setting(study, "replaced", item->slot, 0);
    /* With GL_COLOR_MATERIAL, a colour or a material may be copied or ignored. */
    bool tied = g_str_equal(rules->replaces, "material") || g_str_equal(rules->replaces, "color");
    if ((study->cleared && is_read_by_clear(item->call, rules)) ||
        (tied &&
         study_setting(study, "replaced", hash_mix(hash_text(hash_text(0, "enable"), NULL), GL_COLOR_MATERIAL), 0)
             ->item))
        consult(item, setting);
    setting->item = item;
}

/* `initially` lists the arguments after those that say which piece it is; the last stands for any more. */
static bool sets_default(const Call *call, const Rules *rules)
{
    uint64_t first = call->command->parameter_count ? value_bits(call->args) : 0;
    if (g_strcmp0(rules->replaces, "enable") == 0 && (first == GL_DITHER || first == GL_MULTISAMPLE))
        return !rules->initially;
    const char *at = rules->initially;
    for (uint32_t i = rules->by; at && i < call->command->parameter_count; i++) {
        char *end = NULL;
        const Value *value = &call->args[i];
        if (value->kind == VALUE_NUMBER ? value_real(value) != g_ascii_strtod(at, &end) : !value_is_zero(value))
            return false;
        at = end && *end == ',' ? end + 1 : at;
    }
    return at != NULL;
}

static void study_call(Study *study, Item *item, const Rules *rules)
{
    const Call *call = item->call;
    uint64_t traits = call->command->traits;
    if (rules->edits)
        item->owner = edited_by(study, call, rules);
    else if (item->part == PART_SETUP && !(traits & TRAIT_binds))
        item->owner = item_default_owner(item, NULL);
    item->owner = item->owner ? item->owner : study->context;
    item->scope = rules->scope ? scope_of(study, call, rules) : NULL;
    if (rules->replaces)
        find_slot(study, item, rules);

    bool reads = (traits & TRAIT_action) || !(rules->replaces || rules->edits);
    item->flags |= (reads && !(traits & TRAIT_inert) ? ITEM_READS : 0) | (traits & TRAIT_begins_pass ? ITEM_PASS : 0) |
                   (traits & TRAIT_derived ? ITEM_SKIP : 0);
    item->flags |= item->part == PART_SETUP && sets_default(call, rules) ? ITEM_DEFAULT : 0;
    if (!(traits & TRAIT_pseudo))
        order_rely(study->reading, item, study->made_current);
    if (rules->step)
        rules->step(study, item);
    resources_follow(study, item, traits & TRAIT_names_buffer);
}

void gl_study(Reading *reading)
{
    g_autofree Rules *all = g_new0(Rules, gl_api.command_count);
    g_autoptr(GHashTable) settings = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) indexed = g_ptr_array_new();
    g_autoptr(GPtrArray) first_textures = g_ptr_array_new();
    Study study = {
        .first_textures = first_textures, .reading = reading, .settings = settings, .lists = lists, .indexed = indexed};
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (Item *item = reading->items[part]; item < reading->items[part] + reading->counts[part]; item++) {
            if (!item->call) {
                item->owner = study.list;
                continue;
            }
            Rules *rules = &all[model_index(&gl_api, item->call->command)];
            if (!rules->known)
                *rules = rules_of(item->call->command);
            study.item = item;
            item->flags |= item->call->command->traits & TRAIT_quantities ? ITEM_QUANTITIES : 0;
            if (!study.list || rules->step == step_list) {
                study_call(&study, item, rules);
            } else {
                /* What a list holds runs later, if at all, and may then bind anything. */
                item->owner = study.list;
                item->flags |= ITEM_READS;
                study.lost =
                    study.lost || model_index(&gl_api, item->call->command) == CMD_glUseProgram || part == PART_FRAME;
            }
        }
    }
    if (study.lost)
        buffers_expose_all(reading);
    for (uint32_t i = 0; study.lost && i < reading->counts[PART_SETUP]; i++)
        reading->items[PART_SETUP][i].flags &= ~ITEM_IDLE;
}
