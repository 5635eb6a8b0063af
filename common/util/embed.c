/* embed ARRAY NAME FILE [NAME FILE]...   prints the C that defines that array of EmbeddedFile. */
#include "common/util/text.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    g_autoptr(GString) out = g_string_new("#include \"common/util/embedded.h\"\n");
    g_string_append_printf(out, "const EmbeddedFile %s[] = {\n", argv[1]);
    for (int i = 2; i + 1 < argc; i += 2) {
        g_autofree char *text = NULL;
        g_autoptr(GError) error = NULL;
        gsize length;
        if (!g_file_get_contents(argv[i + 1], &text, &length, &error)) {
            g_printerr("embed: %s\n", error->message);
            return 1;
        }
        text_append_literal(g_string_append(out, "    {"), argv[i], strlen(argv[i]));
        text_append_literal(g_string_append(out, ", "), text, length);
        g_string_append(out, "},\n");
    }
    return printf("%s    {0, 0},\n};\n", out->str) < 0;
}
