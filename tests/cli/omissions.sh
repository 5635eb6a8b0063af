#!/bin/bash
# A replay that lacks what a left-out call made stops with the reason, and one that lacks nothing runs. A variant is
# passed over where the driver lacks its extension.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
start_x

# captured PROGRAM VARIANT: as p.
captured() {
    local status=0
    echo "--- $*" >&2
    rm -rf p frames
    KIT_OUTPUT=. frame2c capture --no-hud --all-extensions --frame 3 -- "$PROGRAMS/$1" "$2" 2>err || status=$?
    [[ $status != 77 ]] || { head -n 1 err >&2 && return 1; }
    [[ $status == 0 ]] || fail "the capture failed with status $status" err
    mv frames/*-3 p
}

# assert_stops REGEX
assert_stops() {
    build_project p
    expect 2 p/build/replay --headless
    assert_match "^replay: .*$1" err
}

# As the first release would have written it.
make_old() {
    sed -i '/^ *cannot_replay(.*);$/d; /^ *cannot_replay(/,/);$/d' p/src/*.c
    jq 'del(.hidden, (.warnings[] | select(.code == "replay-stops")))' p/manifest.json >manifest.json
    mv manifest.json p/
}

# stops PROGRAM VARIANT REGEX [REGEX of the old project]
stops() {
    captured "$1" "$2" || return 0
    assert_match replay-stops p/manifest.json
    assert_stops "$3"
    [[ -n ${4:-} ]] || return 0
    make_old
    assert_stops "$4"
}

runs() {
    captured "$1" "$2" || return 0
    assert_no_match replay-stops p/manifest.json
    assert_replays p frame-3.png
}

runs vulkan_omissions acceleration_structure
stops vulkan_omissions unbound_image 'vkCmdClearColorImage uses a buffer or image whose memory'

# llvmpipe has no bindless textures.
(
    export GALLIUM_DRIVER=zink MESA_LOADER_DRIVER_OVERRIDE=zink
    stops bindless pbuffer 'glDrawArrays runs a shader with bindless handles'
    runs bindless pbuffer+unused
)

# On any driver: a stored project whose pipeline was never made, and one that crashes for want of something else.
echo "--- stored" >&2
rm -rf p
cp -r "$SOURCE/tests/fixtures/format-1/vulkan" old
jq '.warnings = [{code: "unsupported-call", message: "vkSomething is left out", count: 1}]' old/manifest.json >warned.json
cp warned.json old/manifest.json
expect 0 frame2c upgrade old -o p
assert_replays p old/reference.png

sed -i -E 's/(vkCmdBindPipeline\(.*, )\w+\);/\1VK_NULL_HANDLE);/' old/src/frame.c
expect 2 frame2c verify old
assert_match 'vkCmdBindPipeline has no pipeline.*vkSomething is left out' err

sed -i '/^void frame(void)/{n; s/^{$/{ *(volatile int *)OFFSET(8) = 1;/}' p/src/frame.c
assert_stops 'crashed \(SIGSEGV\).*vkSomething is left out'
# With nothing left out, and in a frame that the program crashed in, a crash is the driver's own.
for change in '.warnings = []' '.incomplete = true'; do
    jq "$change" warned.json >p/manifest.json
    expect 139 p/build/replay --headless
done
