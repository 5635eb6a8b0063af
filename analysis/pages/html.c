#include "analysis/pages/html.h"

#include "common/util/embedded.h"
#include "common/util/files.h"
#include "common/util/text.h"

extern const EmbeddedFile page_files[];

static const char *page_file(const char *name, const char *ending)
{
    g_autofree char *file = g_strconcat(name, ending, NULL);
    return embedded_text(page_files, file);
}

/* An inline script can import nothing, so each module becomes a function that returns its exports, and follows those
 * that it imports. */
static void append_module(GString *out, const char *file, GHashTable *appended)
{
    if (!g_hash_table_add(appended, g_strdup(file)))
        return;
    g_autoptr(GRegex) import = g_regex_new("^import (\\{.*\\}) from \"(.*)\";$", 0, 0, NULL);
    g_autoptr(GRegex) export =
        g_regex_new("^export ((?:const|class|function|async function) (\\S+?)[ (].*)", 0, 0, NULL);
    g_autoptr(GString) body = g_string_new(NULL), names = g_string_new(NULL);
    g_autofree char *path = g_strconcat("/", file, NULL), *folder = g_path_get_dirname(path);
    g_auto(GStrv) lines = g_strsplit(page_file(file, ""), "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) imported = g_regex_split(import, *line, 0), exported = g_regex_split(export, *line, 0);
        if (g_strv_length(imported) > 2) {
            g_autofree char *other = g_canonicalize_filename(imported[2], folder);
            append_module(out, other + 1, appended);
            g_string_append_printf(body, "const %s = modules[\"%s\"];\n", imported[1], other + 1);
        } else if (g_strv_length(exported) > 2) {
            g_string_append_printf(body, "%s\n", exported[1]);
            g_string_append_printf(names, " %s,", exported[2]);
        } else {
            g_string_append_printf(body, "%s\n", *line);
        }
    }
    g_string_append_printf(out, "modules[\"%s\"] = (() => {\n%sreturn {%s };\n})();\n", file, body->str, names->str);
}

static char *page_script(const char *name)
{
    GString *script =
        g_string_new("\"use strict\";\nconst DATA = JSON.parse(document.getElementById(\"data\").textContent);\n"
                     "const modules = {};\n");
    g_autoptr(GHashTable) appended = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *file = g_strconcat(name, ".js", NULL);
    append_module(script, file, appended);
    return g_string_free(script, false);
}

static char *policy_hash(const char *script)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)script, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* With no "<" in it, nothing can end the element that holds it. */
static void append_data(GString *out, const cJSON *data)
{
    char *json = cJSON_PrintUnformatted(data);
    for (const char *at = json ? json : "null"; *at; at++) {
        if (*at == '<')
            g_string_append(out, "\\u003c");
        else
            g_string_append_c(out, *at);
    }
    cJSON_free(json);
}

bool html_write(const char *path, const HtmlPage *page, GError **error)
{
    g_autofree char *printable = text_printable(page->title);
    g_autofree char *title = g_markup_escape_text(printable, -1);
    g_autofree char *script = page_script(page->name);
    g_autofree char *hash = policy_hash(script);

    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data: blob:; "
                    "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<title>%s</title>\n<style>\n%s%s</style>\n</head>\n<body>\n%s"
                    "<script id=\"data\" type=\"application/json\">",
                    hash, title, page_file("common", ".css"), page_file(page->name, ".css"),
                    page_file(page->name, ".html"));
    append_data(out, page->data);
    g_string_append_printf(out, "</script>\n<script>%s</script>\n</body>\n</html>\n", script);

    return files_replace(path, out->str, out->len, error);
}

cJSON *html_png(const void *png, size_t size)
{
    g_autofree char *encoded = g_base64_encode(png, size);
    g_autofree char *uri = g_strconcat("data:image/png;base64,", encoded, NULL);
    return cJSON_CreateString(uri);
}
