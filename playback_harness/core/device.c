#include "core/device.h"

#include "core/files.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DRIVER_DEPTH = 2, NAME_SIZE = 256 };

static struct {
    bool read;
    char name[NAME_SIZE];
    uint32_t vendor_id, device_id;
} captured;

/* Reads the JSON string that begins at `at`, and returns where it ends. What is not printable ASCII becomes "?". */
static const char *read_string(const char *at, char text[NAME_SIZE])
{
    size_t length = 0;
    for (at++; *at && *at != '"'; at++) {
        char letter = *at;
        if (letter == '\\' && at[1])
            letter = strchr("\"\\/", *++at) ? *at : '?';
        if (length < NAME_SIZE - 1)
            text[length++] = letter >= ' ' && letter <= '~' ? letter : '?';
    }
    text[length] = '\0';
    return *at ? at + 1 : at;
}

static void take_member(const char *key, const char *value)
{
    if (!strcmp(key, "renderer"))
        snprintf(captured.name, sizeof captured.name, "%s", value);
    else if (!strcmp(key, "vendor_id"))
        captured.vendor_id = (uint32_t)strtoull(value, NULL, 0);
    else if (!strcmp(key, "device_id"))
        captured.device_id = (uint32_t)strtoull(value, NULL, 0);
}

/* The strings of the top-level member "driver". A project depends on no JSON library. */
static void read_manifest(void)
{
    size_t size;
    char *text = captured.read ? NULL : harness_files_try("manifest.json", &size);
    captured.read = true;
    char keys[DRIVER_DEPTH + 1][NAME_SIZE] = {""}, string[NAME_SIZE];
    int depth = 0;
    for (const char *at = text; at && *at;) {
        if (*at != '"') {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            at++;
            continue;
        }
        at = read_string(at, string);
        bool is_key = at[strspn(at, " \t\r\n")] == ':';
        if (is_key && depth > 0 && depth <= DRIVER_DEPTH)
            memcpy(keys[depth], string, sizeof string);
        else if (!is_key && depth == DRIVER_DEPTH && !strcmp(keys[1], "driver"))
            take_member(keys[DRIVER_DEPTH], string);
    }
    free(text);
}

/* Mesa ends a name with versions in brackets, as in "AMD Radeon RX 6800 (radeonsi, navi21, LLVM 19.1.7)". Zink puts the
 * device itself in brackets, after a version of Vulkan. */
static size_t find_model(const char **name)
{
    if (!strncmp(*name, "zink", strlen("zink")) && strchr(*name, '('))
        *name = strchr(*name, '(') + 1;
    size_t length = strlen(*name);
    const char *versions = strstr(*name, " (");
    return versions ? (size_t)(versions - *name) : length;
}

HarnessLikeness harness_device_likeness(HarnessDeviceName device)
{
    read_manifest();
    if (!*captured.name)
        return HARNESS_SAME_DRIVER;
    bool has_ids = captured.vendor_id && device.vendor_id;
    if (has_ids && (captured.vendor_id != device.vendor_id || captured.device_id != device.device_id))
        return HARNESS_OTHER_DEVICE;
    if (!strcmp(captured.name, device.name))
        return HARNESS_SAME_DRIVER;
    const char *theirs = captured.name, *ours = device.name;
    size_t length = find_model(&theirs);
    bool same_model = find_model(&ours) == length && !strncmp(theirs, ours, length) &&
                      (theirs == captured.name) == (ours == device.name);
    return has_ids || same_model ? HARNESS_SAME_DEVICE : HARNESS_OTHER_DEVICE;
}

void harness_device_note_choice(HarnessDeviceName device)
{
    if (harness_device_likeness(device) == HARNESS_OTHER_DEVICE)
        fprintf(stderr, "replay: the frame was captured on %s and is replayed on %s, so pixels may differ\n",
                captured.name, device.name);
}
