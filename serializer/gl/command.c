#include "serializer/gl/command.h"

static const char *const TRACKS_WORDS[TRACKS_COUNT] = {
    [TRACKS_ACTIVE_PROGRAM] = "active_program",
    [TRACKS_ACTIVE_TEXTURE] = "active_texture",
    [TRACKS_ATTACH] = "attach",
    [TRACKS_BIND] = "bind",
    [TRACKS_BUFFER] = "buffer",
    [TRACKS_CREATED_TEXTURE] = "created_texture",
    [TRACKS_ELEMENT_BUFFER] = "element_buffer",
    [TRACKS_FRAMEBUFFER] = "framebuffer",
    [TRACKS_LIMITS] = "limits",
    [TRACKS_LIST_BASE] = "list_base",
    [TRACKS_MAP] = "map",
    [TRACKS_MATRIX_MODE] = "matrix_mode",
    [TRACKS_POP] = "pop",
    [TRACKS_POP_CLIENT] = "pop_client",
    [TRACKS_PUSH] = "push",
    [TRACKS_PUSH_CLIENT] = "push_client",
    [TRACKS_STORAGE] = "storage",
    [TRACKS_TEXTURE] = "texture",
    [TRACKS_TEXTURES] = "textures",
    [TRACKS_WRITABLE] = "writable",
    [TRACKS_WRITE_MAPPED] = "write_mapped",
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
    rules->effect = g_str_equal(effect, "remake")  ? EFFECT_REMAKE
                    : g_str_equal(effect, "state") ? EFFECT_STATE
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
    if (fills)
        rules->fills = g_str_equal(fills, "pack") ? GL_PIXEL_PACK_BUFFER : GL_QUERY_BUFFER;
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
