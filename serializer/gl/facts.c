#include "serializer/gl/lowering.h"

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

static void read_edits(Facts *facts, const Command *command)
{
    const char *edits = model_attribute(command, ATTRIBUTE_edits), *effect = model_attribute(command, ATTRIBUTE_effect);
    for (uint32_t i = 0; edits && i < gl_api.class_count; i++)
        if (g_str_equal(gl_api.classes[i].name, edits))
            facts->edits = &gl_api.classes[i];
    if (!facts->edits)
        return;
    facts->effect = g_str_equal(effect, "remake")  ? EFFECT_REMAKE
                    : g_str_equal(effect, "state") ? EFFECT_STATE
                                                   : EFFECT_CONTENTS;
    facts->subject = parameter_named(command, model_attribute(command, ATTRIBUTE_subject));
    if (facts->subject < 0)
        facts->subject = parameter_of_class(command, facts->edits);
    if (facts->subject < 0)
        facts->subject = parameter_named(command, "target");
}

const Facts *gl_facts(Lowerer *lowerer, const Command *command)
{
    Facts *facts = &lowerer->facts[model_index(&gl_api, command)];
    if (facts->known)
        return facts;
    const char *family = model_attribute(command, ATTRIBUTE_state), *fills = model_attribute(command, ATTRIBUTE_fills);
    *facts = (Facts){
        .known = true,
        .key = parameter_named(command, model_attribute(command, ATTRIBUTE_key)),
        .first_unit = g_strcmp0(model_attribute(command, ATTRIBUTE_key), "GL_TEXTURE0") == 0,
        .slot = parameter_named(command, model_attribute(command, ATTRIBUTE_slot)),
        .also = g_quark_from_static_string(model_attribute(command, ATTRIBUTE_also)),
        .family = g_quark_from_static_string(family ? family : command->canonical->name),
        .track = bindings_tracker(model_attribute(command, ATTRIBUTE_tracks)),
    };
    if (fills)
        facts->fills = g_str_equal(fills, "pack") ? GL_PIXEL_PACK_BUFFER : GL_QUERY_BUFFER;
    read_edits(facts, command);
    return facts;
}
