/* A diff as JSON, whole and in the parts that its page holds. docs/diff.md lists the keys. The caller deletes each. */
#pragma once

#include "analysis/diff/result.h"

extern const char *const export_side_names[SIDES];

cJSON *export_diff(const Diff *diff);
/* All but the changes. What is `portable` has no path of this machine: a project goes by its folder's name. */
cJSON *export_head(const Diff *diff, bool portable);
cJSON *export_change(const Change *change, bool portable);
cJSON *export_box(const PictureDifference *difference);
cJSON *export_pixels(const Picture pictures[SIDES], const PictureDifference *difference);
