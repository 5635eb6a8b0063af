#!/bin/bash
# Under RenderDoc, a replay with no display captures its frame: all of the frame's events, and none of its own.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/tiles.sh
. "$SOURCE/tests/kit/tiles.sh"

command -v renderdoccmd >/dev/null || skip "RenderDoc is not installed"

# RenderDoc keeps its settings and its log in these.
under_renderdoc() {
    expect 0 env -u DISPLAY HOME="$PWD" RENDERDOC_TEMP="$PWD" renderdoccmd "$@"
}

check() {
    local actions='(gl|vkCmd)(Draw|Dispatch|Clear|Copy|Blit|Resolve|ReadPixels)[A-Za-z]*'
    # RenderDoc offers only Vulkan 1.2 on lavapipe, and the frame uses nothing later.
    sed -i 's/create_device(1, 3,/create_device(1, 2,/' p/src/setup.c
    build_project p
    expect 0 p/build/replay --print events
    assert_no_match RenderDoc "$WORK/err"
    awk -F '\t' '$1 == "event" { print $3 }' "$WORK/out" >events

    under_renderdoc capture -w -d "$PWD" -c "$PWD/frame" "$PWD/p/build/replay" --loop 2 --screenshot replayed.png
    assert_match "RenderDoc has the frame in $PWD/frame.*\.rdc" "$WORK/err"
    assert_same_picture frame-3.png replayed.png
    assert_equal "$(find . -name '*.rdc' | wc -l)" 1
    under_renderdoc convert -f frame*.rdc -o frame.xml -c xml
    sed -nE "/name=\"Internal::Beginning of Capture\"/,\$s/.*<chunk .* name=\"($actions)\".*/\1/p" frame.xml |
        grep -vE '^glClear(Color|Depth|Stencil)|^glDrawBuffer' >captured
    assert_equal "$(xargs <captured)" "$(xargs <events)"
}

for_each_api check
