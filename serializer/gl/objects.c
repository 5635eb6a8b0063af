#include "serializer/gl/objects.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/output.h"
#include "serializer/gl/programs.h"

/* Stands for a name that the program used in error. Its own number could be that of another object at replay. */
enum { NO_SUCH_NAME = 0x7fffffff };

struct CaptureObjects {
    GHashTable *mappings; /* the one of each buffer */
};

/* How each class is made and deleted. OpenGL ES 1 and some old drivers know only an extension's commands. */
static const struct {
    unsigned object_class, generate, destroy;
    unsigned es1_generate, es1_destroy; /* 0 where they are the same */
} LIFETIMES[] = {
    {CLASS_buffer, CMD_glGenBuffers, CMD_glDeleteBuffers, 0, 0},
    {CLASS_texture, CMD_glGenTextures, CMD_glDeleteTextures, 0, 0},
    {CLASS_renderbuffer, CMD_glGenRenderbuffers, CMD_glDeleteRenderbuffers, CMD_glGenRenderbuffersOES,
     CMD_glDeleteRenderbuffersOES},
    {CLASS_framebuffer, CMD_glGenFramebuffers, CMD_glDeleteFramebuffers, CMD_glGenFramebuffersOES,
     CMD_glDeleteFramebuffersOES},
    {CLASS_sampler, CMD_glGenSamplers, CMD_glDeleteSamplers, 0, 0},
    {CLASS_vertex_array, CMD_glGenVertexArrays, CMD_glDeleteVertexArrays, CMD_glGenVertexArraysOES,
     CMD_glDeleteVertexArraysOES},
    {CLASS_query, CMD_glGenQueries, CMD_glDeleteQueries, 0, 0},
    {CLASS_program_pipeline, CMD_glGenProgramPipelines, CMD_glDeleteProgramPipelines, 0, 0},
    {CLASS_transform_feedback, CMD_glGenTransformFeedbacks, CMD_glDeleteTransformFeedbacks, 0, 0},
    {CLASS_assembly_program, CMD_glGenProgramsARB, CMD_glDeleteProgramsARB, 0, 0},
    {CLASS_fragment_shader, CMD_glGenFragmentShadersATI, CMD_glDeleteFragmentShaderATI, 0, 0},
    {CLASS_display_list, CMD_glGenLists, CMD_glDeleteLists, 0, 0},
    {CLASS_shader, CMD_COUNT, CMD_glDeleteShader, 0, 0},
    {CLASS_program, CMD_COUNT, CMD_glDeleteProgram, 0, 0},
    {CLASS_egl_image, CMD_COUNT, CMD_destroy_image, 0, 0},
    {CLASS_sync, CMD_COUNT, CMD_glDeleteSync, 0, 0},
};

void objects_init(GlLowering *gl)
{
    gl->objects = ARENA_NEW(&gl->capture->arena, struct CaptureObjects, 1);
    gl->objects->mappings = capture_new_table(gl->capture);
}

static unsigned lifetime_command(const Capture *capture, const Object *object, bool generate)
{
    const LoweredContext *context = contexts_find(capture->state, ((const Tracked *)object)->context);
    bool es1 = context && context->profile == PROFILE_ES && context->version < 20;
    for (size_t i = 0; i < COUNT_OF(LIFETIMES); i++) {
        if (&gl_api.classes[LIFETIMES[i].object_class] != object->object_class)
            continue;
        if (es1 && LIFETIMES[i].es1_generate)
            return generate ? LIFETIMES[i].es1_generate : LIFETIMES[i].es1_destroy;
        return generate ? LIFETIMES[i].generate : LIFETIMES[i].destroy;
    }
    return CMD_COUNT;
}

/* Every such command takes the object, or an array of it, and perhaps a count. */
static Call *new_lifetime_call(Capture *capture, unsigned command, Object *object, const Call *like)
{
    Call *call = capture_new_call(capture, command, like);
    const Type *arguments = &call->command->arguments;
    for (uint32_t i = 0; i < arguments->field_count; i++) {
        const Field *field = &arguments->fields[i];
        if (field->shape == SHAPE_POINTER)
            call->args[i] = value_new_list(&capture->arena, field->type, 1);
        if (field->type->kind == KIND_HANDLE)
            value_set_object(field->shape == SHAPE_POINTER ? call->args[i].items : &call->args[i], object);
        else
            value_set_bits(&call->args[i], 1);
    }
    return call;
}

