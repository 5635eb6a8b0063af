#!/bin/bash
# The HUD is on the screen and nowhere else: not in the rest of the picture, the next frame or a capture.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/vulkan/kit/validation.sh
. "$SOURCE/tests/vulkan/kit/validation.sh"

panel=(4 4 200 100)
panel_colour="20 24 31"

# check_hud PROGRAM VARIANT: the program draws over its earlier frames.
check_hud() {
    local name=${1##*/} frame
    mkdir -p "$WORK/$name-$2"/{plain,hooked}
    cd "$WORK/$name-$2"
    KIT_OUTPUT=plain frame2c capture -o plain --no-hud --frame 5 -- "$1" "$2" >plain/stdout
    KIT_OUTPUT=hooked expect 0 frame2c capture --frame 5 -- "$1" "$2"
    diff plain/stdout "$WORK/out"
    for frame in 1 5 8; do
        assert_equal "$(picture pixel hooked/frame-$frame.png 5 5)" "$panel_colour"
        assert_same_picture plain/frame-$frame.png hooked/frame-$frame.png "${panel[@]}"
    done
    assert_warnings "frames/$name-5"
    assert_same_picture "plain/$name-5/reference.png" "frames/$name-5/reference.png"
    diff -r "plain/$name-5/blobs" "frames/$name-5/blobs"
    diff -r "plain/$name-5/src" "frames/$name-5/src"
}

start_x
for variant in glx+compat+opaque glx+core+msaa egl+es+srgb; do
    check_hud "$PROGRAMS/trail" $variant
done

for variant in fence semaphore; do
    check_hud "$PROGRAMS/vulkan_trail" $variant
    validated program "$PROGRAMS/vulkan_trail" $variant
    validated hook frame2c capture -- "$PROGRAMS/vulkan_trail" $variant
    assert_no_new_complaints hook
done
