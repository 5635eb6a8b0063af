#!/bin/bash
# The hook's allocations fail, from each point on: the program never notices, and no wrong project is written.
# shellcheck source=tests/kit/capturing.sh
. "$(dirname "$0")/../kit/capturing.sh"

[[ -z $(sanitizer_libraries) ]] || skip "the sanitizer has its own allocator"

# starve PROGRAM VARIANT
starve() {
    local from status
    rm -rf native
    mkdir native
    KIT_OUTPUT=native "$PROGRAMS/$1" "$2"
    for ((from = 1, status = 125; status != 0; from += 1 + from / 8)); do
        afresh
        status=0
        STARVE_FROM=$from frame2c capture --no-hud --frame 3 -- \
            sh -c "LD_PRELOAD=$PROGRAMS/starve.so:\$LD_PRELOAD exec '$PROGRAMS/$1' $2" 2>err || status=$?
        diff -r native shown >&2 || fail "$1 was harmed from allocation $from on" err
        if [[ $status != 0 ]]; then
            assert_equal "$status" 125
            assert_match "not captured: .*memory" err
            assert_projects ""
        fi
    done
    ((from > 3)) || fail "no allocation failed"
    assert_replays "frames/$1-3" native/frame-3.png
}

starve scene pbuffer
start_x
starve vulkan_scene xlib
