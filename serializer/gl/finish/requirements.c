#include "serializer/gl/finish/requirements.h"

#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES, TEXTURE_UNITS, IMAGE_UNITS, UNIFORM_POINTS, STORAGE_POINTS, ATTRIBUTES, TEXTURE_SIZE, LIMIT_COUNT };

static const struct {
    GLenum name;
    uint64_t common; /* what a driver has if it has the feature at all, and so is not worth a line */
} LIMITS[LIMIT_COUNT] = {
    [SAMPLES] = {GL_MAX_SAMPLES, 4},
    [TEXTURE_UNITS] = {GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, 32},
    [IMAGE_UNITS] = {GL_MAX_IMAGE_UNITS, 8},
    [UNIFORM_POINTS] = {GL_MAX_UNIFORM_BUFFER_BINDINGS, 24},
    [STORAGE_POINTS] = {GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS, 8},
    [ATTRIBUTES] = {GL_MAX_VERTEX_ATTRIBS, 16},
    [TEXTURE_SIZE] = {GL_MAX_TEXTURE_SIZE, 4096},
};

typedef struct ContextNeeds {
    const LoweredContext *context;
    unsigned had;       /* the program's version, which may be higher than it asked for */
    unsigned version;   /* the highest that has no extension to stand in for it */
    GPtrArray *choices; /* each a list of versions and extensions, any of which will do */
    GStrv listed;       /* the extensions that the program's context had */
    bool seen[CMD_COUNT];
    uint64_t limits_had[LIMIT_COUNT], limits[LIMIT_COUNT];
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
    /* A driver that gives just the version which the program asked for may compile later shaders all the same. */
    if (version <= needs->context->version && for_es == (needs->context->profile == PROFILE_ES))
        needs->version = MAX(needs->version, version);
}

/* The program may have left the choice of compression to its driver. */
static void need_format(ContextNeeds *needs, uint64_t format)
{
    static const struct {
        GLenum first, last;
        const char *extension, *others;
    } FORMATS[] = {
        {GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, "GL_EXT_texture_compression_s3tc", ""},
        {GL_COMPRESSED_SRGB_S3TC_DXT1_EXT, GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT, "GL_EXT_texture_compression_s3tc",
         ""},
        {GL_COMPRESSED_RGB_FXT1_3DFX, GL_COMPRESSED_RGBA_FXT1_3DFX, "GL_3DFX_texture_compression_FXT1", ""},
        {GL_COMPRESSED_LUMINANCE_LATC1_EXT, GL_COMPRESSED_SIGNED_LUMINANCE_ALPHA_LATC2_EXT,
         "GL_EXT_texture_compression_latc", ""},
        {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, "GL_ARB_texture_compression_bptc",
         "GL_VERSION_4_2 "},
        {GL_COMPRESSED_RGBA_BPTC_UNORM, GL_COMPRESSED_RGB_BPTC_UNSIGNED_FLOAT, "GL_EXT_texture_compression_bptc", ""},
        {GL_COMPRESSED_R11_EAC, GL_COMPRESSED_SRGB8_ALPHA8_ETC2_EAC, "GL_ARB_ES3_compatibility", "GL_VERSION_4_3 "},
        {GL_COMPRESSED_RGBA_ASTC_4x4, GL_COMPRESSED_SRGB8_ALPHA8_ASTC_12x12, "GL_KHR_texture_compression_astc_ldr", ""},
    };
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        if (format >= FORMATS[i].first && format <= FORMATS[i].last &&
            g_strv_contains((const char *const *)needs->listed, FORMATS[i].extension))
            need_one_of(needs, g_strconcat(FORMATS[i].others, FORMATS[i].extension, NULL));
}

/* What is beyond the program's own limit failed for the program too. */
static void need_limit(ContextNeeds *needs, int limit, uint64_t amount)
{
    if (amount <= needs->limits_had[limit])
        needs->limits[limit] = MAX(needs->limits[limit], amount);
}

/* How many units or binding points there must be for a call that names one by this parameter, or names a range. */
static uint64_t points_named(const Call *call, FieldId one)
{
    if (call_arg(call, FIELD_first))
        return value_bits(call_arg(call, FIELD_first)) + value_bits(call_arg(call, FIELD_count));
    return call_arg(call, one) ? value_bits(call_arg(call, one)) + 1 : 0;
}

