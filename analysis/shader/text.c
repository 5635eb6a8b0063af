#include "analysis/shader/text.h"

#include "analysis/shader/spirv_layout.h"
#include "analysis/util/hash.h"
#include "common/project/format.h"
#include "common/util/text.h"

static bool is_word(char c)
{
    return g_ascii_isalnum(c) || c == '_' || c == '.' || c == '%' || (c & 0x80);
}

/* Whether the two would be one token without the space between them. */
static bool would_join(char before, char after, bool in_directive)
{
    if (is_word(before))
        return is_word(after) || (in_directive && after == '(');
    return (after == '=' && strchr("+-*/<>=!&|^", before)) || (before == after && strchr("+-<>&|^#", before));
}

typedef struct ShaderScanner {
    GString *tokens;
    bool assembly, in_comment, in_directive, spaced;
} ShaderScanner;

static void scan_line(ShaderScanner *scanner, const char *line)
{
    GString *out = scanner->tokens;
    bool in_string = false, continued = false, empty = !scanner->in_directive;
    for (const char *at = line; *at; at++) {
        bool glsl = !scanner->assembly;
        if (scanner->in_comment) {
            scanner->in_comment = !g_str_has_prefix(at, "*/");
            at += !scanner->in_comment;
        } else if (!in_string && (glsl ? g_str_has_prefix(at, "//") : *at == ';')) {
            break;
        } else if (!in_string && glsl && g_str_has_prefix(at, "/*")) {
            scanner->in_comment = scanner->spaced = true;
            at++;
        } else if (glsl && *at == '\\' && !at[1]) {
            continued = true;
        } else if (!in_string && g_ascii_isspace(*at)) {
            scanner->spaced = true;
        } else {
            if (scanner->spaced && out->len && would_join(out->str[out->len - 1], *at, scanner->in_directive))
                g_string_append_c(out, ' ');
            scanner->in_directive = scanner->in_directive || (glsl && empty && *at == '#');
            in_string = in_string != (*at == '"' && !glsl);
            g_string_append_c(out, *at);
            scanner->spaced = empty = false;
        }
    }
    if (scanner->in_directive && !continued && !scanner->in_comment) {
        g_string_append_c(out, '\n');
        scanner->in_directive = false;
    }
    scanner->spaced = scanner->spaced || !continued;
}

static void scan(ShaderText *text, const char *bytes, size_t size, bool assembly)
{
    g_autoptr(GString) tokens = g_string_new(NULL);
    g_autofree char *copy = g_strndup(bytes, size);
    /* To a compiler a lone CR ends a line too, and with it a comment. */
    for (char *at = copy; (at = strchr(at, '\r')); at++)
        *at = at[1] == '\n' ? '\r' : '\n';
    text->lines = g_strsplit(copy + text_mark_length(copy), "\n", -1);
    ShaderScanner scanner = {.tokens = tokens, .assembly = assembly};
    for (guint i = 0; text->lines[i]; i++) {
        size_t start = tokens->len;
        scan_line(&scanner, g_strchomp(text->lines[i]));
        start += tokens->str[start] == ' ';
        if (tokens->len > start) {
            g_array_append_val(text->numbers, i);
            g_array_append_vals(text->keys, &(uint64_t){hash_bytes(0, tokens->str + start, tokens->len - start)}, 1);
        }
    }
    /* Whatever follows a NUL is no text, and counts as it is. */
    size_t length = strlen(copy);
    text->hash = hash_bytes(hash_bytes(0, tokens->str, tokens->len), bytes + length, size - length);
}

void shader_text_init(ShaderText *text, const Project *project, const Asset *asset, GBytes *bytes)
{
    size_t size = 0;
    const char *data = bytes && g_bytes_get_size(bytes) ? g_bytes_get_data(bytes, &size) : "";
    *text = (ShaderText){asset_file(asset), .numbers = g_array_new(false, false, sizeof(guint)),
                         .keys = g_array_new(false, false, sizeof(uint64_t))};
    if (!spirv_layout_is_module(data, size)) {
        scan(text, data, size, false);
        return;
    }
    g_autofree char *name = g_strconcat(asset->name, FORMAT_ASSEMBLY_ENDING, NULL);
    const Asset assembly = {.kind = ASSET_SHADER, .name = name};
    g_autoptr(GBytes) listing = project_read_asset(project, &assembly, NULL);
    size_t length = listing ? g_bytes_get_size(listing) : 0;
    scan(text, length ? g_bytes_get_data(listing, NULL) : "", length, true);
    text->hash = hash_bytes(text->hash, data, size);
    if (listing) {
        g_free(text->file);
        text->file = asset_file(&assembly);
    }
}

void shader_text_finish(ShaderText *text)
{
    g_free(text->file);
    g_strfreev(text->lines);
    g_array_unref(text->numbers);
    g_array_unref(text->keys);
}

uint64_t shader_text_hash(const Project *project, const Asset *asset, GBytes *bytes)
{
    ShaderText text;
    shader_text_init(&text, project, asset, bytes);
    uint64_t hash = text.hash;
    shader_text_finish(&text);
    return hash;
}
