#include "analysis/inspector.h"

#include "common/gl_model.h"

#include <string.h>

typedef struct Bindings {
    uint64_t unit;
    GHashTable *objects; /* by binding_key() */
} Bindings;

static bool is_face(uint64_t target)
{
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

/* GL_TEXTURE_BUFFER is a target of both textures and buffers, so the unit of a buffer is 0. */
static void *binding_key(uint64_t unit, uint64_t target)
{
    return GSIZE_TO_POINTER(unit << 16 | (is_face(target) ? GL_TEXTURE_CUBE_MAP : target));
}

static void follow_binding(Bindings *bindings, const Call *call)
{
    const char *name = call->command->canonical->name;
    Value *texture = call_arg(call, "texture"), *target = call_arg(call, "target");
    Value *other = call_arg(call, "buffer") ? call_arg(call, "buffer") : call_arg(call, "renderbuffer");
    if (!strcmp(name, "glActiveTexture"))
        bindings->unit = value_bits(texture);
    else if (!strcmp(name, "reset_transfer_state"))
        bindings->unit = GL_TEXTURE0;
    else if (g_str_has_prefix(name, "glBind") && target && (texture || other))
        g_hash_table_insert(bindings->objects, binding_key(texture ? bindings->unit : 0, value_bits(target)),
                            value_object(texture ? texture : other));
}

/* What the call names, or else what is bound to its target. */
static const Object *subject(const Bindings *bindings, const Call *call, const char *kind)
{
    if (call_arg(call, kind))
        return value_object(call_arg(call, kind));
    uint64_t unit = strcmp(kind, "texture") ? 0 : bindings->unit;
    return g_hash_table_lookup(bindings->objects, binding_key(unit, value_bits(call_arg(call, "target"))));
}

static void note_image(Resource *image, const Call *call)
{
    uint64_t level = value_bits(call_arg(call, "level")), target = value_bits(call_arg(call, "target"));
    uint64_t levels = call_arg(call, "levels") ? value_bits(call_arg(call, "levels")) : level + 1;
    image->levels = MAX(image->levels, levels);
    if (level && image->width)
        return;
    image->format = call_arg(call, "internalformat");
    image->width = value_bits(call_arg(call, "width"));
    image->height = MAX(1, value_bits(call_arg(call, "height")));
    image->layers = is_face(target) || target == GL_TEXTURE_CUBE_MAP ? 6 : MAX(1, value_bits(call_arg(call, "depth")));
    image->samples = MAX(1, value_bits(call_arg(call, "samples")));
}

static void note_window(Resources *resources, const Call *call)
{
    const Object *object = value_object(call_arg(call, "result"));
    if (!object)
        return;
    const Value *info = call_arg(call, "info");
    Resource *window = inspector_resource(resources, object, "window");
    window->width = value_bits(value_member(info, "width"));
    window->height = value_bits(value_member(info, "height"));
    window->samples = MAX(1, value_bits(value_member(info, "samples")));
    window->layers = window->levels = 1;
}

static uint64_t size_in(const Source *source, const Value *size)
{
    g_autoptr(GBytes) bytes = size->kind == VALUE_SIZE ? project_read_asset(source->project, size->asset, NULL) : NULL;
    return bytes ? g_bytes_get_size(bytes) : value_bits(size);
}

static void note_storage(const Source *source, Resources *resources, const Bindings *bindings, const Call *call)
{
    const char *name = call->command->name;
    bool is_image = call_arg(call, "internalformat") && call_arg(call, "width") &&
                    (strstr(name, "Tex") || strstr(name, "Renderbuffer"));
    bool is_buffer = (strstr(name, "BufferData") || strstr(name, "BufferStorage")) && call_arg(call, "size");
    if (!is_image && !is_buffer)
        return;
    const char *kind = is_buffer ? "buffer" : strstr(name, "Renderbuffer") ? "renderbuffer" : "texture";
    const Object *object = subject(bindings, call, kind);
    if (object && is_buffer)
        inspector_resource(resources, object, kind)->bytes = size_in(source, call_arg(call, "size"));
    else if (object)
        note_image(inspector_resource(resources, object, kind), call);
}

static void find_resources(const Source *source, Resources *resources)
{
    g_autoptr(GHashTable) objects = g_hash_table_new(NULL, NULL);
    Bindings bindings = {.unit = GL_TEXTURE0, .objects = objects};
    for (Part part = PART_SETUP; part <= PART_FRAME; part++)
        for (guint i = 0; i < source->parts[part]->len; i++) {
            const Call *call = g_array_index(source->parts[part], Statement, i).call;
            if (!call)
                continue;
            follow_binding(&bindings, call);
            note_storage(source, resources, &bindings, call);
            if (call->command == &gl_api.commands[CMD_create_window])
                note_window(resources, call);
        }
}

/* Calls that come in pairs. The first of `whole` pairs takes all up to the second with it. */
static const struct {
    const char *opens, *closes;
    bool whole;
} PAIRS[] = {
    {"glNewList", "glEndList", true},
    {"glBegin", "glEnd", true},
    {"glPushMatrix", "glPopMatrix", false},
    {"glPushAttrib", "glPopAttrib", false},
    {"glPushClientAttrib", "glPopClientAttrib", false},
    {"glPushName", "glPopName", false},
    {"glPushDebugGroup", "glPopDebugGroup", false},
    {"glBeginQuery", "glEndQuery", false},
    {"glBeginQueryIndexed", "glEndQueryIndexed", false},
    {"glBeginConditionalRender", "glEndConditionalRender", false},
    {"glBeginTransformFeedback", "glEndTransformFeedback", false},
};

static void pair_up(const Source *source, Part part, Advice *advice, size_t pair)
{
    const Command *opens = model_command(&gl_api, PAIRS[pair].opens),
                  *closes = model_command(&gl_api, PAIRS[pair].closes);
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t i = 0; i < source->parts[part]->len; i++) {
        const Call *call = inspector_statement(source, part, i)->call;
        const Command *command = call ? call->command->canonical : NULL;
        if (open->len && advice[i].leader == i && (PAIRS[pair].whole || command == closes))
            advice[i].leader = g_array_index(open, uint32_t, open->len - 1);
        if (command == opens && advice[i].leader == i)
            g_array_append_val(open, i);
        else if (command == closes && open->len)
            g_array_set_size(open, open->len - 1);
    }
}