static void need_limits(ContextNeeds *needs, const Call *call)
{
    const CommandRules *rules = command_rules(call->command);
    const char *family = g_quark_to_string(rules->family);
    uint64_t target = value_bits(call_arg(call, FIELD_target));
    if (rules->effect == EFFECT_REMAKE && (rules->edits == CLASS(texture) || rules->edits == CLASS(renderbuffer))) {
        need_limit(needs, SAMPLES, value_bits(call_arg(call, FIELD_samples)));
        need_limit(needs, TEXTURE_SIZE, value_bits(call_arg(call, FIELD_width)));
        need_limit(needs, TEXTURE_SIZE, value_bits(call_arg(call, FIELD_height)));
        need_format(needs, value_bits(call_arg(call, FIELD_internalformat)));
    } else if (rules->tracks == TRACKS_ACTIVE_TEXTURE) {
        need_limit(needs, TEXTURE_UNITS, value_bits(call->args) - GL_TEXTURE0 + 1);
    } else if (rules->tracks == TRACKS_TEXTURES) {
        need_limit(needs, TEXTURE_UNITS, points_named(call, FIELD_unit));
    } else if (g_str_equal(family, VALUE_state_bind_image)) {
        need_limit(needs, IMAGE_UNITS, points_named(call, FIELD_unit));
    } else if (rules->slot >= 0 && (target == GL_UNIFORM_BUFFER || target == GL_SHADER_STORAGE_BUFFER)) {
        need_limit(needs, target == GL_UNIFORM_BUFFER ? UNIFORM_POINTS : STORAGE_POINTS,
                   points_named(call, FIELD_index));
    } else if (command_of(call) == CMD_glBindAttribLocation) {
        need_limit(needs, ATTRIBUTES, points_named(call, FIELD_index));
    }
}

static void note_limit_had(ContextNeeds *needs, const Call *note)
{
    for (int i = 0; i < LIMIT_COUNT; i++)
        if (LIMITS[i].name == value_bits(call_arg(note, FIELD_limit)))
            needs->limits_had[i] = value_bits(call_arg(note, FIELD_least));
}

static Call *add_check(Capture *capture, const LoweredContext *context, unsigned command, unsigned *at)
{
    Call *call = capture_new_call(capture, command, NULL);
    call->tag = (CallTag){.context = context->number, .phase = PHASE_CREATE};
    g_ptr_array_insert(capture->calls, (int)(*at)++, call);
    return call;
}

static void add_requirement(Capture *capture, const LoweredContext *context, const char *text, unsigned *at)
{
    add_check(capture, context, CMD_require, at)->args[0] = value_new_string(&capture->arena, text);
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

static void require_for(Capture *capture, const LoweredContext *context, const GPtrArray *limits_had, unsigned *at)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) listed = extract_extensions(capture, context);
    ContextNeeds needs = {.context = context,
                          .version = least_version(context),
                          .had = version_had(capture, context),
                          .choices = choices,
                          .listed = listed};
    EACH (Call, note, limits_had)
        if (note->tag.context == context->number)
            note_limit_had(&needs, note);
    EACH (Call, call, capture->calls) {
        if (call->tag.context != context->number || call->disabled || (call->command->traits & TRAIT_pseudo))
            continue;
        if (!needs.seen[command_of(call)])
            need_command(&needs, call->command);
        needs.seen[command_of(call)] = true;
        need_limits(&needs, call);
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
    for (int i = 0; i < LIMIT_COUNT; i++) {
        if (needs.limits[i] <= LIMITS[i].common)
            continue;
        const Call *check = add_check(capture, context, CMD_require_limit, at);
        value_set_bits(call_arg(check, FIELD_limit), LIMITS[i].name);
        value_set_bits(call_arg(check, FIELD_least), needs.limits[i]);
    }
}

void requirements_add(const GlLowering *gl)
{
    Capture *capture = gl->capture;
    g_autoptr(GPtrArray) calls = capture_restart_calls(capture);
    g_autoptr(GPtrArray) limits_had = g_ptr_array_new();
    EACH (Call, call, calls)
        g_ptr_array_add(command_of(call) == CMD_require_limit ? limits_had : capture->calls, call);
    unsigned at = 0;
    while (at < capture->calls->len && !((Call *)capture->calls->pdata[at])->tag.context &&
           ((Call *)capture->calls->pdata[at])->tag.phase != PHASE_FRAME)
        at++;
    EACH (LoweredContext, context, gl->contexts)
        require_for(capture, context, limits_had, &at);
}
