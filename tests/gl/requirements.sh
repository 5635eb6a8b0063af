# shellcheck shell=bash disable=SC2154

MESA_EXTENSION_OVERRIDE='-GL_ATI_fragment_shader -GL_EXT_depth_bounds_test' screenshot "$project" fewer.png --loop 2
assert_same_picture "native/frame-$frame.png" fewer.png

sed -i 's/(GL_MAX_TEXTURE_SIZE, 4100)/(GL_MAX_TEXTURE_SIZE, 9999999)/' "$project/src/setup.c"
build_project "$project"
expect 2 "$project/build/replay" --headless
assert_match 'needs GL_MAX_TEXTURE_SIZE of 9999999' "$WORK/err"
