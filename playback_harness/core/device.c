#include "core/device.h"

#include "core/manifest.h"
#include "os/process.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    bool read;
    char name[HARNESS_MANIFEST_TEXT];
    uint32_t vendor_id, device_id;
} captured;

void harness_device_take_program_name(void)
{
    char *name = harness_manifest_find("program", "program"), *given = harness_manifest_find("driver", "executable");
    if (name && *name)
        harness_process_set_name(name);
    if (given)
        setenv("MESA_DRICONF_EXECUTABLE_OVERRIDE", given, false);
    free(name);
    free(given);
}

static void take_member(const char *section, const char *key, const char *value)
{
    if (strcmp(section, "driver") != 0)
        return;
    if (!strcmp(key, "renderer"))
        snprintf(captured.name, sizeof captured.name, "%s", value);
    else if (!strcmp(key, "vendor_id"))
        captured.vendor_id = (uint32_t)strtoull(value, NULL, 0);
    else if (!strcmp(key, "device_id"))
        captured.device_id = (uint32_t)strtoull(value, NULL, 0);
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
    if (!captured.read)
        harness_manifest_visit(take_member);
    captured.read = true;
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
