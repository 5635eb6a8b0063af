/* Shaders become files. Uniform locations, block indices and subroutine indices, which each driver chooses anew, become
 * members of their program that the replay looks up by name. */
#include "serializer/gl/lowering.h"

static const struct {
    GLenum type;
    const char *ending;
} STAGES[] = {
    {GL_VERTEX_SHADER, "vert"},          {GL_FRAGMENT_SHADER, "frag"},          {GL_GEOMETRY_SHADER, "geom"},
    {GL_TESS_CONTROL_SHADER, "tesc"},    {GL_TESS_EVALUATION_SHADER, "tese"},   {GL_COMPUTE_SHADER, "comp"},
    {GL_VERTEX_PROGRAM_ARB, "vert.asm"}, {GL_FRAGMENT_PROGRAM_ARB, "frag.asm"},
};

static const char *ending_of(const Value *type)
{
    for (size_t i = 0; i < COUNT_OF(STAGES); i++)
        if (STAGES[i].type == value_bits(type))
            return STAGES[i].ending;
    return "glsl";
}

static void *key_of(uint32_t high, uint64_t low)
{
    return GSIZE_TO_POINTER((uint64_t)high << 32 | (uint32_t)low);
}

Object *programs_find(const Lowerer *lowerer, Scopes scopes, uint64_t name)
{
    return g_hash_table_lookup(lowerer->shaders, key_of(scopes.shared, name));
}

Object *programs_current(Lowerer *lowerer, const Context *context)
{
    Object *program = bindings_get(context, GL_CLASS(program), 0, 0);
    Object *pipeline = bindings_get(context, GL_CLASS(program_pipeline), 0, 0);
    return program || !pipeline ? program : g_hash_table_lookup(gl_related(lowerer, pipeline), NULL);
}

/* Each class has its own numbers, and so has each stage for its subroutines. */
static void *member_key(const Call *call, const Value *number)
{
    const ObjectClass *object_class = number->type->object_class;
    uint64_t stage = object_class == GL_CLASS(subroutine) ? value_bits(call_arg(call, FIELD_shadertype)) : 0;
    return key_of((uint32_t)(stage << 8 | (uint64_t)(object_class - gl_api.classes)), number->bits);
}

static bool define_member(Lowerer *lowerer, Object *program, const Call *call, Value *result)
{
    const Value *name = &call->args[call->command->parameter_count - 1];
    if (!program || (GLint)result->bits == -1 || name->kind != VALUE_STRING)
        return false;
    GHashTable *members = gl_related(lowerer, program);
    Object *member = g_hash_table_lookup(members, member_key(call, result));
    if (!member || !g_str_equal(member->label, name->text)) {
        member = identity_invent(lowerer->capture, result->type->object_class, program, name->text);
        g_hash_table_insert(members, member_key(call, result), member);
    }
    value_set_object(result, member);
    return true;
}

static void use_member(Lowerer *lowerer, Object *program, const Call *call, Value *value)
{
    for (uint32_t i = 0; value->kind == VALUE_LIST && i < value->count; i++)
        use_member(lowerer, program, call, &value->items[i]);
    Object *member =
        value->kind == VALUE_NUMBER ? g_hash_table_lookup(gl_related(lowerer, program), member_key(call, value)) : NULL;
    if (member)
        value_set_object(value, member);
}

bool programs_is_member(const ObjectClass *object_class)
{
    return object_class == GL_CLASS(location) || object_class == GL_CLASS(uniform_block) ||
           object_class == GL_CLASS(storage_block) || object_class == GL_CLASS(subroutine);
}

bool programs_resolve(Lowerer *lowerer, Context *context, Call *call)
{
    const Type *arguments = &call->command->arguments;
    for (uint32_t i = 0; i < arguments->field_count; i++) {
        if (!programs_is_member(arguments->fields[i].type->object_class))
            continue;
        bool named = arguments->fields[0].type->object_class == GL_CLASS(program);
        Object *program = named ? programs_find(lowerer, context->scopes, value_bits(call->args))
                                : programs_current(lowerer, context);
        if (!named && context->list && context->list_program)
            program = context->list_program;
        if (arguments->fields[i].flags & ROLE_RESULT)
            return define_member(lowerer, program, call, &call->args[i]);
        if (program)
            use_member(lowerer, program, call, &call->args[i]);
    }
    return true;
}

static Value shader_text(Capture *capture, const Value *text, Object *subject, const char *ending)
{
    bool is_string = text->kind == VALUE_STRING;
    Value value =
        value_new_data(&capture->arena, ASSET_SHADER, is_string ? (const void *)text->text : text->asset->bytes,
                       is_string ? text->length : text->asset->size);
    value.asset->subject = subject;
    value.asset->suffix = ending;
    return value;
}

static void lower_strings(Capture *capture, Value *strings, Object *subject, const char *ending)
{
    for (uint32_t i = 0; strings->kind == VALUE_LIST && i < strings->count; i++)
        if (strings->items[i].kind == VALUE_STRING)
            strings->items[i] = shader_text(capture, &strings->items[i], subject, ending);
}

static void lower_source(Lowerer *lowerer, Call *call)
{
    Object *shader = value_object(call->args);
    const char *stage = shader ? gl_state(lowerer, shader)->stage : NULL;
    lower_strings(lowerer->capture, &call->args[2], call->owner ? call->owner : shader, stage ? stage : "glsl");
    call->args[3] = (Value){.kind = VALUE_NULL, .type = call->args[3].type};
}

static void lower_assembly(Lowerer *lowerer, const Context *context, Call *call)
{
    Value *text = call_arg(call, FIELD_string), *length = call_arg(call, FIELD_len);
    if (text->kind != VALUE_DATA && text->kind != VALUE_STRING)
        return;
    *text = shader_text(lowerer->capture, text, effects_subject(lowerer, context, call),
                        ending_of(call_arg(call, FIELD_target)));
    *length = (Value){.kind = VALUE_SIZE, .type = length->type, .asset = text->asset};
}

void programs_lower(Lowerer *lowerer, Context *context, Call *call)
{
    const Command *command = call->command;
    Object *made = command->arguments.field_count > command->parameter_count
                       ? value_object(&call->args[command->parameter_count])
                       : NULL;
    if (made && (made->object_class == GL_CLASS(shader) || made->object_class == GL_CLASS(program))) {
        g_hash_table_insert(lowerer->shaders, key_of(context->scopes.shared, made->name), made);
        gl_state(lowerer, made)->stage = command->parameter_count ? ending_of(call->args) : NULL;
        if (call_arg(call, FIELD_strings))
            lower_strings(lowerer->capture, call_arg(call, FIELD_strings), made, ending_of(call->args));
    }
    if (gl_command(call) == CMD_glShaderSource)
        lower_source(lowerer, call);
    else if (gl_command(call) == CMD_glProgramStringARB || gl_command(call) == CMD_glNamedProgramStringEXT)
        lower_assembly(lowerer, context, call);
    else if (gl_command(call) == CMD_glUseProgram && context->list)
        context->list_program = value_object(call->args);
}
