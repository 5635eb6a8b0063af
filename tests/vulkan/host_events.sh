# shellcheck shell=bash disable=SC2154
# The fourth and sixth submissions wait for events that the program has yet to set, so no frame can begin right after
# one or end with it.
expect 125 frame2c capture -o deferred --no-hud --frame-end submit --frame 5 -- "$program"
assert_match 'frame 5 is put off: .*event' "$WORK/err"
assert_match 'frame 6 was not captured: .*event' "$WORK/err"
