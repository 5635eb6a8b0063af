#include "serializer/gl/requirements.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct ContextNeeds {
    const LoweredContext *context;
    unsigned had;       /* the program's version, which may be higher than it asked for */
    unsigned version;   /* the highest that has no extension to stand in for it */
    GPtrArray *choices; /* each a list of versions and extensions, any of which will do */
    GStrv listed;       /* the extensions that the program's context had */
    bool seen[CMD_COUNT];
} ContextNeeds;

static const char *version_prefix(const LoweredContext *context)
{
    return context->profile != PROFILE_ES ? "GL_VERSION_"
           : context->version < 20        ? "GL_VERSION_ES_CM_"
                                          : "GL_ES_VERSION_";
}

/* What any context of this profile has. */
static unsigned least_version(const LoweredContext *context)
{
    return context->profile == PROFILE_CORE ? 31 : context->profile == PROFILE_ES ? 20 : 21;
}

static unsigned version_in(const LoweredContext *context, const char *provider)
{
    const char *digits =
        g_str_has_prefix(provider, version_prefix(context)) ? provider + strlen(version_prefix(context)) : "";
    return g_ascii_isdigit(*digits) ? (unsigned)(digits[0] - '0') * 10 + (unsigned)(digits[2] - '0') : 0;
}

/* Frees or keeps the text. */
static void need_one_of(ContextNeeds *needs, char *choice)
{
    if (*choice && !g_ptr_array_find_with_equal_func(needs->choices, choice, g_str_equal, NULL))
        g_ptr_array_add(needs->choices, choice);
    else
        g_free(choice);
}

/* libepoxy falls back on a command's aliases, so their providers count too. */
static void need_command(ContextNeeds *needs, const Command *command)
{
    g_autoptr(GString) extensions = g_string_new(NULL);
    unsigned version = 0;
    for (const Command *alias = gl_api.commands; alias < gl_api.commands + CMD_COUNT; alias++) {
        g_auto(GStrv) providers =
            alias->canonical == command->canonical ? g_strsplit(alias->provided_by, " ", 0) : NULL;
        for (char **provider = providers; provider && *provider; provider++) {
            unsigned provided = version_in(needs->context, *provider);
            version = provided && (!version || provided < version) ? provided : version;
            g_autofree char *word = g_strconcat(" ", *provider, NULL);
            if (!strstr(*provider, "_VERSION_") && !g_str_has_suffix(extensions->str, word))
                g_string_append(extensions, word);
        }
    }
    if (version && (version <= least_version(needs->context) || !extensions->len)) {
        needs->version = MAX(needs->version, MIN(version, needs->had));
        return;
    }
    char *choice = version ? g_strdup_printf("%s%u_%u%s", version_prefix(needs->context), version / 10, version % 10,
                                             extensions->str)
                           : g_strdup(extensions->str + (extensions->len > 0));
    need_one_of(needs, choice);
}

/* Only those that the program's driver listed, lest the replay refuse the very driver that it was captured on. What
 * follows an #if may be meant for others, so the search stops at the first. */
static void need_shader_extensions(ContextNeeds *needs, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(strstr(text, "require") ? text : "", "\n", 0);
    for (char **line = lines; *line; line++) {
        char name[128], behaviour[16];
        if (sscanf(*line, " # %2s", name) == 1 && g_str_equal(name, "if"))
            return;
        if (sscanf(*line, " # extension %127[A-Za-z0-9_] : %15[a-z]", name, behaviour) == 2 &&
            g_str_equal(behaviour, "require") && g_strv_contains((const char *const *)needs->listed, name))
            need_one_of(needs, g_strdup(name));
    }
}

