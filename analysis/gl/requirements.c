#include "analysis/gl/requirements.h"

#include "common/model/gl_model.h"

#include <string.h>

static bool is_version(const char *name)
{
    return strstr(name, "_VERSION_");
}

/* "GL_VERSION_4_3" gives 43. */
static unsigned version_number(const char *name)
{
    const char *digits = name + strcspn(name, "0123456789");
    return strlen(digits) == strlen("4_3") ? (unsigned)(digits[0] - '0') * 10 + (unsigned)(digits[2] - '0') : 0;
}

/* libepoxy falls back on a command's aliases, so their providers count too. */
static bool command_needs(const Command *command, const char *name)
{
    size_t family = strcspn(name, "0123456789");
    unsigned earliest = UINT_MAX;
    for (const Command *alias = gl_api.commands; alias < gl_api.commands + CMD_COUNT; alias++) {
        g_auto(GStrv) providers = alias->canonical == command->canonical && alias->provided_by
                                      ? g_strsplit(alias->provided_by, " ", 0)
                                      : NULL;
        for (char **provider = providers; provider && *provider; provider++) {
            if (!is_version(name) && g_str_equal(*provider, name))
                return true;
            if (is_version(name) && strncmp(*provider, name, family) == 0 && g_ascii_isdigit((*provider)[family]))
                earliest = MIN(earliest, version_number(*provider));
        }
    }
    return earliest != UINT_MAX && earliest >= version_number(name);
}

static bool shader_needs(const char *text, const char *name)
{
    enum { GLSL_OF_3_0 = 13, LAST_OUT_OF_STEP = 15 };
    if (!is_version(name))
        return strstr(text, name);
    const char *directive = strstr(text, "#version");
    guint64 version = directive ? g_ascii_strtoull(directive + strlen("#version"), NULL, 10) / 10 : 0;
    if (version >= GLSL_OF_3_0 && version <= LAST_OUT_OF_STEP)
        version += 30 - GLSL_OF_3_0;
    return version >= version_number(name);
}

static bool any_needs(const DriverUses *uses, const char *name)
{
    GHashTableIter walk;
    g_hash_table_iter_init(&walk, uses->commands);
    for (void *command; g_hash_table_iter_next(&walk, &command, NULL);)
        if (command_needs(command, name))
            return true;
    for (guint i = 0; i < uses->shaders->len; i++)
        if (g_bytes_get_size(uses->shaders->pdata[i]) &&
            shader_needs(g_bytes_get_data(uses->shaders->pdata[i], NULL), name))
            return true;
    return false;
}

bool gl_requirements_is_needed(const Call *call, const DriverUses *uses)
{
    if (call->command != &gl_api.commands[CMD_require] || call->args->kind != VALUE_STRING)
        return false;
    g_auto(GStrv) names = g_strsplit(call->args->text, " ", 0);
    /* A version that stands before extensions is only another way to have them. */
    for (char **name = names; *name; name++)
        if (**name && (!is_version(*name) || !name[1]) && any_needs(uses, *name))
            return true;
    return false;
}