void objects_destroy(Capture *capture, Object *object, GPtrArray *out)
{
    unsigned command = lifetime_command(capture, object, false);
    if (command != CMD_COUNT)
        g_ptr_array_add(out, new_lifetime_call(capture, command, object, NULL));
}

Object *objects_generate(GlLowering *gl, LoweredContext *context, const ObjectClass *object_class, uint64_t name,
                         bool in_frame)
{
    Capture *capture = gl->capture;
    Object *object = identity_create(capture, object_class, context->scopes, name);
    tracked(object)->context = context->number;
    unsigned command = lifetime_command(capture, object, true);
    if (command == CMD_COUNT)
        return object;
    Call *call = new_lifetime_call(capture, command, object, NULL);
    call->tag = (CallTag){.context = context->number, .phase = in_frame ? PHASE_FRAME : PHASE_CREATE};
    if (in_frame) {
        tracked(object)->effects = EFFECT_BORN;
        output_append(gl, context, call);
    } else {
        call->owner = object;
        output_insert_creation(gl, call);
    }
    return object;
}

static Object *find_missing(Capture *capture, Call *call, const Value *handle, Scopes scopes)
{
    GlLowering *gl = capture->state;
    LoweredContext *context = contexts_find(gl, call->tag.context);
    const ObjectClass *object_class = handle->type->object_class;
    if (object_class == CLASS(program) || object_class == CLASS(shader))
        return programs_find(gl, scopes, handle->bits);
    if (object_class == CLASS(display_list))
        return objects_generate(gl, context, object_class, handle->bits, false);
    bool adopts = (call->command->traits & TRAIT_adopts_names) && context->profile != PROFILE_CORE;
    return adopts ? objects_generate(gl, context, object_class, handle->bits, gl->in_frame) : NULL;
}

static void replace_stray_name(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    if (value->kind != VALUE_NUMBER || value->type->kind != KIND_HANDLE || !value->bits ||
        programs_is_member(value->type->object_class))
        return;
    value_set_bits(value, value->type->size == sizeof(GLuint) ? NO_SUCH_NAME : 0);
    if (value->type->object_class == CLASS(mapping)) {
        Call *call = user;
        call->problem = "the buffer's mapping was not recorded";
        call->disabled = true;
    }
}

/* A buffer has one variable for its mapping, however often it is mapped. */
static void resolve_mapping(GlLowering *gl, LoweredContext *context, Call *call)
{
    Value *result = call_arg(call, FIELD_result);
    Object *mapping = value_object(result), *buffer = mapping ? bindings_subject(gl, context, call) : NULL;
    if (!buffer)
        return;
    bindings_share_storage(gl, mapping, buffer);
    if (!g_hash_table_contains(gl->objects->mappings, buffer))
        g_hash_table_insert(gl->objects->mappings, buffer, mapping);
    value_set_object(result, g_hash_table_lookup(gl->objects->mappings, buffer));
    result->object->label =
        buffer->label ? buffer->label : arena_printf(&gl->capture->arena, "%u", (GLuint)buffer->name);
}

static void read_label(const Call *call)
{
    Object *object = value_object(&call->args[1]);
    const Value *label = call_arg(call, FIELD_label);
    if (object && label->kind == VALUE_STRING && label->length)
        object->label = label->text;
}

void objects_resolve(GlLowering *gl, LoweredContext *context, Call *call)
{
    identity_resolve(gl->capture, call, context->scopes, find_missing);
    call_visit(call, replace_stray_name, call);
    const Type *arguments = &call->command->arguments;
    if (call->command->traits & TRAIT_typed_by_identifier)
        read_label(call);
    else if (arguments->field_count &&
             arguments->fields[arguments->field_count - 1].type->object_class == CLASS(mapping))
        resolve_mapping(gl, context, call);
    else if (command_of(call) == CMD_write_mapped && value_object(call->args)) {
        Object *buffer = bindings_storage(gl, call->args->object);
        value_set_object(call->args, buffer ? g_hash_table_lookup(gl->objects->mappings, buffer) : call->args->object);
    }
}
