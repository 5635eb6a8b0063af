#include "analysis/gl/inspector.h"

#include "common/model/gl_model.h"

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
    Value *texture = call_arg(call, FIELD_texture), *target = call_arg(call, FIELD_target);
    Value *other = call_arg(call, FIELD_buffer) ? call_arg(call, FIELD_buffer) : call_arg(call, FIELD_renderbuffer);
    if (!strcmp(name, "glActiveTexture"))
        bindings->unit = value_bits(texture);
    else if (!strcmp(name, "reset_transfer_state"))
        bindings->unit = GL_TEXTURE0;
    else if (g_str_has_prefix(name, "glBind") && target && (texture || other))
        g_hash_table_insert(bindings->objects, binding_key(texture ? bindings->unit : 0, value_bits(target)),
                            value_object(texture ? texture : other));
}

/* What the call names, or else what is bound to its target. */
static const Object *subject(const Bindings *bindings, const Call *call, FieldId kind)
{
    if (call_arg(call, kind))
        return value_object(call_arg(call, kind));
    uint64_t unit = kind != FIELD_texture ? 0 : bindings->unit;
    return g_hash_table_lookup(bindings->objects, binding_key(unit, value_bits(call_arg(call, FIELD_target))));
}

static void note_image(Resource *image, const Call *call)
{
    uint64_t level = value_bits(call_arg(call, FIELD_level)), target = value_bits(call_arg(call, FIELD_target));
    uint64_t levels = call_arg(call, FIELD_levels) ? value_bits(call_arg(call, FIELD_levels)) : level + 1;
    image->levels = MAX(image->levels, levels);
    if (level && image->width)
        return;
    image->format = call_arg(call, FIELD_internalformat);
    image->width = value_bits(call_arg(call, FIELD_width));
    image->height = MAX(1, value_bits(call_arg(call, FIELD_height)));
    image->layers =
        is_face(target) || target == GL_TEXTURE_CUBE_MAP ? 6 : MAX(1, value_bits(call_arg(call, FIELD_depth)));
    image->samples = MAX(1, value_bits(call_arg(call, FIELD_samples)));
}

static void note_window(Resources *resources, const Call *call)
{
    const Object *object = value_object(call_arg(call, FIELD_result));
    if (!object)
        return;
    const Value *info = call_arg(call, FIELD_info);
    Resource *window = inspector_resource(resources, object, "window");
    window->width = value_bits(value_member(info, FIELD_width));
    window->height = value_bits(value_member(info, FIELD_height));
    window->samples = MAX(1, value_bits(value_member(info, FIELD_samples)));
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
    bool is_image = call_arg(call, FIELD_internalformat) && call_arg(call, FIELD_width) &&
                    (strstr(name, "Tex") || strstr(name, "Renderbuffer"));
    bool is_buffer = (strstr(name, "BufferData") || strstr(name, "BufferStorage")) && call_arg(call, FIELD_size);
    if (!is_image && !is_buffer)
        return;
    FieldId kind = is_buffer ? FIELD_buffer : strstr(name, "Renderbuffer") ? FIELD_renderbuffer : FIELD_texture;
    const Object *object = subject(bindings, call, kind);
    const char *word = is_buffer ? "buffer" : kind == FIELD_renderbuffer ? "renderbuffer" : "texture";
    if (object && is_buffer)
        inspector_resource(resources, object, word)->bytes = size_in(source, call_arg(call, FIELD_size));
    else if (object)
        note_image(inspector_resource(resources, object, word), call);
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

const Inspector gl_inspector = {
    .advise = gl_advise,
    .checks_for = gl_checks_for,
    .find_resources = find_resources,
};
