# shellcheck shell=bash disable=SC2154
# After each Vulkan round trip, the program, the hook and three loops of the replay run again on the strict layer, under
# the validation layer. The program gives the same results there, with the hook and with its HUD too. A project that
# was captured with the strict layer replays without it, and the reverse. Another driver than lavapipe gets the
# validation layer alone. So does a program that skips for what the strict device lacks, and one that is invalid on
# purpose and asks for plain lavapipe:
#   // driver: lavapipe
#
# Neither layer may find anything in the hook or the replay that it does not find in the program. There they must find
# nothing, or just what the case lists:
#   // complaints: VUID... STRICT-...
# A case may also list, with its reason, what only some versions of the validation layer say. Those are ignored:
#   // tolerated: VUID...
# shellcheck source=tests/vulkan/kit/validation.sh
. "$SOURCE/tests/vulkan/kit/validation.sh"

has_strict_layer() {
    [[ -z ${KIT_DRIVER:-} && $(directive driver) =~ ^(strict)?$ && ! -e lacks-something ]]
}

strictly() (
    ! has_strict_layer || use_strict_layer
    "$@"
)

leniently() (
    unset VK_LOADER_LAYERS_ENABLE
    "$@"
)

# assert_same_results NAME: the pictures in that folder, and what the program printed, among the complaints in NAME.log.
assert_same_results() {
    grep -Fxf native/stdout "$1.log" >"$1/stdout" || true
    diff -r native "$1" >&2 || fail "the program's results differ in the run called $1"
}

run_or_skip() {
    "$@" || { [[ $? == 77 ]] && touch lacks-something; }
}

check_program() {
    mkdir program
    KIT_OUTPUT=$PWD/program strictly validated program run_or_skip "$program" "$variant"
    [[ ! -e lacks-something ]] || KIT_OUTPUT=$PWD/program validated program "$program" "$variant"
    [[ $(xargs <program.ids) == "$(directive complaints)" ]] ||
        fail "the test program itself is invalid: $(xargs <program.ids)" program.log
    assert_same_results program
}

check_capture() {
    local list=${frames[*]}
    mkdir strict
    KIT_OUTPUT=$PWD/strict strictly expect 0 frame2c capture -o strict-frames --no-hud --frame "${list// /,}" \
        "${options[@]}" -- "$program" "$variant"
    cp "$WORK/out" strict.log
    assert_same_results strict
}

# The HUD covers most of a window this small, so what the program draws after the capture is seen in a later one.
check_capture_with_hud() {
    local later=$((frame + 1)) list=$frame layers wanted=VK_LAYER_KHRONOS_validation
    [[ ! -f $project/reference.png || ! -f native/frame-$later.png || ${options[*]} == *--frame-end* ]] || list+=,$later
    rm -rf with-hud
    strictly validated hook frame2c capture -o with-hud --frame "$list" "${options[@]}" -- "$program" "$variant"
    assert_exists "with-hud/${project##*/}"
    ! has_strict_layer || wanted+=' VK_LAYER_TEST_strict'
    layers=$(device_layers hook)
    [[ $layers == *[Ff][Rr][Aa][Mm][Ee]2[Cc]*"$wanted"* ]] || fail "the layers are in the wrong order: $layers"
    assert_no_new_complaints hook
    grep -Fxf native/stdout hook.log | diff native/stdout - >&2 || [[ ! -s native/stdout ]] ||
        fail "the program prints something else with the HUD"
    [[ ! -f $project/reference.png ]] ||
        assert_same_picture "$project/reference.png" "with-hud/${project##*/}/reference.png"
    [[ $list != *,* ]] || assert_same_picture "native/frame-$later.png" "with-hud/${program##*/}-$later/reference.png"
}

# check_loops REPLAY COMMAND...: under that command, three loops give the program's results.
check_loops() {
    local judge=(--check)
    [[ $picture_kind != differs ]] || judge=()
    "${@:2}" env -u DISPLAY "$1" --headless --loop 3 "${judge[@]}"
}

# link_replay PROJECT: builds PROJECT/replay on the harness that $project has built, which saves running Meson again.
link_replay() {
    local libraries
    read -ra libraries <<<"$(pkg-config --libs libzstd x11)"
    cc -o "$1/replay" -I"$1"/{src,harness,harness/vulkan} "$1"/src/*.c -Wl,--whole-archive \
        "$project/build/libharness.a" -Wl,--no-whole-archive "${libraries[@]}" -lm -ldl
}

check_strict_project() {
    local other=$PWD/strict-frames/${project##*/}
    assert_warnings "$other" "${warnings[@]}"
    [[ ! -f $project/reference.png ]] || assert_same_picture "$project/reference.png" "$other/reference.png"
    link_replay "$other"
    check_loops "$other/replay" leniently expect 0
    check_loops "$other/replay" strictly validated strict-replay
    assert_no_new_complaints strict-replay
}

TOLERATED=$(directive tolerated)
[[ -d program ]] || check_program
check_capture_with_hud
check_loops "$project/build/replay" strictly validated replay
assert_no_new_complaints replay
if [[ $(directive driver) == strict ]]; then
    check_loops "$project/build/replay" leniently expect 0
elif has_strict_layer; then
    [[ -d strict ]] || check_capture
    check_strict_project
fi
