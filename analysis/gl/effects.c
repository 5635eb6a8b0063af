#include "analysis/gl/effects.h"

#include "analysis/gl/tracker.h"
#include "analysis/reader/arguments.h"
#include "analysis/util/hash.h"

typedef struct GlEffectFinder {
    Effects *effects;
    GlTracker tracker;
    CallEffect *effect; /* of the statement that the tracker was last given */
    Call *call;
    const Statement **shader_edits; /* by Object.index: the last call to edit the shader */
    guint *marked_images;           /* by Object.index: how many of the framebuffer's images are marked drawn over */
    GArray *reads;                  /* BufferRead */
} GlEffectFinder;

static uint64_t number(const GlEffectFinder *finder, FieldId name)
{
    return arguments_number(finder->effects->source, call_arg(finder->call, name));
}

static bool in_setup(const GlEffectFinder *finder)
{
    return finder->effect->statement->part == PART_SETUP;
}

static Object *owner_of_class(const GlEffectFinder *finder, const ObjectClass *object_class)
{
    Object *owner = finder->effect->owner;
    return owner && owner->object_class == object_class ? owner : NULL;
}

/* The buffer that the parameter `name` gives, or if the command has none, the one bound to its parameter `target`. */
static Object *buffer_named_or_bound(GlEffectFinder *finder, FieldId name, FieldId target)
{
    const Value *named = call_arg(finder->call, name);
    return named ? value_object(named)
                 : gl_tracker_binding(&finder->tracker, GL_CLASS(buffer), number(finder, target))->object;
}

/* Does nothing if the buffer is null, or the command has no offset. */
static void add_offset(GlEffectFinder *finder, Object *buffer)
{
    Value *offset = call_arg(finder->call, FIELD_offset);
    if (buffer && offset)
        effects_add_offset(finder->effects, finder->effect, buffer, offset);
}

static bool is_block_target(uint64_t target)
{
    return target == GL_UNIFORM_BUFFER || target == GL_SHADER_STORAGE_BUFFER;
}

static void note_bind(GlEffectFinder *finder)
{
    CallEffect *effect = finder->effect;
    const Value *name = &finder->call->args[finder->call->command->parameter_count - 1];
    const ObjectClass *object_class = name->type->object_class;
    if (object_class == GL_CLASS(renderbuffer) || object_class == GL_CLASS(texture))
        effect->flags |= EFFECT_IDLE;
    if (object_class != GL_CLASS(buffer))
        return;
    uint64_t target = value_bits(finder->call->args);
    if (target == GL_ELEMENT_ARRAY_BUFFER) {
        Object *array = gl_tracker_binding(&finder->tracker, GL_CLASS(vertex_array), 0)->object;
        effect->owner = array ? array : effect->owner;
    }
    /* These targets only select a buffer for later calls; at any other, draws and transfers read it. */
    if (target == GL_ARRAY_BUFFER || is_block_target(target) || target == GL_COPY_READ_BUFFER ||
        target == GL_COPY_WRITE_BUFFER)
        effect->flags |= EFFECT_IDLE;
    else
        effects_mark_read_anywhere(finder->effects, value_object(name));
}

static void note_bind_indexed(GlEffectFinder *finder)
{
    Object *buffer = value_object(call_arg(finder->call, FIELD_buffer));
    if (is_block_target(value_bits(finder->call->args))) {
        finder->effect->flags |= EFFECT_IDLE;
        add_offset(finder, buffer);
    } else {
        effects_mark_read_anywhere(finder->effects, buffer);
    }
}

/* The buffer that is bound becomes part of the vertex array, and so does the call that bound it. */
static void note_pointer(GlEffectFinder *finder)
{
    const GlSetting *buffer = gl_tracker_binding(&finder->tracker, GL_CLASS(buffer), GL_ARRAY_BUFFER);
    effects_mark_read_anywhere(finder->effects, buffer->object);
    if (buffer->statement && in_setup(finder)) {
        CallEffect *bind = effects_of(finder->effects, buffer->statement);
        bind->owner = finder->effect->owner;
        bind->slot = 0;
        bind->flags |= EFFECT_NEEDED;
    }
}

static void note_bind_image(GlEffectFinder *finder)
{
    const Object *texture = value_object(call_arg(finder->call, FIELD_texture));
    if (texture && number(finder, FIELD_access) != GL_READ_ONLY)
        effects_on(finder->effects, texture)->drawn_over = true;
}

static void note_make_current(GlEffectFinder *finder)
{
    finder->effect->owner = NULL;
    finder->effect->flags |= EFFECT_PASS;
    if (finder->tracker.context)
        effects_on(finder->effects, finder->tracker.context)->root = true;
}

