#!/bin/bash
# A second preloaded library wraps dlsym() and the swap too, before the hook or after it.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

start_x
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0
overlay=$PROGRAMS/overlay.so
mkdir plain
KIT_OUTPUT=plain "$PROGRAMS/scene"

LD_PRELOAD=$overlay expect 0 frame2c capture --no-hud --frame 3 -- "$PROGRAMS/scene"
LD_PRELOAD=$overlay assert_unharmed "$PROGRAMS/scene"
assert_different_picture plain/frame-3.png shown/frame-3.png
assert_replays frames/scene-3 shown/frame-3.png

# Nearer to the driver than the hook, the overlay draws after the reference is read.
afresh
expect 0 frame2c capture --no-hud --frame 3 -- sh -c "LD_PRELOAD=\$LD_PRELOAD:$overlay exec '$PROGRAMS/scene'"
LD_PRELOAD=$overlay assert_unharmed "$PROGRAMS/scene"
assert_same_picture frames/scene-3/reference.png plain/frame-3.png
assert_replays frames/scene-3 plain/frame-3.png
