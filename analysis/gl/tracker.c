#include "analysis/gl/tracker.h"

#include "analysis/reader/arguments.h"
#include "analysis/util/hash.h"

#define ALL_UNITS UINT64_MAX

/* What the numbers that identify a setting mean. */
typedef enum GlSettingKind {
    SETTING_SELECTOR, /* the command that sets it */
    SETTING_BINDING,  /* the class, the target, and the unit or vertex array */
    SETTING_INDEXED,  /* the target and the index */
    SETTING_SLOT,     /* GlTrackedCall.slot */
    SETTING_PIXEL_STORE,
} GlSettingKind;

void gl_tracker_init(GlTracker *tracker, Arena *arena, const Source *source)
{
    *tracker = (GlTracker){
        .last.inputs = g_ptr_array_new(),
        .arena = arena,
        .source = source,
        .settings = g_hash_table_new(g_int64_hash, g_int64_equal),
        .indexed = g_ptr_array_new(),
        .initial_textures = g_ptr_array_new(),
        .mappings = g_new0(GlMappedRange, source->objects->len + 1),
        .attached = g_new0(GPtrArray *, source->objects->len + 1),
    };
    gl_programs_init(&tracker->programs, arena, source);
}

void gl_tracker_finish(GlTracker *tracker)
{
    gl_programs_finish(&tracker->programs);
    for (guint i = 0; i < tracker->source->objects->len; i++)
        g_clear_pointer(&tracker->attached[i], g_ptr_array_unref);
    g_free(tracker->attached);
    g_free(tracker->mappings);
    g_ptr_array_unref(tracker->initial_textures);
    g_ptr_array_unref(tracker->indexed);
    g_hash_table_unref(tracker->settings);
    g_ptr_array_unref(tracker->last.inputs);
}

static GlSetting *find_setting(GlTracker *tracker, GlSettingKind kind, uint64_t first, uint64_t second)
{
    uint64_t key = hash_mix(hash_mix(hash_pointer(kind, tracker->context), first), second);
    GlSetting *setting = g_hash_table_lookup(tracker->settings, &key);
    if (!setting) {
        setting = ARENA_NEW(tracker->arena, GlSetting, 1);
        setting->key = key;
        g_hash_table_add(tracker->settings, setting);
    }
    return setting;
}

static const GlSetting *read_setting(GlTracker *tracker, const GlSetting *setting)
{
    if (setting->statement)
        g_ptr_array_add(tracker->last.inputs, (Statement *)setting->statement);
    return setting;
}

static void write_setting(GlTracker *tracker, GlSetting *setting, Object *object, uint64_t number)
{
    tracker->last.superseded = setting->statement;
    *setting = (GlSetting){setting->key, tracker->last.statement, object, number};
}

static uint64_t read_selector(GlTracker *tracker, uint32_t command, uint64_t initial)
{
    const GlSetting *setting = read_setting(tracker, find_setting(tracker, SETTING_SELECTOR, command, 0));
    return setting->number ? setting->number : initial;
}

static uint64_t active_unit(GlTracker *tracker)
{
    return read_selector(tracker, CANONICAL_glActiveTexture, GL_TEXTURE0) - GL_TEXTURE0;
}

static GlSetting *find_binding(GlTracker *tracker, const ObjectClass *object_class, uint64_t target)
{
    uint64_t within = 0;
    if (object_class == GL_CLASS(texture)) {
        target = gl_tracker_is_cube_face(target) ? GL_TEXTURE_CUBE_MAP : target;
        within = hash_mix(active_unit(tracker), tracker->texture_epoch);
    } else if (object_class == GL_CLASS(framebuffer)) {
        target = target == GL_READ_FRAMEBUFFER ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER;
    } else if (object_class != GL_CLASS(buffer) && object_class != GL_CLASS(assembly_program)) {
        target = 0;
    } else if (target == GL_ELEMENT_ARRAY_BUFFER) {
        within = (uintptr_t)gl_tracker_binding(tracker, GL_CLASS(vertex_array), 0)->object;
    }
    return find_setting(tracker, SETTING_BINDING, hash_pointer(target, object_class), within);
}

