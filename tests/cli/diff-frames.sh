#!/bin/bash
# frame2c diff on frames as they were captured: other runs, other numbers, other turns, and the next frame.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

check() {
    capture_crowd renumbered 4 renumbered
    assert_identical a renumbered
    # By frame 5 every image of a swapchain of four has been shown, so each begins in the same layout.
    capture_crowd still-5 5 still
    capture_crowd still-6 6 still+renumbered
    ! cmp -s still-5/src/frame.c still-6/src/frame.c || fail "the two frames should be spelled differently"
    assert_identical still-5 still-6

    rm -r a
    capture_crowd a 5
    capture_crowd b 6
    expect 1 frame2c diff a b --json
    assert_json "$WORK/out" '[.changes[] | select(.leftover | not) | .details[] | [.name[-4:], .before, .after]] | sort ==
        [["glow", "0.3125", "0.375"], ["hift", "(0.125, 0.3125)", "(0.125, 0.375)"]]'
    assert_json "$WORK/out" '[.changes[] | select(.topic == "uniform") | .b.event - .a.event] == [0, 0]'
    expect 1 frame2c diff a b
    assert_match '^[23] changes: ' <(head -n 1 "$WORK/out")
    assert_match 'Tile in buf_[a-z0-9]+, glow: 0.3125 -> 0.375 +A:src/[a-z]+.c:[0-9]+ B:src/' "$WORK/out"
    assert_no_match $'\e' "$WORK/out"

    # The animation may move while the structure is guarded.
    assert_identical a b --ignore animation
    assert_json "$WORK/out" '.ignored >= 2'
    sed -i "$(grep -nE '^ *(glDrawArrays|vkCmdDraw)\(' b/src/frame.c | cut -d: -f1 | sed -n 7p)d" b/src/frame.c
    assert_change ".kind == \"removed\" and .a.line == $(draw_line 7) and .b == null" --ignore uniform --ignore float,data
    assert_identical a b --ignore animation,removed

    script -qec 'frame2c diff a b' /dev/null >coloured </dev/null || true
    assert_match $'\e\\[32m0.375' coloured
    NO_COLOR=1 script -qec 'frame2c diff a b' /dev/null >plain </dev/null || true
    assert_match '0.3125 -> 0.375' plain
    assert_no_match $'\e\\[[0-9]+m' plain
}

export TERM=xterm
unset NO_COLOR
for_each_crowd check