static void note_write(GlEffectFinder *finder)
{
    CallEffect *effect = finder->effect;
    Object *buffer = owner_of_class(finder, GL_CLASS(buffer));
    const Value *offset = call_arg(finder->call, FIELD_offset);
    if (!buffer)
        return;
    effect->flags |= EFFECT_CONTENTS | (!offset ? EFFECT_REDEFINES : in_setup(finder) ? EFFECT_HOST_WRITE : 0);
    effects_add_write(finder->effects, effect, buffer, value_bits(offset), number(finder, FIELD_size),
                      call_arg(finder->call, FIELD_data));
    add_offset(finder, buffer);
}

static void note_copy(GlEffectFinder *finder)
{
    Object *from = buffer_named_or_bound(finder, FIELD_readBuffer, FIELD_readTarget);
    Object *buffer = owner_of_class(finder, GL_CLASS(buffer));
    if (buffer && from)
        effects_add_copy(finder->effects, finder->effect, buffer, number(finder, FIELD_writeOffset),
                         number(finder, FIELD_size), from, number(finder, FIELD_readOffset));
    else
        effects_mark_read_anywhere(finder->effects, buffer ? buffer : from);
}

static void note_map(GlEffectFinder *finder)
{
    Object *buffer = owner_of_class(finder, GL_CLASS(buffer));
    if (!buffer || !value_object(call_arg(finder->call, FIELD_result)))
        return;
    finder->effect->flags |= EFFECT_MAPPED;
    add_offset(finder, buffer);
}

static void note_flush(GlEffectFinder *finder)
{
    Object *buffer = buffer_named_or_bound(finder, FIELD_buffer, FIELD_target);
    if (buffer)
        finder->effect->owner = buffer;
    add_offset(finder, buffer);
}

static void note_write_mapped(GlEffectFinder *finder)
{
    GlMappedRange mapped = gl_tracker_mapping(&finder->tracker, value_object(finder->call->args));
    if (!mapped.buffer)
        return;
    finder->effect->owner = mapped.buffer;
    finder->effect->flags |= EFFECT_HOST_WRITE | EFFECT_MAPPED;
    effects_add_write(finder->effects, finder->effect, mapped.buffer, mapped.offset + number(finder, FIELD_offset),
                      number(finder, FIELD_size), call_arg(finder->call, FIELD_data));
}

static void note_uniform(GlEffectFinder *finder)
{
    const Object *location = value_object(call_arg(finder->call, FIELD_location));
    finder->effect->flags |= EFFECT_UNIFORM;
    if (location)
        finder->effect->slot = hash_mix(hash_text(0, location->label ? location->label : location->c_name),
                                        MAX(number(finder, FIELD_count), 1));
}

/* A lookup is the member's own set-up, so that it comes and goes with the member's uses. */
static void note_lookup(GlEffectFinder *finder)
{
    const Call *call = finder->call;
    Object *member = value_object(call_arg(call, FIELD_result));
    if (member && member->parent && call->args[call->command->parameter_count - 1].kind == VALUE_STRING)
        finder->effect->owner = member;
}

static void note_link(GlEffectFinder *finder)
{
    const Object *program = owner_of_class(finder, GL_CLASS(program));
    if (!program)
        return;
    finder->effect->flags |= EFFECT_DEFINES;
    const GPtrArray *shaders = gl_programs_get(&finder->tracker.programs, program)->shaders;
    for (guint i = 0; i < shaders->len; i++)
        effects_add_dependency(finder->effects, finder->effect->statement,
                               finder->shader_edits[((Object *)shaders->pdata[i])->index]);
}

static void note_define(GlEffectFinder *finder)
{
    finder->effect->flags |= EFFECT_DEFINES;
}

static void note_list(GlEffectFinder *finder)
{
    finder->effect->owner = finder->tracker.last.edited;
}

static void (*const NOTES[GL_STEP_COUNT])(GlEffectFinder *finder) = {
    [GL_STEP_BIND] = note_bind,
    [GL_STEP_BIND_IMAGE] = note_bind_image,
    [GL_STEP_BIND_INDEXED] = note_bind_indexed,
    [GL_STEP_COPY] = note_copy,
    [GL_STEP_DEFINE] = note_define,
    [GL_STEP_END_LIST] = note_list,
    [GL_STEP_FLUSH] = note_flush,
    [GL_STEP_LINK] = note_link,
    [GL_STEP_LOOKUP] = note_lookup,
    [GL_STEP_MAKE_CURRENT] = note_make_current,
    [GL_STEP_MAP] = note_map,
    [GL_STEP_NEW_LIST] = note_list,
    [GL_STEP_POINTER] = note_pointer,
    [GL_STEP_UNIFORM] = note_uniform,
    [GL_STEP_WRITE] = note_write,
    [GL_STEP_WRITE_MAPPED] = note_write_mapped,
};

