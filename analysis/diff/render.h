/* Replays both projects of a diff, and finds the first event after which their targets differ. */
#pragma once

#include "analysis/diff/result.h"
#include "analysis/replay/replay.h"

/* Builds and runs both projects, which is to say their code, and sets diff->rendering. */
bool render_diff(Diff *diff, const ReplayOptions *options, GError **error);
