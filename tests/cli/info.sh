#!/bin/bash
# frame2c info.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/tiles.sh
. "$SOURCE/tests/kit/tiles.sh"

check() {
    # Listing needs no compiler.
    CC=false expect 0 frame2c info p --json
    assert_json "$WORK/out" "[.events[].line] == [$(event_lines | paste -sd,)]"
    assert_json "$WORK/out" '[.events[].event] == [range(1; 29)] and .events[0].file == "src/frame.c"'
    assert_json "$WORK/out" '(.events[1].call | test("Dispatch")) and .passes[-1].last_event == 28'
    assert_json "$WORK/out" '.resources[] | select(.name | test("glow")) | .width == 16 and (.format | test("16"))'
    assert_json "$WORK/out" '.resources[] | select(.name | test("counts")) | .bytes == 1024'
    expect 0 frame2c info p
    assert_match "^ +28 +(glDrawArrays|vkCmdDraw) +src/frame.c:$(event_lines | tail -n 1)$" "$WORK/out"

    expect 0 frame2c info p --pixel 56,8 --json
    assert_json "$WORK/out" '[.events[].event] == [3, 7, 28] and .pixel.value == [255, 0, 0]'
    assert_json "$WORK/out" '.events[0].value[:3] == [0, 0, 255] and .events[2].before == .events[1].value'

    for pixel in 96,0 0,64 -1,0 3 3,4,5; do
        CC=false expect 2 frame2c info p --pixel "$pixel"
        assert_match 'out of range|takes X,Y' "$WORK/err"
    done

    # A loop added by hand makes three events of one line, and the first draw of tile 3 is no longer made.
    local line
    line=$(event_lines | sed -n 4p)
    edit_event 7 's/^/if (0) /'
    edit_event 4 's/^/for (int i = 0; i < 3; i++) /'
    expect 0 frame2c info p --json
    assert_json "$WORK/out" "(.events | length) == 29 and [.events[3:6][].line] == [$line, $line, $line]"
    expect 0 frame2c info p --pixel 56,8
    assert_equal "$(awk '/  written$/ { print $1 }' "$WORK/out" | xargs)" "3 29"
}

for_each_api check
