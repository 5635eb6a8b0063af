#!/bin/bash
# A replay takes the device that its manifest names, and says so when it takes another.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

# name_device PROJECT FILTER: edits the manifest, and saves it as an editor on Windows would.
name_device() {
    jq --tab "$2" "$1/manifest.json" | sed '1s/^/\xef\xbb\xbf/; s/$/\r/' >manifest
    mv manifest "$1/manifest.json"
}

check_vulkan() {
    local driver
    for driver in lvp swiftshader; do
        use_swiftshader
        use_vulkan_driver "$driver"
        # SwiftShader has no X11 surface, and the kit then takes a headless one.
        KIT_DRIVER=${driver#lvp} expect 0 frame2c capture -o "$driver" --frame-end submit --frame 2 -- "$BUILD/tests/vulkan-compute_only"
        mv "$driver"/*-2 "$driver/p"
        build_project "$driver/p"
    done

    # Whichever the loader lists first, one of the two projects was captured on the other.
    export VK_LOADER_DRIVERS_SELECT='*lvp*,*swiftshader*'
    expect 0 lvp/p/build/replay --headless
    assert_match '^renderer: llvmpipe' out
    assert_no_match 'captured on' err
    expect 0 swiftshader/p/build/replay --headless
    assert_match '^renderer: SwiftShader' out
    assert_no_match 'captured on' err

    # A project of the first release has no ids, and the driver may have been upgraded since.
    name_device lvp/p '.driver = {renderer: "llvmpipe (LLVM 3.0, 128 bits)"}'
    name_device swiftshader/p '.driver = {renderer: "SwiftShader Device (older)"}'
    expect 0 lvp/p/build/replay --headless
    assert_match '^renderer: llvmpipe' out
    assert_no_match 'captured on' err
    expect 0 swiftshader/p/build/replay --headless
    assert_match '^renderer: SwiftShader' out

    use_vulkan_driver lvp
    expect 0 swiftshader/p/build/replay --headless
    assert_match '^replay: the frame was captured on SwiftShader .* and is replayed on llvmpipe' err
}

# The program takes the second of two devices, having first used the other.
check_two_devices() (
    use_vulkan_driver lvp
    use_strict_layer
    expect 0 frame2c capture -o second --frame 3 -- "$BUILD/tests/vulkan-probes" second_gpu
    build_project second/*-3
    expect 0 second/*-3/build/replay --check
    assert_match '^renderer: strict GPU 1' out
    assert_no_match 'captured on' err
    expect 0 second/*-3/build/replay --check --device 0
    assert_match 'captured on strict GPU 1 and is replayed on strict GPU 0' err
)

check_gl() {
    expect 0 frame2c capture --frame 3 -- "$PROGRAMS/scene" pbuffer
    local project=frames/scene-3
    build_project $project
    expect 0 $project/build/replay --check
    assert_no_match 'captured on' err
    GALLIUM_DRIVER=softpipe expect 2 $project/build/replay --headless
    assert_match '^replay: the frame was captured on llvmpipe .* and is replayed on softpipe' err

    name_device $project '.warnings = [{renderer: "decoy"}] | .driver.renderer = "A \"GPU\" \u001b[31m"'
    expect 0 $project/build/replay --check
    assert_match 'captured on A "GPU" \?[0-9a-f]*\[31m and is replayed on llvmpipe' err
    rm $project/manifest.json
    expect 0 $project/build/replay --check
    assert_no_match 'captured on' err
}

start_x
check_gl
check_two_devices
check_vulkan
