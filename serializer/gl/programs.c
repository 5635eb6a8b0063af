#include "serializer/gl/programs.h"

#include "serializer/gl/bindings.h"
#include "serializer/glsl.h"
#include "serializer/object_table.h"

static const struct {
    GLenum type;
    const char *ending;
} STAGES[] = {
    {GL_VERTEX_SHADER, "vert"},          {GL_FRAGMENT_SHADER, "frag"},          {GL_GEOMETRY_SHADER, "geom"},
    {GL_TESS_CONTROL_SHADER, "tesc"},    {GL_TESS_EVALUATION_SHADER, "tese"},   {GL_COMPUTE_SHADER, "comp"},
    {GL_VERTEX_PROGRAM_ARB, "vert.asm"}, {GL_FRAGMENT_PROGRAM_ARB, "frag.asm"},
};

/* A shader or a program. */
typedef struct ProgramParts {
    const char *stage;   /* a shader's, as a file ending */
    const Asset *text;   /* a shader's latest; null for SPIR-V */
    GHashTable *members; /* a program's, by member_key() */
    GHashTable *shaders; /* all that have been attached to a program */
} ProgramParts;

struct CapturePrograms {
    GHashTable *by_name; /* the latest shader or program of each scope and name, which outlives its deletion */
    ObjectTable parts;
};

struct ContextPrograms {
    bool compiling;       /* a display list */
    Object *list_program; /* the one that the list has chosen so far */
};

void programs_init(GlLowering *gl)
{
    gl->programs = ARENA_NEW(&gl->capture->arena, struct CapturePrograms, 1);
    gl->programs->by_name = capture_new_table(gl->capture);
    gl->programs->parts = OBJECT_TABLE(gl->capture, ProgramParts);
}

void programs_init_context(GlLowering *gl, LoweredContext *context)
{
    context->programs = ARENA_NEW(&gl->capture->arena, struct ContextPrograms, 1);
}

void programs_set_compiling(LoweredContext *context, bool compiling)
{
    *context->programs = (struct ContextPrograms){.compiling = compiling};
}

static ProgramParts *parts_of(const GlLowering *gl, const Object *object)
{
    return object_table_at(&gl->programs->parts, object);
}

static GHashTable *members_of(const GlLowering *gl, const Object *program)
{
    ProgramParts *parts = parts_of(gl, program);
    if (!parts->members)
        parts->members = capture_new_table(gl->capture);
    return parts->members;
}

static GHashTable *shaders_of(const GlLowering *gl, const Object *program)
{
    ProgramParts *parts = parts_of(gl, program);
    if (!parts->shaders)
        parts->shaders = capture_new_table(gl->capture);
    return parts->shaders;
}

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

Object *programs_find(const GlLowering *gl, Scopes scopes, uint64_t name)
{
    return g_hash_table_lookup(gl->programs->by_name, key_of(scopes.shared, name));
}

/* Each class has its own numbers, and so has each stage for its subroutines. */
static void *member_key(const Call *call, const Value *number)
{
    const ObjectClass *object_class = number->type->object_class;
    uint64_t stage = object_class == CLASS(subroutine) ? value_bits(call_arg(call, FIELD_shadertype)) : 0;
    return key_of((uint32_t)(stage << 8 | (uint64_t)(object_class - gl_api.classes)), number->bits);
}

static bool define_member(GlLowering *gl, Object *program, const Call *call, Value *result)
{
    const Value *name = &call->args[call->command->parameter_count - 1];
    if (!program || (GLint)result->bits == -1 || name->kind != VALUE_STRING)
        return false;
    GHashTable *members = members_of(gl, program);
    Object *member = g_hash_table_lookup(members, member_key(call, result));
    if (!member || !g_str_equal(member->label, name->text)) {
        member = identity_invent(gl->capture, result->type->object_class, program, name->text);
        member->name = result->bits;
        g_hash_table_insert(members, member_key(call, result), member);
    }
    value_set_object(result, member);
    return true;
}

static void use_member(GlLowering *gl, Object *program, const Call *call, Value *value)
{
    for (uint32_t i = 0; value->kind == VALUE_LIST && i < value->count; i++)
        use_member(gl, program, call, &value->items[i]);
    Object *member =
        value->kind == VALUE_NUMBER ? g_hash_table_lookup(members_of(gl, program), member_key(call, value)) : NULL;
    if (member)
        value_set_object(value, member);
}

bool programs_is_member(const ObjectClass *object_class)
{
    return object_class == CLASS(location) || object_class == CLASS(uniform_block) ||
           object_class == CLASS(storage_block) || object_class == CLASS(subroutine);
}

