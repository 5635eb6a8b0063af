#include "serializer/gl/reads/resources.h"

#include "serializer/gl/bindings.h"
#include "serializer/gl/programs.h"
#include "serializer/object_table.h"

enum { ASSEMBLY_UNITS = 32 };

struct CaptureResources {
    ObjectTable programs;
    ProgramResources default_assembly;
};

void resources_init(GlLowering *gl)
{
    gl->resources = ARENA_NEW(&gl->capture->arena, struct CaptureResources, 1);
    gl->resources->programs = OBJECT_TABLE(gl->capture, ProgramResources);
}

static ProgramResources *find(const GlLowering *gl, const Object *program)
{
    return program ? object_table_at(&gl->resources->programs, program) : &gl->resources->default_assembly;
}

const ProgramResources *resources_of(const GlLowering *gl, const Object *program)
{
    return find(gl, program);
}

static uint64_t number(const Call *call, FieldId name)
{
    return value_bits(call_arg(call, name));
}

static void append(Capture *capture, GPtrArray **list, void *item)
{
    if (!*list)
        *list = capture_new_array(capture);
    g_ptr_array_add(*list, item);
}

bool resources_lower(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    if (command_of(call) != CMD_program_reads && command_of(call) != CMD_program_reads_no_more)
        return false;
    const Object *program = programs_find(gl, context->scopes, number(call, FIELD_program));
    ProgramResources *resources = program ? find(gl, program) : NULL;
    if (resources && command_of(call) == CMD_program_reads) {
        ProgramResource *resource = ARENA_NEW(&gl->capture->arena, ProgramResource, 1);
        *resource = (ProgramResource){(GLenum)number(call, FIELD_target), (GLint)number(call, FIELD_index),
                                      (GLint)number(call, FIELD_later_elements), (GLuint)number(call, FIELD_point)};
        append(gl->capture, &resources->list, resource);
    } else if (resources) {
        resources->is_known = true;
        resources->has_fragment_shader = number(call, FIELD_has_fragment_shader);
        resources->attributes = (uint32_t)number(call, FIELD_attributes);
    }
    return true;
}

static bool is_block(GLenum target)
{
    return target == GL_UNIFORM_BUFFER || target == GL_SHADER_STORAGE_BUFFER || target == GL_ATOMIC_COUNTER_BUFFER;
}

bool resources_is_sampler(const ProgramResource *resource)
{
    return !is_block(resource->target) && resource->target != GL_IMAGE_BINDING_NAME;
}

/* Where in the list it is, or -1. A `target` of 0 finds a sampler or an image. */
static int position_of(const ProgramResources *resources, GLenum target, const Value *index)
{
    GLint wanted = (GLint)(value_object(index) ? index->object->name : value_bits(index));
    for (unsigned i = 0; resources->list && i < resources->list->len; i++) {
        const ProgramResource *resource = resources->list->pdata[i];
        if (resource->index == wanted && (target ? resource->target == target : !is_block(resource->target)))
            return (int)i;
    }
    return -1;
}

/* A call that may be in error leaves it unknown which unit the sampler has. */
static void set_units(const LoweredContext *context, ProgramResources *resources, const Call *call)
{
    int first = position_of(resources, 0, call_arg(call, FIELD_location));
    if (first < 0)
        return;
    const Value *values = command_last_argument(call);
    const ProgramResource *resource = resources->list->pdata[first];
    uint32_t count = values->kind == VALUE_LIST ? values->count : 1;
    resources->is_known &= (call->command->traits & TRAIT_may_set_sampler) &&
                           (values->kind == VALUE_LIST || values->kind == VALUE_NUMBER) &&
                           (count <= 1 || resource->later_elements > 0);
    for (uint32_t i = 0; i < count && (GLint)i <= resource->later_elements && first + i < resources->list->len; i++) {
        uint64_t unit = value_bits(values->kind == VALUE_LIST ? &values->items[i] : values);
        resources->is_known &= unit < bindings_unit_count(context);
        ((ProgramResource *)resources->list->pdata[first + i])->point = (GLuint)unit;
    }
}

static void set_block(ProgramResources *resources, GLenum target, const Call *call)
{
    int position = position_of(resources, target, &call->args[1]);
    if (position >= 0)
        ((ProgramResource *)resources->list->pdata[position])->point = (GLuint)value_bits(&call->args[2]);
}

/* The text names a unit as `texture[N]`, and unit 0 as `texture`. A comment that does so only keeps one more. */
static uint32_t units_named(const Asset *asset)
{
    static const char KEYWORD[] = "texture";
    uint32_t units = 0;
    g_autofree char *text = g_strndup((const char *)asset->bytes, asset->size);
    for (char *at = text; at && (at = strstr(at, KEYWORD));) {
        at += strlen(KEYWORD);
        at += strspn(at, " \t\r\n");
        uint64_t unit = *at == '[' ? g_ascii_strtoull(at + 1, &at, 10) : 0;
        at += strspn(at, " \t\r\n");
        /* A comment may lie before the number, and NVIDIA's languages have ranges of units. */
        units |= unit >= ASSEMBLY_UNITS || *at == '#' || *at == '.' ? UINT32_MAX : UINT32_C(1) << unit;
    }
    return units;
}

/* The set-up's uniforms and bindings are those that the hook has listed. */
void resources_follow(GlLowering *gl, const LoweredContext *context, const Call *call)
{
    const ObjectClass *edits = command_rules(call->command)->edits;
    if (edits != CLASS(program) && edits != CLASS(program_pipeline) && edits != CLASS(assembly_program))
        return;
    const Object *subject = bindings_subject(gl, context, call);
    if (!subject && edits != CLASS(assembly_program))
        return;
    ProgramResources *resources = find(gl, subject);
    const Value *text = call_arg(call, FIELD_string);
    unsigned command = command_of(call);
    if (edits == CLASS(program_pipeline)) {
        Object *program = value_object(call_arg(call, FIELD_program));
        if (program && !(resources->programs && g_ptr_array_find(resources->programs, program, NULL)))
            append(gl->capture, &resources->programs, program);
    } else if (text) {
        resources->units |= text->kind == VALUE_DATA ? units_named(text->asset) : UINT32_MAX;
    } else if (command == CMD_glLinkProgram) {
        *resources = (ProgramResources){0};
    } else if (gl->in_frame && call_arg(call, FIELD_location)) {
        set_units(context, resources, call);
    } else if (gl->in_frame && (command == CMD_glUniformBlockBinding || command == CMD_glShaderStorageBlockBinding)) {
        set_block(resources, command == CMD_glUniformBlockBinding ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER, call);
    }
}