const GlSetting *gl_tracker_binding(GlTracker *tracker, const ObjectClass *object_class, uint64_t target)
{
    return read_setting(tracker, find_binding(tracker, object_class, target));
}

const Statement *gl_tracker_pixel_store(GlTracker *tracker)
{
    return find_setting(tracker, SETTING_PIXEL_STORE, 0, 0)->statement;
}

GlMappedRange gl_tracker_mapping(const GlTracker *tracker, const Object *mapping)
{
    return mapping ? tracker->mappings[mapping->index] : (GlMappedRange){0};
}

const GPtrArray *gl_tracker_attached(const GlTracker *tracker, const Object *framebuffer)
{
    return tracker->attached[framebuffer->index];
}

/* `units` is a set as in GlProgramState. Only the binding points that the set-up used are listed. */
static void read_textures(GlTracker *tracker, uint64_t units)
{
    for (guint i = 0; i < tracker->initial_textures->len; i++) {
        const GlSetting *binding = tracker->initial_textures->pdata[i];
        if (units >> MIN(binding->number, 63) & 1)
            read_setting(tracker, binding);
    }
}

static void read_block(GlTracker *tracker, const Block *block, GArray *reads)
{
    GLenum target = block->kind == BLOCK_STORAGE ? GL_SHADER_STORAGE_BUFFER : GL_UNIFORM_BUFFER;
    const GlSetting *bound = read_setting(tracker, find_setting(tracker, SETTING_INDEXED, target, block->binding));
    if (!bound->object)
        return;
    uint64_t offset = arguments_number(tracker->source, call_arg(bound->statement->call, FIELD_offset));
    uint64_t size = arguments_number(tracker->source, call_arg(bound->statement->call, FIELD_size));
    g_array_append_vals(reads, &(BufferRead){bound->object, block, offset, size ? size : UINT64_MAX}, 1);
}

void gl_tracker_find_reads(GlTracker *tracker, GArray *reads)
{
    const Statement *action = tracker->last.statement;
    const Object *in_use = gl_tracker_binding(tracker, GL_CLASS(program), 0)->object;
    const GlProgramState *program = in_use ? gl_programs_get(&tracker->programs, in_use) : NULL;
    for (guint i = 0; program && i < program->blocks->len; i++)
        read_block(tracker, program->blocks->pdata[i], reads);

    /* A program pipeline, or a shader that could not be parsed, may use whatever is bound. */
    bool all_blocks = program && program->all_blocks;
    for (guint i = 0; !all_blocks && i < tracker->indexed->len; i++) {
        const GlSetting *bound = read_setting(tracker, tracker->indexed->pdata[i]);
        if (bound->object)
            g_array_append_vals(reads, &(BufferRead){.buffer = bound->object}, 1);
    }
    /* The fixed function, which stands in for a stage that a program lacks, may use any texture unit. */
    bool all_stages =
        all_blocks && program->stages > 1 && !action->conditional && !(action->call->command->traits & TRAIT_runs_list);
    read_textures(tracker, all_stages ? program->units | 1 : ALL_UNITS);
}

static Object *find_edited(GlTracker *tracker, const Call *call, const GlRules *rules)
{
    const Value *subject = rules->subject >= 0 ? &call->args[rules->subject] : NULL;
    for (uint32_t i = 0; rules->subject < 0 && i < call->command->parameter_count; i++) {
        const Value *argument = &call->args[i];
        const Object *object = value_object(argument);
        if (object && object->parent && object->parent->object_class == rules->edits)
            return object->parent;
        if (call->command->arguments.fields[i].type->object_class == rules->edits) {
            subject = argument->kind == VALUE_LIST && argument->count ? argument->items : argument;
            break;
        }
    }
    if (subject && subject->type->kind != KIND_ENUM)
        return value_object(subject);
    if (call_arg(call, FIELD_texunit)) {
        read_textures(tracker, ALL_UNITS);
        return NULL;
    }
    uint64_t target = value_bits(subject ? subject : call_arg(call, FIELD_target));
    return gl_tracker_binding(tracker, rules->edits, target)->object;
}

