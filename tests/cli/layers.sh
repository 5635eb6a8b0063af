#!/bin/bash
# scripts/check-layers passes on the source, and fails on each kind of include that runs against the architecture.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

expect 0 "$SOURCE/scripts/check-layers"

# refused FILE HEADER MESSAGE
refused() {
    rm -rf tree
    mkdir -p "tree/${1%/*}" tree/docs
    cp "$SOURCE/docs/architecture.md" tree/docs
    echo "#include \"$2\"" >"tree/$1"
    expect 1 "$SOURCE/scripts/check-layers" tree
    assert_match "^$1:1: .*$3" err
}

refused capture/gl/track/a.c capture/gl/hud/hud.h 'track is not above capture/gl/hud'
refused analysis/diff/a.c serializer/plan.h 'analysis is not above serializer'
refused capture/gl/track/a.h capture/vulkan/base/a.h 'capture/gl is not above capture/vulkan'
refused playback_harness/gl/a.c inspect/events.h 'gl is not above playback_harness/inspect'
refused serializer/gl/a.c serializer/load.h 'gl is not above serializer/load.c'
refused capture/core/link.c capture/core/session.h 'link.c is not above capture/core/session.c'
refused capture/new/a.c capture/os/hook.h 'give both new and os a place'
refused common/util/a.c ../ir/value.h 'from the top folder'

rm tree/common/util/a.c
touch_source() { echo '/* */' >"tree/common/util/$1.c"; }
for number in {1..20}; do touch_source "$number"; done
expect 0 "$SOURCE/scripts/check-layers" tree
touch_source 21
expect 1 "$SOURCE/scripts/check-layers" tree
assert_match 'common/util/ has more than 20 C files' err
