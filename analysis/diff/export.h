/* The parts of a diff's JSON, which its page holds too. The caller deletes each. */
#pragma once

#include "analysis/diff/diff.h"

extern const char *const export_side_names[SIDES];

/* All but the changes. */
cJSON *export_head(const Diff *diff);
cJSON *export_change(const Change *change);
cJSON *export_pixels(const Picture pictures[SIDES], const PictureDifference *difference);
