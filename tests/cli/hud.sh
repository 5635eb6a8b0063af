#!/bin/bash
# The HUD is on the screen and nowhere else: not in the rest of the picture, the next frame or a capture.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/vulkan/kit/validation.sh
. "$SOURCE/tests/vulkan/kit/validation.sh"

panel=(4 4 200 100)
panel_colour="20 24 31"

assert_says() {
    local text
    for text in "${@:2}"; do
        picture says "$1" "$text" || fail "$PWD/$1 does not say '$text'"
    done
}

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
        assert_says hooked/frame-$frame.png "frame $frame"
        assert_same_picture plain/frame-$frame.png hooked/frame-$frame.png "${panel[@]}"
    done
    assert_says hooked/frame-8.png "F12 captures" "1 draw"
    assert_warnings "frames/$name-5"
    assert_same_picture "plain/$name-5/reference.png" "frames/$name-5/reference.png"
    diff -r "plain/$name-5/blobs" "frames/$name-5/blobs"
    diff -r "plain/$name-5/src" "frames/$name-5/src"
}

screen_says() {
    local newest
    newest=$(find shown -name 'frame-*' | sort -V | tail -n 1)
    [[ -n $newest ]] && picture says "$newest" "$1"
}

# check_news PROGRAM: the key's name, where a project went, and why the next did not.
check_news() {
    local name=${1##*/}
    mkdir -p "$WORK/$name-news/shown"
    cd "$WORK/$name-news"
    KIT_OUTPUT=shown KIT_FRAMES=0 KIT_SLEEP=100 start frame2c capture -o out --key Ctrl+F9 --frame 2 -- "$1" >log 2>&1
    local capture=$!
    wait_until screen_says "saved to out/$name-2"
    screen_says "Ctrl+F9 captures" || fail "the key is not named"
    rm -r out
    expect 0 frame2c trigger "$capture"
    wait_until screen_says "not saved: the output folder"
    touch shown/stop
    wait "$capture" || true
}

# check_no_trace VARIANT: the program finds all as it left it, under a HUD that is there in every frame.
check_no_trace() {
    local frame status=0
    mkdir -p "$WORK/awkward-$1"/{plain,hooked}
    cd "$WORK/awkward-$1"
    KIT_OUTPUT=plain "$PROGRAMS/awkward_state" "$1" >plain/stdout || status=$?
    [[ $status != 77 ]] || return 0
    assert_equal $status 0
    KIT_OUTPUT=hooked expect 0 frame2c capture -- "$PROGRAMS/awkward_state" "$1"
    diff plain/stdout "$WORK/out"
    for frame in {1..10}; do
        assert_says "hooked/frame-$frame.png" "frame $frame"
        assert_same_picture "plain/frame-$frame.png" "hooked/frame-$frame.png" "${panel[@]}"
    done
}

start_x
for variant in glx+compat+textures+front glx+compat+framebuffers glx+core+srgb+statistics egl+es+shared egl+es+msaa; do
    check_no_trace $variant
done
# Softpipe counts a copy's samples in a query, and its front buffer is what the window shows.
(use_gallium_driver softpipe && check_no_trace glx+compat+front)
# A context switch or a look at the window's size would be a request more.
"$PROGRAMS/awkward_state" glx+requests >requests
expect 0 frame2c capture -- "$PROGRAMS/awkward_state" glx+requests
diff requests "$WORK/out"
KIT_OUTPUT=. expect 0 frame2c capture -- "$PROGRAMS/awkward_state" egl+resized
assert_equal "$(picture pixel frame-4.png 5 5)" "$panel_colour"
check_news "$PROGRAMS/trail"
check_news "$PROGRAMS/vulkan_trail"
for variant in glx+compat+opaque glx+core+msaa egl+es+srgb; do
    # Not every driver has such windows.
    status=0
    "$PROGRAMS/trail" $variant >/dev/null || status=$?
    [[ $status == 77 ]] || check_hud "$PROGRAMS/trail" $variant
done

for variant in fence semaphore fence+stalled semaphore+stalled; do
    check_hud "$PROGRAMS/vulkan_trail" $variant
    validated program "$PROGRAMS/vulkan_trail" $variant
    validated hook frame2c capture -- "$PROGRAMS/vulkan_trail" $variant
    assert_no_new_complaints hook
done
