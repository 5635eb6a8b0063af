/* A diff as JSON, whole and in the parts that its page holds. docs/diff.md lists the keys. The caller deletes each. */
#pragma once

#include "analysis/diff/result.h"

extern const char *const export_side_names[SIDES];

cJSON *export_diff(const Diff *diff);
/* All but the changes. */
cJSON *export_head(const Diff *diff);
cJSON *export_change(const Change *change);
cJSON *export_pixels(const Picture pictures[SIDES], const PictureDifference *difference);
