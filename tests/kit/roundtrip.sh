#!/bin/bash
# roundtrip.sh CASE.c PROGRAM: walks the user's path with one test program.
#
# The program runs natively and then under frame2c, and must show the same pictures and print the same. Its project
# must build with no warning, and replay the program's own picture after one loop and after three.
#
# Comments at the start of a line in CASE.c adjust that:
#   // variants: glx egl+es     a round trip for each, which is the program's argument; may be repeated
#   // frames: 1 3              the frames to capture (default 3)
#   // warnings: CODE...        those that the manifest must have (default none)
#   // options: WORD...         more for `frame2c capture`
#   // environment: A=B...      for the program and the replay
#   // driver: swiftshader      for what lavapipe lacks; or llvmpipe, zink, softpipe or strict, to run on that alone
#   // display: needed          it makes no sense on a pbuffer or a headless surface, so KIT_DRIVER skips it
#   // expect: REGEX            matches in the project's src/ or shaders/; may be repeated, as may the next
#   // reject: REGEX            does not
#   // picture: flat            it may be all one colour
#   // picture: none            the program shows nothing, so `replay --check` alone judges
#   // picture: differs         the warnings excuse the replay, which need only run
#
# suite.sh and then CASE.sh, where they lie beside CASE.c, are sourced after each project has passed, with $project,
# $program, $variant and $frame set.
case_file=$(realpath "$1") program=$(realpath "$2")
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/lib.sh"

directive() {
    sed -n "s|^// $1: *||p" "$case_file"
}

read -ra variants <<<"$(directive variants | xargs)"
read -ra frames <<<"$(directive frames)"
read -ra warnings <<<"$(directive warnings)"
read -ra options <<<"$(directive options)"
read -ra environment <<<"$(directive environment)"
picture_kind=$(directive picture)
[[ ${#variants[@]} != 0 ]] || variants=(default)
[[ ${#frames[@]} != 0 ]] || frames=(3)
case $(directive driver) in
swiftshader) use_swiftshader ;;
llvmpipe) [[ -z ${KIT_DRIVER:-} ]] || skip "it has a driver of its own" ;;
strict)
    [[ -z ${KIT_DRIVER:-} ]] || skip "it has a driver of its own"
    use_strict_layer
    ;;
softpipe | zink)
    [[ -z ${KIT_DRIVER:-} ]] || skip "it has a driver of its own"
    KIT_DRIVER=$(directive driver) && export KIT_DRIVER && use_default_drivers
    ;;
esac
[[ ${#environment[@]} == 0 ]] || export "${environment[@]}"

# Fails if the variant cannot run here. On the default drivers that skips the whole test, so that it does not go unseen.
# The programs are written for OpenGL 4.5, and softpipe has 3.3, so there one that fails is taken to need more.
run_natively() {
    local status=0
    mkdir native
    KIT_OUTPUT=$PWD/native "$program" "$variant" >native/stdout 2>native.err || status=$?
    [[ $status == 0 || ${KIT_DRIVER:-} != softpipe || -n $(directive driver) ]] || status=77
    [[ $status != 77 || -n ${KIT_DRIVER:-} ]] || skip "$(<native.err)"
    [[ $status == 0 || $status == 77 ]] ||
        fail "the program fails without frame2c, with status $status" native/stdout native.err
    return "$status"
}

run_hooked() {
    local list=${frames[*]}
    mkdir hooked
    KIT_OUTPUT=$PWD/hooked expect 0 frame2c capture -o frames --no-hud --frame "${list// /,}" "${options[@]}" -- \
        "$program" "$variant"
    cp "$WORK/out" hooked/stdout
    diff -r native hooked >&2 || fail "the program behaves differently under frame2c" "$WORK/err"
}

check_source() {
    local pattern folders=("$project/src")
    [[ ! -d $project/shaders ]] || folders+=("$project/shaders")
    while IFS= read -r pattern; do
        assert_match "$pattern" "${folders[@]}"
    done < <(directive expect)
    while IFS= read -r pattern; do
        assert_no_match "$pattern" "${folders[@]}"
    done < <(directive reject)
}

check_replay() {
    local shown=$PWD/native/frame-$frame.png
    case $picture_kind in
    none)
        build_project "$project"
        expect 0 env -u DISPLAY "$project/build/replay" --headless --check
        expect 0 env -u DISPLAY "$project/build/replay" --headless --check --loop 3
        ;;
    differs)
        [[ ${#warnings[@]} != 0 ]] || fail "a replay may differ only with a warning"
        assert_same_picture "$shown" "$project/reference.png"
        build_project "$project"
        screenshot "$project" loop-3.png --loop 3
        ;;
    flat | '')
        [[ $picture_kind == flat ]] || picture varied "$shown" || fail "the picture is one colour, which proves little"
        assert_same_picture "$shown" "$project/reference.png"
        assert_replays "$project" "$shown"
        ;;
    *) fail "no such kind of picture: $picture_kind" ;;
    esac
}

[[ -n ${KIT_DRIVER:-} && -z $(directive display) ]] || start_x
variants_run=0
for variant in "${variants[@]}"; do
    echo "variant $variant"
    mkdir "$WORK/$variant"
    cd "$WORK/$variant"
    run_natively || { cat native.err && continue; }
    variants_run=$((variants_run + 1))
    run_hooked
    for frame in "${frames[@]}"; do
        project=$PWD/frames/${program##*/}-$frame
        assert_exists "$project"
        assert_warnings "$project" "${warnings[@]}"
        check_source
        check_replay
        for more in "${case_file%/*}/suite.sh" "${case_file%.c}.sh"; do
            # shellcheck source=/dev/null
            [[ ! -f $more ]] || . "$more"
        done
    done
done
((variants_run > 0)) || skip "no variant can run here"
