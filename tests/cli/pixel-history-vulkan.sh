#!/bin/bash
# frame2c info --pixel on Vulkan: every outcome, in every attachment, however the draw's shaders are bound, followed back
# through a resolve and a blit that flips and scales. The looks, probes and catches are valid, and change nothing.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/vulkan/kit/validation.sh
. "$SOURCE/tests/vulkan/kit/validation.sh"

# value EVENT TARGET: a filter for what the event leaves there.
value() {
    echo "(.touches[] | select(.event == $1).targets[] | select(.target == \"$2\").value)"
}

# outcomes FIRST: those of the nine events from that one on. The sixth misses the pixel.
outcomes() {
    local outcome event=$1
    for outcome in culled discard stencil written written '' scissor depth written; do
        [[ -z $outcome ]] || echo "$event $outcome"
        event=$((event + 1))
    done
}

start_x
KIT_OUTPUT=. expect 0 frame2c capture --no-hud --frame 2 -- "$PROGRAMS/vulkan_overdraw"
mv frames/*-2 project
passes=(1 19) blit=28
! grep -q vkCmdBindShadersEXT project/src/*.c || passes+=(28) blit=37

expect 0 frame2c info project --pixel 12,50 --json
wanted="$(outcomes 1) 10 depth 11 written 12 written 14 written 16 written 17 written"
for first in "${passes[@]:1}"; do
    wanted+=" $(outcomes "$first")"
done
assert_equal "$(jq -r '.touches[] | .event, .outcome' out | xargs)" "$(xargs <<<"$wanted $blit written $((blit + 1)) written")"
assert_json out "[.touches[] | select(.event == (4, $blit)) | [.x, .y]] == [[6, 6], [12, 50]]"
assert_json out '[.events[].event][:3] == [4, 9, 11] and .pixel.value == [255, 64, 64]'
for first in "${passes[@]}"; do
    equal=$((first + 4))
    assert_json out "$(value $equal img_first) == [255, 0, 0, 255] and $(value $equal img_second) == [10, 0, 0, 10]"
    assert_json out "$(value $equal img_depth) == [0.5] and $(value $equal img_depth.stencil) == [3]"
    assert_json out "[.touches[] | select(.event == $first + 8).targets[] | .target, .value] == [\"img_second\", [0, 0, 1, 1]]"
    assert_json out "[.writes[] | select(.before_event == $first) | .cause, .value] ==
        [\"clear\", [0, 0, 255, 255], \"clear\", [2, 2, 2, 2], \"clear\", [1], \"clear\", [2]]"
done
assert_json out "$(value 11 img_depth.stencil) == [4]"
assert_json out '[.writes[] | select(.target == "img_resolved") | .before_event, .cause] == [16, "resolve"]'
assert_json out '[.touches[] | select(.event == 17).targets[] | .before, .value] == [[0, 0, 0, 255], [0, 0, 255, 255]]'

# Debian 12's layer wants a linked pipeline to repeat its libraries' state.
TOLERATED='VUID-VkGraphicsPipelineCreateInfo-renderPass-06053'
build_project project
[[ -n ${KIT_DRIVER:-} ]] || use_strict_layer
printf '4\tbuf_arguments\t0\t8\n' >plan
validated probed project/build/replay --touches 12,50 --meshes meshes --reads plan --print checksums --check
validated stopped project/build/replay --stop-at 14 --dump dump --meshes triangle
validated kept project/build/replay --values values --check
assert_equal "$(cat probed.ids stopped.ids kept.ids)" ''
assert_equal "$(od -An -tu4 plan.bin | xargs)" '3 1'
assert_exists dump/img_depth.stencil.pfm
assert_equal "$(od -An -tu4 -N16 triangle | xargs)" '14 3 3 0'
assert_equal "$(od -An -tf4 -j16 triangle | xargs printf '%.1f ')" '0.0 0.0 24.0 16.0 -0.6 -0.6 0.0 1.0 -0.1 -0.6 0.0 1.0 -0.6 -0.1 0.0 1.0 '

# A query whose count the frame copies must count its draws and no others, so only its first draw is probed.
expect 0 frame2c info project --pixel 80,10 --json
assert_json out '.untested == [11]'
# Without that copy, and with the query begun before the first draw, every outcome is found within it.
source=$(grep -l vkCmdBeginQuery project/src/*.c)
perl -0pi -e 's/vkCmdCopyQueryPoolResults\(.*?\);//s; s/(vkCmdDraw\(.*?)(vkCmdBeginQuery\(.*?\);)/$2\n$1/s' "$source"
expect 0 frame2c info project --pixel 12,50 --json
assert_equal "$(jq -r '.touches[] | select(.event < 12) | .event, .outcome' out | xargs)" \
    "$(outcomes 1 | xargs) 10 depth 11 written"
assert_json out '.untested == []'
