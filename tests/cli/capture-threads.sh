#!/bin/bash
# Two threads end frames at once, under the HUD and the timeline: each is counted, and each capture is of a real one.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

start_x
export KIT_FRAMES=30
"$PROGRAMS/two_threads"
unset KIT_OUTPUT

is_shown() {
    local frame
    for frame in 1 2; do
        [[ $(picture differing "$1" shown/frame-$frame.png) != 0 ]] || return 0
    done
    return 1
}

expect 0 frame2c capture --frame 5,15,25,35 --count 2 --timeline times.json -- "$PROGRAMS/two_threads"
assert_json times.json '[.traceEvents[] | select(.ph == "X").args.frame] == [range(1; 61)]'
assert_equal "$(projects | wc -w)" 8
for project in frames/two_threads-*; do
    is_shown "$project/reference.png" || fail "$project is of no picture that was shown" err
    assert_warnings "$project"
done
for project in $(projects | cut -d' ' -f1,2,8); do
    assert_replays "frames/$project" "frames/$project/reference.png"
done
