#include "serializer/gl/egl_images.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/output.h"
#include "serializer/gl/reads/reads.h"
#include "serializer/object_table.h"

/* What the pruned set-up has of an image, or of one of its siblings. */
typedef struct ImageSetup {
    GPtrArray *notes;   /* an image's, in the order of the snapshots */
    Call *load;         /* an image's load_image() */
    GPtrArray *uploads; /* a sibling's calls that give it storage or contents */
    bool is_joined;     /* the sibling takes its storage from the image */
} ImageSetup;

static bool says(const Call *note, FieldId what)
{
    return value_bits(call_arg(note, what));
}

static Object *new_image(GlLowering *gl, const LoweredContext *context, uint64_t number)
{
    Object *image = identity_create(gl->capture, CLASS(egl_image), (Scopes){0}, number);
    tracked(image)->context = context->number;
    tracked(image)->effects = gl->in_frame ? EFFECT_BORN : 0;
    return image;
}

static Object *find_image(GlLowering *gl, uint64_t number)
{
    return identity_find(gl->capture, CLASS(egl_image), (Scopes){0}, number);
}

void egl_images_resolve(GlLowering *gl, const LoweredContext *context, Call *call)
{
    const Type *arguments = &call->command->arguments;
    for (uint32_t i = 0; i < arguments->field_count; i++) {
        uint64_t number = arguments->fields[i].type->object_class == CLASS(egl_image) ? value_bits(&call->args[i]) : 0;
        if (!number)
            continue;
        bool makes = arguments->fields[i].flags & ROLE_RESULT;
        value_set_object(&call->args[i], makes ? new_image(gl, context, number) : find_image(gl, number));
        if (makes && !gl->in_frame)
            call->owner = value_object(&call->args[i]);
    }
}

static Call *new_call_for(GlLowering *gl, unsigned command, Object *image, const Call *note)
{
    Call *call = capture_new_call(gl->capture, command, NULL);
    call->tag = (CallTag){.context = note->tag.context, .phase = PHASE_CREATE};
    call->owner = image;
    return call;
}

static Call *new_creation(GlLowering *gl, Object *image, const Call *note)
{
    bool of_texture = note->owner->object_class == CLASS(texture);
    Call *call = new_call_for(gl, of_texture ? CMD_image_of_texture : CMD_image_of_renderbuffer, image, note);
    value_set_object(call->args, note->owner);
    value_set_object(call_arg(call, FIELD_result), image);
    for (const FieldId *name = (const FieldId[]){FIELD_target, FIELD_level, FIELD_layer, 0}; of_texture && *name;
         name++)
        value_set_bits(call_arg(call, *name), value_bits(call_arg(note, *name)));
    return call;
}

/* The first sibling is kept for the image's sake if the frame reaches the image by no other. */
static void follow_note(GlLowering *gl, LoweredContext *context, Call *note)
{
    uint64_t number = value_bits(call_arg(note, FIELD_number));
    Object *image = find_image(gl, number);
    if (!image && !says(note, FIELD_is_respecified) &&
        value_bits(call_arg(note, FIELD_target)) != GL_TEXTURE_EXTERNAL_OES) {
        image = new_image(gl, context, number);
        output_append(gl, context, new_creation(gl, image, note));
    }
    if (image)
        bindings_share_storage(gl, note->owner, image);
    reads_note(gl, note->owner, ~(GLbitfield)0);
}

void egl_images_follow(GlLowering *gl, LoweredContext *context, Call *call)
{
    unsigned command = command_of(call);
    Object *subject =
        command_rules(call->command)->tracks == TRACKS_EGL_IMAGE ? bindings_subject(gl, context, call) : NULL;
    Object *image = subject ? value_object(call_arg(call, FIELD_image)) : NULL;
    if (command == CMD_shares_image && call->owner)
        follow_note(gl, context, call);
    else if (command == CMD_image_of_texture || command == CMD_image_of_renderbuffer)
        bindings_share_storage(gl, value_object(call_arg(call, FIELD_result)), value_object(call->args));
    else if (image && bindings_storage(gl, image) != subject)
        bindings_share_storage(gl, subject, image);
}

static bool is_upload(const Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    bool of_image = rules->edits == CLASS(texture) || rules->edits == CLASS(renderbuffer);
    return call->tag.phase == PHASE_CONTENTS ||
           (call->tag.phase == PHASE_CREATE && of_image && rules->effect == EFFECT_REMAKE);
}

static void add_to(GlLowering *gl, GPtrArray **calls, Call *call)
{
    if (!*calls)
        *calls = capture_new_array(gl->capture);
    g_ptr_array_add(*calls, call);
}

/* Returns whether there are any images. */
static bool survey(GlLowering *gl, ObjectTable *setups)
{
    bool found = false;
    EACH (Call, call, gl->capture->calls) {
        bool is_note = command_of(call) == CMD_shares_image;
        Object *image = is_note && call->owner ? find_image(gl, value_bits(call_arg(call, FIELD_number))) : NULL;
        if (image)
            add_to(gl, &((ImageSetup *)object_table_at(setups, image))->notes, call);
        if (command_of(call) == CMD_load_image)
            ((ImageSetup *)object_table_at(setups, call->owner))->load = call;
        found |= is_note || (call->owner && call->owner->object_class == CLASS(egl_image));
    }
    EACH (Call, call, gl->capture->calls)
        if (found && call->owner && is_upload(call))
            add_to(gl, &((ImageSetup *)object_table_at(setups, call->owner))->uploads, call);
    return found;
}

