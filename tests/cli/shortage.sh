#!/bin/bash
# A lack of room or of memory is named as such, and no ending leaves a temporary folder or a process.
# shellcheck source=tests/kit/lib.sh
. "$(dirname "$0")/../kit/lib.sh"

[[ -z $(sanitizer_libraries) ]] || skip "the sanitizer needs all the address space"
ulimit -c 0
mkdir tmp
export TMPDIR=$WORK/tmp
expect 0 frame2c capture --no-hud --frame 3 -- "$PROGRAMS/tiles" pbuffer
mv frames/*-3 p

assert_tidy() {
    assert_equal "$(find tmp . -mindepth 1 -maxdepth 1 \( -path 'tmp/*' -o -name '.frame2c*' \))" ""
}

# limited OPTION AMOUNT COMMAND...: under that soft ulimit.
limited() {
    bash -c 'ulimit -S "$1" "$2"; exec "${@:3}"' - "$@"
}

# with_room BYTES COMMAND...
with_room() {
    bwrap --dev-bind / / --size "$1" --tmpfs "$TMPDIR" "${@:2}"
}

for line in "verify p" "report p -o page.html" "profile p" "info p --pixel 3,3" "diff p p --render"; do
    read -ra words <<<"$line"
    expect 2 with_room 4096 frame2c "${words[@]}"
    assert_match "no room left in the temporary folder $TMPDIR" out err
done
expect 2 with_room 4096 frame2c reduce p -o small --pixel 3,3
assert_match "No space left.*TMPDIR" err
expect 2 with_room 300000 frame2c verify p
assert_match "no room left" out err
assert_no_match "packages|Mend the source" out err
expect 2 sh -c 'frame2c info p --json >/dev/full'
assert_match "standard output: No space left" err
expect 2 limited -f 8 frame2c verify p
assert_match "ulimit -f" out err

# starve FIRST_KB COMMAND...: raises the limit until the command works; each failure must name the memory.
starve() {
    local kb=$1 failures=0
    until limited -d "$kb" "${@:2}" >out 2>err; do
        assert_match "(out|lack) of memory|memory ran out" out err
        assert_no_match "crashed while|report this|Correct the C|damaged" out err
        failures=$((failures + 1)) kb=$((kb * 3 / 2))
        ((kb < 8000000)) || fail "no limit is high enough: ${*:2}" err
    done
    ((failures)) || fail "memory never ran out: ${*:2}"
}

# Below this, the loader cannot map frame2c's libraries.
least=4000
until limited -d "$least" frame2c --version >/dev/null 2>&1; do
    least=$((least + 1000))
done
starve $((least + 1000)) frame2c info p
starve $((least + 1000)) frame2c capture --no-hud --frame 3 -- \
    sh -c "ulimit -S -d unlimited; exec '$PROGRAMS/unruly' pbuffer+heavy"
cp -r p built
build_project built
starve 4000 built/build/replay --check

# The compiler runs out of memory, or stalls, once Meson has tried it.
cat >compiler <<END
#!/bin/sh
case "\$*" in *src/frame.c*) eval "\$AT_FRAME" ;; esac
exec \${REAL_CC} "\$@"
END
chmod +x compiler
export REAL_CC=${CC:-cc}
CC=$WORK/compiler AT_FRAME='ulimit -d 9000; REAL_CC=cc' expect 2 frame2c verify p
assert_match "the build ran out of memory" out err
assert_tidy

# stall: starts a command, and waits until it is building.
stall() {
    rm -f stalled
    CC=$WORK/compiler AT_FRAME="mktemp; echo \$\$ >'$WORK/stalled'; exec sleep 1000" start frame2c verify p >out 2>err
    command=$!
    wait_until test -s stalled
}

# assert_ends STATUS
assert_ends() {
    local status=0
    wait "$command" || status=$?
    assert_equal "$status" "$1"
    assert_absent "/proc/$(<stalled)"
    assert_tidy
}

stall
kill -TERM "$command" "-$command"
assert_ends 2
assert_match interrupted out err

# As the kernel does when memory runs out.
stall
kill -KILL "$(pgrep -P "$command")"
assert_ends 2
assert_match "lack of memory" err

exec 4> >(true)
wait "$!"
frame2c profile p --json >&4 && fail "nothing was written to the closed pipe"
assert_tidy
