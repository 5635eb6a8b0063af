#!/bin/bash
# The frame in which a device is lost is written, with the submission marked, and the program gets its own error.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"
# shellcheck source=tests/vulkan/kit/validation.sh
. "$SOURCE/tests/vulkan/kit/validation.sh"

doomed=$PROGRAMS/vulkan_doomed project=frames/vulkan_doomed-2
mark='The device was lost before this submission had finished'

start_x
use_strict_layer
unset KIT_OUTPUT
export STRICT_LOSE_FILL=0xdead

for variant in hasty tidy; do
    afresh
    expect 3 frame2c capture --frame 2 -- "$doomed" $variant
    assert_match '^lost in vk' out
    assert_match '^frame2c: .*device-lost: the device was lost before submission 2 of the frame' err
    assert_warnings $project device-lost
    assert_json $project/manifest.json .incomplete
done
assert_equal "$(grep -oE "$mark|vkQueueSubmit" $project/src/frame.c | xargs)" "vkQueueSubmit $mark vkQueueSubmit"
line=$(($(grep -n "$mark" $project/src/frame.c | cut -d : -f 1) + 1))
expect 0 frame2c info $project

# The replay loses its device in the same place, and runs on a device that survives.
build_project $project
expect 2 $project/build/replay --headless
assert_match "^replay: the device was lost before the 2 submissions from src/frame.c:[0-9]+ to src/frame.c:$line " err
sed -i "${line}s/^/wait_for_devices();/" $project/src/frame.c
build_project $project
expect 2 $project/build/replay --headless
assert_match "^replay: the device was lost before the submission at src/frame.c:$line had finished" err
STRICT_LOSE_FILL='' expect 0 $project/build/replay --headless --loop 2

# Where a submission ends the frame, and where no frame is being captured.
afresh
expect 3 frame2c capture --frame-end submit --frame 7 -- "$doomed"
assert_warnings frames/vulkan_doomed-7 device-lost
assert_match "$mark" frames/vulkan_doomed-7/src/frame.c
afresh
expect 3 frame2c capture --frame 3 -- "$doomed"
assert_match '^frame2c: .*the device was lost in frame 2\b' err
assert_projects ""

# The hook leaves nothing of its own behind on the lost device.
status=0
VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation frame2c capture --frame 2 -- "$doomed" >out 2>err || status=$?
assert_equal $status 3
assert_no_match 'VUID-vkDestroyDevice' out err

# Each call in turn meets the loss, be it the program's, the capture's or the HUD's, until the program reaches frame 3.
unset STRICT_LOSE_FILL
written=0
for ((call = 1; ; call++)); do
    afresh
    status=0
    STRICT_LOSE_AT=$call frame2c capture --frame 2 -- "$doomed" >out 2>err || status=$?
    grep -q '^frame 1' out || continue
    assert_equal "call $call: $status" "call $call: 3"
    assert_match '^lost in vk' out
    assert_match '^frame2c: .*the device was lost' err
    assert_no_match 'HUD|did not finish|did not answer|waiting for the program' err
    assert_no_leftovers
    ! grep -q '^frame 3' out || break
    [[ -d $project ]] || ((written == 0)) || fail "the frame is not written for a loss at call $call" err
    [[ ! -d $project ]] || written=$((written + 1))
done
((written > 10)) || fail "only $written losses fell within the frame"
