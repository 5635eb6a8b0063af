#include "analysis/dialect.h"

const Dialect vulkan_dialect = {.title = "Vulkan", .callee_prefix = ""};
