/* Which member of its union a clear value is, where that follows from the format of an image. Where it follows from the
 * call alone, common/ir/refine_vulkan.c has chosen. */
#pragma once

#include "serializer/capture.h"

/* Also zeroes the values that nothing uses. */
void clears_choose_members(Capture *capture);
