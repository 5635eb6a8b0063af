#!/bin/bash
# A crash within the frame gives an incomplete project, through the call that did not return.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

export ASAN_OPTIONS=${ASAN_OPTIONS:-}:handle_segv=0

expect 139 frame2c capture --frame 2,3 -- "$PROGRAMS/unruly" pbuffer+crash
assert_projects unruly-2 unruly-3
assert_match "warning: incomplete-frame" err
assert_json frames/unruly-2/manifest.json '.incomplete | not'
assert_json frames/unruly-3/manifest.json .incomplete
assert_equal "$(grep -oE '\bgl[A-Z]\w+' frames/unruly-3/src/frame.c | tail -n 2 | xargs)" "glDrawArrays glReadPixels"
build_project frames/unruly-3

# Behind a launcher, frame2c never learns the status. The replay draws what the frame had drawn by then.
afresh
expect 0 frame2c capture --frame 3 -- sh -c "'$PROGRAMS/unruly' pbuffer+killed; true"
assert_json frames/unruly-3/manifest.json .incomplete
"$PROGRAMS/unruly" pbuffer >/dev/null
assert_replays frames/unruly-3 shown/frame-3.png

afresh
expect 139 frame2c capture --frame 4 -- "$PROGRAMS/unruly" pbuffer+crash
assert_match "frame 4 was not captured" err
assert_projects ""
assert_no_leftovers

# A Vulkan driver crashes on submitted work, and so does the replay.
afresh
start_x
expect 139 frame2c capture --frame 3 -- "$PROGRAMS/vulkan_unruly" crash
assert_json frames/vulkan_unruly-3/manifest.json .incomplete
assert_match vkCmdFillBuffer frames/vulkan_unruly-3/src/frame.c
assert_equal "$(grep -oE '\bvk[A-Z]\w+' frames/vulkan_unruly-3/src/frame.c | tail -n 1)" vkQueueSubmit
build_project frames/vulkan_unruly-3
expect 139 frames/vulkan_unruly-3/build/replay --headless

# The same while it records a command buffer, which is then never submitted.
afresh
expect 139 frame2c capture --frame 3 -- "$PROGRAMS/vulkan_unruly" unbound
assert_equal "$(grep -oE '\bvkCmd\w+' frames/vulkan_unruly-3/src/frame.c | tail -n 2 | xargs)" \
    "vkCmdDraw vkCmdBindDescriptorSets"
build_project frames/vulkan_unruly-3
expect 139 frames/vulkan_unruly-3/build/replay --headless

# A buffer that was left half recorded does not stop the next loop, and a whole frame has each command once.
afresh
expect 137 frame2c capture --frame 2,3 -- "$PROGRAMS/vulkan_unruly" killed
assert_equal "$(grep -c 'vkCmdDraw(' frames/vulkan_unruly-2/src/frame.c)" 3
assert_equal "$(grep -c 'vkCmdDraw(' frames/vulkan_unruly-3/src/frame.c)" 2
build_project frames/vulkan_unruly-3
VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation expect 0 frames/vulkan_unruly-3/build/replay --headless --loop 3
! grep -qE 'VUID-vk(Begin|Reset)CommandBuffer' out err || fail "the validation layer complains" out
