#include "serializer/gl/command.h"

static const char *const TRACKS_WORDS[TRACKS_COUNT] = {
    [TRACKS_ACTIVE_PROGRAM] = VALUE_tracks_active_program,
    [TRACKS_ACTIVE_TEXTURE] = VALUE_tracks_active_texture,
    [TRACKS_ATTACH] = VALUE_tracks_attach,
    [TRACKS_BIND] = VALUE_tracks_bind,
    [TRACKS_BUFFER] = VALUE_tracks_buffer,
    [TRACKS_CLIENT_ACTIVE_TEXTURE] = VALUE_tracks_client_active_texture,
    [TRACKS_CREATED_TEXTURE] = VALUE_tracks_created_texture,
    [TRACKS_EGL_IMAGE] = VALUE_tracks_egl_image,
    [TRACKS_ELEMENT_BUFFER] = VALUE_tracks_element_buffer,
    [TRACKS_FRAMEBUFFER] = VALUE_tracks_framebuffer,
    [TRACKS_LIMITS] = VALUE_tracks_limits,
    [TRACKS_LIST_BASE] = VALUE_tracks_list_base,
    [TRACKS_MAP] = VALUE_tracks_map,
    [TRACKS_MATRIX_MODE] = VALUE_tracks_matrix_mode,
    [TRACKS_POP] = VALUE_tracks_pop,
    [TRACKS_POP_CLIENT] = VALUE_tracks_pop_client,
    [TRACKS_PUSH] = VALUE_tracks_push,
    [TRACKS_PUSH_CLIENT] = VALUE_tracks_push_client,
    [TRACKS_STORAGE] = VALUE_tracks_storage,
    [TRACKS_TEXTURE] = VALUE_tracks_texture,
    [TRACKS_TEXTURES] = VALUE_tracks_textures,
    [TRACKS_WRITABLE] = VALUE_tracks_writable,
    [TRACKS_WRITE_MAPPED] = VALUE_tracks_write_mapped,
};

static int parameter_of_class(const Command *command, const ObjectClass *object_class)
{
    for (uint32_t i = 0; i < command->parameter_count; i++)
        if (command->arguments.fields[i].type->object_class == object_class)
            return (int)i;
    return -1;
}

/* The first of the names in "a,b" that the command has. */
static int parameter_named(const Command *command, const char *names)
{
    g_auto(GStrv) list = g_strsplit(names ? names : "", ",", 0);
    for (char **name = list; *name; name++)
        if (model_field_named(&command->arguments, *name) >= 0)
            return model_field_named(&command->arguments, *name);
    return -1;
}

static void read_edits(CommandRules *rules, const Command *command)
{
    const char *edits = model_attribute(command, ATTRIBUTE_edits), *effect = model_attribute(command, ATTRIBUTE_effect);
    for (uint32_t i = 0; edits && i < gl_api.class_count; i++)
        if (g_str_equal(gl_api.classes[i].name, edits))
            rules->edits = &gl_api.classes[i];
    if (!rules->edits)
        return;
    g_assert(g_strv_contains((const char *[]){VALUE_effect_remake, VALUE_effect_state, VALUE_effect_contents, NULL},
                             effect));
    rules->effect = g_str_equal(effect, VALUE_effect_remake)  ? EFFECT_REMAKE
                    : g_str_equal(effect, VALUE_effect_state) ? EFFECT_STATE
                                                              : EFFECT_CONTENTS;
    rules->subject = parameter_named(command, model_attribute(command, ATTRIBUTE_subject));
    if (rules->subject < 0)
        rules->subject = parameter_of_class(command, rules->edits);
    if (rules->subject < 0)
        rules->subject = model_field(&command->arguments, FIELD_target);
}

static Tracks read_tracks(const char *word)
{
    Tracks tracks = TRACKS_NOTHING;
    while (tracks < TRACKS_COUNT && g_strcmp0(TRACKS_WORDS[tracks], word) != 0)
        tracks++;
    g_assert(tracks < TRACKS_COUNT);
    return tracks;
}

static void read_rules(CommandRules *rules, const Command *command)
{
    const char *family = model_attribute(command, ATTRIBUTE_state), *fills = model_attribute(command, ATTRIBUTE_fills);
    *rules = (CommandRules){
        .key = parameter_named(command, model_attribute(command, ATTRIBUTE_key)),
        .first_unit = g_strcmp0(model_attribute(command, ATTRIBUTE_key), "GL_TEXTURE0") == 0,
        .slot = parameter_named(command, model_attribute(command, ATTRIBUTE_slot)),
        .also = g_quark_from_static_string(model_attribute(command, ATTRIBUTE_also)),
        .family = g_quark_from_static_string(family ? family : command->canonical->name),
        .tracks = read_tracks(model_attribute(command, ATTRIBUTE_tracks)),
    };
    g_assert(!fills || g_str_equal(fills, VALUE_fills_pack) || g_str_equal(fills, VALUE_fills_query));
    if (fills)
        rules->fills = g_str_equal(fills, VALUE_fills_pack) ? GL_PIXEL_PACK_BUFFER : GL_QUERY_BUFFER;
    read_edits(rules, command);
}

const CommandRules *command_rules(const Command *command)
{
    static CommandRules all[CMD_COUNT];
    static gsize is_read[CMD_COUNT];
    uint32_t index = model_index(&gl_api, command);
    if (g_once_init_enter(&is_read[index])) {
        read_rules(&all[index], command);
        g_once_init_leave(&is_read[index], true);
    }
    return &all[index];
}
