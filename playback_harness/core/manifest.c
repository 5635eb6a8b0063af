#include "core/manifest.h"

#include "core/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

/* Reads the JSON string that begins at `at`, and returns where it ends. What is not printable ASCII becomes "?". */
static const char *read_string(const char *at, char text[HARNESS_MANIFEST_TEXT])
{
    size_t length = 0;
    for (at++; *at && *at != '"'; at++) {
        char letter = *at;
        if (letter == '\\' && at[1])
            letter = strchr("\"\\/", *++at) ? *at : '?';
        if (length < HARNESS_MANIFEST_TEXT - 1)
            text[length++] = letter >= ' ' && letter <= '~' ? letter : '?';
    }
    text[length] = '\0';
    return *at ? at + 1 : at;
}

void harness_manifest_visit(HarnessManifestVisitor *visit)
{
    size_t size;
    char *text = harness_files_try("manifest.json", &size);
    char section[HARNESS_MANIFEST_TEXT] = "", key[HARNESS_MANIFEST_TEXT], value[HARNESS_MANIFEST_TEXT];
    int depth = 0;
    for (const char *at = text; at && *at;) {
        if (*at != '"') {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            at++;
            continue;
        }
        at = read_string(at, key);
        at += strspn(at, SPACE);
        if (*at != ':')
            continue;
        at += 1 + strspn(at + 1, SPACE);
        if (*at == '"')
            at = read_string(at, value);
        else
            snprintf(value, sizeof value, "%.*s", (int)strcspn(at, "{[,]}" SPACE), at);
        if (depth == 1)
            memcpy(section, key, sizeof key);
        visit(section, key, value);
    }
    free(text);
}
