/* Pipelines. Each is kept with a call that makes it alone, however many the program made at once. */
#pragma once

#include "capture/vulkan/base/dispatch.h"

Handler pipelines_create;
/* It declines a deferred operation, as a driver may. */
Handler pipelines_create_ray_tracing;