static bool is_texture_capability(uint64_t cap)
{
    return cap == GL_TEXTURE_1D || cap == GL_TEXTURE_2D || cap == GL_TEXTURE_3D || cap == GL_TEXTURE_CUBE_MAP ||
           cap == GL_TEXTURE_RECTANGLE || cap == GL_TEXTURE_EXTERNAL_OES || cap == GL_TEXTURE_GEN_STR_OES ||
           (cap >= GL_TEXTURE_GEN_S && cap <= GL_TEXTURE_GEN_Q);
}

static const char *find_scope(GlTracker *tracker, const Call *call, const GlRules *rules)
{
    uint64_t first = call->command->parameter_count ? value_bits(call->args) : 0, unit = 0;
    const char *matrix = NULL;
    if (rules->scope == GL_SCOPE_MATRIX) {
        uint64_t mode = read_selector(tracker, CANONICAL_glMatrixMode, GL_MODELVIEW);
        matrix = mode == GL_MODELVIEW    ? "modelview"
                 : mode == GL_PROJECTION ? "projection"
                 : mode == GL_TEXTURE    ? "texture matrix"
                                         : arena_printf(tracker->arena, "matrix 0x%04X", (unsigned)mode);
        unit = mode == GL_TEXTURE ? active_unit(tracker) : 0;
    } else if (rules->scope == GL_SCOPE_CLIENT_UNIT) {
        bool applies = !rules->by || first == GL_TEXTURE_COORD_ARRAY;
        unit = applies ? read_selector(tracker, CANONICAL_glClientActiveTexture, GL_TEXTURE0) - GL_TEXTURE0 : 0;
    } else if (!(call->command->traits & TRAIT_sets_capability) || is_texture_capability(first)) {
        unit = active_unit(tracker);
    }
    if (!unit)
        return matrix;
    return arena_printf(tracker->arena, "%s%sunit %u", matrix ? matrix : "", matrix ? ", " : "", (unsigned)unit);
}

/* The hash of the state that this command replaces, before its arguments are mixed in. */
static uint64_t slot_of(const Command *command, const char *scope)
{
    return hash_text(hash_text(0, gl_rules_of(command)->replaces), scope);
}

static bool is_read_by_clear(const Call *call)
{
    uint64_t cap = call->command->traits & TRAIT_sets_capability ? value_bits(call->args) : GL_DITHER;
    return (call->command->traits & TRAIT_clears_with) &&
           (cap == GL_DITHER || cap == GL_SCISSOR_TEST || cap == GL_FRAMEBUFFER_SRGB || cap == GL_RASTERIZER_DISCARD);
}

/* With GL_COLOR_MATERIAL, a colour or a material may be copied or ignored. */
static bool may_meet_color_material(GlTracker *tracker, const Call *call)
{
    if (!(call->command->traits & TRAIT_color_material))
        return false;
    uint64_t slot = hash_mix(slot_of(&gl_api.commands[CMD_glEnable], NULL), GL_COLOR_MATERIAL);
    return find_setting(tracker, SETTING_SLOT, slot, 0)->statement;
}

static void replace_slot(GlTracker *tracker, const Call *call, const GlRules *rules)
{
    GlTrackedCall *last = &tracker->last;
    last->slot = slot_of(call->command, last->scope);
    for (unsigned i = 0; i < rules->by; i++)
        last->slot = hash_mix(last->slot, value_bits(&call->args[i]));
    GlSetting *setting = find_setting(tracker, SETTING_SLOT, last->slot, 0);
    /* The value that is replaced may have been read in passing, by an earlier clear or by the other of the two. */
    if ((tracker->cleared && is_read_by_clear(call)) || may_meet_color_material(tracker, call))
        read_setting(tracker, setting);
    setting->statement = last->statement;
}

