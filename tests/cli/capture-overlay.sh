#!/bin/bash
# A second preloaded library wraps dlsym() and the swap too, before the hook or after it.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

start_x
# A sanitizer goes before the overlay, through whose dlsym() it would find its own functions as the next ones.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0:detect_leaks=0
overlay=$(sanitizer_libraries | tr ' ' :):$PROGRAMS/overlay.so
mkdir plain
KIT_OUTPUT=plain "$PROGRAMS/scene"

# The user's own is nearer to the driver than the hook, and draws after the reference is read.
LD_PRELOAD=$overlay expect 0 frame2c capture --no-hud --frame 3 -- "$PROGRAMS/scene"
LD_PRELOAD=$overlay assert_unharmed "$PROGRAMS/scene"
assert_different_picture plain/frame-3.png shown/frame-3.png
assert_same_picture frames/scene-3/reference.png plain/frame-3.png
assert_replays frames/scene-3 plain/frame-3.png

# One that a launcher puts first is part of the frame, though it takes the real dlsym() from libc.
afresh
expect 0 frame2c capture --no-hud --frame 3 -- sh -c "LD_PRELOAD=$overlay:\$LD_PRELOAD exec '$PROGRAMS/scene'"
LD_PRELOAD=$overlay assert_unharmed "$PROGRAMS/scene"
assert_shown scene-3
assert_replays frames/scene-3 shown/frame-3.png