static void mark_targets(GlEffectFinder *finder)
{
    const Value *named = call_arg(finder->call, FIELD_drawFramebuffer);
    named = named ? named : call_arg(finder->call, FIELD_framebuffer);
    const Object *framebuffer =
        named ? value_object(named) : gl_tracker_binding(&finder->tracker, GL_CLASS(framebuffer), 0)->object;
    if (!framebuffer) {
        if (finder->tracker.window)
            effects_on(finder->effects, finder->tracker.window)->drawn_over = true;
        return;
    }
    const GPtrArray *images = gl_tracker_attached(&finder->tracker, framebuffer);
    for (guint *marked = &finder->marked_images[framebuffer->index]; images && *marked < images->len; ++*marked)
        effects_on(finder->effects, images->pdata[*marked])->drawn_over = true;
}

static void note_action(GlEffectFinder *finder)
{
    uint64_t traits = finder->call->command->traits;
    if (traits & (TRAIT_renders | TRAIT_runs_list))
        mark_targets(finder);
    if (traits & (TRAIT_shades | TRAIT_runs_list)) {
        g_array_set_size(finder->reads, 0);
        gl_tracker_find_reads(&finder->tracker, finder->reads);
        effects_add_reads(finder->effects, finder->effect, finder->reads);
    }
    if (finder->effect->flags & EFFECT_READS)
        finder->effects->device_has_read = true;
}

/* An upload has a width, and ends in a pointer to bytes. */
static bool is_upload(const Command *command)
{
    return command->parameter_count && !(command->traits & TRAIT_outputs) &&
           model_field(&command->arguments, FIELD_width) >= 0 &&
           command->arguments.fields[command->parameter_count - 1].type->kind == KIND_VOID;
}

static void measure_texels(GlEffectFinder *finder)
{
    static const FieldId EXTENTS[] = {FIELD_width, FIELD_height, FIELD_depth},
                         CORNERS[] = {FIELD_xoffset, FIELD_yoffset, FIELD_zoffset};
    CallEffect *effect = finder->effect;
    effect->slot = hash_mix(hash_mix(0, number(finder, FIELD_target)), number(finder, FIELD_level));
    for (size_t i = 0; i < COUNT_OF(EXTENTS); i++) {
        effect->extent[i] = (uint32_t)number(finder, EXTENTS[i]);
        effect->corner[i] = (uint32_t)number(finder, CORNERS[i]);
        effect->slot = hash_mix(hash_mix(effect->slot, effect->extent[i]), effect->corner[i]);
    }
    bool partial = call_arg(finder->call, FIELD_xoffset);
    effect->flags |= EFFECT_CONTENTS |
                     (!partial           ? EFFECT_ALLOCATES
                      : in_setup(finder) ? EFFECT_HOST_WRITE
                                         : 0) |
                     (finder->call->command->traits & TRAIT_takes_texel_blocks ? EFFECT_COMPRESSED : 0);
}

static void note_upload(GlEffectFinder *finder)
{
    Effects *effects = finder->effects;
    const Statement *upload = finder->effect->statement;
    measure_texels(finder);
    effects_add_dependency(effects, upload, gl_tracker_pixel_store(&finder->tracker));
    const GlSetting *unpack = gl_tracker_binding(&finder->tracker, GL_CLASS(buffer), GL_PIXEL_UNPACK_BUFFER);
    if (!unpack->object)
        return;
    if (unpack->statement)
        effects_of(effects, unpack->statement)->flags |= EFFECT_NEEDED;
    effects_add_dependency(effects, upload, unpack->statement);
    /* An upload reads its pixel buffer at once, whatever is written there before the next draw. */
    if (!in_setup(finder)) {
        ObjectEffects *buffer = effects_on(effects, unpack->object);
        buffer->read_initially |= !buffer->rewritten;
        effects->device_has_read = true;
    }
}

