#include "serializer/readme.h"

#include "common/project/template.h"
#include "common/util/files.h"
#include "common/util/text.h"

#include <inttypes.h>

/* Indented four spaces, where Markdown takes everything as it is. */
static char *describe_capture(const Capture *capture)
{
    g_autofree char *program = text_printable(capture->program);
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "    program   %s\n    frame     %" PRIu64, program, capture->frame_number);
    if (capture->pixels)
        g_string_append_printf(out, "\n    window    %" PRIu32 "x%" PRIu32, capture->picture.width,
                               capture->picture.height);
    EACH (TextPair, note, capture->notes)
        g_string_append_printf(out, "\n    %-9s %s", note->key, note->value);
    return g_string_free(out, false);
}

static char *list_warnings(const Capture *capture)
{
    GString *out = g_string_new(capture->warnings->len ? "The replay may differ from the program for these reasons:\n"
                                                       : "Nothing that frame2c knows of: it gave no warning.");
    EACH (Warning, warning, capture->warnings) {
        g_string_append_printf(out, "\n    %s: %s", warning_code_text(warning->code), warning->message);
        if (warning->count > 1)
            g_string_append_printf(out, " (%zu times)", warning->count);
    }
    return g_string_free(out, false);
}

bool readme_write(const Capture *capture, const char *folder, GError **error)
{
    g_autofree char *facts = describe_capture(capture), *warnings = list_warnings(capture);
    const TemplateWord words[] = {
        {"@name@", capture->name},
        {"@api@", capture->api->name},
        {"@title@", capture->lowering->title},
        {"@packages@", capture->lowering->packages},
        {"@facts@", facts},
        {"@warnings@", warnings},
        {NULL, NULL},
    };
    g_autoptr(GString) out = g_string_new(NULL);
    template_expand(out, "README.md", words);
    return files_write(folder, "README.md", out->str, out->len, error);
}