static void need_shader(Value *value, G_GNUC_UNUSED const Field *field, G_GNUC_UNUSED unsigned flags, void *user)
{
    static const unsigned EARLY_VERSIONS[] = {20, 21, 30, 31, 32}; /* of GLSL 1.10 to 1.50 */
    ContextNeeds *needs = user;
    if (value->kind != VALUE_DATA || value->asset->kind != ASSET_SHADER)
        return;
    g_autofree char *text = g_strndup((const char *)value->asset->bytes, value->asset->size);
    need_shader_extensions(needs, text);
    char *directive = strstr(text, "#version "), *rest = NULL;
    unsigned version = directive ? (unsigned)strtoul(directive + strlen("#version "), &rest, 10) / 10 : 0;
    if (version >= 11 && version <= 15)
        version = EARLY_VERSIONS[version - 11];
    bool for_es = rest && g_str_has_prefix(rest, " es");
    if (version <= needs->had && for_es == (needs->context->profile == PROFILE_ES))
        needs->version = MAX(needs->version, version);
}

static void add_requirement(Capture *capture, const LoweredContext *context, const char *text, unsigned *at)
{
    Call *call = capture_new_call(capture, CMD_require, NULL);
    call->tag = (CallTag){.context = context->number, .phase = PHASE_CREATE};
    call->args[0] = value_new_string(&capture->arena, text);
    g_ptr_array_insert(capture->calls, (int)(*at)++, call);
}

/* The note is GL_VERSION of one of the contexts, so it serves only for those of its kind. */
static unsigned version_had(const Capture *capture, const LoweredContext *context)
{
    EACH (TextPair, note, capture->notes) {
        const char *digits = note->value + strcspn(note->value, "0123456789");
        bool alike = g_str_has_prefix(note->value, "OpenGL ES ")
                         ? context->profile == PROFILE_ES && context->version >= 20
                         : context->profile != PROFILE_ES && digits == note->value;
        if (g_str_equal(note->key, "version") && alike && *digits && digits[1] == '.' && g_ascii_isdigit(digits[2]))
            return MAX(context->version, (unsigned)(digits[0] - '0') * 10 + (unsigned)(digits[2] - '0'));
    }
    return context->version;
}

/* The note is for this file alone, and too long for a manifest. */
static GStrv extract_extensions(Capture *capture, const LoweredContext *context)
{
    g_autofree char *key = g_strdup_printf("extensions %u", context->number);
    EACH (TextPair, note, capture->notes)
        if (g_str_equal(note->key, key) && g_ptr_array_remove(capture->notes, note))
            return g_strsplit(note->value, " ", 0);
    return g_new0(char *, 1);
}

static void require_for(Capture *capture, const LoweredContext *context, unsigned *at)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) listed = extract_extensions(capture, context);
    ContextNeeds needs = {.context = context,
                          .version = least_version(context),
                          .had = version_had(capture, context),
                          .choices = choices,
                          .listed = listed};
    EACH (Call, call, capture->calls) {
        if (call->tag.context != context->number || call->disabled || (call->command->traits & TRAIT_pseudo))
            continue;
        if (!needs.seen[command_of(call)])
            need_command(&needs, call->command);
        needs.seen[command_of(call)] = true;
        if (command_of(call) == CMD_glShaderSource || command_of(call) == CMD_glCreateShaderProgramv)
            call_visit(call, need_shader, &needs);
    }
    if (needs.version > least_version(context)) {
        g_autofree char *version =
            g_strdup_printf("%s%u_%u", version_prefix(context), needs.version / 10, needs.version % 10);
        add_requirement(capture, context, version, at);
    }
    EACH (char, choice, choices)
        if (!version_in(context, choice) || version_in(context, choice) > needs.version)
            add_requirement(capture, context, choice, at);
}

void requirements_add(const GlLowering *gl)
{
    Capture *capture = gl->capture;
    unsigned at = 0;
    while (at < capture->calls->len && !((Call *)capture->calls->pdata[at])->tag.context &&
           ((Call *)capture->calls->pdata[at])->tag.phase != PHASE_FRAME)
        at++;
    EACH (LoweredContext, context, gl->contexts)
        require_for(capture, context, &at);
}