bool programs_may_place_attributes(const GlLowering *gl, const Object *program)
{
    GHashTableIter iterator;
    void *shader;
    for (g_hash_table_iter_init(&iterator, shaders_of(gl, program));
         g_hash_table_iter_next(&iterator, &shader, NULL);) {
        const ProgramParts *parts = parts_of(gl, shader);
        if (g_strcmp0(parts->stage, STAGES[0].ending) == 0 &&
            (!parts->text || memmem(parts->text->bytes, parts->text->size, "location", strlen("location"))))
            return true;
    }
    return false;
}

static bool has_standard_layout(const GlLowering *gl, const LoweredContext *context, const Call *layout)
{
    const Value *name = call_arg(layout, FIELD_name);
    const Object *program = programs_find(gl, context->scopes, value_bits(call_arg(layout, FIELD_program)));
    g_autofree char *block =
        name->kind == VALUE_STRING ? g_strndup(name->text, strcspn(name->text, "[")) : g_strdup("");
    unsigned found = 0;
    GHashTableIter iterator;
    void *shader;
    for (g_hash_table_iter_init(&iterator, shaders_of(gl, program));
         g_hash_table_iter_next(&iterator, &shader, NULL);) {
        const Asset *text = parts_of(gl, shader)->text;
        found |= text ? glsl_find_layouts((const char *)text->bytes, text->size, block) : GLSL_STANDARD_LAYOUT;
    }
    return found == GLSL_STANDARD_LAYOUT;
}

bool programs_resolve(GlLowering *gl, LoweredContext *context, Call *call)
{
    if (command_of(call) == CMD_block_layout)
        return !has_standard_layout(gl, context, call);
    const Type *arguments = &call->command->arguments;
    for (uint32_t i = 0; i < arguments->field_count; i++) {
        if (!programs_is_member(arguments->fields[i].type->object_class))
            continue;
        bool named = arguments->fields[0].type->object_class == CLASS(program);
        Object *program =
            named ? programs_find(gl, context->scopes, value_bits(call->args)) : bindings_program(gl, context);
        if (!named && context->programs->list_program)
            program = context->programs->list_program;
        if (arguments->fields[i].flags & ROLE_RESULT)
            return define_member(gl, program, call, &call->args[i]);
        if (program)
            use_member(gl, program, call, &call->args[i]);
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

static void lower_source(GlLowering *gl, Call *call)
{
    Object *shader = value_object(call->args);
    const char *stage = shader ? parts_of(gl, shader)->stage : NULL;
    lower_strings(gl->capture, &call->args[2], call->owner ? call->owner : shader, stage ? stage : "glsl");
    const Value *text = value_length(&call->args[2]) ? call->args[2].items : NULL;
    parts_of(gl, shader)->text = text && text->kind == VALUE_DATA ? text->asset : NULL;
    call->args[3] = (Value){.kind = VALUE_NULL, .type = call->args[3].type};
}

static void lower_assembly(GlLowering *gl, const LoweredContext *context, Call *call)
{
    Value *text = call_arg(call, FIELD_string), *length = call_arg(call, FIELD_len);
    if (text->kind != VALUE_DATA && text->kind != VALUE_STRING)
        return;
    *text =
        shader_text(gl->capture, text, bindings_subject(gl, context, call), ending_of(call_arg(call, FIELD_target)));
    *length = (Value){.kind = VALUE_SIZE, .type = length->type, .asset = text->asset};
}

void programs_lower(GlLowering *gl, LoweredContext *context, Call *call)
{
    const Command *command = call->command;
    Object *made = command->arguments.field_count > command->parameter_count
                       ? value_object(&call->args[command->parameter_count])
                       : NULL;
    if (made && (made->object_class == CLASS(shader) || made->object_class == CLASS(program))) {
        g_hash_table_insert(gl->programs->by_name, key_of(context->scopes.shared, made->name), made);
        parts_of(gl, made)->stage = command->parameter_count ? ending_of(call->args) : NULL;
        if (call_arg(call, FIELD_strings))
            lower_strings(gl->capture, call_arg(call, FIELD_strings), made, ending_of(call->args));
    }
    if (command_of(call) == CMD_glShaderSource)
        lower_source(gl, call);
    else if (command_of(call) == CANONICAL_glProgramStringARB || command_of(call) == CANONICAL_glNamedProgramStringEXT)
        lower_assembly(gl, context, call);
    else if (command_of(call) == CMD_glAttachShader && value_object(&call->args[1]))
        g_hash_table_add(shaders_of(gl, value_object(call->args)), value_object(&call->args[1]));
    else if (command_of(call) == CMD_glUseProgram && context->programs->compiling)
        context->programs->list_program = value_object(call->args);
}
