/* The page that shows a diff's JSON beside the source and the pictures. */
#pragma once

#include "analysis/diff/result.h"

/* Replaces the file whole, or leaves it as it was. */
bool page_write_diff(const Diff *diff, const char *path, GError **error);
