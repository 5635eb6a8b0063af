#!/bin/bash
# OpenGL that runs on Vulkan is captured once: as OpenGL, unless --api asks for the level below.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

start_x
for api in default gl vulkan; do
    afresh
    options=(--api "$api")
    [[ $api != default ]] || options=()
    GALLIUM_DRIVER=zink MESA_LOADER_DRIVER_OVERRIDE=zink VK_LOADER_DEBUG=layer \
        expect 0 frame2c capture --no-hud --frame 3 "${options[@]}" -- "$PROGRAMS/scene"
    assert_match 'vkCreateDevice layer callstack' err
    assert_projects scene-3
    assert_no_leftovers
    assert_warnings frames/scene-3
    assert_json frames/scene-3/manifest.json ".api == \"${api/default/gl}\""
    # Zink presents on a thread, so what X holds may be a frame behind. The two levels vouch for each other instead.
    [[ -e first.png ]] || cp frames/scene-3/reference.png first.png
    picture varied first.png
    assert_same_picture first.png frames/scene-3/reference.png
    if [[ $api == vulkan ]]; then
        assert_match 'vkCmdDraw' frames/scene-3/src
        assert_no_match '\bgl[A-Z]' frames/scene-3/src
    else
        assert_match zink frames/scene-3/manifest.json
        assert_no_match '\bvk[A-Z]' frames/scene-3/src
    fi
    [[ $api == default ]] || assert_replays frames/scene-3 first.png
done
