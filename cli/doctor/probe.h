/* Tries a graphics driver. Each loads one, and may crash with it, so it belongs in a process of its own. The libraries
 * are opened late because their absence is an answer. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Returns whether it works, and adds to `text` what was found, or else the cause and the remedy. Any further
 * lines say what is hidden of the driver. */
typedef bool Probe(const char *hook_folder, GString *text);

Probe probe_hook, probe_gl, probe_vulkan, probe_layer;