static const Call *first_level(ObjectTable *setups, const Call *note)
{
    const GPtrArray *uploads = ((ImageSetup *)object_table_at(setups, note->owner))->uploads;
    for (unsigned i = 0; uploads && i < uploads->len; i++)
        if (call_arg(uploads->pdata[i], FIELD_pixels))
            return uploads->pdata[i];
    return NULL;
}

static bool have_same_texels(const Call *a, const Call *b)
{
    const Value *first = a ? call_arg(a, FIELD_pixels) : NULL, *second = b ? call_arg(b, FIELD_pixels) : NULL;
    return first && second && first->kind == VALUE_DATA && second->kind == VALUE_DATA &&
           value_bits(call_arg(a, FIELD_width)) == value_bits(call_arg(b, FIELD_width)) &&
           first->asset->size == second->asset->size &&
           !memcmp(first->asset->bytes, second->asset->bytes, first->asset->size);
}

/* A source that was given storage again still shares it if a sibling has its texels. */
static void drop_orphans(ObjectTable *setups, GPtrArray *notes)
{
    for (unsigned i = notes->len; i-- > 0;) {
        const Call *note = notes->pdata[i];
        bool shares = !says(note, FIELD_is_respecified);
        EACH (Call, other, notes)
            shares =
                shares || (other != note && have_same_texels(first_level(setups, note), first_level(setups, other)));
        if (!shares)
            g_ptr_array_remove_index(notes, i);
    }
}

/* The note of the sibling that keeps its storage, or null if the image is loaded. What was read first holds nothing
 * that the frame drew. But a source with more than the image's texels cannot be bound to it. */
static const Call *choose_provider(const ImageSetup *image)
{
    const Call *best = NULL;
    EACH (Call, note, image->notes) {
        if (says(note, FIELD_is_source) && says(note, FIELD_has_more))
            return note;
        bool is_better = !best || (says(note, FIELD_is_source) && note->tag.context == best->tag.context);
        if (is_better && value_bits(call_arg(note, FIELD_target)) != GL_TEXTURE_EXTERNAL_OES)
            best = note;
    }
    return image->load ? NULL : best;
}

static void bind_image(GlLowering *gl, Object *image, const Call *note, GPtrArray *out)
{
    bool of_texture = note->owner->object_class == CLASS(texture);
    Call *select = new_call_for(gl, of_texture ? CMD_glBindTexture : CMD_glBindRenderbuffer, image, note);
    Call *bind = new_call_for(gl,
                              !of_texture                      ? CMD_glEGLImageTargetRenderbufferStorageOES
                              : says(note, FIELD_is_immutable) ? CMD_glEGLImageTargetTexStorageEXT
                                                               : CMD_glEGLImageTargetTexture2DOES,
                              image, note);
    value_set_bits(call_arg(select, FIELD_target), value_bits(call_arg(note, FIELD_target)));
    value_set_object(command_last_argument(select), note->owner);
    value_set_bits(call_arg(bind, FIELD_target), value_bits(call_arg(note, FIELD_target)));
    value_set_object(call_arg(bind, FIELD_image), image);
    g_ptr_array_add(out, select);
    g_ptr_array_add(out, bind);
}

static void remake_together(Object *image, const GPtrArray *notes)
{
    unsigned effects = tracked(image)->effects;
    EACH (Call, note, notes)
        effects |= tracked(note->owner)->effects;
    if (!(effects & (EFFECT_CONTENTS | EFFECT_REMAKE | EFFECT_DESTROYED)))
        return;
    tracked(image)->effects |= EFFECT_REMAKE;
    EACH (Call, note, notes)
        tracked(note->owner)->effects |= EFFECT_REMAKE;
}

static void join_siblings(GlLowering *gl, ObjectTable *setups, Object *image, GPtrArray *out)
{
    ImageSetup *setup = object_table_at(setups, image);
    if (!setup->notes)
        setup->notes = capture_new_array(gl->capture);
    drop_orphans(setups, setup->notes);
    const Call *provider = choose_provider(setup);
    if ((!provider && !setup->load) || (!tracked(image)->reached && setup->notes->len < 2))
        return;
    tracked(image)->effects |= EFFECT_KEEP;
    g_ptr_array_add(out, provider ? new_creation(gl, image, provider) : setup->load);
    EACH (Call, note, setup->notes) {
        if (note == provider)
            continue;
        bind_image(gl, image, note, out);
        ((ImageSetup *)object_table_at(setups, note->owner))->is_joined = true;
    }
    remake_together(image, setup->notes);
}

static bool is_replaced(ObjectTable *setups, const Call *call)
{
    if (!call->owner)
        return false;
    return command_of(call) == CMD_shares_image || call->owner->object_class == CLASS(egl_image) ||
           (is_upload(call) && ((ImageSetup *)object_table_at(setups, call->owner))->is_joined);
}

void egl_images_join(GlLowering *gl)
{
    Capture *capture = gl->capture;
    ObjectTable setups = OBJECT_TABLE(capture, ImageSetup);
    if (!survey(gl, &setups))
        return;
    g_autoptr(GPtrArray) joining = g_ptr_array_new();
    EACH (Object, image, capture->objects)
        if (image->object_class == CLASS(egl_image) && !(tracked(image)->effects & EFFECT_BORN))
            join_siblings(gl, &setups, image, joining);
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    EACH (Call, call, calls) {
        bool is_context_state =
            call->owner && call->owner->object_class == CLASS(context) && call->tag.phase == PHASE_STATE;
        if (is_context_state || call->tag.phase == PHASE_FRAME) {
            g_ptr_array_extend(capture->calls, joining, NULL, NULL);
            g_ptr_array_set_size(joining, 0);
        }
        if (!is_replaced(&setups, call))
            g_ptr_array_add(capture->calls, call);
    }
}
