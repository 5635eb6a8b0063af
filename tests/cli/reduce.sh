#!/bin/bash
# frame2c reduce.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/tiles.sh
. "$SOURCE/tests/kit/tiles.sh"

assert_events() {
    expect 0 frame2c info "$1" --json
    assert_json "$WORK/out" ".events | length == $2"
}

check_pixel() {
    # The frame before drew the same, so the window's earlier contents alone would give this value.
    expect 0 frame2c reduce p -o red --pixel 56,8
    assert_match 'shaders/' "$WORK/out"
    assert_events red 1
    assert_no_match 'secret|counts' red/src red/meson.build red/blob-sizes.txt <(find red)
    # On Vulkan a set that holds it is still bound at the last draw.
    [[ $api == vulkan ]] || assert_no_match glow red/src <(find red)
    [[ $api == vulkan ]] || assert_match 'require\(.*compute_shader' p/src
    assert_no_match 'require\(.*compute_shader' red/src
    assert_replays red red/reference.png
    assert_equal "$(picture pixel red/reference.png 56 8)" "255 0 0"
    expect 0 red/build/replay --check
    VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation expect 0 red/build/replay --headless --loop 3
    assert_no_match 'VUID|Validation Error' "$WORK/out" "$WORK/err"

    # Tile 1 needs the clear of the image that it shows.
    expect 0 frame2c reduce p -o glow --pixel 24,8
    assert_events glow 2
    assert_equal "$(picture pixel glow/reference.png 24 8)" "$(picture pixel frame-3.png 24 8)"
}

check_event() {
    expect 0 frame2c reduce p -o fourth --event 4
    assert_events fourth 2
    assert_match 'secret.* [0-9]+$' fourth/blob-sizes.txt
    assert_equal "$(picture pixel fourth/reference.png 8 8)" "$(picture pixel frame-3.png 8 8)"
    assert_equal "$(picture pixel fourth/reference.png 56 8)" "0 0 255"
    expect 0 frame2c reduce p -o dispatch --event 2
    assert_events dispatch 1
    assert_match Dispatch dispatch/src/frame.c
}

check_test() {
    # A crash that needs one call of the frame, in source that was edited by hand.
    cp -r p original
    edit_event 9 's/^/for (int i = 0; i < 2; i++)\n    /'
    edit_event 20 's/^/crash();\n/'
    sed -i '1s/^/\xef\xbb\xbf#include <stdlib.h>\nstatic void crash(void) { abort(); }\n/; s/$/\r/' p/src/frame.c
    printf '#!/bin/sh\nbuild/replay --headless\ntest $? = 134\n' >crashes.sh
    chmod +x crashes.sh
    expect 0 frame2c reduce p -o crash --test ./crashes.sh
    assert_no_match 'Draw|for \(|require' crash/src
    assert_absent crash/reference.png
    build_project crash
    expect 134 crash/build/replay --headless
    rm -r p
    mv original p
}

check_bad_input() {
    expect 2 frame2c reduce p -o red --pixel 1,1
    assert_match 'nothing is overwritten' "$WORK/err"
    expect 2 frame2c reduce p -o p/within --pixel 1,1
    expect 2 frame2c reduce p -o bad --event 29
    assert_match 'has 28 events' "$WORK/err"
    expect 2 frame2c reduce p -o bad --pixel 96,0
    expect 2 frame2c reduce p -o bad --pixel 1,1 --event 1
    expect 2 frame2c reduce p -o bad --test ''
    expect 2 frame2c reduce p -o bad --test 'echo not this one; false'
    assert_match 'fails on the original' "$WORK/err"
    assert_match 'not this one' "$WORK/err"
    expect 2 frame2c reduce p -o bad --test "mkdir '$PWD/once'"
    assert_match 'flaky' "$WORK/err"
    expect 2 frame2c reduce p -o bad --test 'sleep 100' --timeout 1
    assert_match 'did not end within 1 s' "$WORK/err"
    assert_absent bad
}

check_interrupt() {
    # The test stalls on the first candidate that has lost a draw and is not empty.
    local test="grep -q Draw src/frame.c && { [ \$(grep -c Draw src/frame.c) -gt 10 ] || { touch '$PWD/stalled'; sleep 100; }; }"
    start frame2c reduce p -o partial --test "$test" --timeout 200 >out 2>err
    local reduce=$! status=0
    wait_until test -e stalled
    kill -INT "$reduce"
    wait "$reduce" || status=$?
    assert_equal "$status" 1
    assert_match interrupted err
    expect 0 frame2c info partial --json
    assert_json "$WORK/out" '.events | length > 10 and length < 28'
    expect 0 frame2c verify partial
}

check() {
    local before
    before=$(fingerprint p)
    check_pixel
    check_event
    if [[ $api == gl ]]; then
        check_test
        check_bad_input
        check_interrupt
    fi
    assert_equal "$(fingerprint p)" "$before"
    assert_no_match . <(find . -maxdepth 1 -name '.frame2c*')
}

for_each_api check
