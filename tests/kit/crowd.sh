# shellcheck shell=bash
# For the tests of diff, on the frames of programs/crowd.c and its twin for Vulkan.

# for_each_crowd FUNCTION: calls it in a new folder for each API, which holds frame 4 as the project a. $api names the
# API. APIS narrows the list.
for_each_crowd() {
    start_x
    for api in ${APIS:-gl vulkan}; do
        echo "--- $api" >&2
        mkdir "$WORK/$api"
        cd "$WORK/$api" || return
        capture_crowd a 4
        "$1"
    done
}

# capture_crowd NAME FRAME [VARIANT]
capture_crowd() {
    local program=$PROGRAMS/crowd
    [[ $api == gl ]] || program=$PROGRAMS/${api}_crowd
    expect 0 frame2c capture --no-hud --frame "$2" -- "$program" "${@:3}"
    mv frames/*"-$2" "$1"
}

# Makes b a fresh copy of a.
copy_a() {
    rm -rf b
    cp -r a b
}

# The line of the Nth draw in a's frame.
draw_line() {
    grep -nE '^ *(glDrawArrays|vkCmdDraw)\(' a/src/frame.c | cut -d: -f1 | sed -n "$1p"
}

# assert_change FILTER [OPTION...]: a and b differ in one change, of which the jq filter is true.
assert_change() {
    expect 1 frame2c diff a b --json "${@:2}"
    assert_json "$WORK/out" "(.identical | not) and (.changes | length) == 1 and (.changes[0] | $1)"
}

# assert_identical A B [OPTION...]
assert_identical() {
    expect 0 frame2c diff "$@" --json
    assert_json "$WORK/out" '.identical and .changes == []'
}
