#include "cli/subcommand.h"

const char subcommands_summary[] = "Capture a frame of an OpenGL or Vulkan program as a C project";

/* The list is made from `subcommands` in meson.build: cli/NAME.c defines NAME_subcommand. */
#define SUBCOMMAND(name) extern const Subcommand name##_subcommand;
SUBCOMMANDS
#undef SUBCOMMAND

#define SUBCOMMAND(name) &name##_subcommand,
const Subcommand *const subcommands[] = {SUBCOMMANDS NULL};
