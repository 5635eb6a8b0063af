#!/bin/bash
# The C and the shaders are the frame: an edit changes the rebuilt picture.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

KIT_OUTPUT=. expect 0 frame2c capture --no-hud --frame 3 -- "$PROGRAMS/scene" pbuffer
project="$WORK/moved to/a path with spaces"
mkdir "moved to"
mv frames/scene-3 "$project"
rm "$project/reference.png"
assert_replays "$project" frame-3.png
assert_equal "$(picture pixel frame-3.png 44 40)" "255 0 0"
backdrop=$(picture pixel frame-3.png 90 4)

sed -i 's/vec4(1.0, 0.0, 0.0, 1.0)/vec4(0.0, 1.0, 0.0, 1.0)/' "$project"/shaders/*
build_project "$project"
screenshot "$project" green.png
assert_equal "$(picture pixel green.png 44 40)" "0 255 0"
assert_equal "$(picture pixel green.png 90 4)" "$backdrop"
expect 1 "$project/build/replay" --headless --check

# The first draw is the backdrop.
sed -i '0,/glDrawArrays(/{/glDrawArrays(/d}' "$project/src/frame.c"
build_project "$project"
screenshot "$project" bare.png
assert_equal "$(picture pixel bare.png 44 40)" "0 255 0"
assert_equal "$(picture pixel bare.png 90 4)" "0 0 0"

# A call that the program never made compiles too.
sed -i 's/^ *glClear(/    glClearColor(0, 0, 1, 1);\n&/' "$project/src/frame.c"
build_project "$project"
screenshot "$project" blue.png
assert_equal "$(picture pixel blue.png 90 4)" "0 0 255"
