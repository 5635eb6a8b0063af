/* The Vulkan back end. The layer has already made each submission a recording of its own, and given every object a name
 * that is never used again. What is left is to make the calls portable and safe to replay, in a series of passes over
 * capture->calls: each other module of this folder is one, and keeps its state only while it runs. */
#pragma once

#include "serializer/capture.h"

extern const Lowering vulkan_lowering;
