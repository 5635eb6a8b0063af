#!/bin/bash
# frame2c profile. The one costly draw does thousands of times the work of the rest, so load does not matter.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"
# shellcheck source=tests/kit/tiles.sh
. "$SOURCE/tests/kit/tiles.sh"

# Three digits, with the spread in the same unit.
TIME='([1-9][0-9]{2} ±[0-9]+|[1-9][0-9]\.[0-9] ±[0-9.]+|[1-9]\.[0-9]{2} ±[0-9.]+) (ns|µs|ms|s)'

check() {
    cp -r p original
    if [[ $api == gl ]]; then
        edit_event 12 's/glDrawArrays(.*/glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 20000);/'
    else
        edit_event 12 's/, 3, 1, /, 3, 20000, /'
    fi
    expect 0 frame2c profile p --json --trace trace.json --runs 3
    assert_json "$WORK/out" '[.events[].event] == [range(1; 29)] and all(.events[]; .gpu_us >= 0 and .cpu_us > 0)'
    assert_json "$WORK/out" '(.events | max_by(.gpu_us) | .event == 12 and .vertices == 60000) and .frame.gpu_us > 0'
    assert_json "$WORK/out" '.events[1].compute_invocations == 256 and .events[12].fragments >= 256'
    assert_json "$WORK/out" '([.passes[].events] | add) == 28 and (.targets[0].name | test("glow"))'
    assert_json "$WORK/out" 'any(.notes[]; .code == "software-renderer")'
    # A clear that follows a dispatch has no shaders, and the draws have those of their own program or pipeline.
    assert_json "$WORK/out" '[.events[0, 1, 2, 3, 5].shaders | length] == [0, 1, 0, 2, 2] and
        .events[3].shaders == .events[4].shaders and .events[4].shaders != .events[5].shaders'
    local shader
    shader=$(jq -r '.events[11].shaders[1]' "$WORK/out")
    [[ $shader == *frag* ]] || fail "$shader is no fragment shader"
    assert_json trace.json '[.traceEvents[] | select(.ph == "X" and .args.event)] | length == 56'

    expect 0 frame2c profile p --group target --filter Draw --top 2 --runs 3
    assert_match ' 12 (glDraw|vkCmdDraw)' <(grep -m 1 ' at src/' "$WORK/out")
    assert_match "^ +$TIME +$TIME +60000 +[0-9]+  12 .* with [^ ]+, $shader\$" "$WORK/out"
    assert_match "The frame takes $TIME, and $TIME to issue" "$WORK/out"
    assert_match 'and 23 more' "$WORK/out"
    assert_match 'targets$' "$WORK/out"

    expect 0 frame2c profile original --against p --json
    assert_json "$WORK/out" '.frame.gpu_change_us < 0 and .frame.against.gpu_us > .frame.gpu_us and .runs == 18'
    assert_json "$WORK/out" '.events | min_by(.gpu_change_us // 0).event == 12'

    for option in --sort=size --sort=change --group=call --runs=0 --top=-1 --trace=no/such/file --against=nowhere; do
        CC=false expect 2 frame2c profile p "$option"
        assert_no_match 'cannot build' "$WORK/err"
    done
}

for_each_api check