static void bind_object(GlTracker *tracker, const Call *call)
{
    const Value *name = &call->args[call->command->parameter_count - 1];
    const ObjectClass *object_class = name->type->object_class;
    uint64_t target = name == call->args ? 0 : value_bits(call->args);
    if (!object_class)
        return;
    GlSetting *binding = find_binding(tracker, object_class, target);
    bool is_texture = object_class == GL_CLASS(texture);
    if (is_texture && tracker->last.statement->part == PART_SETUP && !binding->statement)
        g_ptr_array_add(tracker->initial_textures, binding);
    write_setting(tracker, binding, value_object(name), is_texture ? active_unit(tracker) : 0);

    /* A bind of both framebuffers still holds for reading after one for drawing. */
    const Statement *earlier = tracker->last.superseded;
    if (target == GL_DRAW_FRAMEBUFFER && earlier && value_bits(earlier->call->args) == GL_FRAMEBUFFER)
        tracker->last.superseded = NULL;
    if (target == GL_FRAMEBUFFER)
        find_binding(tracker, object_class, GL_READ_FRAMEBUFFER)->object = value_object(name);
}

static void bind_indexed(GlTracker *tracker, const Call *call)
{
    const Statement *statement = tracker->last.statement;
    uint64_t target = value_bits(call->args);
    Object *buffer = value_object(call_arg(call, FIELD_buffer));
    GlSetting *setting = find_setting(tracker, SETTING_INDEXED, target, value_bits(&call->args[1]));
    if (!setting->statement)
        g_ptr_array_add(tracker->indexed, setting);
    *setting = (GlSetting){setting->key, statement, buffer, 0};

    /* The general binding changes too. In the set-up, the next glBindBuffer must still supersede the one before. */
    GlSetting *general = find_binding(tracker, GL_CLASS(buffer), target);
    general->object = buffer;
    if (statement->part == PART_FRAME)
        general->statement = NULL;
}

static void make_current(GlTracker *tracker, const Call *call)
{
    tracker->last.superseded = tracker->made_current;
    tracker->made_current = tracker->last.statement;
    tracker->context = value_object(&call->args[0]);
    tracker->window = value_object(&call->args[1]);
}

static void map_buffer(GlTracker *tracker, Object *buffer, const Call *call)
{
    const Object *mapping = value_object(call_arg(call, FIELD_result));
    if (mapping)
        tracker->mappings[mapping->index] =
            (GlMappedRange){buffer, arguments_number(tracker->source, call_arg(call, FIELD_offset))};
}

static void attach_image(GlTracker *tracker, const Object *framebuffer, const Call *call)
{
    const Value *texture = call_arg(call, FIELD_texture);
    Object *image = value_object(texture ? texture : call_arg(call, FIELD_renderbuffer));
    GPtrArray **attached = &tracker->attached[framebuffer->index];
    if (!image)
        return;
    if (!*attached)
        *attached = g_ptr_array_new();
    g_ptr_array_add(*attached, image);
}

/* A lookup gives the variable the name by which the shader knows the uniform or block. */
static void name_member(const Call *call)
{
    Object *member = value_object(call_arg(call, FIELD_result));
    const Value *name = &call->args[call->command->parameter_count - 1];
    if (member && member->parent && name->kind == VALUE_STRING)
        member->label = name->text;
}

