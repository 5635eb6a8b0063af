/* The files of --dump. A failure to write one ends the replay. */
#pragma once

#include "core/image.h"

void harness_dump_image(const HarnessImage *image);
void harness_dump_bytes(const char *name, const void *bytes, size_t size);
