# shellcheck shell=bash
# One frame that is the same on both APIs, for the tests of replay, info, profile, report and reduce. The window is
# 96x64, in tiles of 16x16 from the top left. Its events:
#
#   1       clears the float image "glow" to 2, 0.5, 0.25, 1
#   2       a dispatch changes the buffer "counts"
#   3       clears the window to blue
#   4, 5    tile 0 shows the image "secret", and tile 1 shows "glow"
#   6..27   tiles 2 to 23 get shades of green from the shader "flat"; 6 and 7 are within one occlusion query
#   28      tile 3, around 56,8, gets red

# for_each_api FUNCTION: calls it in a new folder for each API, which holds the project as p and the program's picture
# as frame-3.png. $api names the API. APIS narrows the list.
for_each_api() {
    local program
    start_x
    mkdir "$WORK/tmp"
    export TMPDIR=$WORK/tmp
    for api in ${APIS:-gl vulkan}; do
        echo "--- $api" >&2
        mkdir "$WORK/$api"
        cd "$WORK/$api" || return
        program=$PROGRAMS/tiles
        [[ $api == gl ]] || program=$PROGRAMS/${api}_tiles
        KIT_OUTPUT=. expect 0 frame2c capture --no-hud --frame 3 -- "$program"
        mv frames/*-3 p
        "$1"
        assert_no_match . <(find "$TMPDIR" -name 'frame2c-replay-*')
    done
}

# The events' lines in p/src/frame.c, in order.
event_lines() {
    local calls
    # Vulkan's first two are in frame(), which stands below the function of the pass.
    for calls in 'vkCmd(ClearColorImage|Dispatch)' 'gl(Clear|DrawArrays|DispatchCompute)|vkCmd(ClearAttachments|Draw)'; do
        sed -nE "/^ *($calls)\(/=" p/src/frame.c
    done
}

# edit_event N SED_COMMAND: on that event's first line.
edit_event() {
    sed -i "$(event_lines | sed -n "$1p")$2" p/src/frame.c
}

# A checksum of every file in a folder.
fingerprint() {
    (cd "$1" && find . -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
}