static void find_blob(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *found)
{
    *(bool *)found |= value->kind == VALUE_DATA && value->asset->kind == ASSET_BLOB;
}

static void find_made(Value *value, G_GNUC_UNUSED const Field *field, unsigned flags, void *found)
{
    *(bool *)found |= value->kind == VALUE_OBJECT && flags & (FIELD_OUTPUT | FIELD_RESULT | FIELD_DESTROYS);
}

/* OpenGL has a default for all state, and ignores a call that has lost its meaning, so most calls can be tried
 * without. An object's own function keeps what builds the object, which would only be tried in vain. */
static bool is_optional(Call *call, const Object *owner)
{
    bool makes = false, carries = false;
    call_visit(call, find_made, &makes);
    call_visit(call, find_blob, &carries);
    const char *name = call->command->name;
    if (makes || call->command->traits & TRAIT_pseudo)
        return !makes && (carries || !strcmp(name, "write_mapped"));
    if (!owner || owner->object_class == &gl_api.classes[CLASS_context])
        return true;
    return g_str_has_prefix(name, "glUniform") || g_str_has_prefix(name, "glProgramUniform") ||
           !strcmp(name, "glObjectLabel") || (carries && strstr(name, "Sub"));
}

static void advise(const Source *source, Part part, Advice *advice)
{
    for (size_t pair = 0; pair < COUNT_OF(PAIRS); pair++)
        pair_up(source, part, advice, pair);
    for (uint32_t i = 0; i < source->parts[part]->len; i++) {
        const Statement *statement = inspector_statement(source, part, i);
        advice[i].optional = !advice[i].gone && statement->call && advice[i].leader == i &&
                             is_optional(statement->call, advice[i].owner);
        if (statement->event)
            advice[advice[i].leader].optional = false;
    }
}

const Inspector gl_inspector = {
    .advise = advise,
    .find_resources = find_resources,
};
