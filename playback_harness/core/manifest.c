#include "core/manifest.h"

#include "core/files.h"
#include "os/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

/* Of harness_manifest_find(). */
static struct {
    const char *section, *key;
    char *value;
} sought;

/* Reads the JSON string that begins at `at`, and returns where it ends. What is not printable ASCII becomes "?", but
 * for the bytes of UTF-8 in a value that is sought. */
static const char *read_string(const char *at, char text[HARNESS_MANIFEST_TEXT])
{
    size_t length = 0;
    for (at++; *at && *at != '"'; at++) {
        char letter = *at;
        if (letter == '\\' && at[1])
            letter = strchr("\"\\/", *++at) ? *at : '?';
        if (length < HARNESS_MANIFEST_TEXT - 1)
            text[length++] = (letter >= ' ' && letter <= '~') || (sought.key && (letter & 0x80)) ? letter : '?';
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

static void take_if_sought(const char *section, const char *key, const char *value)
{
    if (!sought.value && !strcmp(section, sought.section) && !strcmp(key, sought.key))
        sought.value = harness_format("%s", value);
}

char *harness_manifest_find(const char *section, const char *key)
{
    sought.section = section;
    sought.key = key;
    sought.value = NULL;
    harness_manifest_visit(take_if_sought);
    sought.key = NULL;
    return sought.value;
}
