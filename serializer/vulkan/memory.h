/* Where resources go. Each gets memory of its own, of the kind that it had, but for those that overlapped. */
#pragma once

#include "serializer/capture.h"

/* Replaces the layer's notes of where resources lay with the harness's calls that bind memory. */
void memory_place_resources(Capture *capture);
