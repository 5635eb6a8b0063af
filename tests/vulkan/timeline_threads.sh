# shellcheck shell=bash disable=SC2154
# The fourth submission waits for a signal that the program has yet to give, so no frame can begin right after it.
expect 0 frame2c capture -o deferred --no-hud --frame-end submit --frame 5 -- "$program"
assert_match 'frame 5 is put off: .*timeline semaphore' "$WORK/err"
assert_equal "$(find deferred -name manifest.json | wc -l)" 1
