#include "analysis/pages/html.h"

#include "common/util/embedded.h"
#include "common/util/files.h"
#include "common/util/text.h"

extern const EmbeddedFile page_files[];

const char *html_file(const char *name)
{
    return embedded_text(page_files, name);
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
    g_autofree char *script =
        g_strconcat("\"use strict\";\nconst DATA = JSON.parse(document.getElementById(\"data\").textContent);\n",
                    page->script, NULL);
    g_autofree char *hash = policy_hash(script);

    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data: blob:; "
                    "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                    "<title>%s</title>\n<style>\n%s</style>\n</head>\n<body>\n%s"
                    "<script id=\"data\" type=\"application/json\">",
                    hash, title, page->style, page->body);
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
