/* Making, naming and deleting objects, one call for each. */
#include "serializer/gl/lowering.h"

/* Stands for a name that the program used in error. Its own number could be that of another object at replay. */
enum { NO_SUCH_NAME = 0x7fffffff };

/* How each class is made and deleted. OpenGL ES 1 and some old drivers know only an extension's commands. */
static const struct {
    unsigned object_class, generate, destroy;
} LIFETIMES[] = {
    {CLASS_buffer, CMD_glGenBuffers, CMD_glDeleteBuffers},
    {CLASS_texture, CMD_glGenTextures, CMD_glDeleteTextures},
    {CLASS_renderbuffer, CMD_glGenRenderbuffers, CMD_glDeleteRenderbuffers},
    {CLASS_framebuffer, CMD_glGenFramebuffers, CMD_glDeleteFramebuffers},
    {CLASS_sampler, CMD_glGenSamplers, CMD_glDeleteSamplers},
    {CLASS_vertex_array, CMD_glGenVertexArrays, CMD_glDeleteVertexArrays},
    {CLASS_query, CMD_glGenQueries, CMD_glDeleteQueries},
    {CLASS_program_pipeline, CMD_glGenProgramPipelines, CMD_glDeleteProgramPipelines},
    {CLASS_transform_feedback, CMD_glGenTransformFeedbacks, CMD_glDeleteTransformFeedbacks},
    {CLASS_assembly_program, CMD_glGenProgramsARB, CMD_glDeleteProgramsARB},
    {CLASS_fragment_shader, CMD_glGenFragmentShadersATI, CMD_glDeleteFragmentShaderATI},
    {CLASS_display_list, CMD_glGenLists, CMD_glDeleteLists},
    {CLASS_shader, CMD_COUNT, CMD_glDeleteShader},
    {CLASS_program, CMD_COUNT, CMD_glDeleteProgram},
    {CLASS_sync, CMD_COUNT, CMD_glDeleteSync},
};

static unsigned lifetime_command(const Capture *capture, const Object *object, bool generate)
{
    const Context *context = contexts_find(capture->state, ((const Tracked *)object)->context);
    bool es1 = context && context->profile == PROFILE_ES && context->version < 20;
    for (size_t i = 0; i < COUNT_OF(LIFETIMES); i++) {
        unsigned command = generate ? LIFETIMES[i].generate : LIFETIMES[i].destroy;
        if (&gl_api.classes[LIFETIMES[i].object_class] != object->object_class || command == CMD_COUNT)
            continue;
        g_autofree char *name = g_strconcat(gl_api.commands[command].name, "OES", NULL);
        const Command *extension = es1 ? model_command(&gl_api, name) : NULL;
        return extension ? model_index(&gl_api, extension) : command;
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

Object *objects_generate(Lowerer *lowerer, Context *context, const ObjectClass *object_class, uint64_t name,
                         bool in_frame)
{
    Capture *capture = lowerer->capture;
    Object *object = identity_create(capture, object_class, context->scopes, name);
    tracked(object)->context = context->number;
    unsigned command = lifetime_command(capture, object, true);
    if (command == CMD_COUNT)
        return object;
    Call *call = new_lifetime_call(capture, command, object, NULL);
    call->tag = (CallTag){.context = context->number, .phase = in_frame ? PHASE_FRAME : PHASE_CREATE};
    if (in_frame) {
        tracked(object)->effects = EFFECT_BORN;
        contexts_switch(lowerer, context, call);
        g_ptr_array_add(lowerer->frame, call);
    } else {
        /* Ahead of the run that names it, which may be a display list that is still open. */
        call->owner = object;
        g_ptr_array_insert(lowerer->setup, (int)lowerer->run_start++, call);
    }
    return object;
}

static Object *find_missing(Capture *capture, Call *call, const Value *handle, Scopes scopes)
{
    Lowerer *lowerer = capture->state;
    Context *context = contexts_find(lowerer, call->tag.context);
    const ObjectClass *object_class = handle->type->object_class;
    if (object_class == GL_CLASS(program) || object_class == GL_CLASS(shader))
        return programs_find(lowerer, scopes, handle->bits);
    if (object_class == GL_CLASS(display_list))
        return objects_generate(lowerer, context, object_class, handle->bits, false);
    bool adopts = (call->command->traits & TRAIT_adopts_names) && context->profile != PROFILE_CORE;
    return adopts ? objects_generate(lowerer, context, object_class, handle->bits, lowerer->in_frame) : NULL;
}

static void replace_stray_name(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    if (value->kind != VALUE_NUMBER || value->type->kind != KIND_HANDLE || !value->bits ||
        programs_is_member(value->type->object_class))
        return;
    value_set_bits(value, value->type->size == sizeof(GLuint) ? NO_SUCH_NAME : 0);
    if (value->type->object_class == GL_CLASS(mapping)) {
        Call *call = user;
        call->problem = "the buffer's mapping was not recorded";
        call->disabled = true;
    }
}

/* A buffer has one variable for its mapping, however often it is mapped. */
static void resolve_mapping(Lowerer *lowerer, Context *context, Call *call)
{
    Value *result = call_arg(call, FIELD_result);
    Object *mapping = value_object(result), *buffer = mapping ? effects_subject(lowerer, context, call) : NULL;
    if (!buffer)
        return;
    ObjectState *state = gl_state(lowerer, buffer);
    if (!state->mapping)
        state->mapping = mapping;
    gl_state(lowerer, mapping)->storage = buffer;
    value_set_object(result, state->mapping);
    state->mapping->label =
        buffer->label ? buffer->label : arena_printf(&lowerer->capture->arena, "%u", (GLuint)buffer->name);
}

static void take_label(const Call *call)
{
    Object *object = value_object(&call->args[1]);
    const Value *label = call_arg(call, FIELD_label);
    if (object && label->kind == VALUE_STRING && label->length)
        object->label = label->text;
}

void objects_resolve(Lowerer *lowerer, Context *context, Call *call)
{
    identity_resolve(lowerer->capture, call, context->scopes, find_missing);
    call_visit(call, replace_stray_name, call);
    const Type *arguments = &call->command->arguments;
    if (call->command->traits & TRAIT_typed_by_identifier)
        take_label(call);
    else if (arguments->field_count &&
             arguments->fields[arguments->field_count - 1].type->object_class == GL_CLASS(mapping))
        resolve_mapping(lowerer, context, call);
    else if (gl_command(call) == CMD_write_mapped && value_object(call->args)) {
        Object *buffer = gl_state(lowerer, call->args->object)->storage;
        value_set_object(call->args, buffer ? gl_state(lowerer, buffer)->mapping : call->args->object);
    }
}

bool objects_split(Lowerer *lowerer, Context *context, Call *call)
{
    uint32_t count = call->command->parameter_count;
    const Field *field = count ? &call->command->arguments.fields[count - 1] : NULL;
    if (!field || !(field->flags & (ROLE_OUTPUT | ROLE_DESTROYS)) || field->type->kind != KIND_HANDLE ||
        field->length < 0 || call->args[count - 1].kind != VALUE_LIST)
        return false;
    Value names = call->args[count - 1];
    call->args[count - 1].count = 1;
    value_set_bits(&call->args[field->length], 1);
    for (uint32_t i = 0; i < names.count; i++) {
        bool exists = identity_find(lowerer->capture, field->type->object_class, context->scopes, names.items[i].bits);
        if (!exists && (field->flags & ROLE_DESTROYS))
            continue;
        call->args[count - 1].items = &names.items[i];
        gl_emit(lowerer, context, call_copy(&lowerer->capture->arena, call));
    }
    return true;
}