/* The last number of `initially` stands for any further arguments. */
static bool sets_default(const Call *call, const GlRules *rules)
{
    /* These two capabilities begin enabled, so glEnable sets the default, and glDisable does not. */
    uint64_t first = call->command->parameter_count ? value_bits(call->args) : 0;
    if ((call->command->traits & TRAIT_sets_capability) && (first == GL_DITHER || first == GL_MULTISAMPLE))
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

static void note_from_rules(GlEffectFinder *finder, const GlRules *rules)
{
    const GlTracker *tracker = &finder->tracker;
    CallEffect *effect = finder->effect;
    uint64_t traits = finder->call->command->traits;
    if (rules->edits)
        effect->owner = tracker->last.edited;
    else if (in_setup(finder) && !(traits & TRAIT_binds) && !rules->replaces)
        effect->owner = arguments_main_object(finder->call, NULL);
    effect->owner = effect->owner ? effect->owner : tracker->context;
    effect->scope = tracker->last.scope;
    effect->slot = tracker->last.slot;

    bool reads = ((traits & TRAIT_action) || !(rules->replaces || rules->edits)) && !(traits & TRAIT_inert);
    effect->flags |= (reads ? EFFECT_READS : 0) | (traits & TRAIT_begins_pass ? EFFECT_PASS : 0) |
                     (traits & TRAIT_derived ? EFFECT_SKIP : 0) |
                     (in_setup(finder) && sets_default(finder->call, rules) ? EFFECT_DEFAULT : 0);
    if (!(traits & TRAIT_pseudo))
        effects_add_dependency(finder->effects, effect->statement, tracker->made_current);
}

/* What the frame reads of the set-up's state is needed. Of the set-up's own selectors and binds only the last is state;
 * the others chose what the calls after them edit. */
static void mark_earlier_calls(GlEffectFinder *finder)
{
    const GlTrackedCall *last = &finder->tracker.last;
    for (guint i = 0; !in_setup(finder) && i < last->inputs->len; i++)
        effects_of(finder->effects, last->inputs->pdata[i])->flags |= EFFECT_NEEDED;
    CallEffect *superseded =
        in_setup(finder) && last->superseded ? effects_of(finder->effects, last->superseded) : NULL;
    if (superseded && !(superseded->flags & EFFECT_NEEDED))
        superseded->flags |= EFFECT_SKIP;
}

static void note_call(GlEffectFinder *finder)
{
    const Command *command = finder->call->command;
    const GlRules *rules = gl_rules_of(command);
    note_from_rules(finder, rules);
    if (NOTES[rules->step])
        NOTES[rules->step](finder);
    if (owner_of_class(finder, GL_CLASS(shader)))
        finder->shader_edits[finder->effect->owner->index] = finder->effect->statement;
    if (!(command->traits & TRAIT_names_buffer)) {
        effects_mark_named_read_anywhere(finder->effects, finder->call, GL_CLASS(buffer));
        effects_mark_read_anywhere(finder->effects, owner_of_class(finder, GL_CLASS(buffer)));
    }
    if (!in_setup(finder) && (command->traits & (TRAIT_shades | TRAIT_action)))
        note_action(finder);
    else if (is_upload(command))
        note_upload(finder);
    mark_earlier_calls(finder);
}

static void note_statement(GlEffectFinder *finder, CallEffect *effect)
{
    finder->effect = effect;
    finder->call = effect->statement->call;
    gl_tracker_follow(&finder->tracker, effect->statement);
    if (finder->call && (finder->call->command->traits & TRAIT_quantities))
        effect->flags |= EFFECT_QUANTITIES;
    if (finder->tracker.last.stored) {
        effect->owner = finder->tracker.last.edited;
        effect->flags |= finder->call ? EFFECT_READS : 0;
    } else if (finder->call) {
        note_call(finder);
    }
}

void gl_effects_find(Effects *effects)
{
    const Source *source = effects->source;
    g_autofree const Statement **shader_edits = g_new0(const Statement *, source->objects->len + 1);
    g_autofree guint *marked_images = g_new0(guint, source->objects->len + 1);
    g_autoptr(GArray) reads = g_array_new(false, false, sizeof(BufferRead));
    GlEffectFinder finder = {effects, .shader_edits = shader_edits, .marked_images = marked_images, .reads = reads};
    gl_tracker_init(&finder.tracker, &effects->arena, source);
    for (Part part = PART_SETUP; part <= PART_FRAME; part++) {
        for (guint i = 0; i < source->parts[part]->len; i++)
            note_statement(&finder, &effects->parts[part][i]);
    }
    if (finder.tracker.bindings_hidden) {
        effects_mark_all_read_anywhere(effects);
        for (guint i = 0; i < source->parts[PART_SETUP]->len; i++)
            effects->parts[PART_SETUP][i].flags &= ~EFFECT_IDLE;
    }
    gl_tracker_finish(&finder.tracker);
}
