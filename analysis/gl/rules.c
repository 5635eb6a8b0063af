#include "analysis/gl/rules.h"

#include "analysis/tracking/words.h"

#include <glib.h>

static const char *const STEPS[GL_STEP_COUNT] = {
    [GL_STEP_ATTACH_IMAGE] = "attach_image",
    [GL_STEP_ATTACH_SHADER] = "attach_shader",
    [GL_STEP_BIND] = "bind",
    [GL_STEP_BIND_IMAGE] = "bind_image",
    [GL_STEP_BIND_INDEXED] = "bind_indexed",
    [GL_STEP_BIND_UNKNOWN_TEXTURES] = "bind_unknown_textures",
    [GL_STEP_BLOCK_BINDING] = "block_binding",
    [GL_STEP_CLEAR] = "clear",
    [GL_STEP_COPY] = "copy",
    [GL_STEP_DEFINE] = "define",
    [GL_STEP_DETACH_SHADER] = "detach_shader",
    [GL_STEP_END_LIST] = "end_list",
    [GL_STEP_FLUSH] = "flush",
    [GL_STEP_LINK] = "link",
    [GL_STEP_LOOKUP] = "lookup",
    [GL_STEP_MAKE_CURRENT] = "make_current",
    [GL_STEP_MAP] = "map",
    [GL_STEP_MATRIX] = "matrix",
    [GL_STEP_NEW_LIST] = "new_list",
    [GL_STEP_PIXEL_STORE] = "pixel_store",
    [GL_STEP_POINTER] = "pointer",
    [GL_STEP_RESET_TRANSFER] = "reset_transfer",
    [GL_STEP_SELECTOR] = "selector",
    [GL_STEP_SOURCE] = "source",
    [GL_STEP_UNIFORM] = "uniform",
    [GL_STEP_WRITE] = "write",
    [GL_STEP_WRITE_MAPPED] = "write_mapped",
};

static const char *const SCOPES[] = {
    [GL_SCOPE_UNIT] = "unit", [GL_SCOPE_CLIENT_UNIT] = "client_unit", [GL_SCOPE_MATRIX] = "matrix"};

static GlRules read_rules(const Command *command)
{
    const char *replaces = model_attribute(command, ATTRIBUTE_replaces), *by = model_attribute(command, ATTRIBUTE_by);
    const char *subject = model_attribute(command, ATTRIBUTE_subject);
    return (GlRules){
        .step = (GlStep)words_index(model_attribute(command, ATTRIBUTE_step), STEPS, COUNT_OF(STEPS)),
        .scope = (GlScope)words_index(model_attribute(command, ATTRIBUTE_scope), SCOPES, COUNT_OF(SCOPES)),
        .replaces = g_strcmp0(replaces, "own") == 0 ? command->canonical->name : replaces,
        .by = by ? (unsigned)g_ascii_strtoull(by, NULL, 10) : 0,
        .initially = model_attribute(command, ATTRIBUTE_initially),
        .edits = words_class(&gl_api, model_attribute(command, ATTRIBUTE_edits)),
        .subject = subject ? model_field_named(&command->arguments, subject) : -1,
    };
}

static void *read_all(void *rules)
{
    for (size_t i = 0; i < CMD_COUNT; i++)
        ((GlRules *)rules)[i] = read_rules(&gl_api.commands[i]);
    return NULL;
}

const GlRules *gl_rules_of(const Command *command)
{
    static GlRules rules[CMD_COUNT];
    static GOnce once = G_ONCE_INIT;
    g_once(&once, read_all, rules);
    return &rules[model_index(&gl_api, command)];
}
