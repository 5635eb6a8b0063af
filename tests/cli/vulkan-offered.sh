#!/bin/bash
# A Vulkan program is offered only what can be replayed, the manifest lists the rest, and a program that enables some of
# the rest is refused as by a driver without it. Nothing is hidden with --all-extensions, or when Vulkan is not captured.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

offered=$PROGRAMS/vulkan_offered
EXTENSION_NOT_PRESENT=-7 FEATURE_NOT_PRESENT=-8

headers_have() {
    grep -q "define $1 " "$(pkg-config --variable=includedir vulkan)/vulkan/vulkan_core.h"
}

# under NAME OPTION... -- WORD...: runs the program under frame2c, which has no frame to capture, into NAME and NAME.err.
under() {
    frame2c capture -o frames "${@:2}" >"$1" 2>"$1.err" || true
    assert_match '^result' "$1"
}

# assert_refused RESULT KIND NAME: if the driver has it.
assert_refused() {
    [[ $("$offered" "$2" "$3") == 'result 0' ]] || return 0
    under refused -- "$offered" "$2" "$3"
    assert_equal "$(<refused)" "result $1"
    assert_match "asks for $3.*--all-extensions" refused.err
    under granted --all-extensions -- "$offered" "$2" "$3"
    assert_equal "$(<granted)" 'result 0'
    assert_no_match hidden granted.err
}

check_lists() {
    "$offered" >native
    under all --all-extensions -- "$offered"
    under uncaptured --api gl -- "$offered"
    diff native all || fail "--all-extensions hides something"
    diff native uncaptured || fail "something is hidden from an instance that is not captured"

    under limited -- "$offered"
    assert_no_match hidden limited.err
    assert_equal "$(grep -vxFf native limited | grep -v -e -version || true)" ''
    local new='-version|host_image_copy|host-transfer|vkCopyMemoryToImage'
    if headers_have VK_VERSION_1_4; then
        assert_equal "$(grep -E -e "$new" limited)" "$(grep -E -e "$new" native)"
    else
        assert_equal "$(grep -E -e "$new" limited | xargs)" 'instance-version 1.3 device-version 1.3'
    fi
    assert_no_match CaptureReplay limited
    assert_no_match NV_device_generated limited
    local kept='_surface$|swapchain$|_fd$|dma_buf|pipeline_library$|robustBuffer|graphics$|sampled$|BeginRendering'
    kept+='|EXT_swapchain_maintenance1'
    assert_equal "$(grep -E "$kept" limited)" "$(grep -E "$kept" native)"
    grep -vxFf limited native >hidden || true
}

check_manifest() {
    expect 0 frame2c capture -o "$1" --frame 2 -- "$PROGRAMS/vulkan_scene" "$1"
    jq -r '.hidden[]' "$1"/*/manifest.json >listed
    assert_equal "$(sed -nE 's/^(device|feature) //p' hidden | grep -vxFf listed || true)" ''
    assert_equal "$(cut -d ' ' -f 2 limited | grep -xFf listed || true)" ''
    ! grep -qx 'device-version 1.4' hidden || assert_match '^VK_VERSION_1_4$' listed
    expect 0 frame2c capture -o "$1-all" --frame 2 --all-extensions -- "$PROGRAMS/vulkan_scene" "$1"
    assert_json "$1"-all/*/manifest.json '.hidden == []'
}

# check_driver SURFACE
check_driver() {
    check_lists
    check_manifest "$1"
    local level name
    for level in instance device; do
        name=$(sed -n "s/^$level //p" hidden | tail -n 1)
        [[ -z $name ]] || assert_refused $EXTENSION_NOT_PRESENT $level "$name"
    done
    assert_refused $FEATURE_NOT_PRESENT feature bufferDeviceAddressCaptureReplay
    # What the driver lacks too is not blamed on frame2c.
    under lacking -- "$offered" device VK_EXT_no_such_extension
    assert_equal "$(<lacking)" "result $EXTENSION_NOT_PRESENT"
    assert_no_match hidden lacking.err
}

start_x
check_driver xlib
use_swiftshader
check_driver headless
if ! headers_have VK_KHR_unified_image_layouts; then
    assert_match '^device VK_KHR_unified_image_layouts$' hidden
    assert_match '^structure unifiedImageLayouts$' hidden
fi
