#!/bin/bash
# frame2c info --pixel on OpenGL: every outcome, in every attachment, followed back through a blit that flips and scales.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

outcomes='1 written 2 written 4 culled 5 scissor 6 depth 7 discard 8 stencil 9 written 10 written 11 written'

# value EVENT TARGET: a filter for what the event leaves there.
value() {
    echo "(.touches[] | select(.event == $1).targets[] | select(.target == \"$2\").value)"
}

for profile in es compat; do
    KIT_OUTPUT=. expect 0 frame2c capture --no-hud --frame 3 -- "$PROGRAMS/overdraw" "$profile"
    mv frames/*-3 "$profile"
    expect 0 frame2c info "$profile" --pixel 16,8 --json
    [[ $profile == es ]] || outcomes+=' 12 depth 13 depth'
    assert_equal "$(jq -r '.touches[] | .event, .outcome' out | xargs)" "$outcomes"
    assert_json out '[.events[].event][:3] == [1, 2, 9] and .pixel.value == [255, 0, 0]'
    assert_json out '[.touches[] | select(.event == (2, 11)) | [.x, .y]] == [[8, 27], [16, 8]]'
    assert_json out "$(value 2 tex_first) == [51, 0, 0, 255] and $(value 9 tex_second) == [10, -2, 0, 0.5]"
    assert_json out "$(value 6 tex_depth) == [0.5] and $(value 10 tex_depth) == [0.125]"
    assert_json out "$(value 7 tex_depth.stencil) == [4] and $(value 8 tex_depth.stencil) == [5]"
    assert_json out '[.writes[] | select(.cause != "start") | [.before_event, .cause, .target, .value]] ==
        [[9, "upload", "tex_second", [7, 7, 7, 7]]]'
done

assert_json out '.untested == [14, 15, 16]'

expect 0 frame2c info compat --pixel 8,27 --target tex_second
assert_match '^Pixel 8,27 of tex_second is \(10, -2, 0, 0.5\)' out
assert_match '^ +6 +glDrawArrays +src/frame.c:[0-9]+ +failed the depth test$' out
assert_match '^ +tex_depth.stencil \(4\) -> \(5\)$' out
assert_match '^ +an upload leaves tex_second \(7, 7, 7, 7\)$' out

build_project compat
expect 2 compat/build/replay --touches 0,0,tex_absent
assert_match "no event writes an image called 'tex_absent'" err
expect 2 compat/build/replay --touches 48,0,tex_first
assert_match 'out of range: tex_first is 48x32' err
# Probing and catching meshes leave the frame as it was.
expect 0 compat/build/replay --touches 16,8 --values values --check --dump dump
assert_exists dump/tex_depth.stencil.pfm

KIT_OUTPUT=. expect 0 frame2c capture --no-hud --frame 3 -- "$PROGRAMS/odd_targets"
mv frames/*-3 odd
expect 0 frame2c info odd --pixel 2,13 --target tex_numbers --json
assert_json out '[.touches[] | select(.outcome == "written").event] == [1, 2, 3, 4, 6, 7, 9, 10] and .untested == [8]'
assert_json out '[.events[] | select(.target == "tex_numbers").value[0]] == [4000000000, 4000000001]'
assert_json out '.touches[2].targets[1] | .target == "tex_tall" and .y == 29 and .before == [1] and .value == [0.5]'
expect 0 frame2c info odd --pixel 2,13 --target tex_array.layer1
assert_match '^ +tex_array.layer1 \(0, 0, 0, 0\) -> \(255, 255, 255, 255\)$' out
assert_match '^ +tex_numbers \(4000000000, 0, 0, 1\) -> \(4000000001, 0, 0, 1\)$' out
# The report has one kind of texel for an image, so it gives no value for this one, and not a stale one.
expect 0 frame2c report odd -o odd.html
sed -n 's|^<script id="data" type="application/json">\(.*\)</script>|\1|p' odd.html >data
assert_json data '[.images[] | select(.data == null).name] == ["tex_redefined"]'
expect 0 browser odd.html open 'odd.html#event=3&image=tex_numbers&pixel=2,13' \
    js "[...document.querySelectorAll('.step[data-event=\"3\"] .change')].map(one => one.textContent).join('; ')"
assert_match '^tex_numbers 4000000001, 0, 0, 1; tex_tall 2,29 0.5$' out