static void change_context(GlTracker *tracker, const Call *call, GlStep step)
{
    switch (step) {
    case GL_STEP_SELECTOR:
        write_setting(tracker,
                      find_setting(tracker, SETTING_SELECTOR, model_index(&gl_api, call->command->canonical), 0), NULL,
                      value_bits(call->args));
        break;
    case GL_STEP_RESET_TRANSFER:
        write_setting(tracker, find_setting(tracker, SETTING_SELECTOR, CANONICAL_glActiveTexture, 0), NULL, 0);
        break;
    case GL_STEP_BIND:
        bind_object(tracker, call);
        break;
    case GL_STEP_BIND_INDEXED:
        bind_indexed(tracker, call);
        break;
    case GL_STEP_BIND_UNKNOWN_TEXTURES:
        tracker->texture_epoch++;
        read_textures(tracker, ALL_UNITS);
        break;
    case GL_STEP_MATRIX:
        read_setting(tracker, find_setting(tracker, SETTING_SLOT,
                                           slot_of(&gl_api.commands[CMD_glLoadIdentity], tracker->last.scope), 0));
        break;
    case GL_STEP_PIXEL_STORE:
        find_setting(tracker, SETTING_PIXEL_STORE, 0, 0)->statement = tracker->last.statement;
        break;
    case GL_STEP_CLEAR:
        tracker->cleared = true;
        break;
    case GL_STEP_NEW_LIST:
        tracker->last.edited = tracker->list = value_object(call->args);
        break;
    case GL_STEP_END_LIST:
        tracker->last.edited = g_steal_pointer(&tracker->list);
        break;
    case GL_STEP_MAKE_CURRENT:
        make_current(tracker, call);
        break;
    case GL_STEP_LOOKUP:
        name_member(call);
        break;
    default:
        break;
    }
}

static void change_object(GlTracker *tracker, Object *object, Call *call, GlStep step)
{
    GlPrograms *programs = &tracker->programs;
    switch (step) {
    case GL_STEP_MAP:
        map_buffer(tracker, object, call);
        break;
    case GL_STEP_ATTACH_IMAGE:
        attach_image(tracker, object, call);
        break;
    case GL_STEP_SOURCE:
        gl_programs_set_source(programs, object, call);
        break;
    case GL_STEP_ATTACH_SHADER:
        if (value_object(&call->args[1]))
            g_ptr_array_add(gl_programs_get(programs, object)->shaders, value_object(&call->args[1]));
        break;
    case GL_STEP_DETACH_SHADER:
        g_ptr_array_remove(gl_programs_get(programs, object)->shaders, value_object(&call->args[1]));
        break;
    case GL_STEP_LINK:
        gl_programs_link(programs, object);
        break;
    case GL_STEP_BLOCK_BINDING:
        gl_programs_bind_block(programs, object, call);
        break;
    case GL_STEP_UNIFORM:
        gl_programs_set_uniform(programs, object, call);
        break;
    default:
        break;
    }
}

void gl_tracker_follow(GlTracker *tracker, const Statement *statement)
{
    GlTrackedCall *last = &tracker->last;
    *last = (GlTrackedCall){.statement = statement, .inputs = last->inputs};
    g_ptr_array_set_size(last->inputs, 0);
    Call *call = statement->call;
    const GlRules *rules = call ? gl_rules_of(call->command) : NULL;
    if (tracker->list && !(rules && (rules->step == GL_STEP_NEW_LIST || rules->step == GL_STEP_END_LIST))) {
        last->stored = true;
        last->edited = tracker->list;
        /* What a list holds runs later, if at all, and may then change the program or bind anything. */
        tracker->bindings_hidden |=
            call && (statement->part == PART_FRAME || call->command == &gl_api.commands[CMD_glUseProgram]);
        return;
    }
    if (!call)
        return;

    tracker->bindings_hidden |= (call->command->traits & TRAIT_binds_unknown_buffers) != 0;
    if (rules->edits)
        last->edited = find_edited(tracker, call, rules);
    if (rules->scope)
        last->scope = find_scope(tracker, call, rules);
    if (rules->replaces)
        replace_slot(tracker, call, rules);
    if (last->edited && last->edited->object_class == rules->edits)
        change_object(tracker, last->edited, call, rules->step);
    change_context(tracker, call, rules->step);
}

bool gl_tracker_runs_now(const Call *call, unsigned *nesting)
{
    enum { IN_LIST = 1 << 0, IN_PRIMITIVE = 1 << 1 };
    switch (model_index(&gl_api, call->command)) {
    case CMD_glNewList:
        *nesting |= IN_LIST;
        break;
    case CMD_glEndList:
        *nesting = 0;
        break;
    case CMD_glBegin:
        *nesting |= IN_PRIMITIVE;
        break;
    case CMD_glEnd:
        *nesting &= ~IN_PRIMITIVE;
        break;
    default:
        break;
    }
    return *nesting == 0;
}
