#!/bin/bash
# The demo, in a window, beside an earlier one.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

mkdir -p frames/demo
echo mine >frames/demo/notes
start_x
expect 0 frame2c demo
assert_equal "$(ls frames/demo)" notes
assert_match 'frames/demo-2/frame2c-demo-4/src/frame\.c' out
assert_match 'phase' out

project=frames/demo-2/frame2c-demo-4
assert_warnings $project
assert_exists $project/build/replay
assert_match '^static void .*shadow_map\(void\)' $project/src/frame.c
assert_different_picture $project/reference.png frames/demo-2/frame2c-demo-8/reference.png

touch file
expect 2 frame2c demo -o file/below
assert_match 'file/below' err
