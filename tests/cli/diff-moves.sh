#!/bin/bash
# frame2c diff on runs that draw in another order: what goes with a draw is compared with its own in the other run.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

# capture_batches NAME FRAME [VARIANT]
capture_batches() {
    expect 0 frame2c capture --no-hud --frame "$2" -- "$PROGRAMS/batches" "${@:3}"
    mv frames/*"-$2" "$1"
}

check_batches() {
    capture_batches a 4
    capture_batches shuffled 4 shuffled
    expect 1 frame2c diff a shuffled --json
    assert_json "$WORK/out" 'all(.changes[]; .kind == "moved" and .part == "frame")'

    capture_batches later 5 shuffled
    expect 1 frame2c diff a later --json
    assert_json "$WORK/out" '[.changes[] | select(.kind != "moved" and .topic != "data") | [.kind, .before, .after]] ==
        [["changed", "0.25", "0.3125"]]'
    assert_json "$WORK/out" '[.changes[] | select(.topic == "data" and .part == "frame") | .object] | unique | length == 6'

    # A write that goes to another buffer is a change.
    local maps
    mapfile -t maps < <(grep -oE 'map_[0-9]+' a/src/frame.c)
    copy_a
    sed -i "s/write_mapped(${maps[2]},/write_mapped(${maps[3]},/" b/src/frame.c
    assert_change '.details[0] | .name == "mapped buffer" and (.before | test("^buf_")) and .before != .after'
}

check() {
    rm -r a
    capture_crowd a 5 drifting
    capture_crowd b 6 drifting+reordered
    expect 1 frame2c diff a b --json
    assert_json "$WORK/out" '[.changes[] | select(.leftover | not) | select(.topic != "uniform") | .kind] == ["moved"]'
    # A tile is known by the first number of its shift.
    assert_json "$WORK/out" '[.changes[].details[] | select(.name | endswith("hift")) | [.before, .after] |
        map(split(", ")) | .[0][0] == .[1][0]] | length == 24 and all'
}

for_each_crowd check
mkdir "$WORK/batches"
cd "$WORK/batches"
check_batches
