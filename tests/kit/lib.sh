# shellcheck shell=bash
# Sourced by every shell test. The test then runs in an empty folder of its own, $WORK, with no display and with the
# built frame2c first in PATH, and ends at the first command that fails. A failed test keeps its folder.
#
#   $SOURCE, $BUILD   the checkout and the build folder (FRAME2C_BUILD, else build/)
#   $PROGRAMS         the programs of tests/programs/
set -Eeuo pipefail
shopt -s inherit_errexit

SOURCE=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
BUILD=$(realpath "${FRAME2C_BUILD:-$SOURCE/build}")
WORK=$(mktemp -d "${TMPDIR:-/tmp}/frame2c-test.XXXXXX")
export PROGRAMS=$BUILD/tests/programs PATH=$BUILD/cli:$PATH LC_ALL=C.UTF-8
export MESA_SHADER_CACHE_DIR=$BUILD/tests/shader-cache
export CCACHE_NOHASHDIR=1 CCACHE_BASEDIR=$WORK CCACHE_SLOPPINESS=include_file_ctime,include_file_mtime,time_macros
export XDG_RUNTIME_DIR=$WORK/.run
unset BROWSER DISPLAY WAYLAND_DISPLAY LD_LIBRARY_PATH FRAME2C_BUILD MALLOC_PERTURB_
mkdir -m 700 "$XDG_RUNTIME_DIR"
cd "$WORK"

started=()

finish_test() {
    local result=$? pid
    trap - ERR
    for pid in "${started[@]}"; do
        kill -- "-$pid" 2>/dev/null || true
    done
    if [[ $result == 0 || $result == 77 ]] && [[ -z ${KEEP:-} ]]; then
        chmod -R u+rwX "$WORK" 2>/dev/null || true
        rm -rf "$WORK"
    else
        echo "The test's files are in $WORK" >&2
    fi
    exit "$result"
}
trap finish_test EXIT
trap 'exit 143' TERM INT
trap 'echo "FAILED: ${BASH_SOURCE[0]##*/}:$LINENO: $BASH_COMMAND" >&2' ERR

# fail MESSAGE [FILE...]: ends the test, showing the end of each file.
fail() {
    echo "FAILED: ${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $1" >&2
    shift
    [[ $# == 0 ]] || tail -v -n 40 "$@" >&2 || true
    exit 1
}

skip() {
    echo "skipped: $1" >&2
    exit 77
}

# expect STATUS COMMAND...: runs it with its output in the files `out` and `err`.
expect() {
    local wanted=$1 got=0
    shift
    "$@" >"$WORK/out" 2>"$WORK/err" </dev/null || got=$?
    [[ $got == "$wanted" ]] || fail "exit status $got, not $wanted: $*" "$WORK/out" "$WORK/err"
}

# assert_equal GOT WANTED
assert_equal() {
    [[ $1 == "$2" ]] || fail "got '$1', not '$2'"
}

# assert_match REGEX PATH...: some line there matches, as for grep -E. Folders are searched too.
assert_match() {
    grep -rqaE -- "$@" || fail "nothing matches '$1' in ${*:2}" "${@:2}"
}

assert_no_match() {
    local found=0
    grep -rnaE -- "$@" >&2 || found=$?
    [[ $found == 1 ]] || fail "'$1' should match nothing in ${*:2}"
}

# assert_json FILE FILTER: the jq filter gives true.
assert_json() {
    jq -e "$2" "$1" >/dev/null || fail "not true: $2" "$1"
}

assert_exists() {
    [[ -e $1 ]] || fail "$1 does not exist"
}

assert_absent() {
    [[ ! -e $1 ]] || fail "$1 should not exist"
}

# See picture.c.
picture() {
    "$BUILD/tests/kit/picture" "$@"
}

# See browser.c. It is Chromium, but within for_each_browser.
browser() {
    timeout 500 "$BUILD/tests/kit/browser" "--${BROWSER:-chromium}" "$@"
}

# for_each_browser COMMAND...: runs it with BROWSER set to each of $BROWSERS.
for_each_browser() {
    local BROWSER
    for BROWSER in ${BROWSERS:-chromium firefox}; do
        "$@"
    done
}

assert_same_picture() {
    local count
    count=$(picture differing "$@")
    [[ $count == 0 ]] || fail "$count pixels differ between $1 and $2"
}

assert_different_picture() {
    local count
    count=$(picture differing "$@")
    [[ $count != 0 ]] || fail "$1 and $2 are the same picture"
}

# start COMMAND...: runs it in the background, in a process group that ends with the test. Its id is in $!.
start() {
    set -m
    "$@" </dev/null &
    set +m
    started+=("$!")
}

# wait_until COMMAND...: for up to two minutes, so that a busy machine is no failure.
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for: $*"
        sleep 0.1
    done
}

# A private X server, as $DISPLAY.
start_x() {
    local number
    needs_display
    mkfifo "$WORK/.display"
    start Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset 3<>"$WORK/.display" 2>"$WORK/.xvfb.log"
    read -r -t 120 number <"$WORK/.display" || fail "Xvfb did not start" "$WORK/.xvfb.log"
    rm "$WORK/.display"
    export DISPLAY=:$number
}

# build_project PROJECT: as its README says, and with no warning. Call it again after an edit.
build_project() {
    local log=$WORK/build.log
    : >"$log"
    [[ -d $1/build ]] || meson setup "$1/build" "$1" -Dwarning_level=2 >"$log" 2>&1 || fail "$1 does not configure" "$log"
    ninja -C "$1/build" -j 2 >>"$log" 2>&1 || fail "$1 does not build" "$log"
    ! grep -qi 'warning:' "$log" || fail "$1 builds with a warning" "$log"
}

# screenshot PROJECT FILE.png [OPTION...]: replays a built project with no display.
screenshot() {
    expect 0 env -u DISPLAY -u WAYLAND_DISPLAY "$1/build/replay" --headless --screenshot "$2" "${@:3}"
}

# assert_replays PROJECT PICTURE.png: it builds, and gives that picture after one loop and after three.
assert_replays() {
    local loops
    build_project "$1"
    for loops in 1 3; do
        screenshot "$1" "$WORK/loop-$loops.png" --loop "$loops"
        assert_same_picture "$2" "$WORK/loop-$loops.png"
    done
}

# assert_warnings PROJECT [CODE...]: the manifest has these warnings and no others.
assert_warnings() {
    local got wanted
    got=$(jq -r '.warnings[].code' "$1/manifest.json" | sort -u | xargs)
    wanted=$(printf '%s\n' "${@:2}" | sort -u | xargs)
    [[ $got == "$wanted" ]] || fail "expected warnings [$wanted], got $(jq .warnings "$1/manifest.json")"
}

# The libraries of the build's sanitizers, if it has any, for what does not link them itself.
sanitizer_libraries() {
    ldd "$BUILD/cli/frame2c" | awk '/lib(a|t|ub)san/ { print $3 }' | xargs
}

# shellcheck source=tests/kit/drivers.sh
. "$SOURCE/tests/kit/drivers.sh"
use_default_drivers
