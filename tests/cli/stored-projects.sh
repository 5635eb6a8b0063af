#!/bin/bash
# The projects that releases wrote still open, whole. Each is the frame of tests/kit/tiles.sh.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

for stored in "$SOURCE"/tests/fixtures/format-*/*/; do
    echo "--- $stored" >&2
    rm -rf p edited
    cp -r "$stored" p
    cp "$BUILD/tests/kit/stb_image_write.h" p/harness/

    expect 0 frame2c verify p

    expect 0 frame2c info p --json
    assert_json out '[.events[].event] == [range(1; 29)] and all(.events[]; .file == "src/frame.c")'
    line=$(jq '.events[-1].line' out)
    expect 0 frame2c info p --pixel 56,8 --json
    assert_json out '[.events[].event] == [3, 7, 28] and .pixel.value == [255, 0, 0]'

    expect 0 frame2c diff p "$stored"
    cp -r p edited
    sed -i "${line}d" edited/src/frame.c
    expect 1 frame2c diff p edited --json
    assert_json out "[.changes[] | select(.a.event == 28 and .a.line == $line).kind] == [\"removed\"]"
    expect 1 frame2c verify edited
done
