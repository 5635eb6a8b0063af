# shellcheck shell=bash
# lib.sh, and more for tests of `frame2c capture` itself. Projects go to frames/ and the program's pictures to shown/.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

afresh() {
    rm -rf frames shown
    mkdir shown
}
afresh
export KIT_OUTPUT=$WORK/shown

projects() {
    [[ ! -d frames ]] || find frames -mindepth 1 -maxdepth 1 -type d ! -name '.*' -printf '%f\n' | sort -V | xargs
}

has_projects() {
    (($(projects | wc -w) >= $1))
}

assert_projects() {
    assert_equal "$(projects)" "$*"
}

assert_no_leftovers() {
    assert_equal "$(find frames -mindepth 1 -maxdepth 1 -name '.*')" ""
}

# assert_shown PROJECT...: each reference is the picture that the program showed under that number.
assert_shown() {
    local project
    for project; do
        assert_same_picture "frames/$project/reference.png" "shown/frame-${project##*-}.png"
    done
}

# assert_refused STATUS REGEX COMMAND...: one line says why, and nothing else happens.
assert_refused() {
    expect "$1" "${@:3}"
    assert_match "^frame2c: .*$2" err
    assert_equal "$(wc -l <err) $(wc -c <out)" "1 0"
}

# begin_capture ARGUMENT...: starts a capture of a program that draws until end_capture. Its id is $capture, and its
# output is in run.out and run.err.
begin_capture() {
    afresh
    KIT_FRAMES=0 start frame2c capture --no-hud "$@" >run.out 2>run.err
    capture=$!
    wait_until test -e shown/frame-2.png
}

# await_capture STATUS
await_capture() {
    local status=0
    wait "$capture" || status=$?
    [[ $status == "$1" ]] || fail "frame2c capture ended with $status, not $1" run.err
}

end_capture() {
    touch shown/stop
    await_capture "$1"
}

frames_shown() {
    find shown -name 'frame-*' | wc -l
}

# await_frames COUNT: until that many more have been shown.
await_frames() {
    wait_until test -e "shown/frame-$(($(frames_shown) + $1)).png"
}

# assert_unharmed PROGRAM ARGUMENT...: the pictures in shown/ are those that it shows without frame2c.
assert_unharmed() {
    local count
    count=$(frames_shown)
    ((count > 0)) || fail "the program showed nothing"
    rm -rf native
    mkdir native
    KIT_OUTPUT=native KIT_FRAMES=$count "$@" >/dev/null
    diff -r -x stop native shown >&2 || fail "the program drew differently under frame2c"
}

has_ended() {
    ! ps -o stat= -p "$1" | grep -qv Z
}
