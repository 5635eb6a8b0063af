#!/bin/bash
# frame2c info --event and --mesh, on the frame of tests/programs/draw_data.h.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

# assert_uniform NAME TYPE VALUE
assert_uniform() {
    assert_json "$WORK/out" "[.uniforms[] | select(.name == \"$1\") | [.type, .value]] == [[\"$2\", [$3]]]"
}

check_draw() {
    expect 0 frame2c info p --event 3 --json --mesh in.obj
    assert_json "$WORK/out" '.event == 3 and .missing == [] and [.shaders[].stage] == ["vertex", "fragment"]'
    assert_exists "p/$(jq -r '.shaders[1].file' "$WORK/out")"
    assert_uniform Scene.transform mat4 '1,0,0,0, 0,0.5,0,0, 0,0,1,0, 0.5,0,0,2'
    assert_uniform Scene.skew mat2x3 '1,3,5, 2,4,6'
    assert_uniform 'Scene.lights[1].colour' vec3 0.5,0.6,0.7
    assert_uniform Scene.big uint 4294967295
    assert_uniform Scene.weights 'float[3]' 0.25,0.5,0.75
    assert_uniform 'Parts.parts[0].id' int -1
    assert_uniform 'Parts.parts[1].id' int 16777217
    assert_json "$WORK/out" '[.uniforms[].name | select(startswith("Parts.parts[2]"))] == []'
    assert_json "$WORK/out" '[.uniforms[] | select(.name | endswith("tints")) | .value] == [[1, 2, 3, 4]]'
    assert_json "$WORK/out" '[.textures[] | [.sampler, (.name | sub(".*_"; "")), .levels]] | sort ==
        [["picture", "picture", 3], ["table", "table", 1]]'
    assert_json "$WORK/out" '[.attributes[] | [.name, .location, .buffer, .offset, .stride, .per_instance]] == [
        ["position", 0, "buf_vertices", 0, 20, false], ["colour", 1, "buf_vertices", 12, 20, false],
        ["pair", 2, "buf_vertices", 16, 20, false], ["shift", 3, "buf_shifts", 0, 8, true]]'
    assert_json "$WORK/out" '.vertices.count == 7 and [.vertices.rows[].index] == [1, 2, 3, 4, 3, 4, 5]'
    assert_json "$WORK/out" '.vertices.rows[0].values | del(.[1][2]) == [[-1, -1, 0], [1, 0, 1], [-32768, 7], [0.5, 0]]
        and (.[1][2] - 0.2 | fabs) < 1e-7'
    assert_json "$WORK/out" '.state["block Scene"] == "buf_scene at 256" and any(.state[]; endswith("ALPHA_SATURATE"))'
    [[ $api == gl ]] || assert_json "$WORK/out" '.state.cullMode == "VK_CULL_MODE_FRONT_BIT" and
        .state["scissors[0]"] == "x 16, y 0, width 16, height 16" and .state.instances == "2 from 1"'
    assert_equal "$(grep '^v' in.obj | paste -sd,)" 'v -1 -1 0,v 1 -1 0,v -1 1 0,v 1 1 0,v -1 1 0,v 1 1 0,v 0 2 0.5'
    # A triangle may begin at any of its corners.
    assert_match '^f 1 2 3,f (2 4 3|3 2 4),f 5 6 7$' <(grep '^f' in.obj | paste -sd,)

    expect 0 frame2c info p --event 3 --mesh out.obj --transformed
    assert_match '^  Scene.transform +mat4 +1 +0 +0 +0.5$' "$WORK/out"
    assert_match '^ +5 +0 2 0.5 +1 1 1 1 +7 8 +0.5 0$' "$WORK/out"
    assert_equal "$(grep '^v' out.obj | paste -sd,)" \
        'v 0 -0.25 0,v 1 -0.25 0,v 0 0.25 0,v 1 0.25 0,v 0 0.25 0,v 1 0.25 0,v 0.5 0.5 0.25'
    assert_equal "$(grep '^f' out.obj)" "$(grep '^f' in.obj)"
}

check_blit() {
    expect 0 frame2c info p --event 2 --json
    assert_json "$WORK/out" '[.textures[] | [(.name | sub(".*_"; "")), .level]] == [["idle", 1]]'
    assert_json "$WORK/out" '.shaders + .uniforms + .attributes + .missing == [] and .vertices == null'
}

check_fixed_function() {
    expect 0 frame2c info p --event 4 --json --mesh quad.obj --transformed
    assert_uniform GL_MODELVIEW_MATRIX mat4 '1,0,0,0, 0,1,0,0, 0,0,1,0, 0.25,0,0,1'
    assert_json "$WORK/out" '.shaders == [] and [.textures[].name] == ["tex_picture"] and .vertices.count == 4'
    assert_json "$WORK/out" '.vertices.rows[2] | .index == null and .values[:2] == [[0.5, 0.5, 0, 1], [0.5, 0, 1, 1]]'
    assert_equal "$(grep '^v' quad.obj | paste -sd,)" 'v 0.25 0 0,v 0.75 0 0,v 0.75 0.5 0,v 0.25 0.5 0'
    assert_equal "$(grep -c '^f' quad.obj)" 2
}

# assert_refused MESSAGE OPTION...: with no wait for a build.
assert_refused() {
    CC=false expect 2 frame2c info p "${@:2}"
    assert_match "$1" "$WORK/err"
}

start_x
for api in ${APIS:-gl vulkan}; do
    echo "--- $api" >&2
    program=draw_data
    [[ $api == gl ]] || program=vulkan_draw_data
    rm -rf p
    expect 0 frame2c capture --no-hud --frame 3 -- "$PROGRAMS/$program"
    mv frames/*-3 p
    check_draw
    check_blit
    [[ $api != gl ]] || check_fixed_function
done

assert_refused 'out of range' --event 5
assert_refused "event's number" --event -1
assert_refused 'add --event' --mesh m.obj
assert_refused 'add --mesh' --event 3 --transformed
assert_refused 'give one' --event 3 --pixel 1,1
assert_refused 'add --pixel' --target window
assert_refused 'no/such' --event 3 --mesh no/such/m.obj
