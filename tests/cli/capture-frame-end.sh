#!/bin/bash
# Programs that present nothing: --frame-end, single-buffered windows, and frame2c.h.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

start_x
compute=$PROGRAMS/compute

# Where the frame takes in the set-up, it has written the unlabelled buffer of inputs too.
results_of() {
    grep -v '^buf_[0-9]' "$1/checksums.txt" | sort
}

assert_checks() {
    assert_equal "$(results_of "$1" | cut -d' ' -f1 | xargs)" "buf_totals rbo_target tex_image"
    assert_absent "$1/reference.png"
    assert_warnings "$1"
    build_project "$1"
    expect 0 "$1/build/replay" --headless --check --loop 3
}

expect 125 frame2c capture --frame 2 -- "$compute" pbuffer
assert_match "compute ended before its first frame did; .*--frame-end" err

expect 0 frame2c capture --frame-end flush --frame 3,4 -- "$compute" pbuffer
assert_equal "$(<out)" 760
assert_checks frames/compute-3
expect 0 frame2c verify frames/compute-3
expect 1 frame2c diff frames/compute-3 frames/compute-4
sed -i 's/+ 1u/+ 2u/' frames/compute-3/shaders/*
expect 1 frames/compute-3/build/replay --headless --check
assert_match "buf_totals differs" out
assert_match "rbo_target matches" out

# After the fourth step the objects are the same, however the frame began and ended.
last=$(sort frames/compute-4/checksums.txt)
for variant in pbuffer pbuffer+es pbuffer+mapped+deleting pbuffer+releasing pbuffer+terminating glx+closing; do
    afresh
    expect 0 frame2c capture --frame-end exit -- "$compute" "$variant"
    assert_equal "$(<out)" 760
    assert_equal "$(results_of frames/compute-1)" "$last"
    [[ $variant != *+es && $variant != *+mapped* ]] || assert_checks frames/compute-1
done

# The same with no desktop context to read with.
afresh
expect 0 frame2c capture --frame-end exit -- "$compute" pbuffer+es+only_es
assert_equal "$(results_of frames/compute-1)" "$last"
MESA_GL_VERSION_OVERRIDE=0.9 assert_checks frames/compute-1

afresh
expect 0 frame2c capture --frame-end flush --frame 3 -- "$compute" pbuffer+samples
assert_equal "$(results_of frames/compute-3 | cut -d' ' -f1 | xargs)" "buf_totals rbo_target tex_depths tex_image"
assert_warnings frames/compute-3
build_project frames/compute-3
expect 0 frames/compute-3/build/replay --headless --check
sed -i 's/glClearDepth(0.5)/glClearDepth(0.6)/; s/glClearColor([^,]*,/glClearColor(0,/' frames/compute-3/src/*.c
build_project frames/compute-3
expect 1 frames/compute-3/build/replay --headless --check
assert_match "rbo_target differs" out
assert_match "tex_depths differs" out

afresh
expect 0 "$compute" pbuffer+bracket
expect 0 frame2c capture -- "$compute" pbuffer+bracket
assert_projects compute-1 compute-2 compute-3 compute-4
assert_equal "$(sort frames/compute-4/checksums.txt)" "$last"
assert_checks frames/compute-2
afresh
expect 0 frame2c capture --frame 1,3 -- "$compute" pbuffer+bracket
assert_projects compute-1 compute-3
assert_no_match glLinkProgram frames/compute-1/src/frame.c

afresh
expect 0 frame2c capture --no-hud --frame 2 -- "$PROGRAMS/unswapped" single
assert_replays frames/unswapped-2 shown/frame-2.png
cp shown/frame-2.png second.png
afresh
expect 0 frame2c capture --no-hud -- "$PROGRAMS/unswapped" bracket+swapping
assert_projects unswapped-2
assert_shown unswapped-2
afresh
expect 0 frame2c capture --no-hud -- "$PROGRAMS/unswapped" bracket+pbuffer
assert_replays frames/unswapped-1 second.png

# A Vulkan frame that ends elsewhere than at a present compares what it drew for the window, presented or not.
for options in "--frame-end submit --frame 6" "--frame-end exit"; do
    afresh
    read -ra words <<<"$options"
    expect 0 frame2c capture "${words[@]}" -- "$PROGRAMS/vulkan_unruly"
    project=frames/$(projects)
    assert_warnings "$project"
    build_project "$project"
    expect 0 "$project/build/replay" --headless --check --loop 3
    sed -i 's/vkCmdDraw(\(cmd_[0-9]*\), 3,/vkCmdDraw(\1, 0,/' "$project"/src/frame*.c
    build_project "$project"
    expect 1 "$project/build/replay" --headless --check
done

# What a Vulkan frame cannot compare is told of.
afresh
expect 0 frame2c capture --frame-end submit --frame 2 -- "$PROGRAMS/vulkan_unruly" waiting
assert_warnings frames/vulkan_unruly-2 inexact-call no-reference result-not-checked

# The header suits old C, and needs no library.
printf '#include <frame2c.h>\nint main(void) { frame2c_begin(); frame2c_end(); return 0; }\n' >user.c
cc -std=c89 -pedantic -Wall -Wextra -Werror -I "$SOURCE/capture" user.c -o user
expect 0 ./user
expect 0 frame2c capture -- ./user
