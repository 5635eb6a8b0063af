/* What the subcommands that build and run a project have in common. */
#pragma once

#include "analysis/replay/replay.h"

#include <cJSON.h>

/* Set by the entries below; it shows progress on a terminal. */
extern ReplayOptions replaying_options;

/* clang-format off */
#define REPLAYING_OPTIONS                                                                                              \
    {"device", 0, 0, G_OPTION_ARG_CALLBACK, (void *)replaying_take_device, "Replay on this GPU, counted from 0", "N"}, \
    {"timeout", 0, 0, G_OPTION_ARG_CALLBACK, (void *)replaying_take_timeout,                                           \
     "Give up on a run after this long (default 300)", "SECONDS"}
/* clang-format on */
gboolean replaying_take_device(const char *option, const char *value, void *user, GError **error);
gboolean replaying_take_timeout(const char *option, const char *value, void *user, GError **error);

/* Reads the X,Y of --pixel. */
bool replaying_read_pixel(const char *text, uint32_t *x, uint32_t *y, GError **error);
/* Prints the object on standard output, and deletes it. */
void replaying_print_json(cJSON *object);
/* The same, or as the text that `printer` makes of it if that is not null. */
void replaying_print(cJSON *object, void (*printer)(GString *out, const cJSON *object));
