#include "analysis/api/dialect.h"

#include "analysis/vulkan/study.h"

const Dialect vulkan_dialect = {.title = "Vulkan", .callee_prefix = "", .study = vulkan_study};
