#!/bin/bash
# frame2c diff --render.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/crowd.sh
. "$SOURCE/tests/kit/crowd.sh"

check() {
    capture_crowd b 5
    expect 1 frame2c diff a b --render --json
    assert_json "$WORK/out" ".render.differing_pixels == $(picture differing a/reference.png b/reference.png)"
    assert_json "$WORK/out" ".render.first_event | .a.line == $(draw_line 5) and .a.event == .b.event"

    # A draw that one side lacks is the first to differ, and a change to nothing visible leaves the pixels alone.
    copy_a
    sed -i "$(draw_line 19)d" b/src/frame.c
    expect 1 frame2c diff a b --render --ignore removed --html page.html
    assert_match '"differing_pixels":256,.*"heat":"data:image/png' page.html
    assert_match '^Pictures: 256 of 6144 pixels differ' "$WORK/out"
    assert_match "first differ after event [0-9]+, which only A has: .* A:src/frame.c:$(draw_line 19)$" "$WORK/out"
    sed "$(draw_line 19)s/.*/& &/" a/src/frame.c >b/src/frame.c
    assert_change '.kind == "added"' --render
    assert_json "$WORK/out" '.render.differing_pixels == 0 and .render.first_event == null'
}

for_each_crowd check
