/* Makes an image's file of the replay's --values smaller. The texels that stay keep their exact values. */
#pragma once

#include "common/util/error.h"

/* Keeps every second texel of every second row, of those that the file has. */
bool thinning_halve(const char *path, size_t columns, size_t texel_size, GError **error);
