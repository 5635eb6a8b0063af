#!/bin/bash
# A window that changes size within the frame: the program shows what it would have, and the project warns and runs.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

start_x
for variant in glx+resized egl+es+resized; do
    mkdir -p "$variant"/{native,hooked}
    KIT_OUTPUT=$variant/native expect 0 "$BUILD/tests/gl-window_size" "$variant"
    KIT_OUTPUT=$variant/hooked expect 0 frame2c capture -o "$variant" --no-hud --frame 2 -- \
        "$BUILD/tests/gl-window_size" "$variant"
    diff -r "$variant"/{native,hooked} >&2 || fail "the program shows other pictures under frame2c"

    project=$variant/gl-window_size-2
    assert_warnings "$project" window-resized
    assert_match 'resize_window\(window_1, 110, 50\)' "$project/src/frame.c"
    assert_match 'resize_window\(window_1, 83, 57\)' "$project/src/setup.c"
    build_project "$project"
    screenshot "$project" replay.png --loop 3
done
