#!/bin/bash
# Every bit of an awkward number survives, in a locale with a decimal comma too.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

localedef -i de_DE -f UTF-8 "$WORK/de_DE.UTF-8"
german=(env LOCPATH="$WORK" LC_ALL=de_DE.UTF-8)
assert_equal "$("${german[@]}" locale decimal_point)" ,

start_x
KIT_OUTPUT=. expect 0 "${german[@]}" frame2c capture -o german --no-hud --frame 3 -- "$PROGRAMS/extreme_numbers"
project=german/extreme_numbers-3
assert_warnings $project
assert_match 'glClearColor\(0\.375f, 0\.5f, ' $project/src
assert_replays $project frame-3.png
expect 0 "${german[@]}" $project/build/replay --headless --check

expect 0 frame2c capture -o plain --no-hud --frame 3,4 -- "$PROGRAMS/extreme_numbers"
diff -r $project/src plain/extreme_numbers-3/src
expect 0 "${german[@]}" frame2c diff $project plain/extreme_numbers-3
expect 1 "${german[@]}" frame2c diff --json $project plain/extreme_numbers-4
assert_match '0\.375' out
assert_json out '.identical == false'
